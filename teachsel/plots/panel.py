"""One panel of a picture: two scales, a title, a legend and a function that draws the data."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from teachsel.plots import artists
from teachsel.plots.area import Area
from teachsel.plots.marks import LineStyle, Marks
from teachsel.plots.names import line_height, text_width
from teachsel.plots.scales import Scale, size_on_screen
from teachsel.plots.style import MAGNIFIED, PIXELS_PER_INCH, TEXT_SIZE

KEY_WIDTH = 36  # pixels for a legend's symbol and the gaps around it
TICK_GAP = 7  # pixels between a panel and the words at its ticks


@dataclass(frozen=True)
class Key:
    """One entry of a legend: a marker, a line, or both."""

    label: str
    color: str
    marker: str = "none"
    line: LineStyle = "none"
    hollow: bool = False

    @property
    def size(self) -> float:
        return 12 if self.marker == "*" else 7

    @property
    def fill(self) -> str:
        return "white" if self.hollow else self.color

    def handle(self) -> Line2D:
        return Line2D(
            [],
            [],
            label=self.label,
            color=self.color,
            linestyle=self.line,
            marker=self.marker,
            markersize=self.size,
            markerfacecolor=self.fill,
        )


@dataclass(frozen=True)
class Panel:
    """`draw` yields the marks that show the data in a given area."""

    name: str  # what users give as panel=
    title: str
    x: Scale
    y: Scale
    draw: Callable[[Area], Marks]
    legend: tuple[Key, ...] = ()
    legend_inside: bool = False  # at the top left, where the panel must leave room for it
    magnified: bool = False

    def plot(self, axes: Axes, width: float) -> None:
        """Draw the whole panel. It may take `width` pixels, with its labels."""
        self.x.apply(axes.xaxis)
        self.y.apply(axes.yaxis)
        axes.set_title(self.title, parse_math=False)
        axes.set_facecolor(MAGNIFIED if self.magnified else "white")
        if self.legend:
            self._add_legend(axes, width)
        for mark in self.draw(Area(self.x, self.y, *size_on_screen(axes))):
            artists.add(axes, mark)

    def _add_legend(self, axes: Axes, width: float) -> None:
        """The legend usually goes under the panel, where it can hide no data."""
        handles = [key.handle() for key in self.legend]
        n_columns = self.legend_columns(width)
        if self.legend_inside:
            axes.legend(handles=handles, ncols=n_columns, loc="upper left", borderaxespad=0.4)
            return
        drop = self.x_axis_height() / PIXELS_PER_INCH
        under_the_axis = axes.transAxes + ScaledTranslation(0, -drop, axes.figure.dpi_scale_trans)
        axes.legend(
            handles=handles,
            ncols=n_columns,
            loc="upper right",
            bbox_to_anchor=(1, 0),
            bbox_transform=under_the_axis,
        )

    def tick_height(self) -> float:
        """Pixels from the foot of the panel to the foot of the words at its ticks."""
        scale = self.x
        if scale.ticks == ():
            return TICK_GAP
        names = scale.names or ("0",)
        if not scale.upright:
            return TICK_GAP + max(text_width(name, scale.size) for name in names)
        return TICK_GAP + max(line_height(name, scale.size) for name in names)

    def x_axis_height(self) -> float:
        return self.tick_height() + line_height(self.x.label)

    def legend_height(self, width: float) -> float:
        rows = math.ceil(len(self.legend) / self.legend_columns(width))
        return rows * (line_height("A") + 1)

    def legend_columns(self, width: float) -> int:
        """As many columns as fit. matplotlib fills the first column before the second."""
        if self.legend_inside:
            return 1
        widths = [text_width(key.label, TEXT_SIZE) + KEY_WIDTH for key in self.legend]
        for rows in range(1, len(widths)):
            columns = [widths[start : start + rows] for start in range(0, len(widths), rows)]
            if sum(map(max, columns)) <= width:
                return len(columns)
        return 1
