"""Wrong arguments, and input past the limits, get a message that says what to do."""

import numpy as np
import pandas as pd
import pytest
from tables import MIXED, refused

import teachsel as ts

SMALL, FULL = ts.fit("y ~ x", MIXED), ts.fit("y ~ .", MIXED)
SUBSETS = ts.best_subsets("y ~ .", MIXED)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (ts.stepwise, {"direction": "backwards"}, "Did you mean 'backward'"),
        (ts.stepwise, {"by": "AIC"}, "Did you mean 'aic'"),
        (ts.stepwise, {"enter": 5}, "enter is a p-value"),
        (ts.stepwise, {"keep": "X"}, "Did you mean 'x'"),
        (ts.stepwise, {"keep": 1.5}, "by their names"),
        (ts.stepwise, {"min_terms": 9}, "from 0 to 4"),
        (ts.stepwise, {"direction": "forward", "start": ["x", "z"], "max_terms": 1}, "can't reach"),
        (ts.best_subsets, {"keep": ["x", "z"], "max_terms": 1}, "more than max_terms"),
        (ts.best_subsets, {"nbest": 10**6}, "from 1 to 1,000"),
        (ts.best_subsets, {"test": 0.2}, "rows to predict or test must be a DataFrame"),
        (ts.best_subsets, {"test": MIXED[["x", "y"]]}, "new rows have no column 'z'"),
        (ts.best_subsets, {"test": MIXED.assign(g="q")}, "its g is 'q'"),
        (ts.best_subsets, {"test": MIXED.assign(x="q")}, "held numbers in the fitted rows"),
        (ts.cross_validate, {"folds": 31}, "from 2 to 30"),
        (ts.cross_validate, {"folds": "loocv"}, "Did you mean 'loo'"),
        (ts.cross_validate, {"folds": [1, 2]}, "one label for each of the 30 rows"),
        (ts.cross_validate, {"folds": MIXED["k"].to_dict()}, "one label for each"),
        (ts.cross_validate, {"folds": [1] * 30}, "same fold label"),
        (ts.cross_validate, {"folds": [1, 2, None] * 10}, "Row 2 has no fold label"),
        (ts.cross_validate, {"folds": [1] * 28 + [2, 2]}, "2 training rows, too few"),
        (ts.cross_validate, {"folds": "loo", "repeats": 2}, "no chance"),
        (ts.cross_validate, {"repeats": 10**6}, "from 1 to 1,000"),
        (ts.cross_validate, {"seed": None}, "seed must be a whole number"),
        (ts.cv_by_size, {"method": "both"}, "best, forward and backward"),
    ],
)
def test_options(function, options, message):
    with refused(message):
        function("y ~ .", MIXED, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ts.fit(MIXED, "y ~ x"), "swapped"),
        (lambda: ts.stepwise(FULL, MIXED), "text in quotes"),
        (lambda: ts.compare("y ~ x", "y ~ z"), "Expected a model"),
        (lambda: ts.compare_cv("y ~ x", MIXED), "list of formulas"),
        (lambda: ts.vif(MIXED), "fitted model"),
        (lambda: FULL.cp(SMALL), r"small\.cp\(full\)"),
        (lambda: ts.compare(FULL, full=SMALL), "largest model as full"),
        (lambda: ts.f_test(SMALL, SMALL), "same model"),
        (lambda: ts.f_test(SMALL, ts.fit("y ~ z + k", MIXED)), "not nested"),
        (lambda: SMALL.add(MIXED["z"]), "by their names"),
        (lambda: SMALL.add("z - x"), r"write I\(a - b\)"),
        (lambda: SMALL.add("- 1"), "no intercept"),
        (lambda: FULL.drop("z").drop("z"), "Can't drop z"),
        (lambda: SUBSETS.best("mspe"), "pass test="),
        (lambda: SUBSETS.model(9), "from 0 to 4"),
    ],
)
def test_calls(call, message):
    with refused(message):
        call()


def test_habits_from_statsmodels():
    with pytest.raises(AttributeError, match=r"model\.to_statsmodels\(\)"):
        FULL.summary()


def test_terms_may_come_in_a_list():
    assert SMALL.add(["z", "g"], "k").terms == FULL.terms
    assert FULL.drop(MIXED.columns[2:]).terms == SMALL.terms


def noise(rows, predictors):
    values = np.random.RandomState(0).normal(size=(rows, predictors + 1))
    return pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(predictors))])


def test_too_large_a_search_says_what_would_do():
    data = noise(150, 100)
    with refused(r"max_terms=\d+ or less, or use ts.stepwise"):
        ts.best_subsets("y ~ .", data)
    assert len(ts.best_subsets("y ~ .", data, max_terms=2).table) == 3


@pytest.mark.parametrize(
    "right",
    [
        ".",
        ".^2",
        ". * . * .",
        ".:.",
        "(x0 + x1 + x2)^30",
        " * ".join(f"x{j}" for j in range(30)),
        "(" + " + ".join(f"x{j}" for j in range(30)) + ")^6",
    ],
)
def test_too_many_terms(right):
    with refused("limit is 1,000"):
        ts.fit(f"y ~ {right}", noise(5, 1001))


def test_too_many_levels():
    with refused("limits are 2,000 columns"):
        ts.fit("y ~ C(x0)", noise(2500, 1))
