"""An upload from its preview to its import. Only the person who uploaded it may open this."""

import re
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from reviewapp.database.transactions import writing
from reviewapp.identity.actions import request_import, request_preview
from reviewapp.identity.models import Import
from reviewapp.identity.summary import findings, headline, remarks
from reviewapp.identity.tasks import options_of
from reviewapp.identity.uploads import discard_upload, job_of, own_import, study_of
from reviewapp.pages.access import PageRequest, site_page
from reviewapp.pages.forms import refusals_in
from reviewapp.pages.lead.data.forms import ReadingForm, StudyFromImportForm
from reviewapp.studies.access import lead_of
from reviewapp.studies.models import Study

COMMAND_HINT = re.compile(r" \(--(?:column|differing|encoding) [\w=-]+\)")


@site_page(identities=True)
def preview(request: PageRequest, number: int) -> HttpResponse:
    job = job_of(own_import(request.user, number))
    batch = own_import(request.user, number)  # after the job, so that it is no older than the job
    study = study_of(batch)
    if study:
        request.member = lead_of(request.user, study.slug)
    if job and job.is_active:
        return render(request, "lead/data/working.html", {"job": job, "batch": batch})
    if study and batch.state not in (Import.State.DRAFT, Import.State.STAGING):
        return _finished(request, batch, study)
    summary = batch.summary or {}
    is_ready = bool(summary.get("groups")) and not batch.error
    data = request.POST if request.method == "POST" else None
    reading = ReadingForm(data, summary, options_of(batch))
    setup = None
    if study is None:
        typed = batch.options.get("typed", {})
        setup = StudyFromImportForm(data, request.FILES or None, summary if is_ready else {}, typed)
    if reading.is_valid() and _act(request, batch, study, reading, setup, is_ready):
        return redirect("import", number)
    context: dict[str, Any] = {
        "batch": batch,
        "job": job,
        "reading": reading,
        "setup": setup,
        "is_ready": is_ready,
    }
    context["error"] = COMMAND_HINT.sub("", batch.error)
    return render(request, "lead/data/preview.html", context | _described(batch, study))


@site_page(identities=True)
@require_POST
def discard(request: PageRequest, number: int) -> HttpResponse:
    batch = own_import(request.user, number)
    study = study_of(batch)
    discard_upload(request.user, batch)
    return redirect("data", study.slug) if study else redirect("home")


def _described(batch: Import, study: Study | None) -> dict[str, Any]:
    if not batch.summary or batch.error:
        return {}
    systems = [
        (name, counts, counts["characters"] // counts["candidates"])
        for name, counts in batch.summary["systems"].items()
    ]
    return {
        "summary": batch.summary,
        "headline": headline(batch.summary),
        "systems": systems,
        "has_text": any(length for _name, _counts, length in systems),
        "findings": findings(batch.summary, needs_pairs=study is None or study.decides),
        "remarks": remarks(batch.summary),
    }


def _act(
    request: PageRequest,
    batch: Import,
    study: Study | None,
    reading: ReadingForm,
    setup: StudyFromImportForm | None,
    is_ready: bool,
) -> bool:
    actor, options = request.user, reading.options()
    if study and batch.kind == Import.Kind.RATINGS:
        request_import(actor, batch, study, options)
        return True
    if "again" in request.POST or reading.reads_differently() or not is_ready:
        typed = batch.options.get("typed", {}) | (setup.typed() if setup and is_ready else {})
        request_preview(actor, batch, options, typed=typed)
        return True
    if not reading.require_choices() or (setup and not setup.is_valid()):
        return False
    with refusals_in(setup or reading), writing():
        then_open = "review" in request.POST or batch.options.get("then_open", False)
        target = setup.create(actor) if setup else study
        assert target  # there is a form for a new study whenever there is no study
        request_import(actor, batch, target, options, then_open=then_open)
        return True
    return False


def _finished(request: PageRequest, batch: Import, study: Study) -> HttpResponse:
    if batch.summary and batch.kind == Import.Kind.RATINGS:
        messages.success(request, Truncator(" ".join(batch.summary["notes"])).chars(500))
    elif batch.summary and batch.options.get("then_open") and study.state == Study.State.OPEN:
        return redirect("review_next", study.slug)
    elif batch.summary and batch.options.get("starts_study"):
        return redirect("overview", study.slug)
    return redirect("data", study.slug)
