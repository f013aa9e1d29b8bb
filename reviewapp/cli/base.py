"""What the commands share: set-up, the acting admin, progress and one-line failures."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import user_named
from reviewapp.cli import setup
from reviewapp.errors import Refused
from reviewapp.progress import Progress, no_progress
from reviewapp.studies.access import member_of
from reviewapp.studies.models import Study


class PlainCommand(BaseCommand):
    """Subclasses implement `run`, which gets the parsed options as keyword arguments."""

    requires_system_checks: Any = []
    needs_database = True
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        """Left to itself, Django would put "CommandError:" before each message."""
        try:
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            self.note(str(error))
            sys.exit(error.returncode)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            if self.needs_database:
                setup.migrate()
            self.run(**self.resolve(options))
        except Refused as refusal:
            raise CommandError(refusal.message) from None
        except OSError as error:
            where = f": {error.filename}" if error.filename else ""
            raise CommandError(f"{error.strerror or error}{where}") from None

    def resolve(self, options: dict[str, Any]) -> dict[str, Any]:
        return options

    def run(self, *args: Any, **options: Any) -> None:
        raise NotImplementedError

    def note(self, message: str) -> None:
        """Standard output is kept for results."""
        self.stderr.write(message, style_func=str)


class AdminCommand(PlainCommand):
    """`run` also gets `actor`."""

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--as", dest="actor", metavar="NAME", help="the admin who acts")
        return parser

    def resolve(self, options: dict[str, Any]) -> dict[str, Any]:
        return options | {"actor": acting_admin(options.get("actor"))}


class StudyCommand(AdminCommand):
    """Takes SLUG first; `run` also gets `study`."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")

    def resolve(self, options: dict[str, Any]) -> dict[str, Any]:
        options = super().resolve(options)
        study: Study = member_of(options["actor"], options["slug"]).study
        return options | {"study": study}


def acting_admin(name: str | None) -> User:
    if name:
        user = user_named(name)
        if not (user.is_admin and user.is_active):
            raise Refused(f"'{name}' is not an admin.")
        return user
    first, *others = admins = setup.admins()
    if others:
        names = ", ".join(admin.username for admin in admins)
        raise Refused(f"There are several admins ({names}). Say who acts with --as NAME.")
    return first


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar on standard error, when someone is there to see it."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)

        def report(done: int, total: int, note: str = "") -> None:
            bar.update(task, completed=done, total=total or None, description=note)

        yield report
