"""Rules of assignment, independence and outcomes, where several features meet."""

import random
from collections import Counter

import pytest

from reviewapp.audit.models import Entry
from reviewapp.database.transactions import writing
from reviewapp.leading.bulk_rulings import rule_on_many
from reviewapp.leading.changes import change_settings, set_work_aside
from reviewapp.leading.tournaments import start_one
from reviewapp.method.decisions import Review
from reviewapp.reviews import workload
from reviewapp.reviews.imported import ImportedRatings, record_ratings
from reviewapp.reviews.lead_queue import Selection
from reviewapp.reviews.models import Assignment, Outcome, Ticket
from reviewapp.reviews.planning import add_places
from reviewapp.reviews.queries import counted_reviews, independent_reviews
from reviewapp.reviews.queue import next_assignment, skip
from reviewapp.reviews.resolution import ask_for_one_more
from reviewapp.reviews.rulings import accept, rule
from reviewapp.reviews.submitting import submit_review
from reviewapp.studies.access import member_of
from reviewapp.studies.actions import add_member
from reviewapp.studies.models import Group, Study
from reviewapp.studies.queries import candidates_in_order
from reviewapp.votes.ballots import next_ballot
from tests.cast import flat_scores, make_study, make_user, review_next
from tests.leading.scenes import FIRST, act, dispute, outcome, revise, standing
from tests.reviews.test_queue import later


def rate(admin, study, rater, *levels, **options):
    ratings = ImportedRatings(outcome(study).pk, rater.pk, flat_scores(study, *levels))
    record_ratings(admin, study, [ratings], **options)


def test_240_people_see_each_candidate_first_alike_and_choose_the_same_text(admin, monkeypatch):
    chance = random.Random(1)
    monkeypatch.setattr(random, "SystemRandom", lambda: chance)
    people = [make_user(f"evaluator-{n}") for n in range(240)]
    study = make_study(admin, groups=1, size=4, evaluators=people, reviews_per_group=240)
    firsts = Counter()
    for person in people:
        given = next_assignment(person, study)
        shown = candidates_in_order(given.group, given.order)
        firsts[shown[0].output] += 1
        scores = {
            each.code: dict.fromkeys(("accuracy", "clarity"), 5 if "3" in each.output else 2)
            for each in shown
        }
        submit_review(person, study, FIRST, Review(scores, decision="confirm"))
    assert len(firsts) == 4 and all(40 <= count <= 80 for count in firsts.values())
    assert list(counted_reviews(study).values_list("latest__winner", flat=True)) == ["C-03"] * 240
    assert standing(study) == ("confirmed", "C-03")


def test_whoever_waits_is_told_of_a_reservation_and_of_its_lapse(
    admin, evaluator, colleague, client_for
):
    study = make_study(admin, groups=1, evaluators=[evaluator, colleague])
    change_settings(admin, study, reliability_percent=0)
    next_assignment(evaluator, study)
    client = client_for(colleague)
    assert "are reserved" in client.get("/s/study/review/").text
    assert workload.still_open([member_of(colleague, "study")]) == [0]
    with later(31):
        members = [member_of(user, "study") for user in (colleague, evaluator)]
        assert workload.still_open(members) == [1, 0]
        assert client.get("/s/study/review/").url.endswith(f"{FIRST}/")


def test_a_place_that_work_set_aside_holds_is_not_waited_for(admin, evaluator, colleague, outsider):
    study = make_study(admin, groups=1, evaluators=[evaluator, colleague, outsider])
    change_settings(admin, study, reliability_percent=0)
    next_assignment(evaluator, study)
    set_work_aside(admin, study, evaluator.pk, "Too quick.", aside=True)
    review_next(colleague, study, 5, 3)
    assert workload.next_release(member_of(outsider, "study")) is None
    set_work_aside(admin, study, evaluator.pk, "A mistake.", aside=False)
    assert next_assignment(evaluator, study) is None


def test_a_lapsed_holder_who_returns_over_a_dispute_is_not_independent(
    admin, evaluator, colleague, outsider
):
    study = make_study(admin, groups=1, evaluators=[evaluator, colleague, outsider])
    next_assignment(outsider, study)
    with later(31):
        dispute(study, evaluator, colleague)
        act(ask_for_one_more, admin, study)
        review_next(outsider, study, 5, 3)
    assert (counted_reviews(study).count(), independent_reviews(study).count()) == (3, 2)


