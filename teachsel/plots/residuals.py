"""The residual plots that check a model, and each row's influence on it."""

from typing import TYPE_CHECKING

import numpy as np

from teachsel.linear.diagnostics import normal_quantiles, plotted_residuals, term_values, trend
from teachsel.plots import marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.row_marks import RowMarks, largest
from teachsel.plots.scales import Scale
from teachsel.plots.style import FAINT, INK, MODEL

if TYPE_CHECKING:
    from teachsel.linear.model import Model

_HEIGHT = 600
_LABEL_WIDTH = 270
_TERM_WIDTH = 230
_NAMED_ROWS = 3
_COOKS_CONTOURS = (0.5, 1)
_STANDARDIZED = "Standardized residual"


def picture(model: "Model") -> Picture:
    """The four usual plots."""
    rows = RowMarks(model.design.rows)
    panels = [each(model, rows) for each in (against_fitted, normal, spread, against_leverage)]
    alt = (
        f"Four plots of the residuals of {model.formula}: against the fitted values, against "
        "normal quantiles, their size against the fitted values, and against leverage."
    )
    layout = [["residuals", "normal"], ["spread", "leverage"]]
    return Picture(panels, alt, (WIDTH, _HEIGHT), layout, shares_x_label=False)


def against_fitted(model: "Model", rows: RowMarks) -> Panel:
    """A curve here means that the model lacks a term; a funnel, that the spread is not constant."""
    residuals = plotted_residuals(model.solution)
    fitted, x_scale = _fitted(model)

    def draw(area: Area) -> Marks:
        yield _reference_line(area, slope=0)
        yield from _dots_with_trend(rows, fitted, residuals)
        yield from rows.names(area, fitted, residuals, largest(np.abs(residuals), _NAMED_ROWS))

    y_scale = _around_zero("Residual", residuals)
    return Panel("residuals", "Residuals against fitted", x_scale, y_scale, draw, rows.legend)


def against_term(model: "Model", rows: RowMarks, term: int) -> Panel:
    """A curve here suggests a power or a transformation of the term."""
    engine = model.design.engine
    residuals = plotted_residuals(model.solution)
    x = term_values(model.solution, term)
    name = engine.names[term]
    label = names.fit(engine.names, _TERM_WIDTH, lines=2)[term]  # distinct from all the others
    if engine.widths[term] > 1:
        label = f"Effect of {label}"

    def draw(area: Area) -> Marks:
        yield _reference_line(area, slope=0)
        yield from _dots_with_trend(rows, x, residuals)

    is_indicator = np.isin(x, (0, 1)).all()
    x_scale = scales.whole(label, 0, 1) if is_indicator else scales.spanning(label, x)
    return Panel(name, "", x_scale, _around_zero("Residual", residuals), draw)


def normal(model: "Model", rows: RowMarks) -> Panel:
    """If the errors are normal, the dots lie near the line."""
    standardized = model.solution.influence.standardized
    quantiles = normal_quantiles(standardized)

    def draw(area: Area) -> Marks:
        notable = largest(np.abs(standardized), _NAMED_ROWS)
        yield _reference_line(area, slope=1)
        yield from rows.dots(quantiles, standardized)
        yield from rows.names(area, quantiles, standardized, notable)
        yield from _say_if_exact(area, model)

    x_scale = _around_zero("Normal quantile", quantiles)
    y_scale = _around_zero(_STANDARDIZED, standardized)
    legend = (Key("normal errors", FAINT, line=":"),)
    return Panel("normal", "Normal Q–Q", x_scale, y_scale, draw, legend)


