"""A stepwise search on many samples of one table at once, with the sweep operator.

This search takes only the clear cases. It leaves a sample to the ordinary search if round-off could
change a move, or if the search goes round in a cycle.
"""

import numpy as np

from teachsel.least_squares.criteria import Criteria
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit
from teachsel.selection.moves import TIE, FitSummary, highest, merits, movable
from teachsel.selection.rule import Rule
from teachsel.selection.stepwise import walk
from teachsel.simulate import sweep

# Correlations lose about as many digits as the smallest eigenvalue has leading zeros.
_SMALLEST_EIGENVALUE = 1e-6
_ROUND_OFF = 1e-14  # as a share of an SSE, if that eigenvalue is 1
# A search that has not stopped after this many moves for each term is probably in a cycle.
_MOST_MOVES_A_TERM = 3


class StackedSearch:
    """`engine` describes the terms. Every sample has the dependencies of the table's `full` fit."""

    def __init__(self, engine: LeastSquares, rule: Rule, full: Fit) -> None:
        self._engine = engine
        self._rule = rule
        self._is_backward = rule.direction == "backward"
        self._is_spare = engine.mask(_spare_terms(full, rule))
        equations = [engine.mask(engine.term_of_column[each.columns]) for each in full.dependencies]
        self._equations = np.reshape(equations, (-1, len(engine.terms))).astype(float)

    def run(self, correlations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which terms each sample chooses (samples x terms), and which samples were clear cases."""
        engine = self._engine
        chosen = np.zeros((len(correlations), len(engine.terms)), dtype=bool)
        clear = np.zeros(len(correlations), dtype=bool)
        independent = self._without_spare_terms(correlations)
        smallest = np.linalg.eigvalsh(independent)[:, 0]  # eigenvalue, or any lower pivot later
        active = np.flatnonzero(smallest > _SMALLEST_EIGENVALUE)

        inverse = np.linalg.inv(independent[active])
        full_df_residual = engine.n - 1 - engine.widths[~self._is_spare].sum()
        full_variance = 1 / inverse[:, -1:, -1] / full_df_residual
        if self._is_backward:
            # Sweeping every column gives minus the inverse. Then y is swept back out.
            swept = -inverse
            sweep.sweep(swept, np.full(len(swept), -1))
            chosen[active] = ~self._is_spare
        else:
            swept = correlations[active]

        for _ in range(_MOST_MOVES_A_TERM * len(engine.terms)):
            is_movable = self._movable(chosen[active])
            pivots = np.abs(sweep.first_pivots(swept, engine))
            smallest_pivot = pivots.min(axis=1, where=is_movable, initial=1)
            smallest[active] = np.minimum(smallest[active], smallest_pivot)
            is_movable &= pivots > _SMALLEST_EIGENVALUE

            criteria = Criteria(engine.n, 1.0, full_variance)
            merit = self._merits(swept, chosen[active], is_movable, criteria)
            is_clear = self._is_clear(merit, smallest[active])
            is_good_enough = merit.max(axis=1) > 0
            clear[active[is_clear & ~is_good_enough]] = True
            goes_on = is_clear & is_good_enough
            if not goes_on.any():
                break
            active = active[goes_on]
            swept = swept[goes_on]
            full_variance = full_variance[goes_on]
            terms = highest(merit[goes_on], engine.alphabetical)
            sweep.toggle(swept, terms, engine)
            chosen[active, terms] ^= True
        return chosen, clear

    def _without_spare_terms(self, correlations: np.ndarray) -> np.ndarray:
        """A spare column is made independent of all the others. It then takes no part."""
        spare = self._engine.columns(np.flatnonzero(self._is_spare))
        independent = correlations.copy()
        independent[:, spare, :] = 0
        independent[:, :, spare] = 0
        independent[:, spare, spare] = 1
        return independent

    def _movable(self, inside: np.ndarray) -> np.ndarray:
        """Marks the terms that may enter or leave each sample's model."""
        is_movable = movable(inside, self._engine, self._rule)
        if self._is_backward:
            return is_movable
        # The last term of an equation is redundant beside the others.
        lacks_one_term = ~inside @ self._equations.T == 1
        is_redundant = lacks_one_term @ self._equations > 0
        return is_movable & (inside | ~is_redundant)

    def _merits(
        self, swept: np.ndarray, inside: np.ndarray, is_movable: np.ndarray, criteria: Criteria
    ) -> np.ndarray:
        """How good it is to add or drop each term. Above 0 the move passes the rule."""
        widths = self._engine.widths
        before = FitSummary(swept[:, -1:, -1], 1 + (inside @ widths)[:, None])
        after = FitSummary(
            before.sse - sweep.falls_in_sse(swept, self._engine, is_movable),
            before.n_coefficients + np.where(inside, -widths, widths),
        )
        merit = np.where(is_movable, merits(before, after, self._rule, criteria), -np.inf)
        if self._rule.by == "p":  # A weak term leaves before another one enters.
            has_weak_term = (inside & (merit > 0)).any(axis=1, keepdims=True)
            merit[has_weak_term & ~inside] = -np.inf
        return merit

    def _is_clear(self, merit: np.ndarray, eigenvalue: np.ndarray) -> np.ndarray:
        """Whether each best merit is clearly not 0, and each rival is tied or well below it."""
        round_off = _ROUND_OFF / np.maximum(eigenvalue, _SMALLEST_EIGENVALUE)[:, None]
        if self._rule.by != "adj_r2":
            round_off *= self._engine.n  # The other merits grow with the number of rows.
        best = merit.max(axis=1, keepdims=True)
        may_be_tied = (merit < best - TIE) & (merit > best - TIE - round_off)
        is_doubtful = may_be_tied | (np.abs(best) < round_off)
        return (eigenvalue > _SMALLEST_EIGENVALUE) & ~is_doubtful.any(axis=1)


def _spare_terms(full: Fit, rule: Rule) -> list[int]:
    """Terms that the others determine exactly. Without them, the columns may be independent."""
    engine = full.engine
    if rule.direction == "backward":
        return _dropped_first(full, rule)
    if (engine.widths[full.aliased] > 1).any():
        return []  # Only a part of such a term may be redundant. That needs the ordinary search.
    return [engine.term_of_column[dependency.column] for dependency in full.dependencies]


def _dropped_first(full: Fit, rule: Rule) -> list[int]:
    """The redundant terms, which a backward search drops at once, and so in every sample."""
    dropped = []
    for step in walk(full, rule):
        if step.chosen is None or step.moves.df[step.chosen] > 0:
            break
        dropped.append(int(step.moves.terms[step.chosen]))
    return dropped
