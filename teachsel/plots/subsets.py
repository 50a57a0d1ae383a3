"""Best subsets: which terms each size holds, and each criterion by size."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.least_squares.criteria import HIGHER_IS_BETTER, LABELS
from teachsel.plots import parts
from teachsel.plots.lettering import shorten, width_of, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import GOOD, GRID, HELD_OUT, MODEL
from teachsel.selection.subsets import Subsets

SIZE = (WIDTH, 380)
_MOST_ROWS = 32
_TITLES = LABELS | {"mspe": "Test MSPE"}


def scene(
    subsets: Subsets, size: tuple[int, int] = SIZE, earlier: dict[str, parts.GapScale] | None = None
) -> Scene:
    """`earlier` remembers the scales, which then only widen: samples are easier to compare."""
    engine = subsets.design.engine
    sizes = np.array([len(fit.terms) for fit in subsets.fits])
    first = np.unique(sizes, return_index=True)[1]  # the best of each size
    grid = np.array([engine.mask(subsets.fits[i].terms) for i in first])
    # With too many terms to name, show those that the most sizes hold.
    shown = np.sort(
        np.argsort(-grid.sum(axis=0), kind="stable")[: max(_MOST_ROWS, (size[1] - 70) // 12)]
    )
    names = [name for name in ("r2", *subsets.criteria) if np.isfinite(subsets.scores[name]).any()]
    winners = {name: subsets.best(name).solution for name in names}
    gaps, scales, bests = {}, {}, {}
    for name in names:
        scores = subsets.scores[name]
        best = (np.nanmax if name in HIGHER_IS_BETTER else np.nanmin)(scores)
        if name != "mspe" and winners[name].sse:
            best = winners[name].score(name)
        gaps[name], bests[name] = parts.gaps(name, scores, best), digits.score(name, best)
        scales[name] = parts.GapScale.spanning(parts.gap_unit(name, best, engine.n), gaps[name])
        if earlier is not None:
            scales[name] = earlier[name] = scales[name].covering(earlier.get(name, scales[name]))

    def marks(included: Axes, *panels: Axes) -> None:
        x, y = np.nonzero(grid[:, shown])
        x = sizes[first][x]
        parts.boxes(included, x - 0.42, y - 0.42, x + 0.42, y + 0.42, MODEL, zorder=2)
        for axes, name in zip(panels, names, strict=True):
            y, color = scales[name].place(gaps[name]), HELD_OUT if name == "mspe" else MODEL
            parts.line(
                axes,
                sizes[first],
                y[first],
                color,
                marker="o",
                ms=4 if len(first) < 12 else 0,
                lw=1.5,
            )
            if len(first) < len(sizes):
                parts.dots(axes, sizes, y, color, ms=3, alpha=0.5)
            parts.star(axes, len(winners[name].terms), 0, size=14)
            after_title = (0.72 * (width_of(_TITLES[name], 10, bold=True) - 48), 8.5)
            value = [f"★ {bests[name]}"]
            write(axes, 0, 1, value, 0, after_title, color=GOOD, transform=axes.transAxes)

    picks = ", ".join(f"{LABELS[name]} {len(fit.terms)}" for name, fit in winners.items())
    alt = f"The terms in the best model of each size, and the criteria. Best sizes: {picks}."
    frame = (
        subsets.design.names(shown),
        len(engine.terms),
        int(sizes[0]),
        int(sizes[-1]),
        tuple(scales.items()),
    )
    return Scene(_stage, frame, marks, alt, size)


def _stage(
    figure: Figure,
    terms: tuple[str, ...],
    offered: int,
    first: int,
    last: int,
    scales: tuple[tuple[str, parts.GapScale], ...],
) -> list[Axes]:
    width, height = figure.get_size_inches() * 100
    font = min(9, 0.66 * (height - 66) / max(len(terms), 1))
    names = [shorten(term, 90, font) for term in terms]
    left, right = 12 + max(map(width_of, names), default=0) * font / 9, width * 0.37
    included = parts.panel(figure, (left, 24, right, -42), xlabel="Number of terms")
    title = (
        "Terms in the best model" if len(terms) == offered else f"The {len(terms)} most used terms"
    )
    included.set_title(title, x=(6 - left) / (right - left))
    parts.size_axis(included, first, last)
    included.set(ylim=(max(len(terms), 1) - 0.5, -0.5), yticks=[])
    included.spines["left"].set_visible(False)
    x, y = np.meshgrid(np.arange(first, last + 1), np.arange(len(terms)))
    parts.boxes(included, x - 0.42, y - 0.42, x + 0.42, y + 0.42, GRID)
    write(
        included,
        0,
        range(len(terms)),
        names,
        1,
        (-3, 0),
        font,
        transform=included.get_yaxis_transform(),
    )

    panels = []
    across, down = (width - right - 8) / 2, (height - 18) / 3
    for i, (name, scale) in enumerate(scales):
        x0, y0 = right + 8 + across * (i % 2), down * (i // 2)
        xlabel = "Number of terms" if i >= len(scales) - 2 and i >= 4 else ""
        box = (x0 + 62, y0 + 24, x0 + across - 6, y0 + down - 24)
        axes = parts.panel(figure, box, xlabel=xlabel)
        axes.set_title(_TITLES[name], x=-56 / (across - 68))
        parts.size_axis(axes, first, last)
        scale.stage(axes, name, margin=0.14)
        panels.append(axes)
    return [included, *panels]
