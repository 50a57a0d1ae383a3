"""The words around a live panel, as small images.

Text is the slowest part of a matplotlib figure, and a title, a legend or a tick such as "10" comes
back again and again. So matplotlib draws each of them once, and its pixels are kept.
"""

from functools import lru_cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from teachsel.plots.names import line_height, text_width
from teachsel.plots.panel import Key
from teachsel.plots.style import DENSITY, PIXELS_PER_INCH, TEXT_SIZE

_FIGURE = Figure(dpi=PIXELS_PER_INCH * DENSITY)  # It only tells artists the size of a point.
_ROOM_FOR_BOLD = 1.5


@lru_cache(500)
def text(
    words: str, size: float = TEXT_SIZE, weight: str = "normal", align: str = "center"
) -> np.ndarray:
    """As wide as the words, and as high as their lines. `align` lines up several lines."""
    width = DENSITY * (_ROOM_FOR_BOLD * text_width(words, size) + size)
    height = DENSITY * line_height(words or " ", size)
    artist = Text(width / 2, height / 2, words, size=size, weight=weight, ma=align)
    artist.set(ha="center", va="center", figure=_FIGURE)
    return _pixels(artist, width, height)


@lru_cache(50)
def legend(keys: tuple[Key, ...], n_columns: int, width: float, height: float) -> np.ndarray:
    artist = Legend(
        _FIGURE,
        [key.handle() for key in keys],
        [key.label for key in keys],
        ncols=n_columns,
        loc="center",
        bbox_to_anchor=(0, 0, DENSITY * width, DENSITY * height),
        bbox_transform=IdentityTransform(),
    )
    return _pixels(artist, DENSITY * width, DENSITY * height)


def _pixels(artist: Artist, width: float, height: float) -> np.ndarray:
    """The artist on a clear background, without the empty columns at its two sides."""
    renderer = RendererAgg(round(width), round(height), _FIGURE.dpi)
    artist.draw(renderer)
    pixels = np.asarray(renderer.buffer_rgba())
    inked = np.flatnonzero(pixels[:, :, -1].any(axis=0))
    columns = slice(inked[0], inked[-1] + 1) if len(inked) else slice(1)
    return pixels[:, columns].copy()
