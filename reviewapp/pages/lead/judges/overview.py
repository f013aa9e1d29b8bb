from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from reviewapp.judges.providers import SETTINGS, is_configured
from reviewapp.judges.queries import runs_of
from reviewapp.lab.domains import mark_new_domain
from reviewapp.lab.gate import latest_gate
from reviewapp.lab.monitoring import alerts_in, mark_reviewed
from reviewapp.lab.panels import model_agreement
from reviewapp.lab.standing import has_calibration_figures, main_runs, standings
from reviewapp.pages.access import PageRequest, ask_before_showing, lead_page
from reviewapp.pages.paging import page_of
from reviewapp.studies.models import Study


@lead_page()
@require_GET
def judges(request: PageRequest, study: Study) -> HttpResponse:
    page = page_of(request, runs_of(study), 15)
    active = [run.job for run in page if run.job and run.job.is_active]  # before what they write
    latest = main_runs(study)
    trusts = standings(study, request.user)
    rows = [{"judge": j, "trust": trust, "run": latest.get(j.name)} for j, trust in trusts.items()]
    statuses = [trust.status for trust in trusts.values()]
    context = {
        "rows": rows,
        "gating": statuses.count("gating"),
        "advisory": statuses.count("advisory"),
        "has_provider": any(map(is_configured, SETTINGS)),
        "alerts": list(alerts_in(study).filter(reviewed_at=None)[:200]),
        "agreement": model_agreement(study),
        "gate": latest_gate(study),
        "page": page,
        "jobs": active,
    }
    reveals = context["alerts"] or context["agreement"] or has_calibration_figures(study)
    if reveals and not request.member.sees_judgements:
        return ask_before_showing(request)
    return render(request, "lead/judges/overview.html", context)


@lead_page()
@require_POST
def new_domain(request: PageRequest, study: Study) -> HttpResponse:
    mark_new_domain(request.user, study)
    messages.success(request, _("Judges must now be calibrated on this study's own data."))
    return redirect("judges", study.slug)


@lead_page()
@require_POST
def alerts_reviewed(request: PageRequest, study: Study, number: int) -> HttpResponse:
    mark_reviewed(request.user, study, number)
    return redirect("judges", study.slug)
