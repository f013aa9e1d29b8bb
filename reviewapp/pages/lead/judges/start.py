"""The estimate that comes before every run."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from reviewapp.errors import NotFound, Refused
from reviewapp.judges.models import Run
from reviewapp.judges.queries import judge_named, run_numbered
from reviewapp.lab.plans import STARTABLE, Plan, plan_rest, plan_run
from reviewapp.lab.readiness import confirm_one_property, joined_criteria, obstacles
from reviewapp.lab.runs import check_panel
from reviewapp.lab.standing import judge_trust
from reviewapp.lab.tasks import start_runs
from reviewapp.pages.access import PageRequest, lead_page
from reviewapp.pages.forms import refusals_in
from reviewapp.pages.lead.judges.forms import StartForm
from reviewapp.studies.models import Study


# Identities are read only to answer whether the judge would judge itself, and to stratify.
@lead_page(identities=True)
def start(request: PageRequest, study: Study) -> HttpResponse:
    purpose, fresh = request.GET.get("purpose", Run.Purpose.STUDY), "fresh" in request.GET
    if purpose not in STARTABLE:
        raise NotFound(_("There is no such kind of run."))
    judges = [judge_named(name) for name in dict.fromkeys(request.GET.getlist("judge"))]
    blocks = [found for judge in judges for found in obstacles(study, judge, purpose)]
    plans = []
    try:
        check_panel(judges)
        if not blocks:
            plans = [plan_run(study, judge, purpose, fresh=fresh) for judge in judges]
    except Refused as refusal:
        blocks.append(refusal.message)
    return _confirm(request, study, purpose, plans, blocks)


@lead_page(identities=True)
def resume(request: PageRequest, study: Study, number: int) -> HttpResponse:
    run = run_numbered(study, number)
    if run.purpose not in STARTABLE:
        raise Refused(_("Resume this run from the batch, tournament or lab cycle that began it."))
    blocks = obstacles(study, run.version.judge, run.purpose)
    return _confirm(request, study, run.purpose, [] if blocks else [plan_rest(run)], blocks)


def _confirm(
    request: PageRequest, study: Study, purpose: str, plans: list[Plan], blocks: list[str]
) -> HttpResponse:
    joined = {criterion.key: criterion.name for criterion in joined_criteria(study)}
    cap = max((plan.cost.most_calls for plan in plans), default=0) or None
    data = request.POST if request.method == "POST" else None
    form = StartForm(data, joined, initial={"max_calls": cap})
    if form.is_valid():
        with refusals_in(form):
            if joined:
                confirm_one_property(request.user, study, form.cleaned_data["one_property"])
                return redirect(request.get_full_path())
            runs = start_runs(request.user, plans, form.cleaned_data["max_calls"])
            if len(runs) != 1:
                return redirect("judges", study.slug)
            if purpose == Run.Purpose.STUDY:
                return redirect("judge_run", study.slug, runs[0].pk)
            return redirect("judge", study.slug, plans[0].judge.name)
    context = {
        "form": form,
        "purpose": purpose,
        "blocks": list(dict.fromkeys(blocks)),
        "joined": joined,
        "rows": [(plan, judge_trust(plan.judge, study)) for plan in plans],
        "calls": sum(plan.cost.calls for plan in plans),
        "continues": any(plan.continues for plan in plans),
    }
    return render(request, "lead/judges/start.html", context)
