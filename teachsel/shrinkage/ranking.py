"""The names of the methods that are compared, and the result of a comparison in words."""

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.errors import listed

BUILT_IN_NAMES = {
    "full": "Full model",
    "aic": "AIC subset",
    "bic": "BIC subset",
    "forward": "Forward",
    "lasso": "Lasso",
    "ridge": "Ridge",
}
# A difference of less than this many standard errors could be chance.
STANDARD_ERRORS = 2


def label(method: str) -> str:
    return BUILT_IN_NAMES.get(method, method)


def is_clearly_worse(table: pd.DataFrame) -> np.ndarray:
    return table["difference"].to_numpy() > STANDARD_ERRORS * table["se_difference"].to_numpy()


def verdict(table: pd.DataFrame) -> str:
    """Which method has the lowest error, and which others can't be told apart from it."""
    winner = table["mspe"].idxmin()
    lowest = f"{label(winner)} has the lowest error, {digits.number(table['mspe'].min())}."
    close = [label(method) for method in table.index[~is_clearly_worse(table)] if method != winner]
    margin = f"{STANDARD_ERRORS} standard errors"
    if len(table) == 1:
        return lowest
    if not close:
        return f"{lowest} Every other method is more than {margin} worse."
    which = "every other method" if len(close) == len(table) - 1 else listed(close)
    return f"{lowest} The difference is under {margin}, and may be chance, for {which}."
