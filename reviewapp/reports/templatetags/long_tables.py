"""`{% load long_tables %}`: cells that come in thousands, too many for a template's loops."""

from html import escape
from urllib.parse import urlencode

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from reviewapp.method.stats.pairs import PairAgreement
from reviewapp.reports.display import PeopleRow
from reviewapp.reports.figures import written
from reviewapp.reports.group_details import GroupDetails, ScoreRow
from reviewapp.reports.templatetags.figures import figure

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
def heading_cells(names: list[str]) -> SafeString:
    return SafeString("".join(f'<th scope="col">{escape(name)}</th>' for name in names))


@register.filter
def score_rows(group: GroupDetails, verdicts: dict[str, str]) -> SafeString:
    def candidate(code: str, score: float | None, verdict: str, rows: list[ScoreRow]) -> str:
        total = "" if score is None else f" · {written(score, 'points')}"
        cells = "</tr><tr>".join(_score_cells(row, group.has_reasons) for row in rows)
        return (
            f'<tr><th scope="row" rowspan="{len(rows)}">{code}{total} '
            f'<span class="pill">{escape(verdicts[verdict])}</span></th>{cells}</tr>\n'
        )

    return SafeString("".join(candidate(*each) for each in group.candidates))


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
