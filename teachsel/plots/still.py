"""An explorer's picture as a PNG, which a saved notebook shows anywhere."""

import io

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from teachsel.plots.picture import Picture

_WHITE = 255


def small_png(picture: Picture) -> bytes:
    """A palette of 256 colours makes it a third of the size."""
    canvas = FigureCanvasAgg(picture.figure())
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image = image.quantize(method=Image.Quantize.FASTOCTREE)
    # The palette's white is an average of all the palest pixels, and would look grey.
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    palette[palette.sum(axis=1).argmax()] = _WHITE
    image.putpalette(palette.ravel().tolist())
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
