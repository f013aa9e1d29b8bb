"""Which pair someone gets next, and on which sides. A ballot is an assignment of a vote ticket."""

import random
from functools import partial

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.database.prepared import prepared
from reviewapp.database.transactions import writing
from reviewapp.errors import NotFound
from reviewapp.reviews import queue
from reviewapp.reviews.cursors import slip_in
from reviewapp.reviews.models import Assignment, Ticket
from reviewapp.reviews.planning import HOLDS_A_PLACE
from reviewapp.studies.access import check_state, member_of
from reviewapp.studies.models import Member, Study
from reviewapp.votes.dealing import add_tickets, deal
from reviewapp.votes.progress import budget_left, may_vote
from reviewapp.votes.queries import plan_of
from reviewapp.votes.subjects import REPEAT, Subject

# A repeat is of a pair voted on this many ballots ago: too far back to recall the side.
REPEAT_FROM = slice(4, 40)

IS_BALLOT = Q(ticket__kind=Ticket.Kind.VOTE) & ~Q(purpose=Assignment.Purpose.IMPORTED)

State = Assignment.State
chance = random.SystemRandom()


@writing()
def next_ballot(actor: User, study: Study) -> Assignment | None:
    """The ballot that they hold, or else a newly reserved one. `order` is left, then right."""
    return hand_out_ballot(member_of(actor, study.slug))


def hand_out_ballot(member: Member) -> Assignment | None:
    """`next_ballot`, for a member who was read inside the current write transaction."""
    study = member.study
    if not study.is_pairwise or not may_vote(member):
        return queue.hand_out(member, Ticket.Kind.VOTE, _sides)
    plan = plan_of(study)
    if budget_left(study, plan) == 0 and not _holds_one(member):
        return None
    has_repeats = plan.repeat_percent > 0
    is_turn = partial(_is_turn_for_a_repeat, plan.repeat_percent)
    if has_repeats and (repeat := slip_in(member, REPEAT, is_turn, partial(_repeat, member))):
        return repeat
    ballot = queue.hand_out(member, Ticket.Kind.VOTE, _sides, has_repeats=has_repeats)
    if ballot is None and may_vote(member) and deal(study, plan):
        return queue.hand_out(member, Ticket.Kind.VOTE, _sides, has_repeats=has_repeats)
    return ballot


def ballots_of(member: Member) -> QuerySet[Assignment]:
    return Assignment.objects.filter(IS_BALLOT, study=member.study, evaluator=member.user)


def own_ballot(member: Member, number: int) -> Assignment:
    found = _ballot(number, member.study_id, member.user_id) if number < 2**63 else []
    if not found:
        raise NotFound(_("Ballot %s has not been given to you.") % number, field="ballot")
    return found[0]


@prepared
def _ballot(number: int, study_id: int, user_id: int) -> QuerySet[Assignment]:
    own = Assignment.objects.filter(IS_BALLOT, pk=number, study=study_id, evaluator=user_id)
    return own.select_related("ticket")


def last_cast(member: Member) -> Assignment | None:
    return ballots_of(member).filter(state=State.SUBMITTED).order_by("touched_at", "pk").last()


def skipped_ballots(member: Member) -> list[Assignment]:
    """Those that still need a vote."""
    skipped = ballots_of(member).filter(state=State.SKIPPED).select_related("ticket")
    return [ballot for ballot in skipped if queue.has_room(ballot)]


@writing()
def skip_ballot(actor: User, study: Study, number: int) -> None:
    ballot = own_ballot(member_of(actor, study.slug), number)
    if ballot.state != State.SUBMITTED:
        queue.skip(actor, study, ballot.code, ballot.ticket.subject)


@writing()
def take_back_skipped(actor: User, study: Study) -> None:
    """The queue offers lapsed work to its owner first, while its place is free."""
    member = member_of(actor, study.slug)
    check_state(member.study, Study.State.OPEN)
    ballots_of(member).filter(state=State.SKIPPED).update(state=State.LAPSED)


def _sides(ticket: Ticket) -> list[str]:
    """A match's are set by its round. A pair gets the order that it has had less often."""
    subject = Subject.parse(ticket.subject)
    codes = [subject.one, subject.other]
    if subject.is_match:
        return codes
    shown = _orders_shown(ticket.pk) if ticket.taken else []
    return min(chance.sample([codes, codes[::-1]], 2), key=shown.count)


@prepared
def _orders_shown(ticket_id: int) -> QuerySet[Assignment, list[str]]:
    holders = Assignment.objects.filter(HOLDS_A_PLACE, ticket=ticket_id)
    return holders.values_list("order", flat=True)


def _holds_one(member: Member) -> bool:
    return ballots_of(member).filter(state=State.RESERVED, expires_at__gt=timezone.now()).exists()


def _is_turn_for_a_repeat(share: int, done: int) -> bool:
    """Spreads `share` repeats evenly among each 100 other votes."""
    return done * share % (100 + share) >= 100


def _repeat(member: Member) -> Assignment | None:
    """It has a ticket of its own with no places, so the queue offers it to nobody else."""
    if _holds_one(member):
        return None
    cast = (
        ballots_of(member).filter(state=State.SUBMITTED).exclude(purpose=Assignment.Purpose.CHECK)
    )
    recent = [
        (group, Subject.parse(subject), order)
        for group, subject, order in cast.order_by("-pk").values_list(
            "group", "ticket__subject", "order"
        )[: REPEAT_FROM.stop]
    ]
    seen = {(group, subject) for group, subject, _order in recent}
    fresh = [row for row in recent[REPEAT_FROM] if (row[0], row[1].repeated()) not in seen]
    if not fresh:
        return None
    group, subject, order = chance.choice(fresh)
    tickets = Ticket.objects.filter(group=group, subject=str(subject.repeated()))
    if not tickets.exists():
        add_tickets(member.study, [(group, str(subject.repeated()), 0)])
    ticket = tickets.get()
    if ticket.assignments.filter(evaluator=member.user).exists():  # skipped, or left to lapse
        return None
    return queue.reserve(member, ticket, order[::-1], Assignment.Purpose.REGULAR, has_repeats=True)
