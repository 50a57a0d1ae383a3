"""What a panel can show, as plain values. Places are in the data's units, and sizes in points.

`artists.py` puts marks on a matplotlib figure, and `svg.py` on an explorer's page.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from teachsel.plots.area import Area
from teachsel.plots.style import GOOD, INK, TEXT_SIZE

MOST_POINTS = 2_000  # more than this only blackens a scatter plot
HALF_BAR = 0.37  # of the distance between two bars

LineStyle = Literal["-", "--", ":", "none"]
Marker = str | tuple[tuple[float, float], ...]  # matplotlib's name for a shape, or its corners


@dataclass(frozen=True)
class Line:
    """A NaN leaves a gap."""

    x: ArrayLike
    y: ArrayLike
    color: str
    _: KW_ONLY
    width: float = 2
    style: LineStyle = "-"
    alpha: float = 1
    zorder: float = 2  # A higher mark lies on top.
    clip: bool = True  # False lets it cross the edge of the panel.


@dataclass(frozen=True)
class Dots:
    x: ArrayLike
    y: ArrayLike
    color: str
    marker: Marker = "o"
    _: KW_ONLY
    size: float = 6
    edge: str | None = None  # the colour of the outline, if it is not `color`
    edge_width: float = 0
    alpha: float = 1
    zorder: float = 2
    clip: bool = True


@dataclass(frozen=True)
class Boxes:
    """Rectangles, for bars and grids. `color` is one colour, or one for each."""

    left: ArrayLike
    bottom: ArrayLike
    right: ArrayLike
    top: ArrayLike
    color: str | Sequence[str] | np.ndarray
    _: KW_ONLY
    edge: str | None = None
    edge_width: float = 0
    zorder: float = 1
    clip: bool = True

    def sides(self) -> np.ndarray:
        """A row for each box: left, bottom, right and top."""
        sides = np.broadcast_arrays(self.left, self.bottom, self.right, self.top)
        return np.array(sides, dtype=float).reshape(4, -1).T


@dataclass(frozen=True)
class Polygon:
    x: ArrayLike
    y: ArrayLike
    color: str
    _: KW_ONLY
    edge: str | None = None
    edge_width: float = 0
    alpha: float = 1
    zorder: float = 1
    clip: bool = True


@dataclass(frozen=True)
class Label:
    """Words beside a point, `offset` points away, and on that side of it."""

    x: float
    y: float
    text: str
    offset: tuple[float, float] = (4, 0)
    _: KW_ONLY
    color: str = INK
    size: float = TEXT_SIZE
    bold: bool = False
    among_dots: bool = False  # It then has a pale background, and a line if it is moved up or down.
    zorder: float = 3
    clip: bool = False

    @property
    def horizontal_alignment(self) -> str:
        across, _ = self.offset
        return "left" if across > 0 else "right" if across < 0 else "center"

    @property
    def vertical_alignment(self) -> str:
        across, up = self.offset
        if across or not up:
            return "center"
        return "bottom" if up > 0 else "top"

    @property
    def has_leader(self) -> bool:
        return self.among_dots and self.offset[1] != 0


Mark = Line | Dots | Boxes | Polygon | Label
Marks = Iterator[Mark]


def star(x: ArrayLike, y: ArrayLike, size: float = 16) -> Dots:
    """The mark of a winner, everywhere."""
    return Dots(x, y, GOOD, "*", size=size, zorder=4)


def one_se_choice(x: float, y: float, size: float = 15) -> Dots:
    return Dots(x, y, "none", "s", size=size, edge=GOOD, edge_width=1.8)


def horizontal(area: Area, y: float, color: str, **look: Any) -> Line:
    """A line across the whole panel."""
    return Line(area.x.limits, (y, y), color, **look)


def vertical(area: Area, x: float, color: str, **look: Any) -> Line:
    """A line up the whole panel."""
    return Line((x, x), area.y.limits, color, **look)


def segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, color: str, **look: Any
) -> Line:
    """Separate straight lines, from each (x0, y0) to its (x1, y1)."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    x = np.array([x0, x1, gap]).T.ravel()
    y = np.array([y0, y1, gap]).T.ravel()
    return Line(x, y, color, **look)


def curves(x: np.ndarray, rows: np.ndarray, color: str, **look: Any) -> Line:
    """A curve for each of the `rows` of heights."""
    all_x = np.tile(np.append(x, np.nan), len(rows))
    all_y = np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()
    return Line(all_x, all_y, color, **look)


def between(x: np.ndarray, low: np.ndarray, high: np.ndarray, color: str, alpha: float) -> Polygon:
    """The region between two curves."""
    shown = np.isfinite(x + low + high)
    there_and_back = np.concatenate([x[shown], x[shown][::-1]])
    heights = np.concatenate([low[shown], high[shown][::-1]])
    return Polygon(there_and_back, heights, color, alpha=alpha)


def bars(ends: ArrayLike, color: str | Sequence[str], start: ArrayLike = 0, **look: Any) -> Boxes:
    """A level bar in each row of a `scales.rows`, from `start` to each of `ends`."""
    rows = np.arange(np.size(ends))
    return Boxes(start, rows - HALF_BAR, ends, rows + HALF_BAR, color, **look)


def row_band(area: Area, low: float, high: float, color: str, **look: Any) -> Boxes:
    """A box across the whole panel."""
    left, right = area.x.limits
    return Boxes(left, low, right, high, color, **look)


def column_band(area: Area, low: float, high: float, color: str, **look: Any) -> Boxes:
    """A box up the whole panel."""
    bottom, top = area.y.limits
    return Boxes(low, bottom, high, top, color, **look)


def message(area: Area, text: str, height: float = 0.5) -> Label:
    """Words across a panel that has little or nothing to show."""
    return Label(area.x.value_at(0.5), area.y.value_at(height), text, (0, 0))


def thinned(rows: np.ndarray) -> np.ndarray:
    """At most MOST_POINTS of the rows, evenly spread over them."""
    step = max(math.ceil(len(rows) / MOST_POINTS), 1)
    return rows[::step]
