"""Least squares on many samples at once. The first axis of every array is the sample.

These functions work from cross-products, which is quicker than a QR factorisation. That is
accurate because simulated columns are far from dependent, and no mean is many digits larger than
its column's spread.
"""

import numpy as np

from teachsel.least_squares.criteria import Criteria


def means(columns: np.ndarray) -> np.ndarray:
    """From samples x n x columns to samples x 1 x columns."""
    n = columns.shape[1]
    return np.full((1, n), 1 / n) @ columns  # much quicker than .mean() along a middle axis


def centred(columns: np.ndarray) -> np.ndarray:
    """Each column less its mean, which takes the place of an intercept."""
    return columns - means(columns)


def cross_products(columns: np.ndarray) -> np.ndarray:
    """X'X for each sample, as if its columns were centred."""
    centre = means(columns)
    return columns.mT @ columns - columns.shape[1] * centre.mT * centre


def regress(x: np.ndarray, y: np.ndarray, used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's intercept and slopes, from its `used` rows.

    x is samples x n x predictors. y and `used` are samples x n. There may be more axes in front.
    """
    weights = used[..., None, :] / used.sum(axis=-1)[..., None, None]  # 1 / n, or 0
    y = y[..., None]
    x_mean = weights @ x
    y_mean = weights @ y
    weighted = weights * x.mT
    covariances = weighted @ x - x_mean.mT * x_mean
    slopes = np.linalg.solve(covariances, weighted @ y - x_mean.mT * y_mean)
    intercepts = y_mean - x_mean @ slopes
    return intercepts[..., 0, 0], slopes[..., 0]


def predict(x: np.ndarray, intercepts: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """Each sample's predictions for its own rows of x."""
    return intercepts[..., None] + (x @ slopes[..., None])[..., 0]


def r2_alone(columns: np.ndarray, row_sets: np.ndarray) -> np.ndarray:
    """R² of y on each predictor alone, within each set of rows: samples x sets x predictors.

    `columns` has y and then the predictors. `row_sets` is sets x n, and true for each set's rows.
    """
    member = row_sets.astype(float)  # multiplying by this matrix sums within each set
    n = member.sum(axis=1, keepdims=True)
    y = np.ascontiguousarray(columns[:, None, :, 0])
    sums = member @ columns
    squares = member @ columns**2 - sums**2 / n
    with_y = (member * y) @ columns - sums * sums[:, :, :1] / n
    return with_y[:, :, 1:] ** 2 / (squares[:, :, 1:] * squares[:, :, :1])


def take_columns(x: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Each sample's own columns. `columns` is samples x how many, or x sets x how many."""
    each_sample = np.expand_dims(np.arange(len(x)), tuple(range(1, columns.ndim)))
    return x[each_sample, :, columns].mT


def criteria_of(n: int, sse: np.ndarray, n_coefficients: np.ndarray) -> Criteria:
    """Scores for SSEs of samples x models, which run from the intercept alone to the full model."""
    full_variance = sse[:, -1:] / (n - n_coefficients[-1])
    return Criteria(n, sse[:, :1], full_variance, convention="R")
