"""Reviewing by script: take a group, submit it, read it back or skip it."""

from functools import partial
from typing import Literal

from django.utils.translation import gettext as _
from ninja import Router, Schema, Status
from pydantic import ConfigDict, StrictInt

from reviewapp.api.access import ApiRequest
from reviewapp.api.evaluator import media
from reviewapp.database.guard import blinded
from reviewapp.errors import NotFound, Refused
from reviewapp.formats.content import Content
from reviewapp.method.decisions import Review, complete_calculation
from reviewapp.method.scoring import Calculation, Confidence
from reviewapp.reviews import queue
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.submitting import submit_review, version_in_use
from reviewapp.studies.access import member_of
from reviewapp.studies.models import Member
from reviewapp.studies.queries import candidates_in_order

router = Router(tags=["reviews"])

Decision = Literal["confirm", "override", "tie", "exclude"]
REVIEW = "/studies/{slug}/groups/{code}/review"


class ShownCandidate(Schema):
    code: str
    output: str | list[dict[str, str]]
    media: str | None
    shown_with: dict | None = None


class ShownGroup(Schema):
    """Where checks or repeats could stand out, `group` is a code for this one turn: B-17."""

    group: str
    prompt: str | list[dict[str, str]]
    context: str | None = None
    reference: str | None = None
    media: str | None = None
    candidates: list[ShownCandidate]


class Submission(Schema):
    model_config = ConfigDict(extra="forbid")

    scores: dict[str, dict[str, StrictInt]] = {}
    justifications: dict[str, dict[str, str]] = {}
    decision: Decision | None = None
    winner: str | None = None
    rationale: str | None = None


class Calculated(Schema):
    scores: dict[str, float]
    order: list[str]
    margin: float | None
    confidence: Confidence | None
    tie: bool


class Accepted(Schema):
    decision: Decision | None
    winner: str | None
    calculated: Calculated | None


class OwnReview(Accepted):
    scores: dict[str, dict[str, int]]
    justifications: dict[str, dict[str, str]]
    rationale: str


class RubricInUse(Schema):
    version: int
    rubric: dict


@router.post(
    "/studies/{slug}/next",
    response={200: ShownGroup, 204: None},
    exclude_unset=True,
    url_name="next",
)
@blinded()
def next_group(request: ApiRequest, slug: str) -> Status:
    """Reserves a group for 30 minutes. Asking again before submitting gives the same one."""
    member = member_of(request.auth, slug)
    if member.study.is_pairwise:
        raise Refused(_("This study takes votes: use POST next-pair."), field="study")
    assignment = queue.next_assignment(request.auth, member.study)
    if assignment is None:
        return Status(204, None)
    return Status(200, shown_group(request, member, assignment))


def shown_group(request: ApiRequest, member: Member, assignment: Assignment) -> dict:
    group, code = assignment.group, assignment.code
    address = partial(media.media_address, request, member.study, code)
    extras: dict[str, Content | None] = {
        "context": group.context,
        "reference": group.reference,
        "media": address() if group.media else None,
    }
    candidates = [
        {
            "code": candidate.code,
            "output": candidate.output,
            "media": address(candidate.code) if candidate.media else None,
            **({"shown_with": candidate.shown_with} if candidate.shown_with else {}),
        }
        for candidate in candidates_in_order(group, assignment.order)
    ]
    present = {name: value for name, value in extras.items() if value}
    return {"group": code, "prompt": group.prompt, **present, "candidates": candidates}


@router.put(REVIEW, response=Accepted, url_name="review")
@blinded()
def submit(request: ApiRequest, slug: str, code: str, sent: Submission) -> dict:
    """Safe to repeat. A different review of the same group is stored as a new revision."""
    review = Review(
        sent.scores,
        sent.justifications,
        sent.decision or "",
        sent.winner or "",
        sent.rationale or "",
    )
    receipt = submit_review(request.auth, member_of(request.auth, slug).study, code, review)
    return _accepted(receipt.review, receipt.calculation)


@router.get(REVIEW, response=OwnReview, url_name="review")
@blinded()
def own_review(request: ApiRequest, slug: str, code: str) -> dict:
    """Your own latest revision."""
    assignment = queue.own_assignment(member_of(request.auth, slug), code)
    if assignment.latest is None:
        raise NotFound(_("You have not submitted %s.") % code, field="group")
    review, rubric = assignment.latest.review, assignment.latest.rubric_version.rubric
    calculation = complete_calculation(rubric, assignment.order, review.scores)
    return vars(review) | _accepted(review, calculation)


@router.post("/studies/{slug}/groups/{code}/skip", response={204: None}, url_name="skip")
@blinded()
def skip(request: ApiRequest, slug: str, code: str) -> Status:
    """Frees a group for someone else."""
    queue.skip(request.auth, member_of(request.auth, slug).study, code)
    return Status(204, None)


@router.get("/studies/{slug}/rubric", response=RubricInUse, url_name="rubric")
@blinded()
def rubric(request: ApiRequest, slug: str, group: str | None = None) -> dict:
    """The current rubric or, given one of your groups, the version that it is scored under."""
    member = member_of(request.auth, slug)
    version = member.study.current_version
    if group:
        version = version_in_use(member.study, queue.own_assignment(member, group))
    return {"version": version.number, "rubric": version.rubric.model_dump(mode="json")}


def _accepted(review: Review, calculation: Calculation | None) -> dict:
    return {
        "decision": review.decision or None,
        "winner": review.winner or None,
        "calculated": calculation,
    }
