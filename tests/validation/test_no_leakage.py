"""Nothing about a held-out row, or about its fold, reaches the fit."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import HuberRegressor, LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from tables import CARS, MIXED, refused

import teachsel as ts

BLOCKED = MIXED[["x", "z", "y"]].assign(block=np.arange(30) % 3)
FUNCTIONS = {
    "fixed": lambda *args: ts.cross_validate(*args).folds,
    "select": lambda *args: ts.cross_validate(*args, select=ts.fit).folds,
    "compare": lambda formula, *args: ts.compare_cv([formula], *args).table,
    "sizes": lambda *args: ts.cv_by_size(*args).table,
    "transformations": lambda *args: ts.compare_transformations(*args).table,
}
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


@each_function
def test_fold_labels_are_a_predictor_only_if_named(function):
    labels = BLOCKED["block"].tolist()
    without = function("y ~ x + z", BLOCKED, labels)
    assert function("y ~ .", BLOCKED, "block").equals(without)
    assert function("y ~ .", BLOCKED, BLOCKED["block"]).equals(without)
    assert function("y ~ .", BLOCKED, labels).equals(without)
    named = function("y ~ x + z + block", BLOCKED, labels)
    assert function("y ~ . + block", BLOCKED, "block").equals(named)
    assert not named.equals(without)


def test_select_cannot_bring_the_fold_labels_back():
    with refused("fold labels are not predictors"):
        ts.cross_validate("y ~ .", BLOCKED, "block", select=lambda _, train: ts.fit("y ~ .", train))


def test_select_may_cross_validate_by_the_same_labels():
    def nested(formula, train):
        return ts.cv_by_size(formula, train, folds="block").minimum

    cv = ts.cross_validate("y ~ .", BLOCKED, "block", select=nested)
    assert all("block" not in terms for terms in cv.folds["terms"])


@each_function
@pytest.mark.parametrize("folds", ["loo", "block", BLOCKED["block"].tolist()])
def test_folds_without_chance_refuse_a_seed_and_repeats(function, folds):
    with refused("seed= would change nothing"):
        function("y ~ x", BLOCKED, folds, 1)
    with refused("repeats= would change nothing"):
        function("y ~ x", BLOCKED, folds, 0, 2)


@pytest.mark.parametrize("folds", [10, "holdout"])
@pytest.mark.parametrize("labels", [range(30), [7] * 30])
def test_a_fixed_training_table_is_recognised_by_its_rows(folds, labels):
    data = MIXED.set_axis(labels)
    fixed = ts.split(data, seed=5)[0].reset_index(drop=True)
    for fit in (ts.fit, lambda formula, train: ts.ridge(formula, train).at(0.1)):
        with refused("has seen the held-out rows, such as row"):
            ts.cross_validate("y ~ x", data, folds, select=lambda f, _, fit=fit: fit(f, fixed))


def test_resampled_or_duplicated_training_rows_are_accepted():
    def bootstrap(formula, train):
        return ts.fit(formula, train.sample(200, replace=True, random_state=0, ignore_index=True))

    twice = MIXED.iloc[np.arange(60) % 30]
    assert len(ts.cross_validate("y ~ x", twice, 5, select=bootstrap).predictions) == 60


def test_spline_knots_come_from_the_training_rows():
    # R 4.2.2: lm(mpg ~ bs(hp, df = 7)) fitted without each fold, then predict().
    labels = np.arange(32) % 4
    formula = "mpg ~ bs(hp, df=7)"
    found = [
        ts.cross_validate(formula, CARS, labels).mspe,
        ts.cross_validate(formula, CARS, labels, select=ts.fit).mspe,
        ts.compare_cv([formula], CARS, labels).table["mspe"].iloc[0],
        ts.cv_by_size(formula, CARS, labels).table["mspe"][1],
        ts.compare_transformations(formula, CARS, labels).table["mspe"]["mpg"],
    ]
    assert found == approx([296.84822] * 5)


def pipeline(formula, train):
    steps = make_column_transformer((StandardScaler(), ["x"]), (OneHotEncoder(drop="first"), ["g"]))
    return make_pipeline(steps, LinearRegression()).fit(train, train["y"])


@pytest.mark.parametrize(
    ("formula", "select"),
    [
        ("y ~ z + x", lambda _, train: LinearRegression().fit(train[["z", "x"]], train["y"])),
        ("y ~ x", lambda _, train: LinearRegression().fit(train[["x"]], train[["y"]])),
        ("y ~ x + g", pipeline),
        ("y ~ x + g", lambda _, train: smf.ols("y ~ g + x", train).fit()),
        ("y ~ x + g", lambda _, train: ts.ridge("y ~ x + g", train, folds=3).at(0)),
    ],
)
def test_anything_that_predicts_can_be_selected(formula, select):
    plain = ts.cross_validate(formula, MIXED, 5)
    other = ts.cross_validate("y ~ .", MIXED, 5, select=select)
    assert (other.mspe, other.se, other.train_mse) == approx(
        (plain.mspe, plain.se, plain.train_mse)
    )


@pytest.mark.parametrize(
    ("select", "message"),
    [
        (lambda f, t: LinearRegression().fit(MIXED[["x"]], MIXED["y"]), "same model in every fold"),
        (lambda f, t: LinearRegression().fit(t[["x", "y"]], t["y"]), "response and the fold"),
        (lambda f, t: LinearRegression().fit(t[["x"]].to_numpy(), t["y"]), "fitted to an array"),
        (lambda f, t: LinearRegression().fit(t[["x"]], t[["y", "z"]]), "60 predictions for 30"),
        (lambda f, t: LinearRegression().fit(t[["x"]].add_suffix("2"), t["y"]), "x2"),
        (lambda f, t: LinearRegression(), "not fitted"),
        (lambda f, t: None, "It returned NoneType"),
    ],
)
def test_mistakes_with_scikit_learn(select, message):
    with refused(message):
        ts.cross_validate("y ~ .", MIXED, 5, select=select)


def fitted_to(response, estimator=LinearRegression):
    return lambda _, train: estimator().fit(train[["RBI", "years"]], response(train["salary"]))


@pytest.mark.parametrize(
    ("left", "select"),
    [
        ("log(salary)", fitted_to(np.asarray)),
        ("sqrt(salary)", fitted_to(np.log)),
        ("salary", fitted_to(np.log)),
        ("salary", fitted_to(lambda salary: salary / 1000)),
        ("salary", lambda f, train: ts.fit(f, train.assign(salary=np.log(train["salary"])))),
    ],
)
def test_a_model_of_another_response_is_refused(left, select):
    formula, data = f"{left} ~ RBI + years", ts.load("salaries")
    with refused("does not seem to predict"):
        ts.cross_validate(formula, data, select=select)
    with refused("does not seem to predict"):
        ts.compare_methods(formula, data, methods=[], select={"mine": select})


@pytest.mark.parametrize("folds", [5, "holdout"])
@pytest.mark.parametrize(
    "estimator", [DummyRegressor, lambda: DummyRegressor(strategy="median"), HuberRegressor]
)
def test_a_weak_or_robust_model_is_accepted(folds, estimator):
    data = ts.load("salaries")
    data["salary"] = data["salary"].sample(frac=1, random_state=0).to_numpy() / 1e6
    cv = ts.cross_validate("salary ~ .", data, folds, select=fitted_to(np.asarray, estimator))
    assert cv.train_mse == approx(data["salary"].var(), rel=0.3)


def test_the_response_may_be_spelt_in_another_way():
    cv = ts.cross_validate("log(y) ~ x", MIXED, select=lambda _, t: ts.fit("np.log(y) ~ x", t))
    assert cv.mspe == approx(ts.cross_validate("log(y) ~ x", MIXED).mspe)


@pytest.mark.parametrize(
    "fixed", [LinearRegression().fit(MIXED[["x"]], MIXED["y"]), ts.fit("y ~ x", MIXED.assign(z=0))]
)
def test_a_fixed_model_is_refused_under_a_single_holdout(fixed):
    with refused("same model in every fold"):
        ts.cross_validate("y ~ x", MIXED, "holdout", select=lambda *_: fixed)
    with refused("same model in every fold"):
        ts.compare_methods("y ~ x", MIXED, "holdout", select={"mine": lambda *_: fixed})


def test_a_refitted_model_is_accepted_under_a_single_holdout():
    cv = ts.cross_validate("y ~ x + g", MIXED, "holdout", select=pipeline)
    assert cv.mspe == approx(ts.cross_validate("y ~ x + g", MIXED, "holdout").mspe)


def test_a_model_that_takes_columns_by_position_is_refused():
    def by_position(_, train):
        return sm.OLS(train["y"], sm.add_constant(train[["x"]])).fit()

    with refused("by position"):
        ts.cross_validate("y ~ x", MIXED[["x", "z", "y"]], select=by_position)


def test_fold_labels_that_cannot_be_matched_to_rows_are_refused():
    data = BLOCKED.set_axis(np.arange(30) % 10)
    with refused("not clear which label"):
        ts.cross_validate("y ~ x", data.sort_values("y"), data["block"])
    by_position = ts.cross_validate("y ~ x", data, pd.Series(data["block"].tolist()))
    assert by_position.mspe == ts.cross_validate("y ~ x", data, "block").mspe


def test_errors_by_size_say_that_they_score_the_search():
    assert "scores the search" in repr(ts.cv_by_size("y ~ x + z", MIXED))
    assert "scores the search" not in repr(ts.compare_cv(["y ~ x"], MIXED))


def test_seeds_give_the_released_folds():
    cv = ts.cross_validate("y ~ x1", ts.load("cement"), folds=3, seed=7, repeats=2)
    assert "".join(map(str, cv.predictions["fold"])) == "32331212311122331113121232"
