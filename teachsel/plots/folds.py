"""Cross-validation: the rows of each fold, their predictions, and each fold's error."""

import math
from dataclasses import replace

import numpy as np

from teachsel import digits
from teachsel.plots import marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Boxes, Dots, Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import HELD_OUT, INK, MODEL, MODEL_LIGHT, OTHER
from teachsel.validation.cross_validation import CrossValidation
from teachsel.validation.folds import Folds
from teachsel.validation.refit import Repeat

HEIGHT = 385
_FEW_ROWS = 60  # with more, single rows are too thin to see
_FEW_FOLDS = 20  # with more, there is no room for a gap between folds
_MOST_FOLD_BOXES = 100  # with more, the held-out rows are drawn as a line
_MOST_BARS = 600  # about one for each pixel of the panel
_OTHER_FOLDS = "#f3cfa0"  # HELD_OUT, made lighter


def picture(
    cv: CrossValidation, fold: int | None = None, train_fitted: np.ndarray | None = None
) -> Picture:
    """All folds at once; or one fold, with the fitted values of its training rows."""
    first = cv.repeats[0]
    panels = [
        _errors_panel(first, fold),
        _rows_panel(first.folds, fold, repeated=len(cv.repeats) > 1),
        _predictions_panel(cv, fold, train_fitted),
    ]
    alt = (
        "The rows held out in each fold, actual against predicted values, and each fold's error. "
        f"Held-out MSPE is {digits.number(cv.mspe)}; training MSE is {digits.number(cv.train_mse)}."
    )
    layout = [["rows", "predictions"], ["errors", "predictions"]]
    return Picture(panels, alt, (WIDTH, HEIGHT), layout, height_ratios=(2, 3))


def _rows_panel(folds: Folds, fold: int | None, repeated: bool) -> Panel:
    n = len(folds.codes)
    k = len(folds.sizes)
    numbers = np.arange(1, k + 1)
    half = 0.4 if k <= _FEW_FOLDS else 0.5
    in_table_order = n <= _FEW_ROWS
    ends = np.cumsum(folds.sizes) + 0.5
    starts = ends - folds.sizes

    def draw(area: Area) -> Marks:
        if in_table_order:
            y, x = np.meshgrid(numbers, np.arange(1, n + 1), indexing="ij")
            colors = np.where(folds.codes + 1 == y, HELD_OUT, MODEL_LIGHT).ravel()
            yield Boxes(x - 0.45, y - half, x + 0.45, y + half, colors)
        elif k <= _MOST_FOLD_BOXES:
            yield Boxes(0.5, numbers - half, n + 0.5, numbers + half, MODEL_LIGHT)
            yield Boxes(starts, numbers - half, ends, numbers + half, HELD_OUT)
        else:
            yield Boxes(0.5, 0.5, n + 0.5, k + 0.5, MODEL_LIGHT)
            yield Line(marks.thinned(starts), marks.thinned(numbers), HELD_OUT)
        if fold is not None:
            outline = {"edge": INK, "edge_width": 1.2, "clip": False, "zorder": 3}
            yield marks.row_band(area, fold + 0.5, fold + 1.5, "none", **outline)
            if k > _FEW_FOLDS:  # The fold is then thinner than its outline.
                middle = folds.members[fold].mean() + 1 if in_table_order else starts[fold]
                yield Dots(middle, fold + 1, HELD_OUT, "D", size=8, clip=False, zorder=4)

    return Panel(
        name="rows",
        title="Held-out rows, in the first repeat" if repeated else "The orange rows are held out",
        x=Scale("Row" if in_table_order else "Rows, sorted by fold", (0.5, n + 0.5), "whole"),
        y=_fold_scale(folds, (k + 0.5, 0.5), most_ticks=5, name_width=70),
        draw=draw,
    )


