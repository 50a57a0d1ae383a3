"""Best subsets equals trying every subset."""

import itertools

import numpy as np
import pandas as pd
import pytest
from naive import CRITERIA, KINDS, Problem, problem
from pytest import approx
from tables import CARS, CEMENT, refused

import teachsel as ts
from teachsel.least_squares.fit import Fit
from teachsel.selection.exact import branch_and_bound


def check(case, keep=(), max_terms=None, nbest=1):
    """Models that tie may come in any order, so they are compared by their scores."""
    found = ts.best_subsets(case.formula, case.data, keep=keep, max_terms=max_terms, nbest=nbest)
    allowed = case.subsets(keep, max_terms)
    leaders = [m for _, group in itertools.groupby(allowed, len) for m in list(group)[:nbest]]
    table = found.table
    models = list(map(frozenset, table["terms"]))

    assert table.index.tolist() == list(map(len, leaders))
    assert len(set(models)) == len(models) and set(models) <= set(allowed)
    assert table["sse"].tolist() == approx([case.fit(m)[0] for m in leaders], rel=1e-7)
    assert table["sse"].tolist() == approx([case.fit(m)[0] for m in models], rel=1e-7)
    assert table["p"].tolist() == [case.fit(m)[1] for m in models]
    has_cp = case.fit(frozenset(case.terms))[1] < case.n
    for name in (name for name in CRITERIA if has_cp or name != "cp"):
        if all(case.loss(name, m) == np.inf for m in allowed):
            with refused("AICc needs"):
                found.best(name)
            continue
        winner = frozenset(found.best(name).terms)
        assert winner in allowed
        assert case.loss(name, winner) == approx(min(case.loss(name, m) for m in allowed), abs=1e-6)
        column = table[name].fillna(np.inf) * (-1 if name == "adj_r2" else 1)
        assert column.tolist() == approx([case.loss(name, m) for m in models], abs=1e-5)
    return found


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", KINDS)
def test_equals_brute_force(kind, seed):
    case = problem(kind, seed, size=7 + seed % 3)
    check(case)
    check(case, nbest=(2, 200, 3, 5)[seed % 4])
    check(case, max_terms=(0, 2, 3, 5)[seed % 4], nbest=1 + seed % 2)
    keep = [case.terms[seed % 2], case.terms[-1]][: 1 + seed // 2 % 2]
    check(case, keep=keep, nbest=2)
    held = set(keep).union(*(case.hierarchy[term] for term in keep))
    if len(held) + seed % 4 <= len(case.terms):
        check(case, keep=keep, max_terms=len(held) + seed % 4)


@pytest.mark.parametrize(
    ("kind", "size"), [("suppressors", 14), ("categorical", 14), ("interactions", 16)]
)
def test_equals_brute_force_where_most_of_the_tree_is_cut(kind, size):
    case = problem(kind, seed=1, size=size)
    check(case)
    check(case, nbest=5)
    check(case, keep=["x5"], max_terms=6, nbest=2)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("levels", [0, 3])
def test_many_more_predictors_than_rows(seed, levels):
    wide = problem("wide", seed, size=22)
    data = wide.data.head(10)
    if levels:
        data = data.assign(x3=np.resize(list("abc"), 10))
    case = Problem(data, wide.terms)
    check(case, max_terms=3, nbest=1 + seed)
    check(case, keep=["x3"], max_terms=3)


def test_the_winner_need_not_lead_its_size():
    """A factor of many levels has the lowest SSE of size 1, but pays for every level."""
    x1, x2, error = np.random.RandomState(0).normal(size=(3, 40))
    levels = np.resize(list("abcdefghijklmnopqrst"), 40)
    data = pd.DataFrame({"x0": levels, "x1": x1, "x2": x2, "y": 0.8 * x1 + error})
    found = check(Problem(data, ["x0", "x1", "x2"]))
    assert found.model(1).terms == ("x0",)
    assert found.best("bic").terms == ("x1",)


@pytest.mark.parametrize("kind", ["correlated", "categorical", "interactions", "exact"])
def test_test_error_is_that_of_a_refit(kind):
    case = problem(kind, seed=0)
    held = np.arange(case.n) % 4 == 0
    found = ts.best_subsets(case.formula, case.data[~held], test=case.data[held], nbest=2)
    table = found.table
    errors = [case.held_out_errors(held, lambda _, m=m: m)[held] for m in table["terms"]]
    assert table["mspe"].tolist() == approx(np.mean(np.square(errors), axis=1))
    assert found.best("mspe").mspe(case.data[held]) == approx(table["mspe"].min())


@pytest.mark.parametrize("kind", ["correlated", "categorical", "exact"])
def test_press_is_that_of_leaving_out_each_row(kind):
    case = problem(kind, seed=2, size=6)
    found = ts.best_subsets(case.formula, case.data, nbest=2)
    expected = []
    for model in found.table["terms"]:
        x = case.matrix(model)
        errors = [
            case.y[row] - x[row] @ np.linalg.lstsq(np.delete(x, row, 0), np.delete(case.y, row))[0]
            for row in range(case.n)
        ]
        expected.append(np.sum(np.square(errors)))
    assert found.table["press"].tolist() == approx(expected)
    assert found.best("press").press == approx(min(expected))


def test_press_skips_models_with_a_row_of_leverage_one():
    data = CEMENT.assign(last=[0] * 12 + [1])
    assert "last" not in ts.best_subsets("y ~ .", data).best("press").terms
    with refused("leverage 1"):
        ts.best_subsets("y ~ .", data, keep="last").best("press")


def test_press_waits_until_it_is_asked_for_on_many_rows(monkeypatch):
    data = pd.DataFrame(np.random.RandomState(0).normal(size=(400_000, 3)), columns=["a", "b", "y"])
    found = ts.best_subsets("y ~ .", data)
    with monkeypatch.context() as patch:
        patch.delattr(Fit, "press")
        assert "It is in .table" in repr(found)
    assert found.table["press"].notna().all()


def test_the_table_names_the_full_model_of_cp():
    found = ts.best_subsets("mpg ~ wt + hp + am", CARS)
    assert "Cp uses the full model, which has wt, hp and am." in repr(found)


def test_a_few_more_terms_than_rows_are_refused_with_a_size_that_works():
    noise = pd.DataFrame(np.random.RandomState(0).normal(size=(30, 36))).add_prefix("x")
    with refused("35 terms on only 30 rows.*max_terms=6"):
        ts.best_subsets("x0 ~ .", noise)
    assert ts.best_subsets("x0 ~ .", noise, max_terms=6).table.index[-1] == 6


@pytest.mark.parametrize("kind", ["correlated", "categorical", "interactions", "nested"])
def test_the_answer_does_not_depend_on_the_size_of_a_batch(kind, monkeypatch):
    monkeypatch.setattr(branch_and_bound, "_FULL_BATCH", 150)
    monkeypatch.setattr(branch_and_bound, "_PADDED_BATCH", 100)
    check(problem(kind, seed=5, size=9), nbest=3)
