"""The cloud of estimates stretches while the predictions hold still."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel.plots import parts
from teachsel.plots.lettering import write
from teachsel.plots.scene import Scene
from teachsel.plots.style import FAINT, GOOD, INK, MODEL, OTHER
from teachsel.simulate.collinearity import Collinearity


def scene(result: Collinearity) -> Scene:
    plain, correlated = parts.thinned(result.outcomes).transpose(1, 2, 0)
    reach = max(2.0, float(np.ceil(2.5 * result.table.to_numpy().max())))

    def marks(cloud: Axes, spread: Axes) -> None:
        parts.dots(cloud, correlated[0], correlated[1], MODEL, ms=3.5, alpha=0.55)
        parts.dots(cloud, plain[0], plain[1], OTHER, "s", ms=2.5, alpha=0.7)
        parts.star(cloud, 1, 1, size=12)
        jitter = np.random.RandomState(0).uniform(-0.28, 0.28, plain.shape[1])
        for row, errors in ((1, plain[0] - 1), (4, plain[2])):
            parts.dots(spread, errors, row + jitter, OTHER, "s", ms=2.5, alpha=0.7)
        for row, errors in ((2, correlated[0] - 1), (5, correlated[2])):
            parts.dots(spread, errors, row + jitter, MODEL, ms=3, alpha=0.5)
        write(
            spread, -reach, [1, 2, 4, 5], ["r = 0", f"r = {result.correlation:g}"] * 2, 1, (-4, 0)
        )

    alt = f"Estimates and prediction errors, with and without correlation. {result.finding}"
    return Scene(_stage, (reach,), marks, alt)


def _stage(figure: Figure, reach: float) -> list[Axes]:
    cloud = parts.panel(figure, (50, 24, 298, -58), "Each sample's two slopes", "b1", "b2", 32)
    cloud.set(xlim=(1 - reach, 1 + reach), ylim=(1 - reach, 1 + reach))
    cloud.locator_params(nbins=4, integer=True)
    parts.key(
        cloud, [("● correlated", MODEL), ("■ uncorrelated", FAINT), ("★ truth", GOOD)], 49, -15
    )
    spread = parts.panel(
        figure, (400, 24, -12, -58), "How far off is each sample?", "Estimate − truth"
    )
    spread.set(xlim=(-reach, reach), ylim=(5.6, -0.3), yticks=[])
    spread.locator_params(axis="x", nbins=4, integer=True)
    parts.segments(spread, 0, [0.6, 3.6], 0, [2.4, 5.4], GOOD, lw=1)
    write(
        spread, 0, [0.2, 3.2], ["The slope b1", "A new case's predicted mean"], color=INK, size=10
    )
    return [cloud, spread]
