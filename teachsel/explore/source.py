"""An explorer's formula and data, and how to write them in the line of Python that it shows."""

import json
import sys
from types import FrameType
from typing import Any

import pandas as pd

from teachsel.data.load import load
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import Terms


class Source:
    def __init__(self, formula: str | None, data: pd.DataFrame | None) -> None:
        if formula is None and data is not None:
            raise InputError('Give a formula with your data, such as "y ~ .".')
        self.formula = "WP ~ ." if formula is None else formula
        table = load("baseball") if data is None else data
        self.design = Design(self.formula, table)
        if not self.design.engine.terms:
            raise InputError(
                " ".join([f"{self.formula} has no terms to explore.", *self.design.notes])
            )
        self.data_code = 'ts.load("baseball")' if data is None else code_for(data, "data")
        # Sub-models must be fitted to the rows that are complete for every term.
        self.rows_code = self.data_code
        if not self.design.kept.all():
            self.rows_code = f"{call('ts.fit', literal(self.formula), self.data_code)}.data"

    def formula_code(self, terms: Terms) -> str:
        whole = terms == self.design.engine.terms
        return literal(self.formula if whole else self.design.formula.text(terms))


def literal(value: Any) -> str:
    if isinstance(value, str | list | tuple):
        return json.dumps(value, ensure_ascii=False)
    return str(value)


def call(function: str, *code: str, **options: Any) -> str:
    named = [f"{name}={literal(value)}" for name, value in options.items()]
    return f"{function}({', '.join([*code, *named])})"


def code_for(data: pd.DataFrame, fallback: str) -> str:
    """The name that the user gave this table, or the call that loads it."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith("teachsel."):
        frame = frame.f_back
    for name, value in [*frame.f_locals.items(), *frame.f_globals.items()] if frame else []:
        if value is data and name.isidentifier() and not name.startswith("_"):
            return name
    bundled = (name for name in load().index if load(name).equals(data))
    return next((call("ts.load", literal(name)) for name in bundled), fallback)
