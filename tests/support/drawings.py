"""Read what an explorer's live SVG shows."""

import re
from functools import cache
from xml.etree import ElementTree

import numpy as np
from clicking import page
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox


def drawing(explorer):
    return re.search("<svg.*</svg>", page(explorer), re.DOTALL).group()


def halves(svg):
    return list(ElementTree.fromstring(f"<both>{svg}</both>"))


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def placed(element, transform=None):
    """Each element under this one, with the transform from its own places to the picture's."""
    own = element.get("transform", "")
    if own.startswith("translate"):
        transform = Affine2D().translate(*numbers(own)) + transform
    elif own.startswith("rotate"):
        degrees, x, y = numbers(own)
        transform = Affine2D().rotate_deg_around(x, y, degrees) + transform
    transform = transform or Affine2D()
    yield element, transform
    for child in element:
        yield from placed(child, transform)


def text_boxes(half):
    """Each piece of text, and the box that its ink takes."""
    for element, transform in placed(half):
        if element.tag == "text" and element.text:
            look = float(element.get("font-size")), element.get("font-weight")
            width, height, descent = _extent(element.text, *look)
            before = {"start": 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
            left = float(element.get("x")) - before * width
            bottom = float(element.get("y")) + descent
            corners = transform.transform([(left, bottom - height), (left + width, bottom)])
            yield element.text, Bbox(np.sort(corners, axis=0))


def cut_text(svg):
    """The words that pass the edge of their half of the picture."""
    cut = []
    for half in halves(svg):
        edge = Bbox.from_bounds(*numbers(half.get("viewBox")))
        for words, box in text_boxes(half):
            if not (edge.contains(*box.min) and edge.contains(*box.max)):
                cut.append(words)
    return cut


@cache
def _extent(words, size, weight):
    font = FontProperties(family="DejaVu Sans", size=size, weight=weight)
    return text_to_path.get_text_width_height_descent(words, font, ismath=False)
