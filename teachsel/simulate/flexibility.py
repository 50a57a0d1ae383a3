"""Polynomials of rising degree: the bias falls, the variance rises, and the error is their sum."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.polynomial import legendre

from teachsel import digits
from teachsel.options import check_range, whole_number
from teachsel.simulate import draws
from teachsel.simulate.experiment import MAX_ROWS, Experiment, in_batches

MAX_DEGREE = 15
DECIMALS = 4  # of an error in a sentence
N_HELD_OUT = 100
N_CURVES = 25  # how many samples' curves are kept for the picture

HELD_OUT_X = (np.arange(N_HELD_OUT) + 0.5) / N_HELD_OUT
CURVE_X = np.linspace(0, 1, 151)
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def true_curve(x: np.ndarray) -> np.ndarray:
    """The mean of y. No polynomial matches it exactly, so every degree has some bias."""
    return np.asarray(np.sin(2 * np.pi * x))


def highest_degree(n: int) -> int:
    """Degree n - 1 already passes through all n points."""
    return min(MAX_DEGREE, n - 1)


def flexibility(
    degree: int = 1, n: int = 20, noise: float = 0.4, seed: int = 0, repeats: int = 200
) -> "Flexibility":
    """Fit polynomials to noisy points, and split their error into bias², variance and noise.

    The truth is y = sin(2πx) + error, for x from 0 to 1. Each sample has `n` training points and
    100 held-out points. All samples have the same x values and new errors. Every degree up to 15
    is fitted, or up to n - 1 if that is lower.

    Parameters
    ----------
    degree : int
        The degree that the finding describes and the picture draws, from 0 to 15 and below `n`.
    n : int
        The number of training points, from 5 to 100,000. A larger n keeps the earlier points.
    noise : float
        The standard deviation of the error, from 0 to 100.
    seed : int
        Decides the random numbers.
    repeats : int
        The number of samples, from 2 to 100,000.

    Returns
    -------
    Flexibility
        Its `table` gives the errors of each degree. Its `plot()` has the panels "fit", "errors",
        "fits" and "parts".

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.simulate.flexibility(n=20).best_degree, ts.simulate.flexibility(n=500).best_degree
    (3, 5)
    """
    n = whole_number("n", n, 5, MAX_ROWS)
    degree = whole_number(f"With {n:,} training points, degree", degree, 0, highest_degree(n))
    check_range("noise", noise, 0, 100)
    x = _training_x(n)
    polynomials = _Polynomials(x)

    def draw(samples: range) -> tuple[np.ndarray, np.ndarray]:
        """The training y and the held-out y, with a row for each sample."""
        errors = noise * draws.normal(seed, samples, max(n, N_HELD_OUT), 2)
        y = true_curve(x) + errors[:, :n, 0]
        held_out_y = true_curve(HELD_OUT_X) + errors[:, :N_HELD_OUT, 1]
        return y, held_out_y

    def held_out_mspe(samples: range) -> np.ndarray:
        return polynomials.mean_squared_errors(HELD_OUT_X, *draw(samples))

    sample_size = 2 * n + N_HELD_OUT * (MAX_DEGREE + 1)
    mspe = np.concatenate(in_batches(held_out_mspe, repeats, sample_size))
    y, held_out_y = draw(range(min(repeats, N_CURVES)))

    # A fit is linear in y. So the average of all possible fits is the fit to y without its error,
    # and each coefficient adds noise² times its squared basis function to the variance.
    no_error = true_curve(x)[np.newaxis]
    bias2 = polynomials.mean_squared_errors(HELD_OUT_X, no_error, true_curve(HELD_OUT_X))[0]
    variance = noise**2 * np.cumsum(polynomials.basis(HELD_OUT_X) ** 2, axis=1).mean(axis=0)
    errors = {
        "training_mse": polynomials.mean_squared_errors(x, y[:1], y[:1])[0],
        "test_mspe": mspe[0],
        "bias2": bias2,
        "variance": variance,
        "noise": np.full_like(bias2, noise**2),
        "expected_mspe": bias2 + variance + noise**2,
        "average_mspe": mspe.mean(axis=0),
    }
    return Flexibility(
        degree=degree,
        noise=noise,
        repeats=repeats,
        x=x,
        y=y[0],
        held_out_y=held_out_y[0],
        curves=polynomials.predict(CURVE_X, y)[:, :, degree],
        average_curve=polynomials.predict(CURVE_X, no_error)[0, :, degree],
        errors=errors,
    )


def _training_x(n: int) -> np.ndarray:
    """Both ends, then multiples of the golden ratio, which are well spread for every n."""
    x = (np.arange(-1, n - 1) * _GOLDEN_RATIO) % 1
    x[0] = 1
    return x


class _Polynomials:
    """Least-squares polynomials of every degree at once, for many samples with the same x.

    The basis is orthonormal on x. So each coefficient is one inner product with y, and the fit of
    degree d is the sum of the first d + 1 terms.
    """

    def __init__(self, x: np.ndarray) -> None:
        self._degree = highest_degree(len(x))
        self._q, r = np.linalg.qr(self._legendre(x))
        self._inverse = np.linalg.inv(r)

    def basis(self, at: np.ndarray) -> np.ndarray:
        """points x degrees"""
        return self._legendre(at) @ self._inverse

    def predict(self, at: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The fits to each row of y: samples x points x degrees."""
        coefficients = y @ self._q
        return np.cumsum(coefficients[:, np.newaxis, :] * self.basis(at), axis=2)

    def mean_squared_errors(self, at: np.ndarray, y: np.ndarray, actual: np.ndarray) -> np.ndarray:
        """How far the fits to y are from the `actual` values: samples x degrees."""
        return np.mean((self.predict(at, y) - actual[..., np.newaxis]) ** 2, axis=1)

    def _legendre(self, at: np.ndarray) -> np.ndarray:
        """Unlike x, x², x³, ..., these are far from collinear. They are made for -1 to 1."""
        return legendre.legvander(2 * at - 1, self._degree)


