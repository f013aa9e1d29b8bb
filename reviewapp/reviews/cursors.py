"""Where each person has got to in the queue, and when a check or a repeat is slipped in.

Each evaluator has a cursor per lane. Every ticket up to it is full or has been theirs, so finding
the next one costs the same at group 90,000 as at group 1.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.db.models import F, QuerySet

from reviewapp.database.bulk import update_rows
from reviewapp.database.prepared import prepared
from reviewapp.method.pairing import PAIRS_PER_VISIT
from reviewapp.reviews.models import Assignment, Ticket
from reviewapp.reviews.planning import has_no_turn
from reviewapp.studies.models import Member, Study

Found = TypeVar("Found")

# Older turns were not put off: there was nothing to give.
TURNS_OWED_FOR = 2 * PAIRS_PER_VISIT


def open_tickets(study: int, user: int, kind: str, lane: int, cursor: int) -> QuerySet[Ticket]:
    """The tickets in a lane that this person could still be given."""
    return Ticket.objects.filter(
        has_no_turn(user),
        study=study,
        kind=kind,
        lane=lane,
        position__gt=cursor,
        taken__lt=F("capacity"),
    ).order_by("position")


@prepared
def _first_open_ticket(*arguments: Any) -> QuerySet[Ticket]:
    return open_tickets(*arguments).select_related("group")[:1]


def cursor_of(member: Member, kind: str, lane: int) -> int:
    return member.queue_cursors.get(f"{kind}:{lane}", 0)


def advance(member: Member, kind: str) -> Ticket | None:
    """Their next ticket, which the caller must give them."""
    ticket, cursors = _next_ticket(member, kind)
    if cursors:
        _move(member, cursors)
    return ticket


def _next_ticket(member: Member, kind: str) -> tuple[Ticket | None, dict[str, int]]:
    end, cursors = member.study.last_queue_position, {}
    for lane in Ticket.Lane.values:
        if (cursor := cursor_of(member, kind, lane)) < end:
            found = _first_open_ticket(member.study_id, member.user_id, kind, lane, cursor)
            cursors[f"{kind}:{lane}"] = found[0].position if found else end
            if found:
                return found[0], cursors
    return None, cursors


def rewind(study: Study, user_ids: Iterable[int]) -> None:
    """Some tickets behind their cursors are no longer theirs, and their count has fallen."""
    for member in study.members.filter(user__in=set(user_ids)).exclude(queue_cursors={}):
        cursors, done = member.queue_cursors.items(), member.reviews_done
        _move(member, {name: 0 if ":" in name else min(turn, done) for name, turn in cursors})


def slip_in(
    member: Member, name: str, is_turn: Callable[[int], bool], find: Callable[[], Found | None]
) -> Found | None:
    """What `find` gives, if they are owed it. `is_turn` is asked of their count of reviews.

    Among pairs a turn is put off, not lost, while something else has it or a prompt is under way.
    """
    done = member.reviews_done
    oldest = done - TURNS_OWED_FOR if member.study.is_pairwise else done
    first = max(member.queue_cursors.get(name, 0), oldest)
    turn = next(filter(is_turn, range(first, done + 1)), None)
    if turn is None or (done - turn < PAIRS_PER_VISIT and _is_amid_a_prompt(member)):
        return None
    if found := find():
        _move(member, {name: turn + 1})
    return found


def owe_again(member: Member, name: str) -> None:
    """The last that was slipped in has been skipped."""
    _move(member, {name: member.queue_cursors.get(name, 1) - 1})


def _is_amid_a_prompt(member: Member) -> bool:
    if not member.study.is_pairwise:
        return False
    following, _cursors = _next_ticket(member, Ticket.Kind.VOTE)
    return following is not None and [following.group_id] == _last_group(
        member.study_id, member.user_id
    )


@prepared
def _last_group(study: int, user: int) -> QuerySet[Assignment, int]:
    done = Assignment.objects.filter(study=study, evaluator=user, state=Assignment.State.SUBMITTED)
    return done.order_by("-pk").values_list("group", flat=True)[:1]


def _move(member: Member, cursors: dict[str, int]) -> None:
    member.queue_cursors |= cursors
    update_rows(Member, ["queue_cursors"], [(member.queue_cursors, member.pk)])
