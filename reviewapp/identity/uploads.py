"""Files that wait in storage between their upload, their preview and their import."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path, PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.accounts.queries import require_admin
from reviewapp.audit.actions import record
from reviewapp.database.transactions import writing
from reviewapp.errors import Conflict, NotFound, Refused
from reviewapp.formats.candidates.gather import leaves_folder
from reviewapp.identity.models import Import, new_secret
from reviewapp.identity.queries import UPLOADED
from reviewapp.jobs.models import ACTIVE, Job
from reviewapp.reviews.models import ImportPart
from reviewapp.storage import delete_files, fetch, workspace
from reviewapp.studies.access import require_blinded, require_lead
from reviewapp.studies.actions import may_create_studies
from reviewapp.studies.models import Study

MAX_UPLOAD_BYTES = 2_000_000_000
MAX_UPLOAD_FILES = 10_000
MAX_NAME_BYTES = 255
KEPT_FOR = timedelta(days=2)

NamedFile = tuple[str, File]


def start_upload(
    actor: User, study: Study | None, files: Sequence[NamedFile], kind: str = Import.Kind.CANDIDATES
) -> Import:
    """Without a study, the upload is the start of a new one."""
    if kind == Import.Kind.RATINGS:
        require_admin(actor)
    if study:
        require_lead(actor, study)
        require_blinded(study)
    elif not may_create_studies(actor):
        raise NotFound(_("Only an admin or a lead can create a study."))
    discard_all(
        Import.objects.filter(state=Import.State.DRAFT, touched_at__lt=timezone.now() - KEPT_FOR)
    )
    batch = Import(actor_id=actor.pk, study_id=study.pk if study else None, kind=kind)
    with _stored(batch, files) as uploads, writing():
        batch.uploads = uploads
        batch.save()
        action = "ratings.upload" if kind == Import.Kind.RATINGS else UPLOADED
        record(actor, action, study, batch=batch.pk, files=len(files))
    return batch


def add_files(actor: User, batch: Import, files: Sequence[NamedFile]) -> None:
    """A browser sends a large folder in several requests."""
    with _stored(batch, files) as uploads, writing():
        require_waiting(batch)
        batch.uploads += uploads
        batch.summary = None
        batch.save(update_fields=["uploads", "summary"])
        record(actor, UPLOADED, study_of(batch), batch=batch.pk, files=len(files))


@writing()
def discard_upload(actor: User, batch: Import) -> None:
    require_waiting(batch)
    if batch.kind == Import.Kind.RATINGS and batch.state == Import.State.STAGING:
        raise Conflict(_("Part of this file is stored already. Read it again to store the rest."))
    record(actor, "import.discard", study_of(batch), batch=batch.pk)
    discard_all(Import.objects.filter(pk=batch.pk))


def discard_all(batches: QuerySet[Import]) -> None:
    """Removes their uploaded files, and the imports that never finished."""
    for batch in batches.only("uploads", "state"):
        with writing():
            this = Import.objects.filter(pk=batch.pk)
            this.update(uploads=[])
            if ImportPart.objects.filter(batch=batch.pk).exists():  # it stays, to be undone
                this.filter(state=Import.State.DRAFT).update(state=Import.State.DONE)
                this.update(error="")
            this.filter(state=Import.State.DRAFT, groups=None).delete()
            names = [stored for _name, stored, _size in batch.uploads]
            transaction.on_commit(partial(delete_files, names))


def discard_refusals_naming(person: str) -> None:
    """A file of ratings that was refused keeps the reason, which can name an evaluator."""
    waiting = Import.objects.filter(kind=Import.Kind.RATINGS, state=Import.State.DRAFT)
    discard_all(waiting.filter(error__icontains=person))


def own_import(actor: User, number: int) -> Import:
    """A preview names systems and files, so it is only for the person who holds those files."""
    uploaded = (Import.Kind.CANDIDATES, Import.Kind.RATINGS)
    batch = Import.objects.filter(pk=number, actor_id=actor.pk, kind__in=uploaded).first()
    if batch is None:
        raise NotFound(_("You have no import %s.") % number)
    if study := study_of(batch):
        require_lead(actor, study)
    return batch


def study_of(batch: Import) -> Study | None:
    return Study.objects.filter(pk=batch.study_id).first() if batch.study_id else None


def imports_of(study: Study) -> QuerySet[Import]:
    """Those that people asked for, newest first. Show a summary's names only to its uploader."""
    asked_for = (Import.Kind.CANDIDATES, Import.Kind.RATINGS, Import.Kind.COPY)
    return Import.objects.filter(study_id=study.pk, kind__in=asked_for).order_by("-pk")


def job_of(batch: Import) -> Job | None:
    return Job.objects.filter(pk=batch.job_id).first() if batch.job_id else None


def require_waiting(batch: Import) -> None:
    batch.refresh_from_db()
    if not batch.uploads or batch.state not in (Import.State.DRAFT, Import.State.STAGING):
        raise Conflict(_("This has already been imported."))
    if Job.objects.filter(pk=batch.job_id or 0, state__in=ACTIVE).exists():
        raise Conflict(_("These files are still being read. Wait a moment."))


@contextmanager
def fetched(batch: Import) -> Iterator[list[Path]]:
    """The upload as files and folders on this machine."""
    with workspace() as folder:
        for name, stored, _size in batch.uploads:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            fetch(stored, folder / name)
        yield sorted(folder.iterdir())


@contextmanager
def _stored(batch: Import, files: Sequence[NamedFile]) -> Iterator[list[list[str | int]]]:
    names = [posixpath.normpath(name.replace("\\", "/")) for name, _file in files]
    _check_names([*(name for name, _stored, _size in batch.uploads), *names])
    sizes = [file.size or 0 for _name, file in files]
    if sum(sizes) + sum(size for _name, _stored, size in batch.uploads) > MAX_UPLOAD_BYTES:
        raise Refused(
            _("An upload is at most %s GB. Use the import_candidates command for more.")
            % (MAX_UPLOAD_BYTES // 10**9),
            field="file",
        )
    saved: list[str] = []
    try:
        saved.extend(default_storage.save(f"uploads/{new_secret()}", file) for _name, file in files)
        yield [list(upload) for upload in zip(names, saved, sizes, strict=True)]
    except BaseException:
        delete_files(saved)
        raise


def _check_names(names: list[str]) -> None:
    if not names:
        raise Refused(_("Choose a file to import."), field="file")
    if len(names) > MAX_UPLOAD_FILES:
        raise Refused(
            _("An upload is at most %s files. Put them in a ZIP.") % f"{MAX_UPLOAD_FILES:,}",
            field="file",
        )
    taken = {parent.as_posix() for name in names for parent in PurePosixPath(name).parents}
    for name in names:
        too_long = len(name) > 900 or any(len(p.encode()) > MAX_NAME_BYTES for p in name.split("/"))
        if leaves_folder(name) or too_long or "\0" in name:
            raise Refused(
                _("'%s' cannot be a file's name.") % ascii(name[:200])[1:-1], field="file"
            )
        if name in taken:
            raise Refused(
                _("Two files are called %s. Drop the folders that hold them.") % name, field="file"
            )
        taken.add(name)
