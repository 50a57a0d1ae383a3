"""Least squares on many samples at once. The first axis of every array is the sample.

These functions work from cross-products, which is quicker than a QR factorisation. That is
accurate because simulated columns are far from dependent.
"""

import numpy as np

from teachsel.least_squares.criteria import Criteria


def centred(columns: np.ndarray) -> np.ndarray:
    """Each column less its mean, which takes the place of an intercept: samples x n x columns."""
    n = columns.shape[1]
    means = np.full((1, n), 1 / n) @ columns  # much quicker than .mean() along a middle axis
    return columns - means


def cross_products(columns: np.ndarray) -> np.ndarray:
    """X'X for each sample, after centring."""
    deviations = centred(columns)
    return deviations.mT @ deviations


def regress(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's intercept and slopes. x is samples x n x predictors, and y is samples x n."""
    deviations = centred(x)
    slopes = np.linalg.solve(deviations.mT @ deviations, deviations.mT @ y[:, :, None])
    intercepts = (y[:, :, None] - x @ slopes).mean(axis=(1, 2))
    return intercepts, slopes[:, :, 0]


def predict(x: np.ndarray, intercepts: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """Each sample's predictions for its own rows of x."""
    return intercepts[:, None] + (x @ slopes[:, :, None])[:, :, 0]


def r2_alone(x: np.ndarray, y: np.ndarray, row_sets: np.ndarray) -> np.ndarray:
    """R² of y on each predictor alone, within each set of rows: samples x sets x predictors.

    `row_sets` is sets x n, and true for the rows of each set.
    """
    member = row_sets.astype(float)  # multiplying by this matrix sums within each set
    n = member.sum(axis=1, keepdims=True)
    sum_x = member @ x
    sum_y = member @ y[:, :, None]
    sxx = member @ x**2 - sum_x**2 / n
    syy = member @ y[:, :, None] ** 2 - sum_y**2 / n
    sxy = (member * y[:, None, :]) @ x - sum_x * sum_y / n
    return sxy**2 / (sxx * syy)


def take_columns(x: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Different columns from each sample. `columns` is samples x how many."""
    each_sample = np.arange(len(x))[:, None]
    return x[each_sample, :, columns].mT


def criteria_of(n: int, sse: np.ndarray, n_coefficients: np.ndarray) -> Criteria:
    """Scores for SSEs of samples x models, which run from the intercept alone to the full model."""
    full_variance = sse[:, -1:] / (n - n_coefficients[-1])
    return Criteria(n, sse[:, :1], full_variance, convention="R")
