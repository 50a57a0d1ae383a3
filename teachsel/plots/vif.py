"""VIF bars against a threshold, beside the correlations between the terms."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from teachsel import digits
from teachsel.errors import listed
from teachsel.linear.vif import Inflation
from teachsel.plots import marks, names, row_names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Boxes, Dots, Label, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import HEIGHT, WIDTH, Picture
from teachsel.plots.style import BAD, GRID, INK, MODEL, NEGATIVE, POSITIVE, SMALLEST_TEXT

_MOST_HEIGHT = 900  # pixels, as are the next seven
_MOST_WIDTH = 1900
_WIDTH_OF_A_TERM = 42  # of the whole picture, so that the names along the foot do not touch
_AROUND_THE_ROWS = 82  # for the title, the axis and the legend
_X_AXIS_HEIGHT = 35
_ROW_GAP = 2
_NAME_WIDTH = 180
_MATRIX_WIDTH = 270
_ROOM_FOR_NUMBER = 1.25  # the axis runs this far past the longest bar
_MOST_WITH_NUMBERS = 7  # terms; with more, a correlation does not fit in its square
_DARK = 0.7  # a correlation whose square needs white text
_CLEARLY_NEGATIVE = -0.3
_SHADES = 20  # of each sign


def height_for(terms: Sequence[str], most: int = _MOST_HEIGHT) -> int:
    """The height that shows every term's whole name, up to `most` pixels."""
    needed = round(len(terms) * (_name_height(terms) + _ROW_GAP)) + _AROUND_THE_ROWS
    return min(max(needed, HEIGHT), most)


def picture(
    inflation: Inflation,
    threshold: float = 5,
    chosen: str | None = None,
    height: int | None = None,
) -> Picture:
    """The `chosen` term's row is shaded. If some terms don't fit, the largest VIFs are shown."""
    table = inflation.table
    width = WIDTH if height else max(WIDTH, _WIDTH_OF_A_TERM * len(table))
    height = height or height_for(list(table.index))
    rows_height = height - _AROUND_THE_ROWS
    # All the candidate terms decide the layout, so that it stays when an explorer drops some.
    candidates = inflation.model.design.engine.names
    n_rows = _rows_that_fit(candidates, rows_height)
    numbered = _needs_numbers(candidates, min(n_rows, len(candidates)), rows_height)

    largest = np.argsort(-table["adjusted"].to_numpy(), kind="stable")[:n_rows]
    title = f"The {n_rows} largest of {len(table)} VIFs"
    if chosen is not None and chosen not in table.index[largest]:
        largest[-1] = list(table.index).index(chosen)
        title = f"{n_rows} of the {len(table)} VIFs"
    shown = np.sort(largest)
    terms = list(table.index[shown])
    # A term keeps its number, too.
    all_full, all_short = row_names.full_and_short(candidates, numbered)
    positions = [candidates.index(term) for term in terms]
    short = [all_short[i] for i in positions]
    full, text_size = names.fit_rows([all_full[i] for i in positions], rows_height, _NAME_WIDTH)

    bars = _bars_panel(
        table["adjusted"].to_numpy()[shown],
        threshold,
        terms.index(chosen) if chosen in terms else None,
        scales.rows(full, text_size),
        label="VIF per degree of freedom" if (table["df"] > 1).any() else "VIF",
    )
    if len(shown) < len(table):
        bars = replace(bars, title=title)
    correlations = inflation.correlations.to_numpy()[np.ix_(shown, shown)]
    matrix = _correlations_panel(correlations, short, text_size)

    above = table.index[table["adjusted"] > threshold]
    alt = f"VIF bars and the correlation matrix. Above {threshold:g}: {listed(above) or 'none'}."
    return Picture([bars, matrix], alt, (min(width, _MOST_WIDTH), height))


def _name_height(terms: Sequence[str]) -> float:
    full, _ = row_names.full_and_short(terms, numbered=not row_names.are_short(terms))
    _, height = row_names.wrapped(full, _NAME_WIDTH, SMALLEST_TEXT)
    return height


