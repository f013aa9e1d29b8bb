"""An evaluator's own reviews and unfinished work in one study."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from reviewapp.pages.access import PageRequest, evaluator_page
from reviewapp.pages.paging import page_of
from reviewapp.reviews.models import Assignment
from reviewapp.reviews.workload import own_assignments
from reviewapp.studies.codes import group_code, turn_code
from reviewapp.studies.models import Study

State = Assignment.State


@evaluator_page()
@require_GET
def own_reviews(request: PageRequest, study: Study) -> HttpResponse:
    filters = {
        "submitted": (_("Submitted"), [State.SUBMITTED], Q()),
        "sent_back": (_("Sent back"), [State.SENT_BACK], Q()),
        "unfinished": (
            _("Unfinished"),
            [State.RESERVED, State.LAPSED, State.SKIPPED],
            ~Q(state=State.LAPSED, draft={}),
        ),
    }
    shown = request.GET.get("show", "")
    shown = shown if shown in filters else "submitted"
    _label, states, condition = filters[shown]
    assignments = own_assignments(request.member, *states).filter(condition)
    page = page_of(request, assignments.values_list("pk", flat=True))
    rows = (
        Assignment.objects.filter(pk__in=list(page))
        .order_by("-pk")
        .values(
            "pk",
            "hides_code",
            "state",
            "touched_at",
            "draft",
            number=F("group__number"),
            excerpt=F("group__excerpt"),
            decision=F("latest__decision"),
            winner=F("latest__winner"),
        )
    )
    context = {
        "page": page,
        "rows": [{**row, "code": _code(row)} for row in rows],
        "filters": {name: label for name, (label, *_rest) in filters.items()},
        "shown": shown,
    }
    return render(request, "evaluator/history.html", context)


def _code(row: Mapping[str, Any]) -> str:
    return turn_code(row["pk"]) if row["hides_code"] else group_code(row["number"])
