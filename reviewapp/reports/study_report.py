"""The study report: one HTML file that needs nothing else, and the same figures as JSON."""

from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from reviewapp.accounts.models import User
from reviewapp.lab import reporting as judge_reporting
from reviewapp.reports import plots
from reviewapp.reports.as_json import Json, report_json
from reviewapp.reports.display import reliability_context, results_context
from reviewapp.reports.exports.judgements import Judgements
from reviewapp.reports.findings import Findings
from reviewapp.reports.group_details import group_details
from reviewapp.reports.methods import methods_paragraph
from reviewapp.reports.models import Report
from reviewapp.reports.queries import is_up_to_date, named_findings
from reviewapp.reviews.labels import DECISIONS
from reviewapp.rubrics.models import RubricVersion
from reviewapp.studies.models import Study
from reviewapp.votes import reporting as tournament_reporting

STYLE_SHEETS = ("css/base.css", "css/components.css", "css/reports.css")
MOST_COMPARISONS = 300


def _other_sections(study: Study, reader: User) -> dict[str, dict[str, Any]]:
    """Template to its `section`. A section may add a sentence, `methods`, to that paragraph."""
    return {
        "reports/sections/tournaments.html": tournament_reporting.report_context(study),
        "reports/sections/judges.html": judge_reporting.report_context(study, reader),
    }


def study_json(study: Study, report: Report) -> Json:
    document = report_json(named_findings(report.findings), judge_reporting.judges_json(study))
    if report.has_systems:
        document["systems"] = document["systems"] or {}
    return document | {"up_to_date": is_up_to_date(report, study)}


def report_style() -> str:
    return "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLE_SHEETS)


def study_html(study: Study, report: Report, reader: User, *, names: bool = False) -> str:
    """It is made to be passed on, so evaluators have pseudonyms unless `names` is asked for."""
    findings, people = Findings.loads(report.summary), _people(study, names)
    findings.rename_evaluators({str(pk): name for pk, name in people.items()})
    if not is_up_to_date(report, study):
        findings.notes.append(_("The study has changed since these figures were worked out."))
    sections = _other_sections(study, reader)
    methods = [section.get("methods", "") for section in sections.values()]
    context = reliability_context(findings) | {
        "study": study,
        "report": report,
        "style": report_style(),
        "methods": " ".join(filter(None, [methods_paragraph(findings), *methods])),
        "sections": sections,
        "confusions": plots.confusion_plots(findings),
    }
    if results := findings.results:
        context |= results_context(results)
        context["comparisons"] = [(c, c.total) for c in results.comparisons[:MOST_COMPARISONS]]
    if not study.is_pairwise:
        context |= _scored_parts(study, findings, people)
    return render_to_string("reports/study.html", context)


def _scored_parts(study: Study, findings: Findings, people: dict[int, str]) -> dict[str, Any]:
    basis = findings.basis
    rubric = RubricVersion.objects.get(study_id=study.pk, number=basis.rubric_number).rubric
    return {
        "rubric": rubric,
        "weights": {key: float(weight) for key, weight in rubric.weights.items()},
        "decisions": {key: str(label) for key, label in DECISIONS.items()},
        "groups": group_details(study, rubric, basis.family, people),
    }


def _people(study: Study, names: bool) -> dict[int, str]:
    """Under the same pseudonyms as in the study's exports."""
    label = Judgements(study, names=names).label
    return {pk: label(pk) for pk in study.members.values_list("user", flat=True)}
