"""Times Blind Review through its pages, API and commands, and prints a Markdown table."""

import argparse
from itertools import product
from pathlib import Path

import platformdirs

from benchmarks.speed import ours, peers, unusual
from benchmarks.speed.site import fresh_site
from benchmarks.speed.table import DATABASES, PEERS_AT, Table
from tests.chromium import find_chromium

WORK = ("start", "import", "review", "crowd", "browser", "export", "report", "pages")
WORK += ("commands", "vote")


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--groups", type=int, nargs="*", default=[1000, 10_000, 100_000])
    parser.add_argument("--database", nargs="*", choices=DATABASES, default=[*DATABASES])
    parser.add_argument("--only", nargs="+", choices=[*WORK, "unusual"], default=[*WORK, "unusual"])
    parser.add_argument("--peers", action="store_true", help="also Label Studio, Potato, evalica")
    parser.add_argument(
        "--peers-folder",
        type=Path,
        default=platformdirs.user_cache_path("blindreview-peers"),
        help="where the peers are installed, and kept between runs",
    )
    chosen = parser.parse_args()
    if "browser" in chosen.only and not find_chromium():
        parser.error("Chromium is not on PATH. Install it, or leave `browser` out with --only.")
    return chosen


def measure(chosen: argparse.Namespace, table: Table) -> None:
    work = set(chosen.only)
    if chosen.peers:
        peers.install(chosen.peers_folder)
    for groups, database in product(chosen.groups, chosen.database):
        column = table.column(database, groups)
        with column.attempt("The study"):
            ours.measure(column, work)
    for groups in chosen.groups if chosen.peers else ():
        if groups >= PEERS_AT:
            peers.measure(table, groups, chosen.peers_folder, work)
    for database in chosen.database if "unusual" in work else ():
        column = table.column(database, 0)
        with column.attempt("An unusual input"), fresh_site(database) as site:
            unusual.measure(column, site)


def main() -> int:
    chosen, table = options(), Table()
    try:
        measure(chosen, table)
    finally:
        print(table.markdown())  # also what there is so far, on Ctrl-C
    return any(column.has_failed for column in table.columns.values())


if __name__ == "__main__":
    raise SystemExit(main())
