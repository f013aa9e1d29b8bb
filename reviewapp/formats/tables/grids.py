"""Delimited text and spreadsheets: find the header, then name each row's cells."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from reviewapp.errors import Refused
from reviewapp.formats.tables.cells import as_label, fold
from reviewapp.formats.tables.source import Source

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 20
MAX_CELL_CHARACTERS = 5_000_000
MAX_COLUMNS = 2_000
MAX_WORKBOOK_BYTES = 500_000_000
MAX_SHEET_CELLS = 50_000_000

Rows = Generator[tuple[int, dict[str, Any]]]


def delimited_rows(source: Source, expected: Collection[str]) -> Rows:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    with source.open_text(newline="") as text:
        start = text.read(1 << 16)
        text.seek(0)
        heads = {separator: _head(start, separator) for separator in SEPARATORS}
        separator = max(heads, key=lambda each: _find_header(heads[each], expected)[0])
        _, index = _find_header(heads[separator], expected)
        later_names = [name for row in heads[separator][index:][:1] for name in row[1:] if name]
        spaced = bool(later_names) and all(name.startswith(" ") for name in later_names)
        reader = csv.reader(text, delimiter=separator, skipinitialspace=spaced, strict=True)
        yield from _named(source, _numbered(source, reader), index)


def _head(start: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator)
        rows.extend(islice(reader, HEADER_WITHIN_ROWS))
    return rows


def _numbered(source: Source, reader: Any) -> Iterator[tuple[int, list[str]]]:
    line = 1
    try:
        for cells in reader:
            yield line, source.repaired(cells, line) if "\0" in "".join(cells) else cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is longer than {MAX_CELL_CHARACTERS:,} characters, or a quote is open."
        else:
            cause = 'a quoted cell is not closed properly. Write a quote inside a cell as "".'
        raise source.refusal(line, cause) from None


def sheet_rows(source: Source, expected: Collection[str]) -> Rows:
    import python_calamine as calamine

    try:
        _check_workbook_size(source)
        with source.path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        visible = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in names]
        sheets = [sheet for sheet in sheets if sheet.height]
    except (calamine.CalamineError, zipfile.BadZipFile, OSError) as error:
        raise Refused(f"{source.name} is not a readable workbook: {error}.", field="file") from None
    if not sheets:
        return
    headers = [
        (_find_header(list(islice(_sheet_cells(sheet), HEADER_WITHIN_ROWS)), expected), sheet)
        for sheet in sheets
    ]
    (_, index), sheet = max(headers, key=lambda header: header[0][0][0])
    if len(sheets) > 1:
        source.note(f"{source.name}: only the sheet '{sheet.name}' was read, of {len(sheets)}.")
    rows = enumerate(_sheet_cells(sheet), start=1)
    yield from _named(source, ((line, source.repaired(row, line)) for line, row in rows), index)


def _check_workbook_size(source: Source) -> None:
    """A sheet is loaded whole, with a slot for every cell up to the farthest one."""
    with zipfile.ZipFile(source.path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise Refused(
                f"{source.name} unpacks to more than {MAX_WORKBOOK_BYTES // 10**6} MB. "
                "Save it as CSV.",
                field="file",
            )
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096))
            if corner:
                letters = enumerate(reversed(corner[1]))
                width = sum((letter - ord("@")) * 26**place for place, letter in letters)
                if width * int(corner[2]) > MAX_SHEET_CELLS:
                    raise Refused(
                        f"{source.name} reaches to cell {(corner[1] + corner[2]).decode()}, more "
                        f"than {MAX_SHEET_CELLS:,} cells. Delete the unused rows and columns.",
                        field="file",
                    )


def _sheet_cells(sheet: Any) -> Iterator[list[str]]:
    """A cell merged down several rows, as a shared prompt often is, counts in each of them."""
    merged_until = {
        (top, left - sheet.start[1]): bottom
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
    }
    carried: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        cells = [_as_displayed(cell) for cell in row]
        for column in range(len(cells)) if merged_until else ():
            if (number, column) in merged_until:
                carried[column] = (merged_until[number, column], cells[column])
            elif column in carried and number <= carried[column][0]:
                cells[column] = carried[column][1]
        yield cells


def _as_displayed(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}"
    return str(cell)


def _find_header(
    rows: Sequence[Sequence[str]], expected: Collection[str]
) -> tuple[tuple[int, int, int], int]:
    """How much the likeliest header looks like one, and its index.

    A row that is no wider than one above it needs two expected names, so that data which
    happens to say "answer" is not taken for the header.
    """
    best, widest = ((0, -HEADER_WITHIN_ROWS, 0), 0), 0
    for index, row in enumerate(rows):
        names = {fold(cell.strip(' "')) for cell in row if len(cell) < 200 and cell.strip()}
        known = sum(name in expected for name in names)
        if known < 2 and len(names) <= widest:
            known = 0
        widest = max(widest, len(names))
        if known or len(names) > 1:
            best = max(best, ((known, -index, len(names)), index))
    return best


def _named(source: Source, rows: Iterable[tuple[int, list[str]]], header_index: int) -> Rows:
    rows = iter(rows)
    above = [cells for _, cells in islice(rows, header_index)]
    line, header = next(rows, (1, []))
    if any(map(str.strip, (cell for cells in above for cell in cells))):
        source.note(f"{source.at(line)} was taken as the header; what is above it was skipped.")
    names = _column_names(source, line, header)
    width = len(names)
    for line, cells in rows:
        if cells == header or not any(map(str.strip, cells)):
            continue
        if len(cells) != width and (len(cells) < width or any(map(str.strip, cells[width:]))):
            raise source.refusal(
                line,
                f"the header has {len(names)} columns, and the row that starts with "
                f"{cells[0][:20]!r} has {len(cells)}. "
                "A text that holds a separator or a line break must be in double quotes.",
            )
        yield line, dict(zip(names, cells))  # noqa: B905  (any `strict` slows it by half)


def _column_names(source: Source, line: int, header: list[str]) -> list[str]:
    names = [as_label(name) for name in header]
    while names and not names[-1]:
        names.pop()
    if len(names) > MAX_COLUMNS:
        raise source.refusal(line, f"there are more than {MAX_COLUMNS:,} columns.")
    seen = set()
    for name in filter(None, names):
        if fold(name) in seen:
            raise source.refusal(line, f"two columns are called '{name}'. Rename one.")
        seen.add(fold(name))
    return [name or f"unnamed {number}" for number, name in enumerate(names, start=1)]
