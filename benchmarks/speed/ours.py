"""One study's life at one size: import, review, fill up, report, browse, export, and then vote."""

import secrets
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import mean, median

from playwright.sync_api import Page

from benchmarks.speed import workload
from benchmarks.speed.browser import record_browser
from benchmarks.speed.pages import record_pages, time_pages
from benchmarks.speed.site import Site, checked, fresh_site
from benchmarks.speed.table import PEERS_AT, Column
from benchmarks.speed.timing import (
    CROWD,
    STARTS,
    Turns,
    Usage,
    median_ms,
    record_crowd,
    seconds,
    tries,
)

SLUG, PAIRS, FILE = "speed", "pairs", "candidates.csv"
SCRIPTED_GROUPS = 400  # the timed clients pick their winners by position, and so disagree
NEEDS_REVIEWS = {"export", "report", "pages", "commands"}


def record_job(column: Column, row: str, *runs: Usage) -> None:
    column.add(row, median(run.seconds for run in runs))
    column.add(f"{row}_memory", max(run.megabytes for run in runs))


def record_command(column: Column, site: Site, name: str, *arguments: object) -> None:
    usage = site.timed_command(name, *arguments)
    column.add(f"Command `{name}` (s)", usage.seconds)
    column.add(f"Command `{name}`, peak memory (MB)", usage.megabytes)


def measure(column: Column, work: set[str]) -> None:
    if "start" in work and column.groups == PEERS_AT:
        column.add("start", median(_start(column.tool) for _ in range(STARTS)))
        column.add("start_demo", median(_start(column.tool, "--demo") for _ in range(STARTS)))
    if work - {"start", "unusual"}:
        with fresh_site(column.tool) as site:
            _whole_study(column, site, work)


def turns(column: Column, stack: ExitStack) -> Turns:
    """Reports and exports have a site of their own, on which everything has been reviewed."""
    site, finished = (stack.enter_context(fresh_site("sqlite")) for _ in range(2))
    for each in (site, finished):
        _open_study(each, column.groups)
    finished.seed(f"review({SLUG!r}, {finished.people[:4]}, {column.groups})")
    as_csv, as_json = (
        workload.groups_file(site.folder / name, column.groups)
        for name in ("groups.csv", "groups.json")
    )

    def upload(row: str, file: Path) -> None:
        column.add(row, _import(site, file, column.groups).seconds)

    def upload_both_layouts() -> None:
        upload("import_wide", as_csv)
        upload("import", site.folder / FILE)

    def report() -> None:
        finished.seed("forget_reports()")
        column.add("report", finished.report(SLUG).seconds)

    return {
        "start": lambda: column.add("start", _start("sqlite")),
        "review": partial(_one_evaluator, column, site),
        "crowd": partial(_many_evaluators, column, site),
        "browser": partial(_in_a_browser, column, site),
        "import": upload_both_layouts,
        "import_json": partial(upload, "import_json", as_json),
        "report": report,
        "export": partial(_export, column, finished),
    }


def _start(database: str, *arguments: str) -> float:
    with fresh_site(database) as site:
        return seconds(lambda: site.boot(*arguments))


def _import(site: Site, file: Path, groups: int, slug: str = "") -> Usage:
    site.create(slug := slug or f"spare-{secrets.token_hex(4)}")
    usage = site.upload(slug, file)
    [status] = checked(site.admin.get(f"{slug}/imports")).json()
    summary = checked(site.admin.get(f"{slug}/imports/{status['number']}")).json()["summary"]
    assert (summary["groups"], summary["candidates"]) == (groups, groups * workload.SYSTEMS)
    return usage


def _open_study(site: Site, groups: int, spare_imports: int = 0) -> list[Usage]:
    site.boot()
    people = site.add_people(CROWD + 4)
    file = workload.candidates_file(site.folder / FILE, groups)
    imports = [_import(site, file, groups, slug) for slug in [*[""] * spare_imports, SLUG]]
    site.open(SLUG, people)
    return imports