def _predictions_panel(
    cv: CrossValidation, fold: int | None, train_fitted: np.ndarray | None
) -> Panel:
    first = cv.repeats[0]
    actual = cv.design.engine.y
    predicted = actual - first.errors
    held_out = first.folds.held_out if fold is None else first.folds.codes == fold
    rows = marks.thinned(np.flatnonzero(held_out))
    scale = scales.spanning("Actual", actual, predicted)

    def draw(area: Area) -> Marks:
        yield Line(scale.limits, scale.limits, OTHER, width=1.2)
        if train_fitted is not None:
            few = len(actual) <= _FEW_ROWS
            x = marks.thinned(train_fitted)
            y = marks.thinned(actual[~held_out])
            yield Dots(x, y, MODEL if few else MODEL_LIGHT, size=5 if few else 3)
        x = predicted[rows]
        if len(rows) <= _FEW_ROWS:
            yield marks.segments(x, actual[rows], x, x, HELD_OUT, width=1)
        size = 6 if len(rows) <= _FEW_ROWS else 2.8
        yield Dots(x, actual[rows], HELD_OUT, "D", size=size, zorder=3)

    legend = [Key("held out", HELD_OUT, "D"), Key("no error", OTHER, line="-")]
    if train_fitted is not None:
        legend.insert(0, Key("training", MODEL, "o"))
    (response,) = names.fit([cv.design.response], width=230, lines=2)
    return Panel(
        name="predictions",
        title="Actual and predicted values",
        x=replace(scale, label=f"Predicted {response}"),
        y=scale,
        draw=draw,
        legend=tuple(legend),
    )


def _errors_panel(repeat: Repeat, fold: int | None) -> Panel:
    errors = repeat.fold_mspe
    k = len(errors)
    mspe, _ = repeat.mspe_and_se
    train_mse = repeat.fold_train_mse.mean()
    # Folds that would share a pixel are drawn as one bar, as high as the highest of them.
    folds_in_bar = math.ceil(k / _MOST_BARS)
    firsts = np.arange(0, k, folds_in_bar)
    heights = np.maximum.reduceat(errors, firsts)
    half = 0.4 if k <= _FEW_FOLDS else 0.5

    def draw(area: Area) -> Marks:
        color = HELD_OUT if fold is None else _OTHER_FOLDS
        yield Boxes(firsts + 1 - half, 0, firsts + folds_in_bar + half, heights, color)
        if fold is not None:
            yield Boxes(fold + 1 - half, 0, fold + 1 + half, errors[fold], HELD_OUT)
            yield Dots(fold + 1, errors[fold], INK, "D", clip=False, zorder=4)
        yield marks.horizontal(area, mspe, INK, width=1.6)
        yield marks.horizontal(area, train_mse, MODEL, width=1.6, style="--")

    padding = max(0.7, 0.02 * k)
    return Panel(
        name="errors",
        title="Held-out error of each fold",
        x=_fold_scale(repeat.folds, (1 - padding, k + padding), most_ticks=10, name_width=55),
        y=scales.spanning("Mean squared error", 0, errors, train_mse, grid=True),
        draw=draw,
        legend=(Key("held-out MSPE", INK, line="-"), Key("training MSE", MODEL, line="--")),
    )


def _fold_scale(
    folds: Folds, limits: tuple[float, float], most_ticks: int, name_width: float
) -> Scale:
    """The first fold stands at 1. Groups are shown by name, if their names are short enough."""
    k = len(folds.sizes)
    if folds.by_group:
        ticks = range(1, k + 1, math.ceil(k / min(most_ticks, 5)))
        labels = tuple(str(folds.names[tick - 1]) for tick in ticks)
        if max(map(names.text_width, labels)) <= max(name_width, 250 / len(labels) - 10):
            return Scale("Fold", limits, ticks=tuple(ticks), names=labels)
    if k <= most_ticks:
        return Scale("Fold", limits, ticks=tuple(range(1, k + 1)))
    return Scale("Fold", limits, "whole")
