"""Weighted kappa: Cohen (1968) for two raters, Conger (1980) for a panel.

Each weighting is a squared distance between points that stand for the scores. So a kappa needs
only the sums of those points and of their squares, and unused scores keep their place.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from reviewapp.method.stats.bootstrap import Array, Figure, numbered, sum_by

Weighting = Literal["quadratic", "linear", "unweighted"]
WEIGHTINGS: tuple[Weighting, ...] = ("quadratic", "linear", "unweighted")
DENSE_RATERS = 6


@cache
def score_points(weighting: Weighting, categories: int = 5) -> Array:
    """A row per dimension and a column per score. Column 0, for no score, is the origin."""
    scores = np.arange(1, categories + 1)
    points = {
        "quadratic": scores[None, :] - (categories + 1) // 2,
        "linear": scores[None, :] > scores[:-1, None],
        "unweighted": scores[None, :] == scores[:, None],
    }[weighting]
    return np.pad(points.astype(float), ((0, 0), (1, 0)))


def cohen_quantities(first: Array, second: Array, points: Array) -> Iterator[Array | None]:
    squares = (points**2).sum(axis=0)
    yield None
    yield squares[first] + squares[second]
    yield (points.T @ points)[first, second]
    for scores in (first, second):
        yield from (dimension[scores] for dimension in points)


def cohen_statistic(totals: Array) -> Array:
    count, squares, products = totals[:3]
    middle = (len(totals) + 3) // 2
    expected = squares - 2 * np.einsum("ij,ij->j", totals[3:middle], totals[middle:]) / count
    return beyond_chance(squares - 2 * products, expected)


def beyond_chance(observed: Array, expected: Array) -> Array:
    """From two disagreements. With none to be expected there is no coefficient."""
    return np.where(expected > 1e-9, 1 - observed / expected, np.nan)


def cohen_figure(
    first: ArrayLike,
    second: ArrayLike,
    prompts: ArrayLike,
    weighting: Weighting = "quadratic",
    categories: int = 5,
) -> Figure:
    """Scores run from 1 to `categories`. An item with a 0 (no score) on either side is left out."""
    first, second = np.asarray(first, dtype=np.intp), np.asarray(second, dtype=np.intp)
    both = (first > 0) & (second > 0)
    quantities = cohen_quantities(first[both], second[both], score_points(weighting, categories))
    return Figure(sum_by(np.asarray(prompts)[both], quantities), cohen_statistic)


def confusion(first: ArrayLike, second: ArrayLike, categories: int = 5) -> Array:
    """Counts, with a row per score of `first` and a column per score of `second`."""
    size = categories + 1
    cells = np.asarray(first, dtype=np.intp) * size + np.asarray(second, dtype=np.intp)
    return np.bincount(cells, minlength=size * size).reshape(size, size)[1:, 1:]


def conger_figure(
    scores: Array, raters: Array, prompts: Array, others: Array, points: Array
) -> Figure:
    """One item per score. `others` counts, by score, the other ratings of the same candidate."""
    observed = sum_by(prompts, _observed(scores, others, points))
    squares = (points**2).sum(axis=0)
    per_score = np.vstack([np.ones_like(squares), squares, points])
    own = (quantity[scores] for quantity in per_score.astype(np.int8))
    return Figure(_by_rater(observed, own, raters, prompts), partial(_conger, len(per_score)))


def _observed(scores: Array, others: Array, points: Array) -> Iterator[Array]:
    """Weighted so that each candidate counts once, however many people scored it."""
    distances = ((points[:, :, None] - points[:, None, 1:]) ** 2).sum(axis=0).astype(np.int32)
    apart, peers = np.zeros((2, len(scores)), np.int32)
    for to_score, count in zip(distances.T, others.T, strict=True):
        apart += to_score[scores] * count
        peers += count
    yield 1 / (peers + 1)
    yield apart / (peers * (peers + 1.0))


def _by_rater(observed: Array, own: Iterator[Array], raters: Array, prompts: Array) -> Any:
    """Under `observed`, a block of rows per quantity, with a row per rater."""
    (cell, rater_count), width = numbered(raters), observed.shape[1]
    cell *= width
    cell += numbered(prompts)[0]
    if rater_count <= DENSE_RATERS:
        blocks = [np.bincount(cell, row, rater_count * width) for row in own]
        return np.vstack([observed, *(block.reshape(rater_count, width) for block in blocks)])

    from scipy import sparse

    cells, rank = np.unique(cell, return_inverse=True)
    place = tuple(index.astype(np.int32) for index in np.divmod(cells, width))
    parts = [sparse.coo_array((np.bincount(rank, row), place), (rater_count, width)) for row in own]
    return sparse.vstack([sparse.coo_array(observed), *parts], format="csc")


def _conger(quantities: int, totals: Array) -> Array:
    by_rater = totals[2:].reshape(quantities, -1, totals.shape[1])
    raters = (by_rater[0] > 0).sum(axis=0)
    means = by_rater[1:] / np.maximum(by_rater[0], 1)
    squares, centres = means[0], means[1:]
    across = (centres.sum(axis=1) ** 2).sum(axis=0) - (centres**2).sum(axis=(0, 1))
    expected = 2 * (squares.sum(axis=0) - across / (raters - 1)) / raters
    return beyond_chance(totals[1] / totals[0], expected)
