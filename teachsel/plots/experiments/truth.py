"""AIC tracking the Kullback-Leibler distance, and each criterion's hits and misses."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.plots import parts
from teachsel.plots.lettering import write
from teachsel.plots.scene import Scene
from teachsel.plots.style import BAD, FAINT, GOOD, GRID, INK, MODEL
from teachsel.simulate.truth import N_PREDICTORS, TRUE_SIZE, Truth


def scene(result: Truth) -> Scene:
    sizes, table = np.arange(N_PREDICTORS + 1), result.table
    twice_kl, aic, misfit, _ = result.distances.to_numpy().T

    def marks(distance: Axes, picks: Axes) -> None:
        # Models that lack a strong term are far off the top; the choice is made down here.
        parts.live_y_axis(
            distance, misfit.min() - 3, max(min(twice_kl.max(), 45), twice_kl[-1]) + 4
        )
        parts.line(distance, sizes, misfit, FAINT, ls=":")
        parts.line(distance, sizes, twice_kl, GOOD, marker="s", ms=5)
        parts.line(distance, sizes, aic, MODEL, ls="--", marker="o", ms=4)

        rows, shares = np.arange(len(table)), table.to_numpy()
        ends = shares.cumsum(axis=1)
        picks.set_ylim(len(table) - 0.5, -0.5)
        names = [parts.SHORT_LABELS.get(name, name) for name in table.index]
        write(picks, 0, rows, names, 1, (-4, 0))
        for end, share, color in zip(ends.T, shares.T, (FAINT, GOOD, BAD), strict=True):
            parts.boxes(
                picks,
                end - share,
                rows - 0.36,
                end,
                rows + 0.36,
                color,
                edgecolors="white",
                linewidths=1.5,
            )
            wide = share > 0.135
            texts = [digits.percent(each) for each in share[wide]]
            write(
                picks, (end - share / 2)[wide], rows[wide], texts, color="white", bold=color == GOOD
            )

    alt = f"Distance from the truth by model size, and each criterion's picks. {result.finding}"
    return Scene(_stage, (len(result.choices),), marks, alt)


def _stage(figure: Figure, samples: int) -> list[Axes]:
    distance = parts.panel(
        figure,
        (54, 24, 335, -58),
        "Distance from the truth",
        "Number of terms",
        "Mean, on AIC's scale",
        36,
    )
    distance.set_yticks([])
    parts.size_axis(distance, 0, N_PREDICTORS)
    up = distance.get_xaxis_transform()
    parts.boxes(distance, TRUE_SIZE - 0.3, 0, TRUE_SIZE + 0.3, 1, GRID, transform=up)
    write(distance, TRUE_SIZE, 0.04, ["true size"], color=INK, transform=up)
    entries = [("■ 2 × Kullback-Leibler", GOOD), ("● AIC", MODEL), ("┈ −2 log L", FAINT)]
    parts.key(distance, entries, 49, -30)
    picks = parts.panel(
        figure, (410, 24, -20, -58), "What each criterion picks", f"Share of {samples:,} samples"
    )
    parts.share_axis(picks)
    parts.key(picks, [("◀ too small", FAINT), ("■ right", GOOD), ("too large ▶", BAD)], 49, 10)
    return [distance, picks]
