"""Every picture is an ordinary matplotlib figure, with nothing cut off."""

import io
from functools import cache
from itertools import pairwise

import pytest
from matplotlib.figure import Figure
from pictures import grey, has_ink_on_its_edge, words

import teachsel as ts

BASEBALL, TEAMS, CEMENT, SALARIES = map(ts.load, ["baseball", "teams", "cement", "salaries"])
ODD = CEMENT.set_axis(["<b>x</b>", "$a_$", "_x", "a long name " * 5, "y"], axis=1)
PLOTS = {
    "stepwise": lambda: ts.stepwise("y ~ .", ODD).plot,
    "stepwise by BIC": lambda: ts.stepwise("W ~ .", TEAMS, by="bic").plot,
    "subsets": lambda: ts.best_subsets("y ~ .", ODD, nbest=2).plot,
    "subsets, tested": lambda: ts.best_subsets("W ~ .", *ts.split(TEAMS)).plot,
    "folds": lambda: ts.cross_validate("WP ~ .", BASEBALL, "loo").plot,
    "sizes": lambda: ts.cv_by_size("WP ~ .", BASEBALL).plot,
    "models": lambda: ts.compare_cv(["y ~ _x", "y ~ ."], ODD).plot,
    "transformations": lambda: ts.compare_transformations("salary ~ .", SALARIES).plot,
    "vif": lambda: ts.inflation(ts.fit("y ~ .", ODD)).plot,
    "vif, many": lambda: ts.inflation(ts.fit("W ~ .", TEAMS)).plot,
    "scatter": lambda: lambda **options: ts.scatter("y ~ .", ODD, **options),
    "residuals": lambda: ts.fit("y ~ .", ODD).plot,
    "added variables": lambda: ts.fit("y ~ .", ODD).plot_added_variables,
    "lasso": lambda: ts.lasso("y ~ .", ODD, folds=4).plot,
    "ridge": lambda: ts.ridge("log(salary) ~ .", SALARIES).plot,
    "methods": lambda: ts.compare_methods("WP ~ .", BASEBALL, folds=3).plot,
    **{n: lambda n=n: getattr(ts.simulate, n)(repeats=5).plot for n in ts.simulate.__all__},
}


@cache
def plot(name):
    return PLOTS[name]()


@pytest.mark.parametrize("name", PLOTS)
def test_nothing_runs_off_the_edge(name):
    png, metadata = plot(name)()._repr_png_()
    pixels = grey(png)
    assert not has_ink_on_its_edge(pixels) and pixels.min() < 60
    assert metadata["alt"] and pixels.shape[1] == 2 * metadata["width"]


@pytest.mark.parametrize("name", PLOTS)
def test_one_panel_goes_on_the_users_axes(name):
    last = plot(name)().axes[-1]
    figure = Figure()
    axes = figure.subplots()
    assert plot(name)(panel=last.get_label(), ax=axes) is figure
    assert (axes.get_xlim(), axes.get_ylim()) == (last.get_xlim(), last.get_ylim())
    assert axes.has_data()
    figure.savefig(io.BytesIO(), dpi=30)  # mathtext would fail on $a_$


@pytest.mark.parametrize("name", ["stepwise", "subsets", "vif", "scatter", "added variables"])
def test_names_are_real_text_as_typed(name):
    shown = " ".join(words(plot(name)()))
    assert "$a_$" in shown and "<b>x</b>" in shown


def test_a_magnified_panel_alone_says_what_it_shows():
    shown = words(plot("subsets")(panel="cp magnified"))
    assert {"Cp: lower is better (magnified)", "Cp = p", "Number of coefficients, p"} <= set(shown)


@pytest.mark.parametrize("name", PLOTS)
def test_no_two_numbers_along_the_foot_touch(name):
    figure = plot(name)()
    figure.draw_without_rendering()
    for axes in figure.axes:
        boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
        assert not any(left.overlaps(right) for left, right in pairwise(boxes))


def test_ticks_follow_the_users_limits_and_size():
    figure = plot("vif")(panel="vif")
    (axes,) = figure.axes
    axes.set_xlim(0, 10)
    assert list(axes.get_xticks()) == [0, 2, 4, 6, 8, 10]
    figure.set_size_inches(1, 3)
    assert list(axes.get_xticks()) == [0, 5, 10]


def test_a_wrong_panel_or_axes_is_refused():
    with pytest.raises(ts.InputError, match="Did you mean 'bic'"):
        plot("subsets")(panel="BIC")
    with pytest.raises(ts.InputError, match="one matplotlib Axes"):
        plot("subsets")(ax=Figure().subplots(2))
