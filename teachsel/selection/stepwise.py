"""Stepwise search: add or drop one term at a time, until no move is good enough.

The algorithm is `walk` and `choose_move`. `moves.py` scores the moves, `path.py` makes the tables,
and `narration.py` writes the sentences.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import Fit, LeastSquares, Terms
from teachsel.linear.model import Model
from teachsel.options import check_choice, whole_number
from teachsel.progress import progress
from teachsel.selection.limits import require_criterion, size_limits
from teachsel.selection.moves import Moves, Step, score_moves
from teachsel.selection.path import Path
from teachsel.selection.rule import DIRECTIONS, RULES, Rule, thresholds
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
    return search_steps(
        design, direction, by, enter, remove, start, keep, min_terms, max_terms, stop
    )


def search_steps(
    design: Design,
    direction: str,
    by: str,
    enter: float | None = None,
    remove: float | None = None,
    start: str | Sequence[str] | Model | None = None,
    keep: str | Sequence[str] = (),
    min_terms: int = 0,
    max_terms: int | None = None,
    stop: bool = True,
) -> Path:
    """`stepwise`, for a design that is already built."""
    check_choice("direction", direction, DIRECTIONS)
    check_choice("rule", by, RULES)
    _check_stop(stop, direction, min_terms, max_terms)
    enter, remove = thresholds(direction, by, enter, remove, stop)
    kept, max_terms = size_limits(design, keep, max_terms)
    min_terms = whole_number("min_terms", min_terms, 0, max_terms)
    rule = Rule(direction, by, enter, remove, kept, min_terms, max_terms, stop)

    steps = []
    with one_thread(), progress() as report:
        first = _first_model(design, start, rule)
        _check_first_model(first, rule)
        for step in walk(first, rule):
            steps.append(step)
            report(f"Searching: step {len(steps):,}")
    return Path(design, rule, tuple(steps))


def final(fit: Fit, rule: Rule) -> Fit:
    """The model at which the search from `fit` stops."""
    return list(walk(fit, rule))[-1].fit


def greedy_path(engine: LeastSquares, direction: str, keep: Terms, max_terms: int) -> list[Fit]:
    """The models of the whole backward path, or of the forward one as far as `max_terms`."""
    first = engine.full if direction == "backward" else engine.fit(keep)
    rule = Rule(direction, "p", keep=keep, max_terms=max_terms, stop=False)
    return [step.fit for step in walk(first, rule)]


def _first_model(design: Design, start: str | Sequence[str] | Model | None, rule: Rule) -> Fit:
    engine = design.engine
    if start is None:
        return engine.full if rule.direction == "backward" else engine.fit(rule.keep)
    names = start.terms if isinstance(start, Model) else start
    return engine.fit({*design.with_margins(names), *rule.keep})


def _check_first_model(first: Fit, rule: Rule) -> None:
    if rule.direction == "backward" and first.sse == 0:
        raise InputError(
            f"A backward search can't start: its first model fits all {first.engine.n:,} rows "
            'exactly, so no term can be tested. Use direction="forward", or fewer terms.'
        )
    require_criterion(rule.by, first)
    size = len(first.terms)
    if rule.direction == "forward" and size > rule.max_terms:
        raise InputError(
            f"A forward search can't reach max_terms={rule.max_terms}, because it starts with "
            f"{size} and only adds terms. Start with fewer terms."
        )
    if rule.direction == "backward" and size < rule.min_terms:
        raise InputError(
            f"A backward search can't reach min_terms={rule.min_terms}, because it starts with "
            f"{size} and only drops terms. Start with more terms."
        )


def _check_stop(stop: bool, direction: str, min_terms: int, max_terms: int | None) -> None:
    if not isinstance(stop, bool | np.bool_):
        raise InputError(f"stop must be True or False, not {stop!r}.")
    if stop:
        return
    if direction == "both":
        raise InputError(
            'stop=False needs direction="forward" or "backward". A search in both directions '
            "always has another move, so it would never end."
        )
    if direction == "forward" and min_terms != 0:
        raise InputError("Leave out min_terms: with stop=False, a forward search adds every term.")
    if direction == "backward" and max_terms is not None:
        raise InputError(
            "Leave out max_terms: with stop=False, a backward search drops every term."
        )
