"""Scores as arrays: a row per evaluator and candidate, a column per criterion."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reviewapp.method.stats.bootstrap import Array, numbered

CATEGORIES = 5


@dataclass(frozen=True)
class Ratings:
    """`evaluator` indexes `evaluators`; `candidate` and `prompt` are any numbers. 0 is no score."""

    criteria: list[str]
    evaluators: list[str]
    evaluator: Array
    candidate: Array
    prompt: Array
    scores: Array

    def take(self, rows: Array) -> Self:
        return replace(
            self,
            evaluator=self.evaluator[rows],
            candidate=self.candidate[rows],
            prompt=self.prompt[rows],
            scores=self.scores[rows],
        )

    def shared(self) -> Self:
        """The rows of candidates that two or more people scored, by candidate and evaluator."""
        rows = np.flatnonzero(np.bincount(self.candidate)[self.candidate] > 1)
        order = self.candidate[rows].astype(np.int64) * len(self.evaluators) + self.evaluator[rows]
        if len(rows) == len(self.candidate) and (order[1:] >= order[:-1]).all():
            return self
        return self.take(rows[np.argsort(order, stable=True)])

    def tally(self, column: int) -> "Tally":
        scores = self.scores[:, column]
        is_shared = np.bincount(self.candidate, scores > 0) > 1
        counted = (scores > 0) & is_shared[self.candidate]
        rows = slice(None) if counted.all() else counted  # a slice copies nothing
        unit, units = numbered(self.candidate[rows])
        score, prompt = scores[rows], self.prompt[rows]
        cells = np.bincount(unit * CATEGORIES + score - 1, minlength=units * CATEGORIES)
        counts = cells.astype(np.min_scalar_type(cells.max(initial=0))).reshape(units, CATEGORIES)
        del cells
        others = counts[unit]
        others -= score[:, None] == np.arange(1, CATEGORIES + 1, dtype=np.uint8)
        unit_prompt = np.zeros(units, prompt.dtype)
        unit_prompt[unit] = prompt
        return Tally(score, self.evaluator[rows], prompt, others, counts, unit_prompt)


@dataclass(frozen=True)
class Tally:
    """One criterion's scores, on the candidates that have two or more."""

    score: Array
    evaluator: Array
    prompt: Array
    others: Array  # per score: how many other people gave that candidate a 1, a 2, ...
    counts: Array  # per candidate: how many people gave it a 1, a 2, ...
    candidate_prompt: Array


def pairs_within(labels: Array) -> tuple[Array, Array]:
    """Both positions of every pair of equal labels. The labels must be sorted."""
    firsts, seconds = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    open_rows, gap = np.arange(len(labels), dtype=np.int32), 0
    while open_rows.size:
        gap += 1
        open_rows = open_rows[open_rows + gap < len(labels)]
        open_rows = open_rows[labels[open_rows] == labels[open_rows + gap]]
        firsts.append(open_rows)
        seconds.append(open_rows + gap)
    return np.concatenate(firsts), np.concatenate(seconds)


def rows_by(labels: Array) -> dict[int, Array]:
    """The positions that hold each label, in order."""
    order = np.argsort(labels, stable=True)
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    return dict(zip(labels[order[starts]].tolist(), np.split(order, starts)[1:], strict=True))
