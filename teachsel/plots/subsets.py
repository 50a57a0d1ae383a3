"""Best subsets: which terms each size holds, and each criterion by size."""

import numpy as np

from teachsel.least_squares.criteria import LABELS
from teachsel.plots import by_size, marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Boxes, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture, in_rows
from teachsel.plots.style import GOOD, GRID, MODEL, SMALLEST_TEXT
from teachsel.selection.subsets import Subsets

HEIGHT = 375
_MARGINS = 86  # pixels of a panel's height that its title, axis and legend take
_ROW_HEIGHT = 16
_NAME_WIDTH = 160
_CRITERION_HEIGHT = 230
_MOST_TERMS = 60
_HALF_CELL = 0.42


def picture(subsets: Subsets) -> Picture:
    """The terms on top, and under them every criterion beside its magnified band."""
    n_terms = min(len(subsets.design.engine.terms), _MOST_TERMS)
    wrapped = names.fit(subsets.design.engine.names, _NAME_WIDTH, lines=2, size=SMALLEST_TEXT)
    lines = 2 if any("\n" in name for name in wrapped) else 1
    terms_height = _MARGINS + _ROW_HEIGHT * lines * max(n_terms, 5)
    curves = [panel for name in _criteria(subsets) for panel in by_size.panels(subsets, name)]
    curve_rows = in_rows([panel.name for panel in curves], 4)
    heights = [terms_height, *[_CRITERION_HEIGHT] * len(curve_rows)]
    return Picture(
        [_terms_panel(subsets, terms_height), *curves],
        _alt(subsets),
        size=(1160, sum(heights)),
        layout=[["terms"] * 4, *curve_rows],
        height_ratios=heights,
        shares_x_label=False,
    )


def one_criterion(subsets: Subsets, criterion: str) -> Picture:
    """The terms at the left, and one criterion above its magnified band at the right."""
    whole, magnified = by_size.panels(subsets, criterion)
    terms = _terms_panel(subsets, HEIGHT, criterion)
    return Picture(
        [terms, whole, magnified],
        _alt(subsets),
        size=(WIDTH, HEIGHT),
        layout=[["terms", whole.name], ["terms", magnified.name]],
        height_ratios=[2, 3],
    )


def _criteria(subsets: Subsets) -> list[str]:
    offered = ("r2", *subsets.criteria)
    return [name for name in offered if np.isfinite(subsets.scores[name]).any()]


def _terms_panel(subsets: Subsets, height: int, criterion: str | None = None) -> Panel:
    """A cell for each size and term, filled if the best model of that size has the term."""
    engine = subsets.design.engine
    sizes, leaders = np.unique([len(fit.terms) for fit in subsets.fits], return_index=True)
    included = np.array([engine.mask(subsets.fits[i].terms) for i in leaders])
    # With too many terms to name, show those that the most sizes hold.
    most_used = np.argsort(-included.sum(axis=0), kind="stable")
    shown = np.sort(most_used[: names.most_rows(height - _MARGINS)])
    colors = np.where(included[:, shown], MODEL, GRID)
    legend: tuple[Key, ...] = (Key("in the model", MODEL, "s"),)
    if criterion:
        winner = subsets.best(criterion).solution
        colors[sizes == len(winner.terms)] = np.where(engine.mask(winner.terms)[shown], GOOD, GRID)
        legend = (*legend, Key("in the winner", GOOD, "s"))

    def draw(area: Area) -> Marks:
        x, y = np.meshgrid(sizes, np.arange(len(shown)), indexing="ij")
        yield Boxes(x - _HALF_CELL, y - _HALF_CELL, x + _HALF_CELL, y + _HALF_CELL, colors.ravel())
        if criterion:
            size = len(winner.terms)
            yield marks.column_band(area, size - 0.5, size + 0.5, "none", edge=GOOD, edge_width=1.5)

    complete = len(shown) == len(engine.terms)
    return Panel(
        name="terms",
        title="The best model of each size" if complete else f"The {len(shown)} most used terms",
        x=scales.whole("Number of terms", int(sizes[0]), int(sizes[-1])),
        y=scales.rows(*names.fit_rows(subsets.design.names(shown), height - _MARGINS, _NAME_WIDTH)),
        draw=draw,
        legend=legend,
    )


def _alt(subsets: Subsets) -> str:
    picks = (f"{LABELS[name]} {len(subsets.best(name).terms)}" for name in _criteria(subsets))
    return (
        "The terms in the best model of each size, and the criteria by size. "
        f"The best sizes are: {', '.join(picks)}."
    )
