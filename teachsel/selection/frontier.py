"""The best model of each size, found quickly enough to draw behind a picture."""

from collections.abc import Iterator

import numpy as np

from teachsel.design.design import Design, NewRows
from teachsel.least_squares.engine import Fit, Terms
from teachsel.selection.exact.effort import ENTRIES_PER_SECOND
from teachsel.selection.exact.incumbents import Incumbents
from teachsel.selection.exact.search import complete_search
from teachsel.selection.moves import movable_terms, score_moves
from teachsel.selection.rule import Rule
from teachsel.selection.subsets import Subsets
from teachsel.threads import one_thread

_BUDGET = 0.1 * ENTRIES_PER_SECOND
# Forward selection does better than backward only for small models, and its steps take longer.
_FORWARD_TERMS = 10


def frontier(design: Design, test: NewRows | None = None, keep: Terms = ()) -> tuple[Subsets, bool]:
    """The best model of each size, and whether it is exact or only the best that was found."""
    engine = design.engine
    incumbents = Incumbents(engine, len(engine.terms), nbest=1)
    if complete_search(incumbents, keep, _BUDGET):
        return Subsets.of(design, incumbents, test), True

    with one_thread():
        fits = incumbents.ranked()
        if engine.full.sse > 0:
            fits += _forward(engine.fit(keep), len(keep) + _FORWARD_TERMS)
            fits += _backward(_without_redundant_terms(engine.full, keep), keep)
        else:
            fits += _forward(engine.fit(keep), incumbents.max_terms)

    best_by_size: dict[int, Fit] = {}
    for fit in sorted(fits, key=lambda fit: (len(fit.terms), fit.sse)):
        best_by_size.setdefault(len(fit.terms), fit)
    best = tuple(best_by_size.values())
    others = tuple(fit for fit in fits if fit not in best)
    return Subsets(design, best, others, test), False


def _forward(fit: Fit, max_terms: int) -> Iterator[Fit]:
    rule = Rule("forward", by="p", max_terms=max_terms)
    while True:
        moves = score_moves(fit, rule)
        if len(moves) == 0:
            return
        fit = fit.toggle(moves.terms[moves.best(among=moves.adds)])
        if not fit.has_redundant_term():
            yield fit


def _backward(fit: Fit, keep: Terms) -> Iterator[Fit]:
    """Drop the term with the smallest F, again and again. Unlike `walk`, it fits once a step."""
    rule = Rule("backward", keep=keep)
    while True:
        yield fit
        terms = movable_terms(fit, rule)
        if len(terms) == 0:
            return
        fit = fit.toggle(terms[_cost_per_df(fit)[terms].argmin()])


def _cost_per_df(fit: Fit) -> np.ndarray:
    """For each term, b'V⁻¹b divided by its df. This is only a guide if the term is aliased."""
    n_terms = len(fit.engine.terms)
    column_terms = fit.engine.term_of_column[fit.basis]
    # With only each term's own block of V kept, one solve serves all the terms.
    blocks = (fit.inverse @ fit.inverse.T) * (column_terms == column_terms[:, None])
    products = fit.weights * np.linalg.solve(blocks, fit.weights)
    costs = np.bincount(column_terms, products, minlength=n_terms)
    df = np.bincount(column_terms, minlength=n_terms)
    return costs / np.maximum(df, 1)


def _without_redundant_terms(fit: Fit, keep: Terms) -> Fit:
    rule = Rule("backward", keep=keep)
    for term in np.flatnonzero(fit.aliased)[::-1]:  # Interactions come last, and must go first.
        if term in movable_terms(fit, rule):
            smaller = fit.toggle(term)
            if smaller.n_coefficients == fit.n_coefficients:
                fit = smaller
    return fit
