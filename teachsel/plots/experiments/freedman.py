"""Intervals after screening, and how often they cover the truth."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel.plots import parts
from teachsel.plots.lettering import write
from teachsel.plots.scene import Scene
from teachsel.plots.style import BAD, FAINT, GOOD, INK, MODEL
from teachsel.simulate.freedman import Freedman, misses_zero

_SHOWN = 30  # intervals


def scene(result: Freedman) -> Scene:
    shown = [result.tallies[method].examples for method in ("same data", "split")]
    reach = 1.05 * max(np.abs(intervals).max(initial=0.1) for intervals in shown)

    def marks(same: Axes, split: Axes, coverage: Axes) -> None:
        for axes, intervals in zip((same, split), shown, strict=True):
            axes.set(xlim=(-reach, reach), ylim=(_SHOWN, -1))
            rows, missed = np.arange(len(intervals)), misses_zero(intervals)
            for which, color, marker in ((~missed, MODEL, "o"), (missed, BAD, "X")):
                low, high = intervals[which].T
                parts.segments(axes, low, rows[which], high, rows[which], color, lw=1.5)
                parts.dots(
                    axes, (low + high) / 2, rows[which], color, marker, ms=4 if marker == "o" else 7
                )
            parts.line(axes, [0, 0], [-1, _SHOWN], GOOD, lw=1.5)
        shares = result.table["coverage"]
        colors = np.where(shares < 0.9, BAD, MODEL).tolist()
        parts.share_bars(coverage, ["No selection", "Same data", "Split"], shares, colors)
        parts.line(coverage, [0.95, 0.95], [-0.5, 2.5], INK, ls="--", lw=1.2)

    alt = f"95% intervals after screening, on the same data and after a split. {result.finding}"
    return Scene(_stage, (), marks, alt)


def _stage(figure: Figure) -> list[Axes]:
    panels = []
    for left, title in ((8, "Refit on same data"), (204, "Refit on other half")):
        axes = parts.panel(
            figure, (left, 24, left + 172, -58), title, f"The first {_SHOWN} intervals"
        )
        axes.set(yticks=[], xticks=[])
        axes.spines["left"].set_visible(False)
        write(axes, 0.5, 0, ["true slope: 0"], shift=(0, -8), color=GOOD, transform=axes.transAxes)
        panels.append(axes)
    parts.key(
        panels[0], [("● covers the truth", MODEL), ("✖ misses it: “significant”", BAD)], 49, 20
    )
    coverage = parts.panel(figure, (486, 24, -48, -58), "Coverage", "Share of all intervals")
    parts.share_axis(coverage)
    parts.key(coverage, [("┆ the promised 95%", FAINT)], 49, 15)
    return [*panels, coverage]
