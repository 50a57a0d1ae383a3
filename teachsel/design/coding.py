"""Turn a formula's terms into columns of numbers, the same way for new rows as for fitted ones."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from teachsel.data.columns import as_levels, decimal_marks, interpret, row_name
from teachsel.design.expression import categories, work_out
from teachsel.design.formula import Factor, Formula, Term
from teachsel.errors import InputError, listed

MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000

Values: TypeAlias = np.ndarray | pd.Categorical


def unseen_level(row: object, factor: Factor, level: str) -> InputError:
    return InputError(
        f"Row {row_name(row)} can't be predicted: its {factor.name} is {level!r}, which no "
        "training row has. Merge rare levels, or drop the row."
    )


class Coding:
    """Learns levels, centres and knots from the rows it first sees, then reapplies them."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.names: dict[str, list[str]] = {}  # term -> the names of its columns
        self.levels: dict[str, list[str]] = {}  # of each categorical factor, the reference first
        self._learnt: dict[str, Any] = {}
        self._text: dict[str, bool] = {}
        self._decimal: dict[str, str | None] = {}  # of numbers held as text
        self._terms = {term.parts for term in formula.terms}

    def read(self, data: pd.DataFrame, factors: Iterable[Factor]) -> dict[str, Values]:
        """The columns that the factors use."""
        by_name = {str(label): label for label in data.columns}
        columns: dict[str, Values] = {}
        for factor in factors:
            for stand_in, name in factor.columns:
                if name not in by_name:
                    raise InputError(
                        f"The new rows have no column {name!r}, which the model needs. "
                        f"They have {listed(by_name) or 'none'}."
                    )
                if name not in columns:
                    as_category = re.match(
                        rf"(C|factor|relevel)\({stand_in}[,)]", factor.expression
                    )
                    columns[name] = self._read(data[by_name[name]], name, bool(as_category))
        return columns

    def _read(self, column: pd.Series, name: str, as_category: bool) -> Values:
        plain = column.dtype.kind in "biuf" or isinstance(column.dtype, pd.CategoricalDtype)
        # A few new rows of a text column may happen to look like numbers.
        stays_text = not plain and (as_category or self._text.get(name))
        values = as_levels(column) if stays_text else interpret(column, self._decimal.get(name))
        is_text = isinstance(values, pd.Categorical)
        if not (plain or is_text or name in self._decimal):
            marks = decimal_marks(str(cell).strip() for cell in column.unique())
            self._decimal[name] = marks.pop() if len(marks) == 1 else None
        if is_text > self._text.setdefault(name, is_text) and not as_category:
            raise InputError(f"Column {name!r} held numbers in the fitted rows, but has text here.")
        return values

    def evaluate(self, factor: Factor, columns: dict[str, Values], rows: pd.Index) -> Values:
        """A factor's values: categories, or a matrix with a row for each of `rows`."""
        known = {stand_in: columns[name] for stand_in, name in factor.columns}
        is_column = factor.expression in known
        values = known[factor.expression] if is_column else self._run(factor, known)
        if isinstance(values, pd.Categorical) or factor.code in self.levels:
            return self._in_known_levels(factor, categories(values), rows)
        if values.shape[:1] != (len(rows),):
            raise InputError(f"{factor.name} doesn't give a number for each row.")
        values = values.reshape(len(rows), -1)
        if not is_column and not np.isfinite(values).all():
            row = int(np.isfinite(values).all(axis=1).argmin())
            where = listed(f"{name} is {columns[name][row]}" for _, name in factor.columns)
            raise InputError(
                f"{factor.name} is not a finite number in row {row_name(rows[row])}, where "
                f"{where}. Use another transformation, or drop the row."
            )
        return values

    def _run(self, factor: Factor, known: dict[str, Values]) -> Values:
        try:
            with np.errstate(all="ignore"):  # The caller names the row of a non-finite value.
                values = work_out(factor.expression, known, self._learnt)
            if isinstance(values, pd.Categorical) or np.asarray(values).dtype.kind in "OU":
                return pd.Categorical(values)
            return np.asarray(values, dtype=float)
        except (TypeError, ValueError, SyntaxError, ArithmeticError) as error:
            cause = "check how many inputs each function takes, and which are numbers or text."
            raise InputError(
                f"Can't work out {factor.name}: {error if isinstance(error, ValueError) else cause}"
            ) from error

    def _in_known_levels(self, factor: Factor, values: pd.Categorical, rows: pd.Index) -> Values:
        values = values.remove_unused_categories()
        levels = self.levels.setdefault(factor.code, list(values.categories))
        recoded = values.set_categories(levels)
        if (unseen := recoded.codes < 0).any():
            row = int(unseen.argmax())
            raise unseen_level(rows[row], factor, values[row])
        return recoded

    def matrix(
        self, terms: Sequence[Term], columns: dict[str, Values], rows: pd.Index
    ) -> np.ndarray:
        """The terms' columns side by side."""
        factors = {factor.code: factor for term in terms for factor in term.factors}
        values = {code: self.evaluate(factor, columns, rows) for code, factor in factors.items()}
        pieces = [[self._pieces(term, f, values[f.code]) for f in term.factors] for term in terms]
        width = sum(math.prod(map(len, term)) for term in pieces)
        if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
            raise InputError(
                f"The model would have {width:,} columns of {len(rows):,} rows; the limits are "
                f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Use fewer terms, levels or rows."
            )
        x, filled = np.empty((len(rows), width), order="F"), 0
        for term, choices in zip(terms, pieces, strict=True):
            parts = [values[factor.code] for factor in term.factors]
            products = list(itertools.product(*choices))
            if len(products) > 1 and self._repeats_intercept(term, parts):
                del products[0]
            for product in products:
                first, *others = map(_column, parts, (which for _, which in product))
                x[:, filled] = math.prod(others, start=first)
                filled += 1
            self.names[term.code] = [":".join(name for name, _ in each) for each in products]
        return x[:, :filled]

    def _pieces(self, term: Term, factor: Factor, values: Values) -> list[tuple[str, int]]:
        """The name and number of each column or level that a factor brings to a term."""
        name = factor.name if len(term.factors) == 1 else factor.code
        if isinstance(values, pd.Categorical):
            levels = list(enumerate(values.categories))
            if len(levels) > 1 and self._has_margin(term, factor):
                return [(f"{name}[T.{level}]", code) for code, level in levels[1:]]
            return [(f"{name}[{level}]", code) for code, level in levels]
        if values.shape[1] == 1:
            return [("`Intercept`" if name == "Intercept" else name, 0)]
        return [(f"{name}[{j + 1}]", j) for j in range(values.shape[1])]

    def _has_margin(self, term: Term, factor: Factor) -> bool:
        """R's rule: a factor gives up its first level if the rest of the term is a term too."""
        return len(term.factors) == 1 or term.parts - {factor.code} in self._terms

    def _repeats_intercept(self, term: Term, parts: list[Values]) -> bool:
        """Whether the term has an indicator for every cell, so that they add up to 1."""
        return all(isinstance(part, pd.Categorical) for part in parts) and not any(
            self._has_margin(term, factor) for factor in term.factors
        )


def _column(values: Values, which: int) -> np.ndarray:
    return values.codes == which if isinstance(values, pd.Categorical) else values[:, which]
