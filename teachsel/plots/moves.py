"""The moves of a stepwise search as bars: each one's p-value, or its change in the criterion."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from teachsel import digits
from teachsel.least_squares.criteria import HIGHER_IS_BETTER, LABELS
from teachsel.plots import marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Label, Mark, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.scales import Scale
from teachsel.plots.style import GOOD, INK, MODEL, OTHER
from teachsel.selection.moves import Step
from teachsel.selection.narration import move_name
from teachsel.selection.rule import Rule, why_unused

_NAME_WIDTH = 125  # pixels
_LABEL_SIZE = 9
_FEWEST_ROWS = 4  # so that one or two bars don't fill the panel

# The axis of p-values starts at the first of these that is below the best move's p-value.
_P_AXIS_STARTS = (1e-4, 1e-8, 1e-12, 1e-20, 1e-40, 1e-80, 1e-120, 1e-200, 1e-300)
_TINY_P = 0.0001
_LABEL_GAP = 10  # pixels

# The axis reaches this many times the best move's change. One bad move can be 1,000 times that.
_REACH = 10
_CUT_BAR_ENDS_AT = 0.92  # of the axis, which leaves room for its arrow
_BAR_KEYS = (Key("chosen", MODEL, "s"), Key("also better", GOOD, "s"), Key("worse", OTHER, "s"))


class Bar(NamedTuple):
    """One move of one step."""

    step: Step
    move: int

    @property
    def adds(self) -> bool:
        return bool(self.step.moves.adds[self.move])

    @property
    def is_chosen(self) -> bool:
        return self.move == self.step.chosen

    @property
    def merit(self) -> float:
        return float(self.step.moves.merit[self.move])

    @property
    def is_redundant(self) -> bool:
        return bool(self.step.moves.df[self.move] == 0)


def panel(bars: Sequence[Bar], rule: Rule, title: str, height: float, n_rows: int = 0) -> Panel:
    """A bar for each move, in a panel that has `height` pixels for at least `n_rows` rows."""
    rows = _rows(bars, height, n_rows)
    if rule.by == "p":
        return _p_value_panel(bars, rule, title, rows)
    return _criterion_panel(bars, rule.by, title, rows)


def hidden_panel(bars: Sequence[Bar], title: str, height: float, n_rows: int) -> Panel:
    """The moves' names without their bars."""

    def draw(area: Area) -> Marks:
        for row in range(len(bars)):
            yield Label(0, row, "?")

    return Panel("moves", title, Scale(ticks=()), _rows(bars, height, n_rows), draw)


def _rows(bars: Sequence[Bar], height: float, n_rows: int) -> Scale:
    labels = [move_name(bar.step.moves, bar.move) for bar in bars]
    n_rows = max(n_rows, len(bars), _FEWEST_ROWS)
    used_height = height * max(len(bars), 1) / n_rows
    scale = scales.rows(*names.fit_rows(labels, used_height, _NAME_WIDTH))
    return replace(scale, limits=(n_rows - 0.5, -0.5))


def _p_value_panel(bars: Sequence[Bar], rule: Rule, title: str, rows: Scale) -> Panel:
    lines = _threshold_lines(rule)
    thresholds = [threshold for threshold, _ in lines]
    start = _p_axis_start(bars, thresholds)
    p_values = np.array([_p_value(bar) for bar in bars])
    ends = np.maximum(p_values, start**_CUT_BAR_ENDS_AT)
    is_cut = ends != p_values
    colors = [_color(bar, rule.stop) for bar in bars]

    def draw(area: Area) -> Marks:
        yield _bars(area, ends, colors, start=1)
        yield _arrows(start ** ((1 + _CUT_BAR_ENDS_AT) / 2), is_cut, "<")
        for threshold, key in lines:
            yield marks.vertical(area, threshold, key.color, style=key.line, width=1.3, clip=False)
        yield from _p_value_labels(area, bars, ends, rule, min(thresholds, default=1))

    label = "← smaller   p-value (log scale)"
    x = Scale(label, (start, 1), "log", ticks=(start, math.sqrt(start), 1))
    return Panel("moves", title, x, rows, draw, legend=tuple(key for _, key in lines))


def _p_value_labels(
    area: Area, bars: Sequence[Bar], ends: np.ndarray, rule: Rule, threshold: float
) -> Marks:
    """Words go inside a bar or beside it, wherever there is more room. They cross no line."""
    start, _ = area.x.limits
    pixels_per_power = area.width / -math.log10(start)
    inside = pixels_per_power * np.log10(threshold / ends)
    beside = pixels_per_power * np.log10(np.minimum(ends, threshold) / start)
    room = np.maximum(inside, beside) - _LABEL_GAP
    labels = [f"{_p_value_text(bar)}  {_outcome(bar, rule.stop)}".strip() for bar in bars]
    all_fit = (room >= [names.text_width(label, _LABEL_SIZE) for label in labels]).all()
    for row, (bar, end, label) in enumerate(zip(bars, ends, labels, strict=True)):
        if not (all_fit or bar.is_chosen):
            label = _p_value_text(bar)
        if inside[row] > beside[row]:
            ink = INK if _color(bar, rule.stop) == OTHER else "white"
            yield _label(end, row, label, bar, side=1, color=ink)
        else:
            yield _label(min(end, threshold), row, label, bar, side=-1)


