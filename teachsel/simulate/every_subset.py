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
    # Columns x columns x models x samples, so that NumPy's innermost loop is a long one.
    left = np.ascontiguousarray(np.moveaxis(products, 0, -1))[:, :, None, :]
    for _ in range(n_predictors):
        without = left[1:, 1:]
        slopes = left[1:, :1] / left[:1, :1]
        with_it = without - slopes * left[:1, 1:]
        left = np.concatenate([without, with_it], axis=2)
    return left.transpose(3, 2, 0, 1)


def lowest_press(columns: np.ndarray, sse: np.ndarray) -> np.ndarray:
    """For each sample, the model with the lowest sum of squared leave-one-out errors.

    `columns` is samples x (the centred predictors and then response) x rows, and `sse` is
    samples x models.
    """
    n_samples, n_columns, n = columns.shape
    # No leverage is below 1 / n. That gives a lower bound for each model, and then for each branch:
    # a model, and all those that add later predictors to it.
    lower_bounds = sse.T / (1 - 1 / n) ** 2
    for digit in reversed(range(n_columns - 1)):
        without, with_it = np.split(lower_bounds[: 2 ** (digit + 1)], 2)
        np.minimum(without, with_it, out=without)
    best_press = np.full(n_samples, np.inf)
    best_model = np.zeros(n_samples, dtype=int)

    def visit(model: int, samples: np.ndarray, residuals: np.ndarray, leverage: np.ndarray) -> None:
        """`residuals` has the predictors after the model's last one, and then the response."""
        errors = residuals[-1] / (1 - leverage)
        press = np.vecdot(errors, errors)
        is_better = press < best_press[samples]
        best_press[samples[is_better]] = press[is_better]
        best_model[samples[is_better]] = model
        for place in range(len(residuals) - 1):
            larger = model + 2 ** (model.bit_length() + place)
            (can_win,) = np.nonzero(lower_bounds[larger, samples] < best_press[samples])
            if len(can_win) == 0:
                continue
            taken = residuals[place:].take(can_win, axis=1)
            column = taken[0]
            later = taken[1:]
            column *= 1 / np.sqrt(np.vecdot(column, column))[:, None]
            later -= np.vecdot(later, column)[:, :, None] * column
            visit(larger, samples[can_win], later, leverage.take(can_win, axis=0) + column**2)

    by_column = columns.swapaxes(0, 1).copy()
    visit(0, np.arange(n_samples), by_column, np.full((n_samples, 1), 1 / n))
    return best_model
