"""One piece of drawing code serves both `.plot()` and the live picture.

A picture is a slow stage (axes, titles, tick labels) and quick marks (the data). A Canvas keeps the
drawn stage, and for as long as its `frame` stays the same redraws only the marks.
"""

import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from isal import isal_zlib
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from teachsel.plots.style import RC

WIDTH, HEIGHT = 690, 330  # in screen pixels, of which the figure has 100 to the inch
DENSITY = 2  # image pixels to a screen pixel: sharp on a high-density screen


class NotebookFigure(Figure):
    """A Figure that shows itself in a notebook without pyplot."""

    alt = ""

    @classmethod
    def of(cls, size: tuple[int, int]) -> "NotebookFigure":
        with rc_context(RC):
            return cls((size[0] / 100, size[1] / 100), dpi=100 * DENSITY)

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        canvas = FigureCanvasAgg(self)
        with rc_context(RC):
            canvas.draw()
        return png(canvas), {"width": round(self.get_figwidth() * 100), "alt": self.alt}

    def _ipython_display_(self) -> None:
        """Once pyplot has drawn, IPython would pass `_repr_png_` over and double the size."""
        from IPython.display import display

        picture, metadata = self._repr_png_()
        bundle = {"image/png": picture, "text/plain": self.alt}
        display(bundle, metadata={"image/png": metadata}, raw=True)


@dataclass(frozen=True)
class Scene:
    stage: Callable[..., Sequence[Axes]]  # stage(figure, *frame) -> axes
    frame: tuple[Any, ...]
    marks: Callable[..., None]  # marks(*axes)
    alt: str  # the picture in words
    size: tuple[int, int] = (WIDTH, HEIGHT)

    def figure(self) -> Figure:
        figure = NotebookFigure.of(self.size)
        with rc_context(RC):
            self.marks(*self.stage(figure, *self.frame))
        figure.alt = self.alt
        return figure


class Canvas:
    """Shows one scene after another on the same figure."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.figure = NotebookFigure.of(size)
        self._agg = FigureCanvasAgg(self.figure)
        self._staged: tuple[Any, ...] = ()

    def show(self, scene: Scene) -> bytes:
        with rc_context(RC):
            if self._staged == (scene.stage, scene.frame):
                for mark in self._marks():
                    mark.remove()
                self._agg.restore_region(self._backdrop)
            else:
                self._restage(scene)
            scene.marks(*self._axes)
            for mark in sorted(self._marks(), key=Artist.get_zorder):
                mark.draw(self._agg.get_renderer())
        self.figure.alt = scene.alt
        return png(self._agg)

    def _restage(self, scene: Scene) -> None:
        self._staged = ()
        for axes in self.figure.axes:
            axes.remove()
        self._axes = scene.stage(self.figure, *scene.frame)
        self._agg.draw()
        self._backdrop = self._agg.copy_from_bbox(self.figure.bbox)
        self._fixed = {child for axes in self._axes for child in axes.get_children()}
        self._staged = (scene.stage, scene.frame)

    def _marks(self) -> list[Artist]:
        children = (child for axes in self._axes for child in axes.get_children())
        return [child for child in children if child not in self._fixed]


def png(canvas: FigureCanvasAgg) -> bytes:
    """Unfiltered rows through ISA-L: Pillow's encoder alone takes longer than a whole click."""
    pixels = np.asarray(canvas.buffer_rgba())
    height, width, _ = pixels.shape
    rows = np.empty((height, 1 + 4 * width), dtype=np.uint8)
    rows[:, 0], rows[:, 1:] = 0, pixels.reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)  # 8-bit RGBA
    chunks = (b"IHDR" + header, b"IDAT" + isal_zlib.compress(rows.data, 1), b"IEND")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