@dataclass(frozen=True, eq=False, repr=False)
class Flexibility(Experiment):
    """The result of `ts.simulate.flexibility`.

    Attributes
    ----------
    degree : int
        The degree of `curves` and `average_curve`.
    noise : float
        The standard deviation of the error.
    repeats : int
        The number of samples.
    x, y : numpy.ndarray
        The first sample's training points.
    held_out_x, held_out_y : numpy.ndarray
        Its held-out points.
    curves : numpy.ndarray
        The fitted curves of the first 25 samples at `curve_x`, one in each row.
    average_curve, true_curve : numpy.ndarray
        The average of all possible fitted curves, and the true mean of y, at `curve_x`.
    errors : dict
        The columns of `table`, as arrays.
    """

    _picture = "experiments.flexibility"

    held_out_x = HELD_OUT_X
    curve_x = CURVE_X
    true_curve = true_curve(CURVE_X)

    degree: int
    noise: float
    repeats: int
    x: np.ndarray
    y: np.ndarray
    held_out_y: np.ndarray
    curves: np.ndarray
    average_curve: np.ndarray
    errors: dict[str, np.ndarray]

    @property
    def table(self) -> pd.DataFrame:
        """The mean squared errors of each degree.

        `training_mse` (SSE / n) and `test_mspe` are those of the first sample. `bias2`, `variance`
        and `noise` are exact, averaged over the held-out x, and `expected_mspe` is their sum.
        `average_mspe` is the test MSPE averaged over the samples, which estimates that sum.
        """
        return pd.DataFrame(self.errors).rename_axis("degree")

    @cached_property
    def best_degree(self) -> int:
        """The degree with the lowest expected MSPE."""
        return int(self.errors["expected_mspe"].argmin())

    def error(self, name: str) -> float:
        """One column of `table`, at the chosen degree."""
        return float(self.errors[name][self.degree])

    @property
    def finding(self) -> str:
        if self.degree < self.best_degree:
            verdict = f"underfits: degree {self.best_degree} has less bias and a lower"
        elif self.degree > self.best_degree:
            verdict = f"overfits: degree {self.best_degree} has less variance and a lower"
        else:
            verdict = "has the lowest"
        bias2, variance, noise, total = (
            digits.fixed(self.error(name), DECIMALS)
            for name in ("bias2", "variance", "noise", "expected_mspe")
        )
        return (
            f"Degree {self.degree} {verdict} expected MSPE. At degree {self.degree}, "
            f"bias² {bias2} + variance {variance} + noise {noise} ≈ {total}."
        )
