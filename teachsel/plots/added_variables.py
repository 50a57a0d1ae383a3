"""Added-variable plots: what each term explains after the other terms have explained their part."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from teachsel import digits
from teachsel.errors import InputError, listed
from teachsel.linear.diagnostics import added_variable
from teachsel.plots import names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Line, Marks
from teachsel.plots.panel import Panel
from teachsel.plots.picture import Picture, in_rows
from teachsel.plots.row_marks import RowMarks, largest
from teachsel.plots.style import INK

if TYPE_CHECKING:
    from teachsel.linear.model import Model

MAX_PANELS = 100
_PANEL_WIDTH = 330
_PANEL_HEIGHT = 260
_MOST_ACROSS = 3
_TERM_WIDTH = 200
_RESPONSE_WIDTH = 150
_NAMED_ROWS = 2


def picture(model: "Model", terms: Sequence[int]) -> Picture:
    """A panel for each of these terms of the model."""
    if not terms:
        raise InputError(f"{model.formula} has no terms, so it has no added-variable plots.")
    if len(terms) > MAX_PANELS:
        raise InputError(
            f"This model has {len(terms)} terms, and one figure holds at most {MAX_PANELS}. "
            f'Draw one term at a time, as in panel="{model.terms[0]}".'
        )
    rows = RowMarks(model.design.rows)
    panels = [panel(model, rows, term) for term in terms]
    across = min(math.ceil(math.sqrt(len(terms))), _MOST_ACROSS)
    layout = in_rows([each.name for each in panels], across)
    size = (_PANEL_WIDTH * across, _PANEL_HEIGHT * len(layout))
    alt = f"Added-variable plots of {listed(model.design.names(terms))}."
    return Picture(panels, alt, size, layout)


def panel(model: "Model", rows: RowMarks, term: int, compact: bool = False) -> Panel:
    """A `compact` panel has no title, and names only one row."""
    engine = model.design.engine
    added = added_variable(model.solution, term)
    # Leaving out a row changes the slope in proportion to its x times its deleted residual.
    pull = np.abs(added.x * model.solution.influence.deleted_residuals)
    notable = largest(pull if model.sse else np.zeros(0), 1 if compact else _NAMED_ROWS)

    def draw(area: Area) -> Marks:
        yield from rows.dots(added.x, added.y)
        ends = np.array([added.x.min(), added.x.max()])
        yield Line(ends, added.slope * ends, INK, width=1.5)
        yield from rows.names(area, added.x, added.y, notable)

    name = names.fit(engine.names, _TERM_WIDTH, lines=2)[term]  # distinct from all the others
    (response,) = names.fit([model.design.response], _RESPONSE_WIDTH, lines=2)
    x_label = f"{name} | others"
    if np.isnan(added.slope):
        title = "The other terms determine it"
    elif engine.widths[term] > 1:
        title = f"{engine.widths[term]} columns together"
        x_label = f"Effect of {x_label}"
    else:
        title = f"Slope {digits.number(added.slope, 3)}"
    x_scale = scales.spanning(x_label, added.x)
    y_scale = scales.spanning("y | others" if compact else f"{response} | others", added.y)
    return Panel(engine.names[term], "" if compact else title, x_scale, y_scale, draw)
