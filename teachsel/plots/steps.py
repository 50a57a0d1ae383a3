"""A stepwise search: its moves against the threshold, and its path against the best possible."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel import digits
from teachsel.least_squares.criteria import HIGHER_IS_BETTER, LABELS
from teachsel.least_squares.engine import Fit
from teachsel.plots import parts
from teachsel.plots.lettering import shorten, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import BAD, FAINT, GOOD, INK, MODEL, OTHER
from teachsel.selection.landscape import frontier
from teachsel.selection.stepwise import Path
from teachsel.selection.subsets import Subsets
from teachsel.selection.moves import Step

SIZE = (WIDTH, 320)
_ROW_PIXELS = 18
_SMALLEST_P = 0.0001

Move = tuple[Step, int]


def one_step(path: Path, best: Subsets, exact: bool, number: int, revealed: bool = True) -> Scene:
    """Step `number` (from 0) of the path. Until it is revealed, its moves go unranked."""
    step = path.record[number]
    moves = [
        (step, move) for move in (step.ranking() if revealed else range(len(step.moves.terms)))
    ]
    alt = path.story[number] if revealed else "The next move is hidden."
    steps = number + 1 + revealed
    return _scene(path, best, exact, "Moves on offer", moves, steps, revealed, alt, SIZE)


def scene(path: Path) -> Scene:
    return whole(path, *frontier(path.design))


def whole(path: Path, best: Subsets, exact: bool) -> Scene:
    """The moves taken, then the best one that was refused."""
    moves = [(step, step.ranking()[0]) for step in path.record if len(step.moves.terms)]
    size = (WIDTH, max(SIZE[1], 100 + _ROW_PIXELS * min(len(moves), 40)))
    alt = " ".join(path.story)
    return _scene(path, best, exact, "Moves in order", moves, len(path.record), True, alt, size)


def judged_by(path: Path, step: Step, move: int) -> str:
    """A move's p-value, or its change in the criterion."""
    if step.moves.n_coefficients[move] == step.fit.n_coefficients or step.moves.sse[move] == 0:
        return (
            "redundant"
            if step.moves.n_coefficients[move] == step.fit.n_coefficients
            else "exact fit"
        )
    if (by := path.rule.by) == "p":
        return digits.p_value(step.moves.p_value[move])
    return digits.score(
        by, step.moves.merit[move] * (1 if by in HIGHER_IS_BETTER else -1), sign=True
    )


def _scene(
    path: Path,
    best: Subsets,
    exact: bool,
    title: str,
    moves: list[Move],
    steps: int,
    revealed: bool,
    alt: str,
    size: tuple[int, int],
) -> Scene:
    engine = path.design.engine
    lowest = min(fit.sse for fit in best.fits if fit.sse) if best.fits[0].sse else engine.sst
    scale = parts.GapScale.spanning(200 / engine.n, np.array([100 * (engine.sst / lowest - 1)]))
    fits = [step.fit for step in path.record[:steps]]

    def place(fits: Sequence[Fit]) -> tuple[list[int], np.ndarray]:
        sse = np.array([fit.sse for fit in fits])
        return [len(fit.terms) for fit in fits], scale.place(100 * (sse / lowest - 1))

    def marks(bars: Axes, route: Axes) -> None:
        _moves(bars, path, moves, revealed)
        few = len(best.fits) < 15
        parts.line(route, *place(best.fits), GOOD, lw=1.3, marker="*", ms=11 if few else 4)
        x, y = place(fits)
        parts.line(route, x, y, MODEL, marker="o", ms=5 if few else 4, mfc="white", lw=1.5)
        parts.dots(route, x[-1], y[-1], MODEL, ms=10, clip_on=False)
        if misses := [fit for fit in fits if best.better_than(fit)]:
            edge = {"mec": "white", "mew": 0.5}
            parts.dots(route, *place(misses), BAD, "X", ms=9 if few else 7, **edge)

    alt = f"{title}, and the search's path beside the best model of each size. {alt}"
    return Scene(_stage, (title, len(engine.terms), scale, exact), marks, alt, size)


