"""Potato under gunicorn with one worker and eight threads. It reads its data when it starts."""

import json
import re
import secrets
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
)
from tests.deployment.installation import PASSWORD, browser_like
from tests.deployment.services import Server, free_port

FEW_GROUPS = 10
POSITIONS = range(workload.SYSTEMS)
CONFIG = {
    "annotation_task_name": "speed",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["data.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "num_annotators_per_item": workload.REVIEWS,
    "annotation_schemes": [
        {
            "annotation_type": "multirate",
            "name": f"c{n}",
            "description": f"Candidate {n + 1}",
            "options": list(workload.CRITERIA),
            "labels": ["1", "2", "3", "4", "5"],
        }
        for n in POSITIONS
    ],
}
RATINGS = {
    f"c{n}:{key}": str(workload.score_for(n)) for n in POSITIONS for key in workload.CRITERIA
}


class Potato(ExitStack):
    def __init__(self, programs: Path, folder: Path, groups: int) -> None:
        super().__init__()
        self.programs, self.folder = programs, folder
        folder.mkdir()
        (folder / "config.yaml").write_text(json.dumps(CONFIG))
        with (folder / "data.jsonl").open("w") as file:
            for number, (prompt, texts) in enumerate(workload.groups(groups)):
                print(
                    json.dumps({"id": f"g{number}", "text": "\n\n".join([prompt, *texts])}),
                    file=file,
                )

    def boot(self) -> None:
        port = free_port()
        command = [self.programs / "gunicorn", "potato.flask_server:create_app('config.yaml')"]
        command += [f"--bind=127.0.0.1:{port}", "--threads=8", f"--timeout={PATIENCE}"]
        self.enter_context(Server(command, port, cwd=self.folder, env={"HOME": str(self.folder)}))
        self.address = f"http://127.0.0.1:{port}"
        visit(self.address)

    def sign_up(self, name: str) -> httpx.Client:
        client = self.enter_context(browser_like(self.address))
        client.timeout = PATIENCE
        checked(client.post("/register", data={"email": name, "pass": PASSWORD}))
        return client


def _reviewer(client: httpx.Client) -> Step:
    def shown() -> str:
        page = checked(client.get("/annotate")).text
        return re.search(r'id="instance_id"[^>]*value="(g\d+)"', page)[1]

    item = shown()

    def step() -> None:
        nonlocal item
        saved = client.post("/updateinstance", json={"instance_id": item, "annotations": RATINGS})
        assert checked(saved).json()["status"] == "success"
        checked(client.post("/annotate", json={"action": "next_instance", "instance_id": item}))
        before, item = item, shown()
        assert item != before

    return step


def _score(page: Page) -> None:
    page.locator(".multirate input[type=radio]").nth(3).check(force=True)


def _submit(page: Page) -> None:
    page.locator("#next-btn").click()


def turns(column: Column, stack: ExitStack, programs: Path, folder: Path) -> Turns:
    def start(groups: int) -> float:
        with Potato(programs, folder / secrets.token_hex(4), groups) as tool:
            return seconds(tool.boot)

    def load() -> None:
        """Its import is the time that the data adds to a start."""
        column.add("import_json", start(column.groups) - start(FEW_GROUPS))

    tool = stack.enter_context(Potato(programs, folder / "full", column.groups))
    taken = seconds(tool.boot)
    reviewer = _reviewer(tool.sign_up("first"))
    review = {"review": lambda: column.add("page", median_ms(reviewer, times=10))}
    if column.groups > PEERS_AT:
        column.add("import_json", taken - start(FEW_GROUPS))
        return review
    crowd = [_reviewer(tool.sign_up(f"scripted-{n}")) for n in range(CROWD)]
    viewer = tool.sign_up("second")
    return review | {
        "start": lambda: column.add("start", start(FEW_GROUPS)),
        "crowd": lambda: record_crowd(column, crowd, times=5),
        "browser": lambda: record_browser(column, viewer, "/annotate", _score, _submit),
        "import_json": load,
    }
