"""One dot for each row of the data, with the notable rows named."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from teachsel.data.tables import row_name
from teachsel.plots import marks, names
from teachsel.plots.panel import Key
from teachsel.plots.style import BAD, FAINT, INK, MODEL, MODEL_LIGHT, SMALLEST_TEXT

_FEW_ROWS = 100
_GRID_CELLS = 100  # along each axis: a cell is about as wide as a dot
_NAME_WIDTH = 160  # pixels, as are the next two
_NAME_GAP = 8
_DOT_RADIUS = 4
_LINES_TO_TRY = (0, 1, -1, 2, -2, 3, -3)  # how far above its dot a name may stand
_FEW_HIDDEN = 5  # To hide fewer dots than this, a name is not moved away from its own.
_NAME_BACKGROUND = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}

Box = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True, eq=False)
class RowMarks:
    """How a model's rows are drawn. The `flagged` rows stand out, and `flag` says why."""

    labels: pd.Index
    flagged: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    flag: str = ""

    @property
    def legend(self) -> tuple[Key, ...]:
        return (Key(self.flag, BAD, "^"),) if len(self.flagged) else ()

    def dots(self, axes: Axes, x: np.ndarray, y: np.ndarray) -> None:
        """Of very many rows, an even sample is dark. Pale dots show where all the others lie."""
        rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
        is_few = len(rows) < _FEW_ROWS
        sample = marks.thinned(rows)
        if len(sample) < len(rows):
            outline = rows[_one_for_each_cell(x[rows], y[rows])]
            marks.dots(axes, x[outline], y[outline], MODEL_LIGHT, markersize=3.5)
        size = 6 if is_few else 3.5
        marks.dots(
            axes, x[sample], y[sample], MODEL, markersize=size, alpha=0.9 if is_few else 0.45
        )
        flagged = marks.thinned(self.flagged)
        if len(flagged):
            marks.dots(axes, x[flagged], y[flagged], BAD, "^", markersize=9 if is_few else 5)

    def name(self, axes: Axes, x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> None:
        """Put a ring and a name at each of the rows."""
        if len(rows) == 0:
            return
        marks.dots(axes, x[rows], y[rows], INK, mfc="none", markeredgewidth=1, markersize=8)
        texts = names.fit(
            [row_name(self.labels[row]) for row in rows], _NAME_WIDTH, 1, SMALLEST_TEXT
        )
        panel = tuple(np.divide(axes.bbox.extents, marks.density(axes)))
        points = _on_screen(axes, x[rows], y[rows])
        taken = [(*(point - _DOT_RADIUS), *(point + _DOT_RADIUS)) for point in points]
        dots = _on_screen(axes, marks.thinned(x), marks.thinned(y))
        for row, text, point in zip(rows, texts, points, strict=True):
            across, up, box = _place_name(point, text, panel, taken, dots)
            taken.append(box)
            offset = (across / names.PIXELS_PER_POINT, up / names.PIXELS_PER_POINT)
            look = {"size": SMALLEST_TEXT, "va": "center", "bbox": _NAME_BACKGROUND}
            look["in_layout"] = False  # A long name must not make the panel smaller.
            if up:
                start = (0 if across > 0 else 1, 0.5)
                line = {"arrowstyle": "-", "color": FAINT, "lw": 0.7, "shrinkA": 0, "shrinkB": 4}
                look["arrowprops"] = {**line, "relpos": start, "patchA": None}
            marks.label(axes, x[row], y[row], text, offset, **look)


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


def _on_screen(axes: Axes, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return axes.transData.transform(np.column_stack([x, y])) / marks.density(axes)


def _place_name(
    point: np.ndarray, text: str, panel: Box, taken: list[Box], dots: np.ndarray
) -> tuple[float, float, Box]:
    """The nearest place inside the panel that is free: its offset from the point, and its box."""
    x, y = point
    width = names.text_width(text, SMALLEST_TEXT)
    height = names.line_height(text, SMALLEST_TEXT)
    panel_left, panel_bottom, panel_right, panel_top = panel
    # The side away from the middle usually has fewer dots.
    outwards = 1 if x > (panel_left + panel_right) / 2 else -1
    places = []
    for lines in _LINES_TO_TRY:
        for side in (outwards, -outwards):
            across = side * _NAME_GAP * (2 if lines else 1)
            up = lines * height
            left = x + across if side > 0 else x + across - width
            box = (left, y + up - height / 2, left + width, y + up + height / 2)
            overhang = max(panel_left - box[0], box[2] - panel_right, 0)
            fits_up = up == 0 or (panel_bottom <= box[1] and box[3] <= panel_top)
            n_overlaps = sum(_overlap(box, other) for other in taken)
            n_hidden = np.count_nonzero(((box[:2] < dots) & (dots < box[2:])).all(axis=1))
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
