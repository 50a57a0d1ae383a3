"""One palette and one look. Each colour has one meaning, and never carries it alone."""

from typing import Any

from matplotlib import font_manager

INK = "#1c2330"
FAINT = "#5b6472"  # secondary text
OTHER = "#b4bbc6"  # other candidates, and context
GRID = "#e6e9ee"
MODEL = "#0a68b4"  # the model in hand, and the rows that it was trained on
MODEL_LIGHT = "#b9d7f0"
HELD_OUT = "#d97700"  # rows that the model has not seen
GOOD = "#007f5c"  # better, best or true
BAD = "#c2185b"  # worse, past a threshold or misleading
POSITIVE, NEGATIVE = "#6b4fbb", "#8a6a3b"  # the sign of a correlation

_INSTALLED = set(font_manager.get_font_names())
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans GB", "Arial Unicode MS")
FONTS = ["DejaVu Sans", *(font for font in _OTHER_SCRIPTS if font in _INSTALLED)]

# In force only while teachsel draws.
RC: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a column's name is just a $
    "text.usetex": False,
    "figure.facecolor": "white",
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "axes.facecolor": "white",
    "axes.edgecolor": OTHER,
    "axes.grid": False,
    "axes.axisbelow": True,
    "axes.labelcolor": INK,
    "axes.labelsize": 9.5,
    "axes.labelpad": 3,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titlepad": 5,
    "axes.titley": 1.0,  # a fixed place spares matplotlib from measuring every label
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": GRID,
    "lines.linewidth": 2,
    "lines.markersize": 6,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {
            "labelsize": 9,
            "color": OTHER,
            "labelcolor": INK,
            "major.size": 3,
            "major.pad": 2,
        }.items()
    },
}
