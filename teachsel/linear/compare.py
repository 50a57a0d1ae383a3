"""Models side by side: the table of criteria, and the nested F-test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from teachsel.errors import InputError
from teachsel.least_squares.criteria import CONVENTIONS, nested_f
from teachsel.linear.comparable import contains, union
from teachsel.linear.model import Model, require_comparable, require_full
from teachsel.linear.result import Result
from teachsel.options import check_choice


def compare(
    *models: Model,
    full: Model | None = None,
    test: pd.DataFrame | None = None,
    convention: Literal["statsmodels", "R", "step"] = "statsmodels",
) -> pd.DataFrame:
    """The criteria of several models, one row each.

    Parameters
    ----------
    *models : Model
        Models of one response, fitted to the same rows. They need not be nested.
    full : Model, optional
        The model that gives Cp its error variance. It must contain all the others. By default
        it is the model with all their terms.
    test : DataFrame, optional
        Rows that the models were not fitted to. Adds `mspe`, on those that every model can use.
    convention : {"statsmodels", "R", "step"}, default "statsmodels"
        Whose AIC and BIC to give. They differ by constants, so they rank the models alike.

    Returns
    -------
    DataFrame
        By model: `p`, `sse`, `r2`, `adj_r2`, `cp`, `aic`, `aicc`, `bic`, `press`, the distance
        `delta_aic` from the lowest AIC, and the Akaike `weight`. The heading names Cp's full model.

    Examples
    --------
    >>> import teachsel as ts
    >>> cement = ts.load("cement")
    >>> table = ts.compare(ts.fit("y ~ x1 + x2", cement), ts.fit("y ~ x1 + x4", cement))
    >>> table[["cp", "aic", "press", "weight"]].round(2)  # doctest: +NORMALIZE_WHITESPACE
    Full model for Cp: y ~ x1 + x2 + x4    cp    aic   press  weight
    model
    y ~ x1 + x2                          3.86  62.31   93.88    0.84
    y ~ x1 + x4                          7.03  65.63  121.22    0.16
    """
    if not models:
        raise InputError("Give compare the models to compare: ts.compare(first, second).")
    check_choice("convention", convention, CONVENTIONS)
    require_comparable(*models)
    if full is None:
        full_fit = union([model.solution for model in models])
        full_formula = _formula_with_all_terms(models)
    else:
        require_full(full, *models)
        full_fit = full.solution
        full_formula = full.formula
    criteria = models[0].design.engine.criteria
    criteria = replace(criteria, full_variance=full_fit.variance, convention=convention)

    sse = np.array([model.sse for model in models])
    n_coefficients = np.array([model.p for model in models])
    columns = {"p": n_coefficients, "sse": sse, **criteria.columns(sse, n_coefficients)}
    formulas = pd.Index([model.formula for model in models], name="model")
    table = pd.DataFrame(columns, index=formulas)
    table["press"] = [model.press for model in models]
    table["delta_aic"] = table["aic"] - table["aic"].min()
    likelihood = np.exp(-table["delta_aic"] / 2)
    table["weight"] = likelihood / likelihood.sum()
    if test is not None:
        shared_rows = _rows_complete_for_all(models, test)
        table["mspe"] = [model.mspe(shared_rows) for model in models]
    table.columns.name = f"Full model for Cp: {full_formula}"
    return table


def _formula_with_all_terms(models: Sequence[Model]) -> str:
    codes: dict[frozenset[str], str] = {}  # by parts, since a:b and b:a are one term
    for model in models:
        for position in model.solution.terms:
            term = model.design.formula.terms[position]
            codes.setdefault(term.parts, term.code)
    response = models[0].design.formula.response.code
    return f"{response} ~ {' + '.join(codes.values()) or '1'}"


def _rows_complete_for_all(models: Sequence[Model], test: pd.DataFrame) -> pd.DataFrame:
    encoded = [model.design.encode(test, model.solution.terms, response=True) for model in models]
    is_complete = np.all([rows.kept for rows in encoded], axis=0)
    return test[is_complete]


@dataclass(frozen=True, repr=False)
class FTest(Result):
    """The F-test of a model against a larger one that contains it.

    Attributes
    ----------
    small, large : str
        The two formulas.
    f : float
        The F statistic.
    df : int
        The number of extra coefficients in the larger model.
    df_residual : int
        The larger model's residual degrees of freedom.
    p : float
        The p-value. If it is small, the extra terms improve the fit by more than chance would.
    """

    small: str
    large: str
    f: float
    df: int
    df_residual: int
    p: float

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        row = {"f": self.f, "df": self.df, "df_residual": self.df_residual, "p": self.p}
        return f"{self.small}  against  {self.large}", pd.DataFrame(row, index=[""]), []


def f_test(first: Model, second: Model) -> FTest:
    """Test whether the larger of two nested models fits better than the smaller.

    Parameters
    ----------
    first, second : Model
        Models of one response on the same rows, in either order. One must contain the other.

    Returns
    -------
    FTest
        With `f`, `df`, `df_residual` and `p`.

    Examples
    --------
    >>> import teachsel as ts
    >>> full = ts.fit("y ~ .", ts.load("cement"))
    >>> test = ts.f_test(full.drop("x3", "x4"), full)
    >>> round(test.f, 4), test.df, round(test.p, 4)
    (0.8391, 2, 0.4668)
    """
    require_comparable(first, second)
    small, large = sorted([first, second], key=lambda model: model.p)
    if not contains(large.solution, small.solution):
        raise InputError(
            f"{small.formula} is not nested in {large.formula}: it has a term that the other "
            "lacks. Use ts.compare, since AIC and BIC can compare models that are not nested."
        )
    if small.p == large.p:
        raise InputError("These are the same model, so there is nothing to test.")
    if large.sse == 0:
        raise InputError(f"{large.formula} fits exactly, so there is no error to test against.")
    df = large.p - small.p
    df_residual = large.n - large.p
    f, p_value = nested_f(small.sse, large.sse, df, df_residual)
    return FTest(small.formula, large.formula, float(f), df, df_residual, float(p_value))
