"""Why only the lasso gives zeros: the contours of SSE meet a diamond, or a circle.

A shrunken model has the lowest SSE of all the models whose penalty term is no larger than its own.
For two slopes, those models fill a diamond (the lasso) or a circle (ridge).
"""

import numpy as np

from teachsel import digits
from teachsel.plots import marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Line, Marks, Polygon
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.shrinkage import HEIGHT, slopes_panel
from teachsel.plots.style import FAINT, INK, MODEL, MODEL_LIGHT, OTHER
from teachsel.shrinkage.model import ShrunkenModel
from teachsel.shrinkage.path import ShrinkagePath
from teachsel.shrinkage.penalties import LASSO

_ANGLES = np.linspace(0, 2 * np.pi, 201)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DIAMOND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
# The grey contours pass through these points on the way from least squares (0) to the origin (1).
_GREY_CONTOURS = (0.25, 0.5, 0.75, 1.0)
# The view is centred this far along the way from the origin to least squares, and reaches this
# many times that distance to each side.
_CENTRE = 0.25
_REACH = 1.2
_NAME_WIDTH = 200  # pixels


def picture(path: ShrinkagePath, model: ShrunkenModel, least_squares: ShrunkenModel) -> Picture:
    """For a path with two columns. `least_squares` is its model at penalty 0."""
    problem = path.problem
    slopes = model.standardized_slopes
    centre = least_squares.standardized_slopes
    correlations = problem.correlations
    if problem.method is LASSO:
        shape = "diamond"
        region = np.abs(slopes).sum() * _DIAMOND
    else:
        shape = "circle"
        region = np.linalg.norm(slopes) * _CIRCLE

    def draw(area: Area) -> Marks:
        yield Polygon(region[:, 0], region[:, 1], MODEL_LIGHT, edge=MODEL, edge_width=1.5)
        yield marks.horizontal(area, 0, FAINT, width=0.8)
        yield marks.vertical(area, 0, FAINT, width=0.8)
        for share in _GREY_CONTOURS:
            yield _contour(centre, correlations, (1 - share) * centre, OTHER, width=0.8)
        yield _contour(centre, correlations, slopes, INK, width=1.6)
        yield Dots(centre[0], centre[1], INK, "X", size=9, edge="white", edge_width=0.6, zorder=5)
        yield Dots(slopes[0], slopes[1], MODEL, size=12, zorder=4)

    # Both scales have the same length, so that a circle looks like one.
    reach = _REACH * float(np.linalg.norm(centre)) or 1.0
    words = names.fit(problem.design.column_names, _NAME_WIDTH, lines=2)
    x, y = (
        scales.Scale(f"Slope of {name}", (middle - reach, middle + reach))
        for name, middle in zip(words, _CENTRE * centre, strict=True)
    )
    legend = (Key("least squares", INK, "X"), Key(problem.method.name, MODEL, "o"))
    panel = Panel("contours", f"SSE contours and the {shape}", x, y, draw, legend)
    alt = (
        f"A contour of SSE touches the {shape} where the standardized slopes are "
        f"{digits.number(slopes[0], 3)} and {digits.number(slopes[1], 3)}."
    )
    return Picture([panel, slopes_panel(path, model)], alt, (WIDTH, HEIGHT))


def _contour(
    centre: np.ndarray, correlations: np.ndarray, through: np.ndarray, color: str, width: float
) -> Line:
    """The ellipse of slopes that have the same SSE as the slopes `through`."""
    # SSE exceeds its minimum by n |(b - centre) L|², where L L' is the correlation matrix.
    root = np.linalg.cholesky(correlations)
    radius = np.linalg.norm((through - centre) @ root)
    x, y = (centre + radius * _CIRCLE @ np.linalg.inv(root)).T
    return Line(x, y, color, width=width)