def spread(model: "Model", rows: RowMarks) -> Panel:
    """If the errors have the same spread everywhere, the trend is flat."""
    size = np.sqrt(np.abs(model.solution.influence.standardized))
    fitted, x_scale = _fitted(model)

    def draw(area: Area) -> Marks:
        yield from _dots_with_trend(rows, fitted, size)
        yield from rows.names(area, fitted, size, largest(size, _NAMED_ROWS))
        yield from _say_if_exact(area, model)

    y_scale = scales.spanning("√|standardized residual|", size, 0)
    return Panel("spread", "Spread against fitted", x_scale, y_scale, draw, rows.legend)


def against_leverage(model: "Model", rows: RowMarks) -> Panel:
    """Rows at the right that are far from 0 have the most influence."""
    influence = model.solution.influence
    leverage = influence.leverage
    decides_alone = np.isnan(influence.deleted_residuals) & (model.sse > 0)
    standardized = np.where(decides_alone, 0, influence.standardized)  # Their residuals are 0.
    notable = largest(np.where(decides_alone, np.inf, influence.cooks_distance), _NAMED_ROWS)
    x_scale = scales.spanning("Leverage", leverage, 0)
    y_scale = _around_zero(_STANDARDIZED, standardized)

    # Cook's distance is r² h / (p (1 − h)), so along a contour r = ±√(distance p (1 − h) / h).
    h = np.linspace(0, min(x_scale.limits[1], 1), 200)[1:]
    contours = [np.sqrt(distance * model.p * (1 - h) / h) for distance in _COOKS_CONTOURS]
    shows_contours = model.sse > 0 and contours[0].min() < y_scale.limits[1]

    def draw(area: Area) -> Marks:
        yield _reference_line(area, slope=0)
        if shows_contours:
            lines = np.vstack([*contours, *np.negative(contours)])
            yield marks.curves(h, lines, FAINT, width=1, style="--")
        yield from rows.dots(leverage, standardized)
        yield from rows.names(area, leverage, standardized, notable)
        yield from _say_if_exact(area, model)

    key = Key("Cook's distance 0.5 and 1", FAINT, line="--")
    legend = (key,) if shows_contours else rows.legend
    return Panel("leverage", "Residuals against leverage", x_scale, y_scale, draw, legend)


def cooks_distance(model: "Model", rows: RowMarks) -> Panel:
    """How far the fitted values move when each row is left out."""
    distance = model.solution.influence.cooks_distance
    position = np.arange(model.n, dtype=float)
    tallest = largest(distance, marks.MOST_POINTS)

    def draw(area: Area) -> Marks:
        x = position[tallest]
        yield marks.segments(x, 0, x, distance[tallest], MODEL, width=0.7, alpha=0.5)
        yield from rows.dots(position, distance)
        yield from rows.names(area, position, distance, tallest[:_NAMED_ROWS])
        yield from _say_if_exact(area, model)

    x_scale = scales.whole("Position of the row in the table", 0, model.n - 1)
    y_scale = scales.spanning("Cook's distance", distance, 0)
    return Panel("cooks", "Influence of each row", x_scale, y_scale, draw, rows.legend)


def _fitted(model: "Model") -> tuple[np.ndarray, Scale]:
    fitted = model.solution.predict(model.design.engine.x)
    (label,) = names.fit([f"Fitted {model.design.response}"], _LABEL_WIDTH, lines=2)
    return fitted, scales.spanning(label, fitted)


def _around_zero(label: str, values: np.ndarray) -> Scale:
    reach = np.abs(values[np.isfinite(values)]).max(initial=0) or 1
    return scales.spanning(label, -reach, reach)


def _reference_line(area: Area, slope: float) -> Line:
    ends = np.array(area.x.limits)
    return Line(ends, slope * ends, FAINT, width=1, style=":")


def _dots_with_trend(rows: RowMarks, x: np.ndarray, y: np.ndarray) -> Marks:
    yield from rows.dots(x, y)
    yield Line(*trend(x, y), INK, width=1.8)


def _say_if_exact(area: Area, model: "Model") -> Marks:
    if model.sse == 0:
        yield marks.message(area, "The fit is exact,\nso this is undefined.", height=0.75)
