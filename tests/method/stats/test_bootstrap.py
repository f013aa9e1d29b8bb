import numpy as np
import pytest
from scipy import stats

from reviewapp.method.stats import bootstrap, kappa, pairs
from reviewapp.method.stats.basic import correlation, mean, mean_figure, win_rate
from reviewapp.method.stats.bootstrap import Bootstrap, resample_counts
from tests.method.stats.tables import measured


def noisy_raters(raters, candidates, seed=0):
    random = np.random.default_rng(seed)
    truth = random.normal(3, 1, candidates)
    return np.clip(np.rint(truth + random.normal(0, 0.7, (raters, candidates))), 1, 5).astype(int)


@pytest.mark.parametrize("prompts", [15, 20_000])
def test_each_resample_draws_as_many_prompts_as_there_are(prompts):
    totals = [counts.sum(axis=1) for counts in resample_counts(prompts, 7, 0, 3)]
    assert np.concatenate(totals).tolist() == [prompts] * 7


def test_the_interval_of_a_mean_matches_scipy_and_repeats():
    values = np.random.default_rng(0).exponential(size=40)
    expected = stats.bootstrap([values], np.mean, method="percentile", rng=1).confidence_interval
    found = mean(values, range(40))
    assert (found.low, found.high) == pytest.approx(expected, abs=0.02)
    assert found == mean(values, range(40))


def test_repeating_a_prompts_candidates_adds_no_certainty():
    table = noisy_raters(2, 30)
    once = measured(*table, resamples=500)
    repeated = measured(*np.repeat(table, 8, axis=1), resamples=500, per_prompt=8)
    assert repeated.kappa.as_json() == pytest.approx(once.kappa.as_json(), abs=1e-5)
    wins = table[0] > 3
    assert win_rate(np.repeat(wins, 8), np.repeat(range(30), 8)) == win_rate(wins, range(30))


def test_under_fifteen_prompts_there_is_no_interval():
    assert measured(*noisy_raters(2, 14 * 5), resamples=100, per_prompt=5).kappa.low is None
    assert measured(*noisy_raters(2, 15), resamples=100).kappa.low is not None


def test_undefined_draws_are_counted():
    scores = [4] * 19 + [2]
    found = measured(scores, scores, resamples=2000).kappa
    assert found.undefined_draws == pytest.approx(2000 * (19 / 20) ** 20, rel=0.1)
    assert (found.low, found.high) == (1, 1)


def test_a_constant_has_no_correlation_and_an_exact_mean():
    assert correlation([0.1] * 30, range(30), range(30)).value is None
    assert mean([82.5] * 30, range(30)).as_json() == {"value": 82.5, "low": 82.5, "high": 82.5}


def test_sparse_and_dense_panels_give_one_interval(monkeypatch):
    table = noisy_raters(8, 60) * (np.random.default_rng(3).random((8, 60)) < 0.4)
    sparse = measured(*table, resamples=300).kappa
    monkeypatch.setattr(kappa, "DENSE_RATERS", 8)
    assert measured(*table, resamples=300).kappa.as_json() == pytest.approx(sparse.as_json())


def test_running_early_to_save_memory_changes_nothing(monkeypatch):
    table = noisy_raters(4, 40)
    together = measured(*table, resamples=200)
    monkeypatch.setattr(bootstrap, "MAX_WAITING_BYTES", 5000)
    early = measured(*table, resamples=200)
    for one, other in zip(together.pairs, early.pairs, strict=True):
        assert one.kappa.as_json() == pytest.approx(other.kappa.as_json(), abs=1e-5)


def test_taking_pairs_of_evaluators_in_blocks_changes_nothing(monkeypatch):
    table = noisy_raters(5, 40) * (np.random.default_rng(3).random((5, 40)) < 0.8)
    whole = measured(*table, resamples=200)
    monkeypatch.setattr(pairs, "SCORES_PER_BLOCK", 50)
    assert len(whole.pairs) == 10
    assert measured(*table, resamples=200).pairs == whole.pairs


def test_a_figure_that_shares_draws_with_a_larger_one_keeps_its_own_width():
    values, seen = np.random.default_rng(4).normal(size=255), []
    shared = Bootstrap(progress=seen.append)
    [small] = shared.add(mean_figure(values[:130], range(130)))
    shared.add(mean_figure(values, range(255)))
    shared.run()
    assert small.as_json() == pytest.approx(mean(values[:130], range(130)).as_json(), abs=0.01)
    assert seen[-1] == 1


def test_intervals_do_not_depend_on_how_the_products_are_cut_up(monkeypatch):
    def intervals():
        random, together = np.random.default_rng(0), Bootstrap(200)
        found = [together.add(mean_figure(random.normal(size=n), range(n)))[0] for n in (150, 250)]
        together.run()
        return [bound for each in found for bound in (each.low, each.high)]

    whole = intervals()
    monkeypatch.setattr(bootstrap, "COUNT_BYTES_PER_STEP", 50_000)
    assert intervals() == pytest.approx(whole, abs=1e-5)


@pytest.mark.parametrize("prompts", [16_001, 24_000, 64_000])
def test_bundled_prompts_give_the_interval_of_the_normal_theory(prompts):
    # Dealt in turn, or in runs, these would make bundles too alike or too unlike.
    values = np.arange(prompts) % 2 + np.arange(prompts) / prompts
    found = mean(values, np.arange(prompts))
    low, high = stats.norm.interval(0.95, values.mean(), stats.sem(values))
    assert (found.value, found.prompts) == (pytest.approx(values.mean()), prompts)
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.03 * (high - low))


@pytest.mark.parametrize("raters", [3, 8], ids=["dense", "sparse"])
def test_bundling_keeps_every_value_and_about_every_width(monkeypatch, raters):
    table = noisy_raters(raters, 3000) * (np.random.default_rng(3).random((raters, 3000)) < 0.8)
    plain = measured(*table, resamples=2000)
    monkeypatch.setattr(bootstrap, "BUNDLED_ABOVE", 1000)
    bundled = measured(*table, resamples=2000)
    for name in ("alpha", "kappa", "ac2", "exact"):
        one, other = getattr(plain, name), getattr(bundled, name)
        assert (other.value, other.prompts) == (one.value, one.prompts)
        assert other.high - other.low == pytest.approx(one.high - one.low, rel=0.12)
        assert other.low != one.low
