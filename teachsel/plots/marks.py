"""Marks that several pictures use. Each adds one ordinary artist, however many values it has."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from teachsel.plots.style import GOOD, PIXELS_PER_INCH

MOST_POINTS = 2_000  # more than this only blackens a scatter plot
HALF_BAR = 0.37  # of the distance between two bars


def dots(
    axes: Axes, x: ArrayLike, y: ArrayLike, color: str, marker: str = "o", **look: Any
) -> None:
    look.setdefault("markeredgewidth", 0)
    axes.plot(x, y, color=color, marker=marker, linestyle="none", **look)


def star(axes: Axes, x: ArrayLike, y: ArrayLike, size: float = 16) -> None:
    """The mark of a winner, everywhere."""
    dots(axes, x, y, GOOD, "*", markersize=size, zorder=4)


def one_se_choice(axes: Axes, x: float, y: float, size: float = 15) -> None:
    dots(axes, x, y, GOOD, "s", markersize=size, fillstyle="none", markeredgewidth=1.8)


def segments(
    axes: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, color: str, **look: Any
) -> None:
    """Separate straight lines, from each (x0, y0) to its (x1, y1)."""
    axes.plot(*joined_segments(x0, y0, x1, y1), color=color, solid_capstyle="butt", **look)


def joined_segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of one line that has a gap, NaN, after each segment."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    x = np.stack([x0, x1, gap], axis=-1).ravel()
    y = np.stack([y0, y1, gap], axis=-1).ravel()
    return x, y


def curves(axes: Axes, x: np.ndarray, rows: np.ndarray, color: str, **look: Any) -> None:
    """A curve for each of the `rows` of heights. NaN separates one from the next."""
    all_x = np.tile(np.append(x, np.nan), len(rows))
    all_y = np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()
    axes.plot(all_x, all_y, color=color, **look)


def boxes(
    axes: Axes,
    left: ArrayLike,
    bottom: ArrayLike,
    right: ArrayLike,
    top: ArrayLike,
    color: Any,
    **look: Any,
) -> None:
    """Rectangles, for bars and grids. `color` is one colour, or one for each."""
    left, bottom, right, top = np.broadcast_arrays(left, bottom, right, top)
    corners: Any = np.stack([left, bottom, right, bottom, right, top, left, top], axis=-1)
    look.setdefault("linewidths", 0)
    rectangles = PolyCollection(corners.reshape(-1, 4, 2), facecolors=color, **look)
    axes.add_collection(rectangles, autolim=False)


def bars(axes: Axes, ends: ArrayLike, color: Any, start: ArrayLike = 0, **look: Any) -> None:
    """A level bar in each row of a `scales.rows`, from `start` to each of `ends`."""
    rows = np.arange(np.size(ends))
    boxes(axes, start, rows - HALF_BAR, ends, rows + HALF_BAR, color, **look)


def message(axes: Axes, text: str, height: float = 0.5) -> None:
    """Words across a panel that has little or nothing to show."""
    axes.text(0.5, height, text, ha="center", va="center", transform=axes.transAxes)


def label(
    axes: Axes, x: float, y: float, text: str, offset: tuple[float, float] = (4, 0), **look: Any
) -> None:
    """Words beside a point, `offset` points away, and on that side of it."""
    across, up = offset
    look.setdefault("ha", "left" if across > 0 else "right" if across < 0 else "center")
    look.setdefault("va", "bottom" if up > 0 else "top" if up < 0 else "center")
    axes.annotate(text, (x, y), offset, textcoords="offset points", **look)


def density(axes: Axes) -> float:
    """How many of the figure's own pixels make one pixel of a screen."""
    return axes.figure.dpi / PIXELS_PER_INCH


def thinned(rows: np.ndarray) -> np.ndarray:
    """At most MOST_POINTS of the rows, evenly spread over them."""
    step = max(math.ceil(len(rows) / MOST_POINTS), 1)
    return rows[::step]
