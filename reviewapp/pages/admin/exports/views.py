"""The Export tab: what is in the data set, what is held back, and the files made so far."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from reviewapp.pages.access import PageRequest, admin_page
from reviewapp.pages.admin.exports.forms import FORMATS, ExportForm
from reviewapp.pages.forms import refusals_in
from reviewapp.reports.exports import actions
from reviewapp.reports.exports.eligibility import REASONS, count_by_reason, described, standings
from reviewapp.studies.downloads import stored_file_response
from reviewapp.studies.models import Group, Study

PAGE_SIZE = 10


@admin_page(reveals=True)
def exports(request: PageRequest, study: Study) -> HttpResponse:
    form = ExportForm(study, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_in(form):
            actions.start_export(request.user, study, form.options)
            return redirect("exports", study.slug)
    counts = count_by_reason(study)
    jobs = Paginator(actions.exports_of(study), 5).get_page(request.GET.get("files"))
    context = {
        "form": form,
        "format_names": {each: name for each, (name, _help) in FORMATS.items()},
        "eligible": counts[""],
        "total": counts.total(),
        "reasons": [(key, REASONS[key], counts[key]) for key in REASONS if counts[key]],
        "files": jobs,
        "exports": [
            (job, described(job.result["counts"]["held_back"]) if job.result else "")
            for job in jobs
        ],
    }
    if study.mode != Study.Mode.PAIRWISE:
        context |= _held_back_groups(request, study, counts)
    return render(request, "admin/exports.html", context)


def _held_back_groups(request: PageRequest, study: Study, counts: Counter[str]) -> dict[str, Any]:
    reason = request.GET.get("reason", "")
    held = standings(study).filter(Q(held_back=reason) if reason in REASONS else ~Q(held_back=""))
    rows = held.order_by("number").values_list("pk", "held_back")
    pages = Paginator(rows, PAGE_SIZE)
    pages.count = counts[reason] if reason in REASONS else counts.total() - counts[""]
    page = pages.get_page(request.GET.get("page"))
    groups = Group.objects.only("number", "excerpt", "invalid_reason").in_bulk([r[0] for r in page])
    return {
        "reason": reason,
        "page": page,
        "held": [(groups[pk], REASONS[key]) for pk, key in page],
    }


@admin_page(reveals=True)
@require_GET
def download(request: PageRequest, study: Study, number: int, manifest: bool) -> HttpResponseBase:
    file = actions.open_export(request.user, study, number, manifest=manifest)
    return stored_file_response(request, file.stored, file.content_type, save_as=file.save_as)


@admin_page(reveals=True)
@require_POST
def delete(request: PageRequest, study: Study, number: int) -> HttpResponse:
    actions.delete_export(request.user, study, number)
    return redirect("exports", study.slug)
