"""Parts that the pictures share: panels, scales, dots, boxes and keys."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import offset_copy

from teachsel import digits
from teachsel.least_squares.criteria import HIGHER_IS_BETTER, LABELS
from teachsel.plots.lettering import width_of, write
from teachsel.plots.style import GOOD, GRID

MOST_POINTS = 2_000  # more than this only blackens a scatter plot
_IN_PER_CENT = ("mspe", "sse")
SHORT_LABELS = LABELS | {"adj_r2": "Adj. R²", "cv": "CV"}


def panel(
    figure: Figure,
    box: tuple[float, float, float, float],
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    ylabel_at: float = 40,
) -> Axes:
    """Axes whose left, top, right and bottom are in pixels; negative ones count from the end."""
    width, height = size = figure.get_size_inches() * 100
    left, top, right, bottom = np.mod(box, np.tile(size, 2)) / np.tile(size, 2)
    axes = figure.add_axes((left, 1 - bottom, right - left, bottom - top))
    axes.set(title=title, xlabel=xlabel, ylabel=ylabel, autoscale_on=False)
    axes.xaxis.set_label_coords(0.5, -21 / ((bottom - top) * height))
    axes.yaxis.set_label_coords(-ylabel_at / ((right - left) * width), 0.5)
    return axes


def pixels(axes: Axes) -> np.ndarray:
    """The panel's width and height."""
    return np.array(axes.bbox.size) * 100 / axes.figure.dpi


def line(axes: Axes, x: Any, y: Any, color: str, **look: Any) -> None:
    axes.add_artist(Line2D(np.atleast_1d(x), np.atleast_1d(y), color=color, **look))


def dots(axes: Axes, x: Any, y: Any, color: str, marker: str = "o", **look: Any) -> None:
    line(axes, x, y, color, marker=marker, **{"ls": "none", "mew": 0, **look})


def star(axes: Axes, x: Any, y: Any, size: float = 15) -> None:
    """The mark of a winner, everywhere."""
    dots(axes, x, y, GOOD, "*", ms=size, zorder=4, clip_on=False)


def segments(axes: Axes, x0: Any, y0: Any, x1: Any, y1: Any, color: str, **look: Any) -> None:
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    x, y = np.stack([x0, x1, gap], -1).ravel(), np.stack([y0, y1, gap], -1).ravel()
    line(axes, x, y, color, solid_capstyle="butt", **look)


def boxes(
    axes: Axes, left: Any, bottom: Any, right: Any, top: Any, color: Any, **look: Any
) -> None:
    left, bottom, right, top = np.broadcast_arrays(left, bottom, right, top)
    corners: Any = np.stack([left, bottom, right, bottom, right, top, left, top], -1)
    corners = corners.reshape(-1, 4, 2)
    look = {"linewidths": 0, **look}
    axes.add_collection(PolyCollection(corners, facecolors=color, **look), autolim=False)


def key(
    axes: Axes, entries: Sequence[tuple[str, str]], below: float = 46, start: float = 0
) -> None:
    """A one-line legend under the panel, of entries such as ("● held out", colour)."""
    texts, colors = zip(*entries, strict=True)
    x = start + np.cumsum([0, *(width_of(text) + 14 for text in texts[:-1])])
    place = offset_copy(axes.transAxes, axes.get_figure(root=True), y=-below / 100)
    write(axes, x / pixels(axes)[0], 0, texts, align=0, color=list(colors), transform=place)


