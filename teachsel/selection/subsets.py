"""Best subsets, and their table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from teachsel.design.design import Design, NewRows
from teachsel.errors import InputError
from teachsel.least_squares.criteria import IN_SAMPLE, LABELS, PENALISED
from teachsel.least_squares.engine import Fit
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable
from teachsel.options import check_choice, whole_number
from teachsel.selection.exact.leaders import Leaders
from teachsel.selection.exact.search import search
from teachsel.selection.limits import size_limits

MAX_NBEST = 1_000


def best_subsets(
    formula: str,
    data: pd.DataFrame,
    test: pd.DataFrame | None = None,
    keep: str | Sequence[str] = (),
    max_terms: int | None = None,
    nbest: int = 1,
) -> "Subsets":
    """The `nbest` models of each size with the lowest SSE, out of all subsets of the terms.

    >>> import teachsel as ts
    >>> subsets = ts.best_subsets("y ~ .", ts.load("cement"))
    >>> subsets.best("cp").terms, subsets.best("aic").terms
    (('x1', 'x2'), ('x1', 'x2', 'x4'))
    """
    design = Design(formula, data)
    kept, most = size_limits(design, keep, max_terms)
    nbest = whole_number("nbest", nbest, 1, MAX_NBEST)
    new = None if test is None else design.encode(test, design.engine.terms, response=True)
    return Subsets.of(design, search(design.engine, kept, most, nbest), new)


@dataclass(frozen=True, eq=False, repr=False)
class Subsets(Plottable):
    """The best models of each size: their `table`, and the `best` by any criterion."""

    _picture = "subsets"

    design: Design
    fits: tuple[Fit, ...]  # by size, then SSE
    contenders: tuple[Fit, ...]  # not the best of their size, but cheap in df
    test: NewRows | None

    @classmethod
    def of(cls, design: Design, leaders: Leaders, test: NewRows | None = None) -> "Subsets":
        if not (fits := leaders.ranked()):
            raise InputError(f"{design.engine.n} rows are too few to judge the terms in keep.")
        return cls(design, tuple(fits), tuple(leaders.contenders()), test)

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """The table's number columns."""
        sse, p = (
            np.array([fit.sse for fit in self.fits]),
            np.array([fit.n_coefficients for fit in self.fits]),
        )
        value = self.design.engine.criteria.value
        scores = {"p": p, "sse": sse, **{name: value(name, sse, p) for name in IN_SAMPLE}}
        if self.test:
            scores["mspe"] = np.array([self.test.mspe(fit) for fit in self.fits])
        return scores

    @property
    def table(self) -> pd.DataFrame:
        """A row for each model, indexed by its number of terms."""
        terms = [self.design.names(fit.terms) for fit in self.fits]
        sizes = pd.Index(map(len, terms), name="size")
        return pd.DataFrame({"terms": terms, **self.scores}, index=sizes, copy=True)

    @property
    def criteria(self) -> tuple[str, ...]:
        """The criteria that can choose here."""
        has_cp = self.design.engine.full.sse > 0
        names = [name for name in PENALISED if has_cp or name != "cp"]
        return (*names, "mspe") if self.test else tuple(names)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [*self.design.notes, *(self.test.notes if self.test else ())]
        full = Model(self.design, self.design.engine.full)
        if full.sse == 0:
            notes.append("All the terms together fit exactly, so Cp is undefined.")
        elif full.dependencies:
            notes.append(f"No model holds a redundant term: {'; '.join(full.dependencies)}.")
        return tuple(notes)

    def best(self, criterion: str = "bic") -> Model:
        """The winner over all subsets; for "mspe", over the models in the table."""
        check_choice("criterion", criterion, tuple(LABELS))
        criteria = self.design.engine.criteria
        if criterion == "mspe":
            if not self.test:
                raise InputError("MSPE needs rows that the search didn't see: pass test=...")
            return Model(self.design, self.fits[self.scores["mspe"].argmin()])
        if criterion == "cp":
            criteria.require_cp()
        fits = self.fits + self.contenders
        sse, p = np.array([fit.sse for fit in fits]), np.array([fit.n_coefficients for fit in fits])
        return Model(self.design, fits[np.lexsort((p, criteria.loss(criterion, sse, p)))[0]])

    def model(self, size: int) -> Model:
        """The model with the lowest SSE among those of `size` terms."""
        sizes = [len(fit.terms) for fit in self.fits]
        size = whole_number("size", size, sizes[0], sizes[-1])
        return Model(self.design, self.fits[sizes.index(size)])

    def better_than(self, fit: Fit) -> Fit | None:
        """The best model of this one's size, unless this one is as good."""
        rival = next((other for other in self.fits if len(other.terms) == len(fit.terms)), fit)
        return rival if rival.sse < fit.sse * (1 - 1e-9) else None

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        picks = [f"{LABELS[name]} picks {self.best(name).formula}" for name in self.criteria]
        table = self.table.drop(columns=["p", "sse"])
        return f"Best subsets for {self.design.response}", table, [*picks, *self.notes]
