"""The flexibility picture draws the numbers of its table."""

import numpy as np
from pytest import approx

import teachsel as ts

RUN = ts.simulate.flexibility(degree=9)


def drawn(panel, x, y):
    lines = RUN.plot(panel).axes[0].lines
    points = np.column_stack([x, y])
    return any(np.array_equal(line.get_xydata(), points) for line in lines)


def test_the_fit_and_its_points():
    assert drawn("fit", RUN.x, RUN.y)
    assert drawn("fit", RUN.held_out_x, RUN.held_out_y)
    assert drawn("fit", RUN.curve_x, RUN.curves[0])


def test_both_errors_by_degree():
    assert drawn("errors", RUN.table.index, RUN.table.training_mse)
    assert drawn("errors", RUN.table.index, RUN.table.test_mspe)


def test_every_kept_curve_is_in_the_fan():
    heights = RUN.plot("fits").axes[0].lines[0].get_ydata()
    assert heights[np.isfinite(heights)] == approx(RUN.curves.ravel())


def test_the_bars_stack_up_to_the_expected_error():
    layers = RUN.plot("parts").axes[0].collections
    tops = [[bar.vertices[:, 1].max() for bar in layer.get_paths()] for layer in layers]
    assert np.transpose(tops) == approx(RUN.table[["noise", "bias2", "variance"]].cumsum(axis=1))


def test_an_error_past_the_top_of_the_axis_is_marked():
    axes = RUN.plot("parts").axes[0]
    past = RUN.table.index[RUN.table.expected_mspe > axes.get_ylim()[1]].tolist()
    assert past == [15]
    assert any(list(line.get_xdata()) == past for line in axes.lines)
