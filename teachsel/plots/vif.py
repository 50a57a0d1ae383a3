"""VIF bars against a threshold, beside the correlation matrix."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.errors import listed
from teachsel.numbers.vif import Inflation, term_correlations
from teachsel.plots import parts
from teachsel.plots.lettering import shorten, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import BAD, FAINT, GRID, INK, MODEL, NEGATIVE, POSITIVE

SIZE = (WIDTH, 380)
_MOST_ROWS = 30
_TICKS = (1, 10, 100, 1000)


def scene(inflation: Inflation, threshold: float = 5, chosen: str | None = None) -> Scene:
    vifs, terms = inflation.values["adjusted"], inflation.model.terms
    shown = np.sort(np.argsort(-vifs, kind="stable")[:_MOST_ROWS])
    font = min(9.5, 205 / max(len(shown), 1))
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
        ends = np.maximum(_place(vifs[shown]), 0.006)
        parts.boxes(bars, 0, rows - 0.34, ends, rows + 0.34, np.where(high, BAD, MODEL).tolist())
        parts.line(
            bars, [_place(threshold)] * 2, [-0.5, height], INK, linestyle="--", linewidth=1.2
        )
        texts = [digits.number(v, 3) + " ▲" * (v > threshold) for v in vifs[shown].tolist()]
        write(bars, 1.0, rows, texts, 0, (4, 0), font, np.where(high, BAD, INK).tolist())
        parts.key(bars, [(f"▲ above the threshold of {threshold:g} (dashed)", BAD)], 49, -50)
        _matrix(
            matrix, term_correlations(inflation.model.solution)[np.ix_(shown, shown)], names, font
        )

    above = [term for term, vif in zip(terms, vifs, strict=True) if vif > threshold]
    alt = f"VIF bars and the correlation matrix. Above {threshold:g}: {listed(above) or 'none'}."
    frame = (len(shown) < len(terms), bool((inflation.model.design.engine.widths > 1).any()))
    return Scene(_stage, frame, marks, alt, SIZE)


def _place(vif: np.ndarray | float) -> np.ndarray:
    return np.log(np.minimum(vif, _TICKS[-1])) / np.log(_TICKS[-1])


def _stage(figure: Figure, cut: bool, several_df: bool) -> list[Axes]:
    xlabel = "VIF per df (log scale)" if several_df else "VIF (log scale)"
    bars = parts.panel(
        figure,
        (108, 24, 290, -58),
        f"The {_MOST_ROWS} largest" if cut else "Variance inflation",
        xlabel,
    )
    bars.set(xlim=(0, 1), yticks=[])
    bars.set_xticks(_place(np.array(_TICKS)), [*map(str, _TICKS[:-1]), "1,000+"])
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
    short = [shorten(name, 66, font) for name in names]
    upright = len(names) > 8
    write(
        axes,
        range(len(names)),
        len(names) - 0.5,
        [shorten(n, 54, font) for n in names] if upright else short,
        1,
        (0, -5),
        font,
        angle=90 if upright else 35,
    )
