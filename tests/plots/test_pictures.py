"""The pictures put the right numbers in the right places, with nothing cut off."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import teachsel as ts

BASEBALL, TEAMS, CEMENT = map(ts.load, ["baseball", "teams", "cement"])
ODD = CEMENT.set_axis(["<b>x</b>", "$a_$", "_x", "a long name " * 5, "y"], axis=1)
FIGURES = {
    "stepwise": lambda: ts.stepwise("y ~ .", ODD).plot(),
    "stepwise by BIC": lambda: ts.stepwise("W ~ .", TEAMS, by="bic").plot(),
    "subsets": lambda: ts.best_subsets("y ~ .", ODD, nbest=2).plot(),
    "subsets, tested": lambda: ts.best_subsets("W ~ .", *ts.split(TEAMS)).plot(),
    "folds": lambda: ts.cross_validate("WP ~ .", BASEBALL, "loo").plot(),
    "sizes": lambda: ts.cv_by_size("WP ~ .", BASEBALL).plot(),
    "models": lambda: ts.compare_cv(["y ~ _x", "y ~ ."], ODD).plot(),
    "vif": lambda: ts.inflation(ts.fit("y ~ .", ODD)).plot(),
    "vif, many": lambda: ts.inflation(ts.fit("W ~ .", TEAMS)).plot(),
    "scatter": lambda: ts.scatter("y ~ .", ODD),
    **{n: lambda n=n: getattr(ts.simulate, n)(repeats=5).plot() for n in ts.simulate.__all__},
}


@cache
def figure(name):
    return FIGURES[name]()


def words(axes):
    lettered = [text for marks in axes.collections for text in getattr(marks, "texts", ())]
    return [*lettered, axes.get_xlabel()]


def points(axes, marker):
    return np.vstack([line.get_xydata() for line in axes.lines if line.get_marker() == marker])


@pytest.mark.parametrize("name", FIGURES)
def test_nothing_runs_off_the_edge(name):
    png, metadata = figure(name)._repr_png_()
    pixels = np.asarray(Image.open(io.BytesIO(png)))
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    assert edge.min() > 200 and pixels.min() < 60
    assert metadata["alt"] and pixels.shape[1] == 2 * metadata["width"]


@pytest.mark.parametrize("name", ["stepwise", "subsets", "vif", "scatter"])
def test_names_are_shown_as_typed(name):
    shown = " ".join(text for axes in figure(name).axes for text in words(axes))
    assert "$a_$" in shown and "<b>x</b>" in shown
    figure(name).savefig(io.BytesIO(), format="svg")  # mathtext would fail on $a_$


def test_subsets_marks_each_optimum_and_the_terms_of_each_size():
    grid, *panels = ts.best_subsets("WP ~ .", *ts.split(BASEBALL, 0.8, 42, "R")).plot().axes
    stars = {axes.get_title("left"): points(axes, "*")[0, 0] for axes in panels}
    assert stars == {"R²": 6, "Adjusted R²": 5, "Cp": 3, "AIC": 3, "BIC": 2, "Test MSPE": 3}
    cells = {tuple(p.vertices[:4].mean(axis=0).round()) for p in grid.collections[-1].get_paths()}
    order = [3, 4, 5, 2, 0, 1]  # RD, Playoffs, Champion, BA, OBP, SLG
    assert cells == {(size, term) for size in range(7) for term in order[:size]}


def test_a_model_sits_at_the_tick_for_its_distance_from_the_best():
    explorer = ts.explore.criteria(terms=["RD"], criterion="aic")
    (axes,) = explorer.figure.axes
    gap = explorer.result.aic - -5725.309746
    ticks = dict(
        zip((t.get_text() for t in axes.get_yticklabels()), axes.get_yticks(), strict=True)
    )
    size, height = axes.lines[-1].get_xydata()[0]
    assert size == 1
    between = (height - ticks["+10"]) / (ticks["+100"] - ticks["+10"])
    assert between == pytest.approx(np.log10(gap / 10), abs=0.005)


def test_stepwise_marks_the_size_at_which_greed_missed():
    moves, route = ts.stepwise("y ~ .", CEMENT).plot().axes
    assert points(route, "X")[:, 0].tolist() == [2]
    assert {"− x4", "0.205", "0.052"} <= set(words(moves))


def test_folds_plots_the_held_out_predictions_and_errors():
    cv = ts.cross_validate("y ~ x1 + x2", CEMENT, folds=4)
    _, scatter, errors = cv.plot().axes
    np.testing.assert_allclose(points(scatter, "D"), cv.predictions[["predicted", "actual"]])
    np.testing.assert_allclose(points(errors, "D")[:, 1], cv.folds["mspe"])


def test_the_error_curve_marks_the_minimum_and_the_one_se_choice():
    axes = figure("sizes").axes[0]
    assert (points(axes, "*")[0, 0], points(axes, "s")[0, 0]) == (3, 2)


def test_vif_bars_end_at_their_values():
    bars, matrix = ts.inflation(ts.fit("y ~ .", CEMENT)).plot().axes
    ends = [path.vertices[:, 0].max() for path in bars.collections[1].get_paths()]
    np.testing.assert_allclose(
        1000 ** np.array(ends), [38.49621, 254.42317, 46.86839, 282.51286], 1e-6
    )
    assert "−0.97" in words(matrix)


def test_scatter_plots_each_predictor():
    for axes, name in zip(ts.scatter("y ~ .", CEMENT).axes, CEMENT.columns[:4], strict=True):
        assert axes.get_xlabel() == name
        np.testing.assert_allclose(points(axes, "o"), CEMENT[[name, "y"]])


def test_a_sorted_table_is_thinned_across_its_whole_range():
    data = pd.DataFrame({"x": np.arange(50_000.0)}).eval("y = x ** 0.5")
    FigureCanvasAgg(picture := ts.scatter("y ~ x", data)).draw()
    x = points(picture.axes[0], "o")[:, 0]
    assert len(x) <= 2000 and x.max() > 49_900
