"""Fit every subset of a few predictors, to many samples at once.

A model is a number whose binary digits say which predictors it has: 0b101 has the first and the
third. Adding a predictor means taking its part out of all the columns that come after it.
"""

import numpy as np


def residual_products(products: np.ndarray, n_predictors: int, models: np.ndarray) -> np.ndarray:
    """The cross-products of the responses' residuals: samples x models x responses x responses.

    `products` holds each sample's cross-products of the centred predictors and then responses.
    `models` is in increasing order. The diagonal of the result is SSE.
    """
    # Columns x columns x models x samples, so that NumPy's innermost loop is a long one.
    left = np.ascontiguousarray(np.moveaxis(products, 0, -1))[:, :, None, :]
    reached = np.array([0])
    for digit in range(n_predictors):
        without = left[1:, 1:]
        slopes = left[1:, :1] / left[:1, :1]
        with_it = without - slopes * left[:1, 1:]
        left = np.concatenate([without, with_it], axis=2)
        reached = np.concatenate([reached, reached + 2**digit])
        if len(reached) > len(models):  # Go on only with those that some model starts with.
            on_the_way = np.isin(reached, models % 2 ** (digit + 1))
            left = left[:, :, on_the_way]
            reached = reached[on_the_way]
    return left.transpose(3, 2, 0, 1)


def press(columns: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The sum of squared leave-one-out errors: samples x all models. It is right where `wanted`.

    `columns` holds each sample's centred predictors and then its centred response. A sum that is
    not wanted is either right too, or infinite.
    """
    n_samples, n, n_columns = columns.shape
    result = np.full(wanted.shape, np.inf)
    # A model is reached by adding its predictors in order, so its first digits must be visited.
    on_the_way = wanted.T.copy()
    for digit in reversed(range(n_columns - 1)):
        on_the_way[: 2**digit] |= on_the_way[2**digit : 2 ** (digit + 1)]
    is_visited = np.asarray(on_the_way.any(axis=1))

    def visit(model: int, samples: np.ndarray, residuals: np.ndarray, leverage: np.ndarray) -> None:
        """`residuals` has the predictors after the model's last one, and then the response."""
        errors = residuals[-1] / (1 - leverage)
        result[samples, model] = np.vecdot(errors, errors)
        for place in range(len(residuals) - 1):
            larger = model + 2 ** (model.bit_length() + place)
            if not is_visited[larger]:
                continue
            go_on = np.flatnonzero(on_the_way[larger, samples])
            taken = residuals[place:].take(go_on, axis=1)
            column = taken[0]
            later = taken[1:]
            column *= 1 / np.sqrt(np.vecdot(column, column))[:, None]
            later -= np.vecdot(later, column)[:, :, None] * column
            visit(larger, samples[go_on], later, leverage.take(go_on, axis=0) + column**2)

    by_column = np.ascontiguousarray(np.moveaxis(columns, 2, 0))
    visit(0, np.arange(n_samples), by_column, np.full((n_samples, 1), 1 / n))
    return result
