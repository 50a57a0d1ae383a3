"""Read a formula's text against a table."""

import re
from collections.abc import Sequence

import pandas as pd

from teachsel.data.left_out import left_out_because
from teachsel.data.tables import check_table
from teachsel.design.formula import MAX_TERMS, Factor, Formula, Term
from teachsel.design.placeholders import DOT, PLACEHOLDER, placeholder, quote, with_placeholders
from teachsel.errors import InputError

_PLAIN_SUM = re.compile(r"\s*_c\d+_\s*~\s*(_c\d+_|_dot_|1)\s*(\+\s*(_c\d+_|_dot_)\s*)*")
_TEXT = re.compile(r""""[^"]*"|'[^']*'""")


def parse(formula: str, data: pd.DataFrame, exclude: Sequence[str] = ()) -> Formula:
    """Read `formula` against the columns of `data`. A `.` never takes those in `exclude`."""
    check_table(data)
    if not isinstance(formula, str):
        raise InputError('The formula must be text in quotes, such as "y ~ a + b".')
    names = [str(label) for label in data.columns.tolist()]
    code = with_placeholders(formula, names, data.index)
    sides = _TEXT.sub("text", code).split("~")
    if len(sides) != 2 or not all(side.strip() for side in sides):
        raise InputError(
            f'{formula!r} needs a response, one ~ and the predictors, as in "y ~ a + b".'
        )
    left, right = sides

    dot: list[str] = []
    notes: list[str] = []
    if DOT in right:
        dot, notes = _other_columns(data, left, exclude)

    if _PLAIN_SUM.fullmatch(code):
        # Most formulas have nothing to expand, and need not wait for formulaic to be imported.
        columns = [match[0] for match in PLACEHOLDER.finditer(right.replace(DOT, " ".join(dot)))]
        response = left.strip()
        terms: Sequence[tuple[str, ...]] = [(column,) for column in dict.fromkeys(columns)]
        nesting: Sequence[str] = ()
    else:
        from teachsel.design.operators import expand

        expansion = expand(code, formula, tuple(dot))
        response = expansion.response
        terms = expansion.terms
        nesting = expansion.nesting

    if len(terms) > MAX_TERMS:
        raise InputError(f"The formula has {len(terms):,} terms; the limit is {MAX_TERMS:,}.")
    expressions = {response, *nesting, *(expression for term in terms for expression in term)}
    factors = {expression: _factor(expression, names) for expression in expressions}
    if any(response in term for term in terms):
        raise InputError(f"{factors[response].name} can't be both response and predictor.")
    return Formula(
        response=factors[response],
        terms=tuple(Term(tuple(factors[expression] for expression in term)) for term in terms),
        notes=tuple(notes),
        nesting=tuple(factors[expression] for expression in nesting),
    )


def _other_columns(
    data: pd.DataFrame, response: str, exclude: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The placeholders that `.` stands for, and a note for each column that it can't use."""
    taken = []
    notes = []
    for position, (label, column) in enumerate(data.items()):
        if placeholder(position) in response or str(label) in exclude:
            continue
        reason = left_out_because(column)
        if reason:
            notes.append(f"{label} is left out: {reason}.")
        else:
            taken.append(placeholder(position))
    return taken, notes


def _factor(expression: str, names: list[str]) -> Factor:
    columns = {
        match[0]: names[int(match["position"])] for match in PLACEHOLDER.finditer(expression)
    }
    code = PLACEHOLDER.sub(lambda match: quote(columns[match[0]]), expression)
    name = columns.get(expression, code)
    return Factor(name, code, expression, tuple(columns.items()))
