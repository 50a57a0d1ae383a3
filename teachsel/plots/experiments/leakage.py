"""The skill that each way of validating reports on pure noise, and one sample's predictions."""

import math

import numpy as np

from teachsel.plots import marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import HALF_BAR, Dots, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import BAD, FAINT, GOOD, HELD_OUT, INK
from teachsel.simulate.leakage import METHODS, Leakage

HEIGHT = 385
_NAMES = ("Select\nfirst", "Select\ninside folds", "Fresh\ndata")
_COLORS = dict(zip(METHODS, (BAD, HELD_OUT, GOOD), strict=True))
_USUAL_LOWEST_SKILL = -2  # the axis stays still until some sample is below this


def picture(result: Leakage) -> Picture:
    first, inside, _ = METHODS
    panels = [_skill(result), _predictions(result, first), _predictions(result, inside)]
    alt = f"The skill that three ways of validating report in each sample. {result.finding}"
    layout = [["skill", first], ["skill", inside]]
    return Picture(panels, alt, (WIDTH, HEIGHT), layout, height_ratios=(1, 1.1))


def _skill(result: Leakage) -> Panel:
    skill = 1 - result.mspe
    shown = marks.thinned(skill)

    def draw(area: Area) -> Marks:
        yield marks.horizontal(area, 0, INK, style="--", width=1.2)
        spread = np.linspace(-0.25, 0.25, len(shown))  # so that the dots do not hide each other
        for place, color in enumerate(_COLORS.values()):
            yield Dots(place + spread, shown[:, place], color, size=5, alpha=0.6)
        places = np.arange(len(METHODS))
        means = skill.mean(axis=0)
        yield marks.segments(places - HALF_BAR, means, places + HALF_BAR, means, INK, width=3)

    lowest = min(_USUAL_LOWEST_SKILL, math.floor(shown.min()))
    y = Scale("Skill: 1 − MSPE / variance of y", (lowest, 1), grid=True)
    legend = (
        Key("A sample", FAINT, "o"),
        Key("Mean", INK, line="-"),
        Key("Highest true skill", INK, line="--"),
    )
    return Panel("skill", "Skill on pure noise", scales.columns(_NAMES), y, draw, legend)


def _predictions(result: Leakage, method: str) -> Panel:
    example = result.example

    def draw(area: Area) -> Marks:
        yield Dots(example[method], example["y"], _COLORS[method], size=4.5, alpha=0.7)

    reach = max(3, math.ceil(np.abs(example.to_numpy()).max()))
    x = Scale("Held-out prediction", (-reach, reach), "whole")
    y = Scale("y", (-reach, reach), "whole")
    return Panel(method, f"One sample: {method}", x, y, draw)
