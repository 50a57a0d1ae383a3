"""Read each factor's values from a table, the same way for new rows as for fitted ones."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from teachsel.data.columns import as_levels, interpret
from teachsel.data.numerals import decimal_mark
from teachsel.data.tables import row_name
from teachsel.design.expression import Expression
from teachsel.design.formula import Factor, Term
from teachsel.design.functions import CATEGORIES, Values, as_categories, is_text
from teachsel.errors import InputError, listed

# Other rows give these other columns, but with the intercept they give the same fitted values.
_SAME_FIT = ("center", "scale", "poly")


def unseen_level(row: object, factor: Factor, level: str) -> InputError:
    return InputError(
        f"Row {row_name(row)} can't be predicted: its {factor.name} is {level!r}, which no "
        "training row has. Merge rare levels, or drop the row."
    )


def _require_true_or_false(factor: Factor, values: np.ndarray, rows: pd.Index) -> None:
    is_other = (values != 0) & (values != 1)
    if is_other.any():
        row = np.nonzero(is_other)[0][0]
        raise InputError(
            f"Row {row_name(rows[row])} can't be predicted: its {factor.name} is {values[row]:g}, "
            "but the fitted rows have True and False. Use one of those."
        )


class FactorReader:
    """Learns levels, centres and knots from the rows it first sees, then applies them to others."""

    def __init__(self) -> None:
        # By a factor's code
        self.levels: dict[str, list[str]] = {}  # of each categorical factor, the reference first
        self.booleans: set[str] = set()  # the factors that are true or false
        self._expressions: dict[str, Expression] = {}
        # By a column's name
        self._holds_text: dict[str, bool] = {}
        self._holds_booleans: dict[str, bool] = {}
        self._decimal: dict[str, str | None] = {}  # of numbers held as text

    def read(self, data: pd.DataFrame, factors: Iterable[Factor]) -> dict[str, Values]:
        """The columns that the factors use, as numbers or categories."""
        labels = {str(label): label for label in data.columns.tolist()}
        columns: dict[str, Values] = {}
        for factor in factors:
            for placeholder, name in factor.columns:
                if name not in labels:
                    raise InputError(
                        f"The new rows have no column {name!r}, which the model needs. "
                        f"They have {listed(labels) or 'none'}."
                    )
                if name not in columns:
                    calls = tuple(f"{function}({placeholder}" for function in CATEGORIES)
                    first_input = factor.expression.split(",")[0].removesuffix(")")
                    as_category = first_input in calls  # as in C(k) or relevel(k, "b")
                    columns[name] = self._read_column(data[labels[name]], name, as_category)
        return columns

    def _read_column(self, column: pd.Series, name: str, as_category: bool) -> Values:
        is_typed = column.dtype.kind in "biuf" or isinstance(column.dtype, pd.CategoricalDtype)
        # A few new rows of a text column may happen to look like numbers.
        if not is_typed and (as_category or self._holds_text.get(name)):
            values = as_levels(column)
        else:
            values = interpret(column, self._decimal.get(name))

        holds_text = isinstance(values, pd.Categorical)
        if name not in self._holds_text:
            self._holds_text[name] = holds_text
            self._holds_booleans[name] = pd.api.types.infer_dtype(column) == "boolean"
            if not is_typed and not holds_text:
                self._decimal[name] = decimal_mark(column.unique())
        elif holds_text and not self._holds_text[name] and not as_category:
            raise InputError(f"Column {name!r} held numbers in the fitted rows, but has text here.")
        return values

    def evaluate(self, factor: Factor, columns: dict[str, Values], rows: pd.Index) -> Values:
        """A factor's values: categories, or a matrix of floats with a row for each of `rows`."""
        if factor.is_column:
            values = columns[factor.name]
            is_boolean = self._holds_booleans[factor.name]
        else:
            values = self._compute(factor, columns)
            is_boolean = values.dtype == bool
        if values.shape[:1] != (len(rows),):
            raise InputError(f"{factor.name} doesn't give a number for each row.")
        if isinstance(values, pd.Categorical) or factor.code in self.levels:
            return self._in_known_levels(factor, as_categories(values), rows)

        if is_boolean:
            self.booleans.add(factor.code)
            _require_true_or_false(factor, np.asarray(values), rows)
        values = values.astype(float, copy=False).reshape(len(rows), -1)
        if not factor.is_column and not np.isfinite(values).all():
            row = int(np.isfinite(values).all(axis=1).argmin())
            inputs = listed(f"{name} is {columns[name][row]}" for name in factor.column_names)
            raise InputError(
                f"{factor.name} is not a finite number in row {row_name(rows[row])}, where "
                f"{inputs}. Use another transformation, or drop the row."
            )
        return values

    def learns_from_rows(self, term: Term) -> bool:
        """Whether other rows would give the term other fitted values, as they do a spline."""
        for factor in term.factors:
            if factor.is_column:
                continue
            learnt = self._expressions[factor.code].learnt
            outermost = factor.expression.partition("(")[0]
            same_fit = outermost in _SAME_FIT and learnt == [outermost] and not term.is_interaction
            if learnt and not same_fit:
                return True
        return False

    def _compute(self, factor: Factor, columns: dict[str, Values]) -> Values:
        inputs = {placeholder: columns[name] for placeholder, name in factor.columns}
        try:
            if factor.code not in self._expressions:
                self._expressions[factor.code] = Expression(factor.expression)
            values = self._expressions[factor.code](inputs)
            return pd.Categorical(values) if is_text(values) else np.asarray(values)
        except (TypeError, SyntaxError, ArithmeticError, LookupError, RuntimeError) as error:
            raise InputError(
                f"Can't compute {factor.name}: check how many inputs each function takes, and "
                "which are numbers or text."
            ) from error
        except ValueError as error:
            raise InputError(f"Can't compute {factor.name}: {error}") from error

    def _in_known_levels(self, factor: Factor, values: pd.Categorical, rows: pd.Index) -> Values:
        if factor.code not in self.levels:
            counts = np.bincount(values.codes + 1, minlength=len(values.categories) + 1)[1:]
            self.levels[factor.code] = values.categories[counts > 0].tolist()
        recoded = values.set_categories(self.levels[factor.code])
        unseen = recoded.codes < 0
        if unseen.any():
            row = int(unseen.argmax())
            raise unseen_level(rows[row], factor, values[row])
        return recoded
