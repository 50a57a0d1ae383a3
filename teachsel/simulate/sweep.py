"""The sweep operator, on many samples at once. The first axis of every array is the sample.

Sweeping a column of the correlations of [X y] adds it to the model, or drops it again. The corner
of the matrix is always the model's SSE. A column's pivot, on the diagonal, is the share of it that
the model doesn't explain. A column that is in the model has a negative pivot.
"""

import numpy as np

from teachsel.least_squares.engine import LeastSquares
from teachsel.simulate import stacked

# The cross-products of a column lose digits if it varies by less than this share of its values.
_SMALLEST_SPREAD = 0.05


def correlations_of(samples: np.ndarray) -> np.ndarray:
    """From samples x rows x columns, of a table whose columns were centred.

    A column that is nearly constant in a sample gets zeros, and so an eigenvalue of 0.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        products = stacked.cross_products(samples)
    products[~np.isfinite(products)] = 0  # values that are too large to square count as constant
    lengths = np.sqrt(np.abs(products.diagonal(axis1=1, axis2=2)))
    varies = lengths > _SMALLEST_SPREAD * np.abs(samples[:, 0]) * np.sqrt(samples.shape[1])
    lengths = np.where(varies, lengths, np.inf)
    return products / lengths[:, :, None] / lengths[:, None, :]


def first_pivots(swept: np.ndarray, engine: LeastSquares) -> np.ndarray:
    """The pivot of each term's first column."""
    return swept[:, engine.first_columns, engine.first_columns]


def falls_in_sse(swept: np.ndarray, engine: LeastSquares, wanted: np.ndarray) -> np.ndarray:
    """The fall in SSE if each term were swept, or 0 where it is not `wanted`.

    The fall is negative for a term that is in the model.
    """
    pivots = np.where(wanted, first_pivots(swept, engine), np.inf)
    falls = swept[:, engine.first_columns, -1] ** 2 / pivots
    for term in np.flatnonzero(engine.widths > 1):
        first = engine.first_columns[term]
        columns = slice(first, first + engine.widths[term])
        samples = wanted[:, term]
        with_y = swept[samples, columns, -1:]
        block = swept[samples, columns, columns]
        falls[samples, term] = (with_y.mT @ np.linalg.solve(block, with_y))[:, 0, 0]
    return falls


def toggle(swept: np.ndarray, terms: np.ndarray, engine: LeastSquares) -> None:
    """Add or drop one term in each sample, a column at a time."""
    first_columns = engine.first_columns[terms]
    widths = engine.widths[terms]
    sweep(swept, first_columns)
    for offset in range(1, widths.max()):
        unfinished = widths > offset
        part = swept[unfinished]
        sweep(part, first_columns[unfinished] + offset)
        swept[unfinished] = part


def sweep(swept: np.ndarray, columns: np.ndarray) -> None:
    """Sweep one column in each sample."""
    each_sample = np.arange(len(swept))
    row = swept[each_sample, columns]
    pivot = row[each_sample, columns][:, None]
    swept -= np.einsum("ni,nj->nij", row, row / pivot)
    swept[each_sample, columns, :] = row / np.abs(pivot)
    swept[each_sample, :, columns] = row / np.abs(pivot)
    swept[each_sample, columns, columns] = -1 / pivot[:, 0]
