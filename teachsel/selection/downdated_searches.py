"""A search without each row in turn, made once for all the rows, with SSEs from downdating."""

from collections import defaultdict

import numpy as np

from teachsel.design.design import Design
from teachsel.least_squares.criteria import Criteria
from teachsel.least_squares.downdating import Downdating
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, Terms
from teachsel.progress import progress
from teachsel.selection.moves import TIE, highest, movable_terms
from teachsel.selection.rule import Rule

_STOP = -1
_TOO_SMALL = 1e-6  # If this share of 1 − h or of SSE is all that remains, downdating loses digits.


def downdatable_rows(design: Design, by: str) -> np.ndarray:
    """Marks the rows without which every model keeps its columns, its rank and some error."""
    full = design.engine.full
    has_criterion = full.n_coefficients <= _criteria(design.engine).most_coefficients(by)
    if design.learns_from_rows or full.sse == 0 or not has_criterion:
        return np.zeros(design.engine.n, dtype=bool)
    remaining_sse = full.sse - full.residuals * full.influence.deleted_residuals
    return (1 - full.leverage > _TOO_SMALL) & (remaining_sse > _TOO_SMALL * full.sse)


def _criteria(engine: LeastSquares) -> Criteria:
    """Scores models on one row fewer. AIC, AICc and BIC don't use SST."""
    return Criteria(engine.n - 1, sst=np.nan)


def stepwise_choices(choice: Fit, rule: Rule, rows: np.ndarray) -> dict[Terms, np.ndarray]:
    """Each model at which a search stops, with the rows without which it stops there.

    All the searches take one step at a time. Those that are at the same model step together.
    A search is cut short as soon as it can no longer reach the `choice` of all the rows.
    """
    engine = choice.engine
    is_final = _final_departures(choice, rule.direction)
    first = engine.terms if rule.direction == "backward" else ()
    downdating = Downdating(engine, rows)
    rows_at = {first: np.arange(len(rows))}
    stopped_at = defaultdict(list)
    while rows_at:
        next_rows_at = defaultdict(list)
        for terms, group in rows_at.items():
            moves = _best_moves(downdating, engine.fit(terms), rule, group)
            for move in set(moves.tolist()):
                moving = group[moves == move]
                if move == _STOP:
                    stopped_at[terms].append(moving)
                elif is_final[move]:
                    stopped_at[_toggled(terms, move)].append(moving)
                else:
                    next_rows_at[_toggled(terms, move)].append(moving)
        rows_at = _joined(next_rows_at)
    return {terms: rows[group] for terms, group in _joined(stopped_at).items()}


def _final_departures(choice: Fit, direction: str) -> np.ndarray:
    """Marks the terms whose move leads away from the choice, and is never undone or made up for."""
    engine = choice.engine
    if direction == "both":
        return engine.mask(())
    in_choice = engine.mask(choice.terms)
    leads_away = in_choice if direction == "backward" else ~in_choice
    return leads_away & ~engine.full.aliased


def _joined(groups: dict[Terms, list[np.ndarray]]) -> dict[Terms, np.ndarray]:
    return {terms: np.concatenate(parts) for terms, parts in groups.items()}


def _best_moves(downdating: Downdating, fit: Fit, rule: Rule, rows: np.ndarray) -> np.ndarray:
    """For each row, the term that the search adds or drops next without that row, or _STOP."""
    engine = fit.engine
    terms = movable_terms(fit, rule)
    if len(terms) == 0:
        return np.full(len(rows), _STOP)

    sse, n_coefficients = downdating.with_neighbours(fit, terms, rows)
    values = _criteria(engine).value(rule.by, sse, n_coefficients)
    merit = (values[-1] - values[:-1]).T
    # A redundant term always leaves first, and never enters.
    for i in (n_coefficients[:-1] == fit.n_coefficients).nonzero()[0]:
        merit[:, i] = np.inf if terms[i] in fit.terms else -np.inf
    best = terms[highest(merit, engine.alphabetical[terms])]
    return np.where(merit.max(axis=1) > 0, best, _STOP)


def _toggled(terms: Terms, term: int) -> Terms:
    return tuple(sorted(set(terms) ^ {int(term)}))


def rows_changing_best(choice: Fit, by: str, examined: np.ndarray) -> np.ndarray:
    """Branch and bound for all the rows at once: does any model beat the choice without the row?

    A node is a model and those of its terms that may still be dropped. It holds only the rows for
    which one of its sub-models could win, and a row leaves every node once some model has won.
    """
    engine = choice.engine
    criteria = _criteria(engine)
    downdating = Downdating(engine, examined)
    rows = np.arange(len(examined))

    def value(fit: Fit) -> np.ndarray:
        return criteria.value(by, downdating.sse_without(fit, rows), fit.n_coefficients)

    to_beat = value(choice) - TIE
    is_beaten = value(engine.full) < to_beat

    nodes = [(engine.terms, np.array(engine.terms), rows)]
    n_nodes = 0
    with progress() as report:
        while nodes:
            terms, free, rows = nodes.pop()
            rows = rows[~is_beaten[rows]]
            if len(rows) == 0:
                continue
            n_nodes += 1
            report(f"Searching without each row: {n_nodes:,} models examined")
            fit = engine.fit(terms)
            found = downdating.with_neighbours(fit, free, rows)
            sse = found.sse[:-1].T
            n_coefficients = found.n_coefficients[:-1, 0]

            wins = criteria.value(by, sse, n_coefficients) < to_beat[rows, None]
            is_beaten[rows] |= (wins & _keeps_hierarchy(fit, free)).any(axis=1)

            # Child i drops free[i] and may drop the less useful terms after it. Its sub-models
            # have at least its SSE, and at least the coefficients that all those drops leave.
            order = np.argsort(-sse.mean(axis=0))
            free = free[order]
            widths = engine.widths[free]
            fewest = n_coefficients[order] - (widths.sum() - widths.cumsum())
            lower_bound = criteria.value(by, sse[:, order], np.maximum(fewest, 1))
            could_win = lower_bound < to_beat[rows, None]
            for i in np.flatnonzero(could_win[:, :-1].any(axis=0)):
                nodes.append((_toggled(terms, free[i]), free[i + 1 :], rows[could_win[:, i]]))
    return examined[is_beaten]


def _keeps_hierarchy(fit: Fit, dropped: np.ndarray) -> np.ndarray:
    """For each of the terms, whether the model without it has the margins of all its terms."""
    engine = fit.engine
    members = np.tile(engine.mask(fit.terms), (len(dropped), 1))
    members[np.arange(len(dropped)), dropped] = False
    needed = members @ engine.hierarchy
    return ~(needed & ~members).any(axis=1)
