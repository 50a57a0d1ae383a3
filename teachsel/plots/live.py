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
from teachsel.plots.scales import Scale
from teachsel.plots.style import DENSITY, PIXELS_PER_INCH, RC, TITLE_SIZE

_EDGE = 3  # pixels left clear around a panel and its labels
_TICK_GAP = 8
_RIGHT_MARGIN = 20  # for the half of the last tick's label that passes the end of the axis
_MARGIN_STEP = 8
_BOLD_WIDENING = 1.14
_WHITE = 255

Cell = tuple[int, int, int, int]
_NO_PANEL = Panel("", "", Scale(limits=(0, 0)), Scale(limits=(0, 0)), lambda _: None)


class LiveImage:
    """The pixels of the last picture that was drawn."""

    def __init__(self) -> None:
        self._panels: dict[Cell, LivePanel] = {}
        self._pixels = np.full((1, 1, 4), _WHITE, dtype=np.uint8)

    def draw(self, picture: Picture) -> None:
        width, height = picture.size
        self._pixels = np.full((height * DENSITY, width * DENSITY, 4), _WHITE, dtype=np.uint8)
        cells = [picture.cell(panel.name) for panel in picture.panels]
        with rc_context(RC):
            for panel, cell in zip(picture.panels, cells, strict=True):
                left, top, right, bottom = cell
                if cell not in self._panels:
                    self._panels[cell] = LivePanel(right - left, bottom - top)
                self._panels[cell].prepare(panel)
            for cell in cells:
                left, top, right, bottom = cell
                # Panels in one column share a margin, so that their axes line up.
                margin = max(self._panels[other].left_margin for other in cells if other[0] == left)
                rows = slice(top * DENSITY, bottom * DENSITY)
                columns = slice(left * DENSITY, right * DENSITY)
                self._pixels[rows, columns] = self._panels[cell].draw(margin)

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
        # matplotlib cuts a size down to whole pixels, so round-off must not leave it just short.
        inches = ((width + 0.01) / PIXELS_PER_INCH, (height + 0.01) / PIXELS_PER_INCH)
        figure = Figure(inches, dpi=PIXELS_PER_INCH * DENSITY)
        self._axes = figure.add_axes((0, 0, 1, 1))
        self._renderer = FigureCanvasAgg(figure).get_renderer()
        self._pixels = np.asarray(self._renderer.buffer_rgba())
        self._layers: dict[str, tuple[Hashable, np.ndarray]] = {}
        self._panel = _NO_PANEL
        self._drawn: Hashable = None
        self.left_margin = 0.0

    def prepare(self, panel: Panel) -> None:
        """Take the next panel's scales, and find the margin that its words need."""
        axes = self._axes
        if panel.x != self._panel.x:
            panel.x.apply(axes.xaxis)
        if panel.y != self._panel.y:
            panel.y.apply(axes.yaxis)
        if panel.name != self._panel.name:
            self.left_margin = 0.0
        self._panel = panel

        top = 2 * _EDGE + line_height(panel.title, TITLE_SIZE) if panel.title else 3 * _EDGE
        bottom = _EDGE + panel.x_axis_height() + panel.legend_height(self._legend_width)
        axes.set_position((0, bottom / self._height, 1, 1 - (top + bottom) / self._height))

        ticks = axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
        widest = max((text_width(tick, panel.y.size) for tick in ticks), default=0)
        needed = _EDGE + line_height(panel.y.label) + widest + _TICK_GAP
        # The margin never shrinks, or the panel would jump from click to click.
        self.left_margin = max(self.left_margin, _MARGIN_STEP * math.ceil(needed / _MARGIN_STEP))

    def draw(self, left_margin: float) -> np.ndarray:
        panel = self._panel
        box = self._place(panel, left_margin)
        look = (panel.name, panel.state, panel.title, panel.x, panel.y, panel.legend, box)
        if panel.state is None or look != self._drawn:
            self._drawn = None  # If drawing fails, none of it is to be reused.
            self._draw_backdrop(panel, box)
            self._draw_data(panel)
            self._drawn = look
        return self._pixels

    def _place(self, panel: Panel, left: float) -> tuple[float, ...]:
        axes = self._axes
        prepared = axes.get_position()
        height = prepared.height * self._height
        width = self._width - left - _RIGHT_MARGIN
        box = (left / self._width, prepared.y0, width / self._width, prepared.height)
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
