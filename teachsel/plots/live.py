"""Draw one picture after another, quickly enough to follow a slider.

A panel's data are drawn as in any figure. But matplotlib needs about a millisecond for each tick,
so the ticks and the other words around the panel are placed here, from `text_images`.
"""

import io
import math
from collections.abc import Hashable

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike
from PIL import Image

from teachsel.plots import text_images
from teachsel.plots.marks import joined_segments
from teachsel.plots.names import line_height, text_width
from teachsel.plots.panel import TICK_GAP, Panel
from teachsel.plots.picture import Cell, Picture, in_inches
from teachsel.plots.style import DENSITY, GRID, MAGNIFIED, OTHER, PIXELS_PER_INCH, RC, TITLE_SIZE

_EDGE = 3  # pixels left clear around a panel and its labels
_RIGHT_MARGIN = 20  # for the half of the last tick's label that passes the end of the axis
_MARGIN_STEP = 8
_WHITE = 255

# The point of an image that is put at a given place, as shares of its width and height.
_TOP = (0.5, 1.0)
_BOTTOM = (0.5, 0.0)
_LEFT = (0.0, 0.5)
_RIGHT = (1.0, 0.5)
_TOP_LEFT = (0.0, 1.0)
_BOTTOM_RIGHT = (1.0, 0.0)


class LiveImage:
    """The pixels of the last picture that was drawn."""

    def __init__(self) -> None:
        self._canvas = Canvas((1, 1))
        self._pixels = np.full_like(self._canvas.pixels, _WHITE)
        self._shown: dict[Cell, Hashable] = {}
        self._margins: dict[tuple[str, Cell], float] = {}

    def draw(self, picture: Picture) -> None:
        panels = picture.placed()
        if picture.size != self._canvas.size:
            self._canvas = Canvas(picture.size)
            self._shown = {}
        if not panels or panels.keys() != self._shown.keys():
            self._pixels = np.full_like(self._canvas.pixels, _WHITE)
            self._shown = dict.fromkeys(panels)
        margins = self._left_margins(panels)
        with rc_context(RC):
            for cell, panel in panels.items():
                margin = margins[cell.left]
                look = (panel, margin)
                if panel.state is None or look != self._shown[cell]:
                    area = _area(cell)
                    self._canvas.draw(panel, cell, margin)
                    self._pixels[area] = self._canvas.pixels[area]
                    self._shown[cell] = look

    def jpeg(self) -> bytes:
        """For the live page: encoding a PNG would take longer than all the rest of a click."""
        file = io.BytesIO()
        self._image().save(file, "JPEG", quality=90, subsampling=0)
        return file.getvalue()

    def png(self) -> bytes:
        """For a saved notebook. A palette of 256 colours makes it a third of the size."""
        file = io.BytesIO()
        rgb = self._image().convert("RGB")
        rgb.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")
        return file.getvalue()

    def _image(self) -> Image.Image:
        height, width, _ = self._pixels.shape
        return Image.frombuffer("RGBX", (width, height), self._pixels, "raw", "RGBX", 0, 1)

    def _left_margins(self, panels: dict[Cell, Panel]) -> dict[int, float]:
        """One margin for each column of panels, so that their axes line up."""
        by_column: dict[int, float] = {}
        for cell, panel in panels.items():
            # A margin never shrinks, or the panel would jump from click to click.
            margin = max(_left_margin(panel, cell), self._margins.get((panel.name, cell), 0))
            self._margins[panel.name, cell] = margin
            by_column[cell.left] = max(margin, by_column.get(cell.left, 0))
        return by_column


