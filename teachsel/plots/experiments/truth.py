"""How often each criterion chooses the true model, and how well AIC estimates the distance."""

import numpy as np

from teachsel import digits
from teachsel.least_squares.criteria import LABELS
from teachsel.plots import magnify, marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Label, Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.style import BAD, FAINT, GOOD, INK, MODEL, OTHER
from teachsel.simulate.truth import DISTANCES, N_PREDICTORS, TRUE_SIZE, Truth

HEIGHT = 385
NAMES = {name: LABELS[name] for name in ("aic", "aicc", "bic", "cp", "adj_r2")}
NAMES["cv"] = "Leave-one-out"

_OUTCOMES = {
    "too_small": Key("Too small", OTHER, "s"),
    "right": Key("True model", GOOD, "s"),
    "too_large": Key("Too large", BAD, "s"),
}
_CURVES = {
    "twice_kl": Key("2 × Kullback-Leibler", GOOD, "s", "-"),
    "misfit": Key("−2 log L", FAINT, line=":"),
    "aic": Key("AIC", MODEL, "o", "--"),
    "aicc": Key("AICc", INK, "x", "none"),
}
_ROOM_FOR_A_NUMBER = 0.17  # the shortest bar that can hold its percentage


def picture(result: Truth) -> Picture:
    layout = [["choices", "distance"], ["choices", "distance magnified"]]
    alt = f"Each criterion's choices, and the distance from the truth by size. {result.finding}"
    panels = [_choices(result), *_distances(result)]
    return Picture(panels, alt, (WIDTH, HEIGHT), layout, height_ratios=(2, 3.6))


def _choices(result: Truth) -> Panel:
    shares = np.array([[result.shares[name][outcome] for outcome in _OUTCOMES] for name in NAMES])
    ends = shares.cumsum(axis=1)
    starts = ends - shares

    def draw(area: Area) -> Marks:
        for part, key in enumerate(_OUTCOMES.values()):
            yield marks.bars(
                ends[:, part], key.color, starts[:, part], edge="white", edge_width=1.5
            )
        for row, (too_small, right, _) in enumerate(shares):
            if right >= _ROOM_FOR_A_NUMBER:
                yield Label(
                    too_small + right / 2, row, digits.percent(right), (0, 0), color="white"
                )

    candidates = "nested models" if result.search == "nested" else "all subsets"
    x = scales.share(f"Share of {len(result.choices):,} samples")
    y = scales.rows(list(NAMES.values()))
    return Panel("choices", f"Choice among {candidates}", x, y, draw, tuple(_OUTCOMES.values()))


def _distances(result: Truth) -> tuple[Panel, Panel]:
    distances = dict(zip(DISTANCES, result.distances.to_numpy().T, strict=True))

    def draw(area: Area) -> Marks:
        for name, key in _CURVES.items():
            values = distances[name]
            sizes = np.arange(len(values))
            if key.line != "none":
                yield Line(sizes, values, key.color, style=key.line)
            if key.marker != "none":
                yield Dots(sizes, values, key.color, key.marker, size=5, edge_width=1)

    sizes = "Number of terms" if result.search == "nested" else "Size of the best subset"
    x = scales.whole(f"{sizes} (the truth has {TRUE_SIZE})", 0, N_PREDICTORS)
    y = scales.spanning("", *distances.values(), grid=True)
    panel = Panel("distance", "Mean distance from the truth", x, y, draw)
    # The contenders start at the true size, or earlier if the signal is weak.
    estimates = np.column_stack([distances[name] for name in ("twice_kl", "aic", "aicc")])
    first = min(TRUE_SIZE, *np.nanargmin(estimates, axis=0))
    return magnify.pair(panel, estimates[first:], legend=tuple(_CURVES.values()))
