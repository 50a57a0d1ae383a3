"""Variance inflation: how well the other predictors explain each one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from teachsel.errors import InputError
from teachsel.least_squares.fit import Fit
from teachsel.least_squares.qr import ROUND_OFF, triangle
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable


def vif(model: Model) -> pd.DataFrame:
    """Each term's variance inflation factor (VIF).

    Parameters
    ----------
    model : Model
        A fitted model.

    Returns
    -------
    DataFrame
        By term: `vif`, `df` and `adjusted`. For a term of several `df`, `vif` is Fox and Monette's
        generalised VIF; compare `adjusted`, vif ** (1 / df), with a threshold such as 5. A term in
        an exact dependency has an infinite VIF.

    Examples
    --------
    >>> import teachsel as ts
    >>> model = ts.fit("y ~ x1 + x2 + x4", ts.load("cement"))
    >>> ts.vif(model).round(2)  # doctest: +NORMALIZE_WHITESPACE
            vif  df  adjusted
    term
    x1     1.07   1      1.07
    x2    18.78   1     18.78
    x4    18.94   1     18.94
    """
    return inflation(model).table


def inflation(model: Model) -> "Inflation":
    """The VIFs and their causes: correlations, auxiliary regressions and a picture.

    Parameters
    ----------
    model : Model
        A fitted model.

    Returns
    -------
    Inflation
        With `table`, `correlations`, `auxiliary(term)` and `plot()`.

    Examples
    --------
    >>> import teachsel as ts
    >>> found = ts.inflation(ts.fit("y ~ .", ts.load("cement")))
    >>> round(float(found.correlations.loc["x2", "x4"]), 3)
    -0.973
    """
    if not isinstance(model, Model):
        raise InputError("VIFs belong to a fitted model, as in ts.vif(ts.fit(formula, data)).")
    return Inflation(model)


def generalised_vifs(fit: Fit) -> np.ndarray:
    """det(the term's block of X'X) × det(its block of (X'X)⁻¹), for each of the fit's terms."""
    engine = fit.engine
    term_of_column = engine.term_of_column[fit.basis]
    columns = engine.r[:, fit.basis]
    vifs = np.full(len(engine.terms), np.inf)
    # For a term of one column, each block is a single number on the diagonal.
    vifs[term_of_column] = (columns**2).sum(axis=0) * (fit.inverse**2).sum(axis=1)
    for term in np.flatnonzero(np.bincount(term_of_column) > 1):
        in_term = term_of_column == term
        # det(A'A) is the squared product of the diagonal of A's triangle.
        diagonal = triangle(columns[:, in_term]).diagonal()
        inverse_diagonal = triangle(fit.inverse[in_term].T).diagonal()
        with np.errstate(over="ignore"):
            vifs[term] = np.prod(diagonal * inverse_diagonal) ** 2
    vifs[fit.aliased] = np.inf
    return np.maximum(vifs[list(fit.terms)], 1)  # Round-off can leave a VIF just below 1.


def term_correlations(fit: Fit) -> np.ndarray:
    """Correlations between the fit's terms; NaN for a constant."""
    engine = fit.engine
    first_columns = engine.r[:, engine.first_columns[list(fit.terms)]]
    lengths = np.linalg.norm(first_columns, axis=0)
    unit_columns = first_columns / np.where(lengths > ROUND_OFF, lengths, np.nan)
    correlations = unit_columns.T @ unit_columns

    # A term of several columns takes the largest correlation that any sum of them can have.
    orthonormal = {}
    for i, term in enumerate(fit.terms):
        if engine.widths[term] > 1:
            orthonormal[i] = engine.fit([term]).q()
            correlations[i, :] = np.linalg.norm(orthonormal[i].T @ unit_columns, axis=0)
            correlations[:, i] = correlations[i, :]
    for i, j in combinations_with_replacement(orthonormal, 2):
        canonical = np.linalg.svdvals(orthonormal[i].T @ orthonormal[j])
        correlations[i, j] = correlations[j, i] = canonical.max(initial=0)
    return correlations.clip(-1, 1)


@dataclass(frozen=True)
class Auxiliary:
    """One term regressed on the model's other terms.

    Attributes
    ----------
    term : str
        The term's name.
    df : int
        Its number of columns.
    r2 : float
        The R² of this regression. For several `df`, 1 − 1 / adjusted VIF.
    widening : float
        How many times wider its confidence interval is than with uncorrelated predictors.
    slopes : dict of str to float
        The slopes on the other columns. Empty for a term of several `df`.
    intercept : float
        The intercept. NaN for a term of several `df`.
    """

    term: str
    df: int
    r2: float
    widening: float
    slopes: dict[str, float]
    intercept: float


@dataclass(frozen=True, eq=False, repr=False)
class Inflation(Plottable):
    """A model's VIFs, correlations and auxiliary regressions.

    Attributes
    ----------
    model : Model
        The model.
    table : DataFrame
        The table that `ts.vif` gives.
    correlations : DataFrame
        Between terms. For a term of several df, it is the largest canonical correlation.
    """

    _picture = "vif"

    model: Model

    @cached_property
    def values(self) -> dict[str, np.ndarray]:
        """The table's columns, as arrays."""
        fit = self.model.solution
        vifs = generalised_vifs(fit)
        df = fit.engine.widths[list(fit.terms)]
        return {"vif": vifs, "df": df, "adjusted": vifs ** (1 / df)}

    @property
    def table(self) -> pd.DataFrame:
        """By term: vif, df and adjusted."""
        return pd.DataFrame(self.values, index=pd.Index(self.model.terms, name="term"), copy=True)

    @property
    def correlations(self) -> pd.DataFrame:
        """Between terms. For a term of several df, it is the largest canonical correlation."""
        names = list(self.model.terms)
        return pd.DataFrame(term_correlations(self.model.solution), names, names)

    def auxiliary(self, term: str) -> Auxiliary:
        """Regress one term on the others. Its VIF is 1 / (1 − R²) of this regression.

        Parameters
        ----------
        term : str
            One of the model's terms.

        Returns
        -------
        Auxiliary
            With `r2`, `slopes` and `intercept`.

        Examples
        --------
        >>> import teachsel as ts
        >>> found = ts.inflation(ts.fit("y ~ .", ts.load("cement")))
        >>> round(found.auxiliary("x4").r2, 4)
        0.9965
        """
        fit = self.model.solution
        (position,) = self.model.design.formula.find(str(term))
        if position not in fit.terms:
            raise InputError(f"{term} is not in {self.model.formula}.")
        row = fit.terms.index(position)
        adjusted = float(self.values["adjusted"][row])
        df = int(self.values["df"][row])
        slopes, intercept = self._regression_of(position) if df == 1 else ({}, np.nan)
        return Auxiliary(
            term=fit.engine.names[position],
            df=df,
            r2=1 - 1 / adjusted,
            widening=float(np.sqrt(adjusted)),
            slopes=slopes,
            intercept=intercept,
        )

    def _regression_of(self, term: int) -> tuple[dict[str, float], float]:
        """The slopes and intercept of a term of one column on the model's other columns."""
        design = self.model.design
        engine = design.engine
        others = self.model.solution.toggle(term)
        (column,) = engine.groups[term]
        slopes = others.slopes_of(column)
        intercept = engine.means[column] - slopes @ engine.means[others.basis]
        names = [design.column_names[other] for other in others.basis]
        return dict(zip(names, slopes.tolist(), strict=True)), float(intercept)

    def _summary(self) -> tuple[str, pd.DataFrame, tuple[str, ...]]:
        notes = (*self.model.design.notes, *self.model.caveats)
        return f"VIFs of {self.model.formula}", self.table, notes
