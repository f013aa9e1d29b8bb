"""Who gave which score to the same candidates, and which candidates those are."""

import numpy as np

from reviewapp.method.stats.bootstrap import Array
from reviewapp.method.stats.ratings import CATEGORIES


class CrossTable:
    """One evaluator's scores on a criterion against another's. None stands for anybody else."""

    def __init__(
        self,
        candidate: Array,
        evaluator: Array,
        score: Array,
        first: int | None,
        second: int | None,
    ) -> None:
        candidates = int(candidate.max(initial=0)) + 1

        def counts(person: int | None) -> Array:
            """By score and candidate. Narrower than `bincount` would make it, and so quicker."""
            theirs = slice(None) if person is None else np.flatnonzero(evaluator == person)
            table = np.zeros((CATEGORIES + 1, candidates), np.uint16)
            cells = score[theirs] * np.intp(candidates)
            cells += candidate[theirs]
            np.add.at(table.ravel(), cells, np.uint16(1))
            return table[1:]

        self.rows = counts(first)
        self.columns = self.rows if first == second else counts(second)
        # A score on both sides must not be paired with itself.
        if first is None or first == second:
            self.own = self.columns
        else:
            self.own = self.rows if second is None else np.zeros_like(self.rows)

    def matrix(self) -> list[list[int]]:
        pairs = np.einsum("ic,jc->ij", self.rows, self.columns, dtype=float)
        return (pairs - np.diag(self.own.sum(axis=1))).astype(int).tolist()

    def candidates_in(self, row: int, column: int) -> Array:
        pairs = self.rows[row - 1].astype(np.uint32) * self.columns[column - 1]
        return np.flatnonzero(pairs > self.own[row - 1] * (row == column))

    def widest_first(self) -> Array:
        """The candidates on which the two sides differ, by how far."""
        widest = np.zeros(self.rows.shape[1], np.int8)
        rows, columns = self.rows > 0, self.columns > 0
        for gap in range(1, CATEGORIES):
            apart = (rows[gap:] & columns[:-gap]) | (rows[:-gap] & columns[gap:])
            np.maximum(widest, apart.any(axis=0) * np.int8(gap), out=widest)
        split = np.flatnonzero(widest > 0)
        return split[np.argsort(-widest[split], stable=True)]
