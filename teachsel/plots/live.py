"""An explorer's picture as SVG: its panels, with their ticks, titles and legends.

matplotlib takes a tenth of a second to draw a figure, which is too long for a slider.
"""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np

from teachsel.plots import svg
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots
from teachsel.plots.names import line_height, text_width
from teachsel.plots.panel import KEY_WIDTH, TICK_GAP, Key, Panel
from teachsel.plots.picture import Cell, Picture
from teachsel.plots.style import GRID, MAGNIFIED, OTHER, TEXT_SIZE, TITLE_SIZE

_EDGE = 3  # pixels left clear around a panel and its labels
_RIGHT_MARGIN = 20  # for the half of the last tick's label that passes the end of the axis
_MARGIN_STEP = 8
_SYMBOL_WIDTH = 20  # of a legend's key
_SYMBOL_GAP = 6
_THIN = 0.8  # points


class LivePicture:
    """Draws one picture after another, and keeps their panels in place."""

    def __init__(self) -> None:
        self._margins: dict[tuple[str, Cell], float] = {}

    def draw(self, picture: Picture) -> str:
        """The left and right halves, as two SVG elements: a narrow page sets them apart."""
        width, height = picture.size
        panels = picture.placed()
        margins = self._left_margins(panels)
        drawings = {
            cell: _PanelDrawing(panel, cell, margins[cell.left]).svg()
            for cell, panel in panels.items()
        }
        halves = []
        for left, right in pairwise((0, width // 2, width)):
            parts = (drawings[cell] for cell in panels if cell.left < right and cell.right > left)
            box = f"{left} 0 {right - left} {height}"
            halves.append(f'<svg viewBox="{box}" aria-hidden="true">{"".join(parts)}</svg>')
        return "".join(halves)

    def _left_margins(self, panels: dict[Cell, Panel]) -> dict[int, float]:
        """One margin for each column of panels, so that their axes line up."""
        by_column: dict[int, float] = {}
        for cell, panel in panels.items():
            # A margin never shrinks, or the panel would jump from click to click.
            margin = max(_left_margin(panel, cell), self._margins.get((panel.name, cell), 0))
            self._margins[panel.name, cell] = margin
            by_column[cell.left] = max(margin, by_column.get(cell.left, 0))
        return by_column


class _PanelDrawing:
    """One panel in its cell. Places are in pixels from the top left corner of its data."""

    def __init__(self, panel: Panel, cell: Cell, left_margin: float) -> None:
        self._panel = panel
        self._cell = cell
        self._left_margin = left_margin
        self._legend_width = cell.width - _RIGHT_MARGIN
        width = cell.width - left_margin - _RIGHT_MARGIN
        self._area = Area(panel.x, panel.y, width, _data_height(panel, cell))

    def svg(self) -> str:
        panel = self._panel
        area = self._area
        left = self._cell.left + self._left_margin
        top = self._cell.top + _top_margin(panel)
        paper = MAGNIFIED if panel.magnified else "none"
        parts = [
            f'<rect width="{area.width:.1f}" height="{area.height:.1f}" fill="{paper}"/>',
            *self._x_axis(),
            *self._y_axis(),
            self._centred(panel.title, area.width / 2, -_EDGE, "bottom", TITLE_SIZE, bold=True),
            *self._legend(),
            *self._data(),
        ]
        return f'<g transform="translate({left:.1f} {top:.1f})">{"".join(parts)}</g>'

    def _x_axis(self) -> Iterator[str]:
        area = self._area
        scale = area.x
        foot = area.height
        ticks = scale.labelled_ticks(area.width, horizontal=True)
        places = area.across(list(ticks)).tolist()
        if scale.grid:
            yield svg.line("".join(f"M{x:.1f} 0V{foot:.1f}" for x in places), GRID, _THIN)
        tick_lines = "".join(f"M{x:.1f} {foot:.1f}v{scale.tick_length}" for x in places)
        yield svg.line(f"M0 {foot:.1f}H{area.width:.1f}{tick_lines}", OTHER, _THIN)
        y = foot + TICK_GAP - 1
        for x, words in zip(places, ticks.values(), strict=True):
            if scale.upright:
                yield self._centred(words, x, y, "top", scale.size)
            else:
                yield svg.turned(svg.text(words, x, y, ("right", "center"), scale.size), x, y)
        y = foot + self._panel.tick_height() - 1
        yield self._centred(scale.label, area.width / 2, y, "top", TEXT_SIZE)

    def _y_axis(self) -> Iterator[str]:
        area = self._area
        scale = area.y
        ticks = scale.labelled_ticks(area.height, horizontal=False)
        places = area.down(list(ticks)).tolist()
        if scale.grid:
            yield svg.line("".join(f"M0 {y:.1f}H{area.width:.1f}" for y in places), GRID, _THIN)
        tick_lines = "".join(f"M0 {y:.1f}h{-scale.tick_length}" for y in places)
        yield svg.line(f"M0 0V{area.height:.1f}{tick_lines}", OTHER, _THIN)
        for y, words in zip(places, ticks.values(), strict=True):
            yield svg.text(words, -TICK_GAP, y, ("right", "center"), scale.size)
        if scale.label:
            x = 1 - self._left_margin
            y = _kept_inside(
                area.height / 2,
                text_width(scale.label),
                -_top_margin(self._panel),
                self._cell.height,
            )
            yield svg.turned(svg.text(scale.label, x, y, ("center", "top")), x, y)

    def _legend(self) -> Iterator[str]:
        panel = self._panel
        if not panel.legend:
            return
        n_rows = math.ceil(len(panel.legend) / panel.legend_columns(self._legend_width))
        columns = [panel.legend[i : i + n_rows] for i in range(0, len(panel.legend), n_rows)]
        widths = [KEY_WIDTH + max(text_width(key.label) for key in keys) for keys in columns]
        row_height = panel.legend_height(self._legend_width) / n_rows
        left: float = TICK_GAP
        top: float = _EDGE
        if not panel.legend_inside:
            after_last_key = KEY_WIDTH - _SYMBOL_WIDTH - _SYMBOL_GAP
            left = self._area.width + after_last_key - sum(widths)
            top = self._area.height + panel.x_axis_height()
        for keys, width in zip(columns, widths, strict=True):
            for row, key in enumerate(keys):
                yield _key(key, left, top + (row + 0.5) * row_height)
            left += width

    def _data(self) -> Iterator[str]:
        area = self._area
        marks = sorted(self._panel.draw(area), key=attrgetter("zorder"))
        for is_clipped, run in groupby(marks, key=attrgetter("clip")):
            elements = "".join(svg.element(mark, area) for mark in run)
            if is_clipped:  # An inner <svg> hides whatever passes its edge.
                yield f'<svg width="{area.width:.1f}" height="{area.height:.1f}">{elements}</svg>'
            else:
                yield elements

    def _centred(
        self, words: str, x: float, y: float, side: str, size: float, bold: bool = False
    ) -> str:
        """Words whose top or bottom `side` is at y, and whose middle is as near to x as fits."""
        x = _kept_inside(x, text_width(words, size, bold), -self._left_margin, self._cell.width)
        return svg.text(words, x, y, ("center", side), size, bold=bold)


def _key(key: Key, left: float, y: float) -> str:
    parts = [svg.line(f"M{left:.1f} {y:.1f}h{_SYMBOL_WIDTH}", key.color, 2, key.line)]
    if key.marker != "none":
        look = Dots(0, 0, key.fill, key.marker, size=key.size, edge=key.color, edge_width=1)
        parts.append(svg.dots(np.array([[left + _SYMBOL_WIDTH / 2, y]]), look))
    parts.append(svg.text(key.label, left + _SYMBOL_WIDTH + _SYMBOL_GAP, y, ("left", "center")))
    return "".join(parts)


def _kept_inside(middle: float, length: float, start: float, room: float) -> float:
    """The nearest middle for something `length` long, in the `room` that begins at `start`."""
    reach = length / 2 + 1
    return min(max(middle, start + reach), start + room - reach)


def _top_margin(panel: Panel) -> float:
    return 2 * _EDGE + line_height(panel.title, TITLE_SIZE) if panel.title else 3 * _EDGE


def _data_height(panel: Panel, cell: Cell) -> float:
    legend = 0 if panel.legend_inside else panel.legend_height(cell.width - _RIGHT_MARGIN)
    return cell.height - _top_margin(panel) - panel.x_axis_height() - legend - _EDGE


def _left_margin(panel: Panel, cell: Cell) -> float:
    ticks = panel.y.labelled_ticks(_data_height(panel, cell), horizontal=False)
    widest = max((text_width(words, panel.y.size) for words in ticks.values()), default=0)
    needed = _EDGE + line_height(panel.y.label) + widest + TICK_GAP + 1
    return _MARGIN_STEP * math.ceil(needed / _MARGIN_STEP)
