"""One ridge or lasso model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.linear.result import Result
from teachsel.shrinkage.notes import notes_on_slopes
from teachsel.shrinkage.problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class ShrunkenModel(Result):
    """A ridge or lasso model at one penalty, from `path.best(...)` or `path.at(...)`.

    It has no standard errors and no p-values. The estimates are biased towards 0 on purpose, and
    the lasso chooses its columns from the same data, so the usual formulas would be wrong.

    Attributes
    ----------
    penalty : float
        The size of the penalty.
    terms : tuple of str
        The terms that have at least one slope that is not zero.
    coefficients : DataFrame
        By coefficient: `estimate` in the data's units, and `standardized`, the slope for one
        standard deviation of the column (the intercept is then the mean of the response).
    df : float
        The degrees of freedom without the intercept, as in the path's table.
    n : int
        The number of rows that the model was fitted to.
    sse : float
        The sum of squared residuals on those rows.
    fitted, residuals : Series
        One value for each of those rows.
    notes : tuple of str
        Rows and columns that were left out, and advice on reading the slopes.

    Examples
    --------
    >>> import teachsel as ts
    >>> model = ts.lasso("y ~ .", ts.load("cement")).at(2.0)
    >>> model.terms
    ('x1', 'x2', 'x4')
    """

    problem: Problem
    penalty: float
    slopes: np.ndarray  # of all the columns, in the data's units

    @property
    def design(self) -> Design:
        return self.problem.design

    @property
    def terms(self) -> tuple[str, ...]:
        return self.design.names(self._used_terms)

    @property
    def standardized_slopes(self) -> np.ndarray:
        return self.slopes * self.problem.standard_deviations

    @property
    def coefficients(self) -> pd.DataFrame:
        columns = {
            "estimate": [self.problem.intercepts(self.slopes), *self.slopes],
            "standardized": [self.design.engine.y.mean(), *self.standardized_slopes],
        }
        return pd.DataFrame(columns, index=["Intercept", *self.design.column_names])

    @property
    def df(self) -> float:
        df = self.problem.method.df
        return df(self.problem.correlations, self.slopes[None], np.array([self.penalty])).item()

    @property
    def n(self) -> int:
        return self.design.engine.n

    @property
    def sse(self) -> float:
        return float((self.residuals**2).sum())

    @property
    def fitted(self) -> pd.Series:
        values = self._predict(self.design.engine.x)
        return pd.Series(values, self.design.rows, name=self.design.response)

    @property
    def residuals(self) -> pd.Series:
        return self.design.engine.y - self.fitted

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.design.notes, *notes_on_slopes(self.problem))

    def predict(self, data: pd.DataFrame) -> pd.Series:
        """Predict the response of new rows.

        Parameters
        ----------
        data : DataFrame
            The new rows. They need only the columns that `terms` uses.

        Returns
        -------
        Series
            A prediction for each row; NaN where a predictor is missing.

        Examples
        --------
        >>> import teachsel as ts
        >>> cement = ts.load("cement")
        >>> ts.ridge("y ~ .", cement).at(0.1).predict(cement).round(1).tolist()[:2]
        [79.8, 74.3]
        """
        new = self.design.encode(data, self._used_terms)
        values = new.with_gaps(self._predict(new.x))
        return pd.Series(values, data.index, name=self.design.response)

    def mspe(self, test: pd.DataFrame) -> float:
        """The mean squared prediction error on new rows.

        Parameters
        ----------
        test : DataFrame
            The new rows, with the response. Incomplete rows are left out.

        Returns
        -------
        float

        Examples
        --------
        >>> import teachsel as ts
        >>> train, test = ts.split(ts.load("baseball"))
        >>> round(ts.lasso("WP ~ .", train).best("minimum").mspe(test), 4)
        0.0005
        """
        new = self.design.encode(test, self._used_terms, response=True)
        return float(np.mean((new.y - self._predict(new.x)) ** 2))

    @property
    def _used_terms(self) -> tuple[int, ...]:
        terms = self.design.engine.term_of_column[self.slopes != 0]
        return tuple(np.unique(terms).tolist())

    def _predict(self, x: np.ndarray) -> np.ndarray:
        # Centring first keeps the digits of a column whose mean is large.
        return self.design.engine.y.mean() + (x - self.problem.means) @ self.slopes

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        name = self.problem.method.name.capitalize()
        title = f"{name} model of {self.design.response}, penalty {digits.number(self.penalty)}"
        lines = [
            f"Slopes that are not zero: {np.count_nonzero(self.slopes)} of {len(self.slopes)}.",
            "There are no p-values, because the usual tests are not valid after shrinkage.",
        ]
        return title, self.coefficients, [*lines, *self.notes]
