"""The pictures of cross-validation plot the numbers in the tables."""

import numpy as np
import pytest
from pictures import panel, points, words
from pytest import approx
from tables import BASEBALL, CEMENT

import teachsel as ts


@pytest.mark.parametrize("folds", [4, "loo", "holdout"])
def test_folds_plots_the_held_out_predictions_and_errors(folds):
    cv = ts.cross_validate("y ~ x1 + x2", CEMENT, folds)
    figure = cv.plot()
    scatter, errors = panel(figure, "predictions"), panel(figure, "errors")
    np.testing.assert_allclose(points(scatter, "D"), cv.predictions[["predicted", "actual"]])
    bars = [path.vertices[:4] for path in errors.collections[0].get_paths()]
    assert [bar[:, 1].max() for bar in bars] == approx(cv.folds["mspe"].tolist())
    assert [bar[:, 0].mean() for bar in bars] == approx(cv.folds.index.tolist())
    assert [line.get_ydata()[0] for line in errors.lines] == approx([cv.mspe, cv.train_mse])


def test_the_largest_of_many_errors_is_in_view():
    cv = ts.cross_validate("WP ~ RD", BASEBALL, "loo")
    (axes,) = cv.plot(panel="errors").axes
    highest = max(path.vertices[:, 1].max() for path in axes.collections[0].get_paths())
    assert highest == cv.folds["mspe"].max() < axes.get_ylim()[1]


def test_the_error_curve_marks_the_minimum_and_the_one_se_choice():
    curve = ts.cv_by_size("WP ~ .", BASEBALL)
    whole, magnified = curve.plot().axes
    for axes in (whole, magnified):
        assert (points(axes, "*")[0, 0], points(axes, "s")[0, 0]) == (3, 2)
        assert points(axes, "D")[:, 1].tolist() == approx(curve.table["mspe"].tolist())
    assert whole.get_ylim()[0] == 0 < magnified.get_ylim()[0] < curve.table["mspe"].min()


def test_compared_formulas_are_written_whole():
    curve = ts.compare_cv(["W ~ .", "W ~ RD"], ts.load("teams"))
    axes = panel(curve.plot(), "errors")
    assert points(axes, "D")[:, 0].tolist() == approx(curve.table["mspe"].tolist())
    assert curve.table.index[0] in " ".join(words(axes)).replace("\n", " ")


def test_transformations_are_plotted_in_the_units_of_the_response():
    result = ts.compare_transformations("y ~ x1 + x2", CEMENT)
    axes = panel(result.plot(), "errors")
    assert points(axes, "D")[:, 0].tolist() == approx(result.table["mspe"].tolist())
    assert [label.get_text() for label in axes.get_yticklabels()] == ["y", "sqrt(y)", "log(y)"]
