"""Find the best subsets of an engine's terms, by whichever exact method suits the problem."""

import math
from contextlib import suppress

import numpy as np

from teachsel.errors import InputError
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Terms
from teachsel.progress import progress
from teachsel.selection.exact.branch_and_bound import branch_and_bound
from teachsel.selection.exact.effort import ENTRIES_PER_SECOND, Effort, OverBudgetError
from teachsel.selection.exact.enumeration import enumerate_subsets, most_terms_to_add
from teachsel.selection.exact.incumbents import Incumbents
from teachsel.threads import one_thread

# The limits of branch and bound.
MAX_TERMS = 50
MAX_REDUNDANT_TERMS = 8  # each multiplies the work by about three

# If the full model uses up all the rows, its SSE is 0, and the lower bounds rule out very little.
_BUDGET_WITH_TOO_FEW_ROWS = 3 * ENTRIES_PER_SECOND
_ALWAYS_ENUMERATE = 2  # Subsets this small are quicker to try one by one.


def search(
    engine: LeastSquares, keep: Terms = (), max_terms: int | None = None, nbest: int = 1
) -> Incumbents:
    """The best models among all subsets that have the terms in `keep`, and at most `max_terms`."""
    incumbents = Incumbents(engine, len(engine.terms) if max_terms is None else max_terms, nbest)
    if not complete_search(incumbents, keep):
        raise _too_long(incumbents, keep)
    return incumbents


def complete_search(incumbents: Incumbents, keep: Terms, budget: float = math.inf) -> bool:
    """Search into `incumbents`. Return False if that is past the limits or the `budget`."""
    engine = incumbents.engine
    free = np.flatnonzero(~engine.mask(keep))
    n_to_add = incumbents.max_terms - len(keep)
    with one_thread(), progress() as report:
        smallest = engine.fit(keep)
        incumbents.offer_fit(smallest)
        if n_to_add <= 0:
            return True
        if n_to_add > _ALWAYS_ENUMERATE and _suits_branch_and_bound(engine, len(free)):
            has_spare_rows = engine.full.df_residual > 0
            allowed = budget if has_spare_rows else min(budget, _BUDGET_WITH_TOO_FEW_ROWS)
            with suppress(OverBudgetError):
                branch_and_bound(incumbents, keep, Effort(report, allowed))
                return True
        if n_to_add <= most_terms_to_add(len(free), incumbents.has_wide_terms):
            with suppress(OverBudgetError):
                enumerate_subsets(incumbents, smallest, free, Effort(report, budget))
                return True
    return False


def _suits_branch_and_bound(engine: LeastSquares, n_free: int) -> bool:
    if n_free > MAX_TERMS:
        return False
    aliased_columns = [dependency.column for dependency in engine.full.dependencies]
    return len(set(engine.term_of_column[aliased_columns])) <= MAX_REDUNDANT_TERMS


def _too_long(incumbents: Incumbents, keep: Terms) -> InputError:
    engine = incumbents.engine
    n_free = len(engine.terms) - len(keep)
    if n_free > MAX_TERMS:
        cause = ""
    elif engine.full.df_residual == 0:
        cause = f" on only {engine.n:,} rows"
    else:
        cause = ", many of which the others determine exactly,"
    max_terms = len(keep) + most_terms_to_add(n_free, incumbents.has_wide_terms)
    return InputError(
        f"An exact search of {n_free} terms{cause} would take too long. "
        f"Set max_terms={max_terms} or less, or use ts.stepwise."
    )
