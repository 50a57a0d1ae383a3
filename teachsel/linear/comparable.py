"""Which models can be compared: those of one response on one set of rows. Which are nested."""

from collections.abc import Sequence

import numpy as np

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit


def require_same_response(first: Design, other: Design) -> None:
    """Criteria and F-tests mean something only for one response on one set of rows."""
    if other is first:
        return
    if other.rows.equals(first.rows) and np.array_equal(other.engine.y, first.engine.y):
        return
    if other.response != first.response:
        raise InputError(
            f"Can't compare models of different responses, {first.response} and "
            f"{other.response}: their errors are in different units. To compare a response with "
            "its logarithm or square root, use ts.compare_transformations(formula, data)."
        )
    if other.engine.n == first.engine.n and other.notes == first.notes:
        raise InputError(
            "Can't compare these models: their tables hold different rows, another order of "
            f"rows or other values of {first.response}. Fit them to the same table."
        )
    notes = dict.fromkeys(first.notes + other.notes)
    sentences = [
        f"Can't compare models fitted on different rows ({first.engine.n:,} and "
        f"{other.engine.n:,}).",
        *notes,
        "Fit the largest model, then get the others from it with .drop(...).",
    ]
    raise InputError(" ".join(sentences))


def union(fits: Sequence[Fit]) -> Fit:
    """The fit that has the columns of all these fits, which are of one response."""
    distinct: dict[bytes, np.ndarray] = {}
    for fit in fits:
        for position in fit.basis:
            column = fit.engine.x[:, position]
            distinct.setdefault(column.tobytes(), column)
    y = fits[0].engine.y
    x = np.column_stack(list(distinct.values())) if distinct else np.empty((len(y), 0))
    return LeastSquares(x, y).full


def contains(large: Fit, small: Fit) -> bool:
    """Whether `small` is nested in `large`. Judging by numbers finds that R + RA contains RD."""
    if small.engine is large.engine and set(small.terms) <= set(large.terms):
        return True
    return union([large, small]).n_coefficients <= large.n_coefficients
