"""The scoring screen: show a group, save its draft, submit it or skip it, and go on."""

from typing import Any

import orjson
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, push_url
from pydantic import BaseModel, StrictInt, StrictStr, ValidationError

from reviewapp.database.transactions import writing
from reviewapp.errors import Refused
from reviewapp.pages.access import PageRequest, evaluator_page
from reviewapp.pages.evaluator.sheet import sheet_context, sheet_state
from reviewapp.pages.evaluator.waiting import nothing_to_do
from reviewapp.reviews import drafts, queue, workload
from reviewapp.reviews.checking import is_qualification
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.submitting import submit_review, version_in_use
from reviewapp.studies.models import Member, Study
from reviewapp.studies.queries import candidates_in_order


class Origin(BaseModel):
    """Whom a form was drawn for, under which rubric version, and its latest stamp."""

    user: int
    rubric: int
    stamp: int = 0


class DraftRequest(Origin):
    changes: dict[str, tuple[StrictStr, StrictInt]]


@evaluator_page()
@require_GET
def next_group(request: PageRequest, study: Study) -> HttpResponse:
    if study.is_pairwise:
        return redirect("vote_next", study.slug)
    assignment = queue.next_assignment(request.user, study)
    if assignment is None:
        return nothing_to_do(request, study)
    return redirect("review", study.slug, assignment.code)


@evaluator_page()
@require_GET
def review(request: PageRequest, study: Study, code: str) -> HttpResponse:
    member = request.member
    assignment = queue.own_assignment(member, code)
    earlier = workload.own_assignments(member, Assignment.State.SUBMITTED)
    previous = earlier.filter(pk__lt=assignment.pk).select_related("group").first()
    context = _context(member, assignment, previous.code if previous else "")
    is_first = not (member.reviews_done or assignment.draft)
    return render(request, "evaluator/review.html", context | {"is_first": is_first})


@evaluator_page()
@require_POST
def save_draft(request: PageRequest, study: Study, code: str) -> HttpResponse:
    try:
        sent = DraftRequest.model_validate_json(request.body)
    except ValidationError:
        raise Refused(_("The draft could not be read. Reload the page.")) from None
    if sent.user != request.user.pk:
        return HttpResponse(status=401)
    assignment, rubric = drafts.save_draft(request.user, study, code, sent.changes, sent.rubric)
    state = sheet_state(
        rubric,
        assignment.order,
        drafts.current_fields(assignment, rubric),
        decides=study.decides,
        stamp=drafts.last_stamp(assignment),
    )
    return HttpResponse(orjson.dumps(state), "application/json")


@evaluator_page()
@require_POST
def submit(request: PageRequest, study: Study, code: str) -> HttpResponse:
    fields = {name: str(value) for name, value in request.POST.items()}
    try:
        origin = Origin.model_validate(fields)
    except ValidationError:
        raise Refused(_("The form could not be read. Reload the page.")) from None
    if origin.user != request.user.pk:
        return HttpResponse(status=401)  # someone else has signed in, in another tab
    with writing():  # one commit, and so one wait for the disk
        receipt = submit_review(
            request.user,
            study,
            code,
            drafts.to_review(fields),
            rubric_number=origin.rubric,
            stamp=min(origin.stamp, drafts.MAX_STAMP),
        )
        following = queue.hand_out(receipt.member)
    return _go_on(request, receipt.member, following, previous=code)


@evaluator_page()
@require_POST
def skip(request: PageRequest, study: Study, code: str) -> HttpResponse:
    queue.skip(request.user, study, code)
    return _go_on(request, request.member, queue.next_assignment(request.user, study), code)


def _go_on(
    request: PageRequest, member: Member, following: Assignment | None, previous: str
) -> HttpResponse:
    if following is None:
        return HttpResponseClientRedirect(reverse("review_next", args=[member.study.slug]))
    context = _context(member, following, previous)
    return push_url(render(request, "evaluator/next_group.html", context), context["address"])


def _context(member: Member, assignment: Assignment, previous: str) -> dict[str, Any]:
    study, group = member.study, assignment.group
    version = version_in_use(study, assignment)
    is_done = assignment.state in (Assignment.State.SUBMITTED, Assignment.State.SENT_BACK)
    is_qualifying = is_qualification(assignment)
    return sheet_context(
        version.rubric,
        f"{study.pk}:{member.user_id}",
        group,
        candidates_in_order(group, assignment.order),
        drafts.current_fields(assignment, version.rubric),
        decides=study.decides,
        stamp=drafts.last_stamp(assignment),
    ) | {
        "member": member,
        "assignment": assignment,
        "content_code": assignment.code,
        "may_skip": not (is_done or is_qualifying),
        "is_qualifying": is_qualifying,
        "rubric_number": version.number,
        "address": reverse("review", args=[study.slug, assignment.code]),
        "previous": previous and reverse("review", args=[study.slug, previous]),
        "draft_key": f"{study.created_at.timestamp()}:{member.user_id}:{assignment.code}",
        "total": _expected_total(member, in_hand=not is_done),
    }


def _expected_total(member: Member, *, in_hand: bool) -> int | None:
    """How many they will have reviewed if nobody else takes any. None: not known or told."""
    [left] = workload.still_open([member])
    # A total that rose by one would give a mixed-in check away.
    is_exact = left < workload.COUNT_UP_TO and (member.is_lead or not member.study.has_checks)
    if member.quota_left is None:
        return member.reviews_done + in_hand + left if is_exact else None
    quota = member.quota_left
    return member.reviews_done + (min(in_hand + left, quota) if is_exact else quota)
