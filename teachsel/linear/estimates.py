"""One fitted model's numbers, under their names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.least_squares.criteria import LABELS, nested_f
from teachsel.least_squares.fit import Fit
from teachsel.linear.caveats import coefficient_caveats, row_caveats
from teachsel.linear.result import Plottable


@dataclass(frozen=True, eq=False, repr=False)
class Estimates(Plottable):
    """The attributes of a `Model`, whose docstring describes them."""

    _picture = "residuals"

    design: Design
    solution: Fit

    # What was fitted

    @property
    def formula(self) -> str:
        return self.design.formula.text(self.solution.terms)

    @property
    def terms(self) -> tuple[str, ...]:
        return self.design.names(self.solution.terms)

    @property
    def data(self) -> pd.DataFrame:
        return self.design.data.copy()

    @property
    def n(self) -> int:
        return self.design.engine.n

    @property
    def p(self) -> int:
        return self.solution.n_coefficients

    @property
    def dependencies(self) -> tuple[str, ...]:
        return tuple(map(self.design.equation, self.solution.dependencies))

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.design.notes, *self.caveats, *row_caveats(self.design, self.solution))

    @property
    def caveats(self) -> tuple[str, ...]:
        """Those of the `notes` that say why coefficients or tests are undefined."""
        return tuple(coefficient_caveats(self.design, self.solution))

    # How well it fits

    @property
    def sse(self) -> float:
        return self.solution.sse

    @property
    def sst(self) -> float:
        return self.design.engine.sst

    @property
    def sigma(self) -> float:
        if self.n == self.p:
            return np.nan
        return float(np.sqrt(self.sse / (self.n - self.p)))

    @property
    def f(self) -> float:
        f, _ = nested_f(self.sst, self.sse, self.p - 1, self.n - self.p)
        return float(f)

    @property
    def r2(self) -> float:
        return self.solution.score("r2")

    @property
    def adj_r2(self) -> float:
        return self.solution.score("adj_r2")

    @property
    def aic(self) -> float:
        return self.solution.score("aic")

    @property
    def aicc(self) -> float:
        return self.solution.score("aicc")

    @property
    def bic(self) -> float:
        return self.solution.score("bic")

    @property
    def press(self) -> float:
        return self.solution.press

    # Coefficients

    @property
    def coefficient_names(self) -> list[str]:
        """The intercept, then a name for each column of each term."""
        columns = self.design.engine.columns(self.solution.terms)
        return ["Intercept", *(self.design.column_names[column] for column in columns)]

    @property
    def coefficients(self) -> pd.DataFrame:
        estimates, ses, t, p_values = self.solution.coefficients()
        columns = {"estimate": estimates, "se": ses, "t": t, "p": p_values}
        return pd.DataFrame(columns, index=self.coefficient_names)

    # Rows

    @property
    def fitted(self) -> pd.Series:
        values = self.solution.predict(self.design.engine.x)
        return pd.Series(values, self.design.rows, name=self.design.response)

    @property
    def residuals(self) -> pd.Series:
        return self.design.engine.y - self.fitted

    @property
    def influence(self) -> pd.DataFrame:
        influence = self.solution.influence
        columns = {
            "leverage": influence.leverage,
            "standardized": influence.standardized,
            "studentized": influence.studentized,
            "cooks_d": influence.cooks_distance,
        }
        return pd.DataFrame(columns, index=self.design.rows, copy=True)

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        scores = [
            f"{LABELS[name]} {digits.score(name, self.solution.score(name))}"
            for name in ("r2", "adj_r2", "aic", "bic")
        ]
        spread = f"n {self.n:,}; sigma {digits.number(self.sigma)}; F {digits.number(self.f)}"
        return self.formula, self.coefficients, [spread, "; ".join(scores), *self.notes]
