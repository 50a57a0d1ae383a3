"""A live image depends only on the picture that was drawn last."""

import numpy as np
from pictures import grey

import teachsel as ts
from teachsel.plots import marks
from teachsel.plots.live import LiveImage
from teachsel.plots.panel import Panel
from teachsel.plots.picture import Picture
from teachsel.plots.scales import Scale


def pixels(*pictures):
    image = LiveImage()
    for picture in pictures:
        image.draw(picture)
    return grey(image.jpeg())


def test_nothing_is_left_of_an_earlier_picture():
    cement = ts.load("cement")
    lasso = ts.lasso("y ~ .", cement, folds=4).picture()
    folds = ts.cross_validate("y ~ .", cement).picture()
    assert np.array_equal(pixels(lasso, folds, lasso), pixels(lasso))
    assert pixels(lasso, Picture([], "", lasso.size)).min() == 255


def test_a_tick_stands_under_its_value():
    def draw(axes):
        marks.dots(axes, 10, 0.5, "black")

    x = Scale(limits=(1, 10_000), kind="log", ticks=(10,), names=("|",))
    image = pixels(Picture([Panel("", "", x, Scale(ticks=()), draw)], "", (300, 200)))
    dot = np.flatnonzero((image[:300] < 100).any(axis=0))
    tick = np.flatnonzero((image[300:] < 100).any(axis=0))
    assert abs(dot.mean() - tick.mean()) <= 1.5
