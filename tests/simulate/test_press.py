"""PRESS of stacked samples, against each model's own hat matrix."""

import numpy as np
import pytest
from pytest import approx

from teachsel.simulate import press
from teachsel.simulate.every_subset import residual_products

N_PREDICTORS = 5


def press_of(sample, subset):
    chosen = [j for j in range(N_PREDICTORS) if subset >> j & 1]
    y = sample[-1]
    q = np.linalg.qr(np.column_stack([np.ones(len(y)), sample[chosen].T])).Q
    return np.sum(((y - q @ (q.T @ y)) / (1 - (q**2).sum(axis=1))) ** 2)


@pytest.mark.parametrize("n", [9, 40, 1000])
@pytest.mark.parametrize("signal", [0, 0.1, 3])
@pytest.mark.parametrize("tails", [3, 100], ids=["heavy tails", "normal"])
def test_every_subset_of_correlated_predictors(n, signal, tails):
    random = np.random.RandomState(n)
    columns = random.standard_t(tails, size=(10, N_PREDICTORS + 1, n))
    columns[:, 1] += 0.3 * columns[:, 0]
    columns[:, -1] += signal * columns[:, 2]
    columns -= columns.mean(axis=2, keepdims=True)
    products = columns @ columns.mT
    sse = residual_products(products, N_PREDICTORS)[:, :, 0, 0]
    subsets = range(2**N_PREDICTORS)
    expected = np.array([[press_of(sample, subset) for subset in subsets] for sample in columns])

    assert (press.lower_bound(columns, products, sse) <= expected).all()
    assert press.best_subset(columns, products, sse).tolist() == expected.argmin(axis=1).tolist()
    assert press.of_nested_models(columns, products) == approx(expected[:, [0, 1, 3, 7, 15, 31]])
