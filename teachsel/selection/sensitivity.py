"""Which single rows would change a search's choice, if they were left out.

Searching again for every row would be slow. So the search is made once for all the rows together,
with each row's SSE from downdating. Only the rows that downdating can't judge get their own search.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.criteria import Criteria
from teachsel.least_squares.downdating import neighbours_sse_without, sse_without
from teachsel.least_squares.engine import Fit, LeastSquares, Terms
from teachsel.progress import counted, progress
from teachsel.selection.exact.search import search
from teachsel.selection.moves import score_moves
from teachsel.selection.rule import Rule
from teachsel.selection.stepwise import search_steps
from teachsel.selection.subsets import Subsets
from teachsel.threads import one_thread

METHODS = ("backward", "forward", "both", "best")
CRITERIA = ("aic", "aicc", "bic")

# Past these limits, only the most influential rows are examined.
MAX_STEPWISE_TERMS = 40
MAX_BEST_TERMS = 20
MAX_CELLS = 500_000  # rows × columns
MAX_SEPARATE_SEARCHES = 30
_SEPARATE_SEARCHES_IF_LARGE = 5

_TIE = 1e-9  # Criteria this close are equal, as in a stepwise search.
_TOO_SMALL = 1e-6  # If this share of 1 − h or of SSE is all that remains, downdating loses digits.


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """A search's choice, and the rows that it depends on. Rows are known by position."""

    choice: Fit
    influence: np.ndarray  # each row's Cook's distance, in the full or the chosen model
    changing_rows: np.ndarray  # the most influential first
    n_examined: int


def choose(design: Design, method: str, by: str) -> Fit:
    """The model that `ts.best_subsets` or `ts.stepwise` chooses."""
    if method == "best":
        return Subsets.of(design, search(design.engine)).best(by).solution
    return search_steps(design, method, by).model.solution


def without_row(design: Design, row: int) -> Design:
    """The same terms on the other rows."""
    return design.on_rows(np.delete(np.arange(design.engine.n), row))


def same_model(fit: Fit, terms: Terms) -> bool:
    """Whether `terms` are the fit's own, or give the same fitted values through a dependency."""
    if terms == fit.terms:
        return True
    engine = fit.engine
    if not engine.full.dependencies:
        return False
    together = engine.fit({*terms, *fit.terms})
    return fit.n_coefficients == together.n_coefficients == engine.fit(terms).n_coefficients


def sensitivity(design: Design, method: str, by: str) -> Sensitivity:
    """Find each row without which the search would choose another model."""
    engine = design.engine
    with one_thread():
        choice = choose(design, method, by)
        influence = np.fmax(influence_rank(engine.full), influence_rank(choice))
        rows = np.argsort(-influence, kind="stable")
        has_few_terms = len(engine.terms) <= (
            MAX_BEST_TERMS if method == "best" else MAX_STEPWISE_TERMS
        )
        most_rows = MAX_CELLS // engine.x.shape[1]
        can_downdate = _can_downdate(design, by, rows) & has_few_terms

        together = rows[can_downdate][:most_rows]
        changes = np.zeros(engine.n, dtype=bool)
        if len(together) and method == "best":
            changes[_rows_changing_best(choice, by, together)] = True
        elif len(together):
            changes[_rows_changing_stepwise(choice, Rule(method, by), together)] = True
        n_examined = len(together)

        is_small = has_few_terms and engine.n <= most_rows
        most_searches = MAX_SEPARATE_SEARCHES if is_small else _SEPARATE_SEARCHES_IF_LARGE
        for row in counted(rows[~can_downdate][:most_searches], "rows"):
            with suppress(InputError):  # Without this row there may be no search to make.
                other = choose(without_row(design, row), method, by)
                changes[row] = not same_model(choice, other.terms)
                n_examined += 1
    return Sensitivity(choice, influence, rows[changes[rows]], n_examined)


def influence_rank(fit: Fit) -> np.ndarray:
    """Cook's distance, but infinite for a row of leverage 1, and 0 throughout an exact fit."""
    if fit.sse == 0:
        return np.zeros(fit.engine.n)
    return np.nan_to_num(fit.influence.cooks_distance, nan=np.inf)


