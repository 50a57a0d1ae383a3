"""R² climbs, held-out error grows, and some criteria are fooled."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel.plots import parts
from teachsel.plots.scene import Scene
from teachsel.plots.style import BAD, FAINT, HELD_OUT, MODEL
from teachsel.simulate.noise import Noise


def scene(result: Noise) -> Scene:
    scores = result.table
    x = np.arange(len(scores["r2"]))

    def marks(fit: Axes, error: Axes, fooled: Axes) -> None:
        parts.live_y_axis(error, 0, 1.08 * max(scores["mspe"].max(), scores["train_mse"].max()))
        for axes, name, color, style in (
            (fit, "r2", MODEL, "-"),
            (fit, "adj_r2", FAINT, "--"),
            (error, "train_mse", MODEL, "--"),
            (error, "mspe", HELD_OUT, "-"),
        ):
            parts.line(axes, x, scores[name], color, ls=style, marker="o", markevery=[-1])
        names = [parts.SHORT_LABELS.get(name, name) for name in result.fooled.index]
        parts.share_bars(fooled, names, result.fooled, BAD)

    alt = f"R², and training and held-out error, as useless predictors are added. {result.finding}"
    return Scene(
        _stage, (min(max(result.n - 3, len(x)), max(40, len(x))), len(result.choices)), marks, alt
    )


def _stage(figure: Figure, most: int, samples: int) -> list[Axes]:
    fit = parts.panel(figure, (42, 24, 205, -58), "Fit, one sample", "Useless predictors")
    fit.set(ylim=(-0.5, 1.03), yticks=[-0.5, 0, 0.5, 1])
    fit.grid(True, axis="y")
    parts.key(fit, [("━ R²", MODEL), ("┅ adjusted R²", FAINT)], 49)
    error = parts.panel(figure, (268, 24, 445, -58), "Mean squared error", "Useless predictors")
    error.set_yticks([])
    parts.key(error, [("━ held out", HELD_OUT), ("┅ training", MODEL)], 49)
    for axes in (fit, error):
        parts.size_axis(axes, 0, most)
    fooled = parts.panel(
        figure,
        (520, 24, -48, -58),
        "Who is fooled?",
        f"Share of {samples:,} samples\nthat keep some noise",
    )
    parts.share_axis(fooled)
    return [fit, error, fooled]
