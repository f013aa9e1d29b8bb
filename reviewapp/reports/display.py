"""The findings arranged for the templates that pages and the printed report share."""

from dataclasses import dataclass
from typing import Any

from reviewapp.formats.charts import Interval, interval_bar, interval_span
from reviewapp.method.stats.bias import follows_length, is_out_of_step
from reviewapp.method.stats.bootstrap import RESAMPLES
from reviewapp.method.stats.estimate import AGREEMENT_THRESHOLD, Estimate
from reviewapp.method.stats.pairs import PairAgreement
from reviewapp.method.stats.reliability import Reliability
from reviewapp.method.stats.results import Results
from reviewapp.reports import advice, plots
from reviewapp.reports.findings import Findings
from reviewapp.reports.verdict import verdict_of

Context = dict[str, Any]


@dataclass
class PeopleRow:
    evaluators: list[str]
    by_criterion: dict[str, PairAgreement | None]
    severity: Estimate

    @property
    def lowest(self) -> tuple[bool, float]:
        kappas = [pair.kappa for pair in self.by_criterion.values() if pair]
        values = [kappa.value for kappa in kappas if kappa.value is not None]
        return not any(kappa.flagged for kappa in kappas), min(values, default=1)


def bars(
    rows: list[Interval],
    span: tuple[float, float] | None = None,
    reference: float | None = None,
    width: int = 260,
) -> Context:
    low, high = interval_span(rows, span, reference)
    drawn = [interval_bar(row, (low, high), reference, width) for row in rows]
    return {"drawn": drawn, "low": low, "high": high}


def reliability_context(findings: Findings) -> Context:
    found = findings.reliability
    context = {
        "findings": findings,
        "reliability": found,
        "caveats": advice.caveats(findings),
        "follows_length": follows_length(findings.length),
        "has_checks": bool(
            findings.positions or findings.length.prompts or (found and found.severity)
        ),
        "resamples": RESAMPLES,
        "splits": "",  # a page that can open the candidates behind a figure gives their address
    }
    if found is None:
        return context | {"why_missing": advice.why_missing(findings)}
    axis = bars(plots.agreement_rows(findings), (0, 1), AGREEMENT_THRESHOLD)
    offsets = [(name, each) for name, each in found.severity.items() if each.value is not None]
    offsets.sort(key=lambda named: named[1].value or 0)
    return context | {
        "headline": advice.headline(found),
        "advice": advice.advice_for(findings),
        "axis": axis,
        "criteria": [
            (key, findings.names[key], criterion, bar)
            for (key, criterion), bar in zip(found.criteria.items(), axis["drawn"], strict=False)
        ],
        "led_by_alpha": any(criterion.led_by_alpha for criterion in found.criteria.values()),
        "pairs": _people(found, "pairs"),
        "against_others": _people(found, "against_others") if found.is_crowd else [],
        "extremes": [(n, each, is_out_of_step(each)) for n, each in offsets[:1] + offsets[1:][-1:]],
        "one_score": [findings.names[k] for k, c in found.criteria.items() if c.has_one_score],
    }


def _people(found: Reliability, kind: str) -> list[PeopleRow]:
    """Flagged ones first."""
    rows: dict[tuple[str, ...], PeopleRow] = {}
    for key, criterion in found.criteria.items():
        for pair in getattr(criterion, kind):
            who = tuple(pair.evaluators)
            if who not in rows:
                severity = found.severity.get(who[0], Estimate())
                rows[who] = PeopleRow(pair.evaluators, dict.fromkeys(found.criteria), severity)
            rows[who].by_criterion[key] = pair
    return sorted(rows.values(), key=lambda row: row.lowest)


def results_context(results: Results) -> Context:
    axis = bars(plots.ranking_rows(results), width=380)
    # Without scores, only systems that a chain of votes connects can be ranked together.
    sets = [0 if results.scored else system.component for system in results.systems]
    values = [results.headline(system).value for system in results.systems]
    standings = list(zip(sets, values, strict=True))
    ranks = [
        None if value is None else 1 + sum(s == own and (v or 0) > value for s, v in standings)
        for own, value in standings
    ]
    return {
        "results": results,
        "verdict": verdict_of(results),
        "ranking_axis": axis,
        "ranking": list(zip(ranks, results.systems, axis["drawn"], strict=True)),
        "is_disconnected": len({system.component for system in results.systems} - {None}) > 1,
        "head_to_head": plots.head_to_head(results) if results.comparisons else "",
        "in_matrix": plots.SYSTEMS_IN_MATRIX,
    }
