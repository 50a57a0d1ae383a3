"""The hard cases, through every function that takes a formula and a table."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from tables import CARS, MIXED, SIX, refused

import teachsel as ts

FUNCTIONS = {
    "fit": ts.fit,
    "inflation": lambda *args: ts.inflation(ts.fit(*args)),
    "stepwise": ts.stepwise,
    "whole path": lambda *args: ts.stepwise(*args, direction="forward", stop=False),
    "best_subsets": ts.best_subsets,
    "cross_validate": lambda *args: ts.cross_validate(*args, folds=3),
    "select": lambda *args: ts.cross_validate(*args, folds=3, select=ts.fit),
    "compare_cv": lambda formula, data: ts.compare_cv([formula, formula + " + 1"], data, folds=3),
    "its minimum": lambda formula, data: ts.compare_cv([formula], data, folds=3).minimum,
    "cv_by_size": lambda *args: ts.cv_by_size(*args, folds=3),
    "compare_transformations": lambda *args: ts.compare_transformations(*args, folds=3),
    "best transformation": lambda *args: ts.compare_transformations(*args, folds=3).minimum,
    "lasso": lambda *args: ts.lasso(*args, folds=3),
    "ridge model": lambda *args: ts.ridge(*args, folds=3).best(),
    "compare_methods": lambda *args: ts.compare_methods(*args, folds=3),
}
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)

# Numbers that depend neither on the predictors' names and units, nor on the rows' labels.
NUMBERS = {
    "intervals": lambda f, d: ts.fit(f, d).predict(d, interval="prediction"),
    "anova": lambda f, d: ts.fit(f, d).anova(),
    "influence": lambda f, d: ts.fit(f, d).influence,
    "criteria": lambda f, d: ts.compare(ts.fit(f, d)),
    "vif": lambda f, d: ts.vif(ts.fit(f, d)),
    "whole path": lambda f, d: ts.stepwise(f, d, "backward", "aicc", stop=False).steps["aicc"],
    "best_subsets": lambda f, d: ts.best_subsets(f, d).table.drop(columns="terms"),
    "cross_validate": lambda f, d: ts.cross_validate(f, d, select=ts.fit).predictions,
    "cv_by_size": lambda f, d: ts.cv_by_size(f, d).table["mspe"],
    "compare_transformations": lambda f, d: ts.compare_transformations(f, d).table,
    "lasso": lambda f, d: ts.lasso(f, d).table,
    "ridge": lambda f, d: ts.ridge(f, d).best().predict(d),
    "compare_methods": lambda f, d: ts.compare_methods(f, d, folds=3).table,
}
SAME_TABLES = {
    "odd names": MIXED.set_axis(["y", "floor area", "a-b", "class", "C"], axis=1),
    "more odd names": MIXED.set_axis(["y", "win %", "2B", "größe", 0], axis=1),
    "repeated labels": MIXED.set_axis([1, 2, 3] * 10),
    "units": MIXED.assign(x=MIXED["x"] * 1e-9, z=MIXED["z"] * 1e9, k=MIXED["k"] + 1e9),
    "names of rows": MIXED.assign(name=[f"player {i}" for i in range(30)]),
}


@pytest.mark.parametrize("numbers", NUMBERS.values(), ids=NUMBERS)
def test_names_labels_and_units_change_nothing(numbers):
    expected = numbers("y ~ .", MIXED).to_numpy()
    for case, data in SAME_TABLES.items():
        assert numbers("y ~ .", data).to_numpy() == approx(expected, rel=1e-5, nan_ok=True), case


@each_function
def test_what_is_left_out_is_said(function):
    data = SAME_TABLES["names of rows"].assign(z=MIXED["z"].mask(MIXED.index < 3))
    shown = repr(function("y ~ .", data))
    assert shown.count("3 of 30 rows are dropped for missing values in z") == 1
    assert shown.count("name is left out") == 1


@each_function
def test_a_response_of_0_and_1_has_its_note(function):
    assert "not logistic regression" in repr(function("am ~ wt + hp", CARS))


@each_function
def test_names_stay_text_in_html(function):
    data = MIXED.rename(columns={"y": "<i>y</i>", "x": "<u>x</u>", "z": "$a_$"})
    html = function("`<i>y</i>` ~ .", data)._repr_html_()
    assert "<i>" not in html and "<u>" not in html and "mathjax_ignore" in html


@each_function
@pytest.mark.parametrize(
    ("formula", "data", "message"),
    [
        ("mpg ~ wtt", CARS, "Did you mean 'wt'"),
        ("g ~ x", MIXED, "holds text"),
        ("y ~ x", MIXED.assign(y=1), "is constant"),
        ("y ~ x", MIXED[:0], "empty"),
        ("y ~ x", pd.concat([MIXED, MIXED["x"]], axis=1), "2 columns are called 'x'"),
        ("y ~ x", MIXED.assign(x=np.inf), "finite"),
        ("y ~ x - 1", MIXED, "no intercept"),
        ("y ~ x %in% g", MIXED, "no %in%"),
    ],
)
def test_bad_input_is_explained(function, formula, data, message):
    with refused(message):
        function(formula, data)


@pytest.mark.parametrize(
    "name", ["cross_validate", "select", "compare_cv", "compare_transformations", "compare_methods"]
)
def test_a_level_that_only_one_fold_has_is_named(name):
    with refused("Row 4 can't be predicted: its g is 'rare'"):
        FUNCTIONS[name]("y ~ x + g", MIXED.assign(g=MIXED["g"].mask(MIXED.index == 4, "rare")))


@pytest.mark.parametrize("shrink", [ts.lasso, ts.ridge])
def test_shrinkage_names_a_row_that_least_squares_could_not_predict(shrink):
    data = SIX.assign(last=[0, 0, 0, 0, 0, 1]).set_axis(range(1, 7))
    assert "Row 6 has a value of last" in repr(shrink("y ~ .", data, "loo"))
    assert "Row" not in repr(shrink("y ~ x", data, "loo"))
    with refused("Row 6 can't be predicted"):
        shrink("y ~ .", data, "loo", penalties=[0, 1])
    for level in ("A rare one", "the last"):  # sorted first and last
        data = MIXED.assign(g=MIXED["g"].mask(MIXED.index == 4, level))
        assert "Row 4 has a value of g" in repr(shrink("y ~ x + g", data))
