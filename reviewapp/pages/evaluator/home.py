"""Everyone's first page: their studies, and what is waiting for them in each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from reviewapp.accounts.models import User
from reviewapp.pages.access import PageRequest, site_page
from reviewapp.pages.paging import page_of
from reviewapp.reviews import workload
from reviewapp.reviews.models import Assignment, Discussion, Ticket
from reviewapp.studies.actions import may_create_studies
from reviewapp.studies.models import Member, Study
from reviewapp.studies.queries import studies_of

State = Assignment.State


@dataclass
class Card:
    member: Member
    waiting: int = 0
    votes_waiting: int = 0
    sent_back: int = 0
    discussions: Sequence[Discussion] = ()


@site_page()
@require_GET
def home(request: PageRequest) -> HttpResponse:
    page = page_of(request, studies_of(request.user), size=24)
    context = {
        "page": page,
        "cards": _cards(request.user, list(page)),
        "may_create": may_create_studies(request.user),
        "count_limit": workload.COUNT_UP_TO,
    }
    return render(request, "evaluator/home.html", context)


def _cards(user: User, studies: list[Study]) -> list[Card]:
    joined = {member.study_id: member for member in user.memberships.filter(study__in=studies)}
    cards = []
    for study in studies:
        member = joined.get(study.pk, Member())
        member.study, member.user = study, user
        cards.append(Card(member))

    active = [card for card in cards if _takes_work(card.member)]
    discussions = _open_discussions(user, studies)
    members = [card.member for card in active]
    held = _held(user, studies)
    reviews = workload.still_open(members)
    votes = workload.still_open(members, Ticket.Kind.VOTE)
    for card, open_reviews, open_votes in zip(active, reviews, votes, strict=True):
        study_id, quota = card.member.study_id, card.member.quota_left
        waiting = open_reviews + held[study_id, Ticket.Kind.REVIEW, State.RESERVED]
        card.waiting = waiting if quota is None else min(waiting, quota)
        card.votes_waiting = open_votes + held[study_id, Ticket.Kind.VOTE, State.RESERVED]
        card.sent_back = held[study_id, Ticket.Kind.REVIEW, State.SENT_BACK]
        if card.member.role != Member.Role.NONE:
            card.discussions = [each for each in discussions if each.study_id == study_id]
    return cards


def _takes_work(member: Member) -> bool:
    is_barred = member.is_set_aside or member.has_failed
    return member.study.state == Study.State.OPEN and not is_barred


def _open_discussions(user: User, studies: list[Study]) -> list[Discussion]:
    theirs = Discussion.objects.filter(Q(group=None) | Q(reviewers=user))
    return list(theirs.filter(study__in=studies, is_open=True).distinct().order_by("pk"))


def _held(user: User, studies: list[Study]) -> Counter[tuple[int, str, str]]:
    rows = Assignment.objects.filter(
        study__in=studies, evaluator=user, state__in=[State.RESERVED, State.SENT_BACK]
    ).exclude(purpose=Assignment.Purpose.CHECK)  # a count that rose by one would give it away
    counted = rows.values_list("study", "ticket__kind", "state").annotate(Count("pk"))
    return Counter({(study, kind, state): count for study, kind, state, count in counted})
