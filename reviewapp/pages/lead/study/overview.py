from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from reviewapp.lab.gate import latest_gate
from reviewapp.leading.progress import progress_of
from reviewapp.pages.access import PageRequest, lead_page
from reviewapp.pages.lead.study.attention import about_judgements, about_the_work
from reviewapp.pages.lead.study.settings import pending_context
from reviewapp.rubrics.queries import advice_for
from reviewapp.studies.invitations import live_invitations
from reviewapp.studies.models import Member, Study
from reviewapp.studies.queries import groups_of

BUSIEST_SHOWN = 8


@lead_page()
@require_GET
def overview(request: PageRequest, study: Study) -> HttpResponse:
    members = list(study.members.select_related("user").order_by("-reviews_done", "pk"))
    team = [member for member in members if member.role != Member.Role.NONE]
    progress = progress_of(study, members)
    context: dict[str, Any] = {"progress": progress, "team": team, **pending_context(study)}
    if study.state == Study.State.DRAFT:
        context |= {
            "advice": [] if study.is_pairwise else advice_for(study.current_version),
            "groups": groups_of(study).count() - progress.invalid,
            "invitations": live_invitations().filter(study=study).count(),
        }
        return render(request, "lead/study/checklist.html", context)
    context["gate"] = latest_gate(study)
    if context["gate"] and not progress.reviews_made:
        return render(request, "lead/study/gated.html", context)
    items = list(about_the_work(study, members, progress))
    if request.member.sees_judgements:
        items = [*about_judgements(study), *items]
    busiest = [m for m in members if m.reviews_done and not m.is_set_aside][:BUSIEST_SHOWN]
    has_company = any(member.user_id != request.user.pk for member in members)
    context |= {
        "items": items,
        "busiest": busiest,
        "hides_judgements": has_company and not request.member.sees_judgements,
    }
    return render(request, "lead/study/overview.html", context)
