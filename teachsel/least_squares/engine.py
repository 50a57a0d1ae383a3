"""The one least-squares engine.

[X y] is centred and QR-factorised once. Its small triangle R has the same inner products as the
data, so every sub-model is fitted from R, at a cost that doesn't depend on the number of rows.
Terms and columns are known here by position, and the response is column -1.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from teachsel.least_squares.aliasing import independent_columns
from teachsel.least_squares.criteria import Criteria
from teachsel.least_squares.fit import Fit, Terms
from teachsel.least_squares.qr import centred_triangle, round_off
from teachsel.threads import one_thread


class LeastSquares:
    """Fits any subset of the terms, always with an intercept.

    Parameters
    ----------
    x, y : ndarray
        The predictors' columns, without a column of ones, and the response.
    groups : sequence of sequences of int, optional
        The columns of each term, in order. By default each column is a term.
    margins : sequence of sets of int, optional
        For each term, the terms that it contains: a:b has the margins a and b.
    names : sequence of str, optional
        The terms' names, which break ties.

    Attributes
    ----------
    means, scales : ndarray
        Each column's mean, and its length before centring.
    r : ndarray
        The triangle of ([x y] − means) / scales.
    widths : ndarray
        Each term's number of columns.
    """

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray,
        groups: Sequence[Sequence[int]] | None = None,
        margins: Sequence[frozenset[int]] | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        self.x = x
        self.y = y
        self.n = len(y)
        self.groups = groups if groups is not None else [[j] for j in range(x.shape[1])]
        self.terms: Terms = tuple(range(len(self.groups)))
        self.margins = margins or [frozenset()] * len(self.terms)
        self.names = names or [f"x{term + 1}" for term in self.terms]
        self.widths = np.array([len(group) for group in self.groups], dtype=int)

        self.means = np.append(x.mean(axis=0), y.mean())
        r = centred_triangle(x, y, self.means)
        # hypot gives a length without squaring, which would overflow for huge values.
        centred_lengths = np.hypot.reduce(r, axis=0, initial=0)
        lengths = np.hypot(centred_lengths, np.sqrt(self.n) * self.means)
        self.scales = np.where(lengths > 0, lengths, 1)
        self.r = r / self.scales

    def on_rows(self, rows: np.ndarray) -> "LeastSquares":
        """The same problem on some of its rows, such as a training fold."""
        return LeastSquares(self.x[rows], self.y[rows], self.groups, self.margins, self.names)

    def x_of(self, rows: np.ndarray) -> np.ndarray:
        """x[rows], for positions. x is stored column by column, and is read fastest that way."""
        return self.x.T.take(rows, axis=1).T

    def columns(self, terms: Iterable[int]) -> list[int]:
        """The columns of the terms."""
        return [column for term in terms for column in self.groups[term]]

    def mask(self, terms: Iterable[int]) -> np.ndarray:
        """True for each of the terms, and False for the others."""
        mask = np.zeros(len(self.terms), dtype=bool)
        mask[list(terms)] = True
        return mask

    def fit(self, terms: Iterable[int]) -> Fit:
        """Fit the terms, without any column that the earlier columns already determine."""
        terms = tuple(sorted(terms))
        most_slopes = self.n - 1
        basis, r, inverse = independent_columns(self.r, self.columns(terms), most_slopes)
        rank = len(basis)
        weights = inverse @ r[:rank, rank]
        if rank == most_slopes or abs(r[rank, rank]) < round_off(weights):
            sse = 0.0  # An exact fit: the logarithm of round-off would be a meaningless AIC.
        else:
            sse = float(r[rank, rank] * self.scales[-1]) ** 2
        return Fit(self, terms, basis, inverse, weights, sse)

    @cached_property
    def full(self) -> Fit:
        """The fit with every term."""
        with one_thread():
            return self.fit(self.terms)

    @cached_property
    def sst(self) -> float:
        """The total sum of squares: the SSE of the intercept alone."""
        return self.fit(()).sse

    @cached_property
    def criteria(self) -> Criteria:
        """Scores this problem's sub-models. Cp takes its error variance from `full`."""
        return Criteria(self.n, self.sst, self.full.variance)

    @cached_property
    def hierarchy(self) -> np.ndarray:
        """Entry [i, j] says that term i may be in a model only beside term j."""
        hierarchy = np.zeros((len(self.terms), len(self.terms)), dtype=bool)
        for term, margins in enumerate(self.margins):
            hierarchy[term, list(margins)] = True
        return hierarchy

    @cached_property
    def alphabetical(self) -> np.ndarray:
        """Each term's place by name: breaks ties the same way whatever the order of columns."""
        order = np.argsort(np.array(self.names, dtype=str))
        return np.argsort(order)

    @cached_property
    def first_columns(self) -> np.ndarray:
        """The column at which each term starts."""
        return self.widths.cumsum() - self.widths

    @cached_property
    def term_of_column(self) -> np.ndarray:
        """The term that each column belongs to."""
        return np.repeat(np.arange(len(self.terms)), self.widths)