class Canvas:
    """A figure on which one panel is drawn at a time.

    Positions are in screen pixels from the bottom left corner.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._figure = Figure(in_inches(size), dpi=PIXELS_PER_INCH * DENSITY)
        self._renderer = FigureCanvasAgg(self._figure).get_renderer()
        self._context = self._renderer.new_gc()
        self._axes: dict[tuple[str, str], Axes] = {}
        self._line = Line2D([], [], linewidth=0.8, figure=self._figure, snap=True)
        self._bounds = Bbox.unit()  # of the cell that is being drawn
        self.pixels = np.asarray(self._renderer.buffer_rgba())

    def draw(self, panel: Panel, cell: Cell, left_margin: float) -> None:
        _, height = self.size
        bounds = Bbox.from_extents(cell.left, height - cell.bottom, cell.right, height - cell.top)
        box = Bbox.from_extents(
            bounds.x0 + left_margin,
            bounds.y0 + _bottom_margin(panel, cell),
            bounds.x1 - _RIGHT_MARGIN,
            bounds.y1 - _top_margin(panel),
        )
        self._bounds = bounds.padded(-1)
        self.pixels[_area(cell)] = _WHITE
        axes = self._place_axes(panel, box)
        if panel.magnified:
            axes.patch.draw(self._renderer)
        self._draw_x_axis(panel, axes, box)
        self._draw_y_axis(panel, axes, box)
        self._draw_title_and_legend(panel, cell, box)
        self._draw_data(panel, axes)

    def _place_axes(self, panel: Panel, box: Bbox) -> Axes:
        spacings = (panel.x.spacing, panel.y.spacing)
        if spacings not in self._axes:
            self._axes[spacings] = self._figure.add_subplot(
                xscale=panel.x.spacing, yscale=panel.y.spacing, facecolor=MAGNIFIED
            )
        axes = self._axes[spacings]
        axes.set_position(Bbox(box.get_points() / self.size))
        axes.set_xlim(panel.x.limits)
        axes.set_ylim(panel.y.limits)
        return axes

    def _draw_x_axis(self, panel: Panel, axes: Axes, box: Bbox) -> None:
        scale = panel.x
        ticks = scale.labelled_ticks(box.width, horizontal=True)
        points = [(value, panel.y.limits[0]) for value in ticks]
        places = _on_screen(axes, points)[:, 0]
        if scale.grid:
            self._draw_lines(places, box.y0, places, box.y1, GRID)
        self._draw_lines(places, box.y0, places, box.y0 - scale.tick_length, OTHER)
        for x, words in zip(places, ticks.values(), strict=True):
            image = text_images.text(words, scale.size)
            image = image if scale.upright else np.rot90(image)
            self._paste(image, x, box.y0 - TICK_GAP + 1, _TOP)
        label = text_images.text(scale.label)
        self._paste(label, box.intervalx.mean(), box.y0 - panel.tick_height() + 1, _TOP)

    def _draw_y_axis(self, panel: Panel, axes: Axes, box: Bbox) -> None:
        scale = panel.y
        ticks = scale.labelled_ticks(box.height, horizontal=False)
        points = [(panel.x.limits[0], value) for value in ticks]
        places = _on_screen(axes, points)[:, 1]
        if scale.grid:
            self._draw_lines(box.x0, places, box.x1, places, GRID)
        self._draw_lines(box.x0, places, box.x0 - scale.tick_length, places, OTHER)
        self._draw_lines(box.x0, box.y0, [box.x0, box.x1], [box.y1, box.y0], OTHER)  # both spines
        for y, words in zip(places, ticks.values(), strict=True):
            image = text_images.text(words, scale.size, align="right")
            self._paste(image, box.x0 - TICK_GAP, y, _RIGHT)
        label = np.rot90(text_images.text(scale.label))
        self._paste(label, self._bounds.x0 + 1, box.intervaly.mean(), _LEFT)

    def _draw_title_and_legend(self, panel: Panel, cell: Cell, box: Bbox) -> None:
        title = text_images.text(panel.title, TITLE_SIZE, "bold")
        self._paste(title, box.intervalx.mean(), box.y1 + _EDGE, _BOTTOM)
        if not panel.legend:
            return
        n_columns = panel.legend_columns(cell.width - _RIGHT_MARGIN)
        height = panel.legend_height(cell.width - _RIGHT_MARGIN)
        legend = text_images.legend(panel.legend, n_columns, cell.width, height)
        if panel.legend_inside:
            self._paste(legend, box.x0 + TICK_GAP, box.y1 - _EDGE, _TOP_LEFT)
        else:
            self._paste(legend, box.x1, self._bounds.y0 + _EDGE, _BOTTOM_RIGHT)

    def _draw_data(self, panel: Panel, axes: Axes) -> None:
        fixed = set(axes.get_children())
        try:
            panel.draw(axes)
            marks = [child for child in axes.get_children() if child not in fixed]
            for mark in sorted(marks, key=Artist.get_zorder):
                mark.draw(self._renderer)
        finally:
            for mark in set(axes.get_children()) - fixed:
                mark.remove()

    def _draw_lines(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, color: str
    ) -> None:
        x, y = joined_segments(x0, y0, x1, y1)
        self._line.set_data(DENSITY * x, DENSITY * y)
        self._line.set_color(color)
        self._line.draw(self._renderer)

    def _paste(self, image: np.ndarray, x: float, y: float, anchor: tuple[float, float]) -> None:
        """Put the image's `anchor` at (x, y), or as near as keeps the image inside the cell."""
        height, width, _ = image.shape
        x0, y0, x1, y1 = (DENSITY * edge for edge in self._bounds.extents)
        left = min(max(DENSITY * x - anchor[0] * width, x0), x1 - width)
        bottom = min(max(DENSITY * y - anchor[1] * height, y0), y1 - height)
        # The renderer takes an image's rows from the bottom up.
        self._renderer.draw_image(self._context, round(left), round(bottom), image[::-1])


def _on_screen(axes: Axes, points: list[tuple[float, float]]) -> np.ndarray:
    return axes.transData.transform(np.reshape(points, (-1, 2))) / DENSITY


def _area(cell: Cell) -> tuple[slice, slice]:
    """The rows and columns of a cell's pixels."""
    rows = slice(cell.top * DENSITY, cell.bottom * DENSITY)
    columns = slice(cell.left * DENSITY, cell.right * DENSITY)
    return rows, columns


def _top_margin(panel: Panel) -> float:
    return 2 * _EDGE + line_height(panel.title, TITLE_SIZE) if panel.title else 3 * _EDGE


def _bottom_margin(panel: Panel, cell: Cell) -> float:
    legend = 0 if panel.legend_inside else panel.legend_height(cell.width - _RIGHT_MARGIN)
    return _EDGE + panel.x_axis_height() + legend


def _left_margin(panel: Panel, cell: Cell) -> float:
    height = cell.height - _top_margin(panel) - _bottom_margin(panel, cell)
    ticks = panel.y.labelled_ticks(height, horizontal=False)
    widest = max((text_width(words, panel.y.size) for words in ticks.values()), default=0)
    needed = _EDGE + line_height(panel.y.label) + widest + TICK_GAP + 1
    return _MARGIN_STEP * math.ceil(needed / _MARGIN_STEP)
