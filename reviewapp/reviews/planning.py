"""Putting groups into the queue, and keeping each ticket's room right.

Everything here is part of an action, which checks permission and holds the transaction.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from reviewapp.database.bulk import insert_selected, update_rows
from reviewapp.method.outcomes import Status, reliability_subset_size
from reviewapp.reviews.models import Assignment, Outcome, Ticket
from reviewapp.studies.models import Group, Study

HOLDS_A_PLACE = Q(
    state__in=[Assignment.State.RESERVED, Assignment.State.SUBMITTED, Assignment.State.SENT_BACK],
    is_set_aside=False,
)


def has_no_turn(user: int, ticket: str = "pk") -> Q:
    """Worded so that PostgreSQL expects it to hold for most tickets, and stops at a limit.

    It takes IS NULL to be rare, and so sorts them all. NOT EXISTS can become a quadratic join.
    """
    turn = Assignment.objects.filter(ticket=OuterRef(ticket), evaluator=user)
    return ~Q(Exact(Coalesce(Subquery(turn.values(found=Value(1))[:1]), 0), 1))


def review_tickets(study: Study) -> QuerySet[Ticket]:
    return Ticket.objects.filter(group__study=study, subject="")


def claim_positions(study: Study, count: int) -> range:
    """Positions behind every evaluator's cursor."""
    this = Study.objects.filter(pk=study.pk)
    this.update(last_queue_position=F("last_queue_position") + count)
    study.last_queue_position = this.values_list("last_queue_position", flat=True).get()
    return range(study.last_queue_position - count + 1, study.last_queue_position + 1)


def publish_groups(study: Study, last_group: int) -> None:
    """Makes the groups numbered up to `last_group` part of the study, all at once."""
    study.refresh_from_db()
    numbers = range(study.last_group + 1, last_group + 1)
    new = Group.objects.filter(study=study, number__gt=study.last_group, number__lte=last_group)
    new = new.order_by("number")
    status = Case(
        When(invalid_reason="", then=Value(Status.WAITING.value)),
        default=Value(Status.INVALID.value),
    )
    insert_selected(Outcome, new, group_id="pk", study_id="study", number="number", status=status)
    if numbers and not study.is_pairwise:
        _queue_groups(study, new.filter(invalid_reason=""), numbers)
    study.last_group = last_group
    study.save(update_fields=["last_group"])


def _queue_groups(study: Study, groups: QuerySet[Group], numbers: range) -> None:
    is_doubled = Q(number__lte=_last_to_review_twice(study, groups))
    insert_selected(
        Ticket,
        groups,
        study_id="study",
        group_id="pk",
        position=F("number") + (claim_positions(study, len(numbers)).start - numbers.start),
        lane=Case(When(is_doubled, then=Ticket.Lane.FIRST.value), default=Ticket.Lane.MAIN.value),
        capacity=Case(When(is_doubled, then=2), default=study.reviews_per_group),
    )


def _last_to_review_twice(study: Study, groups: QuerySet[Group]) -> int:
    """The import shuffled the groups by its seed, so the first of them are a seeded sample."""
    if study.reviews_per_group > 1:
        return 0
    queued = review_tickets(study).filter(capacity__gt=0)
    wanted = reliability_subset_size(queued.count() + groups.count(), study.reliability_percent)
    missing = wanted - queued.filter(capacity__gt=F("requested") + 1).count()
    return max(groups.values_list("number", flat=True)[: max(missing, 0)], default=0)


def recount(study: Study, ticket_ids: Collection[int]) -> None:
    """Counts the places held, after assignments have changed. Freed places are offered first."""
    holders = Assignment.objects.filter(HOLDS_A_PLACE, ticket__in=ticket_ids)
    if study.decides:
        # Ratings from elsewhere carry no decision, so the group still needs its reviews.
        holders = holders.exclude(purpose=Assignment.Purpose.IMPORTED, ticket__subject="")
    taken = Counter(holders.values_list("ticket", flat=True))
    tickets = list(Ticket.objects.filter(pk__in=ticket_ids).order_by("position"))
    update_rows(Ticket, ["taken"], [(taken[t.pk], t.pk) for t in tickets if taken[t.pk] != t.taken])
    offer_again(study, [t.pk for t in tickets if taken[t.pk] < t.capacity <= t.taken])


def release(study: Study, assignments: QuerySet[Assignment]) -> None:
    """Ends the reservations among them. Their drafts stay, and late work is still kept."""
    reserved = assignments.filter(state=Assignment.State.RESERVED)
    if tickets := set(reserved.values_list("ticket", flat=True)):
        reserved.update(state=Assignment.State.LAPSED, expires_at=None)
        recount(study, tickets)


def add_places(study: Study, places: Mapping[int, int], *, requested: bool = False) -> None:
    """Opens more places on tickets, given by id. Requested reviews stay out of reliability."""
    rows = []
    for ticket in Ticket.objects.filter(pk__in=places).order_by("position"):
        capacity = max(ticket.capacity, ticket.taken) + places[ticket.pk]
        if requested:
            rows.append((capacity, capacity - ticket.regular, ticket.pinned, ticket.pk))
        else:
            rows.append((capacity, ticket.requested, capacity - ticket.requested, ticket.pk))
    update_rows(Ticket, ["capacity", "requested", "pinned"], rows)
    offer_again(study, [row[-1] for row in rows])


def await_reviews(study: Study, group_id: int, count: int) -> None:
    """Has the group wait for this many reviews in all or, with 0, for the study's own number."""
    Outcome.objects.filter(pk=group_id).update(awaited=count)
    ticket = Ticket.objects.get(group=group_id, subject="")
    regular = ticket.regular  # a place that is open already, in the reliability subset, will do
    ticket.capacity = max(regular, count)
    ticket.requested = ticket.capacity - regular
    ticket.save(update_fields=["capacity", "requested"])
    if count:
        offer_again(study, [ticket.pk])


def offer_again(study: Study, ticket_ids: list[int]) -> None:
    """Cursors have passed these tickets while they were full, so they need new positions."""
    if ticket_ids:
        positions = claim_positions(study, len(ticket_ids))
        rows = zip(positions, ticket_ids, strict=True)
        update_rows(Ticket, ["lane", "position"], [(Ticket.Lane.FIRST.value, *row) for row in rows])
