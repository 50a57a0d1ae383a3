"""Held-out error by size or by model, with the minimum and the one-standard-error choice."""

from dataclasses import replace

import numpy as np
import pandas as pd

from teachsel.plots import magnify, marks, row_names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.style import GOOD, HELD_OUT, MODEL, TEXT_SIZE
from teachsel.validation.error_curve import ErrorCurve

_LABEL = "Mean squared error"
_MOST_LARGE_MARKERS = 14
_NAME_WIDTH = 210  # pixels, as are the next two
_ROW_GAP = 18
_AROUND_THE_ROWS = 140  # for the title, the axis and the legend
_ERROR_KEYS = (Key("held out ± 1 SE", HELD_OUT, "D", "-"), Key("training", MODEL, "o"))
_MINIMUM_KEY = Key("minimum", GOOD, "*")
_ONE_SE_KEYS = (
    Key("one-SE choice", GOOD, "s", hollow=True),
    Key("minimum + 1 SE", GOOD, line="--"),
)


def picture(curve: ErrorCurve) -> Picture:
    choice = curve.models.index(curve.one_se)
    alt = (
        f"Held-out and training error of each model. The minimum is {curve.minimum.formula}; "
        f"the one-standard-error choice is {curve.one_se.formula}."
    )
    if curve.by_size:
        return _errors_by_size(curve.table, choice, alt)
    return named_errors(curve.table, alt, choice)


def _errors_by_size(table: pd.DataFrame, choice: int, alt: str) -> Picture:
    sizes = table.index.to_numpy()
    mspe, se, train_mse = _columns(table)
    best = mspe.argmin()
    marker_size = 6 if len(sizes) <= _MOST_LARGE_MARKERS else 4

    def draw(area: Area) -> Marks:
        yield marks.segments(sizes, mspe - se, sizes, mspe + se, HELD_OUT, width=1)
        yield Line(sizes, train_mse, MODEL, width=1.3)
        yield Dots(sizes, train_mse, MODEL, size=marker_size)
        yield Line(sizes, mspe, HELD_OUT)
        yield Dots(sizes, mspe, HELD_OUT, "D", size=marker_size)
        yield marks.horizontal(area, mspe[best] + se[best], GOOD, style="--", width=1.2)
        yield marks.star(sizes[best], mspe[best])
        yield marks.one_se_choice(sizes[choice], mspe[choice])

    panel = Panel(
        name="errors",
        title="Error of the search for each size",
        x=scales.whole("Number of terms", int(sizes[0]), int(sizes[-1])),
        y=scales.spanning(_LABEL, 0, mspe + se, train_mse, grid=True),
        draw=draw,
        legend=_ERROR_KEYS,
    )
    legend = (_MINIMUM_KEY, *_ONE_SE_KEYS)
    return Picture(magnify.pair(panel, _near_the_minimum(mspe, se), legend=legend), alt)


def named_errors(
    table: pd.DataFrame, alt: str, choice: int | None = None, label: str = _LABEL
) -> Picture:
    """A row for each name in a table of mspe, se and train_mse. `choice` is the one-SE row."""
    names = [str(name) for name in table.index]
    full, short = row_names.full_and_short(names, numbered=not row_names.are_short(names))
    full, name_height = row_names.wrapped(full, _NAME_WIDTH, TEXT_SIZE)
    mspe, se, train_mse = _columns(table)
    best = mspe.argmin()
    rows = np.arange(len(table))

    def draw(area: Area) -> Marks:
        yield marks.segments(mspe - se, rows, mspe + se, rows, HELD_OUT, width=1.5)
        yield Dots(train_mse, rows, MODEL)
        yield Dots(mspe, rows, HELD_OUT, "D")
        yield marks.star(mspe[best], best)
        if choice is not None:
            yield marks.vertical(area, mspe[best] + se[best], GOOD, style="--", width=1.2)
            yield marks.one_se_choice(mspe[choice], choice)

    panel = Panel(
        name="errors",
        title="Lower is better",
        x=scales.spanning(label, 0, mspe + se, train_mse, grid=True),
        y=scales.rows(full),
        draw=draw,
        legend=_ERROR_KEYS,
    )
    legend = (_MINIMUM_KEY,) if choice is None else (_MINIMUM_KEY, *_ONE_SE_KEYS)
    whole, magnified = magnify.pair(panel, _near_the_minimum(mspe, se), legend=legend)
    magnified = replace(magnified, y=scales.rows(short))
    height = round(len(table) * (name_height + _ROW_GAP)) + _AROUND_THE_ROWS
    return Picture([whole, magnified], alt, (WIDTH + _NAME_WIDTH // 2, height))


def _columns(table: pd.DataFrame) -> np.ndarray:
    # One held-out row gives no standard error, and then no error bar is drawn.
    return table[["mspe", "se", "train_mse"]].fillna(0).to_numpy().T


def _near_the_minimum(mspe: np.ndarray, se: np.ndarray) -> list[float]:
    """The range to magnify: the lowest error, and two standard errors above it."""
    best = mspe.argmin()
    return [max(mspe[best] - se[best], 0), mspe[best] + 2 * se[best]]
