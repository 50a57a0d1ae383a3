"""Check that a model from `select=` predicts the right response, and has seen no held-out row."""

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.validation.refit import Fold

EXAMPLE = "lambda formula, train: ts.stepwise(formula, train).model"
FIT_TO_TRAIN = f"Fit it only to the training rows that it is given, as {EXAMPLE} does."

_CLEARLY_HIGHER = 1 + 1e-6


def require_same_response(fitted: Design, fold: Fold) -> None:
    """Responses are compared by their values, since log(y) and np.log(y) are the same."""
    design = fold.design
    if fitted.formula.response.column_names == design.formula.response.column_names:
        its_y = np.asarray(fitted.encode(fold.held_out_data, (), response=True).y)
        if np.allclose(design.engine.y[fold.held_out], its_y, rtol=1e-12, atol=0):
            return
    if fitted.response != design.response:
        raise InputError(f"select must return a model of {design.response}, as {EXAMPLE} does.")
    raise InputError(
        f"The response {design.response} would be on a different scale in each fold. "
        "Make it a column of the table first."
    )


def require_same_units(fitted_values: np.ndarray, y: np.ndarray, response: str) -> None:
    """Refuse a model of something else, such as y in place of log(y), by its training rows.

    A weak model does about as well as the mean there, and a robust one has typical predictions.
    A model in other units does neither.
    """
    is_worse_than_mean = np.mean((y - fitted_values) ** 2) > _CLEARLY_HIGHER * y.var()
    if not is_worse_than_mean:
        return
    typical = float(np.median(fitted_values))
    lower_quartile, upper_quartile = np.quantile(y, [0.25, 0.75])
    if not min(lower_quartile, y.mean()) <= typical <= max(upper_quartile, y.mean()):
        raise InputError(
            f"The model from select does not seem to predict {response}. On its own training rows "
            f"its median prediction is {digits.number(typical)}, but the median of {response} is "
            f"{digits.number(float(np.median(y)))}. Fit it to {response}, or change the left side "
            "of the formula."
        )


def require_unseen_rows(fitted: Design, fold: Fold) -> None:
    """Rows are recognised by their values, since labels can be repeated or reset."""
    data = fold.design.data
    shared = [name for name in data.columns if name in fitted.data.columns]
    rows = pd.util.hash_pandas_object(data[shared], index=False).to_numpy()
    seen = pd.util.hash_pandas_object(fitted.data[shared], index=False).to_numpy()
    held_out = rows[fold.held_out]
    # A held-out row that equals a training row proves nothing.
    leaked = np.isin(held_out, seen) & ~np.isin(held_out, rows[fold.train])
    if leaked.any():
        row = row_name(data.index[fold.held_out[leaked.argmax()]])
        raise InputError(
            f"select returned a model that has seen the held-out rows, such as row {row}. "
            f"{FIT_TO_TRAIN}"
        )
