"""Models that trip up regression software."""

import numpy as np
import pandas as pd
import pytest
from naive import problem
from pytest import approx
from tables import CARS, GAPPY, MIXED, SIX, refused

import teachsel as ts


def test_rows_are_fixed_once_for_all_candidates():
    data = SIX.assign(y=SIX["y"] * 100, z=[None, 0, 0, 1, 1, 0])
    subsets, path = ts.best_subsets("y ~ .", data), ts.stepwise("y ~ .", data, by="aic")
    for model in (subsets.best("aic"), path.model):
        assert (model.terms, model.n, round(model.aic, 2)) == (("x",), 5, 62.60)
    for result in (subsets, path, path.model):
        assert "1 of 6 rows is dropped for missing values in z" in repr(result)


@pytest.mark.parametrize("compare", [ts.compare, ts.f_test, lambda a, b: a.cp(b)])
def test_unlike_models_are_not_compared(compare):
    model = ts.fit("y ~ x", GAPPY)
    with refused(r"different rows \(30 and 27\).*missing values in z"):
        compare(model, model.add("z"))
    with refused(r"different responses, y and log\(y\).*ts.compare_transformations"):
        compare(model, ts.fit("log(y) ~ x + k", GAPPY))
    for other in (GAPPY[::-1], GAPPY.assign(y=GAPPY["y"] * 2)):
        with refused("Fit them to the same table"):
            compare(model, ts.fit("y ~ x + k", other))


@pytest.mark.parametrize("other", ["mpg ~ hp + am", "mpg ~ hp", "mpg ~ log(wt) + hp + am"])
def test_the_full_model_for_cp_must_contain_the_other(other):
    model, full = ts.fit("mpg ~ wt", CARS), ts.fit(other, CARS)
    with refused("does not contain mpg ~ wt"):
        model.cp(full)
    with refused("does not contain mpg ~ wt"):
        ts.compare(full, model, full=full)


def test_containing_is_judged_by_the_numbers():
    full = ts.fit("y ~ x + z + g", MIXED)
    model = ts.fit("y ~ I(x - z)", MIXED)
    assert model.cp(full) == approx(model.sse / full.sigma**2 + 2 * 2 - 30)


def test_a_table_with_cp_names_its_full_model():
    models = ts.fit("mpg ~ wt * hp", CARS), ts.fit("mpg ~ am + hp * wt", CARS)
    for given in (None, ts.fit("mpg ~ . + wt:hp", CARS)):
        table = ts.compare(*models, full=given)
        formula = table.columns.name.removeprefix("Full model for Cp: ")
        assert formula in repr(table) and formula in table[["cp"]].round(1).to_html()
        assert table["cp"].tolist() == approx([m.cp(ts.fit(formula, CARS)) for m in models])


@pytest.mark.parametrize("kind", [int, bool])
def test_a_response_of_0_and_1_is_not_logistic_regression(kind):
    data = CARS.astype({"am": kind})
    model = ts.fit("am ~ wt", data)
    for result in (model, model.add("hp"), ts.stepwise("am ~ .", data)):
        assert repr(result).count("not logistic regression") == 1
    assert "logistic" not in repr(ts.fit("cyl ~ wt", data))


def test_a_response_may_be_spelt_in_two_ways():
    small, large = ts.fit("log(y) ~ x", MIXED), ts.fit("np.log(y) ~ x + z", MIXED)
    assert ts.f_test(small, large).p == approx(large.coefficients.loc["z", "p"])


def test_add_and_drop_keep_track_of_missing_values():
    back = ts.fit("y ~ x", GAPPY).add("z").drop("z").add("k")
    assert back.sse == approx(ts.fit("y ~ x + k", GAPPY.dropna()).sse)
    assert back.notes == ("3 of 30 rows are dropped for missing values in z.",)


def test_the_column_that_costs_most_rows_is_named_first():
    (note,) = ts.fit("y ~ .", GAPPY.assign(x=GAPPY["x"].mask(GAPPY.index == 9))).notes
    assert note == "4 of 30 rows are dropped for missing values in z (3 rows) and x (1 row)."


def test_an_interaction_keeps_its_name_when_its_margin_is_added():
    assert set(ts.fit("y ~ z:x", MIXED).add("x", "x:z").terms) == {"x", "z:x"}


def test_missing_values_in_new_rows():
    small, large = ts.fit("y ~ x", MIXED), ts.fit("y ~ x + z", MIXED)
    assert large.predict(GAPPY).isna().tolist() == GAPPY["z"].isna().tolist()
    assert large.predict(GAPPY)[3:].tolist() == approx(large.fitted[3:].tolist())
    on_shared_rows = [(model.residuals[3:] ** 2).mean() for model in (small, large)]
    assert ts.compare(small, large, test=GAPPY)["mspe"].tolist() == approx(on_shared_rows)
    subsets = ts.best_subsets("y ~ x + z", MIXED, test=GAPPY)
    assert subsets.table["mspe"][1:].tolist() == approx(on_shared_rows)
    assert "In the test data, 3 of 30 rows" in repr(subsets)


@pytest.mark.parametrize("formula", ["y ~ x * g", "y ~ poly(x, 2) + g", "y ~ log(x) + C(g)"])
@pytest.mark.parametrize("gap", [{"x": None}, {"x": np.nan}, {"g": None}, {"g": np.nan}])
def test_a_single_incomplete_row_is_predicted_as_it_is_among_others(formula, gap):
    model, new = ts.fit(formula, MIXED), MIXED[:1].assign(**gap)
    assert model.predict(new, interval="prediction").isna().all(axis=None)
    assert ts.ridge(formula, MIXED).best().predict(new).isna().all()
    with refused("is empty"):
        model.mspe(new)


