"""The experiments' pictures show their results, in the results' own units."""

import numpy as np
import pandas as pd
import pytest
from pictures import panel, points, words
from pytest import approx

import teachsel as ts

simulate = ts.simulate


def corners(axes, collection=0):
    return np.array([path.vertices[:4] for path in axes.collections[collection].get_paths()])


def inside(axes, xy):
    (left, right), (bottom, top) = sorted(axes.get_xlim()), sorted(axes.get_ylim())
    return ((xy >= [left, bottom]) & (xy <= [right, top])).all()


def test_noise():
    result = simulate.noise(useless=37)
    figure = result.plot()
    for name, columns in {"fit": ["r2", "adj_r2"], "error": ["mspe", "train_mse"]}.items():
        axes = panel(figure, name)
        curves = [line for line in axes.lines if line.get_marker() == "None"]
        for line, column in zip(curves, columns, strict=True):
            assert line.get_ydata() == approx(result.table[column].to_numpy())
            assert inside(axes, line.get_xydata())
    bars = panel(figure, "fooled")
    names = [label.get_text() for label in bars.get_yticklabels()]
    assert corners(bars)[names.index("AICc"), 1, 0] == result.fooled["aicc"]


def test_the_stars_mark_what_aic_aicc_and_bic_keep():
    explorer = ts.explore.noise(view="criteria")
    axes = panel(explorer.figure, "criteria magnified")
    stars = points(axes, "*")
    assert stars[:, 0].tolist() == [30, 0, 0] and inside(axes, stars)
    assert stars[:, 1] == approx(explorer.result.table[["aic", "aicc", "bic"]].min().to_numpy())


@pytest.mark.parametrize(("n", "signal", "search"), [(2000, 1, "nested"), (15, 0.05, "subsets")])
def test_truth(n, signal, search):
    result = simulate.truth(n, signal, repeats=30, search=search)
    figure = result.plot()
    distance = points(panel(figure, "distance"), "s")
    assert distance[:, 1] == approx(result.distances["twice_kl"].to_numpy())
    assert inside(panel(figure, "distance"), distance)
    assert inside(panel(figure, "distance magnified"), distance[distance[:, 1].argmin()])
    aic = np.array([part.get_paths()[0].vertices for part in panel(figure, "choices").collections])
    assert aic[:, 1, 0] - aic[:, 0, 0] == approx(result.table.loc["aic"].to_numpy())
    assert search in panel(figure, "choices").get_title()


def test_collinearity():
    result = simulate.collinearity(0.999, n=20, repeats=50)
    axes = panel(result.plot(), "slopes")
    assert points(axes, "o") == approx(result.outcomes[:, 1, :2])
    assert inside(axes, points(axes, "o"))


def test_freedman():
    result = simulate.freedman()
    figure = result.plot()
    heights = corners(panel(figure, "coverage"))[:, 2, 1]
    assert heights == approx(result.table["coverage"].to_numpy())
    lower, upper = result.tallies["same data"].examples.T
    marked = points(panel(figure, "same data"), "X")[:, 0] - 1
    assert marked.tolist() == np.flatnonzero(lower * upper > 0).tolist()
    assert "No intervals" in words(simulate.freedman(1, 0.001, repeats=2).plot())


def test_leakage():
    result = simulate.leakage(500, keep=15, n=30)
    figure = result.plot()
    skill = points(panel(figure, "skill"), "o")
    assert skill[:, 1] == approx(1 - result.mspe.T.ravel())
    assert inside(panel(figure, "skill"), skill)
    prediction, y = points(panel(figure, "select inside folds"), "o").T
    assert np.mean((y - prediction) ** 2) == approx(result.mspe[0, 1])


def test_stability():
    result = simulate.stability()
    figure = result.plot()
    bars = panel(figure, "terms")
    names = [label.get_text() for label in bars.get_yticklabels()]
    assert corners(bars)[:, 1, 0] == approx(result.table["share"][names].to_numpy())
    dots = points(panel(figure, "models"), "o")
    assert [names[int(row)] for model, row in dots if model == 0] == ["RD", "Playoffs", "Champion"]


def test_stability_says_when_it_shows_only_some_terms():
    data = pd.DataFrame(np.random.RandomState(0).normal(size=(200, 31))).add_prefix("x")
    explorer = ts.explore.stability("x0 ~ .", data, repeats=20)
    assert "of 30 terms" in panel(explorer.figure, "terms").get_title()
    assert panel(explorer.figure, "models").get_title() == "Some of the models, in part"
    assert len(panel(explorer.result.plot(), "terms").get_yticks()) == 31
