import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from reviewapp.database.transactions import writing
from reviewapp.errors import NotFound, Refused
from reviewapp.method.decisions import Review
from reviewapp.reviews.cursors import open_tickets
from reviewapp.reviews.models import Assignment, Outcome, Ticket
from reviewapp.reviews.planning import add_places
from reviewapp.reviews.queue import next_assignment, skip
from reviewapp.reviews.submitting import submit_review
from reviewapp.studies.models import Study
from tests.cast import add_groups, flat_scores, make_study, make_user, review_next


def later(minutes):
    return time_machine.travel(timezone.now() + timedelta(minutes=minutes))


@pytest.fixture
def single(admin, evaluator, colleague):
    """One group that takes one review."""
    study = make_study(admin, groups=0, evaluators=[evaluator, colleague])
    Study.objects.update(reliability_percent=0, state="open")
    add_groups(study, 1)
    return study


def test_asking_again_gives_the_same_group_in_the_same_order(study, evaluator):
    first, again = next_assignment(evaluator, study), next_assignment(evaluator, study)
    assert (first.pk, first.order) == (again.pk, again.order)


def test_one_person_alone_finishes_a_study(study, evaluator):
    assert [review_next(evaluator, study, 5, 3) for _ in range(3)] == ["G-0001", "G-0002", "G-0003"]
    assert next_assignment(evaluator, study) is None
    assert set(Outcome.objects.values_list("status", flat=True)) == {"confirmed"}


@pytest.mark.parametrize(("groups", "doubled"), [(10, 10), (100, 30), (151, 31), (400, 80)])
def test_the_reliability_subset_is_a_fifth_and_at_least_thirty(admin, groups, doubled):
    make_study(admin, groups=groups)
    assert Ticket.objects.filter(capacity=2).count() == doubled


def test_a_later_import_tops_the_subset_up(admin):
    study = make_study(admin, groups=20)
    add_groups(study, 180)
    assert Ticket.objects.filter(capacity=2).count() == 40


def test_a_second_evaluator_starts_with_the_subset(admin, evaluator, colleague):
    study = make_study(admin, groups=40, evaluators=[evaluator, colleague])
    first = [review_next(evaluator, study, 5, 3) for _ in range(35)]
    second = [review_next(colleague, study, 5, 3) for _ in range(35)]
    assert second[:30] == first[:30]
    assert len(set(first + second)) == 40
    assert next_assignment(colleague, study) is None


def test_a_lapsed_reservation_passes_to_someone_who_asked_before(single, evaluator, colleague):
    next_assignment(evaluator, single)
    assert next_assignment(colleague, single) is None
    with later(31):
        assert next_assignment(colleague, single).group.code == "G-0001"
        assert next_assignment(evaluator, single) is None


def test_work_submitted_after_a_lapse_is_kept(single, evaluator, colleague):
    next_assignment(evaluator, single)
    with later(31):
        review_next(colleague, single, 5, 3)
        review = Review(flat_scores(single, 5, 4), decision="confirm")
        submit_review(evaluator, single, "G-0001", review)
    assert Outcome.objects.get().reviews == 2


def test_a_lapsed_group_comes_back_to_its_holder_if_nobody_took_it(single, evaluator):
    first = next_assignment(evaluator, single)
    with later(600):
        assert next_assignment(evaluator, single).pk == first.pk
    assert Ticket.objects.get().taken == 1


def test_skipping_frees_the_place_at_once(single, evaluator, colleague):
    next_assignment(evaluator, single)
    assert next_assignment(colleague, single) is None
    skip(evaluator, single, "G-0001")
    assert next_assignment(evaluator, single) is None
    assert next_assignment(colleague, single).group.code == "G-0001"


def test_a_requested_review_is_not_independent(single, evaluator, colleague):
    review_next(evaluator, single, 5, 3)
    assert next_assignment(colleague, single) is None
    with writing():
        add_places(single, {Ticket.objects.get().pk: 1}, requested=True)
    review_next(colleague, single, 3, 5)
    assert Assignment.objects.get(evaluator=colleague).last_independent is None


def test_a_quota_stops_the_queue(study, evaluator):
    Study.objects.update(quota=1)
    review_next(evaluator, study, 5, 3)
    assert next_assignment(evaluator, study) is None


def test_only_members_of_an_open_study_get_work(study, evaluator, outsider):
    with pytest.raises(NotFound):
        next_assignment(outsider, study)
    next_assignment(evaluator, study)
    Study.objects.update(state="closed")
    assert next_assignment(evaluator, study) is None
    with pytest.raises(Refused, match="closed"):
        submit_review(evaluator, study, "G-0001", Review(decision="exclude", rationale="Unclear."))


def test_eight_people_at_once_give_each_group_exactly_its_reviews(transactional_db, admin):
    people = [make_user(f"evaluator-{n}") for n in range(8)]
    study = make_study(admin, groups=10, evaluators=people, reviews_per_group=2)

    def work(person):
        try:
            while next_assignment(person, study):
                review_next(person, study, 5, 3)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, people))
    turns = list(Assignment.objects.values_list("group", "evaluator", "state"))
    assert len(set(turns)) == 20
    assert {state for *_, state in turns} == {"submitted"}
    assert set(Counter(group for group, *_ in turns).values()) == {2}


def test_the_database_has_no_reason_to_sort_every_open_ticket(admin, evaluator):
    study = make_study(admin, groups=1500, evaluators=[evaluator])
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE reviews_ticket")
    tickets = open_tickets(study.pk, evaluator.pk, Ticket.Kind.REVIEW, Ticket.Lane.MAIN, 0)
    if connection.vendor == "postgresql":  # it sorts when it expects few
        [explained] = json.loads(tickets.explain(format="json"))
        assert explained["Plan"]["Plan Rows"] > tickets.count() / 10 > 100
    else:
        plan = tickets.explain()
        assert "ticket_with_room" in plan and "ORDER BY" not in plan
