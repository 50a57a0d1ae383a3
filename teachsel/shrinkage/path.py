"""The lasso and ridge regression: the slopes and the cross-validated error of every penalty."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable
from teachsel.options import check_choice
from teachsel.shrinkage.held_out import cross_validated
from teachsel.shrinkage.model import ShrunkenModel
from teachsel.shrinkage.notes import notes_on_folds, notes_on_slopes
from teachsel.shrinkage.penalties import LASSO, N_PENALTIES, RIDGE, Method
from teachsel.shrinkage.problem import Problem
from teachsel.threads import one_thread
from teachsel.validation.cross_validation import validate_model
from teachsel.validation.folds import Folds, FoldsOption, design_and_folds

MAX_PENALTIES = 1_000
RULES = ("minimum", "one_se")

Penalties = float | Sequence[float] | np.ndarray


def lasso(
    formula: str,
    data: pd.DataFrame,
    folds: FoldsOption = 10,
    seed: int = 0,
    repeats: int = 1,
    penalties: Penalties | None = None,
) -> "ShrinkagePath":
    """Fit the lasso at many penalties, and cross-validate each one.

    The lasso minimises SSE/(2n) + penalty × sum |b|, where b are the slopes of the columns
    standardized with divisor n. This is glmnet's objective. The intercept has no penalty. Each
    column is penalised separately, so the levels of a category can leave one at a time.

    Parameters
    ----------
    formula : str
        The response and the candidate terms. There may be more columns than rows.
    data : DataFrame
        The table.
    folds : int, str or sequence, default 10
        As in `cross_validate`. Each fold is standardized with its own training rows.
    seed : int, default 0
        Chooses the folds. The same seed gives the same folds as `cross_validate`.
    repeats : int, default 1
        The number of times to cross-validate, with new folds each time.
    penalties : sequence of float, optional
        The penalties to try. By default there are 100, equally spaced on a log scale. They go
        from the smallest penalty that makes every slope zero down to 0.0001 of it (0.01 of it if
        there are no more rows than columns).

    Returns
    -------
    ShrinkagePath

    Examples
    --------
    >>> import teachsel as ts
    >>> path = ts.lasso("WP ~ .", ts.load("baseball"))
    >>> path.best("one_se").terms
    ('RD', 'Playoffs')
    """
    design, partitions = design_and_folds(formula, data, folds, seed, repeats)
    return fit_path(LASSO, design, partitions, penalties)


def ridge(
    formula: str,
    data: pd.DataFrame,
    folds: FoldsOption = 10,
    seed: int = 0,
    repeats: int = 1,
    penalties: Penalties | None = None,
) -> "ShrinkagePath":
    """Fit ridge regression at many penalties, and cross-validate each one.

    Ridge minimises SSE/(2n) + penalty × sum b²/2, where b are the slopes of the columns
    standardized with divisor n. The intercept has no penalty. scikit-learn's `alpha` is
    n × penalty, and glmnet's `lambda` is penalty × the standard deviation of y (with divisor n).

    Parameters
    ----------
    formula, data, folds, seed, repeats
        As in `lasso`.
    penalties : sequence of float, optional
        The penalties to try. By default there are 100, equally spaced on a log scale from 1,000
        down to 0.0001.

    Returns
    -------
    ShrinkagePath

    Examples
    --------
    >>> import teachsel as ts
    >>> path = ts.ridge("y ~ .", ts.load("cement"), penalties=[1, 0.1, 0.01])
    >>> path.table["df"].round(2).tolist()
    [1.46, 2.56, 3.08]
    """
    design, partitions = design_and_folds(formula, data, folds, seed, repeats)
    return fit_path(RIDGE, design, partitions, penalties)


def fit_path(
    method: Method, design: Design, partitions: list[Folds], penalties: Penalties | None = None
) -> "ShrinkagePath":
    """Solve every penalty on all rows, and cross-validate it on each partition."""
    with one_thread():
        problem = Problem(design, method)
        if penalties is None:
            grid = method.default_penalties(problem.moments, N_PENALTIES)[0]
        else:
            grid = _checked(penalties)
        slopes = problem.slopes(grid)
        if grid.min() == 0:  # That is least squares, which refuses a fold that it can't predict.
            validate_model(Model(design, design.engine.full), partitions)
        errors = [cross_validated(problem, partition, grid) for partition in partitions]
    # Repeats reuse the same rows, so they don't make the standard error smaller.
    mspe, se = np.mean(errors, axis=0)
    return ShrinkagePath(problem, grid, slopes, mspe, se, partitions[0])


def _checked(penalties: Penalties) -> np.ndarray:
    """The user's penalties, largest first."""
    values = np.atleast_1d(np.asarray(penalties, dtype=object))
    if not 1 <= len(values) <= MAX_PENALTIES:
        raise InputError(f"penalties must be a list of 1 to {MAX_PENALTIES:,} numbers.")
    for value in values:
        check_penalty(value)
    return np.unique(values.astype(float))[::-1]


