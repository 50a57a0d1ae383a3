"""Show a quantity twice: over its whole range, and magnified where the choice is made."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from teachsel.plots import scales
from teachsel.plots.panel import Panel
from teachsel.plots.style import MAGNIFIED, MAGNIFIED_EDGE

_FEWEST_CONTENDERS = 3
_MOST_CONTENDERS = 12
_SHARE_OF_CONTENDERS = 0.6


def contenders(values: ArrayLike, higher_is_better: bool = False) -> np.ndarray:
    """The best values: enough of them to show the curve on both sides of its optimum."""
    values = np.asarray(values, dtype=float)
    ranked = np.sort(values[np.isfinite(values)])
    count = int(np.ceil(_SHARE_OF_CONTENDERS * len(ranked)))
    count = min(max(count, _FEWEST_CONTENDERS), _MOST_CONTENDERS)
    return ranked[-count:] if higher_is_better else ranked[:count]


def pair(panel: Panel, *values: ArrayLike, title: str = "") -> tuple[Panel, Panel]:
    """The panel with a shaded band around `values`, and a second one that shows only that band."""
    band = scales.spanning(panel.y.label, *values, grid=True)

    def draw_with_band(axes: Axes) -> None:
        # The thick edge keeps a band in view that is thinner than a pixel.
        axes.axhspan(*band.limits, facecolor=MAGNIFIED, edgecolor=MAGNIFIED_EDGE, lw=1.5, zorder=0)
        panel.draw(axes)

    whole = replace(panel, draw=draw_with_band)
    magnified = replace(
        panel,
        name=f"{panel.name} magnified",
        title=title or "Yellow band, magnified",
        y=band,
        legend=(),
        magnified=True,
    )
    return whole, magnified
