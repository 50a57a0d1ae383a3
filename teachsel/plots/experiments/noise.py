"""R² rises, the error on other teams grows, and some criteria keep the noise."""

from dataclasses import replace

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.least_squares.criteria import LABELS
from teachsel.plots import magnify, marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Label, Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import BAD, FAINT, GOOD, HELD_OUT, INK, MODEL
from teachsel.simulate.noise import Noise

HEIGHT = 385
ORDER = ("r2", "adj_r2", "aic", "cp", "aicc", "bic")
_USUAL_MOST = 37  # the axis has room for this many, so that it stays still while the slider moves
_ROOM_FOR_LEGEND = 1.45  # the axis reaches this many times the curves under the legend

_FIT = {"r2": Key("R²", MODEL, line="-"), "adj_r2": Key("Adjusted R²", FAINT, line="--")}
_ERROR = {
    "mspe": Key("Other teams", HELD_OUT, line="-"),
    "train_mse": Key("The sample", MODEL, line="--"),
}
_CRITERIA = {
    "aic": Key("AIC", MODEL, line="-"),
    "aicc": Key("AICc", INK, line="--"),
    "bic": Key("BIC", FAINT, line=":"),
}


def picture(result: Noise, view: str = "fooled") -> Picture:
    """On the left, one sample's fit and error. On the right, `view`: "fooled" or "criteria"."""
    table = result.table
    most = max(len(table) - 1, min(_USUAL_MOST, result.n - 3))
    x = scales.whole("Useless predictors", 0, most)
    lowest = min(0.0, np.floor(2 * table["adj_r2"].min()) / 2)
    fit_scale = Scale(limits=(lowest, 1.05), grid=True)
    errors = table[list(_ERROR)].to_numpy()
    under_the_legend = errors[: most // 2].max(initial=0)
    error_scale = scales.spanning("", 0, errors, _ROOM_FOR_LEGEND * under_the_legend, grid=True)
    fit = _curves("fit", "Fit to one sample", table, _FIT, x, fit_scale)
    error = _curves("error", "Mean squared error", table, _ERROR, x, error_scale)
    right = _criteria(result, x) if view == "criteria" else (_fooled(result),)
    layout = [["fit", right[0].name], ["error", right[-1].name]]
    alt = f"R² and the errors as useless predictors are added. {result.finding}"
    left = [replace(panel, legend_inside=True) for panel in (fit, error)]
    return Picture([*left, *right], alt, (WIDTH, HEIGHT), layout, height_ratios=(1, 1.15))


def _curves(
    name: str, title: str, table: pd.DataFrame, keys: dict[str, Key], x: Scale, y: Scale
) -> Panel:
    def draw(area: Area) -> Marks:
        for column, key in keys.items():
            values = table[column].to_numpy()
            yield Line(np.arange(len(values)), values, key.color, style=key.line)
            yield Dots(len(values) - 1, values[-1], key.color, size=7)

    return Panel(name, title, x, y, draw, tuple(keys.values()))


def _criteria(result: Noise, x: Scale) -> tuple[Panel, Panel]:
    table = result.table
    kept = result.kept[list(_CRITERIA)]
    y = scales.spanning("", table[list(_CRITERIA)], grid=True)
    curves = _curves("criteria", "Criteria in the same sample", table, _CRITERIA, x, y)

    def draw(area: Area) -> Marks:
        yield from curves.draw(area)
        yield marks.star(kept, [table[name][useless] for name, useless in kept.items()], size=13)

    panel = replace(curves, draw=draw, legend=())
    legend = (*curves.legend, Key("Lowest", GOOD, "*"))
    return magnify.pair(panel, table["aic"], table["bic"].min(), table["aicc"].min(), legend=legend)


def _fooled(result: Noise) -> Panel:
    fooled = result.fooled[list(ORDER)]

    def draw(area: Area) -> Marks:
        yield marks.bars(fooled, BAD)
        for row, share in enumerate(fooled):
            yield Label(share, row, digits.percent(share))

    x = scales.share(f"Share of {len(result.choices):,} samples", top=1.22)
    y = scales.rows([LABELS[name] for name in fooled.index])
    return Panel("fooled", "How often is noise kept?", x, y, draw)
