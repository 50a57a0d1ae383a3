"""Where one model stands among all the candidates."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from teachsel import digits
from teachsel.least_squares.criteria import LABELS
from teachsel.least_squares.fit import Fit
from teachsel.plots import by_size
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Line, Marks
from teachsel.plots.panel import Key
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.style import MODEL, OTHER
from teachsel.selection.landscape import Landscape

HEIGHT = 272
_JITTER = 0.13  # sideways, so that candidates with equal scores can all be seen
_CROWDED = 200


def picture(landscape: Landscape, criterion: str, trail: Sequence[Fit]) -> Picture:
    """The candidates under one criterion, and the models visited, of which the last is current."""
    criteria = landscape.best.design.engine.criteria
    candidate_x = landscape.n_coefficients if criterion == "cp" else landscape.size
    candidate_y = criteria.value(criterion, landscape.sse, landscape.n_coefficients)
    jitter = np.random.RandomState(0).uniform(-_JITTER, _JITTER, len(candidate_x))
    trail_x = by_size.sizes(trail, criterion)
    trail_y = np.array([fit.score(criterion) for fit in trail])

    def draw(area: Area) -> Marks:
        size = 5 if len(candidate_x) < _CROWDED else 3.5
        yield Dots(candidate_x + jitter, candidate_y, OTHER, size=size, zorder=1)
        yield Line(trail_x, trail_y, MODEL, width=1.3, zorder=3)
        yield Dots(trail_x, trail_y, "white", edge=MODEL, edge_width=1, zorder=3)
        yield _current(area, trail_x[-1], trail_y[-1])

    whole, magnified = by_size.panels(
        landscape.best,
        criterion,
        draw,
        more_values=np.append(candidate_y, trail_y),
        exact=landscape.exact,
        more_sizes=np.append(candidate_x, trail_x),
    )
    models = (
        Key("this model", MODEL, "o"),
        Key("visited", MODEL, "o", hollow=True),
        Key("others" if landscape.complete else "a sample", OTHER, "o"),
    )
    alt = (
        f"{LABELS[criterion]} of the candidate models by their size, and the best ones magnified. "
        f"This model has {digits.count(len(trail[-1].terms), 'term')} and scores "
        f"{digits.score(criterion, trail_y[-1])}."
    )
    panels = [replace(whole, legend=models), magnified]
    return Picture(panels, alt, (WIDTH, HEIGHT))


def _current(area: Area, x: float, y: float) -> Dots:
    """A large dot, or an arrow at the edge if the model lies outside the panel."""
    bottom, top = area.y.limits
    marker = "^" if y > top else "v" if y < bottom else "o"
    inset = 0.04 * (top - bottom)
    shown = y if marker == "o" else np.clip(y, bottom + inset, top - inset)
    return Dots(x, shown, MODEL, marker, size=11, edge="white", edge_width=1.2, zorder=5)
