"""Nothing about a held-out row, or about its fold, reaches the fit."""

import numpy as np
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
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


def test_errors_by_size_say_that_they_score_the_search():
    assert "scores the search" in repr(ts.cv_by_size("y ~ x + z", MIXED))
    assert "scores the search" not in repr(ts.compare_cv(["y ~ x"], MIXED))


def test_seeds_give_the_released_folds():
    cv = ts.cross_validate("y ~ x1", ts.load("cement"), folds=3, seed=7, repeats=2)
    assert "".join(map(str, cv.predictions["fold"])) == "32331212311122331113121232"
