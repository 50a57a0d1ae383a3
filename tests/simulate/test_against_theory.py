"""The simulations agree with theory, to within about three standard errors."""

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import teachsel as ts

simulate = ts.simulate


def test_each_noise_predictor_takes_its_share_of_what_is_left():
    """k of them explain k / (n - 1) of the variation on average; here OBP has used one df."""
    r2 = np.array([simulate.noise(10, 22, seed, repeats=2).table["r2"] for seed in range(80)])
    shares = (r2 - r2[:, :1]) / (1 - r2[:, :1])
    assert shares.mean(axis=0) == approx(np.arange(11) / 20, abs=0.05)


def test_how_often_each_criterion_admits_one_useless_term():
    fooled = simulate.noise(useless=1, n=500, repeats=2000).fooled
    assert fooled["r2"] == 1
    for name, price in {"aic": 2, "cp": 2, "bic": np.log(500), "adj_r2": 1}.items():
        chance = stats.chi2.sf(price, 1)  # 16% for AIC
        assert fooled[name] == approx(chance, abs=3 * np.sqrt(chance * (1 - chance) / 2000))


def test_noise_lifts_r2_and_spoils_predictions():
    table = simulate.noise(repeats=2).table
    assert table["r2"].is_monotonic_increasing and table["r2"][30] > 0.75
    assert table["mspe"][30] > 2 * table["mspe"][0]
    assert simulate.noise(useless=5, repeats=2).table["r2"].tolist() == approx(table["r2"][:6])


def test_bic_finds_the_truth_as_n_grows_and_aic_does_not():
    small, middling, large = (simulate.truth(n=n, repeats=150).table for n in (30, 100, 1000))
    assert small["right"]["bic"] < middling["right"]["bic"] < large["right"]["bic"]
    assert large["right"]["bic"] > 0.95
    # For AIC to stop at the truth, a walk of five chi-squared steps less 2 must stay below 0.
    walks = (np.random.RandomState(0).chisquare(1, (10_000, 5)) - 2).cumsum(axis=1)
    chance = (walks.max(axis=1) < 0).mean()
    assert large["right"][["aic", "cp", "cv"]].tolist() == approx([chance] * 3, abs=0.11)
    assert large["too_small"].max() == 0 and large.sum(axis=1).tolist() == approx([1] * 5)


def test_aic_tracks_the_kullback_leibler_distance():
    n, p = 200, np.arange(4, 10)
    distances = simulate.truth(n=n, repeats=300).distances[3:]
    # With the truth among its candidates, a fit's variance is a chi-squared on n - p df, over n.
    expected = n * (special.digamma((n - p) / 2) + np.log(2 / n) + (n + p) / (n - p - 2) - 1)
    assert distances["twice_kl"].tolist() == approx(expected, abs=0.8)
    # AIC falls short by the small-sample term that AICc adds.
    shortfall = 2 * (p + 1) * (p + 2) / (n - p - 2)
    assert distances["aic"].tolist() == approx(expected - shortfall, abs=0.8)
    assert distances["misfit"].is_monotonic_decreasing


@pytest.mark.parametrize("correlation", [0.95, -0.6])
def test_correlation_inflates_the_slopes_but_not_the_predictions(correlation):
    result = simulate.collinearity(correlation, n=50, repeats=600)
    vif = 1 / (1 - correlation**2)
    assert result.variance_ratios.tolist() == approx([vif, vif, 1], rel=0.2)
    assert result.variance_ratios["prediction"] == approx(1)
    assert result.table.loc["uncorrelated", "b1"] == approx(46**-0.5, rel=0.09)


def test_intervals_cover_unless_the_same_rows_chose_them():
    table = simulate.freedman(repeats=300).table
    assert table["coverage"][["no selection", "split"]].tolist() == approx([0.95] * 2, abs=0.02)
    assert table["coverage"]["same data"] < 0.7
    assert table["kept"].tolist() == approx([50 * 0.1] * 3, abs=0.4)


def test_only_selection_inside_the_folds_agrees_with_fresh_data():
    skill = simulate.leakage(repeats=60).table["skill"]
    assert skill["select first"] > 0.2 and skill["fresh data"] < -0.2
    assert skill["select inside folds"] == approx(skill["fresh data"], abs=0.17)


def test_with_nothing_to_select_nothing_leaks():
    mspe = simulate.leakage(predictors=3, keep=3, repeats=5).table["mspe"]
    assert mspe["select first"] == approx(mspe["select inside folds"])


def test_the_noise_yardstick():
    """Resampling doubles the variance of a useless term's t: AIC admits it 32% of the time."""
    result = simulate.stability("WP ~ RD + Champion", repeats=400)
    assert result.table["share"]["RD"] == 1
    assert result.noise_share == approx(stats.chi2.sf(1, 1), abs=0.07)
    models = result.models
    assert models["share"].sum() == approx(1)
    with_champion = models["share"][["Champion" in terms for terms in models["terms"]]]
    assert with_champion.sum() == approx(result.table["share"]["Champion"])


@pytest.mark.parametrize("name", simulate.__all__)
def test_the_seed_decides_the_draw(name):
    run = getattr(simulate, name)
    first, again, other = (run(seed=seed, repeats=5) for seed in (1, 1, 2))
    assert repr(first) == repr(again) != repr(other)
    with pytest.raises(ts.InputError, match="repeats must be a whole number"):
        run(repeats=10**9)
