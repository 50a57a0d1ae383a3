"""The flexibility experiment, against NumPy's polynomial fits and brute force."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx
from tables import refused

import teachsel as ts


def truth(x):
    return np.sin(2 * np.pi * x)


@pytest.mark.parametrize("n", [5, 16, 20, 300])
def test_one_sample_is_fitted_by_least_squares(n):
    run = ts.simulate.flexibility(degree=4, n=n, seed=3)
    assert list(run.table.index) == list(range(min(n, 16)))
    for degree, row in run.table.iterrows():
        fit = Polynomial.fit(run.x, run.y, degree)
        assert row.training_mse == approx(np.mean((run.y - fit(run.x)) ** 2), abs=1e-9)
        assert row.test_mspe == approx(np.mean((run.held_out_y - fit(run.held_out_x)) ** 2))
    assert run.curves[0] == approx(Polynomial.fit(run.x, run.y, 4)(run.curve_x))


@pytest.mark.parametrize(("n", "noise"), [(10, 1.0), (20, 0.4), (120, 0.1)])
def test_bias_variance_and_noise_add_up_to_the_error(n, noise):
    table = ts.simulate.flexibility(n=n, noise=noise, repeats=4000).table
    parts = (table.bias2 + table.variance + table.noise).to_numpy()
    assert parts == approx(table.expected_mspe.to_numpy())
    # This error is measured on held-out points, without any of the three parts.
    assert parts == approx(table.average_mspe.to_numpy(), rel=0.05)


@pytest.mark.parametrize("degree", [0, 1, 3, 10])
def test_bias_and_variance_are_those_of_many_fits(degree):
    run = ts.simulate.flexibility(degree)
    errors = 0.4 * np.random.RandomState(0).standard_normal((20, 20_000))
    coefficients = np.polyfit(run.x - 0.5, truth(run.x)[:, None] + errors, degree)
    fits = np.vander(run.held_out_x - 0.5, degree + 1) @ coefficients
    bias = fits.mean(axis=1) - truth(run.held_out_x)
    assert run.error("bias2") == approx(np.mean(bias**2), abs=1e-3)
    assert run.error("variance") == approx(fits.var(axis=1).mean(), rel=0.03)
    assert run.average_curve == approx(Polynomial.fit(run.x, truth(run.x), degree)(run.curve_x))


def test_only_the_seed_changes_the_draw():
    first = ts.simulate.flexibility(degree=1, n=20, noise=0.4)
    other = ts.simulate.flexibility(degree=7, n=200, noise=0.8, repeats=5)
    assert other.x[:20] == approx(first.x)
    assert (other.y - truth(other.x))[:20] == approx(2 * (first.y - truth(first.x)))
    held_out_mean = truth(first.held_out_x)
    assert other.held_out_y - held_out_mean == approx(2 * (first.held_out_y - held_out_mean))
    assert ts.simulate.flexibility(seed=1).y != approx(first.y)


@pytest.mark.parametrize(("degree", "words"), [(1, "underfits"), (3, "lowest"), (9, "overfits")])
def test_the_finding(degree, words):
    assert words in ts.simulate.flexibility(degree).finding


@pytest.mark.parametrize("n", [10, 12, 15, 20, 50, 500])
@pytest.mark.parametrize("noise", [0.1, 0.4, 1.0])
def test_the_finding_gives_the_true_reason(n, noise):
    run = ts.simulate.flexibility(n=n, noise=noise, repeats=2)
    table = run.table
    best = run.best_degree
    assert (table.bias2[:best] > table.bias2[best]).all()
    assert (table.variance[best + 1 :] > table.variance[best]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 10, "n": 10}, "With 10 training points, degree must be .* from 0 to 9"),
        ({"degree": 2.5}, "whole number"),
        ({"n": 4}, "n must be"),
        ({"noise": -1}, "noise must be"),
        ({"seed": -1}, "seed must be"),
        ({"repeats": 1}, "repeats must be"),
    ],
)
def test_bad_options(options, message):
    with refused(message):
        ts.simulate.flexibility(**options)
