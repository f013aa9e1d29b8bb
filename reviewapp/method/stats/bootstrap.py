"""Percentile intervals from resampling prompts (Efron and Tibshirani 1993).

Every statistic here is a function of sums over prompts. A resample is a count for each prompt,
so one product of the matrix of sums with a matrix of counts resamples many figures at once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reviewapp.method.stats.estimate import MIN_PROMPTS, Estimate, defined

RESAMPLES = 10_000
SEED = 0
OWN_DRAWS_UP_TO = 128
BUNDLED_ABOVE = 16_000
MAX_WAITING_BYTES = 80_000_000  # each early run repeats all the draws
BYTES_PER_FIGURE = 3000  # generous, so that a crowd's pairs do not all wait at once
COUNT_BYTES_PER_STEP = 26_000_000
TOTALS_PER_STEP = 2_000_000

Array = NDArray[Any]
Statistic = Callable[[Array], Any]
Progress = Callable[[float], None]


@dataclass(frozen=True)
class Figure:
    """`sums` has a row per quantity and a column per prompt, and may be a SciPy sparse array.

    `statistic` maps totals (quantities by resamples) to its results (outputs by resamples).
    """

    sums: Any
    statistic: Statistic


class Bootstrap:
    """Collects figures; `add` gives their values at once, and `run` fills in their intervals."""

    def __init__(
        self, resamples: int = RESAMPLES, seed: int = SEED, progress: Progress | None = None
    ) -> None:
        self.resamples = resamples
        self.seed = seed
        self._progress = progress or (lambda share: None)
        self._batches: dict[int, _Batch] = defaultdict(_Batch)

    def add(self, figure: Figure) -> list[Estimate]:
        prompts = figure.sums.shape[1]
        values = evaluate(figure.statistic, figure.sums.sum(axis=1, dtype=float)[:, None])[:, 0]
        estimates = [Estimate(defined(value), prompts=prompts) for value in values]
        if np.isfinite(values).any():
            self.queue(figure, estimates)
        return estimates

    def queue(self, figure: Figure, estimates: list[Estimate]) -> None:
        """For estimates whose values are known already, one per output of the statistic."""
        prompts = figure.sums.shape[1]
        if prompts < MIN_PROMPTS or not self.resamples:
            return
        if prompts > BUNDLED_ABOVE:
            figure, prompts = _bundled(figure, self.seed), BUNDLED_ABOVE
        # Large figures within a factor of two share draws, as if from one pool of prompts.
        size = prompts if prompts <= OWN_DRAWS_UP_TO else 2 ** prompts.bit_length()
        self._batches[size].add(figure, estimates, self.resamples)
        while sum(batch.bytes for batch in self._batches.values()) > MAX_WAITING_BYTES:
            # The one that frees the most memory for the draws that may have to be made again.
            early = max(self._batches, key=lambda size: self._batches[size].bytes / size)
            for _share in self._batches.pop(early).resample(self.resamples, self.seed):
                self._progress(0)

    def run(self) -> None:
        work, done = sum(self._batches), 0
        for size in sorted(self._batches):
            for share in self._batches.pop(size).resample(self.resamples, self.seed):
                self._progress((done + share * size) / work)
            done += size


def _bundled(figure: Figure, seed: int) -> Figure:
    """Deals the prompts at random into bundles, which are as independent as the prompts are.

    That moves an interval's width by about 1 / sqrt(2 * bundles), less than another seed would.
    """
    from scipy import sparse

    prompts = figure.sums.shape[1]
    bundle = np.random.default_rng([seed, prompts]).permutation(prompts) % BUNDLED_ABOVE
    dealing = sparse.csr_array((np.ones(prompts), bundle, np.arange(prompts + 1)))
    return Figure(figure.sums @ dealing, figure.statistic)


@dataclass(slots=True)
class _Waiting:
    statistic: Statistic
    estimates: list[Estimate]
    rows: list[int] | None = None  # of the batch's shared matrix
    sums: Any = None  # or else its own


class _Batch:
    """Figures that are resampled with the same draws."""

    def __init__(self) -> None:
        self.figures: list[_Waiting] = []
        self.places: dict[bytes, int] = {}  # of rows, which figures have many of in common
        self.prompts = self.tallest = self.bytes = 0

    def add(self, figure: Figure, estimates: list[Estimate], resamples: int) -> None:
        sums, waiting = figure.sums.astype(np.float32), _Waiting(figure.statistic, estimates)
        is_large = sums.shape[1] > OWN_DRAWS_UP_TO
        if is_large and isinstance(sums, np.ndarray):
            known = len(self.places)
            waiting.rows = [self.places.setdefault(row.tobytes(), len(self.places)) for row in sums]
            self.bytes += (len(self.places) - known) * sums[0].nbytes
        else:
            waiting.sums = sums
            self.bytes += 8 * sums.size
        self.figures.append(waiting)
        self.bytes += 4 * len(estimates) * resamples if is_large else BYTES_PER_FIGURE
        self.tallest = max(self.tallest, sums.shape[0])
        self.prompts = max(self.prompts, sums.shape[1])

    def resample(self, resamples: int, seed: int) -> Iterator[float]:
        """Sets the intervals, and meanwhile yields how far it is."""
        is_large = self.prompts > OWN_DRAWS_UP_TO
        return (self._together if is_large else self._one_by_one)(resamples, seed)

    def _one_by_one(self, resamples: int, seed: int) -> Iterator[float]:
        """Small figures come in thousands: all the counts fit in memory, but not all the draws."""
        [counts] = resample_counts(self.prompts, resamples, seed, resamples)
        by_prompt = np.ascontiguousarray(counts.T, np.float32)
        for done, figure in enumerate(self.figures, 1):
            step = max(1, TOTALS_PER_STEP // figure.sums.shape[0])
            parts = (figure.sums @ by_prompt[:, n : n + step] for n in range(0, resamples, step))
            drawn = [evaluate(figure.statistic, totals.astype(float)) for totals in parts]
            rows = np.hstack(drawn, dtype=np.float32)
            for estimate, row in zip(figure.estimates, rows, strict=True):
                set_interval(estimate, row)
            yield done / len(self.figures)

    def _together(self, resamples: int, seed: int) -> Iterator[float]:
        # One block, which goes back to the system afterwards: thousands of small ones would not.
        ends = np.cumsum([len(figure.estimates) for figure in self.figures])
        draws = np.split(np.empty((ends[-1], resamples), np.float32), ends[:-1])
        shared = np.zeros((len(self.places), self.prompts), np.float32)
        while self.places:
            row, place = self.places.popitem()
            shared[place, : len(row) // shared.itemsize] = np.frombuffer(row, np.float32)
        has_own, start = any(figure.rows is None for figure in self.figures), 0
        # Products are quickest in multiples of 16 resamples.
        fitting = COUNT_BYTES_PER_STEP // (6 * self.prompts)
        step = min(fitting - fitting % 16, TOTALS_PER_STEP // max(self.tallest, len(shared)))
        for counts in resample_counts(self.prompts, resamples, seed, step):
            by_prompt = counts.T.astype(np.float32, order="C" if has_own else "F")
            products, end = shared @ by_prompt, start + len(counts)
            for figure, drawn in zip(self.figures, draws, strict=True):
                if figure.rows is None:
                    totals = figure.sums @ by_prompt[: figure.sums.shape[1]]
                else:
                    totals = products[figure.rows]
                drawn[:, start:end] = evaluate(figure.statistic, totals.astype(float))
            start = end
            del by_prompt
            yield end / resamples
        for figure, drawn in zip(self.figures, draws, strict=True):
            for estimate, row in zip(figure.estimates, drawn, strict=True):
                set_interval(estimate, row)


def resample_counts(prompts: int, resamples: int, seed: int, step: int) -> Iterator[Array]:
    """How often each prompt is drawn, `step` resamples at a time. A matrix is soon overwritten."""
    random = np.random.default_rng(seed)
    step = max(1, min(step, resamples))
    # A byte is enough: the chance that a prompt is drawn 256 times in one resample is under 1e-500.
    matrices = cycle([np.empty((step, prompts), np.uint8) for _ in range(2)])
    rows_in_cache = max(1, 16_384 // prompts)

    def draw(start: int) -> Array:
        counts = next(matrices)[: max(resamples - start, 0)]
        for top in range(0, len(counts), rows_in_cache):
            rows = counts[top : top + rows_in_cache]
            picks = random.integers(prompts, size=rows.shape)
            if len(rows) > 1:
                picks += np.arange(0, rows.size, prompts)[:, None]
            rows[:] = np.bincount(picks.ravel(), minlength=rows.size).reshape(rows.shape)
        return counts

    # The next are drawn while these are used. One thread draws all, so the seed decides them.
    with ThreadPoolExecutor(1) as other_core:
        coming = other_core.submit(draw, 0)
        for start in range(step, resamples + step, step):
            counts, coming = coming.result(), other_core.submit(draw, start)
            yield counts


def evaluate(statistic: Statistic, totals: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.atleast_2d(statistic(totals))


def set_interval(estimate: Estimate, draws: Array) -> None:
    if estimate.value is None:
        return
    finite = np.isfinite(draws)
    usable = np.sort(draws if finite.all() else draws[finite])
    estimate.undefined_draws = len(draws) - len(usable)
    if len(usable):
        estimate.low = _percentile(usable, 0.025, estimate.value)
        estimate.high = _percentile(usable, 0.975, estimate.value)


def _percentile(ordered: Array, share: float, value: float) -> float:
    bound = float(ordered[round(share * (len(ordered) - 1))])
    # Draws are single precision: a bound that is really the value must not land beside it.
    return value if abs(bound - value) <= 1e-6 * max(1, abs(value)) else round(bound, 6) + 0.0


def estimate_now(figure: Figure, resamples: int = RESAMPLES, seed: int = SEED) -> list[Estimate]:
    bootstrap = Bootstrap(resamples, seed)
    estimates = bootstrap.add(figure)
    bootstrap.run()
    return estimates


def numbered(labels: ArrayLike) -> tuple[Array, int]:
    """Each label's rank among the distinct labels, and how many there are."""
    labels = np.asarray(labels)
    is_index = labels.dtype.kind == "i" and labels.size and labels.min() >= 0
    if is_index and labels.max() < 16 * labels.size:  # counting is quicker than sorting
        ranks = np.cumsum(np.bincount(labels) > 0) - 1
        return ranks[labels], int(ranks[-1]) + 1
    distinct, ranks = np.unique(labels, return_inverse=True)
    return ranks, len(distinct)


def sum_by(labels: ArrayLike, quantities: Iterable[ArrayLike | None]) -> Array:
    """A row per quantity (None counts the items), and a column per distinct label, in order."""
    ranks, count = numbered(labels)
    return np.array([np.bincount(ranks, row, count) for row in quantities], dtype=float)
