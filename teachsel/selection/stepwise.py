"""Stepwise search: add or drop one term at a time, until no move is good enough.

The algorithm is `walk` and `choose_move`. `step_options.py` checks the options, `moves.py` scores
the moves, `path.py` makes the tables, and `narration.py` writes the sentences.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, Terms
from teachsel.linear.model import Model
from teachsel.progress import progress
from teachsel.selection.moves import Moves, Step, score_moves
from teachsel.selection.path import Path
from teachsel.selection.rule import Rule
from teachsel.selection.step_options import set_up
from teachsel.threads import one_thread


def walk(fit: Fit, rule: Rule) -> Iterator[Step]:
    """Each step of the search from the model `fit`. The last step makes no move."""
    visited = {fit.terms}
    while True:
        moves = score_moves(fit, rule)
        move = choose_move(moves, rule)
        if move is None:
            yield Step(moves, chosen=None)
            return

        fit = fit.toggle(moves.terms[move])  # Add the term, or drop it.
        if fit.terms in visited:
            yield Step(moves, chosen=None, would_cycle=True)
            return
        visited.add(fit.terms)
        yield Step(moves, chosen=move)


def choose_move(moves: Moves, rule: Rule) -> int | None:
    """The best move that is good enough, or None if the search should stop."""
    good_enough = moves.merit > 0
    if rule.must_move(size=len(moves.fit.terms)):
        good_enough = np.full(len(moves), True)

    # A search by p-values removes every weak term before it adds another.
    good_drops = good_enough & ~moves.adds
    if rule.by == "p" and good_drops.any():
        return moves.best(among=good_drops)
    if good_enough.any():
        return moves.best(among=good_enough)
    return None


def stepwise(
    formula: str,
    data: pd.DataFrame,
    direction: str = "both",
    by: str = "p",
    enter: float | None = None,
    remove: float | None = None,
    start: str | Sequence[str] | Model | None = None,
    keep: str | Sequence[str] = (),
    min_terms: int = 0,
    max_terms: int | None = None,
    stop: bool = True,
) -> Path:
    """Add or drop one term at a time, for as long as a move is good enough.

    A term moves whole, however many columns it has. An interaction is in a model only together
    with its parts. A term that the others determine exactly is never added. An option that has
    no meaning in the chosen search, such as `enter` in a backward one, is refused.

    Parameters
    ----------
    formula : str
        The response and every term that may be chosen, such as ``"y ~ ."``.
    data : DataFrame
        The table. A row with a missing value in any of the terms is left out of every model.
    direction : {"both", "forward", "backward"}, default "both"
        "forward" only adds terms, and "backward" only drops them. "both" does either.
    by : {"p", "aic", "aicc", "bic", "cp", "adj_r2"}, default "p"
        With "p", the p-value of each move's F-test is compared with a threshold. With a
        criterion, the search makes the move that improves it most.
    enter : float, optional
        A term enters if its p-value is below this. The default is 0.15, or `remove` if that is
        smaller. Only for ``by="p"``, in a search that adds terms.
    remove : float, optional
        A term leaves if its p-value is above this. The default is 0.15, or `enter` if that is
        larger. Only for ``by="p"``, in a search that drops terms. It can't be below `enter`.
    start : str, list of str or Model, optional
        The terms of the first model. By default, a backward search starts with every term, and
        the others start with none.
    keep : str or list of str, optional
        Terms that are in every model.
    min_terms : int, default 0
        The search goes on until the model has at least this many terms.
    max_terms : int, optional
        The search goes on until the model has at most this many terms.
    stop : bool, default True
        With False, a forward or backward search always makes its best move, until no term is
        left to move. The result's `models` then has one model of each size.

    Returns
    -------
    Path
        The final `model`, and the `steps` that led to it.

    Examples
    --------
    >>> import teachsel as ts
    >>> cement = ts.load("cement")
    >>> path = ts.stepwise("y ~ .", cement, direction="both", by="p")
    >>> path.model.terms
    ('x1', 'x2')
    >>> path.story[3]
    'x4 leaves: p = 0.205 is above 0.15.'
    >>> ts.stepwise("y ~ .", cement, direction="forward", stop=False).steps["term"].tolist()
    ['x4', 'x1', 'x2', 'x3']
    """
    design = Design(formula, data)
    first, rule = set_up(
        design, direction, by, enter, remove, start, keep, min_terms, max_terms, stop
    )
    return run(design, first, rule)


def run(design: Design, first: Fit, rule: Rule) -> Path:
    """Walk from the model `first`, and keep the record."""
    steps = []
    with one_thread(), progress() as report:
        for step in walk(first, rule):
            steps.append(step)
            report(f"Searching: step {len(steps):,}")
    return Path(design, rule, tuple(steps))


def search_steps(design: Design, direction: str, by: str) -> Path:
    """`stepwise` with its other options at their defaults, for a design that is already built."""
    return run(design, *set_up(design, direction, by))


def final(fit: Fit, rule: Rule) -> Fit:
    """The model at which the search from `fit` stops."""
    return list(walk(fit, rule))[-1].fit


def greedy_path(engine: LeastSquares, direction: str, keep: Terms, max_terms: int) -> list[Fit]:
    """The models of the whole backward path, or of the forward one as far as `max_terms`."""
    first = engine.full if direction == "backward" else engine.fit(keep)
    rule = Rule(direction, "p", keep=keep, max_terms=max_terms, stop=False)
    return [step.fit for step in walk(first, rule)]
