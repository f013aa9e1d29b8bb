"""The scores behind a report, kept with it so that a figure can open its candidates at once."""

import io
from dataclasses import dataclass, fields
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from reviewapp.method.stats.bootstrap import Array
from reviewapp.method.stats.disagreements import CrossTable
from reviewapp.method.stats.ratings import Ratings


def pack_ratings(ratings: Ratings, sizes: Array) -> bytes:
    """Small, since a page fetches all of it, and by criterion, since it unpacks only one."""
    shared, buffer = ratings.shared(), io.BytesIO()
    arrays = {
        "evaluators": np.array(shared.evaluators),
        "evaluator": _narrow(shared.evaluator),
        "raters": _narrow(np.bincount(shared.candidate)),
        "sizes": _narrow(sizes),
    }
    arrays |= dict(zip(map(_member, shared.criteria), shared.scores.T.copy(), strict=True))
    # `np.savez_compressed` has no level to choose, and takes several times as long.
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(name, "w") as member:
                np.save(member, array)
    return buffer.getvalue()


@dataclass(frozen=True)
class StoredRatings:
    """Those of one criterion."""

    scores: Array  # this and `evaluator` have an entry per rating, in the order of the candidates
    evaluator: Array
    evaluators: Array
    raters: Array  # by candidate
    sizes: Array  # by group number

    @classmethod
    def unpack(cls, packed: bytes | memoryview, criterion: str) -> "StoredRatings":
        with np.load(io.BytesIO(packed)) as file:
            return cls(file[_member(criterion)], *(file[each.name] for each in fields(cls)[1:]))

    def cross_table(self, first: int | None, second: int | None) -> CrossTable:
        """`first` and `second` are places in `evaluators`."""
        candidate = np.repeat(np.arange(len(self.raters), dtype=np.int32), self.raters)
        return CrossTable(candidate, self.evaluator, self.scores, first, second)

    def locate(self, candidates: Array) -> list[tuple[int, int]]:
        """For each, the numbers of its group and of the candidate within that."""
        firsts = np.cumsum(self.sizes, dtype=np.intp) - self.sizes
        groups = np.searchsorted(firsts, candidates, side="right") - 1
        return list(zip(groups.tolist(), (candidates - firsts[groups] + 1).tolist(), strict=True))


def _member(criterion: str) -> str:
    return f"scores/{criterion}"


def _narrow(numbers: Array) -> Array:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
