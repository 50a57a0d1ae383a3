"""A model as a statsmodels formula fit.

statsmodels finds a model's terms, and encodes new tables, through a patsy DesignInfo. Ours has
one patsy factor for each term, which asks teachsel for that term's columns. So every formula and
column name that works in teachsel works there too, and no name is ever run as code.
"""

from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import patsy
from numpy.typing import ArrayLike
from statsmodels.regression.linear_model import OLS, OLSResults, RegressionResultsWrapper

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.fit import Fit

_LARGEST_ERROR = 1e-3  # of a variance, relatively
_LOSES_DIGITS = (
    "statsmodels would give wrong standard errors for this model, because a column is almost "
    "constant or almost a combination of the others. Write center(x) for a column of large "
    "values, and poly(x, 3) for its powers. This model's own tables are not affected."
)


def statsmodels_fit(design: Design, fit: Fit, names: list[str]) -> RegressionResultsWrapper:
    """Refit a model that has no aliased column. `names` are those of its coefficients."""
    ols = _formula_ols(design, fit, names)
    try:
        fitted = ols.fit(method="qr")
    except np.linalg.LinAlgError as error:
        raise InputError(_LOSES_DIGITS) from error
    # statsmodels inverts X'X without centring. The leverages show how many digits survived.
    # Its own pseudo-inverse would also take a badly scaled column for a dependent one.
    ols.pinv_wexog = ols.normalized_cov_params @ ols.exog.T
    leverage = np.einsum("ij,ji->i", ols.exog, ols.pinv_wexog)
    if not np.allclose(leverage, fit.leverage, rtol=_LARGEST_ERROR, atol=0):
        raise InputError(_LOSES_DIGITS)
    results = _Results(ols, fitted.params.to_numpy(), ols.normalized_cov_params)
    return RegressionResultsWrapper(results)


def _formula_ols(design: Design, fit: Fit, names: list[str]) -> "_OLS":
    engine = fit.engine
    x = np.column_stack([np.ones(engine.n), engine.x[:, fit.basis]])
    ols = _OLS(
        pd.Series(engine.y, design.rows, name=design.response),
        pd.DataFrame(x, design.rows, names),
        hasconst=True,
    )
    ols.made_from = (design, fit, names)
    # Left to itself, statsmodels takes badly scaled columns for dependent ones.
    ols.df_model = fit.n_coefficients - 1
    ols.df_resid = fit.df_residual

    # What OLS.from_formula records.
    ols.formula = design.formula.text(fit.terms)
    ols.data.formula = ols.formula
    ols.data.frame = design.data.copy()
    ols.data.design_info = _design_info(design, fit, names)  # the name until statsmodels 0.14
    ols.data.model_spec = ols.data.design_info  # and from 0.15
    return ols


class _OLS(OLS):
    """Is built again when it is unpickled, where statsmodels would give the formula to patsy."""

    made_from: tuple[Design, Fit, list[str]]

    def __reduce__(self) -> tuple[object, ...]:
        # The rest of the state holds what fit() has worked out.
        state = {name: value for name, value in vars(self).items() if name != "data"}
        return _formula_ols, self.made_from, state


class _Results(OLSResults):
    """Reads a table by name. An array has no names, so it is taken as rows of the model matrix."""

    def predict(
        self, exog: object = None, transform: bool = True, *args: object, **kwargs: object
    ) -> np.ndarray | pd.Series:
        if isinstance(exog, pd.DataFrame):
            # With repeated labels, statsmodels gives an incomplete row another row's prediction.
            numbered = exog.reset_index(drop=True)
            return super().predict(numbered, transform, *args, **kwargs).set_axis(exog.index)
        return super().predict(exog, transform and _needs_encoding(exog), *args, **kwargs)

    def get_prediction(
        self, exog: object = None, transform: bool = True, *args: object, **kwargs: object
    ) -> object:
        return super().get_prediction(exog, transform and _needs_encoding(exog), *args, **kwargs)


def _needs_encoding(rows: object) -> bool:
    """True for a table. An array must already be encoded, which its column of ones shows."""
    if rows is None or isinstance(rows, pd.DataFrame | pd.Series | Mapping):
        return True
    first_column = np.atleast_2d(np.asarray(rows))[:, 0]
    if not np.all(first_column == 1):
        raise InputError(
            "Give the rows to predict as a DataFrame, so that each column is found by its name."
        )
    return False


@dataclass(frozen=True)
class _TermColumns:
    """All the columns of one term, following patsy's protocol for a factor."""

    design: Design
    term: int
    origin: None = None

    def name(self) -> str:
        return self.design.engine.names[self.term]

    def eval(self, state: object, data: pd.DataFrame | Mapping[str, ArrayLike]) -> pd.DataFrame:
        if isinstance(data, Mapping):
            data = pd.DataFrame({name: np.atleast_1d(values) for name, values in data.items()})
        new = self.design.encode(data, (self.term,))
        columns = self.design.engine.columns([self.term])
        return pd.DataFrame(new.with_gaps(new.x[:, columns]), data.index)


class _Term(patsy.Term):
    """Holds its own columns, then its margins': type II tests see from them what it contains."""

    def name(self) -> str:
        return self.factors[0].name()


def _design_info(design: Design, fit: Fit, names: list[str]) -> patsy.DesignInfo:
    engine = fit.engine
    factors = {term: _TermColumns(design, term) for term in fit.terms}
    factor_infos = {}
    codings = OrderedDict({patsy.INTERCEPT: [patsy.SubtermInfo([], {}, num_columns=1)]})
    for term, factor in factors.items():
        width = int(engine.widths[term])
        margins = [factors[margin] for margin in engine.margins[term] if margin in factors]
        factor_infos[factor] = patsy.FactorInfo(factor, "numerical", {}, num_columns=width)
        codings[_Term([factor, *margins])] = [patsy.SubtermInfo([factor], {}, width)]
    return patsy.DesignInfo(names, factor_infos, codings)
