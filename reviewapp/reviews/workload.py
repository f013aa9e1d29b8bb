"""What an evaluator may know of the queue: how much is left for them, and why nothing is."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Exists, F, IntegerField, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from reviewapp.database.bulk import chunks
from reviewapp.database.prepared import prepared
from reviewapp.reviews.cursors import cursor_of, open_tickets
from reviewapp.reviews.models import Assignment, Ticket
from reviewapp.reviews.planning import has_no_turn
from reviewapp.studies.models import Member, Study

COUNT_UP_TO = 500  # counting further would make every group slower in a large study

State = Assignment.State
LANES = Ticket.Lane.values


def own_assignments(member: Member, *states: str) -> QuerySet[Assignment]:
    """Groups to score, newest first."""
    return Assignment.objects.filter(
        study=member.study, evaluator=member.user, state__in=states, ticket__subject=""
    ).order_by("-pk")


class RowCount(Subquery):
    template = "(SELECT COUNT(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def still_open(members: Sequence[Member], kind: str = Ticket.Kind.REVIEW) -> list[int]:
    """For each, how many more tickets they could be given, up to `COUNT_UP_TO`. One query."""
    if not members:
        return []
    people = [
        value
        for member in members
        for cursors in [[cursor_of(member, kind, lane) for lane in LANES]]
        for value in (member.study_id, member.user_id, *cursors)
    ]
    [counts] = _open_counts(kind, timezone.now(), *people)
    return [min(sum(own), COUNT_UP_TO) for own in chunks(counts, len(LANES) + 1)]


@prepared
def _open_counts(kind: str, now: datetime, *people: int) -> QuerySet[Study, tuple[int, ...]]:
    """For each person, a count for each lane and one of the places that have just lapsed."""
    counts = [
        RowCount(rows[:COUNT_UP_TO])
        for study, user, *cursors in chunks(people, len(LANES) + 2)
        for rows in (
            *(
                open_tickets(study, user, kind, lane, cursor).values("pk")
                for lane, cursor in zip(LANES, cursors, strict=True)
            ),
            _lapsed_for(study, user, kind, now),
        )
    ]
    return Study.objects.filter(pk=people[0]).values_list(*counts)


def _lapsed_for(study: int, user: int, kind: str, now: datetime) -> QuerySet[Assignment, Any]:
    """They look full until someone next asks for work, which releases them."""
    lapsed = Assignment.objects.filter(
        has_no_turn(user, "ticket"),
        study=study,
        expires_at__lte=now,
        ticket__kind=kind,
        ticket__taken=F("ticket__capacity"),
    )
    return lapsed.values("ticket").distinct()


def skipped(member: Member) -> QuerySet[Assignment]:
    """Skipped groups that still need a review."""
    has_room = Q(ticket__taken__lt=F("ticket__capacity")) | Q(purpose=Assignment.Purpose.CHECK)
    return own_assignments(member, State.SKIPPED).filter(has_room)


def next_release(member: Member, kind: str = Ticket.Kind.REVIEW) -> datetime | None:
    """When the first reservation lapses that would leave this person something to do."""
    done = Assignment.objects.filter(
        ticket=OuterRef("ticket"), evaluator=member.user, state__in=[State.SUBMITTED, State.SKIPPED]
    )
    held = Assignment.objects.filter(
        ~Exists(done),
        study=member.study,
        expires_at__isnull=False,
        ticket__kind=kind,
        ticket__taken__lte=F("ticket__capacity"),
    )
    return held.aggregate(first=Min("expires_at"))["first"]
