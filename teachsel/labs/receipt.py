"""What a lab shows below a cell. These outputs are all that marking reads; see docs/labs.md."""

import base64
import html
import io
import sys
from dataclasses import dataclass

import numpy as np

from teachsel.errors import InputError

FORMAT = 1  # of masters, draws and recorded answers
MIME = "application/vnd.teachsel.answers+json"
GOOD = "✓"
BAD = "✗"
WAITING = "○"
LONGEST_FIGURE = 3_000_000  # characters of base64, which is about 2 MB
_COLOURS = {GOOD: "#009e73", BAD: "#d55e00", WAITING: "#8a8a8a"}


@dataclass(repr=False)
class Receipt:
    """Lines for the student, each starting with its symbol, and the same answers as data."""

    lines: list[str]
    record: dict[str, object]

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        rows = []
        for line in self.lines:
            style = f"border-left:4px solid {_COLOURS[line[0]]};padding:3px 10px;font-size:14px"
            rows.append(f'<div style="{style}">{html.escape(line)}</div>')
        # The classes stop MathJax from reading dollar signs as formulas.
        page = f'<div class="tex2jax_ignore mathjax_ignore">{"".join(rows)}</div>'
        return {"text/html": page, MIME: self.record}


@dataclass(repr=False)
class FigureReceipt:
    """A handed-in figure: an ordinary picture, whose plain text says what it answers."""

    question: str
    student_id: str
    png: str

    def __repr__(self) -> str:
        return f"Figure for {self.question}, ID {self.student_id}"

    def _repr_png_(self) -> str:
        return self.png


def as_png(drawing: object) -> str:
    """A matplotlib figure, or the figure that holds some axes or lines, as a PNG in base64."""
    from matplotlib.figure import Figure

    if isinstance(drawing, list | tuple | np.ndarray) and len(drawing):
        return as_png(drawing[0])
    figure = getattr(drawing, "figure", drawing)
    if not isinstance(figure, Figure) or not figure.axes:
        raise InputError("Give a matplotlib figure or its axes, such as model.plot().")
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=90, bbox_inches="tight", facecolor="white")
    png = base64.b64encode(file.getvalue()).decode()
    if len(png) > LONGEST_FIGURE:
        raise InputError("The figure is over 2 MB. Draw it with a smaller figsize.")
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close(figure)  # or the notebook would show it twice
    return png
