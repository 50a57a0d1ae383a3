"""The pictures of shrinkage and of compared methods plot their tables' numbers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pictures import panel, points, words

import teachsel as ts

CEMENT = ts.load("cement")


def test_the_path_shows_every_slope_and_both_choices():
    path = ts.lasso("y ~ .", CEMENT)
    figure = path.plot()
    slopes = panel(figure, "slopes")
    heights = np.concatenate([line.get_ydata() for line in slopes.lines])
    assert np.isin(path.standardized, heights).all()
    assert set(path.best("minimum").terms) <= set(words(slopes))
    assert slopes.get_xscale() == "log"
    for rule, marker in (("minimum", "*"), ("one_se", "s")):
        penalty = path.best(rule).penalty
        expected = [[penalty, path.table["mspe"][penalty]]]
        assert_allclose(points(panel(figure, "error"), marker), expected)


@pytest.mark.parametrize("penalties", [[0.5], [1, 0.1, 0], [1e6, 1e5]])
def test_any_penalties_can_be_drawn(penalties):
    figure = ts.lasso("y ~ .", CEMENT, penalties=penalties).plot()
    low, high = panel(figure, "slopes").get_xlim()
    assert all(low < penalty < high for penalty in penalties if penalty)
    assert figure._repr_png_()


@pytest.mark.parametrize(
    "result", [ts.simulate.contest(n=30), ts.compare_methods("y ~ .", CEMENT, folds=4)]
)
def test_methods_show_their_errors_and_paired_intervals(result):
    figure = result.plot()
    table = result.table
    assert_allclose(points(panel(figure, "error"), "D")[:, 0], table["mspe"])
    drawn = np.concatenate([line.get_xdata() for line in panel(figure, "difference").lines])
    others = table.drop(result.winner)
    assert np.isin(others["difference"] + 2 * others["se_difference"], drawn).all()
