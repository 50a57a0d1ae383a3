"""The simulations agree with theory, to within about three standard errors."""

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

import teachsel as ts
from teachsel.simulate import draws
from teachsel.simulate.stability import Stability

simulate = ts.simulate


def three_se(chance, trials):
    return 3 * np.sqrt(chance * (1 - chance) / trials)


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
        assert fooled[name] == approx(chance, abs=three_se(chance, 2000))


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
    assert large["too_small"].max() == 0 and large.sum(axis=1).tolist() == approx([1] * 6)


def test_aic_tracks_the_kullback_leibler_distance():
    n, p = 200, np.arange(4, 10)
    distances = simulate.truth(n=n, repeats=300).distances[3:]
    # With the truth among its candidates, a fit's variance is a chi-squared on n - p df, over n.
    expected = n * (special.digamma((n - p) / 2) + np.log(2 / n) + (n + p) / (n - p - 2) - 1)
    assert distances["twice_kl"].tolist() == approx(expected, abs=0.8)
    # AIC falls short by the small-sample term that AICc adds.
    shortfall = 2 * (p + 1) * (p + 2) / (n - p - 2)
    assert distances["aic"].tolist() == approx(expected - shortfall, abs=0.8)
    assert distances["aicc"].tolist() == approx(expected, abs=0.8)
    assert distances["misfit"].is_monotonic_decreasing


def test_aicc_is_unbiased_in_small_samples_where_aic_is_not():
    distances = simulate.truth(n=20, signal=1, repeats=8000).distances[3:]
    assert distances["aicc"].tolist() == approx(distances["twice_kl"].tolist(), rel=0.04)
    assert distances["aic"][8] < distances["twice_kl"][8] / 3


def test_a_subset_search_must_refuse_each_of_the_five_useless_predictors():
    n = 500
    right = simulate.truth(n, signal=1, repeats=1200, search="subsets").table["right"]
    for name, price in {
        "aic": 2,
        "aicc": 2,
        "cp": 2,
        "cv": 2,
        "bic": np.log(n),
        "adj_r2": 1,
    }.items():
        chance = stats.chi2.cdf(price, 1) ** 5  # 42% for AIC
        assert right[name] == approx(chance, abs=three_se(chance, 1200) + 0.01)


@pytest.mark.parametrize("search", ["nested", "subsets"])
def test_no_criterion_misses_a_huge_signal_and_bic_misses_a_tiny_one(search):
    assert simulate.truth(15, 100, search=search).table["too_small"].max() == 0
    assert simulate.truth(100, 0.001, search=search).table["too_small"]["bic"] > 0.98


def test_with_few_rows_to_spare_aic_keeps_the_noise_and_aicc_does_not():
    result = simulate.noise(useless=37, n=40)
    assert result.mean_kept["aic"] > 35 and result.mean_kept["aicc"] < 1
    assert result.table["aicc"].isna().tolist() == [False] * 36 + [True] * 2


@pytest.mark.parametrize("n", [20, 1000])
@pytest.mark.parametrize("correlation", [0, 0.95, -0.6, 0.9999])
def test_correlation_inflates_the_slopes_but_not_the_predictions(correlation, n):
    result = simulate.collinearity(correlation, n, repeats=3000)
    vif = 1 / (1 - correlation**2)
    assert result.variance_ratios.tolist() == approx([vif, vif, 1], rel=0.12)
    assert result.variance_ratios["prediction"] == approx(1)
    slope_variance = 1 / (n - 4)
    prediction_variance = 1 / n + 2 * (1 + 1 / n) * slope_variance
    expected = np.sqrt([slope_variance, slope_variance, prediction_variance])
    assert result.table.loc["uncorrelated"].tolist() == approx(expected, rel=0.07)


@pytest.mark.parametrize("n", [20, 100])
@pytest.mark.parametrize("screen", [0.01, 0.05, 0.5, 1])
@pytest.mark.parametrize("predictors", [1, 5, 50, 200])
def test_the_honest_methods_cover_95_percent_at_every_setting(predictors, screen, n):
    repeats = 300 if predictors > 5 else 3000
    table = simulate.freedman(predictors, screen, n, repeats=repeats).table
    for row in table.loc[["no selection", "split"]].query("intervals > 0").itertuples():
        # The intervals of one fit are correlated, so count each fit only once.
        n_fits = min(row.intervals, row.fitted * repeats)
        assert row.coverage == approx(0.95, abs=three_se(0.95, n_fits))
    # Nothing but the screen decides how many predictors are kept.
    passing = table["kept"][["same data", "split"]] / predictors
    assert passing.tolist() == approx(
        [screen] * 2, abs=1.2 * three_se(screen, repeats * predictors)
    )


def test_few_predictors_and_a_strict_screen():
    coverage = simulate.freedman(predictors=5, screen=0.05).table["coverage"]
    assert coverage["no selection"] == approx(0.95, abs=0.02)
    assert coverage["same data"] < 0.1


