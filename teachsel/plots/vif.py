"""VIF bars against a threshold, beside the correlation matrix."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.errors import listed
from teachsel.linear.vif import Inflation, term_correlations
from teachsel.plots import parts
from teachsel.plots.lettering import shorten, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import BAD, FAINT, GRID, INK, MODEL, NEGATIVE, POSITIVE

SIZE = (WIDTH, 366)
_MOST_ROWS = 30


def scene(
    inflation: Inflation, threshold: float = 5, chosen: str | None = None, largest: float = 1
) -> Scene:
    """The scale has room for `largest`, so that it can stay put while terms come and go."""
    vifs, terms = inflation.values["adjusted"], inflation.model.terms
    ticks = (1, 2, 5, 10, 20) if max(largest, threshold, *vifs) <= 20 else (1, 10, 100, 1000)
    shown = np.sort(np.argsort(-vifs, kind="stable")[:_MOST_ROWS])
    font = min(9.5, 197 / max(len(shown), 1))
    rows, high = np.arange(len(shown)), vifs[shown] > threshold

    def marks(bars: Axes, matrix: Axes) -> None:
        if not terms:
            write(bars, 0.5, 0.5, ["No terms"], size=12, color=FAINT, transform=bars.transAxes)
            return
        height = max(len(shown), 3)
        for axes in (bars, matrix):
            axes.set_ylim(height - 0.5, -0.5)
        matrix.set_xlim(-0.5, height - 0.5)
        if chosen in (names := [terms[i] for i in shown]):
            at = names.index(chosen)
            parts.boxes(bars, -0.6, at - 0.5, 1.3, at + 0.5, GRID, clip_on=False, zorder=0)
        write(bars, 0, rows, [shorten(name, 96, font) for name in names], 1, (-4, 0), font)
        ends = np.maximum(_place(vifs[shown], ticks), 0.006)
        parts.boxes(bars, 0, rows - 0.34, ends, rows + 0.34, np.where(high, BAD, MODEL).tolist())
        parts.line(bars, [_place(threshold, ticks)] * 2, [-0.5, height], INK, ls="--", lw=1.2)
        texts = [digits.number(v, 3) + " ▲" * (v > threshold) for v in vifs[shown].tolist()]
        write(bars, 1.0, rows, texts, 0, (4, 0), font, np.where(high, BAD, INK).tolist())
        parts.key(bars, [(f"▲ above the threshold of {threshold:g} (dashed)", BAD)], 49, -50)
        _matrix(
            matrix, term_correlations(inflation.model.solution)[np.ix_(shown, shown)], names, font
        )

    above = [term for term, vif in zip(terms, vifs, strict=True) if vif > threshold]
    alt = f"VIF bars and the correlation matrix. Above {threshold:g}: {listed(above) or 'none'}."
    several_df = bool((inflation.model.design.engine.widths > 1).any())
    return Scene(_stage, (ticks, len(shown) < len(terms), several_df), marks, alt, SIZE)


def _place(vif: np.ndarray | float, ticks: tuple[int, ...]) -> np.ndarray:
    return np.log(np.minimum(vif, ticks[-1])) / np.log(ticks[-1])


def _stage(figure: Figure, ticks: tuple[int, ...], cut: bool, several_df: bool) -> list[Axes]:
    xlabel = "VIF per df (log scale)" if several_df else "VIF (log scale)"
    title = f"The {_MOST_ROWS} largest" if cut else "Variance inflation"
    bars = parts.panel(figure, (108, 24, 290, -58), title, xlabel)
    bars.set(xlim=(0, 1), yticks=[])
    bars.set_xticks(
        _place(np.array(ticks), ticks), [{1000: "1,000+"}.get(t, str(t)) for t in ticks]
    )
    matrix = parts.panel(figure, (372, 24, -8, -58), "Correlations")
    matrix.set_axis_off()
    write(matrix, 1, 1, ["■ negative (−)"], 1, (0, 8), color=NEGATIVE, transform=matrix.transAxes)
    write(matrix, 1, 1, ["■ positive"], 1, (-76, 8), color=POSITIVE, transform=matrix.transAxes)
    return [bars, matrix]


def _matrix(axes: Axes, r: np.ndarray, names: list[str], font: float) -> None:
    y, x = (index.ravel() for index in np.indices(r.shape))
    values = np.where(x == y, 0, np.nan_to_num(r.ravel()))
    hue = np.where(values[:, None] < 0, to_rgb(NEGATIVE), to_rgb(POSITIVE))
    color = np.where((x == y)[:, None], to_rgb(GRID), 1 - np.abs(values)[:, None] * (1 - hue))
    parts.boxes(axes, x - 0.48, y - 0.48, x + 0.48, y + 0.48, color)
    if len(names) <= 8:
        filled = (x != y) & ~np.isnan(r.ravel())
        texts = [digits.fixed(value, 2) for value in values[filled].tolist()]
    else:
        filled = values < -0.3
        texts = ["−"] * int(filled.sum())
    ink = np.where(np.abs(values[filled]) > 0.7, "white", INK).tolist()
    write(axes, x[filled], y[filled], texts, size=min(font, 68 / min(len(names), 8)), color=ink)
    room, angle = (54, 90) if len(names) > 8 else (74, 35)
    short = [shorten(name, room, font) for name in names]
    write(axes, range(len(names)), len(names) - 0.5, short, 1, (0, -5), font, angle=angle)
