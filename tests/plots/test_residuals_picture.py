"""The residual and added-variable plots show the model's own numbers."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from pictures import panel, words
from pytest import approx
from tables import CEMENT, MIXED, SIX, as_printed, refused

import teachsel as ts
from teachsel.linear.diagnostics import normal_quantiles, trend
from teachsel.plots.style import MODEL

SALARIES = ts.load("salaries")


def dots(axes):
    return next(line for line in axes.lines if line.get_color() == MODEL).get_xydata().T


def named(axes):
    return [text.get_text() for text in axes.texts]


def test_the_four_plots():
    model = ts.fit("log(salary) ~ RBI + years + position", SALARIES)
    figure, table = model.plot(), model.influence
    size = table["standardized"].abs()
    expected = {
        "residuals": (model.fitted, model.residuals, model.residuals.abs()),
        "normal": (normal_quantiles(table["standardized"].values), table["standardized"], size),
        "spread": (model.fitted, size**0.5, size),
        "leverage": (table["leverage"], table["standardized"], table["cooks_d"]),
    }
    assert len(figure.axes) == 4
    for name, (x, y, notable) in expected.items():
        assert dots(panel(figure, name)) == approx(np.array([x, y]))
        assert named(panel(figure, name)) == notable.nlargest(3).index.tolist()


def test_normal_quantiles_are_those_of_qqnorm():
    assert normal_quantiles(np.array([2, np.nan, 1, 3]))[[2, 0, 3]].tolist() == as_printed(
        "-0.8694238 0.0000000 0.8694238"
    )
    assert [normal_quantiles(np.arange(13.0))[0]] == as_printed("-1.768825")


def test_the_contours_are_where_cooks_distance_is_half_and_one():
    axes = ts.fit("y ~ x1 + x2", CEMENT).plot(panel="leverage").axes[0]
    (line,) = (line for line in axes.lines if line.get_linestyle() == "--")
    contours = [points[:-1].T for points in np.split(line.get_xydata(), 4)]  # NaN ends each one.
    distances = [r**2 * h / (3 * (1 - h)) for h, r in contours]
    assert np.transpose(distances) == approx(np.tile([0.5, 1, 0.5, 1], (len(distances[0]), 1)))


@pytest.mark.parametrize("x", [np.linspace(0, 1, 500) ** 3, np.resize([1e9, 1e9 + 1, 1e9 + 5], 60)])
def test_the_trend_of_a_straight_line_is_that_line(x):
    grid, curve = trend(x, 2 * (x - x[0]))
    assert len(grid) >= 3 and curve == approx(2 * (grid - x[0]), abs=1e-5)


def test_of_very_many_rows_no_outlier_is_lost():
    generator = np.random.default_rng(0)
    data = pd.DataFrame(generator.normal(size=(30_000, 2)), columns=["x", "y"])
    outliers = np.arange(7, 27, 2)
    data.loc[outliers, "y"] = np.linspace(8, 17, 10)
    model = ts.fit("y ~ x", data)
    axes = model.plot(panel="residuals").axes[0]
    drawn = np.concatenate([line.get_ydata() for line in axes.lines])
    assert np.isin(model.residuals[outliers], drawn).all() and len(drawn) < 6_000


def test_names_do_not_overlap():
    figure = ts.fit("salary ~ RBI + career_HR + years", SALARIES).plot()
    FigureCanvasAgg(figure).draw()
    for axes in figure.axes:
        boxes = [Text.get_window_extent(text) for text in axes.texts]  # without their lines
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_a_row_of_leverage_one_is_shown():
    data = SIX.assign(lone=[0, 0, 0, 0, 0, 1]).set_axis([*"abcde", "$a_$"])
    figure = ts.fit("y ~ .", data).plot()
    FigureCanvasAgg(figure).draw()
    assert dots(panel(figure, "leverage"))[:, -1].tolist() == [1, 0]
    assert named(panel(figure, "leverage"))[0] == "$a_$"


def test_an_exact_fit_shows_no_round_off():
    figure = ts.fit("y ~ x", SIX.assign(y=SIX["x"] / 7)).plot()
    assert not dots(panel(figure, "residuals"))[1].any()
    assert "exact" in " ".join(words(panel(figure, "normal")))


def test_added_variables():
    model = ts.fit("y ~ x + z + g", MIXED)
    figure = model.plot_added_variables()
    assert [axes.get_label() for axes in figure.axes] == ["x", "z", "g"]
    expected = [smf.ols(f"{name} ~ z + g", MIXED).fit().resid for name in "xy"]
    assert dots(panel(figure, "x")) == approx(np.array(expected))
    changes = [
        ts.fit(model.formula, MIXED.drop(row)).coefficients.loc["x", "estimate"]
        for row in MIXED.index
    ] - model.coefficients.loc["x", "estimate"]
    assert named(panel(figure, "x")) == [str(row) for row in np.argsort(-abs(changes))[:2]]

    x, y = dots(panel(figure, "g"))
    assert np.polyfit(x, y, 1) == approx([1, 0], abs=1e-9)
    assert x @ x == approx(model.anova().loc["g", "ss"])


def test_an_aliased_term_has_no_slope():
    figure = ts.fit("y ~ x + z + twice", MIXED.assign(twice=2 * MIXED["x"])).plot_added_variables()
    assert [axes.get_title().startswith("Slope") for axes in figure.axes] == [False, True, False]


def test_one_term_on_the_users_axes():
    model, axes = ts.fit("y ~ x + z", MIXED), Figure().subplots()
    model.plot_added_variables(panel="z", ax=axes)
    assert axes.get_xlabel() == "z | others"
    with refused("no term 'g'"):
        model.plot_added_variables(panel="g")
    with refused("no terms"):
        ts.fit("y ~ 1", MIXED).plot_added_variables()
