"""Intervals after screening, and how often they contain the true slope."""

import numpy as np

from teachsel import digits
from teachsel.plots import marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import HALF_BAR, Boxes, Dots, Label, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import BAD, GOOD, INK, MODEL
from teachsel.simulate.freedman import LEVEL, N_EXAMPLES, Freedman, misses_zero

HEIGHT = 370
_CONTAINS = Key("Contains 0", MODEL, "o")
_MISSES = Key("Misses 0: significant", BAD, "X")


def picture(result: Freedman) -> Picture:
    same_data = result.tallies["same data"].examples
    split = result.tallies["split"].examples
    reach = np.abs(np.concatenate([same_data, split])).max(initial=0.1)
    y = scales.spanning("Slope", -reach, reach)
    panels = [
        _coverage(result),
        _intervals("same data", same_data, y, ()),
        _intervals("split", split, y, (_CONTAINS, _MISSES)),
    ]
    layout = [["same data", "coverage"], ["split", "coverage"]]
    alt = f"95% intervals after screening, on the same data and with a split. {result.finding}"
    return Picture(panels, alt, (WIDTH, HEIGHT), layout, height_ratios=(1, 1.2))


def _intervals(method: str, intervals: np.ndarray, y: Scale, legend: tuple[Key, ...]) -> Panel:
    def draw(area: Area) -> Marks:
        if not len(intervals):
            yield marks.message(area, "No intervals")
            return
        yield marks.horizontal(area, 0, GOOD, width=1.5)
        places = np.arange(len(intervals)) + 1
        missed = misses_zero(intervals)
        for which, key in ((~missed, _CONTAINS), (missed, _MISSES)):
            x = places[which]
            lower, upper = intervals[which].T
            yield marks.segments(x, lower, x, upper, key.color, width=1.5)
            size = 7 if key is _MISSES else 4.5
            yield Dots(x, (lower + upper) / 2, key.color, key.marker, size=size)

    shown = "The first 95% intervals" if len(intervals) == N_EXAMPLES else "All the 95% intervals"
    x = Scale(shown, (0, N_EXAMPLES + 1), ticks=())
    return Panel(method, method.capitalize(), x, y, draw, legend)


def _coverage(result: Freedman) -> Panel:
    coverage = np.array([tally.coverage for tally in result.tallies.values()])

    def draw(area: Area) -> Marks:
        places = np.arange(len(coverage))
        heights = np.nan_to_num(coverage)
        yield Boxes(places - HALF_BAR, 0, places + HALF_BAR, heights, MODEL)
        yield Boxes(places - HALF_BAR, heights, places + HALF_BAR, np.isfinite(coverage), BAD)
        yield marks.horizontal(area, LEVEL, INK, style="--", width=1.5)
        for place, share in enumerate(coverage):
            text = "No\nintervals" if np.isnan(share) else digits.percent(share)
            yield Label(place, 0 if np.isnan(share) else 1, text, (0, 2))

    x = scales.columns([method.capitalize() for method in result.tallies])
    y = scales.share("Share of all intervals", top=1.08)
    legend = (
        Key("Contains 0", MODEL, "s"),
        Key("Misses 0", BAD, "s"),
        Key(f"{LEVEL:.0%}", INK, line="--"),
    )
    return Panel("coverage", "Coverage of the true slope", x, y, draw, legend)
