"""The cloud of slopes stretches, while the errors of prediction stay the same."""

import math

import numpy as np

from teachsel.plots import marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import FAINT, GOOD, MODEL
from teachsel.simulate.collinearity import Collinearity

HEIGHT = 370
_TRUE_SLOPE = 1
_SMALLEST_REACH = 2  # the axes stay still until some estimate is further than this from the truth
_CASES = (Key("Uncorrelated", FAINT, "s"), Key("Correlated", MODEL, "o"))


def picture(result: Collinearity) -> Picture:
    outcomes = marks.thinned(result.outcomes)
    errors = outcomes - [_TRUE_SLOPE, _TRUE_SLOPE, 0]
    reach = max(_SMALLEST_REACH, math.ceil(np.abs(errors).max()))
    panels = [
        _slopes(outcomes, reach),
        _errors("b1", "Error in the slope b1", errors[:, :, 0], reach),
        _errors("prediction", "Error in a prediction", errors[:, :, 2], reach),
    ]
    alt = f"Slopes and errors of prediction, with and without correlation. {result.finding}"
    layout = [["slopes", "b1"], ["slopes", "prediction"]]
    return Picture(panels, alt, (WIDTH, HEIGHT), layout, height_ratios=(1, 1.1))


def _slopes(outcomes: np.ndarray, reach: int) -> Panel:
    def draw(area: Area) -> Marks:
        for case in (1, 0):  # the smaller cloud goes on top
            yield _dots(outcomes[:, case, 0], outcomes[:, case, 1], _CASES[case])
        yield Dots(_TRUE_SLOPE, _TRUE_SLOPE, GOOD, "*", size=14, edge="white", edge_width=1)

    limits = (_TRUE_SLOPE - reach, _TRUE_SLOPE + reach)
    x = Scale("b1", limits, "whole")
    y = Scale("b2", limits, "whole")
    legend = (*_CASES, Key("Truth", GOOD, "*"))
    return Panel("slopes", "The two slopes of each sample", x, y, draw, legend)


def _errors(name: str, title: str, errors: np.ndarray, reach: int) -> Panel:
    def draw(area: Area) -> Marks:
        spread = np.linspace(-0.3, 0.3, len(errors))  # so that the dots do not hide each other
        for case, key in enumerate(_CASES):
            yield _dots(errors[:, case], case + spread, key)
        yield marks.vertical(area, 0, GOOD, width=1)

    x = Scale("Estimate − truth", (-reach, reach), "whole")
    return Panel(name, title, x, scales.rows([key.label for key in _CASES]), draw)


def _dots(x: np.ndarray, y: np.ndarray, key: Key) -> Dots:
    return Dots(x, y, key.color, key.marker, size=3.2, alpha=0.55)
