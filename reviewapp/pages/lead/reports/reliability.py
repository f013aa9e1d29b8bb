"""The Reliability page, and the candidates behind its figures."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from reviewapp.method.rubric import SCALE
from reviewapp.method.stats.disagreements import CrossTable
from reviewapp.method.stats.reliability import Reliability
from reviewapp.pages.access import PageRequest, lead_page
from reviewapp.pages.lead.reports.standing import (
    chosen_variant,
    standing_context,
    variant_query,
    waiting_page,
)
from reviewapp.pages.paging import page_of
from reviewapp.reports import plots
from reviewapp.reports.actions import keep_fresh
from reviewapp.reports.display import reliability_context
from reviewapp.reports.findings import Findings
from reviewapp.reports.models import Report
from reviewapp.reports.queries import named_findings, stored_report, usernames
from reviewapp.reports.splits import splits_at
from reviewapp.reports.stored_ratings import StoredRatings
from reviewapp.studies.models import Study


@dataclass
class Selection:
    """A criterion and two evaluators' names. An empty name is anybody else."""

    criterion: str
    first: str
    second: str

    @classmethod
    def of(cls, request: PageRequest, found: Reliability) -> "Selection":
        criterion = request.GET.get("criterion", "")
        if criterion not in found.criteria:
            criterion = min(
                found.criteria, key=lambda k: _weakness(found.criteria[k].headline.value)
            )
        usual = found.evaluators if len(found.evaluators) == 2 else ["", ""]
        chosen = [request.GET.get(side, name) for side, name in zip(SIDES, usual, strict=True)]
        first, second = (name if name in found.evaluators else "" for name in chosen)
        return cls(criterion, first, "" if second == first else second)

    def cross_table(self, stored: StoredRatings) -> CrossTable:
        people = stored.evaluators.tolist()
        index = {name: people.index(pk) for pk, name in usernames(people).items()}
        return stored.cross_table(index.get(self.first), index.get(self.second))

    def counts(self, found: Reliability, report: Report) -> list[list[int]]:
        if self.first or self.second:
            # Not through `report`, which would hold these megabytes until the next collection.
            ratings = Report.objects.values_list("ratings", flat=True).get(pk=report.pk)
            return self.cross_table(StoredRatings.unpack(ratings, self.criterion)).matrix()
        return found.criteria[self.criterion].confusion


SIDES = ("first", "second")


def _weakness(value: float | None) -> float:
    return 2 if value is None else value


@lead_page(reveals=True)
@require_GET
def overview(request: PageRequest, study: Study) -> HttpResponse:
    variant = chosen_variant(request, study)
    standing = keep_fresh(request.user, study, variant)
    if (report := standing.report) is None:
        return waiting_page(request, standing, variant)
    findings = named_findings(report.summary)
    context = reliability_context(findings) | standing_context(standing, variant)
    found = findings.reliability
    if found and found.criteria:
        selection = Selection.of(request, found)
        splits = reverse("reliability_splits", args=[study.slug])
        query = variant_query(variant)

        def address(row: int, column: int) -> str:
            return f"{splits}?{urlencode(query | vars(selection) | {'row': row, 'column': column})}"

        name, counts = findings.names[selection.criterion], selection.counts(found, report)
        context |= {
            "selection": selection,
            "selection_query": urlencode(query | vars(selection)),
            "splits": f"{splits}?{urlencode(query)}{'&' if query else ''}",
            "confusion": plots.confusion_plot(name, counts, address),
            "page": page_of(request, context["against_others"], 25),
        }
    return render(request, "lead/reports/reliability.html", context)


@lead_page(reveals=True)
@require_GET
def splits(request: PageRequest, study: Study) -> HttpResponse:
    variant = chosen_variant(request, study)
    report = stored_report(study, variant, "ratings")
    findings = named_findings(report.summary) if report else Findings()
    if not (report and findings.reliability and findings.reliability.criteria):
        return redirect("reliability", study.slug)
    selection = Selection.of(request, findings.reliability)
    stored = StoredRatings.unpack(report.ratings, selection.criterion)
    table, cell = selection.cross_table(stored), _cell(request)
    page = page_of(request, table.candidates_in(*cell) if cell else table.widest_first(), 15)
    places = stored.locate(np.asarray(page.object_list))
    context: dict[str, Any] = {
        "selection": selection,
        "selection_query": urlencode(variant_query(variant) | vars(selection)),
        "name": findings.names[selection.criterion],
        "cell": cell,
        "page": page,
        "splits": splits_at(study, places, selection.criterion, findings.basis.family),
    }
    return render(request, "lead/reports/splits.html", context)


def _cell(request: PageRequest) -> tuple[int, int] | None:
    scores = {str(score): score for score in SCALE}
    row, column = (scores.get(request.GET.get(side, "")) for side in ("row", "column"))
    return (row, column) if row and column else None
