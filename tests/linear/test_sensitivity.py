"""The rows that change a search's choice, against a new search without each row."""

import numpy as np
import pandas as pd
import pytest
from naive import problem
from pytest import approx
from tables import CEMENT, MIXED

import teachsel as ts
from teachsel.design.design import Design
from teachsel.least_squares import downdating
from teachsel.least_squares.downdating import Batch, Downdating, Group
from teachsel.least_squares.hats import Submodel
from teachsel.selection import sensitivity as module
from teachsel.selection.sensitivity import METHODS, sensitivity


def chosen(formula, data, method, by):
    if method == "best":
        return ts.best_subsets(formula, data).best(by)
    return ts.stepwise(formula, data, direction=method, by=by).model


def brute_force(formula, data, method, by):
    """A choice counts as changed when it gives other fitted values on all the rows."""
    choice = chosen(formula, data, method, by)
    changing = []
    for row in range(len(data)):
        other = chosen(formula, data.drop(index=data.index[row]), method, by)
        if other.terms != choice.terms:
            fitted = ts.fit(other.formula, data).fitted
            if not np.allclose(fitted, choice.fitted, rtol=0, atol=1e-9):
                changing.append(row)
    return changing


def check(formula, data, method, by):
    found = sensitivity(Design(formula, data), method, by)
    assert found.n_examined == len(data)
    assert sorted(found.changing_rows) == brute_force(formula, data, method, by)
    return found


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("kind", "by"),
    [
        ("correlated", "aicc"),
        ("suppressors", "bic"),
        ("categorical", "aic"),
        ("interactions", "aic"),
        ("exact", "aic"),
        ("nested", "bic"),
        ("near", "aic"),
    ],
)
def test_random_problems(kind, by, method):
    case = problem(kind, seed=METHODS.index(method), size=6)
    check(case.formula, case.data.head(30), method, by)


@pytest.mark.parametrize("method", METHODS)
def test_cement(method):
    assert len(check("y ~ .", CEMENT, method, "bic").changing_rows) > 0


@pytest.mark.parametrize(
    ("formula", "data"),
    [
        ("y ~ .", MIXED.assign(g=MIXED["g"].mask(MIXED.index == 3, "rare"))),
        ("y ~ .", MIXED.assign(z=MIXED["z"].mask(MIXED.index == 3, 1e9))),
        ("y ~ .", MIXED.assign(y=MIXED["y"].mask(MIXED.index == 3, 1e9))),
        ("y ~ .", MIXED.assign(y=MIXED["x"] + MIXED["z"] + (MIXED.index == 3))),
        ("y ~ bs(z, df=5) + x + k", MIXED[:20]),
        ("y ~ .", problem("wide", seed=0).data),
    ],
    ids=["leverage 1", "typo in x", "typo in y", "exact without it", "spline", "few rows"],
)
def test_rows_that_downdating_cannot_judge(formula, data):
    check(formula, data, "both", "bic")


def test_round_off_never_lets_the_best_subset_beat_itself():
    """With near-copies and an almost exact fit, round-off in AIC is far above that of a tie."""
    random = np.random.RandomState(0)
    x = random.normal(size=(30, 6))
    x[:, 1::2] = x[:, ::2] + 0.001 * x[:, 1::2]
    data = pd.DataFrame(x).add_prefix("x")
    data["y"] = 0.3 * x[:, 0] + 0.2 * x[:, 2] + 1e-7 * random.normal(size=30)
    check("y ~ .", data, "best", "bic")


def test_salaries():
    """Counted once by a new backward search without each of the 353 rows."""
    found = sensitivity(Design("log(salary) ~ .", ts.load("salaries")), "backward", "bic")
    assert (len(found.changing_rows), found.n_examined) == (76, 353)


def test_past_the_limit_the_most_influential_rows_are_examined(monkeypatch):
    design = Design("y ~ .", CEMENT)
    every = sensitivity(design, "backward", "aic")
    monkeypatch.setattr(module, "MAX_CELLS", 5 * 4)
    some = sensitivity(design, "backward", "aic")
    top = pd.Series(every.influence).nlargest(5).index
    assert some.n_examined == 5
    assert some.changing_rows.tolist() == [row for row in top if row in every.changing_rows]


@pytest.mark.parametrize("method", METHODS)
def test_small_batches_give_the_same_rows(method, monkeypatch):
    monkeypatch.setattr(downdating, "_NUMBERS_IN_A_BATCH", 200)
    monkeypatch.setattr(downdating, "_ROWS_IN_A_PIECE", 4)
    assert len(check("y ~ .", CEMENT, method, "bic").changing_rows) > 0


@pytest.mark.parametrize("kind", ["categorical", "exact", "nested", "near"])
@pytest.mark.parametrize("seed", range(3))
def test_downdating_agrees_with_refits_all_along_a_random_walk(kind, seed):
    """Two models walk together, each with its own rows. Round-off must not build up."""
    case = problem(kind, seed)
    engine = Design(case.formula, case.data).engine
    rows = np.array([7, 2, 11])
    without = [engine.on_rows(np.arange(engine.n) != row) for row in rows]
    downdated = Downdating(engine, rows)
    groups = [
        Group(Submodel.of(engine.full), np.array([0, 1])),
        Group(Submodel.of(engine.fit(())), np.array([2])),
    ]
    for moves in np.random.RandomState(seed).randint(len(engine.terms), size=(25, 2)):
        batch = Batch(engine, groups)
        found = downdated.neighbours(batch, np.ones_like(batch.inside))
        for row, position in enumerate([0, 0, 1]):
            refit = without[row].fit(batch.models[position].terms)
            neighbours = [refit.toggle(term) for term in engine.terms]
            assert found.own_sse[row] == approx(refit.sse, rel=1e-8)
            assert found.sse[:, row] == approx([each.sse for each in neighbours], rel=1e-8)
            assert found.n_coefficients[:, position].tolist() == [
                each.n_coefficients for each in neighbours
            ]
        for position, term in enumerate(moves):
            groups[position].model = found.toggles.after(position, term)
