"""The slopes and the cross-validated error of ridge or the lasso, against the penalty."""

import math
from dataclasses import replace

import numpy as np

from teachsel import digits
from teachsel.errors import InputError
from teachsel.plots import magnify, marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Label, Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.style import FAINT, GOOD, HELD_OUT, INK, MODEL, OTHER, SMALLEST_TEXT
from teachsel.shrinkage.model import ShrunkenModel
from teachsel.shrinkage.path import ShrinkagePath

_ERROR_HEIGHTS = (145, 235)  # pixels: the whole curve, and its magnified part
HEIGHT = sum(_ERROR_HEIGHTS)

# Close paths are told apart by a marker, which is also drawn beside the name.
_MARKERS = ("o", "s", "^", "D", "v")
_MOST_NAMES = len(_MARKERS)
_NAME_WIDTH = 122  # pixels, as are the next four
_MARKER_WIDTH = 6
_LEADER_WIDTH = 12  # of the line from a name to its path
_AXES_WIDTH = 285  # about
_AXES_HEIGHT = 295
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
    # All the names decide the room for them, so that the paths stay still while the named change.
    all_names = names.fit(path.problem.design.column_names, _NAME_WIDTH, 3, SMALLEST_TEXT)
    widest = max((names.text_width(name, SMALLEST_TEXT) for name in all_names), default=0)
    x = _with_room_at_left(_penalty_scale(path, model), widest + _MARKER_WIDTH + _LEADER_WIDTH)
    # The scale goes a little below 0, so that a slope of 0 does not lie on the axis.
    y = scales.spanning("Standardized slope", paths, slopes, 0, -0.01 * np.abs(paths).max())
    last = np.count_nonzero(path.penalties) - 1

    def draw(area: Area) -> Marks:
        yield marks.segments(penalties[last], 0, x.limits[1], 0, FAINT, width=0.8)
        yield marks.curves(penalties, np.delete(paths, named, axis=1).T, OTHER, width=1.2)
        yield marks.curves(penalties, paths[:, named].T, MODEL, width=1.8)
        if model.penalty > 0:
            yield _penalty_line(area, model)
            here = np.full(len(slopes), model.penalty)
            yield Dots(here[~is_zero], slopes[~is_zero], FAINT, size=4)
            for marker, slope in zip(_MARKERS, slopes[named], strict=False):
                yield Dots(model.penalty, slope, MODEL, marker, size=7)
        words = [all_names[j] for j in named]
        yield from _path_names(area, penalties[last], paths[last, named], words)

    legend = (Key("largest slopes", MODEL, line="-"), Key("others", OTHER, line="-"))
    title = f"{path.problem.method.name.capitalize()} slopes"
    return Panel("slopes", title, x, y, draw, legend if len(slopes) > _MOST_NAMES else ())


def _error_panels(path: ShrinkagePath, model: ShrunkenModel) -> tuple[Panel, Panel]:
    penalties = _on_log_scale(path.penalties)
    se = np.nan_to_num(path.se)
    low = path.mspe - se
    high = path.mspe + se
    lowest = path.position("minimum")
    one_se = path.position("one_se")

    def draw(area: Area) -> Marks:
        yield marks.between(penalties, low, high, HELD_OUT, alpha=0.18)
        yield Line(penalties, path.mspe, HELD_OUT)
        yield marks.horizontal(area, high[lowest], GOOD, style="--", width=1)
        yield marks.star(penalties[lowest], path.mspe[lowest])
        yield marks.one_se_choice(penalties[one_se], path.mspe[one_se], size=10)
        if model.penalty > 0:
            yield _penalty_line(area, model)

    x = _penalty_scale(path, model)
    y = scales.spanning("MSPE", low, high, grid=True)
    panel = Panel("error", "Cross-validated error ± 1 SE", x, y, draw)
    top = path.mspe[lowest] + _MAGNIFIED_SES * se[lowest]
    legend = (Key("minimum", GOOD, "*"), Key("one-SE choice", GOOD, "s", hollow=True))
    return magnify.pair(panel, [low[lowest], top], legend=legend)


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


def _penalty_line(area: Area, model: ShrunkenModel) -> Line:
    return marks.vertical(area, model.penalty, INK, width=1.2)


def _with_room_at_left(scale: scales.Scale, pixels: float) -> scales.Scale:
    """The log scale, made longer at its low end. The added part has no ticks."""
    low, high = scale.limits
    rest = _AXES_WIDTH - pixels
    ticks = tuple(scale.labelled_ticks(rest, horizontal=True))
    more_powers = math.log10(high / low) * pixels / rest
    return replace(scale, limits=(low / 10**more_powers, high), ticks=ticks)


def _path_names(area: Area, penalty: float, slopes: np.ndarray, words: list[str]) -> Marks:
    """Each name stands to the left of its path, or lower if the name above is in the way."""
    bottom, top = area.y.limits
    left, right = area.x.limits
    name_end = penalty / (right / left) ** (_LEADER_WIDTH / _AXES_WIDTH)
    tallest = max((names.line_height(name, SMALLEST_TEXT) for name in words), default=0)
    spacing = (top - bottom) * tallest / _AXES_HEIGHT
    heights = slopes.copy()
    height = top + spacing / 2
    for rank, j in enumerate(np.argsort(-slopes)):
        room_for_the_rest = bottom + (len(slopes) - rank - 0.5) * spacing
        height = max(min(slopes[j], height - spacing), room_for_the_rest)
        heights[j] = height
    yield marks.segments(name_end, heights, penalty, slopes, FAINT, width=0.7)
    for marker, name, height in zip(_MARKERS, words, heights, strict=False):
        yield Dots(name_end, height, MODEL, marker)
        yield Label(name_end, height, name, (-5, 0), color=MODEL, size=SMALLEST_TEXT)
