"""to_statsmodels() behaves as a statsmodels formula fit does."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from statsmodels.stats.anova import anova_lm
from tables import GAPPY, MIXED, refused

import teachsel as ts

NEW = MIXED.drop(columns="y").iloc[3:9, ::-1]  # the columns in another order
FORMULAS = ["y ~ x + z", "y ~ g + x + z + g:x", "np.log(y) ~ C(k) + g + I(x ** 2)", "y ~ 1"]


@pytest.mark.parametrize("formula", FORMULAS)
def test_new_rows_are_read_by_name(formula):
    ours, truth = ts.fit(formula, GAPPY).to_statsmodels(), smf.ols(formula, GAPPY).fit()
    pd.testing.assert_series_equal(ours.predict(NEW), truth.predict(NEW))
    pd.testing.assert_series_equal(ours.predict(GAPPY), truth.predict(GAPPY))
    frames = [results.get_prediction(NEW).summary_frame() for results in (ours, truth)]
    pd.testing.assert_frame_equal(*frames)
    robust = [results.model.fit(cov_type="HC3").get_prediction(NEW) for results in (ours, truth)]
    assert robust[0].se_mean == approx(robust[1].se_mean)


@pytest.mark.filterwarnings("ignore:Using dict:DeprecationWarning")
def test_one_row_as_a_series_or_a_dict():
    model = ts.fit("y ~ x + g", MIXED)
    expected = model.predict(NEW[:1]).tolist()
    for row in (NEW.iloc[0], NEW.iloc[0].to_dict()):
        assert model.to_statsmodels().predict(row).tolist() == approx(expected)


def test_an_array_is_rows_of_the_model_matrix():
    model = ts.fit("y ~ x + z", MIXED)
    matrix = np.column_stack([np.ones(len(NEW)), NEW[["x", "z"]]])
    results = model.to_statsmodels()
    assert results.predict(matrix) == approx(model.predict(NEW).values)
    assert results.get_prediction(matrix).predicted_mean == approx(model.predict(NEW).values)
    with pytest.raises(ts.InputError, match="as a DataFrame"):
        results.predict(MIXED[["y", "x", "z"]].to_numpy())


def test_a_missing_column_is_named():
    with pytest.raises(ts.InputError, match="no column 'z'"):
        ts.fit("y ~ x + z", MIXED).to_statsmodels().get_prediction(NEW[["x", "k"]])


@pytest.mark.parametrize("formula", FORMULAS[:3])
@pytest.mark.parametrize("kind", [1, 2, 3])
def test_anova_lm(formula, kind):
    ours = anova_lm(ts.fit(formula, GAPPY).to_statsmodels(), typ=kind)
    truth = anova_lm(smf.ols(formula, GAPPY).fit(), typ=kind)
    if kind == 1 and "g:x" in formula:  # patsy puts g:x before z; R and teachsel put it last.
        ours, truth = ours.loc[["g", "x"]], truth.loc[["g", "x"]]
    assert ours.sort_index().values == approx(truth.sort_index().values, nan_ok=True)


def test_anova_lm_of_two_models():
    large = ts.fit("y ~ x + z + g", MIXED)
    small = large.drop("g")
    table = anova_lm(small.to_statsmodels(), large.to_statsmodels())
    assert table["F"].iloc[1] == approx(ts.f_test(small, large).f)


def test_odd_names_in_a_chosen_model():
    names = {"y": "win %", "x": "floor area", "z": "a:b", "g": "class", "k": "C"}
    data = MIXED.rename(columns=names)
    full = ts.fit("`win %` ~ . + `floor area`:class + poly(C, 2) - C", data)
    model = full.drop("a:b")
    results, new = model.to_statsmodels(), NEW.rename(columns=names)
    interval = model.predict(new, interval="prediction")[["lower", "upper"]]
    assert results.get_prediction(new).conf_int(obs=True) == approx(interval.values)
    for kind in (1, 2):
        table, expected = anova_lm(results, typ=kind), model.anova(sequential=kind == 1)
        assert table["sum_sq"].to_dict() == approx(expected["ss"].to_dict())
    assert "floor area" in str(results.summary())


def test_a_saved_fit_still_reads_by_name():
    results = ts.fit("log(y) ~ x + g + poly(z, 2)", MIXED).to_statsmodels()
    loaded = pickle.loads(pickle.dumps(results))
    pd.testing.assert_series_equal(loaded.predict(NEW), results.predict(NEW))
    pd.testing.assert_series_equal(loaded.HC3_se, results.HC3_se)
    pd.testing.assert_frame_equal(anova_lm(loaded), anova_lm(results))


def test_an_incomplete_row_gets_no_prediction_when_labels_repeat():
    model, new = ts.fit("y ~ x + z", MIXED), GAPPY.set_axis([1, 2, 3] * 10)[2:6]
    expected = model.predict(new).rename(None)
    pd.testing.assert_series_equal(model.to_statsmodels().predict(new), expected)


@pytest.mark.parametrize("shift", [1e8, 1e9])
def test_a_model_whose_digits_statsmodels_would_lose_is_refused(shift):
    data = MIXED.assign(x=MIXED["x"] + shift)
    with refused(r"wrong standard errors.*center\(x\)"):
        ts.fit("y ~ x", data).to_statsmodels()
    slope_t = ts.fit("y ~ center(x)", data).to_statsmodels().tvalues.iloc[1]
    assert slope_t == approx(ts.fit("y ~ x", MIXED).coefficients.loc["x", "t"])


def test_units_change_neither_leverage_nor_robust_errors():
    data = MIXED.assign(x=MIXED["x"] * 1e-9, z=MIXED["z"] * 1e9)
    ours, truth = ts.fit("y ~ x + z", data).to_statsmodels(), smf.ols("y ~ x + z", MIXED).fit()
    assert ours.get_influence().hat_matrix_diag == approx(truth.get_influence().hat_matrix_diag)
    assert ours.HC3_se.values * [1, 1e-9, 1e9] == approx(truth.HC3_se.values)


def test_an_exact_fit_is_refused():
    with refused("arbitrary numbers. The fit is exact"):
        ts.fit("y ~ x + z", MIXED.assign(y=MIXED["x"] + MIXED["z"])).to_statsmodels()
