"""Voting by script: take a pair, vote on it, undo that or skip it."""

from typing import Annotated, Literal

from ninja import Path, Router, Schema, Status
from pydantic import ConfigDict

from reviewapp.api.access import ApiRequest
from reviewapp.api.evaluator.reviews import ShownGroup, shown_group
from reviewapp.database.guard import blinded
from reviewapp.studies.access import member_of
from reviewapp.votes.ballots import next_ballot, skip_ballot
from reviewapp.votes.voting import cast_vote, undo_vote

router = Router(tags=["votes"])

BALLOT = "/studies/{slug}/ballots/{number}"
Number = Annotated[int, Path(ge=1, lt=2**63)]


class ShownPair(ShownGroup):
    ballot: int


class OwnVote(Schema):
    model_config = ConfigDict(extra="forbid")

    winner: Literal["left", "right", "tie"]
    reason: str = ""


@router.post(
    "/studies/{slug}/next-pair",
    response={200: ShownPair, 204: None},
    exclude_unset=True,
    url_name="next_pair",
)
@blinded()
def next_pair(request: ApiRequest, slug: str) -> Status:
    """Reserves a pair for 30 minutes: the left candidate, then the right.

    Asking again before voting gives the same one. In a scored study, these are tournament matches.
    """
    member = member_of(request.auth, slug)
    ballot = next_ballot(request.auth, member.study)
    if ballot is None:
        return Status(204, None)
    return Status(200, shown_group(request, member, ballot) | {"ballot": ballot.pk})


@router.put(f"{BALLOT}/vote", response=OwnVote, url_name="vote")
@blinded()
def vote(request: ApiRequest, slug: str, number: Number, sent: OwnVote) -> OwnVote:
    """Safe to repeat. A different vote on the same ballot gets 409: undo the first."""
    cast_vote(request.auth, member_of(request.auth, slug).study, number, sent.winner, sent.reason)
    return sent


@router.delete(f"{BALLOT}/vote", response={204: None}, url_name="vote")
@blinded()
def undo(request: ApiRequest, slug: str, number: Number) -> Status:
    """Undoes your last vote. Its ballot is then your next."""
    undo_vote(request.auth, member_of(request.auth, slug).study, number)
    return Status(204, None)


@router.post(f"{BALLOT}/skip", response={204: None}, url_name="skip_ballot")
@blinded()
def skip(request: ApiRequest, slug: str, number: Number) -> Status:
    """Frees a pair for someone else."""
    skip_ballot(request.auth, member_of(request.auth, slug).study, number)
    return Status(204, None)
