"""Can we trust the model that won?"""

from html import escape

import numpy as np
import pandas as pd
import pytest
from clicking import page, press
from pictures import panel, points
from pytest import approx
from tables import CEMENT, GAPPY, MIXED, refused

import teachsel as ts


def check_code(explorer, data):
    plain = eval(explorer.code.replace("<your data>", "data"), {"ts": ts, "data": data})
    pd.testing.assert_frame_equal(explorer.result.coefficients, plain.coefficients)
    assert explorer.result.data.index.equals(plain.data.index)


def test_it_starts_at_the_model_that_won():
    salaries = ts.load("salaries")
    explorer = ts.explore.diagnostics()
    winner = ts.stepwise("log(salary) ~ .", salaries, direction="backward", by="bic").model
    assert explorer.result.formula == winner.formula
    assert "any one of 76 rows" in explorer.sentence
    assert all(escape(name) in page(explorer) for name in explorer.changing_rows[:5])

    row = explorer.changing_rows[-1]  # far down the list, so the slider has to gain a stop
    explorer.set(leave_out=row)
    other = ts.stepwise("log(salary) ~ .", salaries.drop(row), direction="backward", by="bic").model
    assert explorer.chosen == other.terms != winner.terms == explorer.result.terms
    assert f"Without row {row}" in explorer.sentence and "another model" in explorer.sentence
    assert press(explorer, "Tick the chosen").result.bic == approx(other.bic)
    check_code(explorer, salaries)


@pytest.mark.parametrize("method", ["backward", "best"])
def test_a_typing_error_that_hides_a_term(method):
    """The wrong value takes its term out of the winner, whose own plots then look healthy."""
    generator = np.random.default_rng(1)
    data = pd.DataFrame(generator.normal(6, 1.5, (54, 4)).round(1), columns=list("abcd"))
    data.loc[20, "a"] = 6.7
    data["y"] = data["a"] + 2 * data["b"] + generator.normal(size=54)
    data.loc[20, "a"] = 66.7
    explorer = ts.explore.diagnostics("y ~ .", data, method=method)
    assert "a" not in explorer.result.terms
    assert explorer.changing_rows[0] == 20
    explorer.controls["leave_out"].index = 1
    assert "Without row 20" in explorer.sentence and "gains a" in explorer.sentence


def test_the_triangles_are_the_rows_that_change_the_choice():
    explorer = ts.explore.diagnostics("y ~ .", CEMENT)
    changing = explorer.changing_rows
    for left_out in ("none", changing.min()):
        model = explorer.set(leave_out=left_out).result
        rows = changing.drop(left_out, errors="ignore")
        expected = np.column_stack([model.fitted[rows], model.residuals[rows]])
        assert points(panel(explorer.figure, "residuals"), "^") == approx(expected)


@pytest.mark.parametrize("left", ["y", "log(y)", "np.log(y)", "sqrt(y)"])
def test_transformations_are_of_the_plain_response(left):
    explorer = ts.explore.diagnostics(f"{left} ~ .", GAPPY, terms="x")
    y = GAPPY.dropna()["y"]
    for name, expected in {"none": y, "sqrt": np.sqrt(y), "log": np.log(y)}.items():
        model = explorer.set(transformation=name).result
        assert (model.fitted + model.residuals).tolist() == approx(expected.tolist())
        winner = ts.stepwise(f"{model.formula} + z + g + k", GAPPY, direction="backward", by="bic")
        assert explorer.chosen == winner.model.terms
        check_code(explorer, GAPPY)


def test_an_impossible_transformation_is_not_offered():
    explorer = ts.explore.diagnostics("y ~ .", MIXED.assign(y=MIXED["y"] - MIXED["y"].min()))
    assert not explorer.set(transformation="sqrt").error
    with refused("does not offer 'log'"):
        explorer.set(transformation="log")


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([7, 8] * 15),
        pd.Index([f'it\'s "{i}"\\' for i in range(30)]),
        pd.Index(["none", *map(str, range(29))]),
        pd.date_range("2020-01-01", periods=30),
        pd.MultiIndex.from_product([[2012, 2011, 2013], list("jihgfedcba")]),
    ],
)
def test_any_labels(index):
    data = GAPPY.set_axis(index)
    explorer = ts.explore.diagnostics("y ~ bs(x, df=4) + z + g", data, terms=["bs(x, df=4)"])
    for stop in (1, 2):
        explorer.controls["leave_out"].index = stop
        assert explorer.result.n == 26
        check_code(explorer, data)


def test_past_the_limit_it_says_so():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(70, 43))).add_prefix("x")
    explorer = ts.explore.diagnostics("x0 ~ .", data, method="forward")
    assert "Only 5 of the 70 rows were examined" in page(explorer)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "backwards"}, "Did you mean 'backward'"),
        ({"by": "p"}, "aic, aicc and bic"),
        ({"view": "residual"}, "Did you mean 'residuals'"),
        ({"leave_out": "Mike Trot"}, "Did you mean 'Mike Trout'"),
        ({"leave_out": 3}, "no row 3"),
        ({"leave_out": ["Mike Trout"]}, "one row"),
    ],
)
def test_slips(options, message):
    with refused(message):
        ts.explore.diagnostics(**options)
