"""Draw one picture after another, quickly enough to follow a slider.

Text is the slow part of a matplotlib figure, and most of it stays the same from click to click.
So each panel keeps the pixels of its two axes, its frame and its legend, and draws only the data
and whichever of those parts has changed.
"""

import io
import math
from collections.abc import Callable, Hashable, Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from teachsel.plots.names import line_height, text_width
from teachsel.plots.panel import Panel
from teachsel.plots.picture import Picture
from teachsel.plots.style import DENSITY, PIXELS_PER_INCH, RC, TITLE_SIZE

_EDGE = 3  # pixels left clear around a panel and its labels
_TICK_GAP = 8
_RIGHT_MARGIN = 20  # for the half of the last tick's label that passes the end of the axis
_MARGIN_STEP = 8
_BOLD_WIDENING = 1.14
_WHITE = 255

Cell = tuple[int, int, int, int]


class LiveImage:
    """The pixels of the last picture that was drawn."""

    def __init__(self) -> None:
        self._panels: dict[tuple[str, Cell], LivePanel] = {}
        self._pixels = np.full((1, 1, 4), _WHITE, dtype=np.uint8)

    def draw(self, picture: Picture) -> None:
        width, height = picture.size
        self._pixels = np.full((height * DENSITY, width * DENSITY, 4), _WHITE, dtype=np.uint8)
        with rc_context(RC):
            for panel in picture.panels:
                cell = picture.cell(panel.name)
                left, top, right, bottom = cell
                if (panel.name, cell) not in self._panels:
                    self._panels[panel.name, cell] = LivePanel(right - left, bottom - top)
                rows = slice(top * DENSITY, bottom * DENSITY)
                columns = slice(left * DENSITY, right * DENSITY)
                self._pixels[rows, columns] = self._panels[panel.name, cell].draw(panel)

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


class LivePanel:
    """One panel, on a small figure of its own."""

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._height = height
        inches = (width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
        figure = Figure(inches, dpi=PIXELS_PER_INCH * DENSITY)
        self._axes = figure.add_axes((0, 0, 1, 1))
        self._renderer = FigureCanvasAgg(figure).get_renderer()
        self._pixels = np.asarray(self._renderer.buffer_rgba())
        self._layers: dict[str, tuple[Hashable, np.ndarray]] = {}
        self._last: Panel | None = None
        self._left_margin = 0.0

    def draw(self, panel: Panel) -> np.ndarray:
        last, self._last = self._last, None  # If drawing fails, nothing of it is to be reused.
        if last is None or not _same(panel, last):
            self._set_scales(panel, last)
            self._draw_backdrop(panel, self._place(panel))
            self._draw_data(panel)
        self._last = panel
        return self._pixels

    def _set_scales(self, panel: Panel, last: Panel | None) -> None:
        if last is None or panel.x != last.x:
            panel.x.apply(self._axes.xaxis)
        if last is None or panel.y != last.y:
            panel.y.apply(self._axes.yaxis)

    def _place(self, panel: Panel) -> tuple[float, ...]:
        """Leave room around the axes for the words. The left margin never shrinks, or it would jump."""
        axes = self._axes
        top = _EDGE + max(line_height(panel.title, TITLE_SIZE), 2) + _EDGE
        bottom = _EDGE + panel.x_axis_height() + panel.legend_height(self._legend_width)
        height = self._height - top - bottom
        axes.set_position((0, bottom / self._height, 1, height / self._height))

        ticks = axes.yaxis.get_major_formatter().format_ticks(axes.get_yticks())
        widest = max((text_width(tick, panel.y.size) for tick in ticks), default=0)
        needed = _EDGE + line_height(panel.y.label) + widest + _TICK_GAP
        left = max(self._left_margin, _MARGIN_STEP * math.ceil(needed / _MARGIN_STEP))
        self._left_margin = left
        width = self._width - left - _RIGHT_MARGIN
        box = (left / self._width, bottom / self._height, width / self._width, height / self._height)
        axes.set_position(box)

        axes.xaxis.set_label_coords(
            self._centre(text_width(panel.x.label), width), -panel.tick_height() / height
        )
        axes.yaxis.set_label_coords((line_height(panel.y.label) - left) / width, 0.5)
        axes.title.set_x(self._centre(text_width(panel.title, TITLE_SIZE) * _BOLD_WIDENING, width))
        return box

    def _centre(self, text: float, width: float) -> float:
        """Where to centre a line: over the axes, or further left if it would run off the edge."""
        overhang = (text - width) / 2 - (_RIGHT_MARGIN - _EDGE)
        return 0.5 - max(overhang, 0) / width

    @property
    def _legend_width(self) -> float:
        return self._width - _RIGHT_MARGIN

    def _draw_backdrop(self, panel: Panel, box: tuple[float, ...]) -> None:
        axes = self._axes

        def frame() -> list[Artist]:
            panel.add_frame(axes)
            return [axes.patch, *axes.spines.values(), axes.title]

        def legend() -> list[Artist]:
            made = panel.add_legend(axes, self._legend_width)
            return [made] if made else []

        layers = [
            self._layer("frame", (box, panel.title, panel.magnified), frame),
            self._layer("legend", (box, panel.legend), legend),
            self._layer("x", (box, panel.x), lambda: [axes.xaxis]),
            self._layer("y", (box, panel.y), lambda: [axes.yaxis]),
        ]
        # Each layer is dark ink on white, so the darkest of them shows them all.
        self._pixels[:] = _WHITE
        for layer in layers:
            np.minimum(self._pixels, layer, out=self._pixels)

    def _layer(
        self, name: str, state: Hashable, artists: Callable[[], Sequence[Artist]]
    ) -> np.ndarray:
        if name not in self._layers or self._layers[name][0] != state:
            self._pixels[:] = _WHITE
            for artist in artists():
                artist.draw(self._renderer)
            self._layers[name] = (state, self._pixels.copy())
        return self._layers[name][1]

    def _draw_data(self, panel: Panel) -> None:
        axes = self._axes
        fixed = set(axes.get_children())
        try:
            panel.draw(axes)
            marks = [child for child in axes.get_children() if child not in fixed]
            for mark in sorted(marks, key=Artist.get_zorder):
                mark.draw(self._renderer)
        finally:
            for mark in set(axes.get_children()) - fixed:
                mark.remove()
            axes.containers.clear()


def _same(panel: Panel, last: Panel) -> bool:
    def look(each: Panel) -> tuple[Hashable, ...]:
        return each.state, each.title, each.x, each.y, each.legend

    return panel.state is not None and look(panel) == look(last)
