from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviewapp.errors import Refused
from reviewapp.lab import cycle_rules
from reviewapp.lab.cycle_stages import critiques, last_turn
from reviewapp.lab.cycles import (
    carry_on,
    cycle_numbered,
    cycles_of,
    settle_rubric,
    start_cycle,
    submit_revisions,
)
from reviewapp.lab.models import Cycle
from reviewapp.lab.roles import ROLES, filler_of, fillers_for
from reviewapp.pages.access import PageRequest, ask_before_showing, lead_page
from reviewapp.pages.forms import refusals_in
from reviewapp.pages.lead.judges.forms import CycleForm
from reviewapp.pages.paging import page_of
from reviewapp.studies.models import Study
from reviewapp.studies.queries import group_with_code

Stage = Cycle.Stage
ROLE_AT = dict(zip(Stage.values, (*ROLES, "professor"), strict=False))


# Identities are read only to answer whether a judge would judge itself, and to add revisions.
@lead_page(identities=True)
def cycles(request: PageRequest, study: Study) -> HttpResponse:
    page = page_of(request, cycles_of(study))
    if any(each.results for each in page) and not request.member.sees_judgements:
        return ask_before_showing(request)
    initial = {"group": request.GET.get("group", "")}
    form = CycleForm(request.POST or None, list(fillers_for(study)), initial=initial)
    if form.is_valid():
        with refusals_in(form):
            chosen = form.cleaned_data
            group = group_with_code(study, chosen["group"].upper())
            cycle = start_cycle(
                request.user, study, group, chosen, drafts_rubric=chosen["drafts_rubric"]
            )
            return redirect("lab_cycle", study.slug, cycle.pk)
    return render(request, "lead/judges/lab.html", {"form": form, "page": page})


@lead_page(reveals=True, identities=True)
def cycle(request: PageRequest, study: Study, number: int) -> HttpResponse:
    cycle = cycle_numbered(study, number)
    if request.method == "POST":
        try:
            _act(request, cycle)
            return redirect("lab_cycle", study.slug, number)
        except Refused as refusal:  # Shown here, so that typed revisions are kept.
            messages.error(request, refusal.message)
    fillers = {role: filler_of(cycle, role) for role in ROLES}
    role = ROLE_AT.get(cycle.stage, "")
    context = {
        "cycle": cycle,
        "steps": [
            {
                "number": n,
                "label": Stage(n).label,
                "filler": fillers[role],
                "run": cycle.runs.get(str(n)),
            }
            for n, role in ROLE_AT.items()
        ],
        "person": fillers[role] if "person" in cycle.roles.get(role, ()) else None,
        "is_busy": bool(cycle.job and cycle.job.is_active),
        # Held back until then, as the lead who is looking may be the reviewer.
        "cards": _cards(request, cycle) if cycle.stage > Stage.REVIEW else [],
    }
    return render(request, "lead/judges/cycle.html", context)


def _act(request: PageRequest, cycle: Cycle) -> None:
    action = request.POST.get("action")
    if action in ("adopt", "keep"):
        settle_rubric(request.user, cycle, adopt=action == "adopt")
    elif action == "revise":
        texts = {code: request.POST[code] for code in cycle.group.codes if code in request.POST}
        submit_revisions(request.user, cycle, texts)
    else:
        carry_on(request.user, cycle)


def _cards(request: PageRequest, cycle: Cycle) -> list[dict[str, Any]]:
    rubric, short = cycle.rubric_version.rubric, critiques(cycle)
    postdoc, reviewer = cycle.scores["postdoc"], cycle.scores["reviewer"]
    flags = cycle_rules.disagreements(rubric, postdoc, reviewer)
    return [
        {
            "candidate": candidate,
            "rows": [
                (
                    rubric.by_key[key].name,
                    score,
                    reviewer.get(code, {}).get(key),
                    (code, key) in flags,
                )
                for key, score in postdoc[code].items()
            ],
            "critiques": short.get(code),
            "result": cycle.results.get(code),
            "text": request.POST.get(code, last_turn(candidate.output)),
        }
        for candidate in cycle.group.candidates.order_by("number")
        for code in [candidate.code]
    ]
