"""The two penalties: how each is solved, and which sizes of it are tried by default."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from teachsel.shrinkage.moments import Moments, Solver
from teachsel.shrinkage.solvers import TOLERANCE, lasso_slopes, ridge_slopes

N_PENALTIES = 100
# The lasso's smallest default penalty as a share of its largest. These are glmnet's defaults.
LASSO_RANGE = 1e-4
LASSO_RANGE_WITH_FEW_ROWS = 1e-2
# Ridge divides an uncorrelated slope by 1 + penalty, so these go from almost 0 to least squares.
RIDGE_LARGEST = 1e3
RIDGE_SMALLEST = 1e-4


@dataclass(frozen=True)
class Method:
    """A shrinkage method."""

    name: str
    solver: Solver
    default_penalties: Callable[[Moments, int], np.ndarray]  # sets x penalties, largest first
    df: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]  # of gram, slopes, penalties


def _lasso_penalties(moments: Moments, n_penalties: int) -> np.ndarray:
    _, xy, _ = moments.standardized()
    first_knot = np.abs(xy).max(axis=1)
    # If no column is correlated with y, every penalty gives the same model.
    sd_y = np.sqrt(moments.variances[:, -1])
    largest = np.where(first_knot > TOLERANCE * sd_y, first_knot, sd_y)
    has_few_rows = moments.n.min() <= xy.shape[1]
    smallest_share = LASSO_RANGE_WITH_FEW_ROWS if has_few_rows else LASSO_RANGE
    return largest[:, None] * np.geomspace(1, smallest_share, n_penalties)


def _ridge_penalties(moments: Moments, n_penalties: int) -> np.ndarray:
    penalties = np.geomspace(RIDGE_LARGEST, RIDGE_SMALLEST, n_penalties)
    return np.tile(penalties, (len(moments.n), 1))


def _lasso_df(gram: np.ndarray, slopes: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """The number of slopes that are not zero."""
    return np.count_nonzero(slopes, axis=1)


def _ridge_df(gram: np.ndarray, slopes: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """The trace of the hat matrix, without the intercept."""
    eigenvalues = np.linalg.eigvalsh(gram)
    eigenvalues = eigenvalues[eigenvalues >= TOLERANCE]
    return (eigenvalues / (eigenvalues + penalties[:, None])).sum(axis=1)


LASSO = Method("lasso", lasso_slopes, _lasso_penalties, _lasso_df)
RIDGE = Method("ridge", ridge_slopes, _ridge_penalties, _ridge_df)
METHODS = {"lasso": LASSO, "ridge": RIDGE}
