"""Show a quantity twice: over its whole range, and magnified where the choice is made."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from teachsel.plots import marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.style import MAGNIFIED, MAGNIFIED_EDGE

_SUFFIX = " magnified"
_FEWEST_CONTENDERS = 3
_MOST_CONTENDERS = 12
_SHARE_OF_CONTENDERS = 0.6
_FAR_BEHIND = 50  # times the spread of the few best


def contenders(values: ArrayLike, higher_is_better: bool = False) -> np.ndarray:
    """The best values: enough of them to show the curve on both sides of its optimum."""
    values = np.asarray(values, dtype=float)
    ranked = np.sort(values[np.isfinite(values)])
    if higher_is_better:
        ranked = ranked[::-1]
    count = int(np.ceil(_SHARE_OF_CONTENDERS * len(ranked)))
    best = ranked[: min(max(count, _FEWEST_CONTENDERS), _MOST_CONTENDERS)]
    distances = np.abs(best - best[:1])
    # One that is far behind would press all the others into a flat line.
    return best[distances <= _FAR_BEHIND * distances[:_FEWEST_CONTENDERS].max(initial=0)]


def pair(panel: Panel, *values: ArrayLike, legend: tuple[Key, ...] = ()) -> tuple[Panel, Panel]:
    """The panel with a shaded band around `values`, and a second one that shows only that band.

    The values are on the y axis, or on the x axis if y has names. `legend` is the second panel's.
    """
    is_across = panel.y.names is not None
    band = scales.spanning((panel.x if is_across else panel.y).label, *values, grid=True)

    def draw_with_band(area: Area) -> Marks:
        shade = marks.column_band if is_across else marks.row_band
        # The thick edge keeps a band in view that is thinner than a pixel.
        yield shade(area, *band.limits, MAGNIFIED, edge=MAGNIFIED_EDGE, edge_width=1.5, zorder=0)
        yield from panel.draw(area)

    whole = replace(panel, draw=draw_with_band)
    magnified = replace(
        panel,
        name=panel.name + _SUFFIX,
        title="Yellow band, magnified",
        x=band if is_across else panel.x,
        y=panel.y if is_across else band,
        legend=legend,
        magnified=True,
    )
    return whole, magnified


def alone(panel: Panel, others: Mapping[str, Panel]) -> Panel:
    """The panel as it is drawn by itself. One of a pair then needs the other's words too."""
    name = panel.name.removesuffix(_SUFFIX)
    if name not in others or name + _SUFFIX not in others:
        return panel
    whole = others[name]
    magnified = others[name + _SUFFIX]
    return replace(
        panel,
        title=f"{whole.title} (magnified)" if panel.magnified else whole.title,
        y=whole.y if whole.y.names else panel.y,
        draw=magnified.draw,  # without the band
        legend=(*whole.legend, *magnified.legend),
        magnified=False,
    )
