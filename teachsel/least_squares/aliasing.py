"""Aliasing: columns that are exact weighted sums of other columns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from teachsel.least_squares.qr import ROUND_OFF, round_off, triangle

if TYPE_CHECKING:
    from teachsel.least_squares.fit import Fit

_SAFETY_FACTOR = 10  # a part of an equation is real if it is this many times the round-off
_EQUATION_TOLERANCE = 1e-9  # a new row obeys an equation if it is this close, relatively


@dataclass(frozen=True)
class Dependency:
    """column = constant + sum of weight * other column, exactly, in the data's own units."""

    column: int
    constant: float
    weights: dict[int, float]

    @property
    def columns(self) -> list[int]:
        """Those on both sides of the equation."""
        return [self.column, *self.weights]


def independent_columns(
    r: np.ndarray, columns: list[int], max_rank: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Leave out each of r's `columns` that the earlier ones determine.

    Returns the columns that remain, their triangle with the response beside it, and the inverse
    of their triangle.
    """
    remaining = list(columns)
    while True:
        taken = np.array([*remaining[:max_rank], -1])
        rank = len(taken) - 1
        with_response = triangle(r.take(taken, axis=1))
        aliased = np.abs(with_response.diagonal()[:rank]) < ROUND_OFF
        if not aliased.any():
            inverse = np.linalg.inv(with_response[:rank, :rank])
            # Round-off grows with the weights that a dependency needs; the inverse holds them.
            aliased = np.abs(inverse).sum(axis=0) > 1 / ROUND_OFF
            if not aliased.any():
                return taken[:rank], with_response, inverse
        del remaining[aliased.argmax()]


def find_dependencies(fit: "Fit") -> list[Dependency]:
    """The equation of each column that the fit left out."""
    engine = fit.engine
    left_out = sorted(set(engine.columns(fit.terms)) - set(fit.basis.tolist()))
    if not left_out:
        return []
    # The length of the part of each column that the other columns don't explain.
    unexplained = 1 / np.linalg.norm(fit.inverse, axis=1)
    all_weights, _ = fit.regress(left_out)

    dependencies = []
    for column, scaled_weights in zip(left_out, all_weights.T, strict=True):
        noise = _SAFETY_FACTOR * round_off(scaled_weights)
        is_used = np.abs(scaled_weights) * unexplained > noise
        used = fit.basis[is_used]
        weights = scaled_weights[is_used] * engine.scales[column] / engine.scales[used]
        constant = engine.means[column] - weights @ engine.means[used]
        if abs(constant) * np.sqrt(engine.n) < noise * engine.scales[column]:
            constant = 0.0
        dependencies.append(Dependency(column, constant, dict(zip(used, weights, strict=True))))
    return dependencies


def first_unpredictable(fit: "Fit", x: np.ndarray) -> tuple[int, Dependency] | None:
    """The first row of x that breaks a dependency of the fitted rows, with that dependency."""
    engine = fit.engine
    for dependency in fit.dependencies:
        parts = x[:, list(dependency.weights)] * list(dependency.weights.values())
        difference = x[:, dependency.column] - dependency.constant - parts.sum(axis=1)
        size_of_parts = abs(dependency.constant) + np.abs(parts).sum(axis=1)
        typical_value = engine.scales[dependency.column] / np.sqrt(engine.n)
        broken = np.abs(difference) > _EQUATION_TOLERANCE * (size_of_parts + typical_value)
        if broken.any():
            return int(broken.argmax()), dependency
    return None
