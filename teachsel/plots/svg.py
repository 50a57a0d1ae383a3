"""Marks as SVG, which a browser draws at any size.

Each element slows the page a little, so many dots or boxes of one colour share a path.
"""

from collections.abc import Iterator
from functools import cache
from html import escape

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path

from teachsel.plots.area import Area
from teachsel.plots.marks import Boxes, Dots, Label, Line, LineStyle, Mark, Marker, Polygon
from teachsel.plots.names import PIXELS_PER_POINT, line_height
from teachsel.plots.style import FAINT, INK, TEXT_SIZE
from teachsel.right_to_left import isolated

_DASHES = {"--": (3.7, 1.6), ":": (1, 1.65)}  # ink and gap, in line widths, as in matplotlib
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_SHARE_ABOVE = {"top": 0, "center": 0.5, "bottom": 1}  # of the words, from the given place
_BASELINE = 0.78  # of a line's height, from its top
_PALE_BACKGROUND = 'stroke="white" stroke-opacity="0.75" stroke-width="4" paint-order="stroke"'
_LEADER_GAP = 5  # pixels between a dot and the line to its name
_FAR = 1e6  # pixels: a browser may drop a path that goes much further
_LAYERS = 6  # See-through dots darken each other only if they are in different paths.
_DOTS_IN_A_STRIP = 300


def element(mark: Mark, area: Area) -> str:
    match mark:
        case Line():
            steps = _joined(area.pixels(mark.x, mark.y))
            return line(steps, mark.color, mark.width, mark.style, mark.alpha)
        case Dots():
            return dots(area.pixels(mark.x, mark.y), mark)
        case Polygon():
            steps = _joined(area.pixels(mark.x, mark.y))
            return _path(steps and f"{steps}z", _fill(mark.color, mark, mark.alpha))
        case Boxes():
            return _boxes(mark, area)
        case Label():
            return _label(mark, area)


def line(steps: str, color: str, width: float, style: LineStyle = "-", alpha: float = 1) -> str:
    """`steps` is path data, such as "M0 0H10" for a level line of 10 pixels."""
    if style == "none":
        return ""
    look = f'fill="none" {_stroke(color, width, alpha)}'
    if style in _DASHES:
        ink, gap = (length * width * PIXELS_PER_POINT for length in _DASHES[style])
        look += f' stroke-dasharray="{ink:.1f} {gap:.1f}"'
    return _path(steps, look)


def dots(points: np.ndarray, look: Dots) -> str:
    points = points[(np.abs(points) < _FAR).all(axis=1)]
    if look.marker == "o" and not look.edge_width:
        # A line of no length with round ends is a circle, in a third of the text.
        outline = "h0"
        style = f'{_stroke(look.color, look.size, look.alpha)} stroke-linecap="round"'
    else:
        outline = _outline(look.marker, look.size)
        style = _fill(look.color, look, look.alpha)
    steps = (_for_each_row("M{:.1f} {:.1f}" + outline, group) for group in _groups(points, look))
    return f"<g {style}>{''.join(map(_path, steps))}</g>"


def text(
    words: str,
    x: float,
    y: float,
    align: tuple[str, str],
    size: float = TEXT_SIZE,
    color: str = INK,
    bold: bool = False,
) -> str:
    """`align` names the side of the words that is at x, and the side that is at y."""
    horizontal, vertical = align
    top = y - _SHARE_ABOVE[vertical] * line_height(words, size)
    spacing = line_height("A", size)
    look = (
        f'text-anchor="{_ANCHORS[horizontal]}" font-size="{size * PIXELS_PER_POINT:.1f}" '
        f'font-weight="{"bold" if bold else "normal"}" fill="{color}"'
    )
    elements = []
    for row, part in enumerate(words.splitlines()):
        baseline = top + (row + _BASELINE) * spacing
        shown = isolated(escape(part), "tspan")
        elements.append(f'<text x="{x:.1f}" y="{baseline:.1f}" {look}>{shown}</text>')
    return "".join(elements)


def turned(elements: str, x: float, y: float) -> str:
    """Turn the elements about (x, y), so that words run up the page."""
    return f'<g transform="rotate(-90 {x:.1f} {y:.1f})">{elements}</g>'


