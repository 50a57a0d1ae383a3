"""The QR factorisation, and how much round-off it can leave."""

import numpy as np

from teachsel.threads import one_thread

# Columns are scaled to length 1 before centring, so this is what rounding alone can leave behind.
ROUND_OFF = 1e-13

_CELLS_IN_BLOCK = 40_000  # a block of rows this large stays in the processor's cache
_MIN_ROWS_PER_COLUMN = 8  # or a block's triangle would be almost as large as the block


def triangle(columns: np.ndarray) -> np.ndarray:
    """The R of a QR factorisation. Its columns have the same inner products as `columns`."""
    return np.asarray(np.linalg.qr(columns, mode="r"))


def centred_triangle(x: np.ndarray, y: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The triangle of [x y] − means, found one block of rows at a time."""
    n_columns = len(means)
    block_rows = max(_CELLS_IN_BLOCK // n_columns, _MIN_ROWS_PER_COLUMN * n_columns)
    triangles = []
    with one_thread():
        for start in range(0, len(y), block_rows):
            rows = slice(start, start + block_rows)
            block = np.column_stack([x[rows], y[rows]])
            triangles.append(triangle(block - means))
        if len(triangles) == 1:
            return triangles[0]
        return triangle(np.vstack(triangles))


def round_off(weights: np.ndarray) -> np.ndarray:
    """How far round-off can move a column from a weighted sum that it should equal."""
    return ROUND_OFF * (1 + np.abs(weights).sum(axis=0))
