"""One fitted model."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.design.formula import as_names, quote
from teachsel.errors import InputError, listed
from teachsel.least_squares.criteria import LABELS, nested_f
from teachsel.least_squares.engine import Fit
from teachsel.linear.result import Result


def fit(formula: str, data: pd.DataFrame) -> "Model":
    """Fit a linear model by least squares.

    >>> import teachsel as ts
    >>> model = ts.fit("WP ~ RD + Playoffs + Champion", ts.load("baseball"))
    >>> round(model.r2, 4), round(model.aic, 2)
    (0.888, -5725.31)
    """
    design = Design(formula, data)
    return Model(design, design.engine.full)


@dataclass(frozen=True, eq=False, repr=False)
class Model(Result):
    """A fitted model. Criteria that an exact fit leaves undefined are NaN; `notes` says why.

    >>> import teachsel as ts
    >>> model = ts.fit("y ~ x1", ts.load("cement")).add("x2")
    >>> model.terms, model.coefficients["estimate"].round(3).tolist()
    (('x1', 'x2'), [52.577, 1.468, 0.662])
    """

    design: Design
    solution: Fit

    @property
    def formula(self) -> str:
        return self.design.formula.text(self.solution.terms)

    @property
    def terms(self) -> tuple[str, ...]:
        """The names of the terms, without the intercept."""
        return self.design.names(self.solution.terms)

    @property
    def data(self) -> pd.DataFrame:
        """The rows that the model was fitted to."""
        return self.design.data.copy()

    @property
    def n(self) -> int:
        return self.design.engine.n

    @property
    def p(self) -> int:
        """The number of coefficients with the intercept: the rank, if columns are dependent."""
        return self.solution.n_coefficients

    @property
    def sse(self) -> float:
        return self.solution.sse

    @property
    def sst(self) -> float:
        return self.design.engine.sst

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        return (self.sse / (self.n - self.p)) ** 0.5 if self.n > self.p else np.nan

    @property
    def r2(self) -> float:
        return self.solution.score("r2")

    @property
    def adj_r2(self) -> float:
        return self.solution.score("adj_r2")

    @property
    def aic(self) -> float:
        """As statsmodels counts it; `compare` offers R's conventions."""
        return self.solution.score("aic")

    @property
    def bic(self) -> float:
        return self.solution.score("bic")

    @property
    def f(self) -> float:
        """F for all the terms against the intercept alone."""
        return float(nested_f(self.sst, self.sse, self.p - 1, self.n - self.p)[0])

    @property
    def coefficients(self) -> pd.DataFrame:
        """Columns estimate, se, t and p. Those that a dependency leaves arbitrary are NaN."""
        columns = dict(zip(["estimate", "se", "t", "p"], self.solution.coefficients(), strict=True))
        return pd.DataFrame(columns, index=self.coefficient_names)

    @property
    def coefficient_names(self) -> list[str]:
        columns = self.design.engine.columns(self.solution.terms)
        return ["Intercept", *(self.design.column_names[column] for column in columns)]

    @property
    def fitted(self) -> pd.Series:
        values = self.solution.predict(self.design.engine.x)
        return pd.Series(values, self.design.rows, name=self.design.response)

    @property
    def residuals(self) -> pd.Series:
        return self.design.engine.y - self.fitted

    @property
    def dependencies(self) -> tuple[str, ...]:
        """Each exact dependency among the columns, as an equation."""
        return tuple(map(self.design.equation, self.solution.dependencies))

    @property
    def notes(self) -> tuple[str, ...]:
        """Rows and columns that were left out, and why any number is undefined."""
        return (*self.design.notes, *self.caveats)

    @property
    def caveats(self) -> tuple[str, ...]:
        if self.p == self.n:
            return (
                f"With only {self.n} rows, this many terms fit any response exactly, so the "
                "criteria and tests are undefined.",
            )
        caveats = []
        if self.dependencies:
            caveats.append(
                f"In every row {listed(self.dependencies, most=4)}, so the coefficients involved "
                "are undefined. Drop one term of each equation."
            )
        if self.sse == 0:
            caveats.append("The fit is exact, so AIC, BIC and the tests are undefined.")
        return tuple(caveats)

    def add(self, *terms: str) -> "Model":
        """This model with more terms: columns of the data, or pieces of formula like "a:b"."""
        data = self.design.data
        columns = set(map(str, data.columns))
        codes = [quote(term) if term in columns else term for term in as_names(terms)]
        design = Design(" + ".join([self.formula, *codes]), data, self.design.notes)
        return Model(design, design.engine.full)

    def drop(self, *terms: str) -> "Model":
        """This model without some terms, on the same rows."""
        design, engine = self.design, self.design.engine
        leaving = set(design.formula.find(terms))
        if absent := leaving - set(self.solution.terms):
            raise InputError(f"Can't drop {listed(design.names(absent))}: not in {self.formula}.")
        staying = set(self.solution.terms) - leaving
        for term in staying:
            if needed := engine.margins[term] & leaving:
                raise InputError(
                    f"{listed(design.names(needed))} must stay while {engine.names[term]} does. "
                    "Drop the interaction first."
                )
        return Model(design, engine.fit(staying))

    def cp(self, full: "Model") -> float:
        """Mallows' Cp, with the error variance of `full`."""
        require_full(full, self)
        criteria = replace(self.design.engine.criteria, full_variance=full.solution.variance)
        criteria.require_cp()
        return float(criteria.value("cp", self.sse, self.p))

    def predict(self, data: pd.DataFrame) -> pd.Series:
        """A prediction for each row; NaN where a predictor is missing."""
        new = self.design.encode(data, self.solution.terms)
        values = np.full(len(data), np.nan)
        values[new.kept] = new.predict(self.solution)
        return pd.Series(values, data.index, name=self.design.response)

    def mspe(self, test: pd.DataFrame) -> float:
        """The mean squared prediction error on the complete rows of `test`."""
        return self.design.encode(test, self.solution.terms, response=True).mspe(self.solution)

    def to_statsmodels(self) -> Any:
        """The same model as a statsmodels result, for `.summary()` and diagnostics."""
        if self.dependencies:
            raise InputError(f"statsmodels would print arbitrary coefficients. {self.caveats[0]}")
        from statsmodels.regression.linear_model import OLS

        design, engine = self.design, self.design.engine
        x = np.column_stack([np.ones(self.n), engine.x[:, self.solution.basis]])
        ols = OLS(
            pd.Series(engine.y, design.rows, name=design.response),
            pd.DataFrame(x, design.rows, self.coefficient_names),
            hasconst=True,
        )
        # Left to itself, statsmodels takes badly scaled columns for dependent ones.
        ols.df_model, ols.df_resid = self.p - 1, self.n - self.p
        return ols.fit(method="qr")

    if not TYPE_CHECKING:  # or mypy would accept any name

        def __getattr__(self, name: str) -> Any:
            raise AttributeError(
                f"A model has no {name!r}. Display the model for its summary; statsmodels' names, "
                "such as summary() and params, are on model.to_statsmodels()."
            )

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        scores = [
            f"{LABELS[name]} {digits.score(name, self.solution.score(name))}"
            for name in ("r2", "adj_r2", "aic", "bic")
        ]
        spread = f"n {self.n:,}; sigma {digits.number(self.sigma)}; F {digits.number(self.f)}"
        return self.formula, self.coefficients, [spread, "; ".join(scores), *self.notes]