def _stage(
    figure: Figure, title: str, terms: int, scale: parts.GapScale, exact: bool
) -> list[Axes]:
    bars = parts.panel(figure, (108, 42, 300, -58))
    bars.set_title(title, x=-0.53, pad=18)
    bars.set(yticks=[], xlim=(-0.05, 1.05), xticks=[])
    bars.spines["left"].set_visible(False)
    parts.key(bars, [("■ taken", MODEL), ("■ passes", GOOD), ("□ fails", FAINT)], 49, -20)
    route = parts.panel(
        figure, (462, 24, -8, -58), "", "Number of terms", "SSE: gap to the best", 58
    )
    route.set_title("Greedy path against the best", x=-0.1)
    parts.size_axis(route, 0, terms)
    scale.stage(route, "sse")
    entries = [("○ path", MODEL), ("★ best" if exact else "★ best found", GOOD), ("✖ missed", BAD)]
    parts.key(route, entries, 49, -20)
    return [bars, route]


def _moves(axes: Axes, path: Path, moves: list[Move], revealed: bool) -> None:
    names, room = path.design.engine.names, int(parts.pixels(axes)[1] // _ROW_PIXELS)
    named = moves if len(moves) <= room else moves[: room - 1]  # the rest share the last row
    height = max(min(len(names), room), len(named), 4)
    axes.set_ylim(height - 0.4, -0.6)
    labels = [
        f"{'+' if s.moves.adds[i] else '−'} {shorten(names[s.moves.terms[i]], 85)}"
        for s, i in named
    ]
    labels += [f"{len(moves) - len(named)} more"] * (len(named) < len(moves))
    write(axes, -0.05, range(len(labels)), labels, align=1, shift=(-3, 0))
    if not revealed or not moves:
        prompt = "Your guess?" if moves else "No moves left"
        write(axes, 0.5, (height - 1) / 2, [prompt], size=12, color=FAINT)
        return

    start, end = (_by_p if path.rule.by == "p" else _by_criterion)(axes, path, moves)
    colors = [MODEL if i == s.chosen else GOOD if s.moves.merit[i] > 0 else FAINT for s, i in named]
    fills = ["white" if color == FAINT else color for color in colors]
    rows = np.arange(len(named))
    parts.boxes(
        axes, start[rows], rows - 0.3, end[rows], rows + 0.3, fills, edgecolors=colors, linewidths=1
    )
    if rest := len(moves) - len(named):
        parts.dots(axes, end[-rest:], [len(named)] * rest, OTHER, ms=5)
    write(axes, 1.05, rows, [judged_by(path, *move) for move in named], 0, (3, 0))


def _by_p(axes: Axes, path: Path, moves: list[Move]) -> tuple[np.ndarray, np.ndarray]:
    """Draw the scale, and give each bar's ends: from the move's threshold to its p-value."""

    def place(p: Sequence[float]) -> np.ndarray:
        return np.log(np.clip(p, _SMALLEST_P, 1)) / np.log(_SMALLEST_P)

    rule = path.rule
    limits = {"enter": rule.enter} if rule.direction != "backward" else {}
    limits |= {"remove": rule.remove} if rule.direction != "forward" else {}
    caption = ", ".join(f"{name} {limit:g}" for name, limit in limits.items())
    _scale(
        axes, place(list(limits.values())), caption, ["1", "0.01", "0.0001"], "p-value (stronger →)"
    )
    p = [
        np.nan_to_num(s.moves.p_value[i], nan=s.moves.n_coefficients[i] == s.fit.n_coefficients)
        for s, i in moves
    ]
    return place([rule.enter if s.moves.adds[i] else rule.remove for s, i in moves]), place(p)


def _by_criterion(axes: Axes, path: Path, moves: list[Move]) -> tuple[np.ndarray, np.ndarray]:
    by, every = path.rule.by, np.concatenate([step.moves.merit for step in path.record])
    unit = parts.gap_unit(by, path.model.r2, path.design.engine.n)
    scale = parts.GapScale.spanning(unit, np.abs(every))
    _scale(
        axes, np.array([0.5]), "no change", ["← worse", "0", "better →"], f"Change in {LABELS[by]}"
    )
    merit = np.array([step.moves.merit[move] for step, move in moves])
    return np.full(len(moves), 0.5), 0.5 + np.sign(merit) * scale.place(np.abs(merit)) / 2


def _scale(axes: Axes, limits: np.ndarray, caption: str, ticks: list[str], label: str) -> None:
    up = axes.get_xaxis_transform()
    parts.segments(axes, limits, 0, limits, 1, INK, lw=1.2, ls="--", transform=up)
    write(axes, limits.mean(), 1, [caption], shift=(0, 6), color=FAINT, transform=up)
    below = np.array([-11, -11, -11, -28]) / parts.pixels(axes)[1]
    write(axes, [0, 0.5, 1, 0.5], below, [*ticks, label], transform=up)
