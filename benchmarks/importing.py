"""Times an import as its job runs it, and what follows from one, on a fresh SQLite database.

    python benchmarks/importing.py [--groups 10000] [--format csv|jsonl] [--all]

Groups have 4 candidates of 1,200 characters, cut at random from the text of the licence.
"""

import argparse
import csv
import json
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

ROOT = Path(__file__).resolve().parents[1]
SYSTEMS = ("gpt-4o", "claude-3-opus", "llama-3-70b", "mistral-large")


def write_candidates(path: Path, groups: int, systems: Iterable[str]) -> Path:
    prose = " ".join((ROOT / "LICENSE").read_text().split() * 50)
    chance = random.Random(0)

    def text(length: int) -> str:
        start = chance.randrange(len(prose) - length)
        return prose[start : start + length]

    rows = (
        {"id": group, "prompt": f"{group} {prose[:200]}", "system": system, "output": text(1200)}
        for group in range(groups)
        for system in systems
    )
    with path.open("w", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
        else:
            table = csv.DictWriter(file, ["id", "prompt", "system", "output"])
            table.writeheader()
            table.writerows(rows)
    return path


def timed(name: str, work: Callable[[], object]) -> None:
    cpu, wall = time.process_time(), time.perf_counter()
    with noting_turns() as turns:
        work()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{name:<28}{wall:8.2f} s, {cpu:7.2f} s of CPU, peak so far {memory} MB", flush=True)
    if turns:
        print(f"{'  its longest transaction':<28}{max(turns):8.2f} s", flush=True)


@contextmanager
def noting_turns() -> Iterator[list[float]]:
    """How long each of an import's transactions keeps other writers waiting."""
    from reviewapp.identity.claims import Claim

    turns, transaction = [], Claim.transaction

    @contextmanager
    def noted(claim: Claim) -> Iterator[None]:
        start = time.perf_counter()
        with transaction(claim):
            yield
        turns.append(time.perf_counter() - start)

    with patch.object(Claim, "transaction", noted):
        yield turns


def run(folder: Path, groups: int, ending: str, everything: bool) -> None:
    from django.test import Client

    from reviewapp.cli import setup
    from reviewapp.identity.copying import copy_study
    from reviewapp.identity.importing import Options, import_candidates, preview_candidates
    from reviewapp.identity.summary import Summary
    from reviewapp.identity.unblinding import unblind
    from reviewapp.identity.undoing import latest_import, undo_import
    from reviewapp.studies.actions import create_study

    setup.migrate()
    admin = setup.admins()[0]
    study = create_study(admin, "study")
    first = write_candidates(folder / f"first.{ending}", groups, SYSTEMS)
    timed("import", lambda: import_candidates(admin, study, [first]))
    client = Client(headers={"Host": "localhost"})
    client.force_login(admin)
    client.get("/s/study/data/")
    for query in ("", "?page=999999", "?show=masked", "?search=absent"):
        timed(f"Data tab {query}", lambda q=query: client.get(f"/s/study/data/{q}"))
    if everything:
        later = write_candidates(folder / f"later.{ending}", groups, ["qwen-72b"])
        timed("preview", lambda: preview_candidates(None, [first], Options(), Summary()))
        timed("import a fifth system", lambda: import_candidates(admin, study, [later]))
        timed("undo that", lambda: undo_import(admin, study, latest_import(study).pk))
        timed("copy the study", lambda: copy_study(admin, study, "copy"))
    timed("unblind", lambda: unblind(admin, study, reason="Benchmark"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=10_000)
    parser.add_argument("--format", choices=["csv", "jsonl"], default="jsonl")
    parser.add_argument("--all", action="store_true", help="also preview, add, undo and copy")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"BLINDREVIEW_DATA": folder, "DJANGO_SETTINGS_MODULE": "config.settings"}
        os.environ.pop("DATABASE_URL", None)
        sys.path.insert(0, str(ROOT))
        import django

        django.setup()
        run(Path(folder), given.groups, given.format, given.all)


if __name__ == "__main__":
    main()
