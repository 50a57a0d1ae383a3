"""The lasso's and ridge's slopes, for a stack of standardized problems at once.

A problem is `gram`, X'X/n, and `xy`, X'y/n, where y is centred and the columns of X are
standardized. The first axis of each array counts the problems, which are folds or simulated
samples. `penalties` has one row for each problem, or is the same for all. Both solvers return
an array of problems x penalties x columns.
"""

import numpy as np

from teachsel.errors import InputError

# A column is aliased if the active columns explain all but this share of its variance.
ALIASED = 1e-10
# Two numbers that differ by less than this share of their size are taken to be equal.
TOLERANCE = 1e-11
# A path has about two knots for each column. Only round-off could make it this much longer.
MAX_KNOTS_PER_COLUMN = 100


def ridge_slopes(gram: np.ndarray, xy: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Solve (gram + penalty I) b = xy. One eigendecomposition serves every penalty."""
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    rotated = xy[:, None, :] @ eigenvectors
    divisors = eigenvalues[:, None, :] + penalties[..., None]
    # Without a penalty, an exact dependency would divide by 0. Its direction gets no slope.
    divisors[divisors < TOLERANCE] = np.inf
    return (rotated / divisors) @ eigenvectors.mT


def lasso_slopes(gram: np.ndarray, xy: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Follow the lasso's exact path, from no columns down to the smallest penalty.

    The active columns are those whose slopes are not zero. While they stay the same, their slopes
    are a straight line in the penalty: least_squares - penalty x shrinkage. The line ends at a
    knot, where one column enters or leaves. This is least angle regression, in its lasso form
    (Efron, Hastie, Johnstone and Tibshirani, 2004).
    """
    n_problems, n_columns = xy.shape
    problems = np.arange(n_problems)
    smallest = penalties.min(axis=-1)
    negligible = TOLERANCE * np.abs(xy).max(axis=1, keepdims=True)
    table = np.concatenate([gram, xy[:, None, :]], axis=1)
    signs = np.zeros((n_problems, n_columns))  # of the slopes; 0 marks an inactive column

    # Of each line of the path
    knots = []
    least_squares = []
    shrinkage = []
    for _ in range(MAX_KNOTS_PER_COLUMN * n_columns):
        is_active = signs != 0
        # For an active column, at_zero - penalty x rate is its slope. For any other column it is
        # the covariance with the residuals, and the column enters when that reaches ±penalty.
        at_zero = table[:, -1].copy()
        rate = (signs[:, None, :] @ table[:, :-1])[:, 0]
        unexplained = table.diagonal(axis1=1, axis2=2)
        will_leave = signs * at_zero < -negligible
        will_enter = ~is_active & (np.abs(at_zero) > negligible) & (unexplained > ALIASED)
        closing_rate = np.where(is_active, rate, rate + np.sign(at_zero))
        changes_at = np.zeros_like(at_zero)
        np.divide(at_zero, closing_rate, out=changes_at, where=will_leave | will_enter)

        knot = changes_at.max(axis=1)
        knots.append(knot)
        least_squares.append(at_zero * is_active)
        shrinkage.append(rate * is_active)
        unfinished = knot > smallest
        if not unfinished.any():
            break

        # Of tied columns the first one moves. Any other rule can cycle for ever (Murty, 1974).
        column = (changes_at >= knot[:, None] * (1 - TOLERANCE)).argmax(axis=1)
        moved = problems[unfinished], column[unfinished]
        signs[moved] = np.where(is_active[moved], 0, np.sign(at_zero[moved]))
        _sweep(table, column, unfinished)
    else:
        raise InputError(
            "The lasso can't separate these columns, because some are almost exact combinations "
            "of the others. Drop some of them, or use larger penalties."
        )

    # Each penalty lies on the line that follows the knots above it.
    is_above = np.array(knots)[:, :, None] * (1 - TOLERANCE) > penalties
    line = is_above.argmin(axis=0), problems[:, None]
    return np.array(least_squares)[line] - penalties[..., None] * np.array(shrinkage)[line]


def _sweep(table: np.ndarray, column: np.ndarray, chosen: np.ndarray) -> None:
    """Sweep one column into the regression, or out of it, in each chosen problem.

    This is one step of Gauss-Jordan elimination (Goodnight, 1979). Afterwards each inactive row
    holds its regression on the active columns, and its partial covariances with the others.
    """
    problems = np.arange(len(table))
    # An infinite pivot leaves a problem as it is.
    pivot = np.where(chosen, table[problems, column, column], np.inf)[:, None]
    pivot_row = table[problems, column, :]
    multipliers = table[problems, :, column] / pivot
    table -= np.einsum("ki,kj->kij", multipliers, pivot_row)

    problems = problems[chosen]
    column = column[chosen]
    pivot = pivot[chosen]
    table[problems, column, :] = -pivot_row[chosen] / pivot
    table[problems, :, column] = multipliers[chosen]
    table[problems, column, column] = 1 / pivot[:, 0]
