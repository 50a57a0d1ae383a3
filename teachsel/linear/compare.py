"""Models side by side: the table of criteria, and the nested F-test."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from teachsel.errors import InputError
from teachsel.least_squares.criteria import CONVENTIONS, IN_SAMPLE, nested_f
from teachsel.least_squares.engine import LeastSquares
from teachsel.linear.model import Model, require_comparable, require_full
from teachsel.linear.result import Result
from teachsel.options import check_choice


def compare(
    *models: Model,
    full: Model | None = None,
    test: pd.DataFrame | None = None,
    convention: str = "statsmodels",
) -> pd.DataFrame:
    """The criteria of several models, one row each, with Akaike weights.

    Cp takes its error variance from `full`: by default, the model with all their terms.
    `test` adds MSPE. `convention` picks whose AIC and BIC: "statsmodels", "R" or "step".

    >>> import teachsel as ts
    >>> full = ts.fit("y ~ .", ts.load("cement"))
    >>> table = ts.compare(full.drop("x3", "x4"), full, convention="step")
    >>> table[["cp", "aic", "weight"]].round(2)  # doctest: +NORMALIZE_WHITESPACE
                             cp    aic  weight
    model
    y ~ x1 + x2            2.68  25.42    0.68
    y ~ x1 + x2 + x3 + x4  5.00  26.94    0.32
    """
    if not models:
        raise InputError("Give compare the models to compare: ts.compare(first, second).")
    check_choice("convention", convention, CONVENTIONS)
    require_comparable(*models)
    if full is not None:
        require_full(full, *models)
    variance = (_together(*models).full if full is None else full.solution).variance
    criteria = models[0].design.engine.criteria
    criteria = replace(criteria, full_variance=variance, convention=convention)

    sse, p = np.array([model.sse for model in models]), np.array([model.p for model in models])
    table = pd.DataFrame(
        {"p": p, "sse": sse, **{name: criteria.value(name, sse, p) for name in IN_SAMPLE}},
        index=pd.Index([model.formula for model in models], name="model"),
    )
    table["delta_aic"] = table["aic"] - table["aic"].min()
    likelihood = np.exp(-table["delta_aic"] / 2)
    table["weight"] = likelihood / likelihood.sum()
    if test is not None:
        encoded = [m.design.encode(test, m.solution.terms, response=True) for m in models]
        complete = test[np.all([rows.kept for rows in encoded], axis=0)]
        table["mspe"] = [model.mspe(complete) for model in models]
    return table


@dataclass(frozen=True, repr=False)
class FTest(Result):
    """A nested F-test: `f` on `df` and `df_residual` degrees of freedom, and its `p`."""

    small: str
    large: str
    f: float
    df: int
    df_residual: int
    p: float

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        row = {name: getattr(self, name) for name in ("f", "df", "df_residual", "p")}
        return f"{self.small}  against  {self.large}", pd.DataFrame(row, index=[""]), []


def f_test(first: Model, second: Model) -> FTest:
    """Test whether the larger of two nested models fits better than chance would have it.

    >>> import teachsel as ts
    >>> full = ts.fit("y ~ .", ts.load("cement"))
    >>> test = ts.f_test(full.drop("x3", "x4"), full)
    >>> round(test.f, 4), test.df, round(test.p, 4)
    (0.8391, 2, 0.4668)
    """
    require_comparable(first, second)
    small, large = sorted([first, second], key=lambda model: model.p)
    if _together(large, small).full.n_coefficients > large.p:
        raise InputError(
            f"{small.formula} is not nested in {large.formula}: it has something that the other "
            "lacks. Use ts.compare, since AIC and BIC don't need nesting."
        )
    if small.p == large.p:
        raise InputError("These are the same model, so there is nothing to test.")
    if large.sse == 0:
        raise InputError(f"{large.formula} fits exactly, so there is no error to test against.")
    df, df_residual = large.p - small.p, large.n - large.p
    f, p = nested_f(small.sse, large.sse, df, df_residual)
    return FTest(small.formula, large.formula, float(f), df, df_residual, float(p))


def _together(*models: Model) -> LeastSquares:
    """The models' columns side by side. Judging by numbers sees that RD is nested in R + RA."""
    columns: dict[bytes, np.ndarray] = {}
    for model in models:
        for j in model.solution.basis:
            column = model.design.engine.x[:, j]
            columns.setdefault(column.tobytes(), column)
    y = models[0].design.engine.y
    return LeastSquares(np.array(list(columns.values())).reshape(-1, len(y)).T, y)
