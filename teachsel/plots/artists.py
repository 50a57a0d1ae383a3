"""Marks as ordinary matplotlib artists: one artist for each, however many values it has."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from teachsel.plots.marks import Boxes, Dots, Label, Line, Mark, Polygon
from teachsel.plots.style import FAINT

_PALE_BACKGROUND = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}
_LEADER = {"arrowstyle": "-", "color": FAINT, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 4}


def add(axes: Axes, mark: Mark) -> None:
    artist: Any
    match mark:
        case Line():
            (artist,) = axes.plot(mark.x, mark.y, color=mark.color, alpha=mark.alpha)
            artist.set(linewidth=mark.width, linestyle=mark.style, solid_capstyle="butt")
        case Dots():
            (artist,) = axes.plot(mark.x, mark.y, color=mark.color, alpha=mark.alpha)
            artist.set(linestyle="none", marker=mark.marker, markersize=mark.size)
            artist.set(markeredgecolor=mark.edge or mark.color, markeredgewidth=mark.edge_width)
        case Polygon():
            (artist,) = axes.fill(mark.x, mark.y, facecolor=mark.color, alpha=mark.alpha)
            artist.set(edgecolor=mark.edge or mark.color, linewidth=mark.edge_width)
        case Boxes():
            artist = axes.add_collection(_rectangles(mark), autolim=False)
        case Label():
            artist = axes.annotate(mark.text, (mark.x, mark.y), mark.offset, **_text_look(mark))
    artist.set(zorder=mark.zorder, clip_on=mark.clip)


def _rectangles(boxes: Boxes) -> PolyCollection:
    left, bottom, right, top = range(4)
    corners: Any = boxes.sides()[:, [[left, bottom], [right, bottom], [right, top], [left, top]]]
    edge = boxes.edge or boxes.color
    return PolyCollection(
        corners, facecolors=boxes.color, edgecolors=edge, linewidths=boxes.edge_width
    )


def _text_look(label: Label) -> dict[str, Any]:
    look: dict[str, Any] = {
        "textcoords": "offset points",
        "color": label.color,
        "size": label.size,
        "weight": "bold" if label.bold else "normal",
        "ha": label.horizontal_alignment,
        "va": label.vertical_alignment,
    }
    if label.among_dots:
        look["bbox"] = _PALE_BACKGROUND
        look["in_layout"] = False  # A long name must not make the panel smaller.
    if label.has_leader:
        start = (0 if label.horizontal_alignment == "left" else 1, 0.5)
        look["arrowprops"] = {**_LEADER, "relpos": start, "patchA": None}
    return look
