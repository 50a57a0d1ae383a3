"""Where one model stands among all the candidates."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.least_squares.criteria import LABELS
from teachsel.least_squares.engine import Fit
from teachsel.plots import parts
from teachsel.plots.lettering import width_of, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import FAINT, GOOD, MODEL, OTHER
from teachsel.selection.landscape import Landscape

SIZE = (WIDTH, 250)


class LandscapePicture:
    """The candidates under one criterion. Only the trail changes from click to click."""

    def __init__(self, landscape: Landscape, criterion: str) -> None:
        self.landscape, self.criterion = landscape, criterion
        self.engine = landscape.best.design.engine
        scores = [fit.score(criterion) for fit in landscape.best.fits + landscape.best.contenders]
        self.best = float((np.nanmax if "r2" in criterion else np.nanmin)(scores))
        self.cloud = self._gaps(landscape.sse, landscape.p)
        unit = parts.gap_unit(criterion, self.best, self.engine.n)
        self.scale = parts.GapScale.spanning(unit, self.cloud)

    def scene(self, trail: Sequence[Fit]) -> Scene:
        gap = digits.score(
            self.criterion, float(self._gaps(trail[-1].sse, trail[-1].n_coefficients))
        )
        alt = (
            f"Candidate models by size and distance from the best {LABELS[self.criterion]}. "
            f"This model has {digits.count(len(trail[-1].terms), 'term')} and is {gap} away."
        )
        return Scene(self._stage, (), lambda axes: self._trail(axes, trail), alt, SIZE)

    def _gaps(self, sse: np.ndarray | float, p: np.ndarray | int) -> np.ndarray:
        values = self.engine.criteria.value(self.criterion, sse, p)
        return parts.gaps(self.criterion, values, self.best)

    def _place(self, fits: Sequence[Fit]) -> tuple[np.ndarray, np.ndarray]:
        size, sse, p = np.array([(len(fit.terms), fit.sse, fit.n_coefficients) for fit in fits]).T
        gaps = np.where((sse == 0) & (p < self.engine.n), 0, self._gaps(sse, p))
        return size, self.scale.place(gaps)

    def _stage(self, figure: Figure) -> list[Axes]:
        landscape, label = self.landscape, f"{parts.SHORT_LABELS[self.criterion]}: gap to the best"
        axes = parts.panel(figure, (88, 6, -8, -58), "", "Number of terms", label, 68)
        parts.size_axis(axes, 0, len(self.engine.terms))
        self.scale.stage(axes, self.criterion, margin=0.22)
        spread = np.random.RandomState(0).uniform(-0.13, 0.13, len(self.cloud))
        small = 5 if len(self.cloud) < 200 else 3.5
        parts.dots(axes, landscape.size + spread, self.scale.place(self.cloud), OTHER, ms=small)
        parts.line(axes, *self._place(landscape.best.fits), GOOD, lw=1.3)
        self._winners(axes)
        entries = [
            ("● this model", MODEL),
            ("○ visited", MODEL),
            ("● all candidates" if landscape.complete else "● some candidates", FAINT),
            ("— best of each size" if landscape.exact else "— best found", GOOD),
            ("★ winners" if landscape.exact else "★ winners among those found", GOOD),
        ]
        parts.key(axes, entries, below=49)
        return [axes]

    def _winners(self, axes: Axes) -> None:
        """Stars, named in a row beyond the best, where no candidate can lie."""
        best = self.landscape.best
        winners: dict[tuple[int, ...], tuple[Fit, list[str]]] = {}
        for name in ("r2", *best.criteria):
            fit = best.best(name).solution
            winners.setdefault(fit.terms, (fit, []))[1].append(parts.SHORT_LABELS[name])
        fits, names = zip(*sorted(winners.values(), key=lambda w: len(w[0].terms)), strict=True)
        x, y = self._place(fits)
        texts = [", ".join(group) for group in names]
        low, high = axes.get_xlim()
        widths = np.array([width_of(text, bold=True) + 14 for text in texts])
        half = widths / 2 * (high - low) / parts.pixels(axes)[0]
        at, edge = x.copy(), low
        for i in range(len(at)):  # Push right until no names overlap, then back inside the panel.
            at[i] = max(at[i], edge + half[i])
            edge = at[i] + half[i]
        edge = high
        for i in reversed(range(len(at))):
            at[i] = min(at[i], edge - half[i])
            edge = at[i] - half[i]
        parts.segments(axes, x, y, at, -0.1, GOOD, lw=0.8, ls=":")
        parts.star(axes, x, y)
        write(axes, at, -0.15, texts, color=GOOD, bold=True)

    def _trail(self, axes: Axes, trail: Sequence[Fit]) -> None:
        x, y = self._place(trail)
        parts.line(axes, x, y, MODEL, lw=1.3, marker="o", mfc="white", zorder=5)
        parts.dots(axes, x[-1], y[-1], MODEL, ms=11, mec="white", mew=1.2, zorder=5, clip_on=False)
