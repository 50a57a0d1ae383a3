"""The slopes and the cross-validated error of ridge or the lasso, against the penalty."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from teachsel import digits
from teachsel.errors import InputError
from teachsel.plots import magnify, marks, names, scales
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.style import FAINT, GOOD, HELD_OUT, INK, MODEL, OTHER
from teachsel.shrinkage.model import ShrunkenModel
from teachsel.shrinkage.path import ShrinkagePath

_ERROR_HEIGHTS = (155, 225)  # pixels: the whole curve, and its magnified part
HEIGHT = sum(_ERROR_HEIGHTS)

# Close paths are told apart by a marker, which is also written before the name.
_SYMBOLS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼"}
_MOST_NAMES = len(_SYMBOLS)
_NAME_WIDTH = 150  # pixels
_NAME_SPACING = 0.06  # of the panel's height
_BEHIND_NAME = {"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.85}
_PADDING = 2  # a factor at each end of the log scale
_MAGNIFIED_SES = 2  # the magnified panel reaches this many standard errors above the minimum


def picture(path: ShrinkagePath, model: ShrunkenModel | None = None) -> Picture:
    """A vertical line marks `model`, which is by default the one with the lowest error."""
    model = model or path.best("minimum")
    whole, magnified = _error_panels(path, model)
    alt = (
        f"The {path.problem.method.name} slopes and the cross-validated error at each penalty. "
        f"The error is lowest at penalty {digits.number(path.best('minimum').penalty, 3)}."
    )
    layout = [["slopes", whole.name], ["slopes", magnified.name]]
    panels = [slopes_panel(path, model), whole, magnified]
    return Picture(panels, alt, (WIDTH, HEIGHT), layout, height_ratios=_ERROR_HEIGHTS)


def slopes_panel(path: ShrinkagePath, model: ShrunkenModel) -> Panel:
    """Every column's path. Those with the largest slopes in `model` are named."""
    penalties = _on_log_scale(path.penalties)
    paths = path.slopes * path.problem.standard_deviations
    slopes = model.standardized_slopes
    is_zero = slopes == 0
    largest = np.argsort(-np.abs(slopes), kind="stable")[:_MOST_NAMES]
    named = np.sort(largest if len(slopes) <= _MOST_NAMES else largest[~is_zero[largest]])
    fitted = names.fit([path.problem.design.column_names[j] for j in named], _NAME_WIDTH)
    words = [f"{symbol} {name}" for symbol, name in zip(_SYMBOLS.values(), fitted, strict=False)]
    # The scale leaves room for a name beside the highest and the lowest path.
    room = _NAME_SPACING * np.abs(paths).max()
    y = scales.spanning("Standardised slope", paths + room, paths - room, slopes, 0)
    last = np.count_nonzero(path.penalties) - 1

    def draw(axes: Axes) -> None:
        axes.axhline(0, color=FAINT, linewidth=0.8)
        _curves(axes, penalties, np.delete(paths, named, axis=1), OTHER, 1.2)
        _curves(axes, penalties, paths[:, named], MODEL, 1.8)
        if model.penalty > 0:
            _mark_penalty(axes, model)
            here = np.full(len(slopes), model.penalty)
            marks.dots(axes, here[~is_zero], slopes[~is_zero], FAINT, markersize=4)
            for marker, slope in zip(_SYMBOLS, slopes[named], strict=False):
                marks.dots(axes, model.penalty, slope, MODEL, marker, markersize=7)
        _name_paths(axes, penalties[last], paths[last, named], words)

    legend = (Key("largest slopes", MODEL, line="-"), Key("others", OTHER, line="-"))
    title = f"{path.problem.method.name.capitalize()} slopes"
    return Panel("slopes", title, _penalty_scale(path, model), y, draw, legend)


def _error_panels(path: ShrinkagePath, model: ShrunkenModel) -> tuple[Panel, Panel]:
    penalties = _on_log_scale(path.penalties)
    se = np.nan_to_num(path.se)
    low = path.mspe - se
    high = path.mspe + se
    lowest = path.position("minimum")
    one_se = path.position("one_se")

    def draw(axes: Axes) -> None:
        axes.fill_between(penalties, low, high, color=HELD_OUT, alpha=0.18, linewidth=0)
        axes.plot(penalties, path.mspe, color=HELD_OUT)
        axes.axhline(high[lowest], color=GOOD, linestyle="--", linewidth=1)
        marks.star(axes, penalties[lowest], path.mspe[lowest])
        outline = {"markersize": 10, "fillstyle": "none", "markeredgewidth": 1.8}
        marks.dots(axes, penalties[one_se], path.mspe[one_se], GOOD, "s", **outline)
        if model.penalty > 0:
            _mark_penalty(axes, model)

    x = _penalty_scale(path, model)
    y = scales.spanning("MSPE", low, high, grid=True)
    panel = Panel("error", "Cross-validated error ± 1 SE", x, y, draw)
    top = path.mspe[lowest] + _MAGNIFIED_SES * se[lowest]
    whole, magnified = magnify.pair(panel, [low[lowest], top])
    legend = (Key("minimum", GOOD, "*"), Key("one-SE choice", GOOD, "s", hollow=True))
    return whole, replace(magnified, legend=legend)


def _penalty_scale(path: ShrinkagePath, model: ShrunkenModel) -> scales.Scale:
    penalties = np.append(path.penalties, model.penalty)
    shown = penalties[penalties > 0]
    if not shown.size:
        raise InputError("The picture has a log scale, so it needs a penalty above 0.")
    low = shown.min() / _PADDING
    high = path.penalties.max() * _PADDING
    # A slider's last stop is inside the padding, and must not move the scale.
    if model.penalty >= high:
        high = model.penalty * _PADDING
    label = "Penalty (log scale)" if penalties.all() else "Penalty (log scale, without 0)"
    return scales.Scale(label, (low, high), "log")


def _on_log_scale(penalties: np.ndarray) -> np.ndarray:
    """A log scale has no place for a penalty of 0."""
    return np.where(penalties > 0, penalties, np.nan)


def _mark_penalty(axes: Axes, model: ShrunkenModel) -> None:
    axes.axvline(model.penalty, color=INK, linewidth=1.2)


def _curves(axes: Axes, x: np.ndarray, curves: np.ndarray, color: str, width: float) -> None:
    """One artist for all the columns of `curves`. NaN separates one curve from the next."""
    n_curves = curves.shape[1]
    all_x = np.tile(np.append(x, np.nan), n_curves)
    all_y = np.vstack([curves, np.full(n_curves, np.nan)]).ravel(order="F")
    axes.plot(all_x, all_y, color=color, linewidth=width)


def _name_paths(axes: Axes, penalty: float, slopes: np.ndarray, words: list[str]) -> None:
    """Write each name above the left end of its path, or lower if the name above is in the way."""
    bottom, top = axes.get_ylim()
    spacing = _NAME_SPACING * (top - bottom)
    height = top
    for rank, j in enumerate(np.argsort(-slopes)):
        room_for_the_rest = bottom + (len(slopes) - 1 - rank) * spacing
        height = max(min(slopes[j], height - spacing), room_for_the_rest)
        marks.label(
            axes, penalty, height, words[j], (0, 1.5), ha="left", color=MODEL, bbox=_BEHIND_NAME
        )
