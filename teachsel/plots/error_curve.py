"""Held-out error by model, with the minimum and the one-standard-error choice."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel.plots import parts
from teachsel.plots.lettering import shorten, write
from teachsel.plots.scene import Scene
from teachsel.plots.style import GOOD, HELD_OUT, MODEL
from teachsel.validation.error_curve import ErrorCurve


def scene(curve: ErrorCurve) -> Scene:
    mspe, se, train = curve.table[["mspe", "se", "train_mse"]].fillna(0).to_numpy().T
    by_size = curve.index.name == "size"
    x = curve.index.to_numpy() if by_size else np.arange(1, len(mspe) + 1)
    best, choice = curve.models.index(curve.minimum), curve.models.index(curve.one_se)
    reach = max(2.2 * se[best], 0.02 * mspe[best]) or 1.0
    close_up = (max(mspe[best] - reach, 0), mspe[best] + 1.6 * reach)
    listing = (
        [] if by_size else [f"{i}: {shorten(name, 600)}" for i, name in enumerate(curve.index, 1)]
    )
    below = 62 + 17 * len(listing)

    def stage(figure: Figure) -> list[Axes]:
        xlabel = "Number of terms" if by_size else "Model"
        whole = parts.panel(
            figure, (80, 24, 330, -below), "All models", xlabel, "Mean squared error", 62
        )
        near = parts.panel(figure, (415, 24, -8, -below), "Near the minimum", xlabel)
        entries = [("◆ held out ± 1 SE", HELD_OUT), ("● training", MODEL), ("★ minimum", GOOD)]
        parts.key(whole, [*entries, ("□ one-SE choice", GOOD), ("┅ minimum + 1 SE", GOOD)], 49, -20)
        for row, text in enumerate(listing):
            write(whole, 0, 0, [text], 0, (-14, -49 - 12.2 * row), transform=whole.transAxes)
        return [whole, near]

    def marks(whole: Axes, near: Axes) -> None:
        style = "-" if by_size else "none"
        for axes, limits in ((whole, (0, 1.05 * (mspe + se).max() or 1.0)), (near, close_up)):
            parts.size_axis(axes, int(x[0]), int(x[-1]))
            axes.set_yticks([])
            parts.live_y_axis(axes, *limits)
            size = 5 if len(x) < 15 else 3
            parts.segments(axes, x, mspe - se, x, mspe + se, HELD_OUT, lw=1)
            parts.line(axes, x, train, MODEL, marker="o", ls=style, ms=size, lw=1.3)
            parts.line(axes, x, mspe, HELD_OUT, marker="D", ls=style, ms=size)
            parts.line(axes, axes.get_xlim(), [mspe[best] + se[best]] * 2, GOOD, ls="--", lw=1)
            beyond = x[mspe > limits[1]]
            parts.dots(axes, beyond, [limits[1]] * len(beyond), HELD_OUT, "^", clip_on=False)
            parts.star(axes, x[best], mspe[best])
            parts.dots(axes, x[choice], mspe[choice], GOOD, "s", ms=14, fillstyle="none", mew=1.8)

    alt = (
        f"Held-out and training error of each model. The minimum is {curve.minimum.formula}; "
        f"the one-standard-error choice is {curve.one_se.formula}."
    )
    return Scene(stage, (), marks, alt, (690, 272 + below))
