"""`{% load long_tables %}`: cells that come in thousands, too many for a template's loops."""

from html import escape
from urllib.parse import urlencode

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from reviewapp.method.stats.pairs import PairAgreement
from reviewapp.reports.display import PeopleRow
from reviewapp.reports.figures import written
from reviewapp.reports.group_details import Given, GroupDetails, ScoreRow
from reviewapp.reports.templatetags.figures import figure
from reviewapp.reviews.labels import DECISIONS, VERDICTS
from reviewapp.reviews.models import Outcome

register = template.Library()


@register.filter
def kappa_cells(row: PeopleRow, splits: str) -> SafeString:
    """`splits` starts the address of the candidates behind a figure, if cells are to be links."""
    same, below = escape(_("same")), escape(_("below 0.60"))
    sides = dict(zip(("first", "second"), [*row.evaluators, ""], strict=False))

    def cell(key: str, pair: PairAgreement | None) -> str:
        if pair is None:
            return '<td class="muted">–</td>'
        kappa: str = figure(pair.kappa)
        if splits:
            address = escape(splits + urlencode({"criterion": key} | sides))
            kappa = f'<a class="plain" href="{address}">{kappa}</a>'
        note = f"{written(pair.exact, 'share')} {same} · n={pair.kappa.prompts:,}"
        if not pair.kappa.flagged:
            return f"<td>{kappa}<small>{note}</small></td>"
        mark = f'<span aria-hidden="true"> ▼</span><span class="sr-only">, {below}</span>'
        return f'<td class="flagged">{kappa}<small>{note}{mark}</small></td>'

    return SafeString("".join(cell(key, pair) for key, pair in row.by_criterion.items()))


@register.filter
def group_parts(
    groups: list[GroupDetails], criteria: list[str]
) -> list[tuple[Outcome, SafeString, SafeString]]:
    """Each group's outcome, the line that states it, and its reviews."""
    decisions = {key: escape(str(label)) for key, label in DECISIONS.items()}
    verdicts = {key: escape(str(label)) for key, label in VERDICTS.items()}
    won = _("Winner %(winner)s.")
    calculated = _("Calculated order %(order)s; margin %(margin)s, %(confidence)s confidence.")
    headings = (
        f'<th scope="col">{escape(_("Candidate"))}</th>'
        f'<th scope="col" class="who">{escape(_("Evaluator"))}</th>'
    ) + "".join(f'<th scope="col">{escape(name)}</th>' for name in criteria)
    reasons = f'<th scope="col">{escape(_("Reasons"))}</th>'

    def standing(outcome: Outcome) -> SafeString:
        html = f'<span class="pill">{escape(outcome.status)}</span>'
        if outcome.winner:
            html += " " + escape(won % {"winner": outcome.winner})
        if outcome.confidence:
            words = vars(outcome) | {"order": ", ".join(outcome.calculated_order)}
            html += f' <span class="muted">{escape(calculated % words)}</span>'
        return SafeString(f"<p>{html}</p>")

    def reviews(group: GroupDetails) -> SafeString:
        html = "".join(_decision(review, decisions[review.decision]) for review in group.decisions)
        if group.candidates:
            html += (
                f'<div class="scroll" tabindex="0" role="group" aria-label="{group.outcome.code}">'
                '<table class="table small">'
                f"<thead><tr>{headings}{reasons if group.has_reasons else ''}</tr></thead>"
                f"<tbody>{_score_rows(group, verdicts)}</tbody></table></div>"
            )
        return SafeString(html)

    return [(group.outcome, standing(group.outcome), reviews(group)) for group in groups]


def _decision(review: Given, label: str) -> str:
    said = f"{label} {escape(review.winner)}".rstrip()
    if review.rationale:
        said += f'. <span class="written">{escape(review.rationale)}</span>'
    return f"<p><strong>{escape(review.evaluator)}:</strong> {said}</p>"


def _score_rows(group: GroupDetails, verdicts: dict[str, str]) -> str:
    def candidate(code: str, score: float | None, verdict: str, rows: list[ScoreRow]) -> str:
        total = "" if score is None else f" · {written(score, 'points')}"
        cells = "</tr><tr>".join([_score_cells(row, group.has_reasons) for row in rows])
        return (
            f'<tr><th scope="row" rowspan="{len(rows)}">{code}{total} '
            f'<span class="pill">{verdicts[verdict]}</span></th>{cells}</tr>\n'
        )

    return "".join(candidate(*each) for each in group.candidates)


def _score_cells(row: ScoreRow, with_reasons: bool) -> str:
    scores = "</td><td>".join([str(score or "–") for score in row.scores])
    html = f'<td class="who">{escape(row.evaluator)}</td><td>{scores}</td>'
    if not with_reasons:
        return html
    reasons = "".join(
        f'<p><strong>{escape(name)}:</strong> <span class="written">{escape(text)}</span></p>'
        for name, text in row.reasons
    )
    return f'{html}<td class="reasons">{reasons}</td>'
