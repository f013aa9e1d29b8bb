"""Label Studio under gunicorn with two workers, on SQLite, with its calls home turned off."""

import itertools
import json
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
from playwright.sync_api import Page

from benchmarks.speed import workload
from benchmarks.speed.browser import record_browser
from benchmarks.speed.site import checked
from benchmarks.speed.table import PEERS_AT, Column
from benchmarks.speed.timing import (
    CROWD,
    PATIENCE,
    Step,
    Turns,
    median_ms,
    record_crowd,
    seconds,
    visit,
    watching,
)
from tests.deployment.installation import PASSWORD, browser_like, submit
from tests.deployment.services import Server, free_port

SETTINGS = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
    "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
    "DEBUG": "false",
    "LOG_LEVEL": "ERROR",
}
POSITIONS = range(workload.SYSTEMS)
SCREEN = "<View><Text name='prompt' value='$prompt'/>{}</View>".format(
    "".join(
        f"<Text name='c{n}' value='$c{n}'/>"
        + "".join(f"<Rating name='{key}{n}' toName='c{n}'/>" for key in workload.CRITERIA)
        for n in POSITIONS
    )
)
RATINGS = [
    {
        "from_name": f"{key}{n}",
        "to_name": f"c{n}",
        "type": "rating",
        "value": {"rating": workload.score_for(n)},
    }
    for n in POSITIONS
    for key in workload.CRITERIA
]


class LabelStudio(ExitStack):
    def boot(self, programs: Path, folder: Path) -> None:
        [package] = programs.parent.glob("lib/*/site-packages/label_studio")
        environment = SETTINGS | {"HOME": str(folder), "LABEL_STUDIO_BASE_DATA_DIR": str(folder)}
        options, port = {"cwd": package, "env": environment}, free_port()
        migrate = [programs / "python", "manage.py", "migrate"]
        subprocess.run(migrate, check=True, capture_output=True, **options)
        command = [programs / "gunicorn", "core.wsgi:application", f"--bind=127.0.0.1:{port}"]
        command += ["--workers=2", f"--timeout={PATIENCE}"]
        self.server = self.enter_context(Server(command, port, **options))
        self.address = f"http://127.0.0.1:{port}"
        visit(f"{self.address}/user/login/")

    def sign_up(self, name: str) -> httpx.Client:
        client = self.enter_context(browser_like(self.address))
        client.timeout = PATIENCE
        checked(submit(client, "/user/signup/", email=f"{name}@example.com", password=PASSWORD))
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client


def _project(admin: httpx.Client, groups: int, reviews: int = 0) -> tuple[int, float]:
    """Its number, and the seconds that its import took. Large ones go in parts, as it requires."""
    settings = {"title": "speed", "label_config": SCREEN, "maximum_annotations": workload.REVIEWS}
    project, taken = checked(admin.post("/api/projects/", json=settings)).json()["id"], 0.0
    tasks = (
        {"data": row, "annotations": [{"result": RATINGS}] * reviews}
        for row in workload.group_rows(groups)
    )
    while part := list(itertools.islice(tasks, 10_000)):
        body, start = json.dumps(part), time.perf_counter()
        headers = {"Content-Type": "application/json"}
        checked(admin.post(f"/api/projects/{project}/import", content=body, headers=headers))
        taken += time.perf_counter() - start
    return project, taken


def _upload(admin: httpx.Client, path: Path, groups: int) -> float:
    project, _taken = _project(admin, 0)
    with path.open("rb") as file:
        start = time.perf_counter()
        made = checked(admin.post(f"/api/projects/{project}/import", files={"file": file}))
    taken = time.perf_counter() - start
    assert made.json()["task_count"] == groups
    return taken


def _reviewer(client: httpx.Client, project: int) -> Step:
    following = f"/api/dm/actions?id=next_task&project={project}"
    task = checked(client.post(following, json={})).json()["id"]

    def step() -> None:
        nonlocal task
        checked(client.post(f"/api/tasks/{task}/annotations", json={"result": RATINGS}))
        before, task = task, checked(client.post(following, json={})).json()["id"]
        assert task != before

    return step


def _score(page: Page) -> None:
    page.locator(".ant-rate-star").nth(3).click()


def _submit(page: Page) -> None:
    page.get_by_role("button", name="Submit").first.click()


def turns(column: Column, stack: ExitStack, programs: Path, folder: Path) -> Turns:
    tool, groups = stack.enter_context(LabelStudio()), column.groups
    column.add("start", seconds(lambda: tool.boot(programs, folder)))
    admin = tool.sign_up("admin")
    project, taken = _project(admin, groups)
    reviewer = _reviewer(admin, project)
    review = {"review": lambda: column.add("page", median_ms(reviewer, times=10))}
    if groups > PEERS_AT:
        column.add("import_json", taken)
        return review
    crowd = [_reviewer(tool.sign_up(f"scripted-{n}"), project) for n in range(CROWD)]
    as_csv = workload.groups_file(folder / "groups.csv", groups)
    screen, viewer = f"/projects/{project}/data?labeling=1", tool.sign_up("viewer")

    def export() -> None:
        reviewed, _taken = _project(admin, groups, workload.REVIEWS)
        with watching(tool.server.process.pid) as usage:
            file = checked(admin.get(f"/api/projects/{reviewed}/export?exportType=JSON"))
        assert len(file.json()) == groups
        column.add("export", usage.seconds)
        column.add("export_memory", usage.megabytes)

    return review | {
        "crowd": lambda: record_crowd(column, crowd, times=5),
        "browser": lambda: record_browser(column, viewer, screen, _score, _submit),
        "import": lambda: column.add("import_wide", _upload(admin, as_csv, groups)),
        "import_json": lambda: column.add("import_json", _project(admin, groups)[1]),
        "export": export,
    }
