from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from reviewapp.accounts.models import User
from reviewapp.cli.base import AdminCommand
from reviewapp.errors import Refused
from reviewapp.formats.rubric_files import read_rubric
from reviewapp.method.rubric import Rubric
from reviewapp.rubrics.library import NAMES, starting_rubrics
from reviewapp.studies.actions import create_study
from reviewapp.studies.models import Study


class Command(AdminCommand):
    help = "Create a study."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--name", default="", help="the title that people see")
        parser.add_argument(
            "--rubric", metavar="FILE", help=f"YAML or JSON, or one of: {', '.join(NAMES)}"
        )
        parser.add_argument("--mode", choices=Study.Mode.values, default=Study.Mode.COMPARE.value)
        parser.add_argument("--reviews-per-group", type=int, default=1, metavar="N")

    def run(
        self,
        actor: User,
        slug: str,
        name: str,
        rubric: str | None,
        mode: str,
        reviews_per_group: int,
        **_: Any,
    ) -> None:
        create_study(
            actor,
            slug,
            name=name,
            mode=mode,
            rubric=_rubric(rubric) if rubric else None,
            reviews_per_group=reviews_per_group,
        )
        self.note(f"Created the study '{slug}'. Next: import_candidates {slug} FILE")


def _rubric(given: str) -> Rubric:
    path = Path(given)
    if given in NAMES and not path.is_file():
        return starting_rubrics()[given]
    if not path.exists():
        raise Refused(f"There is no file {given}. The starting rubrics are {', '.join(NAMES)}.")
    return read_rubric(path.read_bytes(), path.name)
