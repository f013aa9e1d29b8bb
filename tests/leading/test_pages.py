import re

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from reviewapp.leading.changes import change_settings
from reviewapp.leading.checks import set_check
from reviewapp.reviews.models import Ruling
from reviewapp.reviews.queue import next_assignment
from reviewapp.reviews.rulings import rule
from reviewapp.studies.actions import add_member, end_independence
from reviewapp.studies.models import Study
from reviewapp.studies.settings import settings_version
from tests.cast import add_groups, make_study, make_user, review_next
from tests.leading.scenes import act, dispute, outcome, revise, standing


@pytest.fixture
def leading(study, lead, client_for):
    end_independence(lead, study)
    return client_for(lead)


def address(name, study, *arguments):
    return reverse(name, args=[study.slug, *arguments])


def without_tokens(response):
    return re.sub(r"[A-Za-z0-9]{64}", "", response.text)


def test_a_new_study_gets_a_free_short_name_and_a_checklist(study, admin, client_for):
    form = {"name": "Study", "mode": "score", "rubric": "code", "reviews_per_group": 2}
    page = client_for(admin).post(reverse("new_study"), form, follow=True)
    made = Study.objects.get(slug="study-2")
    assert (made.mode, made.reviews_per_group) == ("score", 2)
    assert "needs candidates" in page.text
    client_for(admin).post(reverse("new_study"), form | {"name": "评估"})
    assert Study.objects.get(name="评估").slug == "study-3"


@pytest.mark.parametrize("name", ["overview", "team", "export_team", "checks", "settings"])
def test_an_independent_lead_sees_the_same_whether_or_not_people_agree(
    study, lead, evaluator, colleague, client_for, name
):
    client = client_for(lead)
    with time_machine.travel(timezone.now(), tick=False):
        dispute(study, evaluator, colleague)
        disputed = without_tokens(client.get(address(name, study)))
        revise(colleague, study, 5, 1)
        assert without_tokens(client.get(address(name, study))) == disputed


def test_the_overview_gives_pace_time_left_and_what_needs_attention(
    admin, evaluator, colleague, client_for
):
    study = make_study(admin, groups=10, evaluators=[evaluator, colleague], reviews_per_group=2)
    change_settings(admin, study, quota=8)
    end_independence(admin, study)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for user, levels in [(evaluator, (5, 3)), (colleague, (3, 4))] * 3:
            next_assignment(user, study)
            clock.shift(120)
            review_next(user, study, *levels)
        page = client_for(admin).get(address("overview", study))
    progress = page.context["progress"]
    assert (progress.done, progress.total, progress.reviews_left) == (3, 10, 14)
    assert (progress.seconds_left, round(progress.reviews_per_hour)) == (14 * 120, 36)
    assert [item.number for item in page.context["items"]] == [3, 4]  # disputes; beyond the quotas
    assert "28 min" in page.text


def test_lists_make_as_many_queries_for_many_rows_as_for_few_and_load_no_bodies(
    study, lead, admin, evaluator, colleague, leading, run_jobs
):
    def queries():
        made = []
        for name in ("overview", "decisions", "team", "checks", "discussions"):
            for _visit in range(2):  # the first may start a report
                with CaptureQueriesContext(connection) as captured:
                    assert leading.get(address(name, study) + "?view=all").status_code == 200
            made += [query["sql"] for query in captured]
        return made

    act(rule, lead, study, "confirm", code=dispute(study, evaluator, colleague))
    set_check(lead, study, "G-0003", "retired", result="tie")
    few = queries()
    add_groups(study, 12)
    for number in range(5):
        person = make_user(f"person-{number}")
        add_member(admin, study, person, "evaluator")
        set_check(lead, study, f"G-001{number}", "retired", result="tie")
        act(rule, lead, study, "confirm", code=review_next(person, study, 5, 2))
    assert len(queries()) == len(few)
    assert not [sql for sql in few if '."prompt"' in sql or '."output"' in sql]


def test_the_ruling_page_hides_names_until_asked(study, evaluator, colleague, leading):
    page = address("decision", study, dispute(study, evaluator, colleague))
    hidden = leading.get(page).text
    assert colleague.username not in hidden
    assert "ready to deploy" in hidden and "meets the minimum" in hidden
    assert colleague.username in leading.get(page + "?names=1").text


def test_a_refused_ruling_keeps_its_words_and_can_then_be_made(
    study, admin, evaluator, colleague, leading
):
    page = address("decision", study, dispute(study, evaluator, colleague))
    form = {"action": "rule", "result": "C-02", "text": "It is safer."}
    form["version"] = outcome(study).version
    act(rule, admin, study, "tie", "", "Both do.")
    refused = leading.post(page, form).text
    for shown in ("since you opened it", "It is safer.</textarea>", "Both do."):
        assert shown in refused
    assert standing(study) == ("tie", "")
    leading.post(page, form | {"version": outcome(study).version})
    assert standing(study) == ("overridden", "C-02")


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"action": "rule", "version": "x"},
        {"action": "rule", "version": 2, "result": "C-99"},
        {"action": "rule", "version": 2, "result": "tie", "text": "x" * 10_001},
        {"action": "send_back", "version": 2, "review": 10**30, "text": "Why?"},
        {"action": "withdraw", "version": 2},
    ],
)
def test_a_bad_form_is_explained(study, evaluator, colleague, leading, form):
    page = leading.post(address("decision", study, dispute(study, evaluator, colleague)), form)
    assert page.context["problem"]
    assert standing(study) == ("disputed", "")