def _p_axis_start(bars: Sequence[Bar], thresholds: Sequence[float]) -> float:
    """The axis shows the thresholds, and the best move of at least one step."""
    steps = {bar.step for bar in bars}
    best_p_values = [_p_value(Bar(step, step.ranking()[0])) for step in steps]
    # A threshold is kept in the right half, so that words fit to the left of its line.
    needed = min([max(best_p_values, default=1), *np.square(thresholds)])
    long_enough = (start for start in _P_AXIS_STARTS if start**_CUT_BAR_ENDS_AT <= needed)
    return next(long_enough, _P_AXIS_STARTS[-1])


def _threshold_lines(rule: Rule) -> list[tuple[float, Key]]:
    lines = []
    if not why_unused("enter", rule.direction, rule.by, rule.stop):
        lines.append((rule.enter, Key(f"enter if p < {rule.enter:g}", INK, line="--")))
    if not why_unused("remove", rule.direction, rule.by, rule.stop):
        lines.append((rule.remove, Key(f"remove if p > {rule.remove:g}", INK, line=":")))
    return lines


def _p_value(bar: Bar) -> float:
    """A move with no F-test has no bar."""
    return float(np.nan_to_num(bar.step.moves.f_test.p_value[bar.move], nan=1))


def _p_value_text(bar: Bar) -> str:
    """Tiny p-values keep their exponent, which shows why one of them is chosen."""
    p_value = bar.step.moves.f_test.p_value[bar.move]
    if np.isnan(p_value):
        return _why_unscored(bar)
    if p_value == 0:
        return "≈ 0"
    return digits.number(p_value, 1) if p_value < _TINY_P else digits.p_value(p_value)


def _criterion_panel(bars: Sequence[Bar], by: str, title: str, rows: Scale) -> Panel:
    higher_is_better = by in HIGHER_IS_BETTER
    merits = np.array([bar.merit for bar in bars])
    changes = np.where(np.isfinite(merits), merits if higher_is_better else -merits, 0)
    reach = min(np.abs(changes).max(initial=0), _REACH * _deciding_change(bars, by))
    reach /= _CUT_BAR_ENDS_AT
    left, right = ("worse", "better") if higher_is_better else ("better", "worse")
    x = scales.spanning(f"← {left}   Change in {LABELS[by]}   {right} →", [-reach, reach])

    edge = _CUT_BAR_ENDS_AT * x.limits[1]
    ends = np.clip(changes, -edge, edge)
    is_cut = ends != changes
    colors = [_color(bar) for bar in bars]

    def draw(area: Area) -> Marks:
        yield _bars(area, ends, colors)
        yield marks.vertical(area, 0, INK, width=1)
        tip = (edge + x.limits[1]) / 2
        yield _arrows(-tip, is_cut & (changes < 0), "<")
        yield _arrows(tip, is_cut & (changes > 0), ">")
        for row, (bar, change) in enumerate(zip(bars, changes, strict=True)):
            words = digits.score(by, change, sign=True)
            if not np.isfinite(bar.merit):
                words = _why_unscored(bar)
            yield _label(0, row, words, bar, side=-1 if change > 0 else 1)

    legend = tuple(key for key in _BAR_KEYS if key.color in colors)
    return Panel("moves", title, x, rows, draw, legend)


def _deciding_change(bars: Sequence[Bar], by: str) -> float:
    """The size of the best move's change, or the penalty for one coefficient if that is larger."""
    sizes = [0.0]
    for step in {bar.step for bar in bars}:
        fit = step.fit
        without_one = fit.engine.criteria.value(by, fit.sse, fit.n_coefficients - 1)
        merits = step.moves.merit[np.isfinite(step.moves.merit)]
        sizes.append(abs(fit.score(by) - without_one))
        if len(merits):
            sizes.append(abs(merits.max()))
    return float(np.nanmax(sizes))


def _why_unscored(bar: Bar) -> str:
    return "redundant" if bar.is_redundant else "exact fit"


def _outcome(bar: Bar, has_threshold: bool) -> str:
    if bar.is_chosen:
        return "enters" if bar.adds else "leaves"
    if not has_threshold:
        return ""
    if bar.merit > 0:
        return "could enter" if bar.adds else "could leave"
    return "stays out" if bar.adds else "stays in"


def _color(bar: Bar, has_threshold: bool = True) -> str:
    if bar.is_chosen:
        return MODEL
    return GOOD if has_threshold and bar.merit > 0 else OTHER


def _bars(area: Area, ends: ArrayLike, colors: Sequence[str], start: float = 0) -> Mark:
    if len(colors) == 0:
        return marks.message(area, "No move is possible")
    # The outline keeps a bar in view that is thinner than a pixel.
    return marks.bars(ends, colors, start, edge_width=1.5, clip=False)


def _arrows(x: float, is_cut: np.ndarray, marker: str) -> Dots:
    """Mark the bars that are too long for the axis."""
    rows = np.flatnonzero(is_cut)
    return Dots(np.full(len(rows), x), rows, INK, marker)


def _label(x: float, row: int, words: str, bar: Bar, side: int, color: str | None = None) -> Label:
    color = color or (MODEL if bar.is_chosen else INK)
    return Label(x, row, words, (4 * side, 0), color=color, size=_LABEL_SIZE, bold=bar.is_chosen)
