"""Text that changes with each click. Cached outlines draw some twenty times faster than Text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from teachsel.plots.style import FONTS, INK

# Numbers are set a character at a time, so that a new one is already in the cache.
_PIECE = re.compile(r"[\d.,−+%]|[^\d.,−+%]+")
_HALF_CAP_HEIGHT = 0.365


def write(
    axes: Axes,
    x: Any,
    y: Any,
    texts: Sequence[str],
    align: float | Sequence[float] = 0.5,
    shift: tuple[float, float] = (0, 0),
    size: float = 9,
    color: Any = INK,
    bold: bool = False,
    angle: float = 0,
    transform: Any = None,
) -> None:
    """Write each text at its (x, y) plus `shift` points. `align` 0 starts there; 1 ends there."""
    if not len(texts):
        return
    aligns = np.broadcast_to(align, len(texts)).tolist()
    points = Affine2D().scale(size).rotate_deg(angle).translate(*shift).scale(1 / 72)
    collection = PathCollection(
        [_outline(text, bold, at) for text, at in zip(texts, aligns, strict=True)],
        offsets=np.column_stack(np.broadcast_arrays(x, y, texts)[:2]),
        offset_transform=transform or axes.transData,
        transform=points + axes.figure.dpi_scale_trans,
        facecolors=color,
        linewidths=0,
        snap=False,
        clip_on=False,
        zorder=6,
    )
    collection.texts = list(texts)  # type: ignore[attr-defined]
    axes.add_collection(collection, autolim=False)


def width_of(text: str, size: float = 9, bold: bool = False) -> float:
    """In screen pixels."""
    return sum(_piece(piece, bold)[2] for piece in _PIECE.findall(text)) * size * 100 / 72


def shorten(name: str, pixels: float = 100, size: float = 9) -> str:
    """The name, with its middle cut if need be: long names often differ only at the end."""
    short, letters = " ".join(name.split()), min(len(name), 80)
    whole = short
    while (excess := width_of(short, size) / pixels) > 1 and letters > 2:
        letters = max(min(letters - 1, int(letters / excess)), 2)
        short = f"{whole[: letters - letters // 2]}…{whole[-(letters // 2) :]}"
    return short


@lru_cache(maxsize=1024)
def _outline(text: str, bold: bool, align: float) -> Path:
    vertices, codes, pen = [np.empty((0, 2))], [np.empty(0, dtype=np.uint8)], 0.0
    for piece in _PIECE.findall(text):
        points, steps, advance = _piece(piece, bold)
        vertices.append(np.add(points, (pen, 0)))
        codes.append(steps)
        pen += advance
    return Path(np.vstack(vertices) - (align * pen, _HALF_CAP_HEIGHT), np.concatenate(codes))


@lru_cache(maxsize=2048)
def _piece(text: str, bold: bool) -> tuple[np.ndarray, np.ndarray, float]:
    """A piece's outline at size 1, and its width: how far it pushes a bar that follows it."""
    bar, _ = _glyphs("|", bold)
    vertices, codes = _glyphs(text + "|", bold)
    return vertices[: -len(bar)], codes[: -len(bar)], vertices[-len(bar), 0] - bar[0, 0]


def _glyphs(text: str, bold: bool) -> tuple[np.ndarray, np.ndarray]:
    font = FontProperties(family=FONTS, weight="bold" if bold else "normal")
    vertices, codes = text_to_path.get_text_path(font, text)
    return np.array(vertices) / text_to_path.FONT_SCALE, np.array(codes, dtype=np.uint8)
