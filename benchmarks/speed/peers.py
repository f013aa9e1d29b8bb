"""Other tools on the same workload. Each is installed in an environment of its own."""

import contextlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import reliability
from benchmarks.speed import label_studio, potato
from benchmarks.speed.table import PEERS_AT, Table

TOOLS = {
    "Label Studio": ("label-studio", "1.23.*", label_studio.measure),
    "Potato": ("potato-annotation", "2.12.*", potato.measure),
}


def measure(table: Table, groups: int, cache: Path, work: set[str]) -> None:
    """Above the size at which the targets are set, only one evaluator's loop is timed."""
    work = work if groups == PEERS_AT else work & {"review"}
    for name, (package, _version, measure_tool) in TOOLS.items():
        programs = cache.resolve() / package / "bin"
        column = table.column(name, groups)
        with column.attempt("The run"), tempfile.TemporaryDirectory() as folder:
            measure_tool(column, table.column("sqlite", groups), programs, Path(folder), work)
    if "report" in work:
        table.column("evalica", groups).add("report", _five_alphas(groups))


def install(cache: Path) -> None:
    for package, version, _measure in TOOLS.values():
        programs = cache / package / "bin"
        if not (programs / "gunicorn").exists():
            subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
            command = [programs / "pip", "install", f"{package}=={version}", "gunicorn"]
            subprocess.run(command, check=True, stdout=sys.stderr)


def _five_alphas(groups: int) -> float:
    """CPU seconds, after checking that its alphas are ours."""
    with tempfile.TemporaryDirectory() as name, contextlib.redirect_stdout(sys.stderr):
        folder = Path(name)
        reliability.write_files(folder, groups, reliability.REVIEWS)
        _cpu, ours = reliability.command(
            folder, "agreement", folder / "ratings.csv", "--json", timed=True
        )
        return reliability.time_evalica(groups, json.loads(ours))
