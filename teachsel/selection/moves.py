"""The moves that a stepwise search can make from one model, and how good each one is."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from teachsel.least_squares.criteria import Criteria, Numbers, log_p_value, nested_f
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit
from teachsel.selection.rule import Rule

TIE = 1e-9  # Merits this close are equal, and the terms' names then decide.


class FitSummary(NamedTuple):
    """All that a rule needs to know of one model, or of many."""

    sse: Numbers
    n_coefficients: Numbers


class FTest(NamedTuple):
    f: np.ndarray
    p_value: np.ndarray
    log_p_value: np.ndarray


@dataclass(frozen=True, eq=False)
class Moves:
    """Every move from the model `fit`. A move is known by its position in the arrays."""

    fit: Fit
    terms: np.ndarray
    adds: np.ndarray  # True to add the term, False to drop it
    sse: np.ndarray  # after the move
    n_coefficients: np.ndarray  # after the move
    merit: np.ndarray  # Larger is better, and above 0 is good enough for the rule.
    lacks_rows: bool  # whether a term is missing here because there are too few rows for it

    def __len__(self) -> int:
        return len(self.terms)

    @property
    def df(self) -> np.ndarray:
        """How many coefficients each move adds or removes. It is 0 for a redundant term."""
        return np.abs(self.n_coefficients - self.fit.n_coefficients)

    @cached_property
    def f_test(self) -> FTest:
        before = FitSummary(self.fit.sse, self.fit.n_coefficients)
        return f_test(before, FitSummary(self.sse, self.n_coefficients), self.fit.engine.n)

    def best(self, among: np.ndarray) -> int:
        """The move with the highest merit, out of those that `among` marks."""
        (moves,) = among.nonzero()
        by_name = self.fit.engine.alphabetical[self.terms[moves]]
        return int(moves[highest(self.merit[moves], by_name)])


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

    if fit.sse == 0:
        # An exact fit can't improve. It can only drop a term that it doesn't need.
        merit = np.where(~adds & (sse == 0), np.inf, -np.inf)
    else:
        before = FitSummary(fit.sse, fit.n_coefficients)
        merit = merits(before, FitSummary(sse, n_coefficients), rule, engine.criteria)
        # These have no F-test: reaching an exact fit, and dropping a redundant term.
        merit[(sse == 0) | (n_coefficients == fit.n_coefficients)] = np.inf
    return Moves(fit, terms, adds, sse, n_coefficients, merit, bool(too_large.any()))


def movable_terms(fit: Fit, rule: Rule) -> np.ndarray:
    return np.flatnonzero(movable(fit.engine.mask(fit.terms), fit.engine, rule))


def movable(inside: np.ndarray, engine: LeastSquares, rule: Rule) -> np.ndarray:
    """Marks the terms that may enter or leave. `inside` marks a model's terms, or many models'.

    By hierarchy, a:b is only in a model with a and b.
    """
    hierarchy = engine.hierarchy.astype(float)  # NumPy multiplies floats much faster.
    size = inside.sum(axis=-1, keepdims=True)
    can_add = rule.may_add(size) & (~inside @ hierarchy.T == 0)
    can_drop = rule.may_drop(size) & (inside @ hierarchy == 0) & ~engine.mask(rule.keep)
    return np.where(inside, can_drop, can_add)


def merits(before: FitSummary, after: FitSummary, rule: Rule, criteria: Criteria) -> np.ndarray:
    """How much each move improves the criterion, or how far its p-value is past the threshold."""
    if rule.by != "p":
        return criteria.loss(rule.by, *before) - criteria.loss(rule.by, *after)
    log_p = f_test(before, after, criteria.n).log_p_value  # In logs, even tiny p-values differ.
    below_enter = np.log(rule.enter) - log_p
    above_remove = log_p - np.log(rule.remove)
    return np.where(after.n_coefficients > before.n_coefficients, below_enter, above_remove)


def highest(merit: np.ndarray, by_name: np.ndarray) -> np.ndarray:
    """The position of the highest merit, or of each row's. The first name wins a tie."""
    is_tied = merit >= merit.max(axis=-1, keepdims=True) - TIE
    return np.where(is_tied, by_name, np.inf).argmin(axis=-1)


def f_test(before: FitSummary, after: FitSummary, n: int) -> FTest:
    """Each move's test, which compares the smaller of its two models with the larger."""
    df = np.abs(after.n_coefficients - before.n_coefficients)
    df_residual = n - np.maximum(before.n_coefficients, after.n_coefficients)
    sse_small = np.maximum(before.sse, after.sse)
    sse_large = np.minimum(before.sse, after.sse)
    f, p_value = nested_f(sse_small, sse_large, df, df_residual)
    return FTest(f, p_value, log_p_value(f, df, df_residual, p_value))
