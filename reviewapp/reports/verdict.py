"""The results in one sentence, which claims no more than the corrected tests allow."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviewapp.method.stats.comparison import Difference
from reviewapp.method.stats.estimate import MIN_PROMPTS
from reviewapp.method.stats.results import Results
from reviewapp.reports.figures import bounds, evidence_label, p_value, written


@dataclass
class Verdict:
    conclusive: bool
    leader: str
    rival: str | None  # the closest: the best ranked that the leader has not been shown to beat
    prompts_needed: int | None
    sentence: str
    detail: str = ""


def verdict_of(results: Results) -> Verdict:
    leader = results.leader
    others = [system.name for system in results.systems if system.name != leader]
    if not others:
        return Verdict(False, leader, None, None, _("%s is the only system") % leader)
    against = {name: results.between(leader, name) for name in others}
    unbeaten = [n for n, met in against.items() if met is None or met.total.verdict != "better"]
    rival = (unbeaten or others)[0]
    words = {"leader": leader, "rival": rival, "count": len(others)}
    met = against[rival]
    if met is None:
        sentence = _("Inconclusive: %(leader)s leads, but was never compared with %(rival)s")
        detail = _("A test needs the two side by side on at least %s prompts.") % MIN_PROMPTS
        return Verdict(False, leader, rival, None, sentence % words, detail)
    detail = _evidence(met.total, results.scored, words)
    if not results.scored:
        won, lost, tied = (f"{count:,}" for count in met.won_lost_drawn)
        record = _("It won %(won)s, lost %(lost)s and tied %(tied)s of their games.")
        detail += " " + record % {"won": won, "lost": lost, "tied": tied}
    if not unbeaten:
        sentence = ngettext(
            "%(leader)s is better than %(rival)s",
            "%(leader)s is better than each of the %(count)s other systems",
            len(others),
        )
        return Verdict(True, leader, rival, None, sentence % words, detail)
    if beaten := len(others) - len(unbeaten):
        detail += " " + _("It does beat %(beaten)s of the %(count)s others.") % (
            words | {"beaten": beaten}
        )
    sentence = _inconclusive(met.total, words)
    return Verdict(False, leader, rival, met.total.prompts_needed, sentence, detail)


def _inconclusive(difference: Difference, words: dict[str, object]) -> str:
    needed = difference.prompts_needed
    if needed is None:
        return _("Inconclusive: no difference shows between %(leader)s and %(rival)s") % words
    sentence = ngettext(
        "Inconclusive: telling %(leader)s from %(rival)s needs about %(needed)s more prompt",
        "Inconclusive: telling %(leader)s from %(rival)s needs about %(needed)s more prompts",
        needed,
    )
    return sentence % (words | {"needed": f"{needed:,}"})


def _evidence(difference: Difference, scored: bool, words: dict[str, object]) -> str:
    estimate = difference.estimate
    words = words | {
        "gap": written(estimate.value, "gap"),
        "unit": _("points") if scored else _("points of win rate"),
        "prompts": f"{estimate.prompts:,}",
    }
    text = ngettext(
        "%(leader)s against %(rival)s: %(gap)s %(unit)s on %(prompts)s shared prompt",
        "%(leader)s against %(rival)s: %(gap)s %(unit)s on %(prompts)s shared prompts",
        estimate.prompts,
    )
    if estimate.prompts < MIN_PROMPTS:
        return text % words + _("; a test needs at least %s.") % MIN_PROMPTS
    parts = [_("95%% interval %s") % bounds(estimate, "gap")]
    p = p_value(difference.p_corrected)
    parts += [
        _("corrected p %s") % (p if p.startswith("<") else f"= {p}"),
        evidence_label(estimate),
    ]
    return f"{text % words} ({'; '.join(filter(None, parts))})."
