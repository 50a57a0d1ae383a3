"""Stepwise search takes the textbook algorithm's steps."""

import itertools

import numpy as np
import pandas as pd
import pytest
from naive import CRITERIA, problem
from pytest import approx
from tables import CARS, CEMENT, refused

import teachsel as ts

KINDS = ("correlated", "suppressors", "categorical", "interactions")


def moves(path):
    return list(zip(path.steps["action"], path.steps["term"], strict=True))


@pytest.mark.parametrize("by", ["p", *CRITERIA])
@pytest.mark.parametrize("kind", KINDS)
def test_equals_the_textbook_algorithm(kind, by):
    case = problem(kind, seed=len(by))
    options = [
        {"direction": "forward"},
        {"direction": "backward"},
        {"direction": "both"},
        {"direction": "both", "start": case.terms[:4], "keep": ["x1"]},
    ]
    for option in options:
        if by == "p" and option["direction"] != "backward":
            option["enter"] = 0.3
        if by == "p" and option["direction"] != "forward":
            option["remove"] = 0.35
        path = ts.stepwise(case.formula, case.data, by=by, **option)
        assert moves(path) == case.stepwise(by=by, **option)
        assert len(path.story) == len(path.models) == len(path.steps) + 1


@pytest.mark.parametrize("kind", KINDS)
def test_every_candidate_is_scored_as_a_refit_would_be(kind):
    case = problem(kind, seed=0)
    path = ts.stepwise(case.formula, case.data, enter=0.5)
    candidates, tried = path.candidates, {frozenset()}
    for step, model in enumerate((frozenset(model.terms) for model in path.models), 1):
        rows = candidates.loc[[step]]
        assert sorted(rows["term"]) == sorted(case.addable(model) + case.droppable(model))
        for row in rows.itertuples():
            tried.add(other := model ^ {row.term})
            assert row.p == approx(case.p_value(model & other, model | other))
            assert row.aic == approx(case.loss("aic", other))
    assert path.models_tried == len(tried)


def test_size_limits_override_the_rule():
    forced = ts.stepwise("y ~ .", CEMENT, direction="forward", min_terms=4)
    assert len(forced.model.terms) == 4 and "min_terms=4 requires it" in forced.story[3]
    cut = ts.stepwise("y ~ .", CEMENT, direction="backward", max_terms=1)
    assert cut.model.terms == ("x2",) and "max_terms=1 requires it" in cut.story[2]
    stopped = ts.stepwise("y ~ .", CEMENT, max_terms=1)
    assert stopped.model.terms == ("x4",) and "max_terms=1" in stopped.stopped


def test_start_may_be_a_model():
    path = ts.stepwise("y ~ .", CEMENT, start=ts.fit("y ~ x3 + x4", CEMENT), keep=None)
    assert path.models[0].terms == ("x3", "x4")


def test_backward_can_end_at_the_intercept():
    data = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1, 2, 2, 1]})
    model = ts.stepwise("y ~ x", data, direction="backward").model
    assert model.coefficients["estimate"].to_dict() == approx({"Intercept": 1.5})


def test_thresholds_that_would_cycle():
    with refused("cycle"):
        ts.stepwise("y ~ .", CEMENT, enter=0.25, remove=0.10)


@pytest.mark.parametrize("blur", [1e-3, 1e-8])
def test_the_stronger_term_enters_when_both_p_values_underflow(blur):
    y, first, second = np.random.RandomState(0).normal(size=(3, 2000))
    data = pd.DataFrame({"y": y, "a": y + 2 * blur * first, "b": y + blur * second})
    path = ts.stepwise("y ~ .", data, direction="forward")
    assert path.candidates.loc[1, "p"].tolist() == [0, 0]
    assert moves(path)[0] == ("add", "b")


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("by", ["p", "aic", "adj_r2"])
def test_never_ends_with_a_redundant_term(direction, by):
    case = problem("exact", seed=1)
    model = ts.stepwise(case.formula, case.data, direction=direction, by=by).model
    assert model.p == len(model.terms) + 1 > 1


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"direction": "backward", "enter": 0.05}, "enter=0.05.*never adds"),
        ({"direction": "forward", "remove": 0.01}, "remove=0.01.*never removes"),
        ({"by": "aic", "remove": 0.01}, "remove=0.01.*no p-values"),
        ({"by": "bic", "enter": 0.15}, "enter=0.15.*no p-values"),
        ({"direction": "forward", "stop": False, "enter": 0.1}, "enter=0.1.*stop=False"),
        ({"direction": "forward", "stop": False, "min_terms": 2}, "Leave out min_terms"),
        ({"direction": "backward", "stop": False, "max_terms": 2}, "Leave out max_terms"),
        ({"stop": False}, "would never end"),
        ({"direction": "forward", "stop": "no"}, "True or False"),
        ({"enter": True}, "is a p-value"),
        ({"by": "press"}, "no rule 'press'"),
    ],
)
def test_an_option_with_no_meaning_is_refused(options, reason):
    with refused(reason):
        ts.stepwise("y ~ .", CEMENT, **options)


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_path_always_makes_its_best_move(kind, direction):
    case = problem(kind, seed=2)
    path = ts.stepwise(case.formula, case.data, direction, by="aic", stop=False)
    models = [frozenset(model.terms) for model in path.models]
    assert sorted(map(len, models)) == list(range(len(case.terms) + 1))
    movable = case.addable if direction == "forward" else case.droppable
    for model, after in itertools.pairwise(models):
        others = [model ^ {term} for term in movable(model)]
        assert after == min(others, key=lambda other: case.loss("aic", other))


def test_a_whole_path_ends_at_its_limits_and_mentions_no_threshold():
    forward = ts.stepwise("y ~ .", CEMENT, "forward", stop=False)
    assert forward.story[3] == "x3 enters: it is the best move, and p = 0.896."
    assert len(ts.stepwise("y ~ .", CEMENT, "forward", stop=False, max_terms=2).steps) == 2
    backward = ts.stepwise("y ~ .", CEMENT, "backward", stop=False, keep="x3")
    assert backward.model.terms == ("x3",)


def test_aicc_never_reaches_a_model_for_which_it_is_undefined():
    rows = CEMENT.head(6)
    path = ts.stepwise("y ~ .", rows, "forward", by="aicc", stop=False)
    assert path.model.p == 3 and "too few rows" in path.stopped
    with refused("AICc needs at least 3 more rows"):
        ts.stepwise("y ~ .", rows, "backward", by="aicc")


def test_the_table_names_the_full_model_of_cp():
    path = ts.stepwise("mpg ~ wt + hp + am", CARS)
    assert "Cp uses the full model, which has wt, hp and am." in repr(path)