def _can_downdate(design: Design, by: str, rows: np.ndarray) -> np.ndarray:
    """Marks the rows without which every model keeps its columns, its rank and some error."""
    full = design.engine.full
    has_criterion = full.n_coefficients <= _criteria(design.engine).most_coefficients(by)
    if design.learns_from_rows or full.sse == 0 or not has_criterion:
        return np.zeros(len(rows), dtype=bool)
    remaining_sse = full.sse - full.residuals * full.influence.deleted_residuals
    is_clear = (1 - full.leverage > _TOO_SMALL) & (remaining_sse > _TOO_SMALL * full.sse)
    return is_clear[rows]


def _criteria(engine: LeastSquares) -> Criteria:
    """Scores models on one row fewer. AIC, AICc and BIC don't use SST."""
    return Criteria(engine.n - 1, sst=np.nan)


def _rows_changing_stepwise(choice: Fit, rule: Rule, rows: np.ndarray) -> list[int]:
    """Take every row's search one step at a time. Those at the same model step together."""
    engine = choice.engine
    first = engine.terms if rule.direction == "backward" else ()
    rows_at: dict[Terms, list[int]] = {first: rows.tolist()}
    changing = []
    while rows_at:
        next_rows_at = defaultdict(list)
        for terms, group in rows_at.items():
            next_models = _next_models(engine.fit(terms), rule, np.array(group))
            for row, next_terms in zip(group, next_models, strict=True):
                if next_terms != terms:
                    next_rows_at[next_terms].append(row)
                elif not same_model(choice, terms):
                    changing.append(row)
        rows_at = next_rows_at
    return changing


def _next_models(fit: Fit, rule: Rule, rows: np.ndarray) -> list[Terms]:
    """For each row, the terms after the search's next step without it: the same if it stops."""
    engine = fit.engine
    criteria = _criteria(engine)
    moves = score_moves(fit, rule)
    if len(moves) == 0:
        return [fit.terms] * len(rows)

    before = criteria.value(rule.by, sse_without(fit, rows), fit.n_coefficients)
    sse = neighbours_sse_without(fit, moves.terms, rows)
    merit = before[:, None] - criteria.value(rule.by, sse, moves.n_coefficients)
    merit[:, moves.df == 0] = np.inf  # A redundant term always leaves first.
    best = merit.max(axis=1)
    is_tied = merit >= best[:, None] - _TIE
    chosen = np.where(is_tied, engine.alphabetical[moves.terms], np.inf).argmin(axis=1)

    after = {move: _toggled(fit.terms, moves.terms[move]) for move in set(chosen.tolist())}
    steps = zip(chosen.tolist(), best > 0, strict=True)
    return [after[move] if improves else fit.terms for move, improves in steps]


def _toggled(terms: Terms, term: int) -> Terms:
    return tuple(sorted(set(terms) ^ {int(term)}))


def _rows_changing_best(choice: Fit, by: str, rows: np.ndarray) -> np.ndarray:
    """Branch and bound for all the rows at once: does any model beat the choice without the row?

    A node is a model and those of its terms that may still be dropped. It holds only the rows for
    which one of its sub-models could win, and a row leaves every node once some model has won.
    """
    engine = choice.engine
    criteria = _criteria(engine)
    to_beat = np.full(engine.n, np.nan)
    to_beat[rows] = criteria.value(by, sse_without(choice, rows), choice.n_coefficients) - _TIE
    is_beaten = np.zeros(engine.n, dtype=bool)
    full_value = criteria.value(by, sse_without(engine.full, rows), engine.full.n_coefficients)
    is_beaten[rows] = full_value < to_beat[rows]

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
            sse = neighbours_sse_without(fit, free, rows)
            _, n_coefficients = fit.neighbours(free)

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
    return np.flatnonzero(is_beaten)


def _keeps_hierarchy(fit: Fit, dropped: np.ndarray) -> np.ndarray:
    """For each of the terms, whether the model without it has the margins of all its terms."""
    engine = fit.engine
    members = np.tile(engine.mask(fit.terms), (len(dropped), 1))
    members[np.arange(len(dropped)), dropped] = False
    needed = members @ engine.hierarchy
    return ~(needed & ~members).any(axis=1)
