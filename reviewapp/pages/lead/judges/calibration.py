"""One judge: beside the people, at its worst, and over time."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from reviewapp.formats.charts import Cell, Interval, heat_matrix, interval_plot, line_chart
from reviewapp.judges.models import Verdict
from reviewapp.judges.queries import current_version, judge_named, may_change, runs_of
from reviewapp.lab.calibration import is_open, opinions_for, people_missing, reviews_missing
from reviewapp.lab.models import Batch, Calibration
from reviewapp.lab.monitoring import alerts_in, batches_of
from reviewapp.lab.standing import calibrations_for, judge_trust
from reviewapp.lab.trust import USABLE_KAPPA
from reviewapp.method.stats.estimate import Estimate
from reviewapp.pages.access import PageRequest, ask_before_showing, lead_page
from reviewapp.studies.codes import group_code
from reviewapp.studies.models import Group, Study
from reviewapp.studies.queries import independent_in

CHARTED_BATCHES = 60


@lead_page()
@require_GET
def judge(request: PageRequest, study: Study, name: str) -> HttpResponse:
    judge = judge_named(name)
    # Read first: a job that ended after the figures were read would never reload the page.
    latest_run = runs_of(study).filter(version__judge=judge, job__isnull=False).first()
    version, trust = current_version(judge, study), judge_trust(judge, study).shown_to(request.user)
    own = calibrations_for(version, study).filter(run__study=study).first() if version else None
    alerts = list(alerts_in(study).filter(batch__run__version__judge=judge, reviewed_at=None)[:200])
    is_measured_here = (own and own.result) or (
        version and batches_of(version, study).filter(run__study=study).exists()
    )
    if (is_measured_here or alerts) and not request.member.sees_judgements:
        return ask_before_showing(request)
    shown = trust.calibration
    if not (shown or trust.is_withheld) and own and own.result.get("groups"):
        shown = own
    context: dict[str, Any] = {
        "judge": judge,
        "version": version,
        "trust": trust,
        "may_change": may_change(request.user, judge),
        "latest_run": latest_run,
        "pending": _pending(own) if own and own.result and is_open(own) else None,
        "alerts": alerts,
    }
    if shown:
        context |= _figures(shown, is_here=shown.run.study_id == study.pk)
    if version:
        closed = independent_in(request.user)
        batches = batches_of(version, study).exclude(run__study__in=closed)
        latest = batches.exclude(canary__study__in=closed).reverse()[:CHARTED_BATCHES]
        context["charts"] = _drift_charts(list(latest)[::-1])
    return render(request, "lead/judges/judge.html", context)


def _pending(calibration: Calibration) -> dict[str, Any]:
    pairs = calibration.result["split"]
    groups = Group.objects.filter(pk__in=[pair[0] for pair in pairs]).order_by("number")
    opinions = opinions_for(calibration.run)
    return {
        "missing": reviews_missing(calibration.run, opinions),
        "people": people_missing(calibration.run, opinions),
        "sampled": calibration.result["sampled"],
        "split": [group_code(number) for number in groups.values_list("number", flat=True)],
    }


def _figures(calibration: Calibration, *, is_here: bool) -> dict[str, Any]:
    result, rows = calibration.result, []
    for each in result["criteria"]:
        for who, key in ((_("judge"), "kappa"), (_("people"), "people")):
            kappa = Estimate(**each[key])
            label = f"{each['name']}: {who}"
            rows.append(Interval(label, kappa.value, kappa.low, kappa.high, kappa.flagged))
    plot = interval_plot(_("Kappa by criterion"), rows, span=(0, 1), reference=USABLE_KAPPA)
    return {
        "calibration": calibration,
        "result": result,
        "is_here": is_here,
        "plot": mark_safe(plot),
        "matrices": [(c["name"], _matrix(c, result["labels"])) for c in result["criteria"]],
        # Another study's texts are for its own leads.
        "misses": _misses(calibration) if is_here else [],
    }


def _matrix(criterion: dict[str, Any], labels: list[str]) -> str:
    most = max(1, *map(max, criterion["confusion"]))
    cells = [
        [Cell(str(n or ""), n / most * (1 if r == c else -1)) for c, n in enumerate(counts)]
        for r, counts in enumerate(criterion["confusion"])
    ]
    title = _("%s: people in rows, the judge in columns") % criterion["name"]
    return mark_safe(heat_matrix(title, labels, labels, cells))


def _misses(calibration: Calibration) -> list[tuple[dict[str, Any], Verdict]]:
    misses = calibration.result["misses"]
    found = calibration.run.verdicts.filter(group__in={miss["subject"][0] for miss in misses})
    verdicts = {v.subject: v for v in found.select_related("group")}
    return [(miss, verdicts[tuple(miss["subject"])]) for miss in misses]


def _drift_charts(batches: list[Batch]) -> list[tuple[str, str]]:
    readings = [batch.reading or {} for batch in batches]
    steps = [f"{batch.measured_at:%d %b}" for batch in batches]

    def by_criterion(key: str) -> dict[str, list[float | None]]:
        names = dict.fromkeys(name for reading in readings for name in reading[key])
        return {name: [reading[key].get(name) for reading in readings] for name in names}

    measures = {
        "consistency": _("Position consistency"),
        "confidence": _("Mean confidence"),
        "with_previous_run": _("With the previous run"),
        "with_other_judges": _("With other judges"),
    }
    steadiness = {
        label: [reading[key] for reading in readings]
        for key, label in measures.items()
        if any(reading[key] is not None for reading in readings)
    }
    charts = (
        (_("Canary: mean score"), by_criterion("canary_means"), (1, 5)),
        (_("Canary: kappa with people"), by_criterion("kappas"), (0, 1)),
        (_("Batch: mean score"), by_criterion("means"), (1, 5)),
        (_("Steadiness"), steadiness, (0, 1)),
    )
    return [
        (title, mark_safe(line_chart(title, steps, series, span=span)))
        for title, series, span in charts
        if series
    ]