@pytest.mark.parametrize("formula", ["y ~ b", "y ~ b * x"])
@pytest.mark.parametrize("value", [0.5, 2, -1])
def test_a_boolean_predictor_takes_no_other_number(formula, value):
    model = ts.fit(formula, MIXED.assign(b=MIXED["z"] > 0))
    with refused(f"Row 1 can't be predicted: its b is {value}"):
        model.predict(pd.DataFrame({"b": [1, value], "x": 2}))


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (1e-9, 0), (1e9, 0), (1e200, 0)])
def test_extreme_units(scale, shift):
    model = ts.fit("y ~ x", SIX.assign(x=SIX["x"] * scale + shift))
    assert model.r2 == approx(0.784490, abs=5e-7)
    assert model.coefficients.loc["x", "estimate"] * scale == approx(0.885714, abs=5e-7)
    assert model.coefficients.loc["x", "t"] == approx((4 * 0.784490 / 0.215510) ** 0.5, rel=1e-5)


def test_an_ill_conditioned_polynomial_keeps_its_digits():
    """Tenth differences vanish on every lower power, so the exact answer is all ones."""
    x = np.arange(10.0, 21)
    error = np.diff(np.eye(11), n=10, axis=0)[0]
    data = pd.DataFrame({"x": x, "y": sum(x**k for k in range(6)) + error})
    model = ts.fit("y ~ poly(x, 5, raw=True)", data)
    assert model.coefficients["estimate"].tolist() == approx([1] * 6, rel=1e-5)
    assert model.sse == approx(error @ error)


@pytest.mark.parametrize(
    ("extra", "equation", "aliased"),
    [
        (MIXED["x"], "extra = x", ["x", "extra"]),
        (MIXED["x"] - MIXED["z"], "extra = x − z", ["x", "z", "extra"]),
        (0.1, "extra = 0.1", ["Intercept", "extra"]),
    ],
)
def test_an_exact_dependency(extra, equation, aliased):
    data = MIXED.assign(extra=extra)
    model, plain = ts.fit("y ~ .", data), ts.fit("y ~ .", MIXED)
    assert model.dependencies == (equation,) and equation in repr(model)
    assert [model.p, model.aic, model.f] == approx([plain.p, plain.aic, plain.f])
    table, vifs = model.coefficients, ts.vif(model)["vif"]
    assert table.index[table["estimate"].isna()].tolist() == aliased
    assert table.dropna().values == approx(plain.coefficients.drop(aliased[:-1]).values)
    assert set(vifs.index[np.isinf(vifs)]) == set(aliased) - {"Intercept"}
    assert model.predict(data).tolist() == approx(plain.fitted.tolist())
    with refused("can't be predicted"):
        model.predict(data.assign(extra=9))
    with refused("arbitrary"):
        model.to_statsmodels()
    with refused("redundant"):
        ts.best_subsets("y ~ .", data, keep=["x", "z", "extra"])


def test_vif_is_centred():
    data = pd.DataFrame({"a": [9, 9, 11, 11], "b": [9, 11, 9, 11], "y": [1, 2, 4, 3]})
    assert ts.vif(ts.fit("y ~ a + b", data))["vif"].tolist() == approx([1, 1])
    assert ts.vif(ts.fit("y ~ a", data))["vif"].tolist() == approx([1])


def test_margins_stay_while_their_interaction_does():
    model = ts.fit("y ~ x * g", MIXED)
    with refused("x must stay while x:g does"):
        model.drop("x")
    assert model.drop("g : x", "x").terms == ("g",)


@pytest.mark.parametrize(
    "formula", ["y ~ g + g:x + z", "y ~ g:C(k) + x", "y ~ x + x:g + z:g", "y ~ g * x * z"]
)
def test_a_chosen_model_is_the_one_that_its_formula_gives(formula):
    subsets = ts.best_subsets(formula, MIXED)
    for model in map(subsets.model, subsets.table.index):
        again = ts.fit(model.formula, MIXED)
        pd.testing.assert_frame_equal(model.coefficients, again.coefficients)


@pytest.mark.parametrize(
    ("formula", "data"),
    [
        ("y ~ x + I(x**2) + I(x**3) + I(x**4) + I(x**5)", SIX),
        ("y ~ poly(x, 5)", SIX),
        ("y ~ .", problem("wide", seed=0).data),
        ("y ~ .", MIXED.assign(y=MIXED["x"] + MIXED["z"])),
        ("y ~ x", SIX[:2]),
    ],
)
def test_an_exact_fit_has_no_criteria(formula, data):
    model = ts.fit(formula, data)
    assert model.r2 == 1 and np.isnan([model.aic, model.bic, model.f]).all()
    assert model.coefficients["p"].isna().all() and "undefined" in model.notes[-1]
    with refused("Cp needs the error variance"):
        ts.best_subsets(formula, data).best("cp")
    with refused("Cp needs the error variance"):
        ts.stepwise(formula, data, by="cp")
    with refused("backward search can't start"):
        ts.stepwise(formula, data, direction="backward")


def test_forward_search_with_more_predictors_than_rows():
    case = problem("wide", seed=0, size=30)
    data = case.data.assign(y=case.y / 100 + case.data["x7"] * 10).head(12)
    path = ts.stepwise("y ~ .", data, direction="forward", by="bic")
    assert path.steps["term"].iloc[0] == "x7" and path.model.p < 12
    assert np.isfinite(path.model.bic)


def test_a_search_finds_an_exact_sum():
    data = MIXED.assign(y=MIXED["x"] + MIXED["z"])
    assert ts.best_subsets("y ~ .", data).best("aic").terms == ("x", "z")
    assert ts.stepwise("y ~ .", data).model.terms == ("x", "z")
