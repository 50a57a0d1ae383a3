"""Best subsets equals trying every subset."""

import itertools

import numpy as np
import pandas as pd
import pytest
from naive import CRITERIA, KINDS, Problem, problem
from pytest import approx
from tables import CARS, CEMENT, refused

import teachsel as ts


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
