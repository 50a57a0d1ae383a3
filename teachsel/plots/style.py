"""One palette and one look. Each colour has one meaning, and never carries it alone."""

from typing import Any

from matplotlib import font_manager

INK = "#1c2330"
FAINT = "#5b6472"  # secondary text
OTHER = "#b4bbc6"  # other candidates, and context
GRID = "#e6e9ee"
MODEL = "#0a68b4"  # the model in hand, and the rows that it was trained on
MODEL_MEDIUM = "#6aa6d8"  # for thin lines and bars, which MODEL_LIGHT leaves too faint
MODEL_LIGHT = "#b9d7f0"
HELD_OUT = "#d97700"  # rows that the model has not seen
GOOD = "#007f5c"  # better, best or true
BAD = "#c2185b"  # worse, past a threshold or misleading
POSITIVE = "#6b4fbb"  # the sign of a correlation
NEGATIVE = "#8a6a3b"
MAGNIFIED = "#fffbe6"  # a band of one panel, and the panel that magnifies it
MAGNIFIED_EDGE = "#e0c341"

PIXELS_PER_INCH = 100
DENSITY = 2  # image pixels to a screen pixel: sharp on a high-density screen
TEXT_SIZE = 10  # points
TITLE_SIZE = 10.5
SMALLEST_TEXT = 8.5

_INSTALLED = set(font_manager.get_font_names())
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans GB", "Arial Unicode MS")
FONTS = ["DejaVu Sans", *(font for font in _OTHER_SCRIPTS if font in _INSTALLED)]

# In force only while teachsel draws.
RC: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": TEXT_SIZE,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a column's name is just a $
    "text.usetex": False,
    "figure.facecolor": "white",
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "axes.edgecolor": OTHER,
    "axes.axisbelow": True,
    "axes.labelcolor": INK,
    "axes.labelsize": TEXT_SIZE,
    "axes.labelpad": 3,
    "axes.titlesize": TITLE_SIZE,
    "axes.titleweight": "bold",
    "axes.titlelocation": "center",
    "axes.titlepad": 5,
    "axes.titley": 1.0,  # a fixed place spares matplotlib from measuring every label
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 2,
    "lines.markersize": 6,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
    "legend.fontsize": TEXT_SIZE,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0.1,
    "legend.labelspacing": 0.2,
    "legend.columnspacing": 0.7,
    "legend.handlelength": 1.4,
    "legend.handletextpad": 0.4,
}
