"""How often each term is chosen, and the terms of the most common models."""

import numpy as np

from teachsel.plots import marks, names, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import HALF_BAR, Boxes, Dots, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import BAD, GRID, MODEL, OTHER
from teachsel.simulate.stability import Stability

HEIGHT = 365
_AROUND_THE_ROWS = 90  # pixels for a panel's title, axis and legend
_ROW_HEIGHT = 16
_MOST_ROWS = 80
_MOST_MODELS = 5


def picture(result: Stability, height: int | None = None) -> Picture:
    """Without a `height`, the picture grows to have room for the terms."""
    if height is None:
        height = max(HEIGHT, _AROUND_THE_ROWS + _ROW_HEIGHT * min(len(result.names), _MOST_ROWS))
    room = height - _AROUND_THE_ROWS
    shares = result.chosen.mean(axis=0)
    noise = len(shares) - 1
    most_chosen = np.argsort(-shares[:noise], kind="stable")[: names.most_rows(room) - 1]
    # In the formula's order, so that the rows stay in their places from one draw to the next.
    shown = [*sorted(most_chosen), noise]
    terms = [result.names[term] for term in shown]
    labels, size = names.fit_rows(terms, room)

    above_noise = result.above_noise
    colors = [MODEL if term in above_noise else OTHER for term in terms[:-1]]

    title = "How often each term is chosen"
    if len(shown) < len(shares):
        title = f"The top {len(most_chosen)} of {noise} terms"
    panels = [
        _terms(shares[shown], colors, title, scales.rows(labels, size)),
        _models(result, terms[:-1], scales.rows([*labels[:-1], ""], size)),
    ]
    alt = f"The terms that bootstrap samples choose. {result.finding} {result.most_common}"
    return Picture(panels, alt, (WIDTH, height))


def _terms(shares: np.ndarray, colors: list[str], title: str, y: Scale) -> Panel:
    """The last of `shares` is the noise column's."""

    def draw(area: Area) -> Marks:
        yield marks.bars(shares, [*colors, BAD])
        yield marks.vertical(area, shares[-1], BAD, style="--", width=1.5)

    legend = (Key("Clearly above noise", MODEL, "s"), Key("Noise", BAD, line="--"))
    return Panel("terms", title, scales.share("Share of the samples"), y, draw, legend)


def _models(result: Stability, terms: list[str], y: Scale) -> Panel:
    models = result.counts[:_MOST_MODELS]
    has_term = np.array([[term in model for model, _ in models] for term in terms])

    def draw(area: Area) -> Marks:
        places = np.arange(len(models))
        yield Boxes(places - HALF_BAR, -0.5, places + HALF_BAR, len(terms) - 0.5, GRID)
        rows, columns = np.nonzero(has_term.reshape(len(terms), len(models)))
        yield Dots(columns, rows, MODEL, size=7)

    counts = [f"{count:,}" for _, count in models]
    x = scales.columns(counts, label="Times chosen")
    legend = (Key("The model has this term", MODEL, "o"),)
    title = "Most common models" if counts[0] != "1" else "Some of the models"
    if len(terms) < len(result.names) - 1:
        title += ", in part"
    return Panel("models", title, x, y, draw, legend)
