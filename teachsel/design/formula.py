"""A formula as a response and terms, each made of factors."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

from teachsel.design.placeholders import PLACEHOLDER, respell
from teachsel.errors import InputError, unknown

MAX_TERMS = 1_000


@dataclass(frozen=True)
class Factor:
    """A column, or an expression of columns such as log(x)."""

    name: str
    code: str  # as it is written in a formula
    expression: str  # with placeholders for the columns
    columns: tuple[tuple[str, str], ...]  # (placeholder, column name)

    @property
    def column_names(self) -> list[str]:
        return [name for _, name in self.columns]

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
