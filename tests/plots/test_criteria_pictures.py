"""The criteria, subsets and scatter pictures put the right numbers in the right places."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from pictures import panel, points

import teachsel as ts
from teachsel.plots.style import MODEL

BASEBALL, CEMENT = ts.load("baseball"), ts.load("cement")


@pytest.fixture(scope="module")
def classic():
    return ts.best_subsets("WP ~ .", *ts.split(BASEBALL, 0.8, 42, "R")).plot()


@pytest.mark.parametrize(
    ("name", "x", "y"),
    [("adj_r2", 5, 0.8895436), ("cp", 4, 3.38455), ("mspe", 3, 5.378541e-4)],
)
def test_the_star_is_at_the_optimum_in_its_own_units(classic, name, x, y):
    for axes in (panel(classic, name), panel(classic, f"{name} magnified")):
        np.testing.assert_allclose(points(axes, "*"), [[x, y]], rtol=2e-6)
        assert axes.get_yscale() == "linear" and axes.get_ylim()[0] < y < axes.get_ylim()[1]


def test_the_magnified_panel_shows_the_band_of_the_whole_one(classic):
    (band,) = panel(classic, "bic").collections
    bottom, top = panel(classic, "bic magnified").get_ylim()
    assert band.get_paths()[0].get_extents().intervaly == pytest.approx((bottom, top))
    assert top - bottom < 40


def test_cp_is_drawn_against_p_with_its_line(classic):
    (line,) = (each for each in panel(classic, "cp").lines if each.get_linestyle() == "--")
    assert line.get_xydata().tolist() == [[1, 1], [7, 7]]
    assert points(panel(classic, "cp"), "o")[-1] == pytest.approx([7, 7])


def test_the_grid_holds_the_terms_of_each_size(classic):
    (cells,) = panel(classic, "terms").collections
    filled = {
        tuple(path.vertices[:4].mean(axis=0).round())
        for path, color in zip(cells.get_paths(), cells.get_facecolors(), strict=True)
        if to_hex(color) == MODEL
    }
    order = [3, 4, 5, 2, 0, 1]  # RD, Playoffs, Champion, BA, OBP, SLG
    assert filled == {(size, term) for size in range(7) for term in order[:size]}


def test_99_per_cent_of_the_way_looks_like_99_per_cent():
    explorer = ts.explore.criteria(terms=["RD"], criterion="r2")
    axes = panel(explorer.figure, "r2")
    heights = [0, axes.lines[-1].get_ydata()[0], points(axes, "*")[0, 1]]
    zero, ours, best = axes.transData.transform([(1, y) for y in heights])[:, 1]
    assert (ours - zero) / (best - zero) == pytest.approx(0.99, abs=0.002)


def test_scatter_plots_each_predictor():
    for axes, name in zip(ts.scatter("y ~ .", CEMENT).axes, CEMENT.columns[:4], strict=True):
        assert axes.get_xlabel() == name
        np.testing.assert_allclose(points(axes, "o"), CEMENT[[name, "y"]])


def test_a_sorted_table_is_thinned_across_its_whole_range():
    data = pd.DataFrame({"x": np.arange(50_000.0)}).eval("y = x ** 0.5")
    x = points(ts.scatter("y ~ x", data).axes[0], "o")[:, 0]
    assert len(x) <= 2000 and x.max() > 49_900
