"""Each compared method scores exactly as the public function does when it is run in every fold."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachsel as ts

TEAMS = ts.load("teams").iloc[:60][["W", "league", "R", "RA", "OBP", "SB", "E"]]
CEMENT = ts.load("cement")
BY_HAND = {
    "full": ts.fit,
    "aic": lambda formula, train: ts.best_subsets(formula, train).best("aic"),
    "bic": lambda formula, train: ts.best_subsets(formula, train).best("bic"),
    "forward": lambda formula, train: ts.stepwise(formula, train, "forward", "aic").model,
    "lasso": lambda formula, train: ts.lasso(formula, train).best("minimum"),
    "ridge": lambda formula, train: ts.ridge(formula, train).best("minimum"),
}


def test_errors_and_paired_differences_match_a_loop_over_the_folds():
    block = np.arange(60) % 4
    result = ts.compare_methods("W ~ .", TEAMS.assign(block=block), folds="block")
    by_fold = pd.DataFrame(
        {
            name: [select("W ~ .", TEAMS[block != k]).mspe(TEAMS[block == k]) for k in range(4)]
            for name, select in BY_HAND.items()
        }
    )
    assert result.winner == by_fold.mean().idxmin()
    differences = by_fold.sub(by_fold[result.winner], axis=0)
    assert_allclose(result.table["mspe"], by_fold.mean())
    assert_allclose(result.table["se"], by_fold.sem())
    assert_allclose(result.table["difference"], differences.mean(), atol=1e-10)
    assert_allclose(result.table["se_difference"], differences.sem(), atol=1e-10)
    assert result.table["size"]["full"] == 6


def test_the_folds_are_those_of_cross_validate():
    options = {"folds": 3, "seed": 7, "repeats": 2}
    table = ts.compare_methods("W ~ .", TEAMS, methods="full", **options).table
    assert table["mspe"]["full"] == pytest.approx(ts.cross_validate("W ~ .", TEAMS, **options).mspe)


def test_your_own_method_enters_under_its_name():
    select = {"mine": BY_HAND["lasso"]}
    table = ts.compare_methods("W ~ .", TEAMS, folds=3, methods=["lasso"], select=select).table
    assert_allclose(table.loc["mine"], table.loc["lasso"], atol=1e-10)


def test_a_model_fitted_to_all_rows_is_refused():
    model = ts.lasso("W ~ .", TEAMS).best()
    with pytest.raises(ts.InputError, match=r"'leaky'.*seen the held-out rows"):
        ts.compare_methods("W ~ .", TEAMS, select={"leaky": lambda formula, train: model})


def test_with_more_columns_than_rows_the_default_methods_are_those_that_work():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(15, 25))).add_prefix("x")
    result = ts.compare_methods("x0 ~ .", table, folds=3)
    assert result.table.index.tolist() == ["forward", "lasso", "ridge"]
    assert "left out" in result.notes[0]
    with pytest.raises(ts.InputError, match="more training rows"):
        ts.compare_methods("x0 ~ .", table, methods=["full"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": ["laso"]}, "Did you mean 'lasso'"),
        ({"methods": []}, "nothing to compare"),
        ({"methods": [ts.fit]}, "select="),
        ({"methods": BY_HAND}, "select="),
        ({"select": ts.fit}, "a name"),
        ({"select": {"lasso": ts.fit}}, "another name"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ts.InputError, match=message):
        ts.compare_methods("y ~ .", CEMENT, **options)
