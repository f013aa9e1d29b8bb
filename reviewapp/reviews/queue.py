"""Handing out work."""

import random
from collections.abc import Callable
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record
from reviewapp.database.bulk import update_rows
from reviewapp.database.prepared import prepared
from reviewapp.database.transactions import writing
from reviewapp.errors import NotFound, Refused
from reviewapp.reviews.checking import CHECK, due_check, is_qualification
from reviewapp.reviews.cursors import advance, cursor_of, owe_again
from reviewapp.reviews.effort import count_review
from reviewapp.reviews.models import Assignment, Ticket
from reviewapp.reviews.planning import recount, release
from reviewapp.studies.access import check_state, member_of
from reviewapp.studies.codes import group_number, turn_number
from reviewapp.studies.models import Member, Study

RESERVATION = timedelta(minutes=30)
IDLE_AFTER = timedelta(minutes=3)

State = Assignment.State
Arrange = Callable[[Ticket], list[str]]


def shuffled_candidates(ticket: Ticket) -> list[str]:
    return random.SystemRandom().sample(ticket.group.codes, ticket.group.size)


@writing()
def next_assignment(
    actor: User,
    study: Study,
    kind: str = Ticket.Kind.REVIEW,
    arrange: Arrange = shuffled_candidates,
) -> Assignment | None:
    """Their unfinished work, or else a newly reserved ticket. `arrange` orders its candidates."""
    return hand_out(member_of(actor, study.slug), kind, arrange)


def hand_out(
    member: Member,
    kind: str = Ticket.Kind.REVIEW,
    arrange: Arrange = shuffled_candidates,
    *,
    has_repeats: bool = False,
) -> Assignment | None:
    """`next_assignment`, for a member who was read inside the current write transaction."""
    if member.study.state != Study.State.OPEN or member.is_set_aside:
        return None
    if member.pk is None:
        member.save()
    now = timezone.now()
    _release_lapsed(member.study, now)
    if unfinished := _unfinished(member, kind, now):
        return unfinished
    if _is_over_quota(member, kind):
        return None
    if is_main_work(member.study, kind) and (check := due_check(member)):
        return reserve(member, check, arrange(check), Assignment.Purpose.CHECK)
    if member.has_failed:
        return None
    ticket = advance(member, kind)
    if ticket is None:
        return None
    return reserve(member, ticket, arrange(ticket), _next_purpose(ticket), has_repeats=has_repeats)


def _next_purpose(ticket: Ticket) -> str:
    is_requested = ticket.taken >= ticket.regular
    return Assignment.Purpose.REQUESTED if is_requested else Assignment.Purpose.REGULAR


def is_main_work(study: Study, kind: str) -> bool:
    """Tournament votes are extra work: they neither count as reviews nor use up a quota."""
    return (kind == Ticket.Kind.VOTE) == study.is_pairwise


def _is_over_quota(member: Member, kind: str) -> bool:
    return member.quota_left == 0 and is_main_work(member.study, kind)


def reserve(
    member: Member, ticket: Ticket, order: list[str], purpose: str, *, has_repeats: bool = False
) -> Assignment:
    update_rows(Ticket, ["taken"], [(ticket.taken + 1, ticket.pk)])
    return Assignment.objects.create(
        ticket=ticket,
        study=member.study,
        group=ticket.group,
        evaluator=member.user,
        purpose=purpose,
        is_influenced=_meets_a_tournament(member, ticket),
        hides_code=has_repeats or (member.study.has_checks and not member.is_lead),
        order=order,
        rubric_version=member.study.current_version,
        expires_at=timezone.now() + RESERVATION,
    )


def _meets_a_tournament(member: Member, ticket: Ticket) -> bool:
    """A ballot shows who leads on others' scores, so it influences their review of its group."""
    has_asked_to_vote = cursor_of(member, Ticket.Kind.VOTE, Ticket.Lane.FIRST)
    if member.study.is_pairwise or not has_asked_to_vote:
        return False
    own = Assignment.objects.filter(group=ticket.group_id, evaluator=member.user)
    return own.update(is_influenced=True) > 0


@prepared
def _lapsed(study: int, now: datetime) -> QuerySet[Assignment, int]:
    return Assignment.objects.filter(study=study, expires_at__lte=now).values_list("pk", flat=True)


def _release_lapsed(study: Study, now: datetime) -> None:
    if lapsed := _lapsed(study.pk, now):
        release(study, Assignment.objects.filter(pk__in=lapsed))


@prepared
def _unsubmitted(study: int, user: int, kind: str) -> QuerySet[Assignment]:
    return Assignment.objects.select_related("ticket").filter(
        study=study, evaluator=user, state__in=[State.RESERVED, State.LAPSED], ticket__kind=kind
    )


