import numpy as np
import pytest

from reviewapp.method.stats.bootstrap import Bootstrap
from reviewapp.method.stats.games import Games
from reviewapp.method.stats.reliability import measure_reliability
from reviewapp.method.stats.results import measure_results
from reviewapp.reports.advice import advice_for, headline
from reviewapp.reports.display import results_context
from reviewapp.reports.figures import written
from reviewapp.reports.findings import Findings
from reviewapp.reports.verdict import verdict_of
from tests.method.stats.tables import ratings_of, results_of, two_raters

NOISE = np.random.default_rng(1).normal(0, 5, (40, 3))


def advice_on(*raters):
    bootstrap = Bootstrap(100)
    found = measure_reliability(ratings_of(*raters), bootstrap)
    bootstrap.run()
    advice = advice_for(Findings(found, {"quality": "Quality"}))
    return headline(found), {each.subject: each.text for each in advice}


def test_skewed_scores_are_named_as_the_cause_of_a_low_kappa():
    _, advice = advice_on(*two_raters(np.pad([[1, 4, 0], [4, 87, 2], [0, 2, 0]], (2, 0))))
    assert advice["Quality"].startswith("93% of scores are 4, so the coefficient is low")


def test_the_two_anchors_that_people_confuse_are_named():
    table = np.diag([0, 20, 5, 5, 0]) + np.pad([[0, 25], [25, 0]], (2, 1))
    assert "3 against 4" in advice_on(*two_raters(table))[1]["Quality"]


def test_good_agreement_needs_no_advice_and_a_small_sample_gets_no_verdict():
    scores = [1, 2, 3, 4, 5] * 13
    assert advice_on(scores, scores) == ("Evaluators agree on 1 of 1 criterion", {})
    sentence, advice = advice_on(scores[:14], scores[1:15])
    assert sentence.startswith("Too few prompts")
    assert list(advice) == ["Sample"]


def test_the_one_who_is_out_of_step_is_named():
    scores = np.tile([2, 3, 4, 5], 20)
    _, advice = advice_on(scores, scores, scores, scores - 1)
    assert "1.00 points lower" in advice["evaluator-4"]


@pytest.mark.parametrize("is_guessing", [True, False])
def test_a_guesser_with_too_few_prompts_for_a_flag_is_named(is_guessing):
    scores = np.tile([1, 2, 3, 4, 5], 20)
    few = np.pad(scores[10::-1][:10] if is_guessing else scores[:10], (0, 90))
    _, advice = advice_on(scores, scores, scores, few)
    assert ("evaluator-4" in advice.get("Worth a look", "")) == is_guessing
    assert "Evaluators" not in advice


def test_a_verdict_from_votes_gives_the_leaders_record():
    share = np.repeat([0, 1, 0.5], [35, 10, 5])
    left, prompts = np.zeros(50, int), np.arange(50)
    games = Games(left, left + 1, share, prompts, prompts)
    results = measure_results(["a", "b"], None, games, {}, Bootstrap(100))
    assert verdict_of(results).detail.startswith("b against a")
    assert "It won 35, lost 10 and tied 5 " in verdict_of(results).detail
    assert results.between("a", "b").won_lost_drawn == (10, 35, 5)


@pytest.mark.parametrize(
    ("table", "start"),
    [
        (NOISE + np.array([80, 60, 50]), "a is better than each of the 2 other systems"),
        (NOISE + np.array([80, 80, 50]), "Inconclusive: telling "),
        ([[70, 70]] * 20, "Inconclusive: no difference shows between a and b"),
        ([[90, np.nan], [np.nan, 40]] * 20, "Inconclusive: a leads, but was never compared with b"),
        ([[90]] * 20, "a is the only system"),
    ],
)
def test_the_verdict_claims_only_what_holds(table, start):
    verdict = verdict_of(results_of(table))
    assert verdict.sentence.startswith(start)
    assert verdict.conclusive == ("is better" in start)


def test_level_systems_share_a_rank():
    ranking = results_context(results_of([[70, 70, 40]]))["ranking"]
    assert [rank for rank, _system, _bar in ranking] == [1, 1, 3]


def test_a_figure_never_reads_as_minus_zero_or_as_the_threshold_it_missed():
    assert [written(value) for value in (-0.001, 0.5996, 0.6)] == ["0.00", "0.599", "0.60"]
