"""Which single rows would change a search's choice, if they were left out.

Searching again for every row would be slow. So the search is made once for all the rows together,
with each row's SSE from downdating. Only the rows that downdating can't judge get their own search.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.fit import Fit
from teachsel.progress import counted
from teachsel.selection.downdated_stepwise import stepwise_choices
from teachsel.selection.downdated_subsets import rows_changing_best
from teachsel.selection.exact.search import search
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


def sensitivity(design: Design, method: str, by: str) -> Sensitivity:
    """Find each row without which the search would choose another model."""
    engine = design.engine
    with one_thread():
        choice = choose(design, method, by)
        influence = np.fmax(influence_rank(engine.full), influence_rank(choice))
        rows = np.argsort(-influence, kind="stable")
        most_terms = MAX_BEST_TERMS if method == "best" else MAX_STEPWISE_TERMS
        has_few_terms = len(engine.terms) <= most_terms
        most_rows = MAX_CELLS // engine.x.shape[1]
        can_downdate = _downdatable_rows(design, by)[rows] & has_few_terms

        together = rows[can_downdate][:most_rows]
        changes = np.zeros(engine.n, dtype=bool)
        if len(together) and method == "best":
            changes[rows_changing_best(choice, by, together)] = True
        elif len(together):
            for terms, group in stepwise_choices(choice, Rule(method, by), together).items():
                changes[group] = not choice.is_same_model(terms)
        n_examined = len(together)

        is_small = has_few_terms and engine.n <= most_rows
        most_searches = MAX_SEPARATE_SEARCHES if is_small else _SEPARATE_SEARCHES_IF_LARGE
        for row in counted(rows[~can_downdate][:most_searches], "rows"):
            with suppress(InputError):  # Without this row there may be no search to make.
                other = choose(without_row(design, row), method, by)
                changes[row] = not choice.is_same_model(other.terms)
                n_examined += 1
    return Sensitivity(choice, influence, rows[changes[rows]], n_examined)


def _downdatable_rows(design: Design, by: str) -> np.ndarray:
    """Marks the rows without which every model keeps its columns, its rank and some error."""
    engine = design.engine
    full = engine.full
    has_criterion = full.n_coefficients < engine.criteria.most_coefficients(by)
    if design.learns_from_rows or full.sse == 0 or not has_criterion:
        return np.zeros(engine.n, dtype=bool)
    remaining_sse = full.sse - full.residuals * full.influence.deleted_residuals
    return (1 - full.leverage > _TOO_SMALL) & (remaining_sse > _TOO_SMALL * full.sse)


def influence_rank(fit: Fit) -> np.ndarray:
    """Cook's distance, but infinite for a row of leverage 1, and 0 throughout an exact fit."""
    if fit.sse == 0:
        return np.zeros(fit.engine.n)
    return np.nan_to_num(fit.influence.cooks_distance, nan=np.inf)
