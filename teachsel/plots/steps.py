"""A stepwise search: its moves, and its models beside the best model of each size."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from teachsel.least_squares.fit import Fit
from teachsel.plots import magnify, marks, moves, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import Dots, Line, Marks
from teachsel.plots.moves import Bar
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.style import BAD, GOOD, MODEL
from teachsel.selection.narration import sentence
from teachsel.selection.path import Path
from teachsel.selection.subsets import Subsets

HEIGHT = 335
_LAYOUT = (("moves", "sse"), ("moves", "sse magnified"))
_HEIGHT_RATIOS = (1, 1.5)  # The lower panel has the axis label and the legend too.
_AROUND_BARS = 90  # pixels for the title, the axis and the legend
_ROW_HEIGHT = 22
_MOST_MOVES_OF_A_STEP = 8
_MOST_MOVES_OF_A_PATH = 40

_HALF_LEVEL = 0.4  # terms: half the length of the line that marks a size's best SSE
_SIZES_AHEAD = 2  # The magnified band reaches down to the best model with this many more terms.
_WIDEST_BAND = 0.1  # of SST. A model further away than this would leave nothing magnified.
_ROOM = 0.1  # of the band, at each of its edges, so that the large dot is whole
_ROOM_FOR_ONE_VALUE = 0.02  # of that value
_SIZE_LABEL = "Number of terms"
_SIZES_AROUND = 3  # The magnified panel shows this many sizes on each side of its middle.


def picture(path: Path) -> Picture:
    """The moves that were made, and then the best one that was not."""
    bars = [Bar(step, step.ranking()[0]) for step in path.record if len(step.moves)]
    title = "The best move at each step"
    if len(bars) > _MOST_MOVES_OF_A_PATH:
        title = f"The last {_MOST_MOVES_OF_A_PATH} of {len(bars)} steps"
        bars = bars[-_MOST_MOVES_OF_A_PATH:]
    height = max(HEIGHT + 40, _AROUND_BARS + _ROW_HEIGHT * len(bars))
    best, exact = path.frontier
    panels = [
        moves.panel(bars, path.rule, title, height - _AROUND_BARS),
        *_sse_panels([step.fit for step in path.record], best, exact),
    ]
    return Picture(
        panels, _alt(" ".join(path.story)), (WIDTH + 60, height), _LAYOUT, _HEIGHT_RATIOS
    )


def one_step(path: Path, best: Subsets, exact: bool, number: int, hidden: bool) -> Picture:
    """The step `number`, counted from 0. While it is `hidden`, nothing shows which move it made."""
    step = path.record[number]
    n_moves = len(step.moves)
    order = np.arange(n_moves) if hidden else step.ranking()
    bars = [Bar(step, move) for move in order[:_MOST_MOVES_OF_A_STEP]]
    title = "The possible moves"
    if len(bars) < n_moves:
        title = f"The {'first' if hidden else 'best'} {len(bars)} of {n_moves} moves"

    height = HEIGHT - _AROUND_BARS
    n_rows = min(len(path.design.engine.terms), _MOST_MOVES_OF_A_STEP)
    if hidden:
        moves_panel = moves.hidden_panel(bars, title, height, n_rows)
        words = "The next move is hidden."
    else:
        moves_panel = moves.panel(bars, path.rule, title, height, n_rows)
        words = sentence(step, path.rule)
    panels = [moves_panel, *_sse_panels(models_so_far(path, number, hidden), best, exact)]
    return Picture(panels, _alt(words), (WIDTH, HEIGHT), _LAYOUT, _HEIGHT_RATIOS)


def models_so_far(path: Path, number: int, hidden: bool) -> list[Fit]:
    """The models up to the one after the move of step `number`, or before it if it is hidden."""
    last = number if hidden else number + 1
    return [step.fit for step in path.record[: last + 1]]


def _alt(words: str) -> str:
    return f"The moves, and the SSE of the search's models beside the best of each size. {words}"


def _sse_panels(fits: Sequence[Fit], best: Subsets, exact: bool) -> tuple[Panel, Panel]:
    """SSE by size: in whole, and magnified around the last of `fits`."""
    sizes, sse = _points(fits)
    best_sizes, best_sse = _points(best.fits)
    for size, found in zip(sizes, sse, strict=True):  # The search may beat the best found.
        best_sse[(best_sizes == size) & (best_sse > found)] = found
    rivals = [best.better_than(fit) for fit in fits]
    missed = np.array([rival is not None for rival in rivals])
    rival_sse = [rival.sse for rival in rivals if rival is not None]

    def draw(area: Area) -> Marks:
        # Each size has a short level line. Joined points would hide a miss on a steep stretch.
        left = best_sizes - _HALF_LEVEL
        right = best_sizes + _HALF_LEVEL
        yield marks.segments(left, best_sse, right, best_sse, GOOD, width=2.5)
        yield marks.segments(sizes[missed], sse[missed], sizes[missed], rival_sse, BAD)
        yield Line(sizes, sse, MODEL, width=1.3)
        yield Dots(sizes, sse, "white", size=5, edge=MODEL, edge_width=1)
        yield Dots(sizes[-1], sse[-1], MODEL, size=11)
        yield Dots(sizes[missed], sse[missed], BAD, "X", size=8, edge="white", edge_width=0.6)

    largest = max(best_sizes.max(), sizes.max())
    whole = Panel(
        name="sse",
        title="SSE: lower is better",
        x=scales.whole(_SIZE_LABEL, 0, largest),
        y=scales.spanning("", 0, best.design.engine.sst, grid=True),
        draw=draw,
    )

    size = sizes[-1]
    first = size - 1 if size >= best_sizes.max() else size
    nearby = best_sse[(first <= best_sizes) & (best_sizes <= size + _SIZES_AHEAD)]
    close = nearby[np.abs(nearby - sse[-1]) <= _WIDEST_BAND * best.design.engine.sst]
    band = np.concatenate([sse[sizes == size], best_sse[best_sizes == size], close])
    room = _ROOM * np.ptp(band) or _ROOM_FOR_ONE_VALUE * sse[-1]
    legend = (
        Key("search", MODEL, "o", "-", hollow=True),
        Key("best" if exact else "best found", GOOD, line="-"),
        Key("not best", BAD, "X"),
    )
    whole, magnified = magnify.pair(
        whole, max(band.min() - room, 0), band.max() + room, legend=legend
    )
    x = scales.whole(_SIZE_LABEL, *_sizes_around(size, largest))
    return whole, replace(magnified, x=x)


def _sizes_around(size: int, largest: int) -> tuple[int, int]:
    """The ends of the magnified panel's axis. They move in jumps, so it is usually still."""
    middle = _SIZES_AROUND * (size // _SIZES_AROUND) + 1
    first = max(min(middle - _SIZES_AROUND, largest - 2 * _SIZES_AROUND), 0)
    return first, min(first + 2 * _SIZES_AROUND, largest)


def _points(fits: Sequence[Fit]) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.array([len(fit.terms) for fit in fits])
    sse = np.array([fit.sse for fit in fits])
    return sizes, sse
