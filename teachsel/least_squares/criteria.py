"""The criteria and the nested F-test, as functions of SSE and the number of coefficients."""

import math
from dataclasses import dataclass
from typing import TypeAlias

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
CRITERIA = ("adj_r2", "cp", "aic", "aicc", "bic")  # those that a search can optimise
IN_SAMPLE = ("r2", "adj_r2", "cp", "aic", "bic")  # those that are shown side by side
HIGHER_IS_BETTER = ("r2", "adj_r2")
CONVENTIONS = ("statsmodels", "R", "step")

_UNDERFLOW = 1e-300  # a p-value below this is about to be stored as 0

Numbers: TypeAlias = float | np.ndarray


@dataclass(frozen=True)
class Criteria:
    """Scores models of one response on one set of rows. Undefined scores are NaN.

    Attributes
    ----------
    n : int
        The number of rows.
    sst : float
        The total sum of squares.
    full_variance : float
        The error variance of the full model. Only Cp needs it.
    convention : {"statsmodels", "R", "step"}
        Which constants AIC, AICc and BIC keep.
    """

    n: int
    sst: Numbers
    full_variance: Numbers = np.nan
    convention: str = "statsmodels"

    def value(self, name: str, sse: Numbers, n_coefficients: Numbers) -> np.ndarray:
        """The criterion of one model, or of many at once."""
        n = self.n
        sse = np.asarray(sse)
        if name == "r2":
            return 1 - sse / self.sst
        if name == "adj_r2":
            error_variance = sse / _nan_unless_positive(n - n_coefficients)
            total_variance = self.sst / (n - 1)
            return 1 - error_variance / total_variance
        if name == "cp":
            return sse / self.full_variance + 2 * n_coefficients - n
        lack_of_fit = n * np.log(_nan_unless_positive(sse) / n)
        if self.convention != "step":
            lack_of_fit = lack_of_fit + n * (math.log(2 * math.pi) + 1)  # now it is -2 log L
        return lack_of_fit + self._penalty(name, n_coefficients)

    def columns(self, sse: np.ndarray, n_coefficients: np.ndarray) -> dict[str, np.ndarray]:
        """R² and each criterion of several models, for a table."""
        return {name: self.value(name, sse, n_coefficients) for name in ("r2", *CRITERIA)}

    def loss(self, name: str, sse: Numbers, n_coefficients: Numbers) -> np.ndarray:
        """For ranking: lower is better, and nothing is NaN.

        A model that is too large for the criterion comes last. Any other exact fit comes first.
        """
        loss = self.value(name, sse, n_coefficients)
        if name in HIGHER_IS_BETTER:
            loss = -loss
        loss = np.where(sse == 0, -np.inf, loss)
        return np.where(n_coefficients > self.most_coefficients(name), np.inf, loss)

    def most_coefficients(self, name: str) -> int:
        """The largest number of coefficients at which the criterion is defined."""
        return self.n - 3 if name == "aicc" else self.n - 1

    def sse_to_tie(
        self, name: str, sse: Numbers, n_coefficients: Numbers, rival_coefficients: Numbers
    ) -> np.ndarray:
        """The SSE at which a model with `rival_coefficients` scores the same as this one."""
        sse = np.asarray(sse)
        if name == "adj_r2":
            return sse * (self.n - rival_coefficients) / (self.n - n_coefficients)
        if name == "cp":
            return sse + 2 * (n_coefficients - rival_coefficients) * self.full_variance
        saving = self._penalty(name, n_coefficients) - self._penalty(name, rival_coefficients)
        tie = sse * np.exp(saving / self.n)
        if name == "aicc":  # A model too large for AICc loses to every other, whatever its SSE.
            most = self.most_coefficients(name)
            tie = np.where(n_coefficients > most, np.inf, tie)
            tie = np.where(rival_coefficients > most, 0.0, tie)
        return tie

    def require_cp(self) -> None:
        """Refuse to go on if Cp is undefined."""
        if np.isnan(self.full_variance):
            raise InputError(
                "Cp needs the error variance of the full model, but that model fits all "
                f"{self.n:,} rows exactly. Use fewer terms, or use AIC or BIC."
            )

    def _penalty(self, name: str, n_coefficients: Numbers) -> Numbers:
        k = n_coefficients + 1  # the coefficients and sigma
        n_parameters = k if self.convention == "R" else n_coefficients
        if name == "aic":
            return 2 * n_parameters
        if name == "aicc":
            return 2 * n_parameters + 2 * k * (k + 1) / _nan_unless_positive(self.n - k - 1)
        if name == "bic":
            return math.log(self.n) * n_parameters
        raise ValueError(f"{name!r} is not a function of SSE and the number of coefficients.")


def _nan_unless_positive(numbers: Numbers) -> np.ndarray:
    return np.where(numbers > 0, numbers, np.nan)


def f_ratio(
    extra_ss: Numbers, df: Numbers, sse: Numbers, df_residual: Numbers
) -> tuple[np.ndarray, np.ndarray]:
    """F and its p-value, for a sum of squares on `df` degrees of freedom against the error."""
    mean_square = extra_ss / _nan_unless_positive(df)
    error_variance = _nan_unless_positive(sse) / _nan_unless_positive(df_residual)
    f = mean_square / error_variance
    return f, special.fdtrc(df, df_residual, f)


def nested_f(
    sse_small: Numbers, sse_large: Numbers, df: Numbers, df_residual: Numbers
) -> tuple[np.ndarray, np.ndarray]:
    """F and its p-value for the `df` extra coefficients of the larger of two nested models."""
    extra_ss = np.maximum(sse_small - sse_large, 0)
    return f_ratio(extra_ss, df, sse_large, df_residual)


def log_p_value(f: Numbers, df: Numbers, df_residual: Numbers, p_value: np.ndarray) -> np.ndarray:
    """log(p), which still ranks strong terms after p itself has underflowed to 0."""
    underflows = p_value < _UNDERFLOW
    with np.errstate(all="ignore"):
        if not underflows.any():
            return np.log(p_value)
        # p is the incomplete beta function I(x; a, b). Use the start of its continued fraction.
        a = df_residual / 2
        b = df / 2
        x = df_residual / (df_residual + df * f)
        log_tail = a * np.log(x) + b * np.log1p(-x) - np.log(a) - special.betaln(a, b)
        log_tail -= np.log1p(-x * (a + b) / (a + 1))
        return np.where(underflows, log_tail, np.log(p_value))
