"""A picture is a few named panels. It becomes an ordinary matplotlib figure, or live SVG."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from teachsel.errors import InputError
from teachsel.options import check_choice
from teachsel.plots import magnify
from teachsel.plots.panel import Panel
from teachsel.plots.scales import size_on_screen
from teachsel.plots.style import DENSITY, PIXELS_PER_INCH, RC

WIDTH = 740  # pixels, as are all sizes
HEIGHT = 330
GAP = "."  # an empty cell of a layout
_LEGEND_MARGIN = 20
_SPARE = 0.01
_PANEL_WIDTH = 520  # of a panel that is drawn alone
_PANEL_HEIGHT = 380


class Cell(NamedTuple):
    """The part of a picture that one panel has, from the picture's top left corner."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True)
class Picture:
    """`layout` places the panels by name, as for `subplot_mosaic`. By default they form a row."""

    panels: Sequence[Panel]
    alt: str  # the picture in words
    size: tuple[int, int] = (WIDTH, HEIGHT)
    layout: Sequence[Sequence[str]] = ()
    height_ratios: Sequence[float] = ()
    shares_x_label: bool = True  # A panel leaves its x label to one below it that has the same.

    @property
    def grid(self) -> list[list[str]]:
        return [list(row) for row in self.layout] or [[panel.name for panel in self.panels]]

    def cell(self, name: str) -> Cell:
        grid = self.grid
        rows = [i for i, row in enumerate(grid) if name in row]
        columns = [j for j, other in enumerate(grid[rows[0]]) if other == name]
        heights = list(self.height_ratios) or [1.0] * len(grid)
        column_width = self.size[0] / len(grid[0])
        unit_height = self.size[1] / sum(heights)
        return Cell(
            round(column_width * columns[0]),
            round(unit_height * sum(heights[: rows[0]])),
            round(column_width * (columns[-1] + 1)),
            round(unit_height * sum(heights[: rows[-1] + 1])),
        )

    def placed(self) -> dict[Cell, Panel]:
        """The panels in their cells."""
        panels = {self.cell(panel.name): panel for panel in self.panels}
        labels_by_corner = {(cell.left, cell.top): panel.x.label for cell, panel in panels.items()}
        for cell, panel in panels.items():
            is_above_its_twin = labels_by_corner.get((cell.left, cell.bottom)) == panel.x.label
            if is_above_its_twin and self.shares_x_label:
                panels[cell] = replace(panel, x=replace(panel.x, label=""))
        return panels

    def figure(self, panel: str | None = None, ax: Axes | None = None) -> Figure:
        """All the panels or the named one, on a new figure; or one panel on the user's axes."""
        by_name = {each.name: each for each in self.panels}
        if panel is not None:
            check_choice("panel", panel, by_name)
        chosen = magnify.alone(self.panels[0] if panel is None else by_name[panel], by_name)
        if ax is not None:
            return _plot_on(chosen, ax)
        if panel is not None:
            # A panel with names down its side needs all the height that it had.
            needed = self.cell(panel).height if chosen.y.names else 0
            return Picture([chosen], self.alt, (_PANEL_WIDTH, max(_PANEL_HEIGHT, needed))).figure()

        with rc_context(RC):
            inches = _in_inches(self.size)
            figure = NotebookFigure(inches, dpi=PIXELS_PER_INCH * DENSITY, layout="constrained")
            figure.alt = self.alt
            mosaic: Any = self.grid
            axes = figure.subplot_mosaic(mosaic, height_ratios=self.height_ratios or None)
            for cell, each in self.placed().items():
                each.plot(axes[each.name], cell.width - _LEGEND_MARGIN)
        return figure


def _in_inches(size: tuple[int, int]) -> tuple[float, float]:
    """matplotlib cuts a size down to whole pixels, so round-off must not leave it just short."""
    width, height = size
    return (width + _SPARE) / PIXELS_PER_INCH, (height + _SPARE) / PIXELS_PER_INCH


def in_rows(names: Sequence[str], across: int) -> list[list[str]]:
    """A layout of `across` panels to a row."""
    padded = [*names, *[GAP] * (-len(names) % across)]
    return [padded[start : start + across] for start in range(0, len(padded), across)]


def _plot_on(panel: Panel, axes: Axes) -> Figure:
    if not isinstance(axes, Axes):
        raise InputError(
            "ax must be one matplotlib Axes. For several panels, call plot once for each, "
            "as in plot(panel=..., ax=axes[0])."
        )
    figure = axes.get_figure(root=True)
    assert figure is not None
    width, _ = size_on_screen(axes)
    with rc_context(RC):
        panel.plot(axes, width)
    return figure


class NotebookFigure(Figure):
    """A Figure that shows itself in a notebook without pyplot."""

    alt = ""

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        png = io.BytesIO()
        FigureCanvasAgg(self).print_png(png)
        width = round(self.get_figwidth() * PIXELS_PER_INCH)
        return png.getvalue(), {"width": width, "alt": self.alt}

    def _ipython_display_(self) -> None:
        """Once pyplot has drawn, IPython would pass `_repr_png_` over and double the size."""
        from IPython.display import display

        png, metadata = self._repr_png_()
        bundle = {"image/png": png, "text/plain": self.alt}
        display(bundle, metadata={"image/png": metadata}, raw=True)
