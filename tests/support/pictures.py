"""Read what a figure shows."""

import io

import numpy as np
from matplotlib.text import Text
from PIL import Image


def panel(figure, name):
    return next(axes for axes in figure.axes if axes.get_label() == name)


def points(axes, marker):
    return np.vstack([line.get_xydata() for line in axes.lines if line.get_marker() == marker])


def words(artist):
    return [text.get_text() for text in artist.findobj(Text) if text.get_text()]


def grey(file):
    return np.asarray(Image.open(io.BytesIO(file)).convert("L"))


def has_ink_on_its_edge(pixels):
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return edge.min() < 170
