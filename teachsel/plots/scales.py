"""An axis as a plain value: its label, its limits and its kind of ticks.

Two equal scales look the same, so a live picture draws an axis again only when its scale changes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib import ticker
from matplotlib.axis import Axis
from numpy.typing import ArrayLike

from teachsel.plots.style import GRID, INK, OTHER, TEXT_SIZE

_ROUND_STEPS = [1, 2, 5, 10]
_PADDING = 0.05  # of the range, so that no point lies on the edge of its panel
_LIMIT_STEPS = 12  # limits are rounded outwards to about this many steps of their range
_SHORT_TICK = 4  # letters
_EQUAL = 1e-9  # values this close, for their size, are one value


@dataclass(frozen=True)
class Scale:
    """One axis. Give `limits` from high to low to reverse it."""

    label: str = ""
    limits: tuple[float, float] = (0, 1)
    kind: Literal["linear", "log", "whole", "percent"] = "linear"
    ticks: tuple[float, ...] | None = None  # None leaves them to matplotlib
    names: tuple[str, ...] | None = None  # the words at `ticks`, in place of numbers
    size: float = TEXT_SIZE
    grid: bool = False
    upright: bool = True  # False turns the ticks' words to run up the page

    def apply(self, axis: Axis) -> None:
        """Give a matplotlib axis this scale."""
        name = "x" if axis is axis.axes.xaxis else "y"
        spacing = "log" if self.kind == "log" else "linear"
        if axis.get_scale() != spacing:
            axis.axes.set(**{f"{name}lim": (1, 10)})  # A log scale refuses limits at or below 0.
            axis.axes.set(**{f"{name}scale": spacing})
        axis.set_label_text(self.label, parse_math=False)
        axis.set_minor_locator(ticker.NullLocator())
        axis.set_major_locator(self._locator(along_the_foot=name == "x"))
        axis.set_major_formatter(self._formatter())
        axis.set_tick_params(
            labelsize=self.size,
            labelcolor=INK,
            labelrotation=0 if self.upright else 90,
            color=OTHER,
            length=0 if self.names else 3,
            gridOn=self.grid,
            grid_color=GRID,
        )
        if self.names is not None:
            axis.set_ticks(self.ticks or (), self.names, parse_math=False)
        axis.axes.set(**{f"{name}lim": self.limits})

    def _locator(self, along_the_foot: bool) -> ticker.Locator:
        if self.ticks is not None:
            return ticker.FixedLocator(self.ticks)
        if self.kind == "log":
            return ticker.LogLocator(numticks=5)
        # matplotlib's own count of ticks leaves room for labels of a few letters only.
        longest = max(len(tick_text(limit)) for limit in self.limits)
        crowded = along_the_foot and self.kind == "linear" and longest > _SHORT_TICK
        return ticker.MaxNLocator(
            4 if crowded else "auto",
            steps=_ROUND_STEPS,
            integer=self.kind == "whole",
            min_n_ticks=2,
        )

    def _formatter(self) -> ticker.Formatter:
        if self.kind == "percent":
            return ticker.FuncFormatter(lambda share, _: f"{tick_text(100 * share)}%")
        return ticker.FuncFormatter(lambda value, _: tick_text(value))


def spanning(label: str, *values: ArrayLike, grid: bool = False) -> Scale:
    """A linear scale that holds all the finite values. Add a 0 to make it start there.

    Its limits are rounded, so that it stays still while the values move a little.
    """
    numbers = _finite(values)
    low = float(numbers.min()) if numbers.size else 0.0
    high = float(numbers.max()) if numbers.size else 1.0
    width = high - low
    if width <= _EQUAL * abs(high):
        width = abs(high) or 1.0
    step = _round_up(width / _LIMIT_STEPS)
    bottom = step * math.floor((low - _PADDING * width) / step)
    top = step * math.ceil((high + _PADDING * width) / step)
    return Scale(label, (0.0 if low == 0 < high else bottom, top), grid=grid)


def logarithmic(label: str, *values: ArrayLike, grid: bool = False) -> Scale:
    """A log scale between the powers of ten that hold all the positive, finite values."""
    numbers = _finite(values)
    powers = np.log10(numbers[numbers > 0])
    bottom = math.floor(powers.min()) if powers.size else 0
    top = math.ceil(powers.max(initial=bottom + 1))
    return Scale(label, (10.0**bottom, 10.0**top), "log", grid=grid)


def whole(label: str, first: int, last: int) -> Scale:
    """Whole numbers, such as the sizes of models."""
    padding = max(0.5, _PADDING * (last - first))
    ticks = tuple(range(first, last + 1)) if last - first <= 10 and last < 100 else None
    return Scale(label, (first - padding, last + padding), "whole", ticks)


def share(label: str = "", top: float = 1.0) -> Scale:
    """From 0 to 100%. A `top` above 1 leaves room for a number at the end of each bar."""
    return Scale(label, (0, top), "percent", (0, 0.5, 1))


def rows(names: Sequence[str], size: float = TEXT_SIZE, label: str = "") -> Scale:
    """Names down the side: the first at the top, at 0, the next at 1, and so on."""
    limits = (max(len(names), 1) - 0.5, -0.5)
    return Scale(label, limits, ticks=tuple(range(len(names))), names=tuple(names), size=size)


def columns(
    names: Sequence[str], size: float = TEXT_SIZE, label: str = "", upright: bool = True
) -> Scale:
    """Names along the foot: the first at 0, the next at 1, and so on."""
    limits = (-0.5, max(len(names), 1) - 0.5)
    ticks = tuple(range(len(names)))
    return Scale(label, limits, ticks=ticks, names=tuple(names), size=size, upright=upright)


def tick_text(value: float) -> str:
    """A round number, written shortly.

    >>> [tick_text(value) for value in (0.1 + 0.2, -5725, 25_000_000, 0.00002)]
    ['0.3', '−5725', '25M', '2e−5']
    """
    size = abs(value)
    if size and not 1e-4 <= size < 1e9:
        mantissa, power = f"{value:.11e}".split("e")
        text = f"{float(mantissa):.12g}e{int(power)}"
    elif size >= 1e6:
        text = f"{value / 1e6:.12g}M"
    elif size >= 1e5:
        text = f"{value / 1e3:.12g}k"
    elif size >= 1e4:
        text = f"{value:,.12g}"
    else:
        text = f"{value:z.12g}"  # no comma, since it may be a year
    return text.replace("-", "−")


def _finite(values: Sequence[ArrayLike]) -> np.ndarray:
    numbers = np.concatenate([np.ravel(each) for each in values], dtype=float)
    return numbers[np.isfinite(numbers)]


def _round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (*_ROUND_STEPS, 20) if step * power >= value)
