"""A formula applied to a table: the rows, fixed once, and the engine that fits its sub-models."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from teachsel.data.columns import check_table, row_name
from teachsel.design.coding import MAX_CELLS, Coding, Values, unseen_level
from teachsel.design.formula import Factor, as_names, parse
from teachsel.errors import InputError, listed
from teachsel.least_squares.engine import Dependency, Fit, LeastSquares, Terms


class Design:
    """Rows with a missing value in any term are dropped for every sub-model, so all compare."""

    def __init__(
        self,
        formula: str,
        data: pd.DataFrame,
        notes: Sequence[str] = (),
        exclude: str | Sequence[str] = (),
    ) -> None:
        self.formula = parse(formula, data, as_names(exclude))
        terms, response = self.formula.terms, self.formula.response
        if len(data) * len(terms) > MAX_CELLS:
            raise InputError(f"Rows times terms is past the limit of {MAX_CELLS:,}. Use fewer.")
        self.coding = Coding(self.formula)
        columns, self.kept, dropped = self._complete(data, [response, *self._factors(None)])
        stale = tuple(f"{name} is left out:" for name in columns)  # `.` did, but it is named too
        notes = [note for note in (*notes, *self.formula.notes) if not note.startswith(stale)]
        self.notes = (*notes, *dropped)
        # A copy, so that results stay put when the user goes on to edit the table.
        self.data = data.copy() if self.kept.all() else data[self.kept]
        self.rows = self.data.index

        y = self.coding.evaluate(response, columns, self.rows)
        if isinstance(y, pd.Categorical) or y.shape[1] > 1:
            raise InputError(
                f"The response {response.name} holds text or categories, but regression predicts "
                "one number. Put a number column on the left of the ~."
            )
        if (size := np.abs(y).max()) and not 1e-140 < size < 1e140:
            raise InputError(
                f"The response {response.name} has values like {size:.0e}, whose squares a "
                "computer can't hold. Change its units."
            )
        x = self.coding.matrix(terms, columns, self.rows)
        names = [self.coding.names[term.code] for term in terms]
        self.column_names = [name for group in names for name in group]
        if (size := max(x.max(initial=0), -x.min(initial=0))) > 1e290:
            raise InputError(
                f"{self.column_names[np.abs(x).max(axis=0).argmax()]} has values like {size:.0e}, "
                "whose sums a computer can't hold. Change its units, or blank those cells if they "
                "stand for missing values."
            )
        ends = np.cumsum([len(group) for group in names])
        groups = [range(end - len(group), end) for end, group in zip(ends, names, strict=True)]
        margins = [
            frozenset(j for j, other in enumerate(terms) if other.parts < term.parts)
            if len(term.factors) > 1
            else frozenset()
            for term in terms
        ]
        self.engine = LeastSquares(x, y[:, 0].copy(), groups, margins, [t.name for t in terms])
        if self.engine.sst == 0:
            raise InputError(
                f"The response {response.name} is constant: every usable row has {y[0, 0]:g}, so "
                "there is nothing to explain. Choose another response, or add rows."
            )

    @property
    def response(self) -> str:
        return self.formula.response.name

    @property
    def learns_from_rows(self) -> bool:
        """Whether other rows would give another model, as they give a spline other knots."""
        return any(term.learns_from_rows for term in self.formula.terms)

    def names(self, terms: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.engine.names[term] for term in terms)

    def with_margins(self, names: str | Sequence[str]) -> Terms:
        """The named terms, and those that must stand beside them."""
        terms = set(self.formula.find(names))
        return tuple(sorted(terms.union(*(self.engine.margins[term] for term in terms))))

    def encode(self, data: pd.DataFrame, terms: Terms, response: bool = False) -> "NewRows":
        """New rows in this design's columns. Only the columns of `terms` need be there."""
        check_table(data, "The rows to predict or test")
        factors = [self.formula.response] * response + self._factors(terms)
        columns, kept, notes = self._complete(data, factors)
        rows = data.index[kept]
        x = np.zeros((len(rows), len(self.column_names)), order="F")
        chosen = [self.formula.terms[term] for term in terms]
        x[:, self.engine.columns(terms)] = self.coding.matrix(chosen, columns, rows)
        y = self.coding.evaluate(factors[0], columns, rows)[:, 0].copy() if response else None
        return NewRows(self, x, y, rows, kept, notes)

    def predict(self, fit: Fit, x: np.ndarray, rows: pd.Index) -> np.ndarray:
        """The fit's predictions, unless one of them would be arbitrary."""
        if problem := fit.unpredictable(x):
            row, dependency = problem
            raise self._unpredictable(rows[row], x[row], dependency)
        return fit.predict(x)

    def _unpredictable(self, row: object, values: np.ndarray, dependency: Dependency) -> InputError:
        term, *others = set(self.engine.term_of_column[[dependency.column, *dependency.weights]])
        factor, *crossed = self.formula.terms[term].factors
        if factor.code in self.coding.levels and not others and not crossed:
            indicators = values[self.engine.groups[term]]
            level = self.coding.levels[factor.code][indicators.argmax() + indicators.any()]
            return unseen_level(row, factor, level)
        return InputError(
            f"Row {row_name(row)} can't be predicted: in every training row "
            f"{self.equation(dependency)}, and this row differs, so the data don't say what that "
            "does. Drop the term, merge rare levels, or drop the row."
        )

    def equation(self, dependency: Dependency) -> str:
        """A dependency as an equation, such as RD = R − RA."""
        parts = [(weight, self.column_names[j]) for j, weight in dependency.weights.items()]
        parts.sort(key=lambda part: part[0] < 0)
        if dependency.constant or not parts:
            parts.insert(0, (dependency.constant, ""))
        right = ""
        for weight, name in parts:
            size = f"{abs(weight):.6g}"
            right += " − " if weight < 0 else " + "
            right += size if not name else name if size == "1" else f"{size} × {name}"
        return f"{self.column_names[dependency.column]} = {right.removeprefix(' + ').strip()}"

    def _factors(self, terms: Terms | None) -> list[Factor]:
        chosen = self.formula.terms if terms is None else [self.formula.terms[t] for t in terms]
        return [factor for term in chosen for factor in term.factors]

    def _complete(
        self, data: pd.DataFrame, factors: list[Factor]
    ) -> tuple[dict[str, Values], np.ndarray, list[str]]:
        """The factors' columns without their incomplete rows, which rows remain, and a note."""
        columns = self.coding.read(data, factors)
        kept, gappy = np.ones(len(data), dtype=bool), []
        for name, values in columns.items():
            if (missing := pd.isna(values)).any():
                kept &= ~missing
                gappy.append(name)
        if not gappy:
            return columns, kept, []
        if not kept.any() and len(gappy) == 1:
            raise InputError(f"Column {gappy[0]!r} is empty. Fill it in, or do without it.")
        if not kept.any():
            raise InputError(
                f"No row is complete: each lacks a value in one of {listed(gappy)}. "
                "Leave out the emptiest column."
            )
        dropped = len(data) - int(kept.sum())
        note = (
            f"{dropped:,} of {len(data):,} rows {'is' if dropped == 1 else 'are'} dropped for "
            f"missing values in {listed(gappy)}."
        )
        return {name: values[kept] for name, values in columns.items()}, kept, [note]


class NewRows:
    """Test rows, encoded once and then scored by any number of fits."""

    def __init__(
        self,
        design: Design,
        x: np.ndarray,
        y: np.ndarray | None,
        rows: pd.Index,
        kept: np.ndarray,
        notes: list[str],
    ) -> None:
        self.design, self.x, self.y, self.rows, self.kept = design, x, y, rows, kept
        self.notes = tuple(f"In the test data, {note}" for note in notes)

    def predict(self, fit: Fit) -> np.ndarray:
        return self.design.predict(fit, self.x, self.rows)

    def mspe(self, fit: Fit) -> float:
        return float(np.mean((self.y - self.predict(fit)) ** 2))
