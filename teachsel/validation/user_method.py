"""Run the user's own `select=` function on a fold, and check that it used only the right rows."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.validation.refit import Fold, FoldResult

_EXAMPLE = "lambda formula, train: ts.stepwise(formula, train).model"
_FIT_TO_TRAIN = f"Fit it only to the training rows that it is given, as {_EXAMPLE} does."


class Predictor(Protocol):
    def predict(self, data: pd.DataFrame, /) -> ArrayLike: ...


Select: TypeAlias = Callable[[str, pd.DataFrame], Predictor]


class UserMethod:
    """Call it with each fold, then call `require_refitted`."""

    def __init__(
        self, select: Select, formula: str, design: Design, label_columns: Sequence[str]
    ) -> None:
        try:
            inspect.signature(select).bind(formula, design.data)
        except TypeError:
            raise InputError(
                f"select must be a function of two things, such as {_EXAMPLE}."
            ) from None
        self._select = select
        self._design = design
        # Written out, the formula has no `.` that would bring the fold labels back in.
        self._formula = design.formula.text() if label_columns else formula

        # A model never gets the response or the fold labels, so it can't use them by mistake.
        response = [name for _, name in design.formula.response.columns]
        factors = [factor for term in design.formula.terms for factor in term.factors]
        named = {name for factor in factors for _, name in factor.columns}
        self._withheld = [name for name in (*response, *label_columns) if name not in named]
        shown = [str(name) not in self._withheld for name in design.data.columns]
        self._predictors = design.data.loc[:, shown]

        self._n_fits = 0
        self._first_predictions = np.empty(0)
        self._predictions_vary = False

    def __call__(self, fold: Fold) -> FoldResult:
        model = self._select(self._formula, fold.train_data)
        if not callable(getattr(model, "predict", None)):
            raise InputError(
                f"select must return a model of {self._design.response} that has .predict, as "
                f"{_EXAMPLE} does. It returned {type(model).__name__}."
            )
        # Only teachsel's own models record the rows and the response that they were fitted to.
        fitted = getattr(model, "design", None)
        if isinstance(fitted, Design):
            _require_same_response(fitted, fold)
            _require_unseen_rows(fitted, fold)

        predictions = self._predict(model)
        self._compare_with_first(predictions)
        residuals = (self._design.engine.y - predictions)[fold.train]
        terms = getattr(model, "terms", None) if isinstance(fitted, Design) else None
        return FoldResult(predictions[fold.held_out], float(residuals @ residuals), terms)

    def require_refitted(self) -> None:
        """Other libraries' models don't record their rows, but one that never changes is found."""
        is_constant = np.ptp(self._first_predictions) == 0  # a median can be the same in all folds
        is_exact = np.allclose(self._first_predictions, self._design.engine.y, rtol=1e-9, atol=0)
        if self._n_fits > 1 and not (self._predictions_vary or is_constant or is_exact):
            raise InputError(
                "select returned the same model in every fold, so it ignores the training rows "
                f"and may have seen the held-out rows. {_FIT_TO_TRAIN}"
            )

    def _compare_with_first(self, predictions: np.ndarray) -> None:
        self._n_fits += 1
        if self._n_fits == 1:
            self._first_predictions = predictions
        elif not np.array_equal(predictions, self._first_predictions):
            self._predictions_vary = True

    def _predict(self, model: Predictor) -> np.ndarray:
        """A prediction for every row, training and held out."""
        rows = self._design.rows
        columns = self._columns_for(model)
        try:
            predictions = np.array(model.predict(self._predictors[columns]), dtype=float).ravel()
        except Exception as error:
            raise InputError(
                f"The model from select could not predict. {error}\nIt may use only the columns "
                f"{listed(self._predictors.columns)}. The response and the fold labels are not "
                "predictors."
            ) from error
        if len(predictions) != len(rows):
            raise InputError(
                f"The model from select gave {len(predictions):,} predictions for "
                f"{len(rows):,} rows. It must give one number for each row."
            )
        if not np.isfinite(predictions).all():
            row = row_name(rows[np.isfinite(predictions).argmin()])
            raise InputError(
                f"The model from select gave no prediction for row {row}. It may use a column "
                "that some rows lack a value for. Name its columns in the formula too."
            )
        return predictions

    def _columns_for(self, model: Predictor) -> list[Hashable]:
        """scikit-learn wants exactly the columns that it was fitted to, in the same order."""
        names = getattr(model, "feature_names_in_", None)
        if names is not None:
            return [name for name in names if name not in self._withheld]
        if hasattr(model, "n_features_in_"):
            raise InputError(
                "The model from select was fitted to an array, so it does not know its columns' "
                'names. Fit it to columns of the table, such as train[["a", "b"]].'
            )
        return list(self._predictors.columns)


def _require_same_response(fitted: Design, fold: Fold) -> None:
    design = fold.design
    if fitted.response != design.response:
        raise InputError(f"select must return a model of {design.response}, as {_EXAMPLE} does.")
    held_out = fitted.encode(design.data.take(fold.held_out), (), response=True)
    if not np.allclose(design.engine.y[fold.held_out], np.asarray(held_out.y), rtol=1e-12, atol=0):
        raise InputError(
            f"The response {design.response} would be on a different scale in each fold. "
            "Make it a column of the table first."
        )


def _require_unseen_rows(fitted: Design, fold: Fold) -> None:
    """Rows are recognised by their values, since labels can be repeated or reset."""
    if fitted.data.equals(fold.train_data):
        return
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
            f"{_FIT_TO_TRAIN}"
        )