@pytest.mark.parametrize("screen", [0.01, 0.1, 0.25, 1])
def test_one_screened_predictor_is_significant_with_chance_5_percent_over_the_screen(screen):
    row = simulate.freedman(1, screen, n=20, repeats=5000).table.loc["same data"]
    chance = min(0.05 / screen, 1)
    assert 1 - row["coverage"] == approx(chance, abs=three_se(chance, row["intervals"]))


def test_freedman_says_when_and_why_there_are_no_intervals():
    crowded = simulate.freedman(200, 0.5, n=40, repeats=20)
    assert crowded.table["fitted"].tolist() == [0, 0, 0] and "20 for “split”" in repr(crowded)
    assert "too few rows" in crowded.finding and "%" not in crowded.finding
    assert "no predictor passes" in simulate.freedman(1, 0.001, repeats=2).finding
    partly = simulate.freedman(50, 0.35, n=40)
    assert 0 < partly.table["fitted"]["split"] < 1 and "Samples left out" in repr(partly)


def test_intervals_cover_unless_the_same_rows_chose_them():
    table = simulate.freedman(repeats=300).table
    assert table["coverage"][["no selection", "split"]].tolist() == approx([0.95] * 2, abs=0.02)
    assert table["coverage"]["same data"] < 0.7
    assert table["kept"].tolist() == approx([50 * 0.1] * 3, abs=0.4)


def test_only_selection_inside_the_folds_agrees_with_fresh_data():
    skill = simulate.leakage(repeats=60).table["skill"]
    assert skill["select first"] > 0.2 and skill["fresh data"] < -0.2
    assert skill["select inside folds"] == approx(skill["fresh data"], abs=0.17)


@pytest.mark.parametrize(("keep", "n"), [(1, 20), (5, 30), (10, 200)])
def test_without_selection_the_errors_are_those_of_theory(keep, n):
    def expected(rows):
        return (1 + 1 / rows) * (1 + keep / (rows - keep - 2))

    mspe = simulate.leakage(keep, keep, n, repeats=3000).table["mspe"]
    assert mspe.tolist() == approx([expected(0.9 * n), expected(0.9 * n), expected(n)], rel=0.025)


@pytest.mark.parametrize(("predictors", "keep"), [(10, 1), (10, 10), (500, 1), (500, 10)])
def test_selection_inside_the_folds_gives_the_true_error_of_a_fit_to_nine_tenths(predictors, keep):
    inside = simulate.leakage(predictors, keep, n=50, repeats=600).table["mspe"].iloc[1]
    fresh = simulate.leakage(predictors, keep, n=45, seed=1, repeats=600).table["mspe"].iloc[2]
    assert inside == approx(fresh, rel=0.05)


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


def test_a_term_is_above_the_noise_only_if_a_paired_test_says_so():
    result = simulate.stability()
    chosen = result.chosen.astype(float)
    t = stats.ttest_rel(chosen[:, :-1], chosen[:, -1:]).statistic
    assert result.above_noise == tuple(np.array(result.names[:-1])[t > 2])
    assert result.above_noise == ("RD", "Playoffs", "Champion")


def test_samples_that_are_fitted_exactly_are_left_out_or_refused():
    cement = ts.load("cement")
    result = simulate.stability("y ~ .", cement)
    # Six coefficients fit any six different rows.
    n_exact = sum(len(set(rows)) <= 6 for rows in draws.bootstrap_rows(0, range(200), 13))
    assert len(result.chosen) == 200 - n_exact and f"{n_exact} of the 200 samples" in repr(result)
    assert len(simulate.stability("y ~ .", cement, direction="forward").chosen) == 200
    with pytest.raises(ts.InputError, match="fits them exactly"):
        simulate.stability("y ~ .", cement[:7], by="cp", direction="forward", repeats=20)
    with pytest.raises(ts.InputError, match="8 rows are too few"):
        simulate.stability("y ~ .", cement[:8], by="aicc")


def test_the_result_names_the_most_common_model_if_there_is_one():
    assert "The most common model is RD + Playoffs + Champion." in repr(simulate.stability())
    assert "choose the same model" in simulate.stability("WP ~ RD", repeats=20).finding
    salaries = "log(salary) ~ .", ts.load("salaries")
    assert simulate.stability(*salaries, repeats=5).most_common == "No model is chosen twice."
    tied = Stability(("a", "b", "noise"), np.eye(3, dtype=bool)[[0, 0, 1, 1, 2]], ())
    assert tied.most_common == "One of the 2 most common models is a."


@pytest.mark.parametrize("name", simulate.__all__)
def test_the_seed_decides_the_draw(name):
    run = getattr(simulate, name)
    first, again, other = (run(seed=seed, repeats=5) for seed in (1, 1, 2))
    assert repr(first) == repr(again) != repr(other)
    with pytest.raises(ts.InputError, match="repeats must be a whole number"):
        run(repeats=10**9)
