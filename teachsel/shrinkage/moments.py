"""Means and covariances: all that a shrinkage method needs to know about a set of rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from teachsel.least_squares.qr import ROUND_OFF

Solver = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Moments:
    """A stack of sets of rows, such as folds. The columns are the predictors and then y."""

    n: np.ndarray  # sets
    means: np.ndarray  # sets x columns
    covariances: np.ndarray  # sets x columns x columns, with divisor n

    @classmethod
    def of(cls, rows: np.ndarray) -> "Moments":
        """From an array of sets x rows x columns."""
        n_sets, n_rows, _ = rows.shape
        # Subtracting the first row first gives a constant column a variance of exactly 0.
        centred = rows - rows[:, :1]
        offsets = centred.mean(axis=1, keepdims=True)
        centred -= offsets
        means = rows[:, 0] + offsets[:, 0]
        return cls(np.full(n_sets, n_rows), means, centred.mT @ centred / n_rows)

    @classmethod
    def joined(cls, stacks: Sequence["Moments"]) -> "Moments":
        """Several stacks as one."""
        return cls(
            np.concatenate([stack.n for stack in stacks]),
            np.concatenate([stack.means for stack in stacks]),
            np.concatenate([stack.covariances for stack in stacks]),
        )

    @property
    def variances(self) -> np.ndarray:
        return self.covariances.diagonal(axis1=1, axis2=2)

    def replace(self, position: int, rows: np.ndarray) -> None:
        """Put the moments of `rows` in the place of one set, which has as many rows."""
        new = Moments.of(rows[None])
        self.means[position] = new.means[0]
        self.covariances[position] = new.covariances[0]

    def without(self, part: "Moments") -> "Moments":
        """The moments of the rows that remain when `part` is held out."""
        n = self.n - part.n
        # The total variance is the variance within the two parts plus that between their means.
        ratio = (part.n / n)[:, None]
        gap = part.means - self.means
        between = np.einsum("ki,kj->kij", gap * (1 + ratio), gap)
        change = self.covariances - part.covariances - between
        return Moments(n, self.means - ratio * gap, self.covariances + ratio[..., None] * change)

    def standardized(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """X'X/n and X'y/n of the standardized columns, and what each column was divided by."""
        deviations = np.sqrt(self.variances[:, :-1])
        is_constant = deviations <= ROUND_OFF * np.abs(self.means[:, :-1])
        # Dividing by infinity makes a constant column all zeros, and its slope exactly 0.
        scales = np.where(is_constant, np.inf, deviations)
        gram = self.covariances[:, :-1, :-1] / scales[:, :, None] / scales[:, None, :]
        return gram, self.covariances[:, :-1, -1] / scales, scales

    def slopes(self, solver: Solver, penalties: np.ndarray) -> np.ndarray:
        """Standardize, solve, and go back to the columns' units: sets x penalties x predictors."""
        gram, xy, scales = self.standardized()
        return solver(gram, xy, penalties) / scales[:, None, :]

    def mspe(self, slopes: np.ndarray, training: "Moments") -> np.ndarray:
        """The mean squared error on these rows of slopes fitted to `training`: sets x penalties."""
        gap = self.means - training.means
        mean_error = gap[:, -1:] - np.einsum("klj,kj->kl", slopes, gap[:, :-1])
        # The variance of y - Xb is var(y) - 2 b'cov(X, y) + b'cov(X, X)b.
        weighted = slopes @ self.covariances[:, :-1, :-1] - 2 * self.covariances[:, -1:, :-1]
        variance = self.variances[:, -1:] + np.einsum("klj,klj->kl", weighted, slopes)
        return np.maximum(variance, 0) + mean_error**2
