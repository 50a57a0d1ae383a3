"""Held-out errors of a fixed model, without refitting it for each fold."""

import numpy as np

from teachsel.least_squares.fit import Fit
from teachsel.validation.folds import Folds

# Where 1 - leverage is smaller than this, the shortcut would divide by round-off.
_SMALLEST_DIVISOR = 1e-5


def held_out_errors(fit: Fit, folds: Folds) -> tuple[np.ndarray, np.ndarray]:
    """Each row's error when its fold is held out, and each fold's training SSE.

    Both are NaN for a fold whose leverage is so near 1 that it must be refitted.
    """
    residuals = fit.residuals
    errors = np.full(len(residuals), np.nan)

    # A row that is a fold by itself has the error e / (1 - h).
    alone = folds.held_out & (folds.sizes[folds.codes] == 1)
    if alone.any():
        divisors = 1 - fit.leverage
        np.divide(residuals, divisors, out=errors, where=alone & (divisors > _SMALLEST_DIVISOR))

    for fold in np.flatnonzero(folds.sizes > 1):
        rows = folds.members[fold]
        errors[rows] = _errors_of_fold(_rows_of_q(fit, rows), residuals[rows])

    # Leaving a fold out lowers SSE by the sum of its residuals times its held-out errors.
    decrease = folds.means(residuals * errors) * folds.sizes
    return errors, np.maximum(fit.sse - decrease, 0)


def _rows_of_q(fit: Fit, rows: np.ndarray) -> np.ndarray:
    """Some rows of the Q for which QQ' is the hat matrix."""
    engine = fit.engine
    intercept = np.full(len(rows), 1 / np.sqrt(engine.n))
    return np.column_stack([intercept, fit.orthonormal(engine.x_of(rows))])


def _errors_of_fold(q: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """The matrix form of e / (1 - h): (I - QQ')⁻¹ e, for the fold's rows of Q and e.

    That equals e + Q (I - Q'Q)⁻¹ Q'e, whose matrix has only a row for each coefficient.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(np.eye(q.shape[1]) - q.T @ q)
    if eigenvalues.min() <= _SMALLEST_DIVISOR:
        return np.full(len(residuals), np.nan)
    rotated = eigenvectors.T @ (q.T @ residuals)
    return residuals + q @ (eigenvectors @ (rotated / eigenvalues))
