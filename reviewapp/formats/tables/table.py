"""A file of rows with named cells."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from functools import cache, cached_property
from itertools import islice
from typing import Any

from reviewapp.errors import Refused
from reviewapp.formats.tables.cells import as_label, fold
from reviewapp.formats.tables.grids import Rows, delimited_rows, sheet_rows
from reviewapp.formats.tables.json_values import json_values
from reviewapp.formats.tables.source import Source
from reviewapp.formats.writers.spreadsheet import read_cell

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
SUFFIXES = {".csv", ".tsv", ".xlsx", *JSON_SUFFIXES}
HEAD_ROWS = 200
WRAPPERS = ("data", "rows", "records", "items", "results", "examples")


class Table:
    """Read afresh, and lazily, on each iteration.

    `expected` holds folded column names, by which the header is found under a title.
    """

    def __init__(self, source: Source, expected: Collection[str] = ()) -> None:
        self.source = source
        self.expected = expected

    def __iter__(self) -> Rows:
        """Each row's first line and its cells: texts, or from JSON any value."""
        if self.source.suffix in JSON_SUFFIXES:
            return self._objects()
        if self.source.suffix == ".xlsx":
            return sheet_rows(self.source, self.expected)
        if self.source.suffix in (*SUFFIXES, ".txt", ""):
            return delimited_rows(self.source, self.expected)
        raise Refused(
            f"{self.source.name} is not a CSV, TSV, XLSX, JSON or JSONL file.", field="file"
        )

    @cached_property
    def head(self) -> list[dict[str, Any]]:
        with closing(iter(self)) as rows:
            head = [cells for _, cells in islice(rows, HEAD_ROWS)]
        if not head:
            raise Refused(f"{self.source.name} has no rows of data.", field="file")
        return head

    @cached_property
    def columns(self) -> list[str]:
        """As written. Later JSON objects may have keys that the first ones lack."""
        return list(dict.fromkeys(name for cells in self.head for name in cells))

    def header(self, name: str) -> str:
        """What the file calls the column that goes by this name here."""
        return next((each for each in self.columns if fold(each) == fold(name)), name)

    def require_columns(self, required: Sequence[str]) -> None:
        present = {fold(name) for name in self.columns}
        if missing := [name for name in required if name not in present]:
            raise Refused(
                f"{self.source.name} has no column '{missing[0]}'. It needs "
                f"{', '.join(required)}, and has {', '.join(map(self.header, self.columns[:30]))}.",
                field="file",
            )

    def labels(self, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """Rows of short values, trimmed, under folded names, with the required ones filled."""
        self.require_columns(required)
        folded = cache(fold)
        label = as_label if self.source.suffix in JSON_SUFFIXES else cache(unguarded_label)
        for line, cells in self:
            row = dict(zip(map(folded, cells), map(label, cells.values()), strict=True))
            for name in required:
                if not row.get(name):
                    raise self.source.refusal(line, f"'{self.header(name)}' is empty.")
            yield line, row

    def _objects(self) -> Rows:
        for line, value in json_values(self.source):
            for row in _unwrapped(value, self.expected) if line == 1 else [value]:
                if not isinstance(row, dict):
                    raise self.source.refusal(line, 'a row must be a JSON object, like {"id": 1}.')
                yield line, row


def unguarded_label(cell: str) -> str:
    """Our own exports put an apostrophe before a name that a spreadsheet would run."""
    return as_label(read_cell(cell))


def _unwrapped(value: Any, expected: Collection[str]) -> list[Any]:
    """The rows of a document such as {"data": [...]}; any other value is one row."""
    if isinstance(value, dict) and expected and not any(fold(key) in expected for key in value):
        for key in WRAPPERS:
            if isinstance(rows := value.get(key), list):
                return rows
    return [value]
