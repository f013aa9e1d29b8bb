"""Template tags that every page can use."""

from typing import Any, NamedTuple

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from reviewapp.formats.content import Content
from reviewapp.formats.markup import render_content
from reviewapp.method.decisions import NO_DECISION
from reviewapp.pages.access import PageRequest
from reviewapp.reviews.labels import DECISIONS, VERDICTS
from reviewapp.reviews.models import Outcome
from reviewapp.reviews.queries import outcomes_of

register = template.Library()

# A page is under the tab that its address names, unless that word is listed here.
TAB_OF_SECTION = {
    "": "overview",
    "audit": "study_audit",
    "checks": "team",
    "delete": "settings",
    "discussions": "decisions",
    "imports": "data",
    "report": "results",
    "tournaments": "decisions",
}


class Tab(NamedTuple):
    label: str
    address: str
    is_current: bool
    disputes: int


@register.filter
def markup(content: Content) -> SafeString:
    return mark_safe(render_content(content))


@register.filter
def item(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.filter
def decision_label(decision: str) -> str:
    return str(DECISIONS.get(decision, DECISIONS[NO_DECISION]))


@register.filter
def verdict_label(verdict: str) -> str:
    return str(VERDICTS[verdict])


@register.inclusion_tag("components/study_tabs.html")
def study_tabs(request: PageRequest) -> dict[str, Any]:
    member, study = request.member, request.member.study
    labels = {"overview": _("Overview")}
    if study.is_pairwise:
        labels["pairs"] = _("Pairs")
    else:
        labels["decisions"] = _("Decisions")
    labels |= {
        "reliability": _("Reliability"),
        "results": _("Results"),
        "judges": _("Judges"),
        "data": _("Data"),
    }
    if not study.is_pairwise:
        labels["rubric"] = _("Rubric")
    labels |= {"team": _("Team"), "settings": _("Settings")}
    if member.user.is_admin:
        labels |= {"exports": _("Export"), "study_audit": _("Audit")}
        if not study.is_unblinded:
            labels["unblind"] = _("Unblind")
    counts = {}
    if not member.is_independent:  # the number of disputes is an agreement figure
        counts["decisions"] = outcomes_of(study).filter(attention=Outcome.Attention.DISPUTE).count()
    section = request.path_info.removeprefix(f"/s/{study.slug}").split("/")[1]
    current = TAB_OF_SECTION.get(section, section)
    tabs = [
        Tab(label, reverse(name, args=[study.slug]), name == current, counts.get(name, 0))
        for name, label in labels.items()
    ]
    return {"tabs": tabs}
