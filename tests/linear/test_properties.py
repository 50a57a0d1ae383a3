"""What must hold for any data."""

import numpy as np
import pandas as pd
import pytest
from naive import problem
from pytest import approx
from tables import GAPPY

import teachsel as ts


def findings(formula, data):
    """Results that have no units, and no order of rows, columns or levels."""
    model, subsets = ts.fit(formula, data), ts.best_subsets(formula, data)
    paths = [
        ts.stepwise(formula, data, way, by) for way, by in [("both", "p"), ("backward", "aic")]
    ]
    loo = ts.cross_validate(formula, data, folds="loo")
    vifs = ts.vif(model)["vif"].sort_index()
    numbers = [model.r2, model.f, loo.mspe / model.sst, *vifs, *subsets.table["cp"]]
    return numbers, [set(subsets.best("bic").terms), *(p.steps["term"].tolist() for p in paths)]


def reorder_rows(data, random):
    return data.sample(frac=1, random_state=random)


def reorder_columns(data, random):
    return data.sample(frac=1, axis=1, random_state=random)


def change_units(data, random):
    numbers = data.select_dtypes("number")
    units = random.choice([-1, 1], numbers.shape[1]) * 10 ** random.uniform(-9, 9, numbers.shape[1])
    return data.assign(**(numbers + 1000) * units)


def change_reference(data, random):
    levels = {name: random.permutation(sorted(set(data[name]))) for name in ("x0", "x1")}
    return data.astype({name: pd.CategoricalDtype(order) for name, order in levels.items()})


@pytest.mark.parametrize("change", [reorder_rows, reorder_columns, change_units, change_reference])
@pytest.mark.parametrize(("kind", "seed"), [("categorical", 0), ("categorical", 1), ("nested", 2)])
def test_results_do_not_depend_on_the_layout(kind, seed, change):
    data = problem(kind, seed).data
    numbers, choices = findings("y ~ .", data)
    changed_numbers, changed_choices = findings("y ~ .", change(data, np.random.RandomState(seed)))
    assert changed_numbers == approx(numbers)
    assert changed_choices == choices


@pytest.mark.parametrize("change", [reorder_columns, change_units])
def test_ties_between_dependent_terms_do_not_depend_on_the_layout(change):
    data = problem("exact", seed=1).data
    for seed in range(3):
        assert (
            findings("y ~ .", change(data, np.random.RandomState(seed)))[1]
            == (findings("y ~ .", data)[1])
        )


@pytest.mark.parametrize("kind", ["correlated", "categorical", "exact", "nested", "near", "wide"])
def test_r2_never_falls(kind):
    case = problem(kind, seed=3)
    models = [ts.fit("y ~ 1", case.data)]
    for term in np.random.RandomState(0).permutation(case.terms):
        models.append(models[-1].add(term))
    r2 = [model.r2 for model in models]
    assert r2[0] == 0 and np.diff(r2).min() > -1e-12 and r2[-1] <= 1


def results(data):
    """Each kind of result, with the tables that it hands out."""
    model = ts.fit("y ~ . + log(x) + I(z * z)", data)
    return [
        (model, ["coefficients", "data", "fitted", "residuals"]),
        (ts.inflation(model), ["table", "correlations"]),
        (ts.stepwise("y ~ .", data), ["steps", "candidates"]),
        (ts.best_subsets("y ~ .", data, test=data), ["table"]),
        (ts.cross_validate("y ~ .", data, folds="k", select=ts.fit), ["folds", "predictions"]),
        (ts.cv_by_size("y ~ .", data, folds=3), ["table"]),
    ]


def test_the_table_is_left_as_it_was():
    data = GAPPY.assign(g=" " + GAPPY["g"], k=GAPPY["k"].astype(str))
    before = data.copy()
    results(data)
    pd.testing.assert_frame_equal(data, before, check_exact=True)


@pytest.mark.parametrize("table", [GAPPY, GAPPY.dropna()])
def test_results_are_immutable(table):
    data = table.copy()
    made, untouched = results(data), results(table.copy())
    data.loc[5, ["x", "y", "k"]] = 0
    for (result, names), (twin, _) in zip(made, untouched, strict=True):
        with pytest.raises(AttributeError):
            result.design = None
        for name in names:
            handed = getattr(result, name)
            handed.iloc[0] = handed.iloc[1]
            assert getattr(result, name).equals(getattr(twin, name))
        assert repr(result) == repr(twin)
