"""The criteria and the nested F-test, as functions of SSE and the number of coefficients p."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from teachsel.errors import InputError

LABELS = {
    "r2": "R²",
    "adj_r2": "Adjusted R²",
    "cp": "Cp",
    "aic": "AIC",
    "aicc": "AICc",
    "bic": "BIC",
    "press": "PRESS",
    "mspe": "MSPE",
}
PENALISED = ("adj_r2", "cp", "aic", "bic")
IN_SAMPLE = ("r2", *PENALISED)
HIGHER_IS_BETTER = ("r2", "adj_r2")
CONVENTIONS = ("statsmodels", "R", "step")

Numbers = Any  # a number or an array of them


@dataclass(frozen=True)
class Criteria:
    """Scores models of one response on one set of rows. Undefined scores are NaN."""

    n: int
    sst: float
    full_variance: float = np.nan  # SSE / (n - p) of the full model; only Cp needs it
    convention: str = "statsmodels"

    def value(self, name: str, sse: Numbers, p: Numbers) -> Numbers:
        n = self.n
        if name == "r2":
            return 1 - sse / self.sst
        if name == "adj_r2":
            return 1 - (sse / _positive(n - p)) / (self.sst / (n - 1))
        if name == "cp":
            return sse / self.full_variance + 2 * p - n
        misfit = n * np.log(_positive(sse) / n)
        if self.convention != "step":
            misfit = misfit + n * (np.log(2 * np.pi) + 1)  # now it is -2 log L
        return misfit + self._penalty(name, p)

    def loss(self, name: str, sse: Numbers, p: Numbers) -> Numbers:
        """For ranking: lower is better, and nothing is NaN.

        A model too large for the criterion comes last; any other exact fit comes first.
        """
        value = self.value(name, sse, p) * (-1 if name in HIGHER_IS_BETTER else 1)
        too_large = p > self.most_coefficients(name)
        return np.where(too_large, np.inf, np.where(sse == 0, -np.inf, value))

    def most_coefficients(self, name: str) -> int:
        """The largest p at which the criterion is defined."""
        return self.n - 3 if name == "aicc" else self.n - 1

    def sse_to_tie(self, name: str, sse: Numbers, p: Numbers, other_p: Numbers) -> Numbers:
        """The SSE at which a model with `other_p` coefficients scores the same as this one."""
        if name == "adj_r2":
            return sse * (self.n - other_p) / (self.n - p)
        if name == "cp":
            return sse + 2 * (p - other_p) * self.full_variance
        saving = self._penalty(name, p) - self._penalty(name, other_p)
        if name == "aicc":  # A model too large for AICc loses to every other, whatever its SSE.
            most = self.most_coefficients(name)
            with np.errstate(invalid="ignore"):
                tie = np.where(p > most, np.inf, sse * np.exp(saving / self.n))
            return np.where(other_p > most, 0.0, tie)
        return sse * np.exp(saving / self.n)

    def require_cp(self) -> None:
        if np.isnan(self.full_variance):
            raise InputError(
                "Cp needs the error variance of the full model, but that model fits all "
                f"{self.n:,} rows exactly. Offer fewer terms, or use AIC or BIC."
            )

    def _penalty(self, name: str, p: Numbers) -> Numbers:
        k = p + 1  # the coefficients and sigma
        counted = k if self.convention == "R" else p
        if name == "bic":
            return np.log(self.n) * counted
        if name == "aicc":
            return 2 * counted + 2 * k * (k + 1) / _positive(self.n - k - 1)
        return 2 * counted


def _positive(numbers: Numbers) -> Numbers:
    return np.where(numbers > 0, numbers, np.nan)


def nested_f(
    sse_small: Numbers, sse_large: Numbers, df: Numbers, df_residual: Numbers
) -> tuple[Numbers, Numbers]:
    """F and its p-value for `df` extra coefficients."""
    gain = np.maximum(sse_small - sse_large, 0) / _positive(df)
    f = gain / (_positive(sse_large) / _positive(df_residual))
    return f, special.fdtrc(df, df_residual, f)


def log_p_value(f: Numbers, df: Numbers, df_residual: Numbers, p_value: Numbers) -> Numbers:
    """log(p), which still ranks strong terms after p itself has underflowed to 0."""
    with np.errstate(all="ignore"):
        if not (p_value < 1e-300).any():
            return np.log(p_value)
        # The leading term of the incomplete beta function's continued fraction.
        a, b, x = df_residual / 2, df / 2, df_residual / (df_residual + df * f)
        tail = a * np.log(x) + b * np.log1p(-x) - np.log(a) - special.betaln(a, b)
        tail -= np.log1p(-x * (a + b) / (a + 1))
        return np.where(p_value < 1e-300, tail, np.log(p_value))