def _import_growth(column: Column, site: Site) -> None:
    """Small imports on either side of a large one, so that the machine's speed is much the same."""
    tenth = column.groups // 10
    small = workload.candidates_file(site.folder / "tenth.csv", tenth)
    before = [_import(site, small, tenth).seconds for _ in range(5)]
    large = _import(site, site.folder / FILE, column.groups).seconds
    after = [_import(site, small, tenth).seconds for _ in range(5)]
    column.add("import_growth", large / mean(before + after))


def _whole_study(column: Column, site: Site, work: set[str]) -> None:
    record_job(column, "import", *_open_study(site, column.groups, len(tries(column.groups)) - 1))
    # In the order of a study's life. Each stage runs if any of the work that needs it was chosen.
    for needed_by, stage in [
        ({"review"}, _one_evaluator),
        ({"crowd"}, _many_evaluators),
        ({"browser"}, _in_a_browser),
        ({"review"}, _far_ahead),
        (NEEDS_REVIEWS, _fill_and_report),
        ({"pages"}, _pages),
        ({"export"}, _export),
        ({"commands"}, _commands),
        ({"vote"}, _vote),
        ({"import"} if column.groups > PEERS_AT else set(), _import_growth),
    ]:
        if needed_by & work:
            with column.attempt(stage.__name__.replace("_", " ").strip().capitalize()):
                stage(column, site)


def _one_evaluator(column: Column, site: Site) -> None:
    column.add("page", median_ms(site.page_reviewer(SLUG, site.people[0])))
    column.add("api", median_ms(site.api_reviewer(SLUG, site.people[1])))


def _many_evaluators(column: Column, site: Site) -> None:
    record_crowd(column, [site.page_reviewer(SLUG, name) for name in site.people[4:]], times=30)


def _in_a_browser(column: Column, site: Site) -> None:
    def score(page: Page) -> None:
        for position in range(workload.SYSTEMS):
            page.keyboard.type(str(workload.score_for(position)) * len(workload.CRITERIA))

    client, path = site.signed_in(site.people[2]), f"/s/{SLUG}/review/"
    record_browser(column, client, path, score, lambda page: page.keyboard.press("Enter"))


def _far_ahead(column: Column, site: Site) -> None:
    name = site.people[3]
    site.seed(f"review({SLUG!r}, {[name]}, {column.groups * 9 // 10})")
    column.add("ahead", median_ms(site.page_reviewer(SLUG, name), times=80))


def _fill_and_report(column: Column, site: Site) -> None:
    site.seed(f"review({SLUG!r}, {site.people[:4]}, {column.groups})")
    record_job(column, "report", site.report(SLUG))


def _pages(column: Column, site: Site) -> None:
    record_pages(column, time_pages(site.signed_in("admin"), SLUG))


def _commands(column: Column, site: Site) -> None:
    record_command(column, site, "export", SLUG, "--format=csv", "--output=export.csv")
    record_command(column, site, "verify_audit")
    record_command(column, site, "unblind", SLUG, "--reason=A benchmark.", "--yes")
    record_command(column, site, "report", SLUG, "--html=report.html")
    site.report(SLUG)
    results = time_pages(site.signed_in("admin"), SLUG, below="results/")
    column.add("Results page, unblinded (ms)", max(results.values()))


def _vote(column: Column, site: Site) -> None:
    site.create(PAIRS, "pairwise")
    record_command(column, site, "import_candidates", PAIRS, FILE)
    site.open(PAIRS, site.people[:2])
    column.add("vote_page", median_ms(site.page_voter(PAIRS, site.people[0])))
    column.add("vote_api", median_ms(site.api_voter(PAIRS, site.people[1])))


def _export(column: Column, site: Site) -> None:
    def is_downloaded() -> bool:
        export = checked(site.admin.get(f"{SLUG}/exports")).json()[0]
        assert not export["error"], export
        if export["file"]:
            with site.admin.stream("GET", export["file"]) as file:
                lines = sum(part.count(b"\n") for part in file.iter_bytes())
            assert lines > 0.95 * column.groups - SCRIPTED_GROUPS, (
                f"Only {lines} groups were exported."
            )
        return bool(export["file"])

    def ask() -> None:
        checked(site.admin.post(f"{SLUG}/exports", json={"format": "jsonl"}))

    site.seed(f"settle({SLUG!r})")
    record_job(column, "export", *(site.job(is_downloaded, ask) for _ in tries(column.groups)))