def test_a_ruling_ends_the_request_for_one_more_review(admin, evaluator, colleague, outsider):
    study = make_study(admin, groups=1, evaluators=[evaluator, colleague, outsider])
    dispute(study, evaluator, colleague)
    act(ask_for_one_more, admin, study)
    act(rule, admin, study, "confirm")
    assert next_assignment(outsider, study) is None


def test_a_tournament_shows_who_leads_so_its_voters_reviews_are_not_independent(
    admin, evaluator, colleague
):
    study = make_study(admin, groups=1, size=4, evaluators=[evaluator, colleague])
    review_next(evaluator, study, 5, 4, 3, 1)
    before = independent_reviews(study).get().last_independent
    start_one(admin, study, Group.objects.get(), 3, 3, "")
    assert next_ballot(evaluator, study) and next_ballot(colleague, study)
    revise(evaluator, study, 5, 4, 3, 2)
    review_next(colleague, study, 5, 4, 3, 1)
    assert [review.last_independent for review in independent_reviews(study)] == [before]


def test_places_opened_for_a_calibration_outlast_a_change_of_plan(study, admin):
    with writing():
        add_places(study, {Ticket.objects.get(group__number=1).pk: 1})
    change_settings(admin, study, reliability_percent=0)
    assert list(Ticket.objects.order_by("pk").values_list("capacity", flat=True)) == [3, 1, 1]


def test_a_change_of_plan_leaves_withdrawn_groups_out_of_the_queue(study, admin):
    Outcome.objects.filter(number=3).delete()
    Ticket.objects.filter(group__number=3).update(capacity=0)
    Study.objects.update(last_group=2)
    change_settings(admin, study, reviews_per_group=3)
    assert list(Ticket.objects.order_by("pk").values_list("capacity", flat=True)) == [3, 3, 0]


def test_no_winner_is_confirmed_in_bulk_over_a_candidate_nobody_scored(study, admin, outsider):
    rate(admin, study, outsider, 2)
    assert rule_on_many(admin, study, Selection("all"), confirms=True) == 0
    rate(admin, study, outsider, 2, 1)
    assert rule_on_many(admin, study, Selection("all"), confirms=True) == 1


def test_a_long_import_follows_the_number_of_reviews_as_it_is_now(admin, outsider):
    study = make_study(admin, mode="score")
    change_settings(admin, study, reviews_per_group=2)
    assert study.reviews_per_group == 1  # as the import read it when it began
    rate(admin, study, outsider, 5, 3)
    assert standing(study) == ("waiting", "")


def test_ratings_marked_as_influenced_count_but_not_for_reliability(study, admin, outsider):
    rate(admin, study, outsider, 5, 3, independent=False)
    assert (counted_reviews(study).count(), independent_reviews(study).count()) == (1, 0)


@pytest.mark.parametrize("rationale", ["", "These look right."])
def test_accepted_scores_that_are_gone_leave_no_scored_group(admin, evaluator, rationale):
    study = make_study(admin, mode="score", evaluators=[evaluator])
    review_next(evaluator, study, 5, 3)
    act(accept, admin, study, rationale)
    submit_review(evaluator, study, FIRST, Review(decision="exclude", rationale="Cut off."))
    assert standing(study) == ("disputed", "")
    assert not outcome(study).is_ruled


def test_joining_by_an_import_and_skipping_are_logged(study, admin, evaluator, outsider):
    rate(admin, study, outsider, 5, 3)
    rate(admin, study, evaluator, 5, 3)
    joined = Entry.objects.filter(action="member.import")
    assert [entry.details for entry in joined] == [{"users": [outsider.pk]}]
    add_member(admin, study, outsider, "evaluator")
    code = next_assignment(outsider, study).group.code
    skip(outsider, study, code)
    skip(outsider, study, code)
    assert Entry.objects.get(action="review.skip").details == {"group": code}
    assert Assignment.objects.filter(state="skipped").count() == 1