def check_penalty(value: object) -> None:
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 <= float(value) < np.inf):
        raise InputError(f"A penalty must be a number that is 0 or more, not {value!r}.")


@dataclass(frozen=True, eq=False, repr=False)
class ShrinkagePath(Plottable):
    """The lasso or ridge at every penalty, from `lasso` or `ridge`.

    Attributes
    ----------
    table : DataFrame
        By penalty, largest first: `df`, the cross-validated `mspe` and its standard error `se`.
        For the lasso, `df` is the number of slopes that are not zero. For ridge it is the
        effective number of slopes, the trace of the hat matrix. It never counts the intercept.
    coefficients : DataFrame
        By penalty: the intercept and each slope in the data's units, fitted to all rows.
    standardized : DataFrame
        By penalty: each slope for one standard deviation of its column.
    notes : tuple of str
        Rows and columns that were left out, and advice on reading the result.

    Examples
    --------
    >>> import teachsel as ts
    >>> path = ts.lasso("y ~ .", ts.load("cement"), penalties=[20, 2, 0.02])
    >>> path.table["df"].tolist()
    [0, 3, 3]
    """

    _picture = "shrinkage"

    problem: Problem
    penalties: np.ndarray  # largest first
    slopes: np.ndarray  # penalties x columns, in the data's units
    mspe: np.ndarray
    se: np.ndarray
    folds: Folds  # of the first repeat

    @property
    def scheme(self) -> str:
        return self.folds.scheme

    @property
    def table(self) -> pd.DataFrame:
        with one_thread():
            df = self.problem.method.df(self.problem.correlations, self.slopes, self.penalties)
        return pd.DataFrame({"df": df, "mspe": self.mspe, "se": self.se}, self._index)

    @property
    def coefficients(self) -> pd.DataFrame:
        values = np.column_stack([self.problem.intercepts(self.slopes), self.slopes])
        return pd.DataFrame(values, self._index, ["Intercept", *self.problem.design.column_names])

    @property
    def standardized(self) -> pd.DataFrame:
        values = self.slopes * self.problem.standard_deviations
        return pd.DataFrame(values, self._index, self.problem.design.column_names)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        design = self.problem.design
        with one_thread():
            notes = [*notes_on_slopes(self.problem), *notes_on_folds(design, self.folds)]
        last = len(self.penalties) - 1
        if last > 0 and self.position("minimum") == last and self.penalties[last] > 0:
            notes.append("The smallest penalty has the lowest error. A smaller one may be better.")
        return (*design.notes, *notes)

    def best(self, rule: str = "minimum") -> ShrunkenModel:
        """The model at the penalty that cross-validation chooses, fitted to all rows.

        Parameters
        ----------
        rule : {"minimum", "one_se"}, default "minimum"
            "minimum" is the penalty with the lowest error. "one_se" is the largest penalty whose
            error is within one standard error of the lowest.

        Returns
        -------
        ShrunkenModel

        Examples
        --------
        >>> import teachsel as ts
        >>> path = ts.lasso("WP ~ .", ts.load("baseball"))
        >>> path.best("one_se").penalty > path.best("minimum").penalty
        True
        """
        return self.model(self.position(rule))

    def at(self, penalty: float) -> ShrunkenModel:
        """The model at any penalty, fitted to all rows. It is exact, not interpolated.

        Parameters
        ----------
        penalty : float
            0 or more. It need not be in the table. 0 gives least squares.

        Returns
        -------
        ShrunkenModel

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.lasso("y ~ .", ts.load("cement")).at(100).terms
        ()
        """
        check_penalty(penalty)
        with one_thread():
            slopes = self.problem.slopes(np.array([float(penalty)]))
        return ShrunkenModel(self.problem, float(penalty), slopes[0])

    def model(self, position: int) -> ShrunkenModel:
        """The model in one row of the table."""
        return ShrunkenModel(self.problem, float(self.penalties[position]), self.slopes[position])

    def position(self, rule: str) -> int:
        """The row of the table that a rule chooses."""
        check_choice("rule", rule, RULES)
        lowest = int(self.mspe.argmin())
        if rule == "minimum":
            return lowest
        limit = self.mspe[lowest] + np.nan_to_num(self.se[lowest])
        return int(np.argmax(self.mspe <= limit))

    @property
    def _index(self) -> pd.Index:
        return pd.Index(self.penalties, name="penalty", copy=True)

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        name = self.problem.method.name.capitalize()
        title = f"{name} path of {self.problem.design.response}. {self.scheme} validation"
        chosen = self.table.iloc[[self.position(rule) for rule in RULES]].reset_index()
        chosen.index = list(RULES)
        lines = [
            f".table has all the penalties ({len(self.penalties)}). "
            '.best("minimum") and .best("one_se") give these two models.'
        ]
        return title, chosen, [*lines, *self.notes]