@pytest.mark.parametrize(
    "path",
    [
        f"team/{10**30}/",
        f"discussions/{10**30}/",
        "decisions/G-9999/",
        "checks/G-9999/",
        "decisions/?view=x&sort=y&page=z&groups=%00",
        "decisions/?groups=G-999999999,%25",
        "team/?sort=x&page=-1",
        "team/?sort=kappa",
        "checks/?group=%00",
    ],
)
def test_an_odd_address_is_no_error(study, leading, path):
    assert leading.get(address("overview", study) + path).status_code < 500


@pytest.mark.parametrize(("view", "counts"), [("all", [3, 1, 1]), ("disputed", [1, 1, 0])])
def test_disputes_are_offered_in_bulk_only_when_asked_for(
    study, evaluator, colleague, leading, view, counts
):
    dispute(study, evaluator, colleague)
    review_next(evaluator, study, 5, 2)
    page = leading.get(address("decide_many", study), {"view": view})
    assert [page.context[name] for name in ("listed", "confirmable", "acceptable")] == counts


def test_ticked_groups_are_accepted_unless_they_have_changed(study, lead, evaluator, leading):
    codes = [review_next(evaluator, study, 5, 2) for _group in range(3)]
    boxes = [f"{found.pk}:{found.version}" for found in (outcome(study, c) for c in codes[:2])]
    revise(evaluator, study, 2, 5)
    form = {"action": "accept", "outcome": boxes}
    page = leading.post(address("decide_many", study), form, follow=True).text
    assert "Left as they were: 1" in page
    assert list(Ruling.objects.values_list("group__number", flat=True)) == [2]


@pytest.mark.parametrize(
    ("mode", "answer", "stored"),
    [
        ("compare", {"result": "tie"}, ("tie", {})),
        ("score", {"C-01": 5, "C-02": 2}, ("", {"C-01": 5, "C-02": 2})),
        ("pairwise", {"result": "C-02", "against": "C-01"}, ("C-02", {})),
    ],
)
def test_a_check_is_made_and_put_back_from_its_page(admin, client_for, mode, answer, stored):
    study, client = make_study(admin, mode=mode), client_for(admin)
    page = address("check", study, "G-0002")
    client.post(page, {"use": "mixed", "version": client.get(page).context["version"], **answer})
    assert study.checks.values_list("result", "levels").get() == stored
    form = client.get(page).context["form"]
    assert {name: form[name].value() for name in answer} == answer
    client.post(page, {"remove": ""})
    assert standing(study, "G-0002") == ("waiting", "")


def test_a_persons_page_sets_their_quota_and_their_work_aside(study, evaluator, leading):
    page = address("member", study, evaluator.pk)
    terms = {"action": "terms", "role": "evaluator", "quota": 7}
    leading.post(page, terms | {"version": leading.get(page).context["version"]})
    shown = leading.post(page, {"action": "set_aside", "reason": "Too quick."}, follow=True)
    assert "Too quick." in shown.text
    assert study.members.values_list("quota", "is_set_aside").get(user=evaluator) == (7, True)


def test_settings_show_the_other_leads_change_before_replacing_it(study, admin, leading):
    form = {"name": "Mine", "reviews_per_group": 1, "reliability_percent": 20}
    form["version"] = settings_version(study)
    change_settings(admin, study, instructions="Read twice.")
    invalid = leading.post(address("settings", study), form | {"quota": "x"})
    assert invalid.context["version"] == form["version"]
    refused = leading.post(address("settings", study), form)
    assert "Read twice." in refused.text and 'value="Mine"' in refused.text
    leading.post(address("settings", study), form | {"version": refused.context["version"]})
    assert Study.objects.get().name == "Mine"


def test_the_api_runs_a_study_from_creation_to_a_final_outcome(
    admin, evaluator, colleague, api_for
):
    client = api_for(admin)

    def call(method, path, status=200, **body):
        send = getattr(client, method)
        response = send(f"/api/v1/studies{path}", body, content_type="application/json")
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    assert call("post", "", 422, slug="not a slug")["field"] == "slug"
    made = call("post", "", 201, slug="api", reviews_per_group=2)
    call("patch", "/api", requires_acceptance=True, version=made["version"])
    call("patch", "/api", 409, quota=3, version=made["version"])
    for user in (evaluator, colleague):
        call("put", f"/api/members/{user}", role="evaluator")
    study = Study.objects.get()
    add_groups(study, 2)
    assert call("post", "/api/open")["state"] == "open"
    for user in (evaluator, colleague):
        review_next(user, study, 4, 3)

    assert call("get", "/api/progress")["done"] == 1
    first = call("get", "/api/outcomes")["items"][0]
    assert (first["group"], first["winner"], first["final"]) == ("G-0001", "C-01", False)
    ruling = {"action": "rule", "decision": "tie", "version": first["version"]}
    assert call("post", "/api/outcomes/G-0001", 422, **ruling)["field"] == "rationale"
    assert call("post", "/api/outcomes", action="accept") == {"ruled": 1, "job": None}
    call("post", "/api/outcomes/G-0001", 409, rationale="Both do.", **ruling)
    detail = call("get", "/api/outcomes/G-0001")
    assert (detail["final"], detail["ruling"]["kind"], len(detail["reviews"])) == (
        True,
        "accept",
        2,
    )
    call("delete", f"/api/members/{colleague}", 204)
    assert [each["role"] for each in call("get", "/api/members")] == ["lead", "evaluator", "none"]
