from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from reviewapp.method.stats.disagreements import CrossTable


@pytest.mark.parametrize("sides", [(None, None), (0, None), (None, 1), (2, 1)])
def test_a_cross_table_agrees_with_listing_every_two_scores(sides):
    table = np.random.default_rng(0).integers(6, size=(80, 4), dtype=np.uint8)  # 0 is no score
    met = [
        (candidate, int(scores[one]), int(scores[other]))
        for candidate, scores in enumerate(table)
        for one, other in permutations(np.flatnonzero(scores), 2)
        if sides[0] in (None, one) and sides[1] in (None, other)
    ]
    found = CrossTable(*np.indices(table.shape).reshape(2, -1), table.ravel(), *sides)
    cells, matrix = Counter(each[1:] for each in met), found.matrix()
    for row, column in np.indices((5, 5)).reshape(2, -1).T.tolist():
        cell = (row + 1, column + 1)
        assert matrix[row][column] == cells[cell]
        assert set(found.candidates_in(*cell)) == {each[0] for each in met if each[1:] == cell}
    by_gap = sorted((-abs(one - other), n) for n, one, other in met if one != other)
    assert found.widest_first().tolist() == list(dict.fromkeys(n for _gap, n in by_gap))


def test_hundreds_of_people_on_one_candidate_overflow_nothing():
    crowd = CrossTable(np.zeros(512, int), np.arange(512), np.repeat([2, 4], 256), None, None)
    assert crowd.matrix()[1] == [0, 256 * 255, 0, 256 * 256, 0]
    assert crowd.candidates_in(2, 4).tolist() == [0]
