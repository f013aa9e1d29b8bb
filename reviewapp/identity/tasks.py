"""The jobs of an upload. A refusal names files and systems, so it is kept out of the job's row."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.audit.actions import record
from reviewapp.database.transactions import writing
from reviewapp.errors import Refused
from reviewapp.formats.tables import Source
from reviewapp.identity.importing import Options, import_candidates, preview_candidates
from reviewapp.identity.interrupted import begin_storing, finish_interrupted
from reviewapp.identity.models import Import
from reviewapp.identity.ratings import import_ratings
from reviewapp.identity.summary import Summary
from reviewapp.identity.uploads import discard_all, fetched, study_of
from reviewapp.identity.votes import import_votes
from reviewapp.progress import Progress
from reviewapp.studies.actions import open_study
from reviewapp.studies.models import Study
from reviewapp.studies.queries import groups_of


def preview_upload(progress: Progress, number: int) -> None:
    batch, summary = Import.objects.get(pk=number), Summary()
    with _keeping_refusal(batch, summary), fetched(batch) as paths:
        preview_candidates(study_of(batch), paths, options_of(batch), summary, progress)
        _update(batch, summary=summary.as_json())


def import_upload(progress: Progress, number: int, then_open: bool = False) -> None:
    batch = Import.objects.get(pk=number)
    actor, study = User.objects.get(pk=batch.actor_id), Study.objects.get(pk=batch.study_id or 0)
    if batch.state in (Import.State.DRAFT, Import.State.STAGING):
        with _keeping_refusal(batch), fetched(batch) as paths:
            summary = import_candidates(
                actor, study, paths, options_of(batch), progress, batch=batch
            )
        if not summary.groups:
            _update(batch, summary=summary.as_json())
            return
    discard_all(Import.objects.filter(pk=number))
    if then_open and groups_of(study).filter(invalid_reason="").exists():
        open_study(actor, study)


def import_uploaded_ratings(progress: Progress, number: int) -> None:
    batch = Import.objects.get(pk=number)
    actor, study = User.objects.get(pk=batch.actor_id), Study.objects.get(pk=batch.study_id or 0)
    if batch.state == Import.State.DONE:
        return
    finish_interrupted(study, but=number)
    with _keeping_refusal(batch), fetched(batch) as paths:
        source = Source(paths[0], encoding=options_of(batch).encoding)
        importer = import_votes if study.is_pairwise else import_ratings
        lines = importer(actor, study, source, progress, lambda: begin_storing(study, batch))
    finish_ratings(batch, lines)


@writing()
def finish_ratings(batch: Import, lines: list[str]) -> None:
    _update(batch, state=Import.State.DONE, summary={"notes": lines})
    record(None, "study.updated", study_of(batch), batch=batch.pk)  # a refused report tries again
    discard_all(Import.objects.filter(pk=batch.pk))


def options_of(batch: Import) -> Options:
    return Options(**batch.options.get("reading", {}))


@contextmanager
def _keeping_refusal(batch: Import, summary: Summary | None = None) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        found: dict[str, Any] = {"summary": summary.as_json()} if summary else {}
        error, outcome = refusal.message, _("Nothing was imported.")
        batch.refresh_from_db(fields=["state"])
        if batch.kind == Import.Kind.RATINGS and batch.state == Import.State.STAGING:
            # The study changed under a file that had passed its checks.
            outcome = _("Only part of the file was imported.")
            error, found = f"{outcome} {error}", {"state": Import.State.DRAFT}
        _update(batch, error=error, error_field=refusal.field or "", **found)
        raise Refused(_("%s Whoever uploaded the files can see why.") % outcome) from None


@writing()
def _update(batch: Import, **fields: Any) -> None:
    Import.objects.filter(pk=batch.pk).update(**fields)
