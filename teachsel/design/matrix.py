"""The model matrix: each term's named columns, from the values of its factors.

formulaic codes the categories and multiplies out the interactions. It sees only the factors f0,
f1, ... with the levels 0, 1, ..., and we put the real names back afterwards.
"""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from teachsel.design.formula import Factor, Formula, Term
from teachsel.design.functions import Values
from teachsel.errors import InputError

MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000

# One factor in the name of a column of formulaic's, such as f0[T.2]:f1
_PIECE = re.compile(r"f(?P<factor>\d+)(?:\[(?P<contrast>T\.)?(?P<index>\d+)\])?")


class Column(NamedTuple):
    name: str
    values: np.ndarray


class ModelMatrix:
    """The columns of some of a formula's terms, without the intercept.

    `values` has each factor's values by its code, and `booleans` the codes of those that are true
    or false. As in R, such a factor counts as two categories in an interaction.
    """

    def __init__(
        self,
        formula: Formula,
        terms: Sequence[int],
        values: Mapping[str, Values],
        booleans: set[str],
        n_rows: int,
    ) -> None:
        self._formula = formula
        self._values = values
        self._booleans = booleans
        self._check_size(terms, n_rows)

        interactions = [term for term in terms if formula.terms[term].is_interaction]
        self._check_overlap(interactions)
        with np.errstate(over="ignore"):  # The design names a column that is too large.
            crossed = self._interactions(interactions, n_rows)
        groups = [
            crossed[term] if term in crossed else self._main_effect(formula.terms[term].factors[0])
            for term in terms
        ]
        columns = [column for group in groups for column in group]

        self.widths = [len(group) for group in groups]
        self.names = [column.name for column in columns]
        self.x = np.empty((n_rows, len(columns)), order="F")
        for j, column in enumerate(columns):
            self.x[:, j] = column.values

    def _main_effect(self, factor: Factor) -> list[Column]:
        values = self._values[factor.code]
        if isinstance(values, pd.Categorical) and len(values.categories) > 1:
            coding = _treatment_coding(len(values.categories))
            return [
                Column(f"{factor.name}[T.{level}]", indicator[values.codes])
                for level, indicator in zip(values.categories[1:], coding.T, strict=True)
            ]
        return [
            Column(self._name(factor, factor.name, j), column)
            for j, column in enumerate(_numbers(values).T)
        ]

    def _interactions(self, terms: list[int], n_rows: int) -> dict[int, list[Column]]:
        columns = {}
        for position in terms:
            term = self._formula.terms[position]
            if all(self._is_plain(factor) for factor in term.factors):
                # A product of numbers needs no coding, and .^2 may ask for hundreds of them.
                product = math.prod(self._values[factor.code][:, 0] for factor in term.factors)
                columns[position] = [Column(term.code, np.asarray(product))]
            elif not self._number_factors(term) and not self._formula.margins[position]:
                # g:h alone has an indicator for each cell. The intercept stands for the first.
                columns[position] = self._cross([position], "0", n_rows)[position][1:]

        others = [position for position in terms if position not in columns]
        if others:
            columns |= self._cross(others, "1", n_rows)
        return columns

    def _cross(self, terms: list[int], intercept: str, n_rows: int) -> dict[int, list[Column]]:
        """The columns of interactions. Their coding depends on the margins, so those go in too."""
        from formulaic import model_matrix

        factors = self._formula.factors(terms)
        symbols = {factor.code: f"f{number}" for number, factor in enumerate(factors)}
        with_margins = set(terms).union(*(self._formula.margins[term] for term in terms))
        written = {  # formulaic looks a term up by its factors in sorted order
            term: ":".join(sorted(symbols[code] for code in self._formula.terms[term].parts))
            for term in sorted(with_margins)
        }
        matrix = model_matrix(
            " + ".join([intercept, *written.values()]),
            pd.DataFrame(index=range(n_rows)),
            context={symbols[factor.code]: self._for_formulaic(factor) for factor in factors},
            output="numpy",
            na_action="ignore",
        )
        labels = matrix.model_spec.column_names
        positions = matrix.model_spec.term_indices
        x = np.asarray(matrix)

        columns = {}
        for term in terms:
            by_place = {}
            for j in positions[written[term]]:
                place, name = self._rename(labels[j], self._formula.terms[term], symbols)
                by_place[tuple(place)] = Column(name, x[:, j])
            columns[term] = [by_place[place] for place in sorted(by_place)]
        return columns

    def _for_formulaic(self, factor: Factor) -> pd.Series | np.ndarray:
        values = self._values[factor.code]
        n_levels = self._n_levels(factor)
        if n_levels > 1:
            codes = values.codes if isinstance(values, pd.Categorical) else values[:, 0]
            return pd.Series(pd.Categorical.from_codes(codes.astype(int), range(n_levels)))
        numbers = _numbers(values)
        return numbers[:, 0] if numbers.shape[1] == 1 else numbers

    def _rename(self, label: str, term: Term, symbols: dict[str, str]) -> tuple[list[int], str]:
        """A column's place in its term (the last factor changes fastest), and its real name."""
        pieces = {f"f{piece['factor']}": piece for piece in _PIECE.finditer(label)}
        place = []
        names = []
        for factor in term.factors:
            piece = pieces.get(symbols[factor.code])
            if piece is None:  # This column stands in for a margin that the formula lacks.
                place.append(-1)
                continue
            index = int(piece["index"] or 0)
            place.append(index)
            if factor.code in self._booleans and not piece["contrast"]:
                names.append(f"{factor.code}[{bool(index)}]")
            else:
                names.append(self._name(factor, factor.code, index, piece["contrast"] or ""))
        return place, ":".join(names)

    def _name(self, factor: Factor, name: str, index: int, contrast: str = "") -> str:
        values = self._values[factor.code]
        if isinstance(values, pd.Categorical):
            return f"{name}[{contrast}{values.categories[index]}]"
        if values.shape[1] > 1:
            return f"{name}[{index + 1}]"
        return "`Intercept`" if name == "Intercept" else name

    def _n_levels(self, factor: Factor) -> int:
        """How many categories the factor has in an interaction: 0 for numbers."""
        values = self._values[factor.code]
        if isinstance(values, pd.Categorical):
            return len(values.categories)
        return 2 if factor.code in self._booleans else 0

    def _number_factors(self, term: Term) -> frozenset[str]:
        return frozenset(factor.code for factor in term.factors if self._n_levels(factor) < 2)

    def _is_plain(self, factor: Factor) -> bool:
        """Whether the factor is one column of numbers."""
        return self._n_levels(factor) == 0 and self._values[factor.code].shape[1] == 1

    def _check_overlap(self, interactions: list[int]) -> None:
        """Refuse g:x + h:x without x.

        Each of the two holds the slope of x. R gives it to the first, but then the second is not
        the same model alone as it is beside the first, and selection would score the wrong one.
        """
        present = {term.parts for term in self._formula.terms}
        by_numbers: dict[frozenset[str], list[Term]] = {}
        for position in interactions:
            term = self._formula.terms[position]
            by_numbers.setdefault(self._number_factors(term), []).append(term)
        for terms in by_numbers.values():
            for first, second in itertools.combinations(terms, 2):
                shared = first.parts & second.parts
                if shared and shared not in present:
                    margin = ":".join(each.code for each in first.factors if each.code in shared)
                    raise InputError(
                        f"{first.name} and {second.name} both contain the effect of {margin}, so "
                        f"their coefficients can't be separated. Add the term {margin} to the "
                        "formula. The fitted values stay the same."
                    )

    def _check_size(self, terms: Sequence[int], n_rows: int) -> None:
        """Refuse a matrix that is too large, before any of it is built."""
        present = {term.parts for term in self._formula.terms}
        present.add(frozenset())  # the intercept

        def width(factor: Factor, term: Term) -> int:
            n_levels = self._n_levels(factor)
            if n_levels < 2:
                return _numbers(self._values[factor.code]).shape[1]
            # The reference level needs no column if the rest of the term is a term too.
            return n_levels - 1 if term.parts - {factor.code} in present else n_levels

        chosen = [self._formula.terms[term] for term in terms]
        n_columns = sum(math.prod(width(each, term) for each in term.factors) for term in chosen)
        if n_columns > MAX_COLUMNS or n_columns * n_rows > MAX_CELLS:
            raise InputError(
                f"The model would have {n_columns:,} columns of {n_rows:,} rows; the limits are "
                f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Use fewer terms, levels or rows."
            )


def _numbers(values: Values) -> np.ndarray:
    """A matrix as it is. A category with one level is a column of ones, so it shows as aliased."""
    return np.ones((len(values), 1)) if isinstance(values, pd.Categorical) else values


@lru_cache(maxsize=64)
def _treatment_coding(n_levels: int) -> np.ndarray:
    """A row for each level, and a column for each level but the first."""
    from formulaic.transforms.contrasts import TreatmentContrasts

    return TreatmentContrasts().get_coding_matrix(range(n_levels)).to_numpy(dtype=bool)
