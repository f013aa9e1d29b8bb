"""Storing votes made elsewhere, a few hundred to a transaction."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import require_admin
from reviewapp.audit.actions import seal
from reviewapp.database.bulk import insert_rows
from reviewapp.database.transactions import writing
from reviewapp.errors import Refused
from reviewapp.reviews.effort import count_imported
from reviewapp.reviews.imported import add_imported_turns, members_for, note_part
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.planning import recount
from reviewapp.studies.access import require_blinded
from reviewapp.studies.codes import candidate_code
from reviewapp.studies.models import Member, Study
from reviewapp.votes import seals
from reviewapp.votes.dealing import PairKey, ensure_pairs
from reviewapp.votes.models import Vote
from reviewapp.votes.settling import settle_pairs

IMPORTED = Assignment.Purpose.IMPORTED.value


class ImportedVote(NamedTuple):
    group_id: int
    evaluator_id: int
    left: int  # candidates' numbers
    right: int
    winner: str
    is_independent: bool
    is_consistent: bool | None

    @property
    def pair(self) -> PairKey:
        return self.group_id, min(self.left, self.right), max(self.left, self.right)


@writing()
def record_votes(actor: User, study: Study, batch: Sequence[ImportedVote], number: int = 0) -> None:
    """The caller has checked them, and left out those that are stored already."""
    require_admin(actor)
    require_blinded(study)
    study.refresh_from_db(fields=["reviews_per_group"])  # a lead may change it during an import
    members = members_for(actor, study, {vote.evaluator_id for vote in batch}, number)
    pairs = ensure_pairs(study, [vote.pair for vote in batch])
    ballots = _ballots(study, {(pairs[v.pair], v.evaluator_id): v for v in batch}, members)
    contents = [
        (
            *(vote.group_id, vote.evaluator_id, pair),
            *(ballots[pair, vote.evaluator_id], pair, vote.left, vote.right, vote.winner),
            vote.is_independent and members[vote.evaluator_id].is_independent,
            vote.is_consistent,
            "",
        )
        for vote in batch
        for pair in [pairs[vote.pair]]
    ]
    entry = seal(actor, seals.IMPORT, study, contents)
    insert_rows(
        Vote,
        ("study_id", "audit_entry", *seals.VOTE_FIELDS),
        ((study.pk, entry, *content[len(seals.CAST_BY) :]) for content in contents),
    )
    # The write lock makes these the study's last votes.
    stored = Vote.objects.filter(study=study).order_by("-pk").values_list("pk", flat=True)
    note_part(study, number, seals.IMPORT, entry, stored[: len(batch)])
    count_imported(study, (vote.evaluator_id for vote in batch))
    recount(study, set(pairs.values()))
    settle_pairs(set(pairs.values()))


@writing()
def withdraw_votes(actor: User, study: Study, vote_ids: Sequence[int], number: int) -> None:
    """Imported votes that a newer file replaces. They stay, marked as undone."""
    require_admin(actor)
    require_blinded(study)
    votes = Vote.objects.filter(pk__in=vote_ids, undo_entry=None).order_by("pk")
    if rows := list(votes.values_list("pk", "pair", "assignment__evaluator")):
        ids, pairs, voters = zip(*rows, strict=True)
        entry = seal(actor, seals.UNDO, study, ids)
        votes.update(undo_entry=entry)
        note_part(study, number, seals.UNDO, entry, ids)
        count_imported(study, voters, -1)
        settle_pairs(set(pairs))


def _ballots(
    study: Study, wanted: dict[tuple[int, int], ImportedVote], members: dict[int, Member]
) -> dict[tuple[int, int], int]:
    """The ids of their assignments, by pair and voter. Each holds a place on the pair."""
    present = Assignment.objects.filter(ticket__in={pair for pair, _voter in wanted})
    known = {row[:2]: row[2] for row in present.values_list("ticket", "evaluator", "purpose")}
    if any(known.get(key, IMPORTED) != IMPORTED for key in wanted):
        raise Refused(_("Someone in the file has just been given one of its pairs to vote on."))
    add_imported_turns(
        study,
        (
            (pair, v.group_id, members[voter], [candidate_code(v.left), candidate_code(v.right)])
            for (pair, voter), v in wanted.items()
            if (pair, voter) not in known
        ),
    )
    return {row[:2]: row[2] for row in present.values_list("ticket", "evaluator", "pk")}
