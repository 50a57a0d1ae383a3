"""The response against each predictor."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel.design.design import Design
from teachsel.design.formula import Factor
from teachsel.errors import InputError, listed
from teachsel.plots import parts
from teachsel.plots.lettering import shorten, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import MODEL

MAX_PANELS = 100


def scatter(formula: str, data: pd.DataFrame) -> Figure:
    """A panel for each predictor, with the response on a shared scale.

    >>> import teachsel as ts
    >>> len(ts.scatter("WP ~ .", ts.load("baseball")).axes)
    6
    """
    design = Design(formula, data)
    count = len(predictors(design))
    if not 0 < count <= MAX_PANELS:
        raise InputError(f"A scatter plot takes 1 to {MAX_PANELS} predictors, not {count}.")
    across = _across(count)
    return scene(
        design, (WIDTH + 50 * (across > 3) * across, 175 * math.ceil(count / across) + 10)
    ).figure()


def predictors(design: Design) -> list[Factor]:
    return list(dict.fromkeys(f for term in design.formula.terms for f in term.factors))


def scene(design: Design, size: tuple[int, int], most: int = MAX_PANELS) -> Scene:
    factors = predictors(design)[:most]
    alt = f"{design.response} against {listed(factor.name for factor in factors)}."
    return Scene(_stage, (design, tuple(factors)), lambda *_: None, alt, size)


def _across(count: int) -> int:
    return max(count, 2) if count < 4 else 2 if count == 4 else 3 if count < 10 else 4


def _stage(figure: Figure, design: Design, factors: tuple[Factor, ...]) -> list[Axes]:
    rows = parts.thinned(np.arange(design.engine.n))
    data, y = design.data.take(rows), design.engine.y[rows]
    columns, across = design.coding.read(data, factors), _across(len(factors))
    width, height = (figure.get_size_inches() * 100 - (62, 6)) / (
        across,
        math.ceil(len(factors) / across) or 1,
    )
    panels = []
    for i, factor in enumerate(factors):
        left, top = 62 + width * (i % across), 6 + height * (i // across)
        ylabel = "" if i % across else shorten(design.response, height - 45)
        box = (left, top, left + width - 16, top + height - 44)
        axes = parts.panel(figure, box, "", shorten(factor.name, width - 25), ylabel, 44)
        axes.set(xticks=[], yticks=[])
        values = design.coding.evaluate(factor, columns, data.index)
        if isinstance(values, pd.Categorical):
            x = values.codes + np.random.RandomState(0).uniform(-0.15, 0.15, len(y))
            ticks = np.arange(0, len(values.categories), -(-len(values.categories) // 5))
            names = [shorten(values.categories[t], (width - 24) / len(ticks)) for t in ticks]
        else:
            x = values[:, 0] if values.shape[1] == 1 else np.asarray(columns[factor.columns[0][1]])
            two = len(distinct := np.unique(x)) <= 2
            ticks = distinct if two else np.array(parts.round_numbers(x.min(), x.max(), 4))
            names = [parts.brief(tick) for tick in ticks.tolist()]
        pad = 0.08 * np.ptp(x) or 1
        axes.set_xlim(x.min() - pad, x.max() + pad)
        parts.live_y_axis(
            axes, y.min() - 0.06 * np.ptp(y), y.max() + 0.06 * np.ptp(y), bool(ylabel)
        )
        write(axes, ticks, 0, names, shift=(0, -8), transform=axes.get_xaxis_transform())
        few = len(y) < 100
        parts.dots(axes, x, y, MODEL, ms=6 if few else 3, alpha=0.9 if few else 0.35)
        panels.append(axes)
    return panels
