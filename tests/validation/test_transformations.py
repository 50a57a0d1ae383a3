"""Comparing transformations equals refitting each in a loop with statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from tables import SIX, refused

import teachsel as ts

AUTO = ts.load("auto")
INVERSES = {"mpg": lambda z: z, "sqrt(mpg)": np.square, "log(mpg)": np.exp}


@pytest.mark.parametrize(("folds", "seed"), [(4, 3), ("holdout", 1), ("origin", 0)])
def test_equals_smearing_by_brute_force(folds, seed):
    formula = "mpg ~ horsepower + C(year > 1975)"
    table = ts.compare_transformations(formula, AUTO, folds, seed).table
    data = AUTO.dropna().reset_index(drop=True)
    plain = ts.cross_validate(formula, data, folds, seed)
    assert table.loc["mpg", ["mspe", "se"]].tolist() == approx([plain.mspe, plain.se])
    for response, inverse in INVERSES.items():
        smeared, uncorrected, training = [], [], []
        for _, held_out in plain.predictions.groupby("fold"):
            train, test = data.drop(held_out.index), data.loc[held_out.index]
            left = response if response == "mpg" else f"np.{response}"
            ols = smf.ols(formula.replace("mpg", left), train).fit()

            def errors(rows, residuals, ols=ols, inverse=inverse):
                each = np.add.outer(ols.predict(rows).to_numpy(), np.asarray(residuals))
                return rows["mpg"] - inverse(each).mean(axis=1)

            smeared.extend(errors(test, ols.resid) ** 2)
            uncorrected.extend(errors(test, [0]) ** 2)
            training.append(np.mean(errors(train, ols.resid) ** 2))
        found = table.loc[response, ["mspe", "uncorrected_mspe", "train_mse"]].tolist()
        assert found == approx([np.mean(smeared), np.mean(uncorrected), np.mean(training)])


@pytest.mark.parametrize(("winner", "inverse"), INVERSES.items())
def test_the_true_transformation_wins(inverse, winner):
    generator = np.random.RandomState(0)
    x = generator.uniform(1, 4, 400)
    data = pd.DataFrame({"x": x, "mpg": inverse(x + generator.normal(0, 0.1, 400))})
    result = ts.compare_transformations("mpg ~ .", data, repeats=2)
    assert result.minimum.formula == f"{winner} ~ x"
    assert f"{winner} has the lowest" in repr(result)


def test_a_zero_leaves_log_out_and_keeps_the_row():
    result = ts.compare_transformations("y ~ x", SIX.assign(y=SIX["y"] - 1), "loo")
    assert result.table.index.tolist() == ["y", "sqrt(y)"]
    assert "log is left out: y is 0 in row 0" in repr(result)
    assert result.table["mspe"]["y"] == approx(1.13604, abs=5e-6)


def test_an_odd_name_stays_a_name():
    data = AUTO.rename(columns={"mpg": "miles {per} gallon"})
    result = ts.compare_transformations("`miles {per} gallon` ~ weight + year", data)
    assert result.minimum.formula == "log(`miles {per} gallon`) ~ weight + year"


def test_refusals():
    with refused("y is -1 in row 0"):
        ts.compare_transformations("y ~ x", SIX.assign(y=SIX["y"] - 2), 3)
    with refused(r"a column on the left of the ~, not log\(y\)"):
        ts.compare_transformations("log(y) ~ x", SIX, 3)
    with refused("ts.compare_transformations"):
        ts.compare_cv(["y ~ x", "log(y) ~ x"], SIX, 3)


def test_a_transformed_response_keeps_what_it_learnt_from_the_fitted_rows():
    train, test = ts.split(ts.load("cement"), train=0.7)
    explorer = ts.explore.diagnostics("I(center(y) + 100) ~ x1 + x2", train, terms=["x1", "x2"])
    model = explorer.set(transformation="sqrt").result
    errors = np.sqrt(test["y"] - train["y"].mean() + 100) - model.predict(test)
    assert model.mspe(test) == approx((errors**2).mean())
