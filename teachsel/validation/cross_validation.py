"""Cross-validation of one model, or of one way of selecting a model."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import Fit
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable
from teachsel.progress import counted
from teachsel.threads import one_thread
from teachsel.validation.folds import Folds, make_folds
from teachsel.validation.held_out import held_out_errors

Select = Callable[[str, pd.DataFrame], Model]
_SELECT = "lambda formula, train: ts.stepwise(formula, train).model"


def cross_validate(
    formula: str,
    data: pd.DataFrame,
    folds: Any = 10,
    seed: int = 0,
    repeats: int = 1,
    select: Select | None = None,
) -> "CrossValidation":
    """Predict each fold from the other rows, and pool the squared errors.

    `folds` is a number, "loo", "holdout" (one 80/20 split), the name of a column or index level,
    or a label for each row. `select(formula, train)` returns a model, and is run afresh in each
    fold, so that the estimate pays for the selection too.

    >>> import teachsel as ts
    >>> round(ts.cross_validate("y ~ x1 + x2", ts.load("cement"), folds="loo").mspe, 4)
    7.2217
    >>> by_bic = lambda formula, train: ts.stepwise(formula, train, by="bic").model
    >>> cv = ts.cross_validate("WP ~ .", ts.load("baseball"), folds="year", select=by_bic)
    >>> len(cv.folds)
    47
    """
    design = Design(formula, data)
    partitions = make_folds(data, design.kept, folds, seed, repeats)
    if select is None:
        return validate(Model(design, design.engine.full), partitions)
    try:
        inspect.signature(select).bind(formula, data)
    except TypeError:
        raise InputError(f"select must be a function of two things, such as {_SELECT}.") from None
    rounds = tuple(_reselect(design, formula, each, select) for each in partitions)
    return CrossValidation(design, None, rounds)


def validate(model: Model, partitions: list[Folds]) -> "CrossValidation":
    design, fit, rounds = model.design, model.solution, []
    with one_thread():
        for folds in partitions:
            errors, train_sse = held_out_errors(fit, folds)
            for fold in np.flatnonzero(np.isnan(train_sse)):
                rows = folds.members[fold]
                errors[rows], train_sse[fold] = _refit(design, fit, rows)
            rounds.append(Round(folds, errors, train_sse))
    return CrossValidation(design, fit, tuple(rounds))


def fit_without(fit: Fit, rows: np.ndarray) -> Fit:
    """The same terms, fitted to all rows but these."""
    return fit.engine.on_rows(np.delete(np.arange(fit.engine.n), rows)).fit(fit.terms)


def _refit(design: Design, fit: Fit, rows: np.ndarray) -> tuple[np.ndarray, float]:
    trained, engine = fit_without(fit, rows), design.engine
    if trained.engine.n < fit.n_coefficients:
        raise InputError(
            f"A fold leaves {digits.count(trained.engine.n, 'training row')}, too few for "
            f"{fit.n_coefficients} coefficients. Use more folds or fewer terms."
        )
    return engine.y[rows] - design.predict(trained, engine.x[rows], design.rows[rows]), trained.sse


def _reselect(design: Design, formula: str, folds: Folds, select: Select) -> "Round":
    errors, train_sse, chosen = np.full(len(folds.codes), np.nan), [], []
    for fold, rows in enumerate(counted(folds.members, "folds")):
        model = select(formula, design.data[folds.codes != fold])
        errors[rows] = _errors_of_selected(model, design, rows)
        train_sse.append(model.sse / model.n * (len(errors) - len(rows)))
        chosen.append(model.terms)
    return Round(folds, errors, np.array(train_sse), tuple(chosen))


def _errors_of_selected(model: object, design: Design, rows: np.ndarray) -> np.ndarray:
    if not isinstance(model, Model) or model.design.response != design.response:
        raise InputError(f"select must return a model of {design.response}, as {_SELECT} does.")
    if model.n > design.engine.n - len(rows):
        raise InputError(
            "select returned a model that has seen the held-out rows. Fit it only to the training "
            f"rows that it is given, as {_SELECT} does."
        )
    new = model.design.encode(design.data.take(rows), model.solution.terms, response=True)
    if not new.kept.all():
        raise InputError(
            f"select chose {model.formula}, which some rows lack a value for. "
            "Name those columns in the formula too."
        )
    if not np.allclose(design.engine.y[rows], np.asarray(new.y), rtol=1e-12, atol=0):
        raise InputError(
            f"The response {design.response} would be on a different scale in each fold. "
            "Make it a column of the table first."
        )
    return new.y - new.predict(model.solution)


@dataclass(frozen=True, eq=False)
class Round:
    """One pass through the folds."""

    folds: Folds
    errors: np.ndarray  # for each row; NaN if it was never held out
    train_sse: np.ndarray  # for each fold
    chosen: tuple[tuple[str, ...], ...] = ()  # each fold's terms, if they were selected there

    @property
    def fold_mspe(self) -> np.ndarray:
        return self.folds.means(self.errors**2)

    @property
    def fold_train_mse(self) -> np.ndarray:
        return self.train_sse / (len(self.errors) - self.folds.sizes)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Plottable):
    """Held-out error: `mspe` and its `se`, with tables of the `folds` and the `predictions`."""

    _picture = "folds"

    design: Design
    fit: Fit | None  # None if each fold selected its own terms
    rounds: tuple[Round, ...]

    @property
    def mspe(self) -> float:
        return float(np.mean([each.folds.pooled(each.errors**2)[0] for each in self.rounds]))

    @property
    def se(self) -> float:
        """Averaged over repeats, not shrunk by them: they reuse the same rows."""
        return float(np.mean([each.folds.pooled(each.errors**2)[1] for each in self.rounds]))

    @property
    def train_mse(self) -> float:
        """The mean squared residual on the training rows, averaged over folds."""
        return float(np.mean([each.fold_train_mse.mean() for each in self.rounds]))

    @property
    def folds(self) -> pd.DataFrame:
        """A row for each fold: its size, held-out and training error, and any selected terms."""

        def table(each: Round) -> pd.DataFrame:
            errors = {"mspe": each.fold_mspe, "train_mse": each.fold_train_mse}
            terms = {"terms": list(each.chosen)} if each.chosen else {}
            index = each.folds.names.set_names("fold")
            return pd.DataFrame({"n": each.folds.sizes, **errors, **terms}, index, copy=True)

        return self._stacked(table)

    @property
    def predictions(self) -> pd.DataFrame:
        """A row for each held-out row: its fold, and the actual, predicted and error values."""

        def table(each: Round) -> pd.DataFrame:
            held = each.folds.codes >= 0
            y, errors = self.design.engine.y[held], each.errors[held]
            fold = each.folds.names[each.folds.codes[held]]
            columns = {"fold": fold, "actual": y, "predicted": y - errors, "error": errors}
            return pd.DataFrame(columns, self.design.rows[held])

        return self._stacked(table)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.design.notes

    def _stacked(self, table: Callable[[Round], pd.DataFrame]) -> pd.DataFrame:
        if len(self.rounds) == 1:
            return table(self.rounds[0])
        return pd.concat([table(each).assign(repeat=i) for i, each in enumerate(self.rounds, 1)])

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        formula = self.design.formula
        what = formula.text(self.fit.terms) if self.fit else f"a selection from {formula.text()}"
        title = f"{self.rounds[0].folds.scheme} validation of {what}"
        held_out = f"{digits.number(self.mspe)} (standard error {digits.number(self.se, 2)})"
        lines = [f"Held-out MSPE {held_out}; training MSE {digits.number(self.train_mse)}"]
        folds = self.folds
        if len(folds) > 12:
            lines.insert(0, f"The first 10 of {len(folds):,} folds; .folds has them all.")
            folds = folds.head(10)
        return title, folds, [*lines, *self.notes]