def _unfinished(member: Member, kind: str, now: datetime) -> Assignment | None:
    """A live reservation, or a lapsed one whose place nobody has taken."""
    own = _unsubmitted(member.study_id, member.user_id, kind)
    for assignment in sorted(own, key=lambda a: (a.state != State.RESERVED, a.pk)):
        may_return = has_room(assignment) and not _is_over_quota(member, kind)
        if assignment.state == State.RESERVED or may_return:
            if not assignment.draft:
                assignment.rubric_version = member.study.current_version
            renew(assignment, member.study, now)
            return assignment
    return None


def has_room(assignment: Assignment) -> bool:
    is_check = assignment.purpose == Assignment.Purpose.CHECK
    return is_check or assignment.ticket.taken < assignment.ticket.capacity


def renew(assignment: Assignment, study: Study, now: datetime) -> None:
    """Saves the assignment, and reserves its place for longer, or again if that is still free."""
    is_away = assignment.state in (State.LAPSED, State.SKIPPED) and not assignment.is_set_aside
    returns = is_away and has_room(assignment)
    if returns and assignment.purpose == Assignment.Purpose.REGULAR:
        assignment.purpose = _next_purpose(assignment.ticket)
    if returns or assignment.state == State.RESERVED:
        assignment.state, assignment.expires_at = State.RESERVED, now + RESERVATION
    touch(assignment, now)
    store(assignment)
    if returns:
        recount(study, [assignment.ticket_id])


def finish(assignment: Assignment, member: Member) -> None:
    """Saves the assignment as submitted. Late work is kept even if its place was given away."""
    was = assignment.state
    was_imported = assignment.purpose == Assignment.Purpose.IMPORTED
    if was_imported:
        assignment.purpose = Assignment.Purpose.REGULAR
    assignment.state, assignment.expires_at, assignment.draft = State.SUBMITTED, None, {}
    touch(assignment, timezone.now())
    store(assignment)
    if was_imported or was in (State.LAPSED, State.SKIPPED):
        recount(member.study, [assignment.ticket_id])
    is_first = was not in (State.SUBMITTED, State.SENT_BACK)
    if is_first and is_main_work(member.study, assignment.ticket.kind):
        count_review(member, assignment)


def touch(assignment: Assignment, now: datetime) -> None:
    """Counts the time since the last sign of life as active, up to a long read's worth."""
    assignment.active_seconds += max(
        min(now - assignment.touched_at, IDLE_AFTER).total_seconds(), 0
    )
    assignment.touched_at = now


STORED = (
    "state",
    "purpose",
    "rubric_version_id",
    "expires_at",
    "touched_at",
    "active_seconds",
    "latest_id",
    "last_independent_id",
    "draft",
    "draft_floor",
)


def store(assignment: Assignment) -> None:
    update_rows(Assignment, STORED, [[getattr(assignment, name) for name in (*STORED, "pk")]])


def _turns(user: int, subject: str) -> QuerySet[Assignment]:
    turns = Assignment.objects.select_related("ticket", "group", "latest")
    return turns.filter(evaluator=user, ticket__subject=subject)


@prepared
def _turn_at_group(study: int, user: int, number: int, subject: str) -> QuerySet[Assignment]:
    return _turns(user, subject).filter(ticket__group__study=study, ticket__group__number=number)


@prepared
def _turn_numbered(study: int, user: int, number: int, subject: str) -> QuerySet[Assignment]:
    return _turns(user, subject).filter(study=study, pk=number)


def own_assignment(member: Member, code: str, subject: str = "") -> Assignment:
    """By the code that they know it under."""
    if number := turn_number(code):
        rows = _turn_numbered(member.study_id, member.user_id, number, subject)
    else:
        rows = _turn_at_group(member.study_id, member.user_id, group_number(code), subject)
        rows = [row for row in rows if member.is_lead or not row.hides_code]
    if not rows:
        raise NotFound(_("%s has not been given to you.") % code, field="group")
    return rows[0]


@writing()
def skip(actor: User, study: Study, code: str, subject: str = "") -> None:
    """Frees the place for someone else. The draft stays, and the evaluator can come back."""
    member = member_of(actor, study.slug)
    check_state(member.study, Study.State.OPEN)
    assignment = own_assignment(member, code, subject)
    if assignment.state in (State.SUBMITTED, State.SENT_BACK):
        raise Refused(_("You have already reviewed %s.") % code, field="group")
    if is_qualification(assignment):
        raise Refused(_("A qualification group cannot be skipped."), field="group")
    if assignment.state != State.SKIPPED:
        record(actor, "review.skip", study, group=assignment.group.code)
        if assignment.purpose == Assignment.Purpose.CHECK:
            owe_again(member, CHECK)
    assignment.state, assignment.expires_at = State.SKIPPED, None
    store(assignment)
    recount(member.study, [assignment.ticket_id])