def size_axis(axes: Axes, first: int, last: int) -> None:
    """Whole numbers along x, as many as there is room for."""
    pad = max(0.45, 0.04 * (last - first))
    axes.set_xlim(first - pad, last + pad)
    room = max(pixels(axes)[0] // (10 + 8 * len(str(last))), 2)
    steps = (step * 10**power for power in range(9) for step in (1, 2, 5))
    step = next(step for step in steps if (last - first) // step < room)
    axes.set_xticks([size for size in range(0, last + 1, step) if size >= first])


def live_y_axis(axes: Axes, low: float, high: float, numbered: bool = True) -> None:
    """A scale that may change with each click, on a panel staged without y ticks."""
    axes.set_ylim(low, high)
    ticks = round_numbers(low, high)
    across = axes.get_yaxis_transform()
    segments(axes, 0, ticks, 1, ticks, GRID, lw=0.8, zorder=0, transform=across)
    if numbered:
        write(axes, 0, ticks, [brief(t) for t in ticks], 1, (-4, 0), transform=across)


def round_numbers(low: float, high: float, most: int = 5) -> list[float]:
    """Ticks for an axis."""
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [tick for tick in ticks if low <= tick <= high]


def brief(value: float) -> str:
    """A round number, as short as it can be written."""
    if value and not 1e-4 <= abs(value) < 1e9:
        mantissa, power = f"{value:.2e}".split("e")
        return f"{float(mantissa):g}e{int(power)}".replace("-", "−")
    if abs(value) >= 1e4:
        return brief(value / 1e3) + "k" if abs(value) < 1e6 else brief(value / 1e6) + "M"
    return digits.fixed(value, 6).rstrip("0").rstrip(".")


def thinned(rows: np.ndarray) -> np.ndarray:
    return rows[:: -(-len(rows) // MOST_POINTS) or 1]


@dataclass(frozen=True)
class GapScale:
    """Distance from the best: linear near 0, where choices turn, and logarithmic further out."""

    unit: float
    top: float

    @classmethod
    def spanning(cls, unit: float, gaps: Any) -> "GapScale":
        """Both ends are rounded to powers of ten, so that similar data share one stage."""
        unit = 10.0 ** math.floor(math.log10(unit))
        largest = np.max(gaps, where=np.isfinite(gaps), initial=10 * unit)
        return cls(unit, 10.0 ** math.ceil(math.log10(largest)))

    def covering(self, other: "GapScale") -> "GapScale":
        return GapScale(min(self.unit, other.unit), max(self.top, other.top))

    def place(self, gaps: Any) -> np.ndarray:
        """From 0 at the best to 1 at the top."""
        return np.arcsinh(np.clip(gaps, 0, self.top) / self.unit) / np.arcsinh(self.top / self.unit)

    def ticks(self, most: int) -> list[float]:
        powers = range(round(math.log10(self.top / self.unit)) + 1)
        stride = -(-len(powers) // most)
        return [0, *(self.unit * 10**power for power in powers[stride > 1 :: stride])]

    def stage(self, axes: Axes, name: str, margin: float = 0.08) -> None:
        """Up means a higher value, so R² has its best at the top and the others at the foot."""
        ticks, flipped = self.ticks(max(int(pixels(axes)[1] // 26), 2)), name in HIGHER_IS_BETTER
        if name in _IN_PER_CENT:  # ×10 reads better than +1,000%.
            ticks = [tick if tick < 1000 else tick - 100 for tick in ticks]
        axes.set_ylim((1.04, -margin) if flipped else (-margin, 1.04))
        axes.set_yticks(self.place(ticks), [_gap_label(name, tick) for tick in ticks])
        axes.yaxis.set_minor_locator(NullLocator())
        axes.grid(True, axis="y")


def _gap_label(name: str, gap: float) -> str:
    if gap == 0:
        return "best"
    if name in _IN_PER_CENT:
        return f"+{brief(gap)}%" if gap <= 100 else f"×{brief(1 + gap / 100)}"
    return ("−" if name in HIGHER_IS_BETTER else "+") + brief(gap)


def gaps(name: str, values: Any, best: float) -> Any:
    """How far short of the best each value is. For MSPE, in per cent."""
    if name == "mspe":
        return 100 * (values / max(best, 1e-300) - 1)
    return best - values if name in HIGHER_IS_BETTER else values - best


def gap_unit(name: str, best: float, n: int) -> float:
    """A gap that only just matters: for R², about what one useless term adds."""
    if name in HIGHER_IS_BETTER:
        return max(3 * (1 - best) / n, 1e-9)
    return 0.1 if name == "mspe" else 1.0


def share_axis(axes: Axes) -> None:
    axes.set(xlim=(0, 1), yticks=[])
    axes.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])


def share_bars(
    axes: Axes, names: Sequence[str], shares: Any, colors: Any, size: float = 9, rows: int = 0
) -> None:
    """Named bars on a panel that has a `share_axis`, each with its percentage at the right."""
    y = np.arange(len(names))
    axes.set_ylim(max(len(names), rows) - 0.5, -0.5)
    boxes(axes, 0, y - 0.34, np.nan_to_num(shares), y + 0.34, colors)
    write(axes, 0, y, names, 1, (-4, 0), size)
    write(axes, 1, y, [digits.percent(share) for share in shares], 0, (4, 0), size)
