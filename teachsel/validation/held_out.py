"""Held-out errors of a fixed model, without refitting it for each fold."""

import numpy as np

from teachsel.least_squares.engine import Fit
from teachsel.validation.folds import Folds

# A fold with more leverage than 1 minus this is refitted: the shortcut would divide by round-off.
_SAFE = 1e-5


def held_out_errors(fit: Fit, folds: Folds) -> tuple[np.ndarray, np.ndarray]:
    """Each row's error when its fold is held out, and each fold's training SSE.

    With Q an orthonormal basis of the model's columns, a fold's held-out errors are
    (I - QQ')⁻¹ times its ordinary residuals, Q being cut down to the fold's rows. For one row that
    is the familiar e / (1 - h). Both are NaN for a fold that must be refitted the slow way.
    """
    engine = fit.engine
    centred = (engine.x[:, fit.basis] - engine.means[fit.basis]) / engine.scales[fit.basis]
    q = np.column_stack([np.full(engine.n, engine.n**-0.5), centred @ fit.inverse])
    residuals = engine.y - fit.predict(engine.x)
    errors = np.full(engine.n, np.nan)

    alone = np.append(folds.sizes == 1, False)[folds.codes]
    if alone.any():
        slack = 1 - np.einsum("ij,ij->i", q, q)
        np.divide(residuals, slack, out=errors, where=alone & (slack > _SAFE))
    for fold in np.flatnonzero(folds.sizes > 1):
        rows = folds.members[fold]
        own = q[rows]
        slack, axes = np.linalg.eigh(np.eye(fit.n_coefficients) - own.T @ own)
        if slack[0] > _SAFE:
            errors[rows] = residuals[rows] + own @ (axes @ (residuals[rows] @ own @ axes / slack))

    return errors, np.maximum(fit.sse - folds.means(residuals * errors) * folds.sizes, 0)
