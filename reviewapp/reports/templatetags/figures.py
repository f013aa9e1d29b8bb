"""`{% load figures %}`: estimates in tables."""

from html import escape

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import ngettext

from reviewapp.method.stats.estimate import Estimate
from reviewapp.reports import figures

register = template.Library()
for formatter in (
    figures.written,
    figures.with_interval,
    figures.p_value,
    figures.agreement_label,
    figures.evidence_label,
):
    register.filter(formatter)


@register.filter
def figure(estimate: Estimate, kind: str = "coefficient") -> SafeString:
    """The value, and its interval in small type."""
    if not estimate.prompts:
        return SafeString('<span class="muted">–</span>')
    value, ends = figures.written(estimate.value, kind), figures.bounds(estimate, kind)
    return SafeString(
        f'<span class="figure"><span>{escape(value)}</span> <small>{escape(ends)}</small></span>'
    )


@register.filter
def sample(estimate: Estimate, kind: str = "coefficient") -> str:
    """The interval and the n of a value that stands elsewhere."""
    prompts = ngettext("%s prompt", "%s prompts", estimate.prompts) % f"{estimate.prompts:,}"
    return " · ".join(filter(None, [figures.bounds(estimate, kind), prompts]))