def require_comparable(*models: Model) -> None:
    """Criteria and F-tests mean something only for one response on one set of rows."""
    for model in models:
        if not isinstance(model, Model):
            raise InputError(f"Expected a model from ts.fit(...), not {type(model).__name__}.")
    first = models[0].design
    for other in (model.design for model in models if model.design is not first):
        same_rows = other.rows.equals(first.rows)
        if same_rows and np.array_equal(other.engine.y, first.engine.y):
            continue
        if other.response != first.response:
            raise InputError(
                f"Can't compare models of different responses, {first.response} and "
                f"{other.response}: their errors are on different scales."
            )
        if other.engine.n == first.engine.n and other.notes == first.notes:
            raise InputError(
                f"Can't compare these models: their tables hold different rows, another order of "
                f"rows or other values of {first.response}. Fit them to the same table."
            )
        cause = "".join(f"{note} " for note in dict.fromkeys(first.notes + other.notes))
        raise InputError(
            f"Can't compare models fitted on different rows ({first.engine.n:,} and "
            f"{other.engine.n:,}). {cause}"
            "Fit the largest model, then get the others from it with .drop(...)."
        )


def require_full(full: Model, *models: Model) -> None:
    """Cp trusts the error variance of `full`, which a smaller model would overstate."""
    require_comparable(*models, full)
    largest = max(models, key=lambda model: model.p)
    if full.p < largest.p:
        raise InputError(
            f"Cp measures a model against the full one, but {full.formula} is smaller than "
            f"{largest.formula}. Give the largest model as full, as in small.cp(full)."
        )
