"""A live picture puts its ticks and marks where their values are."""

import numpy as np
import pytest
from drawings import halves, numbers, text_boxes

import teachsel as ts
from teachsel.plots.live import LivePicture
from teachsel.plots.marks import Boxes, Dots, Label, Line
from teachsel.plots.panel import Panel
from teachsel.plots.picture import Picture
from teachsel.plots.scales import Scale

UNIT = Scale(ticks=())


def left_half(*marks, x=UNIT, y=UNIT):
    panel = Panel("panel", "", x, y, lambda area: iter(marks))
    picture = Picture([panel], "", (600, 200), layout=[["panel", "."]])
    return halves(LivePicture().draw(picture))[0]


def steps(half, color):
    marks = (mark for mark in half.iter() if color in (mark.get("stroke"), mark.get("fill")))
    return [path.get("d") for mark in marks for path in mark.iter("path")]


def test_nothing_is_left_of_an_earlier_picture():
    cement = ts.load("cement")
    lasso = ts.lasso("y ~ .", cement, folds=4).picture()
    live = LivePicture()
    first = live.draw(lasso)
    live.draw(ts.cross_validate("y ~ .", cement).picture())
    assert live.draw(lasso) == first
    assert not any(map(len, halves(live.draw(Picture([], "", lasso.size)))))


@pytest.mark.parametrize(
    ("scale", "share"),
    [
        (Scale(limits=(0, 50)), 0.2),
        (Scale(limits=(50, 0)), 0.8),
        (Scale("", (1, 1e4), "log"), 0.25),
    ],
)
def test_a_dot_and_its_tick_stand_at_their_value(scale, share):
    scale = Scale("", scale.limits, scale.kind, ticks=(10,), names=("ten",))
    half = left_half(Dots(10, 0.25, "red"), x=scale)
    area = next(half.iter("rect"))
    x, y, _ = numbers(*steps(half, "red"))
    assert x == pytest.approx(share * float(area.get("width")), abs=0.1)
    assert y == pytest.approx(0.75 * float(area.get("height")), abs=0.1)
    assert float(next(half.iter("text")).get("x")) == x


def test_a_missing_value_leaves_a_gap():
    x = np.linspace(0, 1, 6)
    y = [np.nan, 0.1, 0.2, np.inf, 0.4, 0.5]
    half = left_half(
        Line(x, y, "red"), Dots(x, y, "blue"), Boxes(x, 0, x, [np.nan, *x[1:]], "green")
    )
    assert [step for step in steps(half, "red")[0] if step.isalpha()] == list("MLML")
    assert steps(half, "blue")[0].count("M") == 4
    assert steps(half, "green")[0].count("M") == 5


def test_every_see_through_dot_is_drawn_once():
    x = np.linspace(0, 1, 700)
    paths = steps(left_half(Dots(x, x, "red", alpha=0.5)), "red")
    places = [place for path in paths for place in path.split("M")[1:]]
    assert len(paths) > 1 and len(places) == len(set(places)) == 700


def test_a_panel_across_the_middle_is_in_both_halves():
    panels = [Panel(name, name, UNIT, UNIT, lambda area: iter(())) for name in "abc"]
    both = halves(LivePicture().draw(Picture(panels, "")))
    assert [[words for words, _ in text_boxes(half)] for half in both] == [["a", "b"], ["b", "c"]]


def test_words_stay_text():
    words = '</text><b x="1">&amp; {0} $a_$'
    assert [text for text, _ in text_boxes(left_half(Label(0, 0, words)))] == [words]
