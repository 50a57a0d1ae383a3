"""A criterion against the size of the model: its whole range, and the best models magnified."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from teachsel.least_squares.criteria import HIGHER_IS_BETTER, LABELS
from teachsel.least_squares.fit import Fit
from teachsel.plots import magnify, marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.style import FAINT, GOOD, HELD_OUT
from teachsel.selection.subsets import Subsets

TITLES = LABELS | {"mspe": "Test MSPE"}
_CP_LINE = Key("Cp = p", FAINT, line="--")
_MOST_MARKERS = 14


def sizes(fits: Sequence[Fit], criterion: str) -> np.ndarray:
    """Where models stand along the foot: by their terms, or for Cp by their coefficients."""
    if criterion == "cp":
        return np.array([fit.n_coefficients for fit in fits])
    return np.array([len(fit.terms) for fit in fits])


def panels(
    best: Subsets,
    criterion: str,
    draw_more: Callable[[Area], Marks] | None = None,
    more_values: ArrayLike = (),
    exact: bool = True,
    more_sizes: ArrayLike = (),
) -> tuple[Panel, Panel]:
    """The best model of each size and the winner. The scales hold the `more_` arrays too.

    Unless `exact`, the search was cut short, and `best` has only the best models that it found.
    """
    x = sizes(best.fits, criterion)
    y = best.scores[criterion]
    _, leaders = np.unique([len(fit.terms) for fit in best.fits], return_index=True)
    winner = best.best(criterion).solution
    winner_x = sizes([winner], criterion)
    winner_y = np.nanmin(y) if criterion == "mspe" else winner.score(criterion)
    all_sizes = np.concatenate([x, winner_x, np.ravel(more_sizes)])
    ends = [int(all_sizes.min()), int(all_sizes.max())]
    color = HELD_OUT if criterion == "mspe" else GOOD

    def draw(area: Area) -> Marks:
        if criterion == "cp":
            yield Line(ends, ends, FAINT, style="--", width=1.3)
        yield Line(x[leaders], y[leaders], color, width=1.6)
        if len(leaders) <= _MOST_MARKERS:
            yield Dots(x[leaders], y[leaders], color, size=5)
        if len(leaders) < len(x):
            yield Dots(x, y, color, size=4, alpha=0.5)
        yield marks.star(winner_x, winner_y)
        if draw_more:
            yield from draw_more(area)

    higher_is_better = criterion in HIGHER_IS_BETTER
    x_label = "Number of coefficients, p" if criterion == "cp" else "Number of terms"
    panel = Panel(
        name=criterion,
        title=f"{TITLES[criterion]}: {'higher' if higher_is_better else 'lower'} is better",
        x=scales.whole(x_label, *ends),
        y=scales.spanning("", y, winner_y, more_values, grid=True),
        draw=draw,
    )
    contenders = magnify.contenders(y[leaders], higher_is_better)
    legend = [Key(_line_words(best, exact), color, line="-"), Key("winner", GOOD, "*")]
    if criterion == "cp":
        legend.append(_CP_LINE)
    return magnify.pair(panel, contenders, winner_y, legend=tuple(legend))


def _line_words(best: Subsets, exact: bool) -> str:
    """A term with several columns can give the lowest SSE of a size, and still lose."""
    if not exact:
        return "best found"
    return "lowest SSE" if best.design.engine.widths.max(initial=1) > 1 else "best by size"
