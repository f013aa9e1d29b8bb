"""Nothing but its content tells a mixed-in check, or a swapped repeat, from other work."""

import re
from itertools import groupby

import pytest

from reviewapp.audit.models import Entry
from reviewapp.leading.changes import change_settings
from reviewapp.leading.checks import set_check
from reviewapp.reviews.checking import marks
from reviewapp.reviews.discussions import discuss_group
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.queries import outcome_with_code
from reviewapp.reviews.queue import next_assignment, skip
from reviewapp.votes.ballots import next_ballot, skip_ballot
from reviewapp.votes.planning import change_plan
from reviewapp.votes.queries import position_consistency
from reviewapp.votes.voting import undo_vote
from tests.cast import add_groups, flat_scores, make_study, review_next
from tests.votes.polling import higher_code, pairwise_study, vote, vote_on_all

API = "/api/v1/studies/study"


@pytest.fixture
def checked(admin, evaluator):
    """Its check is older than all of its other groups."""
    study = make_study(admin, groups=1, evaluators=[evaluator])
    set_check(admin, study, "G-0001", "mixed", result="C-01")
    change_settings(admin, study, check_every=2)
    add_groups(study, 3)
    return study


def with_checks(admin, evaluator, count, every, repeat_percent=0, **settings):
    study = pairwise_study(admin, evaluator, **settings)
    for number in range(1, count + 1):
        set_check(admin, study, f"G-{number:04d}", "mixed", result="C-01", against="C-02")
    change_settings(admin, study, check_every=every)
    change_plan(admin, study, pairing="all", budget=None, repeat_percent=repeat_percent)
    return study


def test_no_page_shows_a_reviewer_a_groups_code(checked, evaluator, client):
    client.force_login(evaluator)
    for _group in range(4):
        page = client.get("/s/study/review/", follow=True)
        texts = client.get(re.search(r'data-texts="(.*?)"', page.text)[1])
        own = client.get("/s/study/mine/?show=unfinished")
        for response in (page, texts, own):
            assert response.status_code == 200 and "G-0" not in response.text
        assert "G-0" not in page.request["PATH_INFO"]
        code = review_next(evaluator, checked, 5, 2)
        for address in (f"/s/study/review/{code}/", f"/s/study/content/{code}/texts"):
            assert client.get(address).status_code == 404
    assert len(list(marks(checked, checked.checks.all()))) == 1


def test_a_script_reviews_under_the_code_it_is_given(checked, evaluator, admin, api_for):
    api, review = api_for(evaluator), {"scores": flat_scores(checked, 5, 2), "decision": "confirm"}
    for _group in range(4):
        shown = api.post(f"{API}/next")
        address = f"{API}/groups/{shown.json()['group']}/review"
        assert "G-0" not in shown.text
        assert api.put(address, review, content_type="application/json").status_code == 200
        assert [each.get(address).status_code for each in (api, api_for(admin))] == [200, 404]
    logged = Entry.objects.filter(action="review.submit").values_list("details", flat=True)
    assert sorted(each["group"] for each in logged) == [f"G-000{n}" for n in range(1, 5)]


def test_a_lead_finds_the_group_that_a_reviewer_names(checked, evaluator, admin, client):
    turn = next_assignment(evaluator, checked)
    client.force_login(admin)
    found = client.get("/s/study/data/", {"search": turn.code.lower()}).context["page"]
    assert list(found) == [turn.group]


def test_a_discussion_leads_its_reviewer_back_to_their_review(checked, evaluator, admin, client):
    *_others, code = sorted(review_next(evaluator, checked, 5, 2) for _group in range(2))
    thread = discuss_group(
        admin, checked, code, "Why?", seen=outcome_with_code(checked, code).version
    )
    client.force_login(evaluator)
    page = client.get(f"/s/study/discussions/{thread.pk}/").text
    addresses = re.findall(r'"(/s/study/(?:review|content)/[BG].*?)"', page)
    assert {client.get(address).status_code for address in addresses} == {200}


