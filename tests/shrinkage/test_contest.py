"""The contest's stacked methods are the library's own, and its scores are errors on new data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachsel as ts
from teachsel.simulate.contest import TrueModel
from teachsel.simulate.contest_methods import N_FOLDS, N_PENALTIES, fit_all

COLUMNS = ["Intercept", *(f"x{j}" for j in range(10))]


def as_table(rows):
    return pd.DataFrame(rows, columns=[*COLUMNS[1:], "y"])


def tuned(method, table):
    default = method("y ~ .", table, folds=2).table.index
    penalties = np.geomspace(default[0], default[-1], N_PENALTIES)
    folds = np.arange(len(table)) % N_FOLDS
    return method("y ~ .", table, folds=folds, penalties=penalties).best("minimum")


@pytest.mark.parametrize(
    ("truth", "n"),
    [(TrueModel(2, 0.7, 0.3), 50), (TrueModel(10, 0.3, 0.9), 17), (TrueModel(5, 0, 0), 33)],
)
def test_stacked_methods_agree_with_the_public_functions(truth, n):
    samples = truth.draw(1, range(6), n)
    intercepts, slopes = fit_all(samples)
    for sample, rows in enumerate(samples):
        table = as_table(rows)
        subsets = ts.best_subsets("y ~ .", table)
        models = [
            ts.fit("y ~ .", table),
            subsets.best("aic"),
            subsets.best("bic"),
            ts.stepwise("y ~ .", table, direction="forward", by="aic").model,
            tuned(ts.lasso, table),
            tuned(ts.ridge, table),
        ]
        for method, model in enumerate(models):
            expected = model.coefficients["estimate"].reindex(COLUMNS, fill_value=0)
            found = [intercepts[method, sample], *slopes[method, sample]]
            assert_allclose(found, expected, atol=1e-8)


def test_the_exact_error_is_what_a_large_test_set_gives():
    truth = TrueModel(3, 0.6, 0.5)
    model = ts.fit("y ~ .", as_table(truth.draw(0, range(1), 20)[0]))
    test = as_table(truth.draw(9, range(1), 100_000)[0])
    result = ts.simulate.contest(3, 0.6, 0.5, n=20, repeats=2)
    assert result.errors["full"][0] == pytest.approx(model.mspe(test), rel=0.015)
    assert ts.fit("y ~ .", test).r2 == pytest.approx(0.6, abs=0.01)
    assert test["x0"].corr(test["x9"]) == pytest.approx(0.5, abs=0.01)


def test_the_full_model_has_the_error_that_theory_gives():
    full = ts.simulate.contest(n=40, repeats=600).table.loc["full"]
    theory = (1 + 1 / 40) * (40 - 2) / (40 - 10 - 2)
    assert abs(full["mspe"] - theory) < 3 * full["se"]


def test_differences_are_paired():
    result = ts.simulate.contest()
    differences = result.errors.sub(result.errors[result.winner], axis=0)
    assert_allclose(result.table["difference"], differences.mean())
    assert_allclose(result.table["se_difference"], differences.sem())


@pytest.mark.parametrize("seed", range(3))
def test_different_settings_have_different_winners(seed):
    assert ts.simulate.contest(effects=2, r2=0.7, n=100, seed=seed).winner == "bic"
    assert ts.simulate.contest(effects=2, r2=0.7, n=20, seed=seed).winner == "lasso"
    many = ts.simulate.contest(effects=10, r2=0.7, seed=seed)
    assert many.winner == "ridge"
    assert many.table["mspe"]["aic"] < many.table["mspe"]["bic"]


def test_more_samples_extend_the_same_draw():
    assert_allclose(
        ts.simulate.contest(repeats=300).errors[:5], ts.simulate.contest(repeats=5).errors
    )


@pytest.mark.parametrize(
    "options", [{"effects": 11}, {"r2": 1}, {"correlation": -0.5}, {"n": 10}, {"repeats": 1}]
)
def test_impossible_settings_are_refused(options):
    with pytest.raises(ts.InputError, match=next(iter(options))):
        ts.simulate.contest(**options)
