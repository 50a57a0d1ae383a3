"""Fit every subset of a few predictors, to many samples at once.

A model is a number whose binary digits say which predictors it has: 0b101 has the first and the
third. Adding a predictor means taking its part out of all the columns that come after it.
"""

import numpy as np


def residual_products(products: np.ndarray, n_predictors: int) -> np.ndarray:
    """The cross-products of the responses' residuals: samples x models x responses x responses.

    `products` holds each sample's cross-products of the centred predictors and then responses.
    The diagonal of the result is SSE.
    """
    # With the samples on the last axis, NumPy's innermost loop is a long one.
    left = products.T[None]
    for _ in range(n_predictors):
        without = left[:, 1:, 1:]
        slopes = left[:, 1:, :1] / left[:, :1, :1]
        with_it = without - slopes * left[:, :1, 1:]
        left = np.concatenate([without, with_it])
    return np.moveaxis(left, -1, 0)


def press(columns: np.ndarray, models: np.ndarray) -> np.ndarray:
    """The sum of squared leave-one-out errors: samples x all models, infinite except for `models`.

    `columns` holds each sample's centred predictors and then its centred response.
    """
    n_samples, n, n_columns = columns.shape
    result = np.full((n_samples, 2 ** (n_columns - 1)), np.inf)
    wanted = set(models.tolist())
    # A model is reached by adding its predictors in order, so its first digits must be visited.
    on_the_way = {model % 2**digit for model in wanted for digit in range(n_columns)}

    def visit(model: int, residuals: np.ndarray, leverage: np.ndarray) -> None:
        """`residuals` has the predictors after the model's last one, and then the response."""
        if model in wanted:
            errors = residuals[-1] / (1 - leverage)
            result[:, model] = np.vecdot(errors, errors)
        for place, column in enumerate(residuals[:-1]):
            larger = model + 2 ** (model.bit_length() + place)
            if larger in on_the_way:
                unit = column / np.sqrt(np.vecdot(column, column))[:, None]
                later = residuals[place + 1 :]
                left = later - np.vecdot(later, unit)[:, :, None] * unit
                visit(larger, left, leverage + unit**2)

    by_column = np.ascontiguousarray(np.moveaxis(columns, 2, 0))
    visit(0, by_column, np.array(1 / n))
    return result
