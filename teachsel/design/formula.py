"""A formula as a response and terms, and how its text is read against a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import pandas as pd

from teachsel.data.columns import check_table, left_out_because
from teachsel.design.placeholders import (
    DOT,
    PLACEHOLDER,
    placeholder,
    quote,
    respell,
    with_placeholders,
)
from teachsel.errors import InputError, unknown

MAX_TERMS = 1_000
_PLAIN_SUM = re.compile(r"\s*_c\d+_\s*~\s*(_c\d+_|_dot_|1)\s*(\+\s*(_c\d+_|_dot_)\s*)*")
_TEXT = re.compile(r""""[^"]*"|'[^']*'""")


@dataclass(frozen=True)
class Factor:
    """A column, or an expression of columns such as log(x)."""

    name: str
    code: str  # as it is written in a formula
    expression: str  # with placeholders for the columns
    columns: tuple[tuple[str, str], ...]  # (placeholder, column name)

    @property
    def is_column(self) -> bool:
        return PLACEHOLDER.fullmatch(self.expression) is not None


@dataclass(frozen=True)
class Term:
    """The unit of selection: one factor, or the interaction of several."""

    factors: tuple[Factor, ...]

    @property
    def is_interaction(self) -> bool:
        return len(self.factors) > 1

    @property
    def name(self) -> str:
        # Inside an interaction, backticks keep a:b apart from a column named "a:b".
        return self.code if self.is_interaction else self.factors[0].name

    @cached_property
    def code(self) -> str:
        return ":".join(factor.code for factor in self.factors)

    @cached_property
    def parts(self) -> frozenset[str]:
        """The factors' codes, which are the same for a:b and b:a."""
        return frozenset(factor.code for factor in self.factors)


@dataclass(frozen=True)
class Formula:
    """A parsed formula, with notes on any column that `.` left out."""

    response: Factor
    terms: tuple[Term, ...]
    notes: tuple[str, ...] = ()
    nesting: tuple[Factor, ...] = ()  # each g of g / x

    @cached_property
    def margins(self) -> list[frozenset[int]]:
        """For each term, the positions of the terms inside it: a and b for a:b."""
        parts = [term.parts for term in self.terms]
        return [
            frozenset(j for j, other in enumerate(parts) if other < term.parts)
            if term.is_interaction
            else frozenset()
            for term in self.terms
        ]

    def factors(self, terms: Iterable[int] | None = None) -> list[Factor]:
        """The distinct factors of all terms, or of those at the given positions."""
        by_code = {factor.code: factor for term in self._chosen(terms) for factor in term.factors}
        return list(by_code.values())

    def text(self, terms: Iterable[int] | None = None) -> str:
        """The formula written out, for all terms or those at the given positions."""
        predictors = " + ".join(term.code for term in self._chosen(terms))
        return f"{self.response.code} ~ {predictors or 1}"

    def find(self, names: str | Sequence[str]) -> tuple[int, ...]:
        """The positions of the named terms, in the formula's order."""
        positions = {self._position(name) for name in as_names(names)}
        return tuple(sorted(positions))

    def _chosen(self, terms: Iterable[int] | None) -> Sequence[Term]:
        return self.terms if terms is None else [self.terms[term] for term in terms]

    def _position(self, name: str) -> int:
        known = [term.name for term in self.terms]
        if name in known:
            return known.index(name)
        for position, term in enumerate(self.terms):
            if _comparable(name) == _comparable(term.code):
                return position
        raise unknown("term", name, known)


def _comparable(code: str) -> list[str]:
    """A term's code without its spaces, backticks, kind of quotes and order of factors."""
    plain = re.sub(r"[\s`]", "", respell(code)).replace('"', "'")
    return sorted(plain.split(":"))


def as_names(names: object) -> list[str]:
    """One name, none, or lists of them, as a flat list."""
    if isinstance(names, str | Integral):
        return [str(names)]
    if isinstance(names, Iterable):
        return [name for each in names for name in as_names(each)]
    if names is not None:
        raise InputError('Give terms by their names in quotes, such as "x" or ["a", "b"].')
    return []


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
