"""The contest's six methods, each fitted to a stack of samples at once.

They give the same models as `fit`, `best_subsets`, `stepwise`, `lasso` and `ridge`. A subset of the
predictors is known by its number: predictor j is in it if bit j of the number is 1.
"""

import numpy as np

from teachsel.least_squares.criteria import Criteria
from teachsel.shrinkage.moments import Moments
from teachsel.shrinkage.penalties import LASSO, RIDGE, Method
from teachsel.simulate.every_subset import members, residual_products

N_FOLDS = 5
N_PENALTIES = 30


def fit_all(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Intercepts (methods x samples) and slopes, from samples x rows x (predictors, then y)."""
    moments = Moments.of(rows)
    slopes = [*_least_squares_methods(moments), *_shrinkage_methods(rows, moments)]
    stacked = np.array(slopes)
    intercepts = moments.means[:, -1] - (stacked * moments.means[:, :-1]).sum(axis=2)
    return intercepts, stacked


def _least_squares_methods(moments: Moments) -> list[np.ndarray]:
    """The slopes of the full model, the best subsets by AIC and BIC, and forward stepwise."""
    n = int(moments.n[0])
    n_predictors = moments.means.shape[1] - 1
    subsets = np.arange(2**n_predictors)
    sse = residual_products(n * moments.covariances, n_predictors)[:, :, 0, 0]
    n_coefficients = np.bitwise_count(subsets).astype(int) + 1
    criteria = Criteria(n, sst=np.nan)
    aic = criteria.value("aic", sse, n_coefficients)
    bic = criteria.value("bic", sse, n_coefficients)
    full = np.full(len(sse), subsets[-1])
    chosen = [full, aic.argmin(axis=1), bic.argmin(axis=1), _forward(aic)]
    return [_least_squares(moments, each) for each in chosen]


def _forward(scores: np.ndarray) -> np.ndarray:
    """The subset where forward stepwise stops, given every subset's score."""
    n_samples, n_subsets = scores.shape
    samples = np.arange(n_samples)
    n_predictors = int(np.log2(n_subsets))
    # The first move adds nothing, so a search stays where it is if no predictor lowers the score.
    moves = np.append(0, 2 ** np.arange(n_predictors))
    subsets = np.zeros(n_samples, dtype=int)
    for _ in range(n_predictors):
        candidates = subsets[:, None] | moves
        best = scores[samples[:, None], candidates].argmin(axis=1)
        subsets = candidates[samples, best]
    return subsets


def _least_squares(moments: Moments, subsets: np.ndarray) -> np.ndarray:
    """Each sample's slopes on its own subset, and 0 for the other predictors."""
    xx = moments.covariances[:, :-1, :-1]
    xy = moments.covariances[:, :-1, -1]
    n_predictors = xy.shape[1]
    is_in = members(subsets, n_predictors)
    # The equation of a predictor that is left out becomes "slope = 0".
    equations = np.where(is_in[:, :, None] & is_in[:, None, :], xx, np.eye(n_predictors))
    return np.linalg.solve(equations, (xy * is_in)[:, :, None])[:, :, 0]


def _shrinkage_methods(rows: np.ndarray, moments: Moments) -> list[np.ndarray]:
    """The slopes of the lasso and ridge, at the penalties with the lowest cross-validated error."""
    # The rows are already in random order, so every fifth row makes a random fold.
    folds = [Moments.of(rows[:, first::N_FOLDS]) for first in range(N_FOLDS)]
    test = Moments.joined(folds)
    training = Moments.joined([moments.without(fold) for fold in folds])
    # One stack holds each fold's training rows, and then the whole samples.
    every_fit = Moments.joined([training, moments])
    n_samples = len(rows)

    def tuned(method: Method) -> np.ndarray:
        penalties = method.default_penalties(moments, N_PENALTIES)
        slopes = every_fit.slopes(method.solver, np.tile(penalties, (N_FOLDS + 1, 1)))
        squared_errors = test.mspe(slopes[:-n_samples], training) * test.n[:, None]
        totals = squared_errors.reshape(N_FOLDS, *penalties.shape).sum(axis=0)
        return slopes[-n_samples:][np.arange(n_samples), totals.argmin(axis=1)]

    return [tuned(LASSO), tuned(RIDGE)]
