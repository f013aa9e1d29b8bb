"""Importing votes made elsewhere, which name candidates by their prompt's id and their system."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import require_admin
from reviewapp.database.bulk import chunks
from reviewapp.errors import Refused
from reviewapp.formats.tables import Source
from reviewapp.formats.votes_file import read_votes
from reviewapp.identity.evaluators import account_name, accounts_named
from reviewapp.identity.queries import SourceIndex
from reviewapp.method.votes import first_share
from reviewapp.progress import Cancelled, Progress, no_progress
from reviewapp.reviews.models import Assignment
from reviewapp.studies.access import require_blinded
from reviewapp.studies.codes import candidate_number
from reviewapp.studies.models import Study
from reviewapp.studies.queries import usable_groups
from reviewapp.votes.imported import IMPORTED, ImportedVote, record_votes, withdraw_votes
from reviewapp.votes.models import Vote
from reviewapp.votes.planning import require_pairwise

VOTES_PER_TRANSACTION = 1000

Turn = tuple[int, int, int, str]  # a group's id, its two candidates in order, a voter in lower case


class Row(NamedTuple):
    group_id: int
    left: int
    right: int
    voter: str
    winner: str
    is_independent: bool


def import_votes(
    actor: User,
    study: Study,
    source: Source,
    progress: Progress = no_progress,
    before_storing: Callable[[], int] = lambda: 0,
) -> list[str]:
    """Checks the whole file before storing any of it. Returns what to tell the user.

    A voter's rows for a pair replace what an earlier file said for that voter and pair.
    """
    require_admin(actor)
    require_blinded(study)
    require_pairwise(study)
    names: dict[str, str] = {}
    rows = list(_checked_rows(study, source, names, progress))
    progress(0, len(rows))
    number = before_storing()  # from here on, no other import changes what is stored
    unchanged, replaced = _compare_with_stored(study, rows)
    new = [row for row in rows if _turn(*row) not in unchanged]
    accounts = accounts_named(actor, names.values())
    ids = {name.lower(): user.pk for name, user in accounts.items()}
    for stale in chunks(replaced, VOTES_PER_TRANSACTION):
        withdraw_votes(actor, study, stale, number)
    for done, batch in enumerate(chunks(_as_votes(new, ids), VOTES_PER_TRANSACTION)):
        record_votes(actor, study, batch, number)
        with suppress(Cancelled):  # stopping now would leave half of the file imported
            progress(done * VOTES_PER_TRANSACTION, len(new), _("Storing the votes"))
    lines = [
        _("Imported %(stored)s votes by %(people)s evaluators.")
        % {"stored": f"{len(new):,}", "people": f"{len(accounts):,}"}
    ]
    if len(new) < len(rows):
        lines.append(_("Votes that were already imported: %s.") % f"{len(rows) - len(new):,}")
    if replaced:
        lines.append(
            _("Earlier imported votes that this file replaces, by voter and pair: %s.")
            % f"{len(replaced):,}"
        )
    return lines + source.notes


def _turn(group_id: int, left: int, right: int, voter: str, *_rest: Any) -> Turn:
    return group_id, min(left, right), max(left, right), voter


def _checked_rows(
    study: Study, source: Source, names: dict[str, str], progress: Progress
) -> Iterator[Row]:
    """Fills `names` with each voter's account name, under its lower case."""
    index, usable = SourceIndex(study), set(usable_groups(study).values_list("pk", flat=True))
    given_here = _turns_given_here(study)
    voters: dict[str, str] = {}
    left_out = 0
    for vote in read_votes(source):
        try:
            group_id, codes = index.find(vote.id, (vote.left, vote.right), vote.sample)
            name = account_name(vote.evaluator)
        except Refused as refusal:
            raise source.refusal(vote.line, refusal.message) from None
        if group_id not in usable:
            left_out += 1
            continue
        voter = voters.setdefault(name, name.lower())
        names.setdefault(voter, name)
        left, right = candidate_number(codes[vote.left]), candidate_number(codes[vote.right])
        if _turn(group_id, left, right, voter) in given_here:
            raise source.refusal(
                vote.line,
                _(
                    "%s was already given this pair to vote on here. Leave their rows out, or "
                    "import them under another name."
                )
                % name,
            )
        if vote.line % 10_000 == 0:
            progress(0, 0, _("Checking the votes"))
        yield Row(group_id, left, right, voter, vote.winner, vote.independent)
    if left_out:
        source.note(_("Rows left out because their group is invalid or a check: %s.") % left_out)


def _turns_given_here(study: Study) -> set[Turn]:
    here = Assignment.objects.filter(study=study, ticket__pair__isnull=False)
    rows = here.exclude(purpose=IMPORTED).values_list(
        "group", "ticket__pair__first", "ticket__pair__second", "evaluator__username"
    )
    return {(group, first, second, name.lower()) for group, first, second, name in rows.iterator()}


def _compare_with_stored(study: Study, rows: list[Row]) -> tuple[set[Turn], list[int]]:
    """The turns for which the file says what is stored, and the stored votes that it replaces."""
    stored = defaultdict(list)
    votes = Vote.objects.filter(study=study, undo_entry=None, assignment__purpose=IMPORTED)
    for group, left, right, name, winner, pk in votes.values_list(
        "assignment__group", "left", "right", "assignment__evaluator__username", "winner", "pk"
    ).iterator(20_000):
        stored[_turn(group, left, right, name.lower())].append((left, winner, pk))
    said = defaultdict(list)
    for row in rows:
        if (turn := _turn(*row)) in stored:
            said[turn].append((row.left, row.winner))
    unchanged = {
        turn for turn, own in said.items() if sorted(own) == sorted(v[:2] for v in stored[turn])
    }
    return unchanged, [vote[2] for turn in said.keys() - unchanged for vote in stored[turn]]


def _as_votes(rows: list[Row], user_ids: dict[str, int]) -> Iterator[ImportedVote]:
    """A voter's second vote on a pair, with the sides swapped, measures their consistency."""
    firsts: dict[Turn, Row] = {}
    for row in rows:
        first, is_consistent = firsts.setdefault(_turn(*row), row), None
        if first.left != row.left:
            before = first_share(first.left, first.right, first.winner)
            is_consistent = before == first_share(row.left, row.right, row.winner)
        yield ImportedVote(
            row.group_id,
            user_ids[row.voter],
            row.left,
            row.right,
            row.winner,
            row.is_independent,
            is_consistent,
        )
