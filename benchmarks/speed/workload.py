"""Made-up groups: by default 4 texts of 1,200 characters, scored on 5 criteria by 3 people."""

import csv
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import reliability

CRITERIA, REVIEWS, SYSTEMS = reliability.CRITERIA, reliability.REVIEWS, reliability.SYSTEMS
LENGTH = 1200
# Every prompt starts with this and its number, which is how a client sees that it has moved on.
QUESTION = r"Question (\d+):"
WORDS = """a about after and answer are as at because before between but can cost data each first
for from has however if in index is it large later more most must needs not of on only or order
query result row should small table than that the then this time to until uses value when which
with without""".split()  # noqa: SIM905

Writer = Callable[[random.Random], str]


def sentences() -> list[str]:
    chance = random.Random(0)
    return [" ".join(chance.choices(WORDS, k=12)).capitalize() + "." for _ in range(5000)]


SENTENCES = sentences()


def prose(chance: random.Random) -> str:
    """Two paragraphs and a list. No two texts are alike, so nothing can be cached."""
    one, two, *items = (" ".join(chance.choices(SENTENCES, k=k)) for k in (7, 7, 2, 2, 2, 4))
    return "\n".join([f"**Answer.** {one}\n", f"{two}\n", *(f"- {i}" for i in items)])[:LENGTH]


def long_markdown(chance: random.Random) -> str:
    """About 8,000 characters, with code, a table and maths in each of four sections."""

    def section() -> str:
        name, size = "_".join(chance.choices(WORDS, k=3)), chance.randrange(10_000)
        code = "".join(
            f"def {name}_{n}(rows):\n    return [row * {size} for row in rows if row > {n}]\n\n"
            for n in range(8)
        )
        table = "| Case | Cost |\n|---|--:|\n" + f"| {name} | {size} |\n" * 4
        maths = rf"\(\sum_{{i=1}}^{{{size}}} x_i^2\)"
        return f"## {name}\n\n{prose(chance)}\n\n```python\n{code}```\n\n{table}\n{maths}\n"

    return "\n".join(section() for _ in range(4))


def groups(
    count: int, size: int = SYSTEMS, write: Writer = prose
) -> Iterator[tuple[str, list[str]]]:
    chance = random.Random(count)
    for number in range(count):
        yield f"Question {number}: {chance.choice(SENTENCES)}", [write(chance) for _ in range(size)]


def candidates_file(path: Path, count: int, size: int = SYSTEMS, write: Writer = prose) -> Path:
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "prompt", "system", "output"])
        for number, (prompt, texts) in enumerate(groups(count, size, write)):
            table.writerows((number, prompt, f"model-{n}", text) for n, text in enumerate(texts))
    return path


def group_rows(count: int) -> Iterator[dict[str, str]]:
    """A row for each group, which is the only layout that Label Studio takes."""
    for prompt, texts in groups(count):
        yield {"prompt": prompt} | {f"c{n}": text for n, text in enumerate(texts)}


def groups_file(path: Path, count: int) -> Path:
    rows = list(group_rows(count))
    with path.open("w", newline="") as file:
        if path.suffix == ".json":
            json.dump(rows, file)
        else:
            csv.writer(file).writerows([rows[0], *map(dict.values, rows)])
    return path


def score_for(position: int) -> int:
    """The first candidate wins, with scores that need no written reason."""
    return 3 if position else 4
