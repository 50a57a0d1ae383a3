"""Variance inflation: how well the other predictors already tell each one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from teachsel.errors import InputError
from teachsel.least_squares.engine import ROUND_OFF, Fit
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable


def vif(model: Model) -> pd.DataFrame:
    """Each term's variance inflation factor; infinite in an exact dependency.

    For a term of several `df`, `vif` is Fox and Monette's generalised VIF, and `adjusted`,
    vif ** (1 / df), is the one to hold against a threshold such as 5.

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
    """The VIFs with what lies behind them: correlations, auxiliary regressions and a picture.

    >>> import teachsel as ts
    >>> found = ts.inflation(ts.fit("y ~ .", ts.load("cement")))
    >>> round(found.auxiliary("x4").r2, 4), round(float(found.correlations.loc["x2", "x4"]), 3)
    (0.9965, -0.973)
    """
    if not isinstance(model, Model):
        raise InputError("VIFs belong to a fitted model, as in ts.vif(ts.fit(formula, data)).")
    return Inflation(model)


def generalised_vifs(fit: Fit) -> np.ndarray:
    """det(the term's block of X'X) * det(its block of the inverse), for each of the fit's terms."""
    engine = fit.engine
    owner, columns = engine.term_of_column[fit.basis], engine.r[:, fit.basis]
    values = np.full(len(engine.terms), np.inf)
    values[owner] = (columns**2).sum(axis=0) * (fit.inverse**2).sum(axis=1)  # right for 1 df
    for term in np.flatnonzero(np.bincount(owner) > 1):
        own, inverse = columns[:, owner == term], fit.inverse[owner == term].T
        diagonals = [np.diagonal(np.linalg.qr(block, mode="r")) for block in (own, inverse)]
        with np.errstate(over="ignore"):
            values[term] = np.prod(diagonals[0] * diagonals[1]) ** 2
    return np.where(fit.aliased, np.inf, np.maximum(values, 1))[list(fit.terms)]


def term_correlations(fit: Fit) -> np.ndarray:
    """Correlations between the fit's terms; NaN for a constant."""
    engine, terms = fit.engine, list(fit.terms)
    first = engine.r[:, np.searchsorted(engine.term_of_column, terms)]
    lengths = np.linalg.norm(first, axis=0)
    first = first / np.where(lengths > ROUND_OFF, lengths, np.nan)
    matrix = first.T @ first
    wide = {
        i: np.linalg.qr(engine.r[:, engine.fit([term]).basis]).Q
        for i, term in enumerate(terms)
        if engine.widths[term] > 1
    }
    for i, span in wide.items():
        matrix[i] = matrix[:, i] = np.linalg.norm(span.T @ first, axis=0)
    for i, j in combinations_with_replacement(wide, 2):
        matrix[i, j] = matrix[j, i] = np.linalg.svdvals(wide[i].T @ wide[j]).max(initial=0)
    return matrix.clip(-1, 1)


@dataclass(frozen=True)
class Auxiliary:
    """One term regressed on the model's other terms."""

    term: str
    df: int
    r2: float  # for several df, 1 - 1 / adjusted VIF
    widening: float  # of its confidence interval, against uncorrelated predictors
    slopes: dict[str, float]  # on the other columns, for a term of 1 df
    intercept: float


@dataclass(frozen=True, eq=False, repr=False)
class Inflation(Plottable):
    """A model's VIFs, correlations and auxiliary regressions."""

    _picture = "vif"

    model: Model

    @cached_property
    def values(self) -> dict[str, np.ndarray]:
        fit = self.model.solution
        vifs, df = generalised_vifs(fit), fit.engine.widths[list(fit.terms)]
        return {"vif": vifs, "df": df, "adjusted": vifs ** (1 / df)}

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, index=pd.Index(self.model.terms, name="term"), copy=True)

    @property
    def correlations(self) -> pd.DataFrame:
        """Between terms. Where one has several df, it is the largest canonical correlation."""
        names = list(self.model.terms)
        return pd.DataFrame(term_correlations(self.model.solution), names, names)

    def auxiliary(self, term: str) -> Auxiliary:
        design, engine = self.model.design, self.model.design.engine
        others = self.model.solution.toggle(position := design.formula.find(str(term))[0])
        if position in others.terms:
            raise InputError(f"{term} is not in {self.model.formula}.")
        at = self.model.solution.terms.index(position)
        adjusted, df = float(self.values["adjusted"][at]), int(self.values["df"][at])
        slopes, intercept = {}, np.nan
        if df == 1:
            (column,) = engine.groups[position]
            weights = others.regress([column])[0][:, 0]
            weights = weights * engine.scales[column] / engine.scales[others.basis]
            names = [design.column_names[j] for j in others.basis]
            slopes = dict(zip(names, weights.tolist(), strict=True))
            intercept = float(engine.means[column] - weights @ engine.means[others.basis])
        name = engine.names[position]
        return Auxiliary(name, df, 1 - 1 / adjusted, adjusted**0.5, slopes, intercept)

    def _summary(self) -> tuple[str, pd.DataFrame, tuple[str, ...]]:
        return f"VIFs of {self.model.formula}", self.table, self.model.notes
