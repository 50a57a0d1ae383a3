"""The response against each predictor."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel.design.design import Design
from teachsel.design.formula import Factor
from teachsel.errors import InputError, listed
from teachsel.plots import marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Marks
from teachsel.plots.panel import Panel
from teachsel.plots.picture import Picture, in_rows
from teachsel.plots.scales import Scale
from teachsel.plots.style import MODEL, SMALLEST_TEXT

MAX_PANELS = 100
_PANEL_WIDTH = 250
_PANEL_HEIGHT = 200
_MARGIN = 70  # pixels of a panel's width that are not its axes
_MOST_NAMED_LEVELS = 12
_X_AXIS_HEIGHT = 55
_SHORTEST_LABEL = 105  # A name of ordinary length stays on one line.
_JITTER = 0.15
_FEW_ROWS = 100


def scatter(
    formula: str, data: pd.DataFrame, panel: str | None = None, ax: Axes | None = None
) -> Figure:
    """Plot the response against each predictor.

    Parameters
    ----------
    formula : str
        The response and the predictors, such as "y ~ ." or "y ~ a + log(b)".
    data : pandas.DataFrame
        The table. Past 2,000 rows, 2,000 evenly spaced ones are drawn.
    panel : str, optional
        Draw only the predictor of this name.
    ax : matplotlib.axes.Axes, optional
        Draw on these axes: the named predictor, or else the first.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import teachsel as ts
    >>> len(ts.scatter("WP ~ .", ts.load("baseball")).axes)
    6
    """
    design = Design(formula, data)
    factors = design.formula.factors()
    count = len(factors)
    if not 0 < count <= MAX_PANELS:
        raise InputError(f"A scatter plot takes 1 to {MAX_PANELS} predictors, not {count}.")
    across = min(math.ceil(math.sqrt(count)), 4) if count > 3 else count
    down = math.ceil(count / across)
    size = (_PANEL_WIDTH * max(across, 2), max(_PANEL_HEIGHT * down, 300))
    return _picture(design, factors, across, size).figure(panel, ax)


def in_two_columns(design: Design, size: tuple[int, int], most: int) -> Picture:
    return _picture(design, design.formula.factors()[:most], 2, size)


def _picture(
    design: Design, factors: Sequence[Factor], across: int, size: tuple[int, int]
) -> Picture:
    rows = marks.thinned(np.arange(design.engine.n))
    data = design.data.take(rows)
    y = design.engine.y[rows]
    width = size[0] / across - _MARGIN
    height = size[1] / math.ceil(len(factors) / across)
    (y_label,) = names.fit(
        [design.response], max(height - _X_AXIS_HEIGHT, _SHORTEST_LABEL), lines=3
    )
    x_labels = names.fit([factor.name for factor in factors], width, lines=3)

    def panel(factor: Factor, x_label: str, leftmost: bool) -> Panel:
        x, x_scale = _positions(_values(design, factor, data), x_label, width)
        y_scale = scales.spanning(y_label if leftmost else "", y, grid=True)
        few = len(y) < _FEW_ROWS

        def draw(area: Area) -> Marks:
            yield Dots(x, y, MODEL, size=6 if few else 3, alpha=0.9 if few else 0.4)

        return Panel(factor.name, "", x_scale, y_scale, draw)

    panels = [panel(factor, x_labels[i], i % across == 0) for i, factor in enumerate(factors)]
    alt = f"{design.response} against {listed(factor.name for factor in factors)}."
    return Picture(panels, alt, size, in_rows([each.name for each in panels], across))


def _values(design: Design, factor: Factor, data: pd.DataFrame) -> np.ndarray | pd.Categorical:
    columns = design.reader.read(data, [factor])
    values = design.reader.evaluate(factor, columns, data.index)
    if isinstance(values, pd.Categorical):
        return values
    return values[:, 0] if values.shape[1] == 1 else np.asarray(columns[factor.columns[0][1]])


def _positions(
    values: np.ndarray | pd.Categorical, label: str, width: float
) -> tuple[np.ndarray, Scale]:
    """Where the points go along the foot. Those of one category are spread a little sideways."""
    if not isinstance(values, pd.Categorical):
        distinct = np.unique(values)
        if set(distinct) <= {0, 1}:
            return values, scales.whole(label, 0, 1)
        return values, scales.spanning(label, values)
    x = values.codes + np.random.RandomState(0).uniform(-_JITTER, _JITTER, len(values))
    levels = [str(level) for level in values.categories]
    if len(levels) > _MOST_NAMED_LEVELS:
        return x, Scale(f"{label} ({len(levels)} levels)", (-1, len(levels)), ticks=())
    widest = max(names.text_width(level, SMALLEST_TEXT) for level in levels)
    upright = widest < width / len(levels)
    fitted = names.fit(levels, max(width / len(levels), 70), size=SMALLEST_TEXT)
    return x, scales.columns(fitted, SMALLEST_TEXT, label, upright)
