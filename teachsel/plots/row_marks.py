"""One dot for each row of the data, with the notable rows named."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from teachsel.data.tables import row_name
from teachsel.plots import marks, names
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Label, Marks
from teachsel.plots.panel import Key
from teachsel.plots.style import BAD, INK, MODEL, MODEL_LIGHT, SMALLEST_TEXT

_FEW_ROWS = 100
_GRID_CELLS = 100  # along each axis: a cell is about as wide as a dot
_NAME_WIDTH = 160  # pixels, as are the next two
_NAME_GAP = 8
_DOT_RADIUS = 4
_LINES_TO_TRY = (0, 1, -1, 2, -2, 3, -3)  # how far above its dot a name may stand
_FEW_HIDDEN = 5  # To hide fewer dots than this, a name is not moved away from its own.

Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, eq=False)
class RowMarks:
    """How a model's rows are drawn. The `flagged` rows stand out, and `flag` says why."""

    labels: pd.Index
    flagged: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    flag: str = ""

    @property
    def legend(self) -> tuple[Key, ...]:
        return (Key(self.flag, BAD, "^"),) if len(self.flagged) else ()

    def dots(self, x: np.ndarray, y: np.ndarray) -> Marks:
        """Of very many rows, an even sample is dark. Pale dots show where all the others lie."""
        rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
        is_few = len(rows) < _FEW_ROWS
        sample = marks.thinned(rows)
        if len(sample) < len(rows):
            outline = rows[_one_for_each_cell(x[rows], y[rows])]
            yield Dots(x[outline], y[outline], MODEL_LIGHT, size=3.5)
        size = 6 if is_few else 3.5
        yield Dots(x[sample], y[sample], MODEL, size=size, alpha=0.9 if is_few else 0.45)
        flagged = marks.thinned(self.flagged)
        if len(flagged):
            yield Dots(x[flagged], y[flagged], BAD, "^", size=9 if is_few else 5)

    def names(self, area: Area, x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> Marks:
        """A ring and a name at each of the rows."""
        if len(rows) == 0:
            return
        yield Dots(x[rows], y[rows], "none", size=8, edge=INK, edge_width=1)
        texts = names.fit(
            [row_name(self.labels[row]) for row in rows], _NAME_WIDTH, 1, SMALLEST_TEXT
        )
        points = area.pixels(x[rows], y[rows]).tolist()
        taken = [_around(point, _DOT_RADIUS) for point in points]
        dots = area.pixels(marks.thinned(x), marks.thinned(y))
        for row, text, point in zip(rows, texts, points, strict=True):
            across, up, box = _place_name(point, text, area, taken, dots)
            taken.append(box)
            offset = (across / names.PIXELS_PER_POINT, up / names.PIXELS_PER_POINT)
            yield Label(x[row], y[row], text, offset, size=SMALLEST_TEXT, among_dots=True)


def largest(values: np.ndarray, how_many: int) -> np.ndarray:
    """The rows with the largest values above 0, the largest first."""
    rows = np.flatnonzero(values > 0)
    if len(rows) > how_many:
        rows = rows[np.argpartition(-values[rows], how_many)[:how_many]]
    return rows[np.argsort(-values[rows], kind="stable")]


def _one_for_each_cell(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Lay a fine grid over the points, and take one from each cell that has any."""
    cell = _grid_line(x) * _GRID_CELLS + _grid_line(y)
    point_in_cell = np.full(_GRID_CELLS**2, -1)
    point_in_cell[cell] = np.arange(len(cell))
    return point_in_cell[point_in_cell >= 0]


def _grid_line(values: np.ndarray) -> np.ndarray:
    share = (values - values.min()) / (np.ptp(values) or 1)
    return (share * (_GRID_CELLS - 1)).astype(int)


def _around(point: list[float], radius: float) -> Box:
    x, y = point
    return x - radius, y - radius, x + radius, y + radius


def _place_name(
    point: list[float], text: str, area: Area, taken: list[Box], dots: np.ndarray
) -> tuple[float, float, Box]:
    """The nearest place inside the panel that is free: its offset from the point, and its box."""
    x, y = point
    width = names.text_width(text, SMALLEST_TEXT)
    height = names.line_height(text, SMALLEST_TEXT)
    dots_x, dots_y = dots.T
    # The side away from the middle usually has fewer dots.
    outwards = 1 if x > area.width / 2 else -1
    places = []
    for lines in _LINES_TO_TRY:
        for side in (outwards, -outwards):
            across = side * _NAME_GAP * (2 if lines else 1)
            up = lines * height
            left = x + across if side > 0 else x + across - width
            right = left + width
            top = y - up - height / 2
            bottom = top + height
            box = (left, top, right, bottom)
            overhang = max(-left, right - area.width, 0)
            fits_up = up == 0 or (top >= 0 and bottom <= area.height)
            n_overlaps = sum(_overlap(box, other) for other in taken)
            is_hidden = (left < dots_x) & (dots_x < right) & (top < dots_y) & (dots_y < bottom)
            n_hidden = np.count_nonzero(is_hidden)
            faults = (not fits_up, round(overhang / _NAME_GAP), n_overlaps, n_hidden // _FEW_HIDDEN)
            if not any(faults):
                return across, up, box
            places.append((faults, (across, up, box)))
    _, best = min(places, key=lambda place: place[0])
    return best


def _overlap(first: Box, second: Box) -> bool:
    apart_across = first[2] <= second[0] or second[2] <= first[0]
    apart_up = first[3] <= second[1] or second[3] <= first[1]
    return not (apart_across or apart_up)
