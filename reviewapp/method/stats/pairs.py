"""Cohen's kappa for each pair of evaluators, and for each evaluator against all the others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reviewapp.method.stats.bootstrap import Array, Bootstrap, Figure, evaluate, sum_by
from reviewapp.method.stats.estimate import Estimate, defined
from reviewapp.method.stats.kappa import cohen_quantities, cohen_statistic
from reviewapp.method.stats.ratings import CATEGORIES, Ratings, Tally, pairs_within, rows_by

MAX_PAIRED_SCORES = 5_000_000
SCORES_PER_BLOCK = 150_000


@dataclass(slots=True)
class PairAgreement:
    evaluators: list[str]  # one name alone stands against everybody else
    kappa: Estimate
    exact: float
    within_one: float
    comparisons: int


class EvaluatorPairs:
    """Every two rows of `ratings.shared()` on one candidate, ordered by pair and then prompt."""

    def __init__(self, ratings: Ratings) -> None:
        self.ratings = ratings
        first, second = pairs_within(ratings.candidate)
        people = (ratings.evaluator[second], ratings.evaluator[first])
        order = np.lexsort((ratings.prompt[first], *people))
        first, second = first[order], second[order]
        # Blocks hold whole pairs of evaluators, and bound the memory of `agreement`.
        new_pair = _changes(ratings.evaluator[first]) | _changes(ratings.evaluator[second])
        starts = np.flatnonzero(new_pair)
        cuts = starts[_changes(starts // SCORES_PER_BLOCK)][1:]
        self.blocks = list(zip(np.split(first, cuts), np.split(second, cuts), strict=True))

    @staticmethod
    def are_too_many(ratings: Ratings) -> bool:
        raters = np.bincount(ratings.candidate)
        return bool((raters * (raters - 1) // 2).sum() > MAX_PAIRED_SCORES)

    def agreement(self, column: int, points: Array, bootstrap: Bootstrap) -> list[PairAgreement]:
        scores = self.ratings.scores[:, column]
        return [
            pair
            for first, second in self.blocks
            for pair in self._in_block(first, second, scores, points, bootstrap)
        ]

    def _in_block(
        self, first: Array, second: Array, scores: Array, points: Array, bootstrap: Bootstrap
    ) -> list[PairAgreement]:
        """All values in one pass, since a crowd has thousands of pairs too small to resample."""
        both = (scores[first] > 0) & (scores[second] > 0)
        first, second = first[both], second[both]
        one, other = self.ratings.evaluator[first], self.ratings.evaluator[second]
        ours, theirs, prompt = scores[first], scores[second], self.ratings.prompt[first]
        new_pair = _changes(one) | _changes(other)
        new_prompt = new_pair | _changes(prompt)
        gap, number = np.abs(ours.astype(np.int8) - theirs.astype(np.int8)), np.cumsum(new_pair)
        tallies = sum_by(number, [None, new_prompt, gap == 0, gap <= 1]).astype(int)
        by_prompt = sum_by(np.cumsum(new_prompt), cohen_quantities(ours, theirs, points))
        totals = sum_by(number[new_prompt], by_prompt)
        kappas = evaluate(cohen_statistic, totals)[0].tolist()
        starts, names, found = np.flatnonzero(new_pair), self.ratings.evaluators, []
        people = zip(one[starts].tolist(), other[starts].tolist(), strict=True)
        for end, (a, b), value, (size, prompts, exact, near) in zip(
            np.cumsum(tallies[1]).tolist(), people, kappas, tallies.T.tolist(), strict=True
        ):
            kappa = Estimate(defined(value), prompts=prompts)
            if kappa.value is not None:
                bootstrap.queue(Figure(by_prompt[:, end - prompts : end], cohen_statistic), [kappa])
            who = [names[a], names[b]]
            found.append(PairAgreement(who, kappa, exact / size, near / size, size))
        return found


def _changes(labels: Array) -> Array:
    return labels != np.concatenate([[-1], labels[:-1]], dtype=labels.dtype)[: len(labels)]


def against_others(
    tally: Tally, names: list[str], points: Array, bootstrap: Bootstrap
) -> list[PairAgreement]:
    """Each score is paired with every other person's score of the same candidate."""
    found = []
    gap = np.abs(np.arange(CATEGORIES + 1)[:, None] - np.arange(1, CATEGORIES + 1))
    for evaluator, rows in rows_by(tally.evaluator).items():
        score, others = tally.score[rows], tally.others[rows]
        sums = sum_by(tally.prompt[rows], _quantities_against(score, others, points))
        kappa, size = bootstrap.add(Figure(sums, cohen_statistic))[0], int(sums[0].sum())
        exact, near = (int((others * (gap <= most)[score]).sum()) / size for most in (0, 1))
        found.append(PairAgreement([names[evaluator]], kappa, exact, near, size))
    return found


def _quantities_against(score: Array, others: Array, points: Array) -> Iterator[Array]:
    """`cohen_quantities`, summed over the other scores of each candidate."""
    squares, others = (points**2).sum(axis=0), others.astype(float)
    peers, ours, theirs = others @ np.ones(CATEGORIES), points[:, score], points[:, 1:] @ others.T
    yield peers
    yield peers * squares[score] + others @ squares[1:]
    del others
    yield (ours * theirs).sum(axis=0)
    yield from ours * peers
    yield from theirs
