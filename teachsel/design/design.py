"""A formula applied to a table: the rows, fixed once, and the engine that fits its sub-models."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd

from teachsel.data.tables import check_table, row_name
from teachsel.design.complete_rows import CompleteRows
from teachsel.design.factors import FactorReader, unseen_level
from teachsel.design.formula import as_names
from teachsel.design.functions import Values
from teachsel.design.matrix import MAX_CELLS, ModelMatrix
from teachsel.design.parse import parse
from teachsel.errors import InputError
from teachsel.least_squares.aliasing import Dependency
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, Terms

# Floats end near 1e308. These limits leave room to square the response and to sum any column.
_SMALLEST_RESPONSE = 1e-140
_LARGEST_RESPONSE = 1e140
_LARGEST_PREDICTOR = 1e290
# From version 3, pandas itself copies a shared column before anything changes it.
_COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3


class Design:
    """The rows and columns that all of a formula's sub-models share.

    A row with a missing value in any term is dropped for every sub-model, so that all compare.
    `notes` are earlier remarks to show with the results. `.` never takes the columns in `exclude`.
    """

    def __init__(
        self,
        formula: str,
        data: pd.DataFrame,
        notes: Sequence[str] = (),
        exclude: str | Sequence[str] = (),
    ) -> None:
        self.formula = parse(formula, data, as_names(exclude))
        terms = self.formula.terms
        if len(data) * len(terms) > MAX_CELLS:
            raise InputError(
                f"{len(data):,} rows times {len(terms):,} terms is past the limit of "
                f"{MAX_CELLS:,} cells. Use fewer rows or terms."
            )

        self.reader = FactorReader()
        factors = [self.formula.response, *self.formula.factors()]
        complete = CompleteRows(self.reader.read(data, factors), len(data))
        complete.require_some()
        columns = complete.columns
        self.kept = complete.kept
        # A copy, so that results stay the same when the user goes on to edit the table.
        self.data = data.copy(deep=not _COPIES_ON_WRITE) if self.kept.all() else data[self.kept]
        self.rows = self.data.index

        y = self._response_values(columns, self.rows)
        matrix = self._matrix(range(len(terms)), columns, self.rows)
        self.column_names = matrix.names
        self._check_nesting()

        # A column that `.` left out is used after all if the formula also names it.
        outdated = tuple(f"{name} is left out:" for name in columns)
        notes = [note for note in (*notes, *self.formula.notes) if not note.startswith(outdated)]
        self.notes = tuple(dict.fromkeys([*notes, *complete.notes, *self._response_notes(y)]))

        edges = accumulate(matrix.widths, initial=0)
        groups = [range(start, end) for start, end in pairwise(edges)]
        self.engine = self._make_engine(matrix.x, y, groups)

    @property
    def response(self) -> str:
        return self.formula.response.name

    @property
    def learns_from_rows(self) -> bool:
        """Whether other rows would give another model, as they give a spline other knots."""
        return any(self.reader.learns_from_rows(term) for term in self.formula.terms)

    def names(self, terms: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.engine.names[term] for term in terms)

    def on_rows(self, rows: np.ndarray, notes: Sequence[str] = ()) -> "Design":
        """The same terms on the rows at these positions. Levels and knots are found again."""
        return Design(self.formula.text(), self.data.take(rows), notes)

    def with_response(self, response: str) -> "Design":
        """The same rows and columns, for a function of the response such as "sqrt(y)"."""
        factor = parse(f"{response} ~ 1", self.data, ()).response
        design = copy(self)
        design.formula = replace(self.formula, response=factor)
        y = design._response_values(self.reader.read(self.data, [factor]), self.rows)
        design.notes = tuple(dict.fromkeys([*self.notes, *design._response_notes(y)]))
        design.engine = design._make_engine(self.engine.x, y, self.engine.groups)
        return design

    def with_margins(self, names: str | Sequence[str]) -> Terms:
        """The named terms, and those that the hierarchy requires beside them."""
        terms = self.formula.find(names)
        margins = (self.formula.margins[term] for term in terms)
        return tuple(sorted(set(terms).union(*margins)))

    def encode(self, data: pd.DataFrame, terms: Terms, response: bool = False) -> "NewRows":
        """New rows in this design's columns. Only the columns of `terms` need be there."""
        check_table(data, "The rows to predict or test")
        factors = self.formula.factors(terms)
        if response:
            factors.insert(0, self.formula.response)
        complete = CompleteRows(self.reader.read(data, factors), len(data))
        rows = data.index[complete.kept]
        x = np.zeros((len(rows), len(self.column_names)), order="F")
        if len(rows):
            x[:, self.engine.columns(terms)] = self._matrix(terms, complete.columns, rows).x
        y = None
        if response:
            complete.require_some()
            y = self._response_values(complete.columns, rows)
        notes = tuple(f"In the test data, {note}" for note in complete.notes)
        return NewRows(self, x, y, rows, complete.kept, notes)

    def predict(self, fit: Fit, x: np.ndarray, rows: pd.Index) -> np.ndarray:
        """The fit's predictions, unless one of them would be arbitrary."""
        problem = fit.unpredictable(x)
        if problem:
            row, dependency = problem
            raise self._unpredictable(rows[row], x[row], dependency)
        return fit.predict(x)

    def equation(self, dependency: Dependency) -> str:
        """A dependency as an equation, such as RD = R − RA."""
        parts = [(weight, self.column_names[j]) for j, weight in dependency.weights.items()]
        parts.sort(key=lambda part: part[0] < 0)  # what is added, then what is subtracted
        if dependency.constant or not parts:
            parts.insert(0, (dependency.constant, ""))
        right = ""
        for weight, name in parts:
            right += " − " if weight < 0 else " + "
            size = f"{abs(weight):.6g}"
            if not name:
                right += size
            elif size == "1":
                right += name
            else:
                right += f"{size} × {name}"
        return f"{self.column_names[dependency.column]} = {right.removeprefix(' + ').strip()}"

    def _make_engine(
        self, x: np.ndarray, y: np.ndarray, groups: Sequence[Sequence[int]]
    ) -> LeastSquares:
        self._check_magnitudes(x, y)
        names = [term.name for term in self.formula.terms]
        engine = LeastSquares(x, y, groups, self.formula.margins, names)
        if engine.sst == 0:
            raise InputError(
                f"The response {self.response} is constant: every usable row has {y[0]:g}, so "
                "there is nothing to explain. Choose another response, or add rows."
            )
        return engine

    def _response_values(self, columns: dict[str, Values], rows: pd.Index) -> np.ndarray:
        y = self.reader.evaluate(self.formula.response, columns, rows)
        if isinstance(y, pd.Categorical) or y.shape[1] > 1:
            raise InputError(
                f"The response {self.response} holds text or categories, but regression predicts "
                "one number. Put a number column on the left of the ~."
            )
        return y[:, 0].copy()

    def _response_notes(self, y: np.ndarray) -> list[str]:
        if not ((y == 0) | (y == 1)).all():
            return []
        return [
            f"The response {self.response} holds only 0 and 1. This is linear regression, not "
            "logistic regression: predictions can fall outside 0 to 1, and the tests are only "
            "approximate."
        ]

    def _matrix(
        self, terms: Sequence[int], columns: dict[str, Values], rows: pd.Index
    ) -> ModelMatrix:
        values = {
            factor.code: self.reader.evaluate(factor, columns, rows)
            for factor in self.formula.factors(terms)
        }
        return ModelMatrix(self.formula, terms, values, self.reader.booleans, len(rows))

    def _check_nesting(self) -> None:
        """Outside I(), a / b means a + a:b. Nobody means that unless a holds categories."""
        if any(factor.code not in self.reader.levels for factor in self.formula.nesting):
            raise InputError(
                "In a formula, write a ratio inside I(), as in I(a / b). For b nested within a, "
                "write a + a:b."
            )

    def _check_magnitudes(self, x: np.ndarray, y: np.ndarray) -> None:
        size = np.abs(y).max()
        if size and not _SMALLEST_RESPONSE < size < _LARGEST_RESPONSE:
            raise InputError(
                f"The response {self.response} has values like {size:.0e}, whose squares a "
                "computer can't hold. Change its units."
            )
        size = max(x.max(initial=0), -x.min(initial=0))
        if not size < _LARGEST_PREDICTOR:
            name = self.column_names[np.abs(x).max(axis=0).argmax()]
            raise InputError(
                f"{name} has values like {size:.0e}, whose sums a computer can't hold. Change its "
                "units, or empty those cells if they stand for missing values."
            )

    def _unpredictable(self, row: object, values: np.ndarray, dependency: Dependency) -> InputError:
        """The error for a row that breaks a dependency which every training row obeys."""
        involved = set(self.engine.term_of_column[dependency.columns])
        factors = self.formula.factors(involved)
        if len(factors) == 1 and factors[0].code in self.reader.levels:
            indicators = values[self.engine.groups[involved.pop()]]
            # The reference level has no indicator.
            code = indicators.argmax() + 1 if indicators.any() else 0
            return unseen_level(row, factors[0], self.reader.levels[factors[0].code][code])
        return InputError(
            f"Row {row_name(row)} can't be predicted: in every training row "
            f"{self.equation(dependency)}, but not in this row. The data can't show what effect "
            "that has. Drop the term, merge rare levels, or drop the row."
        )


@dataclass(eq=False)
class NewRows:
    """Test rows, encoded once and then scored by any number of fits."""

    design: Design
    x: np.ndarray
    y: np.ndarray | None
    rows: pd.Index
    kept: np.ndarray  # which of the given rows are complete
    notes: tuple[str, ...]

    def predict(self, fit: Fit) -> np.ndarray:
        return self.design.predict(fit, self.x, self.rows)

    def with_gaps(self, values: np.ndarray) -> np.ndarray:
        """From values for the complete rows to values for all rows, with NaN for the others."""
        for_all_rows = np.full((len(self.kept), *values.shape[1:]), np.nan)
        for_all_rows[self.kept] = values
        return for_all_rows

    def mspe(self, fit: Fit) -> float:
        return float(np.mean((self.y - self.predict(fit)) ** 2))
