"""Importing by script. Each request starts a job; read the import until it is no longer working."""

from dataclasses import replace
from typing import Any, Literal

from django.utils.translation import gettext as _
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile

from reviewapp.api.access import ApiRequest
from reviewapp.api.shapes import LISTED
from reviewapp.errors import NotFound, Refused
from reviewapp.identity.actions import request_import, request_preview
from reviewapp.identity.copying import request_copy
from reviewapp.identity.importing import Options
from reviewapp.identity.models import Import
from reviewapp.identity.tasks import options_of
from reviewapp.identity.uploads import discard_upload, imports_of, job_of, own_import, start_upload
from reviewapp.leading.unimporting import undo_any_import
from reviewapp.studies.access import lead_of
from reviewapp.studies.models import Study

router = Router(tags=["imports"])

IMPORTS = "/studies/{slug}/imports"
IMPORT = f"{IMPORTS}/{{int:number}}"


class Reading(Schema):
    seed: int | None = None
    column: list[str] = Field([], description="ROLE=NAME, once for each")
    differing: list[str] = Field([], description="ROLE=show or ROLE=identity, once for each")
    encoding: str = Field("", max_length=40)
    dry_run: bool = Field(False, description="Only preview. Confirm or delete the import later.")


class Choices(Schema):
    differing: dict[str, Literal["show", "identity"]] = {}


class Copy(Schema):
    slug: str
    name: str = ""
    systems: list[str] = Field([], description="Empty for all. Only an admin can choose.")


class ImportStatus(Schema):
    number: int
    study: str
    kind: str
    state: Literal["working", "previewed", "done", "failed", "undone"]
    done: int = 0
    total: int = 0
    error: str | None = None
    summary: dict[str, Any] | None = Field(
        default=None, description="Only for whoever uploaded the files."
    )


@router.post(IMPORTS, response={202: ImportStatus}, url_name="imports")
def import_candidates(
    request: ApiRequest, slug: str, files: File[list[UploadedFile]], given: Form[Reading]
) -> Status[ImportStatus]:
    """Tables, another tool's output, or a ZIP of folders."""
    actor, study = request.auth, lead_of(request.auth, slug).study
    differing = dict(_pairs(given.differing, "differing"))
    options = Options(_pairs(given.column, "column"), differing, given.encoding, given.seed)
    batch = start_upload(actor, study, [(file.name or "", file) for file in files])
    if given.dry_run:
        request_preview(actor, batch, options)
    else:
        request_import(actor, batch, study, options)
    return Status(202, _status(request, study, batch))


@router.post(f"{IMPORTS}/ratings", response={202: ImportStatus}, url_name="import_ratings")
def import_ratings(
    request: ApiRequest, slug: str, file: File[UploadedFile], encoding: Form[str] = ""
) -> Status[ImportStatus]:
    """Ratings made elsewhere or, in a pairwise study, votes. For admins."""
    actor, study = request.auth, lead_of(request.auth, slug).study
    options = Options(encoding=encoding)
    batch = start_upload(actor, study, [(file.name or "", file)], Import.Kind.RATINGS)
    request_import(actor, batch, study, options)
    return Status(202, _status(request, study, batch))


@router.get(IMPORTS, response=list[ImportStatus], url_name="imports")
def list_imports(request: ApiRequest, slug: str) -> list[ImportStatus]:
    """The latest hundred, newest first, without their summaries."""
    study = lead_of(request.auth, slug).study
    return [_status(None, study, batch) for batch in imports_of(study)[:LISTED]]


@router.get(IMPORT, response=ImportStatus, url_name="import")
def read_import(request: ApiRequest, slug: str, number: int) -> ImportStatus:
    return _status(request, *_find(request, slug, number))


@router.post(f"{IMPORT}/confirm", response={202: ImportStatus}, url_name="confirm_import")
def confirm_import(
    request: ApiRequest, slug: str, number: int, choices: Choices
) -> Status[ImportStatus]:
    """Imports what a dry run previewed."""
    study, _batch = _find(request, slug, number)
    batch = own_import(request.auth, number)
    earlier = options_of(batch)
    options = replace(earlier, differing={**earlier.differing, **choices.differing})
    request_import(request.auth, batch, study, options)
    return Status(202, _status(request, study, batch))


@router.delete(IMPORT, response={202: ImportStatus, 204: None}, url_name="import")
def remove_import(
    request: ApiRequest, slug: str, number: int, reason: str = ""
) -> Status[ImportStatus | None]:
    """Discards an upload that was not imported, or undoes the latest import of its kind.

    Undoing ratings or votes needs a `reason`.
    """
    study, batch = _find(request, slug, number)
    if batch.state == Import.State.DRAFT:
        discard_upload(request.auth, own_import(request.auth, number))
        return Status(204, None)
    undo_any_import(request.auth, study, number, reason)
    return Status(202, _status(request, *_find(request, slug, number)))


@router.post("/studies/{slug}/copy", response={202: ImportStatus}, url_name="copy_study")
def copy_study(request: ApiRequest, slug: str, given: Copy) -> Status[ImportStatus]:
    """Answers with the import that fills the new study."""
    source = lead_of(request.auth, slug).study
    copy = request_copy(request.auth, source, given.slug, given.name, given.systems)
    return Status(202, _status(request, copy, imports_of(copy).get()))


def _find(request: ApiRequest, slug: str, number: int) -> tuple[Study, Import]:
    study = lead_of(request.auth, slug).study
    batch = imports_of(study).filter(pk=number).first()
    if batch is None:
        raise NotFound(_("The study has no import %s.") % number)
    return study, batch


def _pairs(texts: list[str], field: str) -> list[tuple[str, str]]:
    if any("=" not in text for text in texts):
        raise Refused(_("Write each %s as ROLE=VALUE.") % field, field=field)
    return [(text.partition("=")[0].strip().lower(), text.partition("=")[2]) for text in texts]


def _status(request: ApiRequest | None, study: Study, batch: Import) -> ImportStatus:
    job = job_of(batch)
    status = ImportStatus(number=batch.pk, study=study.slug, kind=batch.kind, state="working")
    if job and job.is_active:
        status.done, status.total = job.done, job.total
        return status
    if request:
        batch.refresh_from_db()  # the job may have ended since the import was read
    is_own = request and request.auth.pk == batch.actor_id and batch.kind != Import.Kind.COPY
    status.error = (batch.error if is_own else "") or (job and job.error) or None
    status.summary = batch.summary if is_own else None
    if batch.state in (Import.State.DONE, Import.State.UNDONE):
        status.state = "done" if batch.state == Import.State.DONE else "undone"
    elif job and job.state == job.State.DONE and batch.summary:
        status.state = "previewed" if batch.summary["groups"] else "done"
    else:
        status.state = "failed"
    return status
