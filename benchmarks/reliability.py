"""Times whole report commands, beside evalica's bootstrap of the five alphas.

    python benchmarks/reliability.py [--groups 10000] [--evaluators 3] [--study] [--no-peer]

The ratings are simulated: groups of 4 candidates, 5 criteria, 3 reviews a group.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
CRITERIA = ("accuracy", "completeness", "relevance", "creativity", "clarity")
SYSTEMS, REVIEWS = 4, 3


def simulated_scores(groups: int) -> np.ndarray:
    """By group, review, system and criterion."""
    random = np.random.default_rng(0)
    quality = random.normal(3.3, 0.5, (groups, 1, 1, 1)) + 0.1 * np.arange(SYSTEMS)[:, None]
    quality = quality + random.normal(0, 0.8, (groups, 1, SYSTEMS, len(CRITERIA)))
    noise = 0.6 * random.standard_normal((groups, REVIEWS, SYSTEMS, len(CRITERIA)), np.float32)
    return np.clip(np.rint(quality + noise), 1, 5).astype(np.uint8)


def write_files(folder: Path, groups: int, evaluators: int) -> None:
    random = np.random.default_rng(1)
    with (folder / "ratings.csv").open("w") as ratings, (folder / "texts.csv").open("w") as texts:
        print("id", "system", "evaluator", *CRITERIA, sep=",", file=ratings)
        print("id,prompt,system,output", file=texts)
        for group, reviews in enumerate(simulated_scores(groups)):
            people = np.sort(random.choice(evaluators, REVIEWS, replace=False))
            for person, review in zip(people, reviews.tolist(), strict=True):
                for system, scores in enumerate(review):
                    cells = ",".join(map(str, scores))
                    ratings.write(f"{group},model-{system},simulated-{person},{cells}\n")
            for system, words in enumerate(random.integers(1, 30, SYSTEMS)):
                texts.write(f"{group},Question {group},model-{system},{system}{' word' * words}\n")


def command(folder: Path, *arguments: object, timed: bool = False) -> tuple[float, str]:
    """Its CPU seconds and its output."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, MANAGE, *map(str, arguments)],
            env=os.environ | {"BLINDREVIEW_DATA": str(folder / "data")},
            stdout=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{arguments[0]} failed.")
        wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        if timed:
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            print(f"{arguments[0]:<10} {wall:6.1f} s wall {cpu:6.1f} s CPU {megabytes:5.0f} MB")
        output.seek(0)
        return cpu, output.read() if timed else ""


def time_study(folder: Path) -> dict[str, float]:
    command(folder, "create_study", "study")
    command(folder, "import_candidates", "study", folder / "texts.csv")
    command(folder, "import_ratings", "study", folder / "ratings.csv")
    blinded, _ = command(folder, "report", "study", "--json", timed=True)
    command(folder, "unblind", "study", "--reason", "Benchmark.", "--yes")
    unblinded, _ = command(folder, "report", "study", "--json", timed=True)
    return {"report, blinded": blinded, "report, with results": unblinded}


def time_evalica(groups: int, ours: dict, key: str) -> float:
    """CPU seconds for one criterion, after checking that its alpha is ours."""
    import evalica
    import pandas as pd

    scores, start = simulated_scores(groups)[..., CRITERIA.index(key)], time.process_time()
    table = pd.DataFrame(scores.transpose(1, 0, 2).reshape(REVIEWS, -1))
    theirs = evalica.alpha_bootstrap(table, "ordinal", n_resamples=10_000, random_state=0)
    if abs(theirs.alpha - ours["criteria"][key]["alpha"]["value"]) > 1e-6:
        sys.exit(f"The two alphas for {key} differ.")
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=10_000)
    parser.add_argument("--evaluators", type=int, default=3)
    parser.add_argument("--study", action="store_true", help="also import it, and time `report`")
    parser.add_argument("--no-peer", action="store_true", help="leave evalica out")
    parser.add_argument("--keep", type=Path, help="an empty folder to leave the files in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        # A child's peak memory includes its parent's, so a process of its own makes the files.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_files, folder, options.groups, options.evaluators).result()
        cpu, output = command(folder, "agreement", folder / "ratings.csv", "--json", timed=True)
        times = {"agreement": cpu} | (time_study(folder) if options.study else {})
    if not options.no_peer:
        peer = sum(time_evalica(options.groups, json.loads(output), key) for key in CRITERIA)
        print(f"{'evalica':<10} {peer:6.1f} s CPU")
        for name, seconds in times.items():
            print(f"{name}: {peer / seconds:.1f} times as fast as evalica, by CPU time")


if __name__ == "__main__":
    main()