def test_a_group_in_hand_keeps_its_code_when_checks_begin(study, admin, evaluator):
    next_assignment(evaluator, study)
    set_check(admin, study, "G-0003", "mixed", result="tie")
    assert next_assignment(evaluator, study).code == "G-0001"


def test_a_check_in_hand_is_not_counted_apart(checked, evaluator, client):
    client.force_login(evaluator)
    ordinary = 3
    while (turn := next_assignment(evaluator, checked)).purpose != Assignment.Purpose.CHECK:
        review_next(evaluator, checked, 5, 2)
        ordinary -= 1
    assert client.get("/").context["cards"][0].waiting == ordinary
    skip(evaluator, checked, turn.code)
    for _group in range(ordinary):
        review_next(evaluator, checked, 5, 2)
    assert client.get("/s/study/review/").context["skipped"] == turn


def test_no_code_or_total_gives_a_repeat_away(admin, evaluator, client, api_for):
    study = with_checks(admin, evaluator, 0, 10, repeat_percent=50, groups=8)
    client.force_login(evaluator)
    while (shown := api_for(evaluator).post(f"{API}/next-pair")).status_code == 200:
        page = client.get("/s/study/vote/")
        assert "G-0" not in shown.text + page.text and not page.context["total"]
        vote(evaluator, study)
    assert position_consistency(study)[evaluator.pk].repeats


def test_repeats_take_no_turn_from_checks(admin, evaluator):
    study = with_checks(admin, evaluator, 20, 4, repeat_percent=20, groups=70)
    purposes = [vote(evaluator, study).purpose for _ballot in range(62)]
    assert purposes.count(Assignment.Purpose.CHECK) in (15, 16)
    assert position_consistency(study)[evaluator.pk].repeats == 10


def test_a_skipped_check_is_made_up_for(admin, evaluator):
    study = with_checks(admin, evaluator, 2, 4, groups=9)
    while (ballot := next_ballot(evaluator, study)).purpose != Assignment.Purpose.CHECK:
        vote(evaluator, study)
    skip_ballot(evaluator, study, ballot.pk)
    assert next_ballot(evaluator, study).purpose == Assignment.Purpose.CHECK


def test_checks_and_repeats_wait_for_the_end_of_a_prompts_pairs(admin, evaluator):
    study = with_checks(admin, evaluator, 20, 5, repeat_percent=20, groups=28, size=4)
    ballots = vote_on_all(evaluator, study)
    runs = groupby(ballots, lambda ballot: ballot.ticket.capacity and ballot.group_id)
    assert [len(list(run)) for group, run in runs if group] == [6] * 8
    checks = sum(ballot.purpose == Assignment.Purpose.CHECK for ballot in ballots)
    assert checks - len(ballots) // 5 in (0, 1)


def test_a_vote_on_a_check_is_not_mended_once_it_shows_to_be_one(admin, evaluator):
    study = with_checks(admin, evaluator, 1, 2, groups=3)
    while (ballot := vote(evaluator, study, higher_code)).purpose != Assignment.Purpose.CHECK:
        pass
    undo_vote(evaluator, study, ballot.pk)
    assert vote(evaluator, study) == ballot
    assert [mark.is_right for mark in marks(study, study.checks.all())] == [False]


def test_checks_that_begin_late_do_not_come_in_a_row(admin, evaluator):
    study = make_study(admin, groups=22, evaluators=[evaluator])
    for _group in range(12):
        review_next(evaluator, study, 5, 2)
    for number in range(19, 23):
        set_check(admin, study, f"G-00{number}", "mixed", result="C-01")
    change_settings(admin, study, check_every=3)
    for _group in range(3):
        review_next(evaluator, study, 5, 2)
    assert len(list(marks(study, study.checks.all()))) == 1