def _rows_that_fit(terms: Sequence[str], height: float) -> int:
    """Fewer rows with whole names are better than more rows with names that are cut."""
    name_height = _name_height(terms)
    if name_height <= names.line_height("A", SMALLEST_TEXT):
        return names.most_rows(height)
    return max(int(height / name_height), 1)


def _needs_numbers(terms: Sequence[str], n_rows: int, height: float) -> bool:
    """Whether names along the foot of the correlations would leave too little room."""
    widest = max((names.text_width(term, SMALLEST_TEXT) for term in terms), default=0)
    room = height + _X_AXIS_HEIGHT - widest
    return not row_names.are_short(terms) or n_rows > names.most_rows(room)


def _bars_panel(
    vifs: np.ndarray, threshold: float, chosen: int | None, y: scales.Scale, label: str
) -> Panel:
    longest = vifs[np.isfinite(vifs)].max(initial=threshold)
    x = scales.spanning(label, 0, _ROOM_FOR_NUMBER * longest)
    ends = np.minimum(vifs, x.limits[1])  # An infinite bar runs to the edge.

    def draw(area: Area) -> Marks:
        if chosen is not None:
            yield marks.row_band(area, chosen - 0.5, chosen + 0.5, GRID, zorder=0)
        colors = [BAD if vif > threshold else MODEL for vif in vifs]
        yield marks.bars(ends, colors)
        yield marks.vertical(area, threshold, INK, style="--", width=1.2)
        for row, vif in enumerate(vifs):
            if np.isinf(vif):
                yield Label(ends[row], row, "infinite", (-4, 0), color="white", size=y.size)
            else:
                # A number stands past the threshold's line, which would otherwise cross it.
                place = max(vif, threshold)
                yield Label(place, row, digits.number(vif, 3), color=colors[row], size=y.size)

    legend = (Key(f"threshold, {threshold:g}", INK, line="--"), Key("above it", BAD, "s"))
    return Panel("vif", "Variance inflation factors", x, y, draw, legend)


def _correlations_panel(correlations: np.ndarray, terms: list[str], text_size: float) -> Panel:
    """The lower triangle. A constant term has no correlations, so its squares stay empty."""
    rows, columns = np.nonzero(np.tril(np.isfinite(correlations), -1))
    values = correlations[rows, columns]
    colors = [_shade(round(_SHADES * value)) for value in values.tolist()]

    def draw(area: Area) -> Marks:
        diagonal = np.arange(len(terms))
        yield _squares(diagonal, diagonal, GRID)
        yield _squares(columns, rows, colors)
        if len(terms) > _MOST_WITH_NUMBERS:
            negative = values < _CLEARLY_NEGATIVE
            yield Dots(columns[negative], rows[negative], INK, "_", edge_width=1.2)
            return
        for column, row, value in zip(columns.tolist(), rows.tolist(), values, strict=True):
            ink = "white" if abs(value) > _DARK else INK
            yield Label(column, row, digits.fixed(value, 2), (0, 0), color=ink, size=SMALLEST_TEXT)

    widest = max((names.text_width(term, text_size) for term in terms), default=0)
    return Panel(
        name="correlations",
        title="Correlations",
        x=scales.columns(terms, text_size, upright=widest * len(terms) < _MATRIX_WIDTH),
        y=scales.rows(terms, text_size),
        draw=draw,
        legend=(Key("r = +1", POSITIVE, "s"), Key("r = −1", NEGATIVE, "s")),
    )


@cache
def _shade(step: int) -> str:
    """From white at 0 to the full colour at ±_SHADES."""
    hue = np.array(to_rgb(NEGATIVE if step < 0 else POSITIVE))
    return to_hex(tuple(1 - abs(step) / _SHADES * (1 - hue)))


def _squares(x: np.ndarray, y: np.ndarray, color: str | list[str]) -> Boxes:
    return Boxes(x - 0.48, y - 0.48, x + 0.48, y + 0.48, color)
