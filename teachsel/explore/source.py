"""An explorer's formula and data, and how to write them in the line of Python that it shows.

The line must give the explorer's result when it is pasted into a cell. Where no name in the
notebook means the right table, it has a blank such as <your data>, which Python refuses to run.
"""

import inspect
import json
from collections.abc import Mapping
from functools import cache

import pandas as pd

from teachsel.data.load import load
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.fit import Terms


class Source:
    """The formula and table that the user gave, or else the explorer's own defaults."""

    def __init__(
        self,
        formula: str | None,
        data: pd.DataFrame | None,
        default_formula: str = "WP ~ .",
        default_data: str = "baseball",
    ) -> None:
        if formula is None and data is not None:
            raise InputError('Give a formula with your data, such as "y ~ .".')
        self.formula = default_formula if formula is None else formula
        table = load(default_data) if data is None else data
        self.design = Design(self.formula, table)
        if not self.design.engine.terms:
            notes = " ".join(self.design.notes)
            raise InputError(f"{self.formula} has no terms to explore. {notes}".strip())
        self._drops_incomplete_rows = table.notna().all(axis=1).eq(self.design.kept).all()
        self._table = TableCode(table, bundled=default_data if data is None else None)

    @property
    def data_code(self) -> str:
        return self._table.code

    @property
    def rows_code(self) -> str:
        """The rows that are complete for every term, which sub-models must be fitted to."""
        if self.design.kept.all():
            return self.data_code
        if self._drops_incomplete_rows:
            return f"{self.data_code}.dropna()"
        return call("ts.fit", literal(self.formula), self.data_code) + ".data"

    def model_code(self, terms: Terms) -> tuple[str, str]:
        """The formula and the table that fit these terms to the explorer's rows."""
        if terms == self.design.engine.terms:
            return literal(self.formula), self.data_code
        return literal(self.design.formula.text(terms)), self.rows_code


class TableCode:
    """How to write a table argument. Make it when the table is given; read `code` at each redraw.

    `what` goes in the blank, as in <your test data>. `bundled` is the name that loaded the table,
    if that is known.
    """

    def __init__(self, table: pd.DataFrame, what: str = "data", bundled: str | None = None) -> None:
        self._blank = f"<your {what}>"
        self._bundled = bundled
        self._as_given = table.copy()
        self._variables = _notebook_variables()
        # IPython's own names for recent outputs, such as _, soon mean something else.
        self._names = [
            name
            for name, value in list(self._variables.items())
            if value is table and not name.startswith("_")
        ]

    @property
    def code(self) -> str:
        # Since the table was given, the user may have edited it or reused its name.
        for name in self._names:
            if _same_table(self._variables.get(name), self._as_given):
                return name
        if self._bundled is None:
            self._bundled = _bundled_name(self._as_given)
        return call("ts.load", literal(self._bundled)) if self._bundled else self._blank


def literal(value: object) -> str:
    """A number, a string or a list of strings, as Python code."""
    if isinstance(value, str | list | tuple):
        return json.dumps(value, ensure_ascii=False)
    return str(value)


def call(function: str, *code: str, **options: object) -> str:
    """A call, whose first arguments are already code and whose options are values."""
    named = [f"{name}={literal(value)}" for name, value in options.items()]
    return f"{function}({', '.join([*code, *named])})"


def _notebook_variables() -> Mapping[str, object]:
    """The variables of the running cell or script. A function's own would not exist in a cell."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals if frame else {}


def _same_table(candidate: object, table: pd.DataFrame) -> bool:
    # `equals` skips the names of the index levels, which folds="year" depends on.
    return (
        isinstance(candidate, pd.DataFrame)
        and candidate.index.names == table.index.names
        and candidate.equals(table)
    )


def _bundled_name(table: pd.DataFrame) -> str:
    """The name that loads exactly this table, or "" if there is none."""
    for name, bundled in _bundled_tables().items():
        if _same_table(bundled, table):
            return name
    return ""


@cache
def _bundled_tables() -> dict[str, pd.DataFrame]:
    return {name: load(name) for name in load().index}
