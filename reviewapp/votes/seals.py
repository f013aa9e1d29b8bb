"""What the audit log vouches for in a vote, and the check that it still holds."""

from collections.abc import Iterator
from typing import Any

from reviewapp.accounts.models import User
from reviewapp.audit.verification import seal_faults
from reviewapp.reviews.seals import with_undone, with_words_checked
from reviewapp.votes.models import ModelVote, PairRuling, Vote

CAST, IMPORT, UNDO = "vote.cast", "vote.import", "vote.undo"
RULE, MODEL_CAST = "pair.rule", "match.judge"
VOTE_FIELDS = (
    "assignment_id",
    "pair_id",
    "left",
    "right",
    "winner",
    "is_independent",
    "is_consistent",
    "text_digest",
)
RULING_FIELDS = ("pair_id", "lead_id", "result", "text_digest")
MODEL_VOTE_FIELDS = ("match_id", "winner", "reason")
# Who voted, and on what: sealed ahead of the vote's own fields.
CAST_BY = ("assignment__group", "assignment__evaluator", "assignment__ticket")


def contents(row: Vote | PairRuling | ModelVote, fields: tuple[str, ...]) -> list[Any]:
    return [getattr(row, name) for name in fields]


def vote_content(vote: Vote) -> list[Any]:
    turn = vote.assignment
    return [turn.group_id, turn.evaluator_id, turn.ticket_id, *contents(vote, VOTE_FIELDS)]


def vote_faults() -> Iterator[str]:
    sealed = (*CAST_BY, *VOTE_FIELDS)
    votes = with_words_checked(Vote.objects.all(), "assignment__evaluator", "reason", sealed)
    yield from seal_faults("vote", (CAST, IMPORT), with_undone(IMPORT, votes))
    rulings = with_words_checked(PairRuling.objects.all(), "lead", "rationale", RULING_FIELDS)
    yield from seal_faults("ruling on a pair", (RULE,), rulings)
    undone: Any = Vote.objects.exclude(undo_entry=None).order_by("undo_entry", "pk")
    marked = undone.values_list("undo_entry", "pk")
    yield from seal_faults("undone vote", (UNDO,), with_undone(UNDO, marked))
    judged = ModelVote.objects.order_by("audit_entry").values_list(
        "audit_entry", *MODEL_VOTE_FIELDS
    )
    yield from seal_faults("model's vote", (MODEL_CAST,), ((row[0], row[1:]) for row in judged))


def erase_reasons(user: User) -> None:
    """Part of erasing a person. The seals hold digests of the words, and so still verify."""
    Vote.objects.filter(assignment__evaluator=user).exclude(reason="").update(reason="")
    PairRuling.objects.filter(lead=user).update(rationale="")
