"""Fit every subset of a few predictors, to many samples at once.

A model is a number whose binary digits say which predictors it has: 0b101 has the first and the
third. Adding a predictor means taking its part out of all the columns that come after it.
"""

import numpy as np


def members(models: np.ndarray, n_predictors: int) -> np.ndarray:
    """Marks each model's predictors: models x predictors."""
    return (models[:, None] & 2 ** np.arange(n_predictors)) > 0


def residual_products(products: np.ndarray, n_predictors: int) -> np.ndarray:
    """The cross-products of the responses' residuals: samples x models x responses x responses.

    `products` holds each sample's cross-products of the centred predictors and then responses.
    The diagonal of the result is SSE.
    """
    # Columns x columns x models x samples, so that NumPy's innermost loop is a long one.
    left = np.ascontiguousarray(np.moveaxis(products, 0, -1))[:, :, None, :]
    for _ in range(n_predictors):
        without = left[1:, 1:]
        slopes = left[1:, :1] / left[:1, :1]
        with_it = without - slopes * left[:1, 1:]
        left = np.concatenate([without, with_it], axis=2)
    return left.transpose(3, 2, 0, 1)
