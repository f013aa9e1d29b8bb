"""Stopwatches, for one client, for many at once, and for other processes' memory."""

import os
import re
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.speed.table import Column

Step = Callable[[], object]
Turns = dict[str, Step]
"""By kind of work, what times it once more and adds that to a tool's column."""
CROWD = 16
STARTS = 5
PATIENCE = 900
VISITOR = httpx.Client(follow_redirects=True, trust_env=False, timeout=PATIENCE)


def seconds(step: Step) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def visit(address: str) -> None:
    """The end of a start. The client is made beforehand, as that takes a while too."""
    VISITOR.get(address).raise_for_status()


def tries(groups: int) -> range:
    """Work of a second or two is repeated, since one run of it is mostly noise."""
    return range(3 if groups <= 10_000 else 1)


def median_ms(step: Step, times: int = 100, warm_up: int = 5) -> float:
    return 1000 * statistics.median([seconds(step) for _ in range(warm_up + times)][warm_up:])


def record_crowd(column: Column, steps: Sequence[Step], times: int) -> None:
    """Each client goes on as soon as it is answered. A failed step counts as an error only."""
    start_line, taken, errors = threading.Barrier(len(steps)), [], []

    def work(step: Step) -> None:
        start_line.wait()
        for _ in range(times):
            try:
                taken.append(seconds(step))
            except Exception as error:
                errors.append(error)

    with ThreadPoolExecutor(len(steps)) as pool:
        elapsed = seconds(lambda: list(pool.map(work, steps)))
    column.add("crowd", len(taken) / elapsed)
    column.add("crowd_p95", statistics.quantiles(taken, n=20)[-1])
    column.add("crowd_errors", len(errors))


@dataclass
class Usage:
    seconds: float = 0
    megabytes: float = 0


@contextmanager
def watching(leader: int) -> Iterator[Usage]:
    """The time taken, and the peak memory of the largest process in a session. Needs Linux."""
    usage, is_over = Usage(), threading.Event()

    def members() -> Iterator[Path]:
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.getsid(int(folder.name)) == leader:
                    yield folder

    def look() -> None:
        for folder in watched:
            with suppress(OSError, TypeError):  # it has ended
                peak = re.search(r"VmHWM:\s*(\d+)", (folder / "status").read_text())[1]
                usage.megabytes = max(usage.megabytes, int(peak) / 1024)

    def keep_looking() -> None:
        while not is_over.wait(0.05):
            look()

    watched = list(members())
    for folder in watched:
        with suppress(OSError):
            (folder / "clear_refs").write_text("5")  # forgets the peak of earlier work
    threading.Thread(target=keep_looking, daemon=True).start()
    start = time.perf_counter()
    try:
        yield usage
    finally:
        usage.seconds = time.perf_counter() - start
        is_over.set()
        look()
