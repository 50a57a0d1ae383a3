"""The moves that a stepwise search can make from one model, and how good each one is."""

from dataclasses import dataclass

import numpy as np

from teachsel.least_squares.criteria import log_p_value, nested_f
from teachsel.least_squares.fit import Fit
from teachsel.selection.rule import Rule

TIE = 1e-9  # Merits this close are equal, and the terms' names then decide.


@dataclass(frozen=True, eq=False)
class Moves:
    """Every move from the model `fit`. A move is known by its position in the arrays."""

    fit: Fit
    terms: np.ndarray
    adds: np.ndarray  # True to add the term, False to drop it
    sse: np.ndarray  # after the move
    n_coefficients: np.ndarray  # after the move
    f: np.ndarray
    p_value: np.ndarray
    merit: np.ndarray  # Larger is better, and above 0 is good enough for the rule.
    lacks_rows: bool  # whether a term is missing here because there are too few rows for it

    def __len__(self) -> int:
        return len(self.terms)

    @property
    def df(self) -> np.ndarray:
        """How many coefficients each move adds or removes. It is 0 for a redundant term."""
        return np.abs(self.n_coefficients - self.fit.n_coefficients)

    def best(self, among: np.ndarray) -> int:
        """The move with the highest merit, out of those that `among` marks."""
        tied = np.flatnonzero(among & (self.merit >= self.merit[among].max() - TIE))
        return int(tied[self.fit.engine.alphabetical[self.terms[tied]].argmin()])


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a search: the moves that it could make, and the one that it chose."""

    moves: Moves
    chosen: int | None  # None if the search stops here
    would_cycle: bool = False  # It stops because its best move returns to an earlier model.

    @property
    def fit(self) -> Fit:
        """The model before the move."""
        return self.moves.fit

    def ranking(self) -> np.ndarray:
        """The chosen move, and then the others from best to worst."""
        not_chosen = np.arange(len(self.moves)) != self.chosen
        by_name = self.fit.engine.alphabetical[self.moves.terms]
        return np.lexsort((by_name, -self.moves.merit, not_chosen))  # The last key sorts first.


def score_moves(fit: Fit, rule: Rule) -> Moves:
    """Try each move that the rule allows from `fit`."""
    engine = fit.engine
    terms = movable_terms(fit, rule)
    adds = ~engine.mask(fit.terms)[terms]
    sse, n_coefficients = fit.neighbours(terms)

    redundant = adds & (n_coefficients == fit.n_coefficients)
    too_large = adds & (n_coefficients > engine.criteria.most_coefficients(rule.by))
    possible = ~redundant & ~too_large
    terms = terms[possible]
    adds = adds[possible]
    sse = sse[possible]
    n_coefficients = n_coefficients[possible]

    # The F-test of each move compares the smaller of its two models with the larger.
    df = np.abs(n_coefficients - fit.n_coefficients)
    df_residual = engine.n - np.maximum(n_coefficients, fit.n_coefficients)
    f, p_value = nested_f(np.maximum(sse, fit.sse), np.minimum(sse, fit.sse), df, df_residual)

    if fit.sse == 0:
        # An exact fit can't improve. It can only drop a term that it doesn't need.
        merit = np.where(~adds & (sse == 0), np.inf, -np.inf)
    else:
        if rule.by == "p":
            merit = _merit_by_p_value(log_p_value(f, df, df_residual, p_value), adds, rule)
        else:
            merit = _merit_by_criterion(fit, sse, n_coefficients, rule.by)
        # These have no F-test: reaching an exact fit, and dropping a redundant term.
        merit[(sse == 0) | (df == 0)] = np.inf
    return Moves(fit, terms, adds, sse, n_coefficients, f, p_value, merit, bool(too_large.any()))


def movable_terms(fit: Fit, rule: Rule) -> np.ndarray:
    """The terms that may enter or leave. By hierarchy, a:b is only in a model with a and b."""
    engine = fit.engine
    in_model = engine.mask(fit.terms)
    movable = np.zeros(len(in_model), dtype=bool)
    if rule.may_add(len(fit.terms)):
        lacks_margin = engine.hierarchy @ ~in_model
        movable |= ~in_model & ~lacks_margin
    if rule.may_drop(len(fit.terms)):
        is_margin = in_model @ engine.hierarchy
        movable |= in_model & ~is_margin & ~engine.mask(rule.keep)
    return np.flatnonzero(movable)


def _merit_by_p_value(log_p: np.ndarray, adds: np.ndarray, rule: Rule) -> np.ndarray:
    """How far each p-value is past its threshold. In logs, even tiny p-values differ."""
    below_enter = np.log(rule.enter) - log_p
    above_remove = log_p - np.log(rule.remove)
    return np.where(adds, below_enter, above_remove)


def _merit_by_criterion(
    fit: Fit, sse: np.ndarray, n_coefficients: np.ndarray, name: str
) -> np.ndarray:
    """How much each move improves the criterion."""
    criteria = fit.engine.criteria
    before = criteria.loss(name, fit.sse, fit.n_coefficients)
    after = criteria.loss(name, sse, n_coefficients)
    return before - after
