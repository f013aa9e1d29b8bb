"""Ratings made elsewhere: `id`, `system`, `evaluator`, then a column per criterion."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewapp.errors import Refused
from reviewapp.formats.judgement_table import JudgementTable
from reviewapp.formats.tables import Source, Table, fold
from reviewapp.formats.tables.columns import Column, label_columns
from reviewapp.method.rubric import SCALE

REQUIRED = ("id", "system", "evaluator")
WHO = ("id", "sample", "system", "evaluator")
INDEPENDENT = dict.fromkeys(("", "yes", "true", "1"), True) | dict.fromkeys(
    ("no", "false", "0"), False
)
NOT_SCORED = {"", "na", "n/a", "nan", "null", "-"}


class RatingRow(NamedTuple):
    line: int
    id: str
    sample: str
    system: str
    evaluator: str
    scores: dict[str, int]
    independent: bool = True


@dataclass(frozen=True)
class RatingsFile:
    """By column, with an entry per distinct row that has a score."""

    criteria: list[str]
    lines: NDArray[Any]
    who: dict[str, Column]  # under the names in WHO
    scores: NDArray[np.uint8]  # a column per criterion; 0 is not scored
    independent: NDArray[np.bool_]

    @property
    def rows(self) -> list[RatingRow]:
        @cache
        def by_key(*scores: int) -> dict[str, int]:
            return {key: score for key, score in zip(self.criteria, scores, strict=True) if score}

        who = (column.each(str, object) for column in self.who.values())
        scores = map(by_key, *self.scores.T.tolist())
        return list(map(RatingRow, self.lines.tolist(), *who, scores, self.independent.tolist()))


def read_ratings(source: Source, criteria: Sequence[str] | None = None) -> RatingsFile:
    """Without `criteria`, every other column in which most values are scores is one."""
    table = JudgementTable(source, {*REQUIRED, *map(fold, criteria or ())})
    lines, columns = label_columns(table, REQUIRED)
    blank = Column([""], np.zeros(len(lines), np.int32))
    who = {name: columns.pop(name, blank) for name in WHO}
    independent = columns.pop("independent", blank).each(lambda v: INDEPENDENT.get(v.lower(), -1))
    if independent.min() < 0:
        raise neither_yes_nor_no(table, lines[independent.argmin()])
    read = {name: column.each(_reading) for name, column in columns.items()}
    keys = {fold(key): key for key in criteria or _score_columns(table, read)}
    keys = {name: key for name, key in keys.items() if name in columns}
    scores = np.array([read[name] for name in keys], np.int8).reshape(len(keys), len(lines)).T
    for row, place in np.argwhere(scores < 0)[:1]:
        name = list(keys)[place]
        cause = f"is '{columns[name].at(row)[:40]}', but a score is a whole number from 1 to 5."
        raise source.refusal(lines[row], f"{table.header(name)} {cause}")
    kept = _distinct_rows(table, lines, who, scores)
    if not kept.size:
        wanted = f"the criteria {', '.join(criteria)}" if criteria else "each criterion"
        raise Refused(
            f"{source.name} has no scores. It needs a column of 1 to 5 for {wanted}.", field="file"
        )
    if others := [table.header(name) for name in columns if name not in keys]:
        source.note(f"{source.name}: not criteria, so not read: {', '.join(others)}.")
    return RatingsFile(
        criteria=list(keys.values()),
        lines=lines[kept],
        who={name: column.take(kept) for name, column in who.items()},
        scores=scores[kept].astype(np.uint8),
        independent=independent[kept] > 0,
    )


def neither_yes_nor_no(table: Table, line: int) -> Refused:
    return table.source.refusal(line, f"'{table.header('independent')}' is yes or no.")


def _distinct_rows(
    table: Table, lines: NDArray[Any], who: dict[str, Column], scores: NDArray[Any]
) -> NDArray[Any]:
    """The first of each person's rows for a candidate. Any later one must say the same."""
    rows = np.flatnonzero(scores.any(axis=1))
    rows = rows[np.lexsort([column.codes[rows] for column in who.values()])]
    is_first = np.any([np.diff(column.codes[rows], prepend=-1) for column in who.values()], axis=0)
    firsts = rows[is_first][np.cumsum(is_first) - 1]
    for place in np.flatnonzero((scores[rows] != scores[firsts]).any(axis=1))[:1]:
        raise table.source.refusal(
            lines[rows[place]],
            f"{who['evaluator'].at(rows[place])} gave this candidate other scores on line "
            f"{lines[firsts[place]]}. Keep one of the rows, or tell samples apart in a "
            f"'{table.header('sample')}' column.",
        )
    return np.sort(rows[is_first])


def _score_columns(table: Table, read: dict[str, NDArray[Any]]) -> list[str]:
    return [
        table.header(name)
        for name, values in read.items()
        if (values > 0).sum() >= max((values < 0).sum(), 1) and not name.startswith("unnamed")
    ]


def _reading(value: str) -> int:
    """The score, 0 for none, or -1. 4, 4.0 and a German spreadsheet's 4,0 are all four."""
    if value.lower() in NOT_SCORED:
        return 0
    with suppress(ValueError):
        if (number := float(value.replace(",", "."))) in SCALE:
            return int(number)
    return -1
