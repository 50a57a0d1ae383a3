"""Compare y, sqrt(y) and log(y) as the response, by held-out error in the units of y."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import LeastSquares
from teachsel.linear.model import Model
from teachsel.linear.responses import Responses
from teachsel.linear.result import Plottable
from teachsel.validation.cross_validation import (
    CrossValidation,
    require_enough_rows,
    validate_methods,
)
from teachsel.validation.error_curve import error_table
from teachsel.validation.folds import FoldsOption, design_and_folds
from teachsel.validation.refit import Fold, FoldResult

_HOW = (
    "Every prediction is changed back to the units of {y}. Changing back alone predicts too "
    "little on average, so it is corrected with the training residuals (Duan's smearing "
    "estimate). uncorrected_mspe is the error without that correction."
)


@dataclass(frozen=True)
class _Transformation:
    apply: Callable[[np.ndarray], np.ndarray]
    # From fitted values and training residuals to the mean of inverse(fitted + residual).
    smear: Callable[[np.ndarray, np.ndarray], np.ndarray]


def _smear_none(fitted: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    return fitted  # The residuals have mean 0.


def _smear_sqrt(fitted: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    # A square root is never negative, and squaring would turn a very low value into a high one.
    return np.maximum(fitted, 0) ** 2 + np.mean(residuals**2)


def _smear_log(fitted: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    return np.exp(fitted) * np.mean(np.exp(residuals))


_TRANSFORMATIONS = {
    "none": _Transformation(np.asarray, _smear_none),
    "sqrt": _Transformation(np.sqrt, _smear_sqrt),
    "log": _Transformation(np.log, _smear_log),
}


def compare_transformations(
    formula: str, data: pd.DataFrame, folds: FoldsOption = 10, seed: int = 0, repeats: int = 1
) -> "Transformations":
    """Compare y, sqrt(y) and log(y) as the response, by held-out error in the units of y.

    R², AIC and BIC can't make this comparison, because each response has its own units. Here the
    three models are fitted on the same folds, and their predictions are changed back to y.

    exp(fitted log y) is lower than the mean of y, and so is the square of a fitted sqrt(y).
    Duan's smearing estimate corrects this with each fold's training residuals e. The prediction
    is exp(fitted) × mean(exp(e)) for log, and fitted² + mean(e²) for sqrt, where a negative
    fitted value counts as 0. It assumes that the residuals have the same spread everywhere.

    Parameters
    ----------
    formula : str
        The model with the plain response, such as ``"salary ~ years + RBI"``.
    data : DataFrame
        The response must not be negative. If it is 0 in some row, log is left out.
    folds, seed, repeats
        As in `cross_validate`.

    Returns
    -------
    Transformations
        A `table` of errors by response, and the `minimum` as a model.

    Examples
    --------
    >>> import teachsel as ts
    >>> result = ts.compare_transformations("mpg ~ weight + year", ts.load("auto"))
    >>> result.minimum.formula
    'log(mpg) ~ weight + year'
    """
    design, partitions = design_and_folds(formula, data, folds, seed, repeats)
    _require_plain_response(design)
    responses = Responses(design)
    notes = _notes_on_lowest(design)

    def fit_each(fold: Fold) -> dict[tuple[str, str], FoldResult]:
        require_enough_rows(fold, design.engine.full)
        results = {}
        for name in responses.names:
            corrected, uncorrected = _fit_and_change_back(fold, _TRANSFORMATIONS[name])
            results[name, "corrected"] = corrected
            results[name, "uncorrected"] = uncorrected
        return results

    results = validate_methods(design, partitions, fit_each)
    return Transformations(
        design,
        responses,
        tuple(results[name, "corrected"] for name in responses.names),
        tuple(results[name, "uncorrected"] for name in responses.names),
        (*design.notes, *notes),
    )


def _require_plain_response(design: Design) -> None:
    if design.formula.response.column_names != [design.response]:
        raise InputError(
            f"Put a column on the left of the ~, not {design.response}. This function applies "
            "sqrt and log to it, and gives each error in the column's own units."
        )


def _notes_on_lowest(design: Design) -> list[str]:
    """A response of 0 leaves log out. A negative one leaves nothing to compare."""
    y = design.engine.y
    lowest = f"{design.response} is {y.min():g} in row {row_name(design.rows[y.argmin()])}"
    if y.min() < 0:
        raise InputError(
            f"{lowest}, and a negative number has no square root or log. Keep the response as it "
            "is, or make a new column that has no negative values."
        )
    if y.min() == 0:
        return [f"log is left out: {lowest}, and 0 has no log."]
    return []


def _fit_and_change_back(
    fold: Fold, transformation: _Transformation
) -> tuple[FoldResult, FoldResult]:
    """The fold's result in the units of y, with the smearing correction and without it."""
    plain = fold.engine
    transformed = LeastSquares(plain.x, transformation.apply(plain.y), plain.groups).full
    fitted = transformed.predict(plain.x)
    predicted = fold.result(transformed).predictions

    def change_back(residuals: np.ndarray) -> FoldResult:
        train_errors = plain.y - transformation.smear(fitted, residuals)
        predictions = transformation.smear(predicted, residuals)
        return FoldResult(predictions, float(train_errors @ train_errors))

    return change_back(transformed.residuals), change_back(np.zeros(1))


@dataclass(frozen=True, eq=False, repr=False)
class Transformations(Plottable):
    """The held-out errors of y, sqrt(y) and log(y), all in the units of y.

    Attributes
    ----------
    table : DataFrame
        By response: mspe, se, train_mse, and uncorrected_mspe, the error without smearing.
    minimum : Model
        The model with the lowest mspe, fitted to all rows. Like any model, it predicts its own
        response, such as log(y).
    notes : tuple of str
        Rows, columns and transformations that were left out.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.compare_transformations("y ~ x1 + x2", ts.load("cement")).table.index.tolist()
    ['y', 'sqrt(y)', 'log(y)']
    """

    _picture = "transformations"

    design: Design
    responses: Responses
    validations: tuple[CrossValidation, ...]
    uncorrected: tuple[CrossValidation, ...]
    notes: tuple[str, ...]

    @property
    def table(self) -> pd.DataFrame:
        y = self.design.response
        names = [y if name == "none" else f"{name}({y})" for name in self.responses.names]
        table = error_table(self.validations, pd.Index(names, name="response"))
        return table.assign(uncorrected_mspe=[cv.mspe for cv in self.uncorrected])

    @property
    def minimum(self) -> Model:
        name = self.responses.names[int(self.table["mspe"].argmin())]
        design = self.responses.design(name)
        return Model(design, design.engine.full)

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        table = self.table
        best, second = np.argsort(table["mspe"].to_numpy(), kind="stable")[:2]
        difference, se = self.validations[second].difference_from(self.validations[best])
        finding = (
            f"{table.index[best]} has the lowest held-out error. The error of "
            f"{table.index[second]} is higher by {digits.number(difference, 3)} (standard error "
            f"of this difference {digits.number(se, 2)})."
        )
        title = f"{self.validations[0].scheme} validation of {self.design.formula.text()}"
        return title, table, [finding, _HOW.format(y=self.design.response), *self.notes]
