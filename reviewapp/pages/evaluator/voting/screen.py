"""The voting screen: show a pair, take the vote, undo it or skip the pair, and go on."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect

from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict
from reviewapp.method.decisions import TIE
from reviewapp.method.votes import RIGHT
from reviewapp.pages.access import PageRequest, evaluator_page
from reviewapp.reviews.checking import is_qualification
from reviewapp.reviews.models import Assignment, Ticket
from reviewapp.reviews.workload import COUNT_UP_TO, next_release
from reviewapp.studies.access import member_of
from reviewapp.studies.models import Member, Study
from reviewapp.studies.queries import candidates_in_order
from reviewapp.votes import ballots
from reviewapp.votes.progress import budget_left, votes_waiting
from reviewapp.votes.queries import plan_of
from reviewapp.votes.voting import cast_vote, undo_vote


@evaluator_page()
@require_GET
def next_pair(request: PageRequest, study: Study) -> HttpResponse:
    ballot = ballots.next_ballot(request.user, study)
    member = member_of(request.user, study.slug)  # with the queue's cursors where they now are
    last = _last_vote(member)
    if ballot is None:
        context = {
            "last": last,
            "skipped": len(ballots.skipped_ballots(member)),
            "next_release": next_release(member, Ticket.Kind.VOTE),
            "is_spent": study.is_pairwise and budget_left(study, plan_of(study)) == 0,
        }
        return render(request, "evaluator/voting/waiting.html", context)
    context = _context(member, ballot, last) | {"is_first": not (last or member.reviews_done)}
    return render(request, "evaluator/voting/screen.html", context)


@evaluator_page()
@require_POST
def vote(request: PageRequest, study: Study, number: int) -> HttpResponse:
    winner, reason = request.POST.get("winner", ""), request.POST.get("reason", "")
    try:
        with writing():  # one commit, and so one wait for the disk
            member, cast = cast_vote(request.user, study, number, winner, reason)
            following = ballots.hand_out_ballot(member)
    except Conflict as conflict:  # another tab voted first
        messages.warning(request, conflict.message)
        return _go_on(request, request.member, None, None)
    return _go_on(request, member, following, _described(cast, winner))


@evaluator_page()
@require_POST
def undo(request: PageRequest, study: Study, number: int) -> HttpResponse:
    undo_vote(request.user, study, number)
    return _go_on_afresh(request, study)


@evaluator_page()
@require_POST
def skip(request: PageRequest, study: Study, number: int) -> HttpResponse:
    ballots.skip_ballot(request.user, study, number)
    return _go_on_afresh(request, study)


@evaluator_page()
@require_POST
def take_back(request: PageRequest, study: Study) -> HttpResponse:
    ballots.take_back_skipped(request.user, study)
    return redirect("vote_next", study.slug)


def _go_on_afresh(request: PageRequest, study: Study) -> HttpResponse:
    with writing():
        member = member_of(request.user, study.slug)
        following = ballots.hand_out_ballot(member)
    undone = following and following.votes.order_by("pk").last()
    reason = undone.reason if undone else ""
    return _go_on(request, member, following, _last_vote(member), reason)


def _go_on(
    request: PageRequest,
    member: Member,
    following: Assignment | None,
    last: dict[str, Any] | None,
    reason: str = "",
) -> HttpResponse:
    address = reverse("vote_next", args=[member.study.slug])
    if not request.htmx:
        return redirect(address)
    if following is None:
        return HttpResponseClientRedirect(address)
    context = _context(member, following, last) | {"reason": reason}
    return render(request, "evaluator/voting/next_pair.html", context)


def _last_vote(member: Member) -> dict[str, Any] | None:
    ballot = ballots.last_cast(member)
    return _described(ballot, ballot.votes.get(undo_entry=None).winner) if ballot else None


def _described(ballot: Assignment, winner: str) -> dict[str, Any]:
    better, worse = ballot.order[::-1] if winner == RIGHT else ballot.order
    text = _("Last vote: %(better)s over %(worse)s") % {"better": better, "worse": worse}
    if winner == TIE:
        text = _("Last vote: a tie")
    return {"number": ballot.pk, "text": text}


def _context(member: Member, ballot: Assignment, last: dict[str, Any] | None) -> dict[str, Any]:
    left = votes_waiting(member)
    if member.quota_left is not None and left == COUNT_UP_TO:
        left = member.quota_left
    elif left == COUNT_UP_TO:
        left = 0
    if ballot.hides_code:  # a total that rose by one would give a check or a repeat away
        left = member.quota_left or 0
    return {
        "member": member,
        "ballot": ballot,
        "group": ballot.group,
        "content_code": ballot.code,
        "candidates": candidates_in_order(ballot.group, ballot.order),
        "last": last,
        "reason": "",
        "is_qualifying": is_qualification(ballot),
        "left": left,
        "total": left and member.reviews_done + left,
    }
