"""The analysis of variance of one model, by term."""

import numpy as np
import pandas as pd

from teachsel.least_squares.criteria import f_ratio
from teachsel.least_squares.fit import Fit

_RESIDUAL = "Residual"


def anova_table(fit: Fit, sequential: bool) -> pd.DataFrame:
    """Each term's extra sum of squares, tested against the error variance of the whole model."""
    engine = fit.engine
    df = np.zeros(len(fit.terms), dtype=int)
    ss = np.zeros(len(fit.terms))
    for i, term in enumerate(fit.terms):
        others = list(fit.terms[:i]) if sequential else _terms_not_containing(fit, term)
        small = engine.fit(others)
        large = engine.fit([*others, term])
        df[i] = large.n_coefficients - small.n_coefficients
        if df[i] > 0:
            ss[i] = max(small.sse - large.sse, 0)
    f, p_values = f_ratio(ss, df, fit.sse, fit.df_residual)

    names = [engine.names[term] for term in fit.terms]
    # Backticks keep a column called Residual apart from the last row.
    names = [f"`{name}`" if name == _RESIDUAL else name for name in names]
    columns = {
        "df": np.append(df, fit.df_residual),
        "ss": np.append(ss, fit.sse),
        "f": np.append(f, np.nan),
        "p": np.append(p_values, np.nan),
    }
    return pd.DataFrame(columns, index=pd.Index([*names, _RESIDUAL], name="term"))


def _terms_not_containing(fit: Fit, term: int) -> list[int]:
    """A type II test of `a` allows for every other term, but not for interactions such as a:b."""
    margins = fit.engine.margins
    return [other for other in fit.terms if other != term and term not in margins[other]]
