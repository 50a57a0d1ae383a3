"""PRESS, the sum of squared leave-one-out errors e / (1 − h), for many samples and models at once.

`columns` is samples x (the centred predictors and then response) x rows, and `products` holds their
cross-products. Subsets are numbered as in `every_subset.py`, and `sse` is samples x subsets.
"""

import numpy as np

from teachsel.simulate.every_subset import members


def of_nested_models(columns: np.ndarray, products: np.ndarray) -> np.ndarray:
    """Samples x models: with no predictor, with the first, with the first two, and so on."""
    _, n_columns, n = columns.shape
    # Make the columns orthonormal, in order. Each model then has the first few, and its residuals
    # are the part of y that lies along the others.
    lower = np.linalg.cholesky(products)
    q = np.linalg.inv(lower) @ columns
    in_model = np.tri(n_columns, k=-1)
    residuals = (lower[:, -1:] * (1 - in_model)) @ q
    leverage = 1 / n + in_model @ q**2
    errors = residuals / (1 - leverage)
    return np.vecdot(errors, errors)


def best_subset(columns: np.ndarray, products: np.ndarray, sse: np.ndarray) -> np.ndarray:
    """For each sample, the subset with the lowest PRESS, by branch and bound."""
    n_samples, n_columns, n = columns.shape
    # A branch is a model and all those that add later predictors to it. Take their lowest bound.
    lower_bounds = lower_bound(columns, products, sse).T.copy()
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


def lower_bound(columns: np.ndarray, products: np.ndarray, sse: np.ndarray) -> np.ndarray:
    """Samples x subsets. With many rows it is close to PRESS, and it costs far less.

    It follows from three facts, where u is a predictor scaled to length 1:

    1. PRESS is at least SSE + 2 Σ h e², summed over the rows.
    2. h is at least 1 / n + Σ u² / λ, summed over the model's predictors. λ is the largest
       eigenvalue of the correlations.
    3. e = r + d, where r are the full model's residuals, and d is a weighted sum of predictors with
       a squared length of SSE − full SSE. So Σ u² e² is at least Σ u² r² − 2 |d| |P u² r|, where P
       projects onto the predictors.
    """
    x = columns[:, :-1]
    _, n_predictors, n = x.shape
    xx = products[:, :-1, :-1]
    inverse = np.linalg.inv(xx)
    squared_lengths = xx.diagonal(axis1=1, axis2=2)
    correlations = xx / np.sqrt(squared_lengths[:, :, None] * squared_lengths[:, None, :])
    largest_eigenvalue = np.linalg.eigvalsh(correlations)[:, -1:]

    r = columns[:, -1:] - products[:, -1:, :-1] @ inverse @ x
    x2_r = x**2 * r
    sum_u2_r2 = np.vecdot(x2_r, r) / squared_lengths
    with_x = x2_r @ x.mT
    projected_length = np.sqrt(np.vecdot(with_x @ inverse, with_x)) / squared_lengths
    d_length = np.sqrt(np.abs(sse - sse[:, -1:]))

    # Predictors x subsets. Multiplying by it sums over each subset's predictors.
    is_in = members(np.arange(2**n_predictors), n_predictors).T
    sum_u2_e2 = sum_u2_r2 @ is_in - 2 * d_length * (projected_length @ is_in)
    sum_h_e2 = sse / n + np.maximum(sum_u2_e2, 0) / largest_eigenvalue
    return sse + 2 * sum_h_e2
