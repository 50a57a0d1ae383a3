"""Each method's prediction error, and its paired difference from the winner."""

import numpy as np
import pandas as pd

from teachsel.plots import marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import HEIGHT, WIDTH, Picture
from teachsel.plots.style import BAD, FAINT, GOOD, HELD_OUT
from teachsel.shrinkage.methods import MethodComparison
from teachsel.shrinkage.ranking import STANDARD_ERRORS, is_clearly_worse, label, verdict

_ROW_HEIGHT = 34  # pixels
_AROUND_THE_ROWS = 110  # for the title, the axis and the legend
_NAME_WIDTH = 95


def picture(comparison: MethodComparison) -> Picture:
    return ranking(comparison.table, "Cross-validated error")


def ranking(table: pd.DataFrame, title: str, noise: float | None = None) -> Picture:
    """`table` is a comparison's or a contest's. `noise` is the lowest possible error, if known."""
    height = max(HEIGHT, _AROUND_THE_ROWS + _ROW_HEIGHT * len(table))
    labels = [label(method) for method in table.index]
    rows = scales.rows(*names.fit_rows(labels, height - _AROUND_THE_ROWS, _NAME_WIDTH))
    panels = [_errors(table, rows, title, noise), _differences(table, rows)]
    alt = f"Each method's prediction error, and its difference from the lowest. {verdict(table)}"
    return Picture(panels, alt, (WIDTH, height))


def _errors(table: pd.DataFrame, rows: scales.Scale, title: str, noise: float | None) -> Panel:
    mspe = table["mspe"].to_numpy()
    se = table["se"].to_numpy()
    y = np.arange(len(table))
    floor = [] if noise is None else [noise]

    def draw(area: Area) -> Marks:
        if noise is not None:
            yield marks.vertical(area, noise, FAINT, style="--", width=1.3)
        yield marks.segments(mspe - se, y, mspe + se, y, HELD_OUT)
        yield Dots(mspe, y, HELD_OUT, "D", size=7)
        yield marks.star(mspe.min(), mspe.argmin(), size=19)

    legend = [Key("± 1 SE", HELD_OUT, "D", "-"), Key("lowest", GOOD, "*")]
    if noise is not None:
        legend.append(Key("noise alone", FAINT, line="--"))
    x = scales.spanning("MSPE: lower is better", mspe, mspe - se, mspe + se, floor, grid=True)
    return Panel("error", title, x, rows, draw, tuple(legend))


def _differences(table: pd.DataFrame, rows: scales.Scale) -> Panel:
    difference = table["difference"].to_numpy()
    margin = STANDARD_ERRORS * table["se_difference"].to_numpy()
    low = difference - margin
    high = difference + margin
    y = np.arange(len(table))
    winner = table["mspe"].argmin()
    is_worse = is_clearly_worse(table)
    is_close = ~is_worse & (y != winner)
    worse = Key("clearly worse", BAD, "s")
    close = Key("may be chance", FAINT, "o")

    def draw(area: Area) -> Marks:
        yield marks.vertical(area, 0, GOOD, width=1.3)
        for key, shown in ((worse, is_worse), (close, is_close)):
            yield marks.segments(low[shown], y[shown], high[shown], y[shown], key.color)
            yield Dots(difference[shown], y[shown], key.color, key.marker, size=7)
        yield marks.star(0, winner, size=19)

    # The scale starts a little below 0, so that the star is whole.
    below_zero = -0.01 * np.nanmax([*difference, *high])
    x_label = f"Extra MSPE ± {STANDARD_ERRORS} paired SE"
    x = scales.spanning(x_label, below_zero, difference, low, high, grid=True)
    return Panel("difference", "Difference from the lowest", x, rows, draw, (worse, close))
