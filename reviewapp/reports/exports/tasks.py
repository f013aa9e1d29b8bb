"""An export as a job. The job's result names the files, so none is offered before it is whole."""

from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record
from reviewapp.database.transactions import writing
from reviewapp.progress import Progress
from reviewapp.reports.exports.building import Built, build_export
from reviewapp.reports.exports.options import ExportOptions, Format
from reviewapp.storage import delete_files, workspace
from reviewapp.studies.access import lead_of
from reviewapp.studies.actions import end_independence
from reviewapp.studies.models import Study


def run_export(
    *, progress: Progress, actor: int, study: str, folder: str, format: str, **choices: bool
) -> dict[str, Any]:
    admin = User.objects.get(pk=actor)
    exported = lead_of(admin, study).study
    options = ExportOptions(Format(format), **choices)
    delete_folder(folder)  # what an earlier attempt left
    stored: dict[str, str] = {}
    try:
        with workspace() as scratch:
            built = build_export(admin, exported, options, scratch, progress)
            stored["file"] = _store(folder, built.file)
            stored["manifest"] = _store(folder, built.manifest)
        progress(1, 1)  # the last moment to cancel
        record_export(admin, exported, built)
    except BaseException:
        delete_files(stored.values())  # not the folder, which a later attempt may have filled
        raise
    return built.summary | {"stored": stored}


@writing()
def record_export(actor: User, study: Study, built: Built) -> None:
    end_independence(actor, study)
    facts = {key: built.summary[key] for key in ("format", "identities", "content", "evaluators")}
    sha256, rows = built.summary["file"]["sha256"], built.summary["counts"]["rows"]
    record(actor, "export.create", study, **facts, rows=rows, sha256=sha256)


def delete_folder(folder: str) -> None:
    try:
        _folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    for name in names:
        default_storage.delete(f"{folder}/{name}")


class _Movable(File):
    """Django moves such a file into a store on the same disk, and copies it to any other."""

    def temporary_file_path(self) -> str:
        return str(self.name)


def _store(folder: str, path: Path) -> str:
    with path.open("rb") as file:
        return default_storage.save(f"{folder}/{path.name}", _Movable(file))
