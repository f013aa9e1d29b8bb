"""What the reliability figures mean, and what to do about them, in plain words."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviewapp.method.stats.bias import follows_length, is_out_of_step
from reviewapp.method.stats.estimate import EXPLORATORY_BELOW, MIN_PROMPTS, Estimate
from reviewapp.method.stats.pairs import PairAgreement
from reviewapp.method.stats.reliability import CriterionReliability, Reliability
from reviewapp.reports.figures import evidence_label, written
from reviewapp.reports.findings import Findings

NEIGHBOURS_SHARE = 0.35
MOST_NAMED = 5
FEWEST_COMPARISONS = 15


@dataclass
class Advice:
    subject: str
    text: str
    criterion: str = ""  # whose widest splits are worth reading


def headline(found: Reliability) -> str:
    if found.prompts < MIN_PROMPTS:
        early = ngettext(
            "Too few prompts to tell: %s has been judged by two or more",
            "Too few prompts to tell: %s have been judged by two or more",
            found.prompts,
        )
        return early % found.prompts
    same = found.preference.agreement if found.preference else Estimate()
    winner = written(same.value, "share") if same.prompts >= MIN_PROMPTS else None
    measured = [each for each in found.criteria.values() if each.exact.prompts >= MIN_PROMPTS]
    if not measured:
        return _("Evaluators agree on the winner %s of the time") % winner
    agreed = sum(criterion.agrees for criterion in measured)
    sentence = ngettext(
        "Evaluators agree on %(agreed)s of %(all)s criterion",
        "Evaluators agree on %(agreed)s of %(all)s criteria",
        len(measured),
    ) % {"agreed": agreed, "all": len(measured)}
    if too_few := len(found.criteria) - len(measured):
        sentence += _(", with too few prompts on %s more") % too_few
    return sentence + (_(", and on the winner %s of the time") % winner if winner else "")


def why_missing(findings: Findings) -> str:
    if findings.basis.independent_evaluators == 0:
        return _("Nobody has judged a group independently yet.")
    if findings.basis.independent_evaluators == 1:
        return _("Only one person has judged independently. Reliability needs a second.")
    return _("No two people have independently judged the same candidates yet.")


def advice_for(findings: Findings) -> list[Advice]:
    found = findings.reliability
    if found is None:
        return []
    advice = [
        Advice(findings.names[key], text, key if criterion.exact.value not in (None, 1) else "")
        for key, criterion in found.criteria.items()
        if (text := _about_criterion(criterion))
    ]
    if found.preference and found.preference.kappa.flagged:
        text = _(
            "Agreement on the winner is %s after allowing for chance. Candidates may be too close "
            "to call: discuss the disputes, or ask for more reviews of each group."
        )
        advice.append(Advice(_("Winners"), text % written(found.preference.kappa.value)))
    return [
        *advice,
        *_about_people(found),
        *_about_newcomers(found),
        *_about_bias(findings),
        *_about_sample(found),
    ]


def _about_criterion(found: CriterionReliability) -> str:
    score, share = found.commonest
    words = {"score": score, "share": written(share, "share"), "ac2": written(found.ac2.value)}
    if not found.candidates:
        return _("No candidate has two independent scores on it yet.")
    if found.headline.value is None:
        return _("Every score is %(score)s, so there is no coefficient to give.") % words
    if found.is_skewed and found.has_one_score:
        text = _(
            "%(share)s of scores are %(score)s, so the coefficient is low although raw agreement "
            "is high (AC2 %(ac2)s). This criterion barely separates candidates."
        )
        return text % words
    if found.is_skewed:
        low, share = found.commonest_neighbours
        text = _(
            "%(share)s of scores are %(low)s or %(high)s, so small differences pull the "
            "coefficient down (AC2 %(ac2)s). Sharpen those two anchors, or add harder prompts."
        )
        return text % (words | {"share": written(share, "share"), "low": low, "high": low + 1})
    if found.has_one_score:
        return _("%(share)s of scores are %(score)s: it barely separates candidates.") % words
    return _about_splits(found) if found.headline.flagged else ""


def _about_splits(found: CriterionReliability) -> str:
    splits = {(a + 1, b + 1): found.confusion[a][b] for a, b in combinations(range(5), 2)}
    (low, high), total = max(splits, key=splits.__getitem__), max(sum(splits.values()), 1)
    if high - low == 1 and splits[low, high] / total >= NEIGHBOURS_SHARE:
        text = _("The commonest split is %(low)s against %(high)s. Sharpen those two anchors.")
        return text % {"low": low, "high": high}
    wide = sum(count for (a, b), count in splits.items() if b - a > 1)
    text = _(
        "Disagreement is spread over the scale, and %s of splits are two points or more. Check "
        "that it asks one thing, and add edge cases."
    )
    return text % written(wide / total, "share")


def _about_people(found: Reliability) -> list[Advice]:
    advice, apart = [], {}
    for criterion in found.criteria.values():
        if criterion.agrees:  # otherwise the criterion is at fault, not these people
            for pair in criterion.against_others if found.is_crowd else criterion.pairs:
                if pair.kappa.flagged:
                    apart[_(" and ").join(pair.evaluators)] = True
    if apart:
        text = _(
            "Under 0.60 where the panel agrees: %s. Go through their widest splits together, or "
            "set their work aside on the Team tab."
        )
        advice.append(Advice(_("Evaluators"), text % "; ".join(list(apart)[:MOST_NAMED])))
    offsets = {n: e.value or 0 for n, e in found.severity.items() if is_out_of_step(e)}
    most = 1 if len(found.evaluators) == 2 else MOST_NAMED  # two people mirror each other
    for name in sorted(offsets, key=lambda n: (-round(abs(offsets[n]), 6), offsets[n]))[:most]:
        text = (
            _("Scores the same candidates %s points lower than the others do.")
            if offsets[name] < 0
            else _("Scores the same candidates %s points higher than the others do.")
        )
        advice.append(Advice(name, text % written(abs(offsets[name]), "number")))
    return advice


def _about_newcomers(found: Reliability) -> list[Advice]:
    """In a crowd few people reach the prompts for a flag, and one of them may be guessing."""
    own: dict[str, list[PairAgreement]] = defaultdict(list)
    for criterion in found.criteria.values():
        for pair in criterion.against_others if found.is_crowd and criterion.agrees else []:
            own[pair.evaluators[0]].append(pair)
    names = [name for name, pairs in own.items() if all(map(_is_early_and_near_chance, pairs))]
    if not names:
        return []
    text = _(
        "At 0.20 or less wherever the panel agrees, but on too few prompts for a flag: %s. Read "
        "their reviews first."
    )
    return [Advice(_("Worth a look"), text % "; ".join(names[:MOST_NAMED]))]


def _is_early_and_near_chance(pair: PairAgreement) -> bool:
    is_early = pair.comparisons >= FEWEST_COMPARISONS and pair.kappa.prompts < MIN_PROMPTS
    return is_early and pair.kappa.label in ("poor", "slight")


def _about_bias(findings: Findings) -> list[Advice]:
    advice = []
    if any(place.flagged for place in findings.positions):
        text = _(
            "The place on screen sways the choice. Shuffling keeps that from favouring a system, "
            "but it adds noise: ask evaluators to read every candidate first."
        )
        advice.append(Advice(_("Position"), text))
    if follows_length(findings.length):
        text = _("Longer texts do better (r = %s). Check that they really are better.")
        advice.append(Advice(_("Length"), text % written(findings.length.value, "number")))
    return advice


def _about_sample(found: Reliability) -> list[Advice]:
    if found.prompts >= EXPLORATORY_BELOW:
        return []
    if found.prompts < MIN_PROMPTS:
        text = _("Intervals and flags start at %(least)s shared prompts: %(more)s more.")
        text %= {"least": MIN_PROMPTS, "more": MIN_PROMPTS - found.prompts}
        return [Advice(_("Sample"), text)]
    text = _("On %(prompts)s shared prompts the figures are %(label)s. They firm up at %(firm)s.")
    label = evidence_label(found.broadest)
    words = {"prompts": found.prompts, "label": label, "firm": EXPLORATORY_BELOW}
    return [Advice(_("Sample"), text % words)]


def caveats(findings: Findings) -> list[str]:
    """What anyone who cites the figures should also be told."""
    basis, left_out = findings.basis, sum(findings.basis.other_families.values())
    counted = {
        ngettext(
            "%s evaluator is simulated: those ratings are not a person's.",
            "%s evaluators are simulated: those ratings are not people's.",
            basis.simulated,
        ): basis.simulated,
        ngettext(
            "The work of %s evaluator was set aside by a lead, and is left out.",
            "The work of %s evaluators was set aside by a lead, and is left out.",
            basis.set_aside,
        ): basis.set_aside,
        ngettext(
            "%s import of ratings or votes was undone by a lead, and is left out.",
            "%s imports of ratings or votes were undone by a lead, and are left out.",
            basis.imports_undone,
        ): basis.imports_undone,
        ngettext(
            "%s person who reviewed or ruled also imported the candidates or read a masked name.",
            "%s people who reviewed or ruled also imported the candidates or read a masked name.",
            basis.saw_sources,
        ): basis.saw_sources,
        ngettext(
            "%s review under a rubric version that is not comparable is left out.",
            "%s reviews under rubric versions that are not comparable are left out.",
            left_out,
        ): left_out,
    }
    return [*(text % f"{count:,}" for text, count in counted.items() if count), *findings.notes]
