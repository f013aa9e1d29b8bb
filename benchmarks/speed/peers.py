"""Other tools on the same workload. Each is installed in an environment of its own.

All the tools run at once and take turns, as a shared machine's speed can halve within a minute.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, redirect_stdout
from itertools import cycle
from pathlib import Path

from benchmarks import reliability
from benchmarks.speed import label_studio, ours, potato
from benchmarks.speed.table import OWN, PEERS_AT, Column, Table
from benchmarks.speed.timing import Turns

TOOLS = {
    "Label Studio": ("label-studio", "1.23.*", label_studio.turns),
    "Potato": ("potato-annotation", "2.12.*", potato.turns),
}
ROUNDS = {"start": 7, "review": 5, "crowd": 3, "browser": 3, "import": 7, "import_json": 7}
ROUNDS |= {"report": len(reliability.CRITERIA), "export": 1}


def measure(table: Table, groups: int, cache: Path, work: set[str]) -> None:
    """Above the size at which the targets are set, only the peers' import and review are timed."""
    with ExitStack() as stack:
        tools: list[tuple[Column, Turns]] = []
        if groups == PEERS_AT:
            for name, enter in ((OWN, ours.turns), ("evalica", _alphas)):
                column = table.column(name, groups)
                tools.append((column, enter(column, stack)))
        for name, (package, _version, turns) in TOOLS.items():
            column, programs = table.column(name, groups), cache.resolve() / package / "bin"
            with column.attempt("Setting up"):
                tools.append((column, turns(column, stack, programs, _folder(stack))))
        for kind, rounds in ROUNDS.items():
            rivals = [(column, own[kind]) for column, own in tools if kind in own]
            for column, turn in rivals * rounds if kind.removesuffix("_json") in work else ():
                with column.attempt(kind.capitalize()):
                    turn()


def install(cache: Path) -> None:
    for package, version, _measure in TOOLS.values():
        programs = cache / package / "bin"
        if not (programs / "gunicorn").exists():
            subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
            command = [programs / "pip", "install", f"{package}=={version}", "gunicorn"]
            subprocess.run(command, check=True, stdout=sys.stderr)


def _folder(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory()))


def _alphas(column: Column, stack: ExitStack) -> Turns:
    """Each turn is one criterion's alpha, counted five times."""
    folder, keys = _folder(stack), cycle(reliability.CRITERIA)
    reliability.write_files(folder, column.groups, reliability.REVIEWS)
    with redirect_stdout(sys.stderr):
        arguments = ("agreement", folder / "ratings.csv", "--json")
        _cpu, found = reliability.command(folder, *arguments, timed=True)

    def one_alpha() -> None:
        taken = reliability.time_evalica(column.groups, json.loads(found), next(keys))
        column.add("report", taken * len(reliability.CRITERIA))

    return {"report": one_alpha}