def _groups(points: np.ndarray, look: Dots) -> Iterator[np.ndarray]:
    """The dots of each path. A browser is slow to fill a path that is both wide and crowded."""
    points = points[points[:, 0].argsort()]
    n_layers = _LAYERS if look.alpha < 1 else 1
    for first in range(0, len(points), _DOTS_IN_A_STRIP):
        strip = points[first : first + _DOTS_IN_A_STRIP]
        yield from (strip[layer::n_layers] for layer in range(min(n_layers, len(strip))))


def _boxes(boxes: Boxes, area: Area) -> str:
    left, bottom, right, top = boxes.sides().T
    left, right = area.across([left, right])
    bottom, top = area.down([bottom, top])
    corners = np.column_stack([left, bottom, right, top, left]).clip(-_FAR, _FAR)
    colors = np.broadcast_to(boxes.color, len(corners))
    is_shown = ~np.isnan(corners).any(axis=1)
    template = "M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z"
    paths = []
    for color in dict.fromkeys(colors.tolist()):
        steps = _for_each_row(template, corners[is_shown & (colors == color)])
        paths.append(_path(steps, _fill(color, boxes)))
    return "".join(paths)


def _label(label: Label, area: Area) -> str:
    x = float(area.across(label.x))
    y = float(area.down(label.y))
    across, up = (points * PIXELS_PER_POINT for points in label.offset)
    align = (label.horizontal_alignment, label.vertical_alignment)
    words = text(label.text, x + across, y - up, align, label.size, label.color, label.bold)
    if label.among_dots:
        words = f"<g {_PALE_BACKGROUND}>{words}</g>"
    if label.has_leader:
        gap = _LEADER_GAP / np.hypot(across, up)
        ends = np.array([x, y]) + np.outer([gap, 1], [across, -up])
        words += line(_joined(ends), FAINT, 0.7)
    return words


def _path(steps: str, look: str = "") -> str:
    return f'<path d="{steps}" {look}/>'


def _stroke(color: str, width: float, alpha: float = 1) -> str:
    pixels = width * PIXELS_PER_POINT
    return f'stroke="{color}" stroke-width="{pixels:.2f}" stroke-opacity="{alpha}"'


def _fill(color: str, mark: Dots | Boxes | Polygon, alpha: float = 1) -> str:
    edge = _stroke(mark.edge or color, mark.edge_width) if mark.edge_width else ""
    return f'fill="{color}" fill-opacity="{alpha}" {edge}'


def _joined(points: np.ndarray) -> str:
    """Path data that moves to a point after a gap, and draws a line to any other."""
    is_shown = np.isfinite(points).all(axis=1)
    follows_a_point = np.concatenate([[False], is_shown])[:-1]
    steps = np.where(follows_a_point[is_shown], "L{:.1f} {:.1f}", "M{:.1f} {:.1f}")
    return "".join(steps.tolist()).format(*points[is_shown].clip(-_FAR, _FAR).ravel().tolist())


def _for_each_row(template: str, rows: np.ndarray) -> str:
    return (template * len(rows)).format(*rows.ravel().tolist())


@cache
def _outline(marker: Marker, size: float) -> str:
    """Path data for one marker, from its centre."""
    size *= PIXELS_PER_POINT
    if marker == "o":
        radius = round(size / 2, 1)
        half_circle = f"a{radius} {radius} 0 1 0"
        return f"m{-radius} 0{half_circle} {2 * radius} 0{half_circle} {-2 * radius} 0"
    shape = MarkerStyle(marker)
    path = shape.get_path().transformed(shape.get_transform())
    steps = []
    last = np.zeros(2)
    for corner, code in path.iter_segments(simplify=False):
        if code == Path.CLOSEPOLY:
            steps.append("z")
            continue
        corner = np.round(corner * [size, -size], 1)  # SVG's y runs down the page.
        across, down = corner - last
        steps.append(f"{'m' if code == Path.MOVETO else 'l'}{across:.1f} {down:.1f}")
        last = corner
    return "".join(steps)
