"""Votes made elsewhere: `id`, `left` and `right` (systems), `evaluator` and `winner`."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewapp.formats.judgement_table import JudgementTable
from reviewapp.formats.ratings_file import INDEPENDENT, neither_yes_nor_no
from reviewapp.formats.tables import Source
from reviewapp.method.votes import LEFT_SHARE

REQUIRED = ("id", "left", "right", "evaluator", "winner")
MAX_VOTES = 2_000_000
WINNERS = {winner: winner for winner in LEFT_SHARE}  # one string each, to save memory


class VoteLine(NamedTuple):
    line: int
    id: str
    sample: str
    left: str
    right: str
    evaluator: str
    winner: str
    independent: bool


def read_votes(source: Source) -> Iterator[VoteLine]:
    table = JudgementTable(source, REQUIRED)
    for count, (line, cells) in enumerate(table.labels(REQUIRED), 1):
        if count > MAX_VOTES:
            raise source.refusal(line, f"a file takes at most {MAX_VOTES:,} votes. Split it.")
        left, right = cells["left"], cells["right"]
        if left == right:
            raise source.refusal(line, f"'{left[:80]}' is on both sides. A vote needs two systems.")
        winner = WINNERS.get(cells["winner"].lower())
        if winner is None:
            cause = f"is '{cells['winner'][:40]}', but must be left, right or tie."
            raise source.refusal(line, f"{table.header('winner')} {cause}")
        independent = INDEPENDENT.get(cells.get("independent", "").lower())
        if independent is None:
            raise neither_yes_nor_no(table, line)
        sample, evaluator = cells.get("sample", ""), cells["evaluator"]
        yield VoteLine(line, cells["id"], sample, left, right, evaluator, winner, independent)
