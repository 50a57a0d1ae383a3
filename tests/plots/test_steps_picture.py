"""The picture of a stepwise search is drawn in the quantities' own units."""

import numpy as np
from pictures import panel, points, words
from pytest import approx
from tables import BASEBALL, CEMENT

import teachsel as ts


def bar_ends(axes):
    return [path.vertices[1, 0] for path in axes.collections[0].get_paths()]


def test_bars_are_p_values_beside_the_thresholds():
    axes = panel(ts.stepwise("y ~ .", CEMENT, enter=0.1).plot(), "moves")
    rows = [label.get_text() for label in axes.get_yticklabels()]
    assert rows[:4] == ["add x4", "add x1", "add x2", "drop x4"]
    assert bar_ends(axes)[2:4] == approx([0.05169, 0.20540], abs=1e-5)  # R's
    assert [line.get_xdata()[0] for line in axes.lines[-2:]] == [0.1, 0.15]
    assert points(axes, "<")[:, 1].tolist() == [1]  # x1's p-value, 1e-6, is past the axis
    assert "0.205  leaves" in words(axes)


def test_tiny_p_values_have_bars_of_different_lengths():
    explorer = ts.explore.stepwise()
    axes = panel(explorer.figure, "moves")
    p_values = explorer.result.candidates.loc[1, "p"].sort_values()
    assert axes.get_xscale() == "log" and axes.get_xlim()[0] < p_values.iloc[1]
    assert np.log(bar_ends(axes)[1:]) == approx(np.log(p_values[1:].to_numpy()))


def test_the_first_step_is_magnified_too():
    figure = ts.explore.stepwise("y ~ .", CEMENT).figure
    band, whole = (np.ptp(panel(figure, name).get_ylim()) for name in ("sse magnified", "sse"))
    assert band < whole / 10


def test_bars_are_changes_in_the_criterion():
    path = ts.stepwise("y ~ .", CEMENT, "backward", by="aic")
    changes = np.diff([model.aic for model in path.models])
    assert bar_ends(panel(path.plot(), "moves"))[: len(changes)] == approx(changes)


def test_a_bar_that_is_too_long_has_an_arrow_and_its_true_number():
    explorer = ts.explore.stepwise("WP ~ .", BASEBALL, "backward", "aic")
    axes = panel(explorer.figure, "moves")
    changes = explorer.result.candidates.loc[1, "aic"] - explorer.result.models[0].aic
    too_long = np.flatnonzero(changes > axes.get_xlim()[1])
    assert points(axes, ">")[:, 1].tolist() == too_long.tolist() == [4, 5]
    assert f"+{changes.max():,.2f}" in words(axes)


def test_the_missed_size_is_marked_at_its_sse_and_is_in_the_magnified_panel():
    figure = ts.stepwise("y ~ .", CEMENT).plot()
    for name in ("sse", "sse magnified"):
        assert points(panel(figure, name), "X") == approx(np.array([[2, 74.76211]]))
    bottom, top = panel(figure, "sse magnified").get_ylim()
    assert 40 <= bottom < 57.9 and 74.8 < top < 90
    assert panel(figure, "sse").get_ylim()[0] == 0
