"""Cross-validation: the rows of each fold, their predictions, and the errors adding up."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.plots import parts
from teachsel.plots.lettering import shorten, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import FAINT, HELD_OUT, INK, MODEL, MODEL_LIGHT, OTHER
from teachsel.validation.cross_validation import CrossValidation
from teachsel.validation.folds import Folds
from teachsel.validation.refit import Repeat

SIZE = (WIDTH, 380)
_CELLS_UP_TO = 60  # rows; with more, single rows are too thin to see


def scene(cv: CrossValidation, fold: int | None = None, fitted: np.ndarray | None = None) -> Scene:
    """All folds at once; or one fold, with its model's `fitted` value for every row."""
    first, y = cv.repeats[0], cv.design.engine.y

    def marks(diagram: Axes, scatter: Axes, errors: Axes) -> None:
        _diagram(diagram, first.folds, fold)
        held = first.folds.codes >= 0 if fold is None else first.folds.codes == fold
        small = len(y) <= _CELLS_UP_TO
        if fitted is not None:
            rows = parts.thinned(np.flatnonzero(~held))
            color = MODEL if small else MODEL_LIGHT
            parts.dots(scatter, fitted[rows], y[rows], color, ms=6 if small else 3)
        rows = parts.thinned(np.flatnonzero(held))
        x = np.clip(y[rows] - first.errors[rows], *scatter.get_xlim())
        if len(rows) <= _CELLS_UP_TO:
            parts.segments(scatter, x, y[rows], x, x, HELD_OUT, lw=1.2)
        size = 7 if len(rows) < 20 else 4 if len(rows) < 200 else 2.8
        parts.dots(scatter, x, y[rows], HELD_OUT, "D", ms=size, zorder=3, clip_on=False)
        _errors(errors, first, len(first.train_sse) if fold is None else fold + 1)

    alt = (
        "The rows held out in each fold, actual against predicted values, and each fold's error. "
        f"Held-out MSPE is {digits.number(cv.mspe)}; training MSE is {digits.number(cv.train_mse)}."
    )
    frame = (cv.design.response, len(y), float(y.min()), float(y.max()))
    return Scene(_stage, frame, marks, alt, SIZE)


def _stage(figure: Figure, response: str, n: int, low: float, high: float) -> list[Axes]:
    order = "in table order" if n <= _CELLS_UP_TO else "sorted by fold"
    diagram = parts.panel(figure, (62, 22, -8, 118), f"The {n:,} rows, {order}", "", "Fold", 44)
    diagram.set(xlim=(0, n), xticks=[], yticks=[])
    diagram.spines[:].set_visible(False)

    name = shorten(response, 110)
    scatter = parts.panel(
        figure, (62, 148, 290, -58), "Predictions", f"Predicted {name}", f"Actual {name}", 44
    )
    limits = (low - 0.1 * (high - low), high + 0.1 * (high - low))
    ticks = parts.round_numbers(*limits)
    scatter.set_xticks(ticks, map(parts.brief, ticks))
    scatter.set_yticks(ticks, map(parts.brief, ticks))
    scatter.set(xlim=limits, ylim=limits)
    parts.line(scatter, limits, limits, OTHER, lw=1)
    parts.key(scatter, [("● training", MODEL), ("◆ held out", HELD_OUT)], 49)

    errors = parts.panel(
        figure, (385, 148, -8, -58), "Errors adding up", "Fold", "Mean squared error", 62
    )
    errors.set(xticks=[], yticks=[])
    entries = [("◆ each fold", HELD_OUT), ("━ pooled so far", HELD_OUT), ("┅ training", MODEL)]
    parts.key(errors, entries, 49, -30)
    return [diagram, scatter, errors]


def _diagram(axes: Axes, folds: Folds, fold: int | None) -> None:
    n, k = len(folds.codes), len(folds.sizes)
    axes.set_ylim(k - 0.5, -0.5)
    half = 0.42 if k <= 30 else 0.5
    if n <= _CELLS_UP_TO:
        y, x = np.mgrid[:k, :n]
        color = np.where(folds.codes == y, HELD_OUT, MODEL_LIGHT).ravel().tolist()
        parts.boxes(axes, x + 0.04, y - half, x + 0.96, y + half, color)
    else:
        ends, y = np.cumsum(folds.sizes), np.arange(k)
        if k <= 60:
            parts.boxes(axes, 0, y - half, n, y + half, MODEL_LIGHT)
            parts.boxes(axes, ends - folds.sizes, y - half, ends, y + half, HELD_OUT)
        else:
            parts.boxes(axes, 0, -0.5, n, k, MODEL_LIGHT)
            parts.line(axes, parts.thinned(ends), parts.thinned(y), HELD_OUT)
    named = np.unique([0, k - 1]) if fold is None else np.array([fold])
    if fold is not None:
        parts.boxes(
            axes,
            0,
            fold - 0.5,
            n,
            fold + 0.5,
            "none",
            edgecolors=INK,
            linewidths=1.2,
            clip_on=False,
            zorder=3,
        )
        if k > 30:  # The row is now thinner than its frame.
            middle = folds.members[fold].mean() if n <= _CELLS_UP_TO else folds.sizes[:fold].sum()
            parts.dots(axes, middle + 0.5, fold, HELD_OUT, "D", ms=8, zorder=4, clip_on=False)
    write(axes, 0, named, [shorten(str(folds.names[i]), 36) for i in named], 1, (-4, 0))


def _errors(axes: Axes, round_: Repeat, done: int) -> None:
    mspe, train, sizes = round_.fold_mspe, round_.fold_train_mse, round_.folds.sizes
    k = len(sizes)
    pooled = np.cumsum(mspe * sizes) / np.cumsum(sizes)
    # Single rows' errors have a long tail; the top of the panel stands for all beyond it.
    top = 1.12 * max(min(mspe.max(), 4 * pooled[-1]), train.max()) or 1.0
    axes.set_xlim(-0.5 - 0.01 * k, k - 0.5 + 0.01 * k)
    parts.live_y_axis(axes, 0, top)
    ticks = (
        np.arange(k)
        if k <= 13 and len(str(round_.folds.names[-1])) < 3
        else np.unique(np.linspace(0, k - 1, 4).round().astype(int))
    )
    align = np.where((ticks == k - 1) & (k > 13), 0.85, 0.5).tolist()
    write(axes, ticks, 0, [shorten(str(round_.folds.names[i]), 60) for i in ticks], align, (0, -9))

    x = parts.thinned(np.arange(done))
    size, faint = (7, 1.0) if k <= 20 else (4, 0.7) if k <= 100 else (2.5, 0.3)
    parts.dots(
        axes, x, np.where(mspe[x] <= top, mspe[x], np.nan), HELD_OUT, "D", ms=size, alpha=faint
    )
    if (beyond := x[mspe[x] > top]).size:
        parts.dots(axes, beyond, np.full(len(beyond), top), FAINT, "^", ms=size, clip_on=False)
        write(axes, 1, 1, ["▲ off the scale"], 1, (0, 9), 8.5, FAINT, transform=axes.transAxes)
    edges = np.append(x, done) - 0.5
    for values, color, style in ((pooled, HELD_OUT, "-"), (train, MODEL, (0, (2, 1)))):
        steps = np.append(values[x], values[done - 1])
        parts.line(axes, edges, steps, color, drawstyle="steps-post", ls=style, zorder=3)
