from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_GET

from reviewapp.errors import Refused
from reviewapp.jobs.queries import jobs_of
from reviewapp.leading.bulk_rulings import BATCH, bulk_counts, rule_in_batches, rule_on_many
from reviewapp.pages.access import PageRequest, lead_page
from reviewapp.pages.lead.decisions.selecting import VIEWS, SelectionForm, selection_of
from reviewapp.pages.lead.study.settings import pending_context
from reviewapp.pages.paging import page_of
from reviewapp.reviews.lead_queue import attention_counts, attention_levels, selected
from reviewapp.reviews.rulings import rule_on_batch
from reviewapp.studies.models import Group, Study

ALWAYS_OFFERED = ("attention", "all")


@lead_page(reveals=True)
@require_GET
def decisions(request: PageRequest, study: Study) -> HttpResponse:
    if study.is_pairwise:
        return redirect("pairs", study.slug)
    form = SelectionForm(request.GET)
    selection, by_level = form.selection(), attention_counts(study)
    counts = {view: sum(by_level[n] for n in attention_levels(study, view)) for view in VIEWS}
    page = page_of(request, selected(study, selection))
    outcomes = list(page.object_list.prefetch_related("ruling"))  # type: ignore[attr-defined]
    groups = Group.objects.filter(pk__in=[outcome.pk for outcome in outcomes])
    context = {
        "form": form,
        "selection": selection,
        "counts": counts,
        "views": [
            (view, label, counts[view])
            for view, label in VIEWS.items()
            if counts[view] or view in (*ALWAYS_OFFERED, selection.view)
        ],
        "page": page,
        "outcomes": outcomes,
        "excerpts": dict(groups.values_list("pk", "excerpt")),
        "job": jobs_of(rule_in_batches, study).first(),
        "open_discussions": study.discussions.filter(is_open=True).count(),
        **pending_context(study),
    }
    return render(request, "lead/decisions/queue.html", context)


@lead_page(reveals=True)
def many(request: PageRequest, study: Study) -> HttpResponse:
    """Says what ruling on all that the filter lists would do; or does it, or on ticked groups."""
    selection = selection_of(request)
    if request.method != "POST":
        context = {
            "label": VIEWS[selection.view],
            "selection": selection,
            **bulk_counts(study, selection),
        }
        return render(request, "lead/decisions/many.html", context)
    action = request.POST.get("action", "")
    if action not in ("confirm", "accept", "confirm-all", "accept-all"):
        raise Refused(_("Choose whether to confirm or to accept."))
    confirms = action.startswith("confirm")
    if action.endswith("-all"):
        ruled = rule_on_many(request.user, study, selection, confirms=confirms)
        if isinstance(ruled, int):
            _report(request, ruled, 0)
    else:
        seen = _ticked(request)
        ruled = rule_on_batch(request.user, study, seen, confirms=confirms)
        _report(request, ruled, len(seen) - ruled)
    return redirect(f"{reverse('decisions', args=[study.slug])}?{request.GET.urlencode()}")


def _ticked(request: PageRequest) -> dict[int, int]:
    """Each box holds an outcome's id and the version that was listed."""
    boxes = [box.partition(":") for box in request.POST.getlist("outcome")[:BATCH]]
    try:
        seen = {int(pk[:18]): int(version) for pk, _colon, version in boxes}
    except ValueError:
        seen = {}
    if not seen:
        raise Refused(_("Tick at least one group."))
    return seen


def _report(request: PageRequest, ruled: int, left: int) -> None:
    if ruled or not left:
        done = ngettext("%s group is settled.", "%s groups are settled.", ruled)
        messages.success(request, done % ruled)
    if left:
        why = _("Left as they were: %s. They changed since you looked, or need their own ruling.")
        messages.warning(request, why % left)
