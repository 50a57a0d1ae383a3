"""The skill that each way of validating reports, on pure noise."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.plots import parts
from teachsel.plots.lettering import write
from teachsel.plots.scene import Scene
from teachsel.plots.style import BAD, FAINT, GOOD, HELD_OUT, INK
from teachsel.simulate.leakage import Leakage

_ROWS = ("Select, then\ncross-validate", "Select inside\neach fold", "Fresh data")


def scene(result: Leakage) -> Scene:
    skill = 1 - result.mspe
    lowest = min(-1.5, float(np.floor(2 * np.quantile(skill, 0.01)) / 2))

    def marks(axes: Axes) -> None:
        shown = parts.thinned(skill)
        jitter = np.random.RandomState(0).uniform(-0.18, 0.18, len(shown))
        for row, color in enumerate((BAD, HELD_OUT, GOOD)):
            parts.dots(
                axes,
                np.maximum(shown[:, row], lowest),
                row + jitter,
                color,
                alpha=0.6,
                clip_on=False,
            )
        means, rows = skill.mean(axis=0), np.arange(3)
        parts.segments(axes, means, rows - 0.26, means, rows + 0.26, INK, lw=3)
        write(
            axes,
            means,
            rows - 0.37,
            [digits.fixed(m, 2, sign=True) for m in means],
            size=10,
            bold=True,
        )

    alt = f"The skill reported in each sample by three ways of validating. {result.finding}"
    return Scene(_stage, (lowest,), marks, alt)


def _stage(figure: Figure, lowest: float) -> list[Axes]:
    axes = parts.panel(figure, (112, 44, -16, -58), "", "Skill: 1 − MSPE / variance of y")
    axes.set_title("How much of pure noise can we predict?", pad=19)
    axes.set(xlim=(lowest, 1), ylim=(2.4, -0.55))
    axes.set_yticks(range(3), _ROWS)
    parts.boxes(axes, 0, -0.55, 1, 2.4, BAD, alpha=0.07)
    parts.line(axes, [0, 0], [-0.55, 2.4], INK, ls="--", lw=1.2)
    write(axes, 0, -0.55, ["← worse than guessing the mean"], 1, (-5, 7), color=FAINT)
    write(axes, 0, -0.55, ["impossible skill →"], 0, (5, 7), color=BAD)
    parts.key(axes, [("● one sample", FAINT), ("┃ their mean", INK)], 49)
    return [axes]
