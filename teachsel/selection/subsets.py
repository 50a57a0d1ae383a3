"""Best subsets: the models of each size with the lowest SSE, and the winner by each criterion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from teachsel.design.design import Design, NewRows
from teachsel.errors import InputError
from teachsel.least_squares.criteria import CRITERIA, LABELS
from teachsel.least_squares.fit import Fit
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable
from teachsel.options import check_choice, whole_number
from teachsel.progress import counted
from teachsel.selection.columns import cp_note
from teachsel.selection.exact.incumbents import Incumbents
from teachsel.selection.exact.search import search
from teachsel.selection.limits import require_criterion, size_limits
from teachsel.threads import one_thread

MAX_NBEST = 1_000
_MAX_PRESS_TO_PRINT = 1_000_000  # rows times models. PRESS reads every row for every model.
_CLEARLY_LOWER = 1 - 1e-9


def best_subsets(
    formula: str,
    data: pd.DataFrame,
    test: pd.DataFrame | None = None,
    keep: str | Sequence[str] = (),
    max_terms: int | None = None,
    nbest: int = 1,
) -> "Subsets":
    """Find the models of each size with the lowest SSE, out of all subsets of the terms.

    The answer is the same as from fitting every subset, but branch and bound skips most of them.
    A term moves whole, however many columns it has. An interaction is in a model only together
    with its parts, and no model has a term that its other terms determine exactly.

    Parameters
    ----------
    formula : str
        The response and every term that may be chosen, such as ``"y ~ ."``.
    data : DataFrame
        The table. A row with a missing value in any of the terms is left out of every model.
    test : DataFrame, optional
        Other rows, on which to measure each model's MSPE.
    keep : str or list of str, optional
        Terms that are in every model.
    max_terms : int, optional
        The largest size to search. It is needed for more than 50 terms, or if there are many
        more terms than rows.
    nbest : int, default 1
        How many models of each size to list, up to 1,000.

    Returns
    -------
    Subsets
        A `table` of the models, and the `best` one by any criterion.

    Examples
    --------
    >>> import teachsel as ts
    >>> subsets = ts.best_subsets("y ~ .", ts.load("cement"))
    >>> subsets.best("cp").terms
    ('x1', 'x2')
    >>> subsets.best("aic").terms
    ('x1', 'x2', 'x4')
    """
    design = Design(formula, data)
    kept, max_terms = size_limits(design, keep, max_terms)
    nbest = whole_number("nbest", nbest, 1, MAX_NBEST)
    test_rows = None if test is None else design.encode(test, design.engine.terms, response=True)
    return Subsets.of(design, search(design.engine, kept, max_terms, nbest), test_rows)


@dataclass(frozen=True, eq=False, repr=False)
class Subsets(Plottable):
    """The best models of each size, from `ts.best_subsets`.

    Attributes
    ----------
    table : DataFrame
        A row for each model, indexed by its number of terms: its `terms`, its number of
        coefficients `p`, and `sse`, `r2`, `adj_r2`, `cp`, `aic`, `aicc`, `bic` and `press`. With
        test rows it has `mspe` too. Cp uses the model with every term of the formula as the full
        model. PRESS reads every row, so it is computed only when it is first needed.
    notes : tuple of str
        What was left out of the data or of the models, and why.

    Examples
    --------
    >>> import teachsel as ts
    >>> subsets = ts.best_subsets("y ~ .", ts.load("cement"))
    >>> subsets.table.loc[2, "terms"]
    ('x1', 'x2')
    """

    _picture = "subsets"

    design: Design
    fits: tuple[Fit, ...]  # the table's models, by size and then SSE
    contenders: tuple[Fit, ...]  # others, which may win a criterion by having fewer coefficients
    test: NewRows | None

    @classmethod
    def of(cls, design: Design, incumbents: Incumbents, test: NewRows | None = None) -> "Subsets":
        with one_thread():
            fits = tuple(incumbents.ranked())
            contenders = tuple(incumbents.contenders())
        if not fits:
            raise InputError(
                f"{design.engine.n:,} rows are too few to fit the terms in keep. Keep fewer terms."
            )
        return cls(design, fits, contenders, test)

    def best(self, criterion: str = "bic") -> Model:
        """The model that a criterion chooses.

        Parameters
        ----------
        criterion : {"bic", "aic", "aicc", "cp", "adj_r2", "r2", "press", "mspe"}, default "bic"
            "press" and "mspe" choose among the models in `table`; a larger `nbest` gives them
            more to choose from. The others choose among all subsets. "mspe" needs test rows.

        Returns
        -------
        Model
            The winner. Of two models that tie, it is the one with fewer coefficients.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.best_subsets("y ~ .", ts.load("cement")).best("aicc").terms
        ('x1', 'x2')
        """
        check_choice("criterion", criterion, tuple(LABELS))
        if criterion == "mspe":
            if self.test is None:
                raise InputError("MSPE needs rows that the search did not use: pass test=.")
            return Model(self.design, self.fits[self.scores["mspe"].argmin()])
        if criterion == "press":
            if np.isnan(self._press).all():
                raise InputError(
                    "PRESS is undefined for every model here, because a row has leverage 1: the "
                    "other rows can't predict it. Keep fewer terms, or use another criterion."
                )
            return Model(self.design, self.fits[np.nanargmin(self._press)])

        require_criterion(criterion, self.fits[0])
        fits = self.fits + self.contenders
        sse, n_coefficients = _sse_and_counts(fits)
        loss = self.design.engine.criteria.loss(criterion, sse, n_coefficients)
        winner = np.lexsort((n_coefficients, loss))[0]  # The last key sorts first.
        return Model(self.design, fits[winner])

    def model(self, size: int) -> Model:
        """The model of one size with the lowest SSE.

        Parameters
        ----------
        size : int
            The number of terms.

        Returns
        -------
        Model

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.best_subsets("y ~ .", ts.load("cement")).model(1).terms
        ('x4',)
        """
        sizes = [len(fit.terms) for fit in self.fits]
        size = whole_number("size", size, sizes[0], sizes[-1])
        return Model(self.design, self.fits[sizes.index(size)])

    @property
    def table(self) -> pd.DataFrame:
        return self._table(with_press=True)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.design.notes)
        if self.test is not None:
            notes += self.test.notes
        full = Model(self.design, self.design.engine.full)
        if full.sse == 0:
            notes.append(cp_note(self.design))
        elif full.dependencies:
            notes.append(f"No model has a redundant term: {'; '.join(full.dependencies)}.")
        return tuple(notes)

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """The table's columns of numbers, except PRESS."""
        sse, n_coefficients = _sse_and_counts(self.fits)
        scores = {"p": n_coefficients, "sse": sse}
        scores |= self.design.engine.criteria.columns(sse, n_coefficients)
        if self.test is not None:
            scores["mspe"] = np.array([self.test.mspe(fit) for fit in self.fits])
        return scores

    @property
    def criteria(self) -> tuple[str, ...]:
        """The criteria in `scores` that can choose a model here."""
        names = CRITERIA if self.test is None else (*CRITERIA, "mspe")
        undefined = set()
        if self.design.engine.full.sse == 0:
            undefined.add("cp")
        if self.fits[0].n_coefficients > self.design.engine.criteria.most_coefficients("aicc"):
            undefined.add("aicc")
        return tuple(name for name in names if name not in undefined)

    def better_than(self, fit: Fit) -> Fit | None:
        """The best model of the same size as `fit`, or None if `fit` is as good."""
        for rival in self.fits:
            if len(rival.terms) == len(fit.terms):
                return rival if rival.sse < fit.sse * _CLEARLY_LOWER else None
        return None

    @cached_property
    def _press(self) -> np.ndarray:
        # A Fit keeps its residuals once it has them. New fits let that memory go at once.
        engine = self.design.engine
        with one_thread():
            return np.array([engine.fit(fit.terms).press for fit in counted(self.fits, "models")])

    def _table(self, with_press: bool) -> pd.DataFrame:
        terms = [self.design.names(fit.terms) for fit in self.fits]
        sizes = pd.Index([len(names) for names in terms], name="size")
        table = pd.DataFrame({"terms": terms, **self.scores}, index=sizes, copy=True)
        if with_press:
            table.insert(list(table.columns).index("bic") + 1, "press", self._press.copy())
        return table

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        with_press = self.design.engine.n * len(self.fits) <= _MAX_PRESS_TO_PRINT
        table = self._table(with_press).drop(columns=["p", "sse"])
        lines = [
            f"{LABELS[name]} picks {self.best(name).formula}"
            for name in table.columns.drop(["terms", "r2"])
            if table[name].notna().any()
        ]
        if "cp" in self.criteria:
            lines.append(cp_note(self.design))
        if not with_press:
            lines.append("PRESS takes longer with this many rows. It is in .table.")
        return f"Best subsets for {self.design.response}", table, [*lines, *self.notes]


def _sse_and_counts(fits: Sequence[Fit]) -> tuple[np.ndarray, np.ndarray]:
    sse = np.array([fit.sse for fit in fits])
    n_coefficients = np.array([fit.n_coefficients for fit in fits])
    return sse, n_coefficients
