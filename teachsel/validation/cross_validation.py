"""Cross-validation of one model, or of one way of selecting a model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.fit import Fit
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable
from teachsel.threads import one_thread
from teachsel.validation.folds import Folds, FoldsOption, design_and_folds, label_columns
from teachsel.validation.held_out import held_out_errors
from teachsel.validation.refit import Fold, FoldResult, Key, Repeat, refit_folds
from teachsel.validation.user_method import Select, UserMethod

_MOST_FOLDS_SHOWN = 12


def cross_validate(
    formula: str,
    data: pd.DataFrame,
    folds: FoldsOption = 10,
    seed: int = 0,
    repeats: int = 1,
    select: Select | None = None,
) -> "CrossValidation":
    """Predict each fold from the other rows, and pool the squared errors.

    Parameters
    ----------
    formula : str
        The model, such as ``"y ~ a + b"``. Spline knots come from each fold's training rows.
    data : DataFrame
        Rows with a missing value in the formula's columns are dropped first.
    folds : int, str or list, default 10
        A number of random folds; ``"loo"`` for leave-one-out; ``"holdout"`` for one 80/20 split;
        the name of a column or index level that labels the folds; or a label for each row.
        A column of labels is a predictor only if the formula names it: ``.`` skips it.
    seed : int, default 0
        Chooses the random folds. Refused with folds that are not random.
    repeats : int, default 1
        How many times to make new random folds. The errors are averaged.
    select : function, optional
        ``select(formula, train)`` is called in each fold, so that the error includes the effect
        of choosing the model. It returns any fitted object whose ``predict(table)`` gives the
        formula's response: a model, a shrunken model, or a scikit-learn estimator or pipeline
        that was fitted to columns of ``train``. A model that predicts in other units, or that
        ignores ``train``, is refused.

    Returns
    -------
    CrossValidation
        The `mspe` and its `se`, with tables of the `folds` and the `predictions`.

    Examples
    --------
    >>> import teachsel as ts
    >>> round(ts.cross_validate("y ~ x1 + x2", ts.load("cement"), folds="loo").mspe, 4)
    7.2217
    >>> def by_bic(formula, train):
    ...     return ts.stepwise(formula, train, by="bic").model
    >>> cv = ts.cross_validate("WP ~ .", ts.load("baseball"), folds="year", select=by_bic)
    >>> len(cv.folds)
    47
    """
    design, partitions = design_and_folds(formula, data, folds, seed, repeats)
    if select is None:
        return validate_model(Model(design, design.engine.full), partitions)
    method = UserMethod(select, formula, design, label_columns(data, folds))
    results = validate_methods(design, partitions, lambda fold: {"select": method(fold)})
    method.require_refitted()
    return results["select"]


def validate_methods(
    design: Design,
    partitions: list[Folds],
    fit_methods: Callable[[Fold], Mapping[Key, FoldResult]],
) -> dict[Key, "CrossValidation"]:
    """Cross-validate several methods on the same folds, running each again inside every fold."""
    with one_thread():
        passes = [refit_folds(design, folds, fit_methods) for folds in partitions]
    results = {}
    for key in passes[0]:
        if all(key in each for each in passes):
            results[key] = CrossValidation(design, None, tuple(each[key] for each in passes))
    return results


def validate_model(model: Model, partitions: list[Folds]) -> "CrossValidation":
    """Cross-validate a model whose terms are the same in every fold."""
    design = model.design
    fit = model.solution
    if design.learns_from_rows and fit.terms != design.engine.terms:
        # Each fold builds every term of the design again, so keep only the model's terms.
        design = Design(model.formula, design.data, design.notes)
        fit = design.engine.full
    with one_thread():
        repeats = tuple(_one_pass(design, fit, folds) for folds in partitions)
    return CrossValidation(design, fit, repeats)


def _one_pass(design: Design, fit: Fit, folds: Folds) -> Repeat:
    """Use the shortcut where it is exact, and refit the other folds."""
    if design.learns_from_rows:
        shortcut = Repeat.empty(folds)
    else:
        shortcut = Repeat(folds, *held_out_errors(fit, folds))
    to_refit = np.isnan(shortcut.train_sse)
    if not to_refit.any():
        return shortcut

    def fit_terms(fold: Fold) -> dict[str, FoldResult]:
        require_enough_rows(fold, fit)
        return {"model": fold.result(fold.engine.fit(fit.terms))}

    refitted = refit_folds(design, folds, fit_terms, np.flatnonzero(to_refit).tolist())["model"]
    errors = np.where(np.isnan(shortcut.errors), refitted.errors, shortcut.errors)
    return Repeat(folds, errors, np.where(to_refit, refitted.train_sse, shortcut.train_sse))


def require_enough_rows(fold: Fold, fit: Fit) -> None:
    if len(fold.train) < fit.n_coefficients:
        raise InputError(
            f"A fold leaves {digits.count(len(fold.train), 'training row')}, too few for "
            f"{fit.n_coefficients} coefficients. Use more folds or fewer terms."
        )


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Plottable):
    """The held-out error of one model, or of one way of selecting a model.

    Attributes
    ----------
    mspe : float
        The mean squared prediction error over all held-out rows, averaged over repeats.
    se : float
        Its standard error, from the spread of the folds.
    train_mse : float
        The mean squared residual on the training rows, averaged over folds.
    folds : DataFrame
        By fold: n, mspe, train_mse, and the terms if they were selected there.
    predictions : DataFrame
        By held-out row: fold, actual, predicted and error.
    notes : tuple of str
        Rows and columns that were left out.

    Examples
    --------
    >>> import teachsel as ts
    >>> cv = ts.cross_validate("y ~ x1 + x2", ts.load("cement"), folds=3)
    >>> cv.folds["n"].tolist()
    [5, 4, 4]
    """

    _picture = "folds"

    design: Design
    fit: Fit | None  # None if each fold selected its own terms
    repeats: tuple[Repeat, ...]

    @property
    def scheme(self) -> str:
        """The kind of folds, such as "10-fold" or "Leave-one-out"."""
        return self.repeats[0].folds.scheme

    @property
    def mspe(self) -> float:
        return float(np.mean([repeat.mspe_and_se[0] for repeat in self.repeats]))

    @property
    def se(self) -> float:
        # Averaged over repeats, not shrunk by them: they reuse the same rows.
        return float(np.mean([repeat.mspe_and_se[1] for repeat in self.repeats]))

    @property
    def train_mse(self) -> float:
        return float(np.mean([repeat.fold_train_mse.mean() for repeat in self.repeats]))

    @property
    def folds(self) -> pd.DataFrame:
        return _stacked([_fold_table(repeat) for repeat in self.repeats])

    @property
    def predictions(self) -> pd.DataFrame:
        return _stacked([_prediction_table(repeat, self.design) for repeat in self.repeats])

    @property
    def notes(self) -> tuple[str, ...]:
        return self.design.notes

    def difference_from(self, other: "CrossValidation") -> tuple[float, float]:
        """How much larger this MSPE is than another on the same folds, and its standard error.

        That comes from the differences within folds, since a hard fold is hard for both.
        """
        pairs = zip(self.repeats, other.repeats, strict=True)
        by_repeat = [a.folds.pooled(a.errors**2 - b.errors**2) for a, b in pairs]
        difference, se = np.mean(by_repeat, axis=0)
        return float(difference), float(se)

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        formula = self.design.formula
        what = formula.text(self.fit.terms) if self.fit else f"a selection from {formula.text()}"
        held_out = f"{digits.number(self.mspe)} (standard error {digits.number(self.se, 2)})"
        lines = [f"Held-out MSPE {held_out}; training MSE {digits.number(self.train_mse)}"]
        folds = self.folds
        if len(folds) > _MOST_FOLDS_SHOWN:
            shown = f"The first {_MOST_FOLDS_SHOWN} of {len(folds):,} folds; .folds has them all."
            lines.insert(0, shown)
        title = f"{self.scheme} validation of {what}"
        return title, folds.head(_MOST_FOLDS_SHOWN), [*lines, *self.notes]


def _fold_table(repeat: Repeat) -> pd.DataFrame:
    columns = {
        "n": repeat.folds.sizes,
        "mspe": repeat.fold_mspe,
        "train_mse": repeat.fold_train_mse,
    }
    table = pd.DataFrame(columns, repeat.folds.names.set_names("fold"), copy=True)
    if repeat.terms:
        table["terms"] = [repeat.terms.get(fold) for fold in range(len(table))]
    return table


def _prediction_table(repeat: Repeat, design: Design) -> pd.DataFrame:
    held_out = repeat.folds.held_out
    actual = design.engine.y[held_out]
    errors = repeat.errors[held_out]
    columns = {
        "fold": repeat.folds.names[repeat.folds.codes[held_out]],
        "actual": actual,
        "predicted": actual - errors,
        "error": errors,
    }
    return pd.DataFrame(columns, design.rows[held_out])


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """The tables of all repeats as one."""
    if len(tables) == 1:
        return tables[0]
    return pd.concat([table.assign(repeat=number) for number, table in enumerate(tables, 1)])
