"""What the lead's pages tell a newcomer to do next."""

import re
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from reviewapp.formats.tables import Source
from reviewapp.identity.ratings import import_ratings
from reviewapp.leading.changes import change_settings, set_work_aside
from reviewapp.leading.checks import set_check
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.queue import next_assignment
from reviewapp.studies.actions import add_member, end_independence
from reviewapp.studies.models import Study
from reviewapp.votes.ballots import next_ballot
from tests.cast import PASSWORD, make_study, make_user, review_next
from tests.lab.studies import make_judge, quality_study
from tests.reports.studies import figures, study_of, unblinded, write_csv
from tests.votes.polling import vote


def text_of(client, name, study):
    return client.get(reverse(name, args=[study.slug])).text


def test_the_overview_points_at_a_careless_rater_until_they_are_set_aside(
    admin, client_for, tmp_path
):
    study, random = study_of(admin, tmp_path, 20, ["a", "b"]), np.random.default_rng(0)
    rows = [["id", "system", "evaluator", "accuracy", "clarity"]]
    for prompt, system in np.ndindex(20, 2):
        truth = random.integers(1, 6, 2)
        for person in range(12):
            scores = truth if person else random.integers(1, 6, 2)
            rows.append([prompt, "ab"[system], f"simulated-{person}", *scores])
    import_ratings(admin, study, Source(write_csv(tmp_path / "ratings.csv", rows)))
    figures(admin, study)
    end_independence(admin, study)
    client, item = client_for(admin), "1</span> People who agree too little"
    assert item in text_of(client, "overview", study)
    names = re.findall(r">simulated-(\d+)</a>", text_of(client, "team", study))
    assert names == [str(number) for number in range(12)]
    careless = study.members.get(user__username="simulated-0")
    set_work_aside(admin, study, careless.user_id, "Random scores.", aside=True)
    assert item not in text_of(client, "overview", study)


def test_a_lead_who_works_alone_is_not_told_of_hidden_disputes(admin, client_for):
    study, client = make_study(admin), client_for(admin)
    assert "left off this page" not in text_of(client, "overview", study)
    add_member(admin, study, make_user("evaluator-9"), "evaluator")
    assert "left off this page" in text_of(client, "overview", study)


def test_an_unblinded_study_leads_to_its_results_and_the_next_round(admin, client_for, tmp_path):
    study = unblinded(admin, study_of(admin, tmp_path, 2))
    page = text_of(client_for(admin), "overview", study)
    assert "See the results" in page and reverse("copy_study", args=[study.slug]) in page


@pytest.mark.parametrize(("host", "warned"), [("127.0.0.1:8000", True), ("testserver", False)])
def test_a_link_that_colleagues_cannot_open_says_so(study, lead, client_for, host, warned):
    form = {"people": 2, "role": "evaluator", "days": 7}
    page = client_for(lead).post(reverse("invite", args=[study.slug]), form, HTTP_HOST=host)
    assert f"//{host}/join/" in page.text
    assert ("works only on this computer" in page.text) is warned


def test_a_voter_sees_no_code_or_total_that_could_give_a_check_away(admin, evaluator, client_for):
    study, client = (
        make_study(admin, mode="pairwise", evaluators=[evaluator]),
        client_for(evaluator),
    )
    page = text_of(client, "vote_next", study)
    assert re.search(r">G-\d+<", page) and "0 of " in page
    set_check(admin, study, "G-0003", "mixed", result="C-02", against="C-01")
    vote(evaluator, study)
    page = text_of(client, "vote_next", study)
    assert "G-0" not in page and "1 done" in page
    assert client.get(re.search(r'data-texts="(.+?)"', page)[1]).status_code == 200


def test_unblinding_asks_about_independence_only_if_someone_else_has_judged(
    study, admin, evaluator, client_for
):
    client = client_for(admin)
    review_next(admin, study, 5, 3)
    assert "Unblind for good" in text_of(client, "unblind", study)
    review_next(evaluator, study, 3, 5)
    page = text_of(client, "unblind", study)
    assert "Show the page" in page and "Disputed" not in page


@pytest.mark.parametrize("mode", ["compare", "pairwise"])
def test_the_overview_names_the_reservation_that_a_study_waits_for(
    admin, evaluator, colleague, client_for, mode
):
    study = make_study(admin, groups=2, evaluators=[evaluator, colleague], mode=mode)
    client = client_for(admin)
    change_settings(admin, study, reliability_percent=0)
    (next_ballot if study.is_pairwise else next_assignment)(evaluator, study)
    assert "Reserved by" not in text_of(client, "overview", study)
    vote(colleague, study) if study.is_pairwise else review_next(colleague, study, 5, 3)
    assert "1</span> Reserved by evaluator-1." in text_of(client, "overview", study)
    held = Assignment.objects.filter(evaluator=evaluator)
    held.update(expires_at=timezone.now() - timedelta(minutes=1))
    page = text_of(client, "overview", study)
    assert "1</span> Skipped or left unfinished" in page and "Reserved by" not in page


@pytest.mark.parametrize(
    ("chosen", "justify"),
    [({}, "extremes"), ({"skips_reasons": "on"}, "none"), ({"rubric": "image"}, "none")],
)
def test_a_new_study_can_do_without_written_reasons(admin, client_for, chosen, justify):
    form = {"name": "First", "mode": "compare", "rubric": "general", "reviews_per_group": 1}
    client_for(admin).post(reverse("new_study"), form | chosen)
    assert Study.objects.get().current_version.rubric.justify == justify


def test_unblinding_a_study_that_only_a_model_judged_leads_to_its_comparison(admin, client_for):
    study = quality_study(admin, groups=2, rated=False)
    call_command("run_judge", study.slug, make_judge(admin).name)
    form = {"name": study.name, "reason": "Judged.", "password": PASSWORD}
    page = client_for(admin).post(reverse("unblind", args=[study.slug]), form, follow=True).text
    assert "Unblinded." in page and "Release gate" in page
