"""An axis as a plain value: its label, its limits and its kind of ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import ArrayLike

from teachsel.plots.names import PIXELS_PER_POINT, line_height, text_width
from teachsel.plots.style import GRID, INK, OTHER, PIXELS_PER_INCH, TEXT_SIZE

_ROUND_STEPS = [1, 2, 5, 10]
_PADDING = 0.05  # of the range, so that no point lies on the edge of its panel
_LIMIT_STEPS = 12  # limits are rounded outwards to about this many steps of their range
_MOST_INTERVALS = 8  # between the ticks of an axis
_FEW_POWERS = 2  # A shorter log scale has ticks at 3, 30 and so on too.
_GAP_ACROSS = 16  # pixels between the words of two ticks
_GAP_DOWN = 8
_TICK_LENGTH = 4  # pixels
_EQUAL = 1e-9  # values this close, for their size, are one value


@dataclass(frozen=True)
class Scale:
    """One axis. Give `limits` from high to low to reverse it."""

    label: str = ""
    limits: tuple[float, float] = (0, 1)
    kind: Literal["linear", "log", "whole", "percent"] = "linear"
    ticks: tuple[float, ...] | None = None  # None gives as many round numbers as fit
    names: tuple[str, ...] | None = None  # the words at `ticks`, in place of numbers
    size: float = TEXT_SIZE
    grid: bool = False
    upright: bool = True  # False turns the ticks' words to run up the page

    @property
    def spacing(self) -> str:
        return "log" if self.kind == "log" else "linear"

    @property
    def tick_length(self) -> float:
        return 0 if self.names else _TICK_LENGTH

    def share_of(self, values: ArrayLike) -> np.ndarray:
        """How far along the axis the values lie: 0 at its first limit, and 1 at its second."""
        low, high = self.limits
        values = np.asarray(values, dtype=float)
        if self.kind == "log":
            return np.log(values / low) / math.log(high / low)
        return (values - low) / (high - low)

    def value_at(self, share: float) -> float:
        low, high = self.limits
        if self.kind == "log":
            return low * (high / low) ** share
        return low + share * (high - low)

    def text(self, value: float) -> str:
        return f"{tick_text(100 * value)}%" if self.kind == "percent" else tick_text(value)

    def labelled_ticks(self, length: float, horizontal: bool) -> dict[float, str]:
        """Each tick's value and words, on an axis that is `length` pixels long."""
        values = _round_ticks(self, length, horizontal) if self.ticks is None else self.ticks
        return dict(zip(values, self.names or map(self.text, values), strict=True))

    def apply(self, axis: Axis) -> None:
        """Give a matplotlib axis this scale."""
        name = "x" if axis is axis.axes.xaxis else "y"
        axis.axes.set(**{f"{name}scale": self.spacing, f"{name}lim": self.limits})
        axis.set_label_text(self.label, parse_math=False)
        axis.set_minor_locator(ticker.NullLocator())
        axis.set_major_locator(RoundTicks(self, horizontal=name == "x"))
        axis.set_major_formatter(lambda value, _: self.text(value))
        axis.set_tick_params(
            labelsize=self.size,
            labelcolor=INK,
            labelrotation=0 if self.upright else 90,
            color=OTHER,
            length=self.tick_length / PIXELS_PER_POINT,
            gridOn=self.grid,
            grid_color=GRID,
        )
        if self.names is not None:
            axis.set_ticks(self.ticks or (), self.names, parse_math=False)


class RoundTicks(ticker.Locator):
    """A scale's ticks in an ordinary figure, whose user may resize it or change its limits."""

    def __init__(self, scale: Scale, horizontal: bool) -> None:
        self._scale = scale
        self._horizontal = horizontal

    def __call__(self) -> list[float]:
        assert isinstance(self.axis, Axis)
        low, high = self.axis.get_view_interval()
        scale = self._scale
        if (low, high) != scale.limits:
            scale = replace(scale, limits=(low, high), ticks=None)
        width, height = size_on_screen(self.axis.axes)
        return list(scale.labelled_ticks(width if self._horizontal else height, self._horizontal))


def size_on_screen(axes: Axes) -> tuple[float, float]:
    """In a screen's pixels, of which a figure may have several for each."""
    density = axes.figure.dpi / PIXELS_PER_INCH
    return axes.bbox.width / density, axes.bbox.height / density


@lru_cache(100)
def _round_ticks(scale: Scale, length: float, horizontal: bool) -> tuple[float, ...]:
    """As many round numbers as have room for their words, and at least two if possible."""
    is_log = scale.kind == "log"
    low, high = sorted(np.log10(scale.limits) if is_log else scale.limits)
    if is_log and high - low < _FEW_POWERS:
        powers = range(math.floor(low), math.ceil(high) + 1)
        numbers = (digit * 10.0**power for power in powers for digit in (1, 3))
        return tuple(number for number in numbers if low <= math.log10(number) <= high)
    step = _round_up((high - low) / _MOST_INTERVALS)
    if is_log or scale.kind == "whole":
        step = max(step, 1)
    ticks: tuple[float, ...] = ()
    while True:
        multiples = range(math.ceil(low / step - _EQUAL), math.floor(high / step + _EQUAL) + 1)
        if ticks and len(multiples) < 2:
            return ticks
        ticks = tuple(10.0 ** (i * step) if is_log else i * step for i in multiples)
        widest = max((text_width(scale.text(tick), scale.size) for tick in ticks), default=0)
        needed = widest + _GAP_ACROSS if horizontal else line_height("0", scale.size) + _GAP_DOWN
        if len(ticks) < 2 or length * step / (high - low) >= needed:
            return ticks
        step = step + 1 if is_log else _round_up(1.5 * step)  # the next larger step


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
