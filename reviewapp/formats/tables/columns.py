"""A table of short values held by column, each distinct value once, for a million rows."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewapp.formats.tables.cells import fold
from reviewapp.formats.tables.table import JSON_SUFFIXES, Table, unguarded_label

ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class Column:
    labels: list[str]  # distinct, and sorted
    codes: NDArray[np.int32]  # each row's label, as an index into them

    def each(self, meaning: Callable[[str], Any], dtype: Any = np.int8) -> NDArray[Any]:
        """A value per row, worked out once per label."""
        return np.array([meaning(label) for label in self.labels], dtype)[self.codes]

    def at(self, row: int) -> str:
        return self.labels[self.codes[row]]

    def take(self, rows: NDArray[Any]) -> "Column":
        return Column(self.labels, self.codes[rows])


def label_columns(table: Table, required: Sequence[str]) -> tuple[NDArray[Any], dict[str, Column]]:
    """What `Table.labels` gives, as each row's line and a column under each folded name."""
    is_json = table.source.suffix in JSON_SUFFIXES
    table.require_columns(required)
    rows, lines = table.labels(required) if is_json else iter(table), array("i")
    numbers: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(count().__next__))
    codes: dict[str, array[int]] = {}
    while chunk := list(islice(rows, ROWS_AT_ONCE)):
        places, cells = zip(*chunk, strict=True)
        if is_json:  # its rows need not have the same keys
            names = dict.fromkeys([*codes, *(name for row in cells for name in row)])
            cells = tuple({name: row.get(name, "") for name in names} for row in cells)
        for name, values in zip(cells[0], zip(*map(dict.values, cells), strict=True), strict=True):
            if name not in codes:
                codes[name] = array("i", [numbers[name][""]] * len(lines) if lines else [])
            codes[name].extend(map(numbers[name].__getitem__, values))
        lines.extend(places)
    label = str if is_json else unguarded_label
    columns = {fold(name): _column(list(map(label, numbers[name])), codes[name]) for name in codes}
    for name in required:
        if columns[name].labels[0] == "":
            line = lines[columns[name].codes.argmin()]
            raise table.source.refusal(line, f"'{table.header(name)}' is empty.")
    return np.array(lines), columns


def _column(labels: list[str], codes: "array[int]") -> Column:
    number = {label: index for index, label in enumerate(sorted(set(labels)))}
    return Column(list(number), np.array([number[label] for label in labels], np.int32)[codes])
