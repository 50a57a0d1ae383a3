"""The best model of each size, found quickly enough to draw behind a picture."""

from collections.abc import Iterator

import numpy as np

from teachsel.design.design import Design, NewRows
from teachsel.least_squares.fit import Fit, Terms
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
        most_terms = incumbents.max_terms
        if engine.full.sse > 0:
            most_terms = len(keep) + _FORWARD_TERMS
            largest = _without_redundant_terms(engine.full, keep)
            fits += [largest, *_best_moves(largest, Rule("backward", by="p", keep=keep))]
        fits += _best_moves(engine.fit(keep), Rule("forward", by="p", max_terms=most_terms))

    best_by_size: dict[int, Fit] = {}
    for fit in sorted(fits, key=lambda fit: (len(fit.terms), fit.sse)):
        best_by_size.setdefault(len(fit.terms), fit)
    best = tuple(best_by_size.values())
    others = tuple(fit for fit in fits if fit not in best)
    return Subsets(design, best, others, test), False


def _best_moves(fit: Fit, rule: Rule) -> Iterator[Fit]:
    """The models that come from making the best move again and again."""
    while True:
        moves = score_moves(fit, rule)
        if len(moves) == 0:
            return
        fit = fit.toggle(moves.terms[moves.merit.argmax()])
        if not fit.has_redundant_term():
            yield fit


def _without_redundant_terms(fit: Fit, keep: Terms) -> Fit:
    rule = Rule("backward", keep=keep)
    for term in np.flatnonzero(fit.aliased)[::-1]:  # Interactions come last, and must go first.
        if term in movable_terms(fit, rule):
            smaller = fit.toggle(term)
            if smaller.n_coefficients == fit.n_coefficients:
                fit = smaller
    return fit
