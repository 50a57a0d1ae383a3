"""The shrinkage explorer shows what `ts.lasso` and `ts.ridge` give, whatever is clicked."""

import numpy as np
import pytest
from clicking import page, press
from numpy.testing import assert_allclose
from pictures import panel, points

import teachsel as ts
from teachsel import digits

SALARIES = ts.load("salaries")
CEMENT = ts.load("cement")


@pytest.mark.parametrize("method", ["lasso", "ridge"])
def test_the_slider_gives_the_model_and_the_error_of_its_penalty(method):
    explorer = ts.explore.shrinkage().set(method=method, penalty=0.12)
    path = getattr(ts, method)("log(salary) ~ .", SALARIES, penalties=[0.12])
    assert_allclose(explorer.result.coefficients, path.at(0.12).coefficients)
    assert f">{digits.number(path.table['mspe'][0.12])}<" in page(explorer)
    assert_allclose(eval(explorer.code).coefficients, explorer.result.coefficients)


def test_the_buttons_follow_cross_validation_to_new_folds():
    explorer = press(ts.explore.shrinkage(), "One SE")
    for seed in range(3):
        expected = ts.lasso("log(salary) ~ .", SALARIES, seed=seed).best("one_se")
        assert explorer.result.penalty == expected.penalty
        press(explorer, "Resample")


def test_the_last_stop_makes_every_lasso_slope_zero():
    explorer = ts.explore.shrinkage()
    slider = explorer.controls["penalty"]
    slider.index = len(slider.options) - 1
    assert explorer.result.terms == ()


def test_a_penalty_that_the_other_method_lacks_goes_to_the_minimum():
    explorer = ts.explore.shrinkage(method="ridge", penalty="one_se").set(penalty=500)
    assert explorer.set(method="lasso").controls["penalty"].value == "minimum"


@pytest.mark.parametrize(("method", "power"), [("lasso", 1), ("ridge", 2)])
def test_the_contour_has_the_models_sse_and_only_touches_the_region(method, power):
    pair = ["years", "RBI"]
    explorer = ts.explore.shrinkage(method=method, penalty=0.3, view="contours", pair=pair)
    axes = panel(explorer.figure, "contours")
    slopes = explorer.result.coefficients["standardized"][pair]
    assert_allclose(points(axes, "o"), [slopes])

    x = SALARIES[pair]
    x = ((x - x.mean()) / x.std(ddof=0)).to_numpy()
    y = np.log(SALARIES["salary"].to_numpy())
    contour = max(axes.lines[2:-2], key=lambda line: line.get_linewidth()).get_xydata()
    assert_allclose(((y - y.mean() - contour @ x.T) ** 2).sum(axis=1), explorer.result.sse)

    budget = (slopes.abs() ** power).sum()
    assert_allclose((np.abs(axes.patches[0].get_xy()) ** power).sum(axis=1), budget)
    assert budget <= (np.abs(contour) ** power).sum(axis=1).min() < 1.01 * budget


def test_only_the_diamond_gives_a_zero():
    explorer = ts.explore.shrinkage(view="contours", penalty=0.6)
    assert len(explorer.result.terms) == 1 and "a corner" in explorer.sentence
    assert len(explorer.set(method="ridge").result.terms) == 2


def test_the_two_predictors_are_never_the_same():
    explorer = ts.explore.shrinkage("y ~ .", CEMENT, view="contours", pair=["x1", "x2"])
    assert explorer.set(first="x2").controls["second"].value != "x2"
    assert explorer.error is None


def test_perfectly_correlated_predictors_are_explained():
    table = CEMENT.assign(twice=2 * CEMENT.x1)
    explorer = ts.explore.shrinkage("y ~ .", table, view="contours", pair=["x1", "twice"])
    assert "perfectly correlated" in explorer.sentence
    assert explorer.set(second="x2").error is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "laso"}, "Did you mean"),
        ({"penalty": 0}, "above 0"),
        ({"penalty": "min"}, "minimum"),
        ({"pair": ["RBI"]}, "two different"),
        ({"pair": ["RBI", "position"]}, "one-column predictor"),
        ({"formula": "salary ~ RBI", "view": "contours"}, "two predictors"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ts.InputError, match=message):
        ts.explore.shrinkage(**options)
