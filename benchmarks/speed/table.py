"""The figures of a run, the targets that they are held to, and the tables that show both."""

import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from statistics import median

DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}
OWN = "Blind Review"  # the column of its turns among the peers, which are on SQLite
PEERS_AT = 10_000
LABELS = {
    "start": "First start (s)",
    "start_demo": "First start, making the demo too (s)",
    "import": "Import of CSV with a row per candidate (s)",
    "import_wide": "Import of CSV with a row per group (s)",
    "import_json": "Import of JSON (s)",
    "import_growth": "Import, against one of a tenth the size (times as long)",
    "import_memory": "Import, peak memory (MB)",
    "page": "Submit and next, by page (ms)",
    "api": "Submit and next, by API (ms)",
    "ahead": "Submit and next, 90% of the way through (ms)",
    "crowd": "16 evaluators at once (reviews a second)",
    "crowd_p95": "16 evaluators, 95th percentile (s)",
    "crowd_errors": "16 evaluators, errors",
    "browser": "Submit and next, in Chromium (ms)",
    "wire": "Script and style, on the wire (KB)",
    "export": "Export and download (s)",
    "export_memory": "Export, peak memory (MB)",
    "report": "Report with intervals, as a job (s)",
    "report_memory": "Report, peak memory (MB)",
    "slowest_page": "Slowest other page (ms)",
    "vote_page": "Vote and next, by page (ms)",
    "vote_api": "Vote and next, by API (ms)",
}
# Row, and how many times better than the best peer it should be at 10,000 groups.
RATIOS = {"page": 5, "api": 5, "crowd": 8, "browser": 3, "import": 2, "export": 6, "report": 10}
RATIOS |= {"import_wide": 2, "import_json": 2, "start": 2}
# A peer's page calls its API, and its CSV can only have a row per group.
PEER_ROW = {"api": "page", "import": "import_wide"}
LIMITS = {"crowd_p95": 0.4, "crowd_errors": 0, "wire": 75, "slowest_page": 200}
LIMITS |= {"import_growth": 10, "import_memory": 400, "export_memory": 400, "report_memory": 400}


@dataclass
class Column:
    """One tool at one size. Size 0 is for inputs that have their own sizes."""

    tool: str
    groups: int
    samples: dict[str, list[float]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    has_failed: bool = False

    @property
    def title(self) -> str:
        name = DATABASES.get(self.tool, self.tool)
        return f"{name}, {self.groups:,}" if self.groups else name

    @property
    def figures(self) -> dict[str, float]:
        return {
            row: max(values) if row.endswith(("errors", "memory")) else median(values)
            for row, values in self.samples.items()
        }

    def add(self, row: str, value: float) -> None:
        self.samples.setdefault(row, []).append(value)
        print(f"{time.strftime('%T')} {self.title}: {row} {shown(value)}", file=sys.stderr)

    @contextmanager
    def attempt(self, work: str) -> Iterator[None]:
        """A failure is reported under the table, and the run goes on."""
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            self.has_failed = True
            self.note(f"**{work} failed** with {type(error).__name__}.")

    def note(self, text: str) -> None:
        self.notes.append(f"- {self.title}: {text}")
        print(self.notes[-1], file=sys.stderr)


def shown(value: float | None) -> str:
    if value is None:
        return ""
    return (
        f"{value:,.0f}"
        if value >= 20
        else f"{value:.{1 if value >= 1 else 2}f}".removesuffix(".00")
    )


def _grid(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if len(lines) > 2 else ""


class Table:
    def __init__(self) -> None:
        self.columns: dict[tuple[str, int], Column] = {}

    def column(self, tool: str, groups: int) -> Column:
        return self.columns.setdefault((tool, groups), Column(tool, groups))

    def figure(self, tool: str, groups: int, row: str) -> float | None:
        return self.columns.get((tool, groups), Column(tool, groups)).figures.get(row)

    def markdown(self) -> str:
        columns = sorted(
            self.columns.values(), key=lambda c: (c.tool != "sqlite", c.tool, c.groups)
        )
        parts = [
            _figures([c for c in columns if c.groups and c.tool in DATABASES]),
            _figures([c for c in columns if c.tool not in DATABASES]),
            _figures([c for c in columns if not c.groups]),
            _grid(["Target", "Wanted", "Measured", ""], self._targets()),
            "\n".join(note for column in columns for note in column.notes),
        ]
        return "\n\n".join(filter(None, parts))

    def _ratios(self, row: str) -> Iterator[list[float]]:
        """For each peer, how many times better we were at each turn."""
        own = self.columns.get((OWN, PEERS_AT))
        for (tool, groups), column in self.columns.items():
            theirs = column.samples.get(PEER_ROW.get(row, row))
            is_peer = groups == PEERS_AT and tool not in (OWN, *DATABASES)
            if is_peer and theirs and own and row in own.samples:
                pairs = zip(own.samples[row], cycle(theirs), strict=False)
                yield [mine / other if row == "crowd" else other / mine for mine, other in pairs]

    def _targets(self) -> Iterator[list[str]]:
        """On SQLite, which is what the peers' own defaults are closest to."""
        for row, wanted in RATIOS.items():
            if ratios := min(self._ratios(row), key=median, default=None):
                what = f"against the best peer ({min(ratios):.1f} to {max(ratios):.1f}× by turn)"
                yield _verdict(row, what, f"{wanted}×", median(ratios), median(ratios) >= wanted)
        growth = {"page": 1.2, "api": 1.2, "ahead": 1.2, "export": 10, "report": 10}
        for row, allowed in growth.items():
            start = 1000 if allowed < 10 else 10_000
            small, large = (self.figure("sqlite", groups, row) for groups in (start, 100_000))
            if small and large:
                what = f"100,000 groups against {start:,}"
                yield _verdict(row, what, f"≤ {allowed}×", large / small, large / small <= allowed)
        for row, limit in LIMITS.items():
            found = [
                c.figures[row]
                for c in self.columns.values()
                if c.tool in ("sqlite", OWN) and row in c.figures
            ]
            if found:
                worst = max(found)
                yield [
                    f"{LABELS[row]}, at its worst",
                    f"≤ {limit}",
                    shown(worst),
                    _word(worst <= limit),
                ]


def _verdict(row: str, what: str, wanted: str, ratio: float, is_met: bool) -> list[str]:
    return [f"{LABELS[row].partition(' (')[0]}: {what}", wanted, f"{ratio:.2f}×", _word(is_met)]


def _word(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def _figures(columns: list[Column]) -> str:
    present = dict.fromkeys(row for column in columns for row in column.figures)
    rows = [row for row in LABELS if row in present] + [row for row in present if row not in LABELS]
    return _grid(
        ["", *(column.title for column in columns)],
        ([LABELS.get(row, row), *(shown(c.figures.get(row)) for c in columns)] for row in rows),
    )
