"""The Data tab: the study's groups as evaluators get them, and the imports that brought them."""

from django.db.models import QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reviewapp.accounts.models import User
from reviewapp.identity.mask_review import masked_candidates
from reviewapp.identity.models import Import
from reviewapp.identity.queries import system_names
from reviewapp.identity.undoing import latest_import
from reviewapp.identity.uploads import imports_of
from reviewapp.jobs.models import Job
from reviewapp.leading.unimporting import latest_ratings, undo_any_import
from reviewapp.method.outcomes import Status
from reviewapp.pages.access import PageRequest, lead_page
from reviewapp.pages.paging import page_of
from reviewapp.reviews.queries import outcomes_of
from reviewapp.studies.codes import group_code, group_number, turn_number
from reviewapp.studies.models import Group, Study
from reviewapp.studies.queries import group_with_code, groups_of

IMPORTS_SHOWN = 20


@lead_page(identities=True)
def overview(request: PageRequest, study: Study) -> HttpResponse:
    imports = list(imports_of(study)[:IMPORTS_SHOWN])
    jobs = Job.objects.in_bulk([batch.job_id for batch in imports if batch.job_id])
    people = User.objects.in_bulk({batch.actor_id for batch in imports})
    latest = latest_import(study)
    undoable = (latest and latest.pk, latest_ratings(study))
    systems = len(system_names(study))
    context = {
        "candidates": groups_of(study).aggregate(count=Sum("size"))["count"] or 0,
        "systems": systems,
        "awaits_rival": systems == 1 and study.decides and not study.is_unblinded,
        "invalid": outcomes_of(study).filter(status=Status.INVALID).count(),
        "masked": masked_candidates(study).count(),
        "page": page_of(request, _chosen_groups(request, study)),
        "search": request.GET.get("search", ""),
        "show": request.GET.get("show", ""),
        # Only counts are taken from an import: its summary names systems and files.
        "imports": [
            {
                "number": batch.pk,
                "kind": batch.kind,
                "state": batch.state,
                "time": batch.created_at,
                "person": people[batch.actor_id].username,
                "is_own": batch.actor_id == request.user.pk and batch.kind != Import.Kind.COPY,
                "candidates": (batch.summary or {}).get("candidates", 0),
                "job": jobs.get(batch.job_id or 0),
                "can_undo": batch.pk in undoable,
            }
            for batch in imports
        ],
    }
    return render(request, "lead/data/overview.html", context)


def _chosen_groups(request: PageRequest, study: Study) -> QuerySet[Group]:
    groups = groups_of(study).only("number", "size", "invalid_reason", "excerpt", "tags", "media")
    if request.GET.get("show") == "invalid":
        groups = groups.filter(pk__in=outcomes_of(study).filter(status=Status.INVALID).values("pk"))
    elif request.GET.get("show") == "masked":
        groups = groups.filter(pk__in=masked_candidates(study).values("group_id"))
    search = request.GET.get("search", "").replace("\0", "").strip()[:160]
    if number := group_number(search.upper()):
        groups = groups.filter(number=number)
    elif number := turn_number(search.upper()):
        groups = groups.filter(assignments=number)
    elif search:
        groups = groups.filter(excerpt__icontains=search)
    return groups.order_by("number")


@lead_page()
def group(request: PageRequest, study: Study, code: str) -> HttpResponse:
    shown = group_with_code(study, code)
    candidates = list(shown.candidates.order_by("number"))
    context = {
        "group": shown,
        "candidates": candidates,
        "cards": [(candidate, None, None) for candidate in candidates],  # no reviews, no verdict
        "previous": group_code(shown.number - 1) if shown.number > 1 else "",
        "next": group_code(shown.number + 1) if shown.number < study.last_group else "",
    }
    return render(request, "lead/data/group.html", context)


@lead_page(identities=True)
@require_POST
def undo(request: PageRequest, study: Study, number: int) -> HttpResponse:
    undo_any_import(request.user, study, number, request.POST.get("reason", ""))
    return redirect("data", study.slug)
