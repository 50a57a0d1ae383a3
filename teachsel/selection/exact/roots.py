"""The roots of the search tree. Usually there is one: the full model, with every term free.

The tree updates (X'X)⁻¹, which doesn't exist if some terms are aliased, and loses its digits if
they nearly are. So we first split the search on each such term: it is either fixed in the model
or left out. These few models are fitted by QR, which is stable.
"""

from collections.abc import Iterator

import numpy as np

from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, Terms
from teachsel.selection.exact.effort import Effort
from teachsel.selection.exact.nodes import Nodes

_MAX_VIF = 1e7  # leaves about nine of a float's sixteen digits
_PASSES_PER_SPLIT = 10  # A split's fits take about as long as ten passes over the triangle.


def roots(engine: LeastSquares, keep: Terms, max_terms: int, effort: Effort) -> Iterator[Nodes]:
    """Nodes whose free terms are safe to update, and which together cover every subset."""
    pending = [(set(keep), engine.full)]  # the fixed terms, and the model with the free ones too
    while pending:
        effort.spend(n_models=1, n_entries=_PASSES_PER_SPLIT * engine.r.size)
        fixed, fit = pending.pop()
        free = set(fit.terms) - fixed
        collinear = free & _collinear_terms(fit)
        if not collinear:
            yield Nodes.root(fit, sorted(free))
            continue

        term = min(collinear, key=lambda term: engine.names[term])
        interactions = np.flatnonzero(engine.hierarchy[:, term]).tolist()
        pending.append((fixed, engine.fit(set(fit.terms) - {term, *interactions})))
        with_term = fixed | {term} | engine.margins[term]
        if len(with_term) <= max_terms and not engine.fit(with_term).has_redundant_term():
            pending.append((with_term, fit))


def _collinear_terms(fit: Fit) -> set[int]:
    """The terms that are aliased, or whose columns' VIFs add up to too much."""
    engine = fit.engine
    columns = engine.r[:, fit.basis]
    column_terms = engine.term_of_column[fit.basis]
    # The diagonal of X'X times (X'X)⁻¹, entry by entry, holds the VIFs. A wide term has a block.
    inflation = (columns.T @ columns) * (fit.inverse @ fit.inverse.T)
    same_term = column_terms == column_terms[:, None]
    by_column = np.abs(inflation * same_term).sum(axis=1)
    by_term = np.bincount(column_terms, by_column, minlength=len(engine.terms))
    return set(np.flatnonzero(fit.aliased | (by_term > _MAX_VIF)).tolist())
