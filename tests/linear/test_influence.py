"""Influence and the new criteria, against refits and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from naive import problem
from pytest import approx
from statsmodels.stats.anova import anova_lm
from statsmodels.tools.eval_measures import aicc
from tables import CEMENT, GAPPY, MIXED, SIX, refused

import teachsel as ts


@pytest.mark.parametrize("kind", ["correlated", "categorical", "interactions"])
def test_against_statsmodels(kind):
    case = problem(kind, seed=0)
    train, new = case.data[5:].copy(), case.data[:5]
    train.loc[7, "x3"] = None
    model, truth = ts.fit(case.formula, train), smf.ols(case.formula, train).fit()

    intervals = model.intervals(0.9)[["lower", "upper"]]
    assert intervals.values == approx(truth.conf_int(0.1).loc[intervals.index].values)
    frame = truth.get_prediction(new).summary_frame()
    for interval, prefix in (("confidence", "mean_ci"), ("prediction", "obs_ci")):
        expected = frame[["mean", f"{prefix}_lower", f"{prefix}_upper"]]
        assert model.predict(new, interval=interval).values == approx(expected.values)
    anova = model.anova()
    expected = anova_lm(truth, typ=2).loc[anova.index, ["df", "sum_sq", "F", "PR(>F)"]]
    assert anova.values == approx(expected.values, nan_ok=True)

    influence = truth.get_influence()
    expected = [
        influence.hat_matrix_diag,
        influence.resid_studentized_internal,
        influence.resid_studentized_external,
        influence.cooks_distance[0],
    ]
    assert model.influence.values == approx(np.column_stack(expected))
    assert model.press == approx(influence.ess_press)
    assert model.aicc + 2 == approx(aicc(truth.llf, model.n, model.p + 1))  # ours omits σ's 2


@pytest.mark.parametrize("kind", ["exact", "nested", "near"])
def test_press_is_the_error_of_refits(kind):
    case = problem(kind, seed=1, size=6)
    x = case.matrix(case.terms)
    errors = []
    for row in range(case.n):
        others = np.arange(case.n) != row
        errors.append(case.y[row] - x[row] @ np.linalg.lstsq(x[others], case.y[others], 1e-11)[0])
    model = ts.fit(case.formula, case.data)
    assert model.press == approx(np.sum(np.square(errors)))
    assert model.influence["leverage"].sum() == approx(model.p)


@pytest.mark.parametrize("typo", [1e3, 1e6, 1e9])
def test_a_gross_error_in_a_predictor_is_not_leverage_one(typo):
    data = MIXED.assign(x=MIXED["x"].mask(MIXED.index == 4, typo))
    model, without = ts.fit("y ~ x + z", data), ts.fit("y ~ x + z", data.drop(4))
    shift = model.fitted - without.predict(data)
    cooks_d = (shift**2).sum() / (model.p * model.sigma**2)
    assert model.influence.loc[4, "cooks_d"] == approx(cooks_d, rel=1e-5)
    assert model.notes == ()


def test_leverage_one_is_found_among_badly_scaled_columns():
    data = MIXED.assign(x=MIXED["x"] + 100, lone=MIXED.index == 5)
    model = ts.fit("y ~ x + I(x**2) + I(x**3) + lone", data)
    assert model.influence["cooks_d"].isna().tolist() == data["lone"].tolist()


def test_the_only_row_off_a_line_is_infinitely_far():
    table = ts.fit("y ~ x", SIX.assign(y=[1, 2, 3, 9, 5, 6])).influence
    assert table.loc[3, "studentized"] == np.inf
    assert np.isfinite(table.drop(3)).all(axis=None)


def test_an_exact_fit_has_only_leverage():
    model = ts.fit("y ~ x", SIX.assign(y=SIX["x"] / 3))
    assert model.press == 0
    assert model.influence.notna().sum().tolist() == [6, 0, 0, 0]
    saturated = ts.fit("y ~ poly(x, 5)", SIX)
    assert np.isnan(saturated.press)
    assert saturated.intervals()["lower"].isna().all()
    assert saturated.anova()["f"].isna().all()


def test_the_intercept_alone():
    model = ts.fit("y ~ 1", SIX)
    assert model.influence["leverage"].tolist() == approx([1 / 6] * 6)
    assert model.anova().index.tolist() == ["Residual"]
    interval = model.predict(SIX[:1], interval="confidence").iloc[0]
    assert interval.tolist() == approx(model.intervals().iloc[0].tolist())


def test_aicc_needs_three_more_rows_than_coefficients():
    assert np.isfinite(ts.fit("y ~ poly(x, 2)", SIX).aicc)
    model = ts.fit("y ~ poly(x, 3)", SIX)
    assert np.isnan(model.aicc) and "AICc is undefined" in repr(model)


def test_compare_has_press_and_aicc():
    full = ts.fit("y ~ .", CEMENT)
    small = full.drop("x3", "x4")
    table = ts.compare(small, full)
    assert table["press"].tolist() == approx([13 * 7.2217343, full.press])
    assert table["aicc"].tolist() == approx([small.aic + 5, full.aic + 14])
    assert ts.compare(small, convention="R")["aicc"].item() == approx(69.312393)


def test_a_new_row_with_a_missing_value_has_no_interval():
    table = ts.fit("y ~ x + z", MIXED).predict(GAPPY, interval="prediction")
    assert table.isna().all(axis=1).equals(GAPPY["z"].isna())


def test_a_column_called_residual():
    table = ts.fit("y ~ Residual", SIX.rename(columns={"x": "Residual"})).anova()
    assert table["df"].to_dict() == {"`Residual`": 1, "Residual": 4}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.intervals(95), "write level=0.95"),
        (lambda model: model.intervals(0.05), "write level=0.95"),
        (lambda model: model.intervals("95%"), "write level=0.95"),
        (lambda model: model.predict(SIX, level=0.9), "level belongs to an interval"),
        (lambda model: model.predict(SIX, interval="predict"), "Did you mean 'prediction'"),
        (lambda model: model.predict(SIX, interval=True), "confidence and prediction"),
        (lambda model: model.anova(model), "ts.f_test"),
        (lambda model: model.anova(2), "True or False"),
    ],
)
def test_options_are_never_ignored(call, message):
    with refused(message):
        call(ts.fit("y ~ x", SIX))


def test_changing_the_table_of_influence_leaves_the_model_alone():
    model = ts.fit("y ~ x", SIX)
    table = model.influence
    table.iloc[0] = 0
    pd.testing.assert_frame_equal(model.influence, ts.fit("y ~ x", SIX).influence)
