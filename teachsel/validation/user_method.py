"""Run the user's own `select=` function on a fold."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Protocol, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.linear.model import Model
from teachsel.validation.refit import Fold, FoldResult
from teachsel.validation.user_checks import (
    EXAMPLE,
    FIT_TO_TRAIN,
    require_same_response,
    require_same_units,
    require_unseen_rows,
)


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
                f"select must be a function of two things, such as {EXAMPLE}."
            ) from None
        self._select = select
        self._design = design
        # Written out, the formula has no `.` that would bring the fold labels back in.
        self._formula = design.formula.text() if label_columns else formula

        # A model never gets the response or the fold labels, so it can't use them by mistake.
        response = design.formula.response.column_names
        named = {name for factor in design.formula.factors() for name in factor.column_names}
        self._withheld = [name for name in (*response, *label_columns) if name not in named]
        shown = [str(name) not in self._withheld for name in design.data.columns]
        self._predictors = design.data.loc[:, shown]

        # The held-out rows of each fold whose model doesn't show what it was fitted to.
        self._unverified_folds: list[np.ndarray] = []
        self._first_predictions = np.empty(0)
        self._predictions_vary = False

    def __call__(self, fold: Fold) -> FoldResult:
        model = self._fit(fold)
        # Only teachsel's own models record the rows and the response that they were fitted to.
        fitted = getattr(model, "design", None)
        terms = None
        if isinstance(fitted, Design):
            terms = getattr(model, "terms", None)
            require_same_response(fitted, fold)
            if isinstance(model, Model) and fitted.data.equals(fold.train_data):
                predictions = self._predict(model, self._predictors.take(fold.held_out))
                return FoldResult(predictions, model.sse, terms)
            require_unseen_rows(fitted, fold)

        predictions = self._predict(model, self._predictors)
        if self._unverified_folds:
            self._compare_with_first(predictions)
        else:
            self._require_reading_by_name(model, predictions)
            self._first_predictions = predictions
        self._unverified_folds.append(fold.held_out)

        y = self._design.engine.y[fold.train]
        require_same_units(predictions[fold.train], y, self._design.response)
        residuals = y - predictions[fold.train]
        return FoldResult(predictions[fold.held_out], float(residuals @ residuals), terms)

    def require_refitted(self) -> None:
        """Other libraries' models don't record their rows, but one that never changes is found."""
        if not self._unverified_folds:
            return
        if len(self._unverified_folds) == 1:
            self._refit_on_other_rows()
        is_constant = np.ptp(self._first_predictions) == 0  # a median can be the same in all folds
        is_exact = np.allclose(self._first_predictions, self._design.engine.y, rtol=1e-9, atol=0)
        if not (self._predictions_vary or is_constant or is_exact):
            raise InputError(
                "select returned the same model in every fold, so it ignores the training rows "
                f"and may have seen the held-out rows. {FIT_TO_TRAIN}"
            )

    def _refit_on_other_rows(self) -> None:
        """A single holdout has no second model to compare with, so make one."""
        (held_out,) = self._unverified_folds
        other_rows = Fold(self._design, held_out).train[: len(held_out)]
        try:
            model = self._fit(Fold(self._design, other_rows))
            self._compare_with_first(self._predict(model, self._predictors))
        except ValueError:  # It failed on these rows and not on the others, so it uses its rows.
            self._predictions_vary = True

    def _compare_with_first(self, predictions: np.ndarray) -> None:
        if not np.array_equal(predictions, self._first_predictions):
            self._predictions_vary = True

    def _fit(self, fold: Fold) -> Predictor:
        model = self._select(self._formula, fold.train_data)
        if not callable(getattr(model, "predict", None)):
            raise InputError(
                f"select must return a model of {self._design.response} that has .predict, as "
                f"{EXAMPLE} does. It returned {type(model).__name__}."
            )
        return model

    def _predict(self, model: Predictor, table: pd.DataFrame) -> np.ndarray:
        columns = self._columns_for(model, table)
        try:
            predictions = np.array(model.predict(table[columns]), dtype=float).ravel()
        except Exception as error:
            raise InputError(
                f"The model from select could not predict. {error}\nIt may use only the columns "
                f"{listed(table.columns)}. The response and the fold labels are not predictors."
            ) from error
        if len(predictions) != len(table):
            raise InputError(
                f"The model from select gave {len(predictions):,} predictions for "
                f"{len(table):,} rows. It must give one number for each row."
            )
        if not np.isfinite(predictions).all():
            row = row_name(table.index[np.isfinite(predictions).argmin()])
            raise InputError(
                f"The model from select gave no prediction for row {row}. It may use a column "
                "that some rows lack a value for. Name its columns in the formula too."
            )
        return predictions

    def _columns_for(self, model: Predictor, table: pd.DataFrame) -> list[Hashable]:
        """scikit-learn wants exactly the columns that it was fitted to, in the same order."""
        names = getattr(model, "feature_names_in_", None)
        if names is not None:
            return [name for name in names if name not in self._withheld]
        if hasattr(model, "n_features_in_"):
            raise InputError(
                "The model from select was fitted to an array, so it does not know its columns' "
                'names. Fit it to columns of the table, such as train[["a", "b"]].'
            )
        return list(table.columns)

    def _require_reading_by_name(self, model: Predictor, predictions: np.ndarray) -> None:
        """A model that takes columns by position, as sm.OLS does, may take the wrong ones."""
        in_another_order = predictions
        with suppress(InputError):  # A model that refuses another order checks the names itself.
            in_another_order = self._predict(model, self._predictors.iloc[:, ::-1])
        if not np.allclose(in_another_order, predictions, atol=0):
            raise InputError(
                "The model from select finds its columns by position, so it may use the wrong "
                "ones. Return a model that finds them by name, such as statsmodels' "
                "smf.ols(formula, train).fit()."
            )
