"""A methods paragraph for a paper, which states only what this study did."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from reviewapp.method.stats.bootstrap import BUNDLED_ABOVE, RESAMPLES
from reviewapp.method.stats.estimate import MIN_PROMPTS, Estimate
from reviewapp.method.stats.reliability import Reliability
from reviewapp.method.stats.results import Results
from reviewapp.reports.advice import caveats
from reviewapp.reports.figures import with_interval
from reviewapp.reports.findings import Findings


def methods_paragraph(findings: Findings) -> str:
    if not findings.basis.judgements:
        return _("Nothing has been judged yet.")
    sentences = list(_design(findings))
    if findings.reliability:
        sentences += _reliability(findings.reliability, findings.names)
    else:
        sentences.append(
            _("No candidate was judged independently twice, so reliability is unknown.")
        )
    if findings.results:
        sentences += _comparison(findings.results)
    intervals = _(
        "Intervals are 95%% percentile intervals from %(resamples)s bootstrap resamples of "
        "prompts, or Wilson intervals for win rates; figures on under %(least)s prompts have none."
    )
    sentences.append(intervals % {"resamples": f"{RESAMPLES:,}", "least": MIN_PROMPTS})
    if findings.basis.prompts > BUNDLED_ABOVE:
        bundled = _(
            "For figures on over %(most)s prompts, the prompts were dealt at random into "
            "%(most)s bundles, and those were resampled."
        )
        sentences.append(bundled % {"most": f"{BUNDLED_ABOVE:,}"})
    if findings.results and findings.results.resampled == "votes":
        sentences.append(
            _("Bradley-Terry intervals resample votes instead, and hold for these prompts only.")
        )
    return " ".join([*sentences, *caveats(findings)])


def _design(findings: Findings) -> Iterator[str]:
    basis = findings.basis
    words = {
        "people": ngettext("%s evaluator", "%s evaluators", basis.evaluators) % basis.evaluators,
        "prompts": ngettext("%s prompt", "%s prompts", basis.prompts) % f"{basis.prompts:,}",
        "count": f"{basis.judgements:,}",
        "each": f"{basis.judgements / max(basis.groups, 1):.1f}",
        "criteria": ", ".join(findings.names.values()),
    }
    scored = _(
        "The outputs for %(prompts)s were scored by %(people)s on anchored scales of 1 to 5 for "
        "%(criteria)s. Reviews numbered %(count)s, or %(each)s on average for each group of "
        "outputs. An output's score is the weighted mean of its ratings, times 20, averaged over "
        "its reviews."
    )
    voted = _(
        "The outputs for %(prompts)s were judged in pairs by %(people)s. Votes numbered %(count)s, "
        "or %(each)s on average for each group of outputs."
    )
    yield (scored if findings.names else voted) % words
    if basis.imported:
        imported = _("Of those judgements, %s were imported, and not blinded by this tool.")
        yield imported % f"{basis.imported:,}"
    if basis.imported < basis.judgements:
        yield _("In Blind Review, outputs were shown under codes and in shuffled order.")


def _reliability(found: Reliability, names: dict[str, str]) -> Iterator[str]:
    def stated(estimate: Estimate) -> str:
        own = ngettext(" on %s prompt", " on %s prompts", estimate.prompts)
        is_usual = found.criteria and estimate.prompts == found.prompts
        return with_interval(estimate) + ("" if is_usual else own % f"{estimate.prompts:,}")

    if found.criteria:
        by_alpha = any(criterion.led_by_alpha for criterion in found.criteria.values())
        kappas = {
            "quadratic": _("Cohen's quadratically weighted kappa"),
            "linear": _("Cohen's linearly weighted kappa"),
            "unweighted": _("Cohen's kappa"),
        }
        listed = (f"{names[key]} {stated(c.headline)}" for key, c in found.criteria.items())
        yield _(
            "On the %(prompts)s prompts that two or more rated independently, "
            "%(name)s was: %(all)s."
        ) % {
            "prompts": f"{found.prompts:,}",
            "name": _("Krippendorff's ordinal alpha") if by_alpha else kappas[found.weighting],
            "all": "; ".join(listed),
        }
    if found.preference:
        yield _(
            "Two evaluators chose the same winner, or both a tie, in %(raw)s of cases, which is "
            "%(kappa)s after correcting for chance."
        ) % {
            "raw": with_interval(found.preference.agreement, "share"),
            "kappa": stated(found.preference.kappa),
        }


def _comparison(results: Results) -> Iterator[str]:
    yield _("Bradley-Terry strengths count a tie as half a win and are given on the Elo scale.")
    if results.regularised:
        yield _("As the plain fit did not exist, each system was given one drawn game.")
    if any(each.total.p_value is not None for each in results.comparisons):
        yield _("Systems were compared by two-sided paired t-tests on per-prompt means, at 0.05.")
    if results.correction != "none":
        yield _("Tests on the total were corrected by the %s method.") % results.correction
    if results.criterion_correction != "none":
        yield (
            _("Tests by criterion were corrected by the %s method.") % results.criterion_correction
        )
