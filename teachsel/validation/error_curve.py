"""Several models cross-validated on the same folds, and the choice among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, Terms
from teachsel.linear.model import Model, require_comparable
from teachsel.linear.result import Plottable
from teachsel.options import check_choice
from teachsel.selection.exact.search import search
from teachsel.selection.limits import size_limits
from teachsel.selection.stepwise import greedy_path
from teachsel.threads import one_thread
from teachsel.validation.cross_validation import CrossValidation, validate_methods, validate_model
from teachsel.validation.folds import FoldsOption, design_and_folds, label_columns, make_folds
from teachsel.validation.refit import Fold, FoldResult

_SCORES_THE_SEARCH = (
    "Each error scores the search for that size, not the listed terms. The search was run again "
    "in each fold, where it may choose other terms. The listed terms are its choice on all rows."
)


def compare_cv(
    formulas: Sequence[str],
    data: pd.DataFrame,
    folds: FoldsOption = 10,
    seed: int = 0,
    repeats: int = 1,
) -> "ErrorCurve":
    """Cross-validate several formulas on the same rows and the same folds.

    Parameters
    ----------
    formulas : list of str
        Formulas with the same response. To compare y with log(y), use `compare_transformations`.
    data : DataFrame
        A row with a missing value for any formula is dropped for all of them.
    folds, seed, repeats
        As in `cross_validate`.

    Returns
    -------
    ErrorCurve
        A `table` of errors by formula, and the `minimum` and `one_se` models.

    Examples
    --------
    >>> import teachsel as ts
    >>> curve = ts.compare_cv(["y ~ x4", "y ~ x1 + x2", "y ~ ."], ts.load("cement"), folds="loo")
    >>> curve.minimum.formula
    'y ~ x1 + x2'
    """
    if not isinstance(formulas, list | tuple) or not formulas:
        raise InputError('Give a list of formulas, such as ["y ~ a", "y ~ a + b"].')
    exclude = label_columns(data, folds)
    designs = [Design(formula, data, exclude=exclude) for formula in formulas]
    kept = np.all([design.kept for design in designs], axis=0)
    notes = tuple(dict.fromkeys(note for design in designs for note in design.notes))
    if not kept.any():
        raise InputError(f"No row is complete for all these formulas. {' '.join(notes)}")
    if not kept.all():
        designs = [design.on_rows(np.flatnonzero(kept[design.kept]), notes) for design in designs]

    models = tuple(Model(design, design.engine.full) for design in designs)
    require_comparable(*models)
    partitions = make_folds(data, kept, folds, seed, repeats)
    validations = tuple(validate_model(model, partitions) for model in models)
    index = pd.Index([model.formula for model in models], name="model")
    return ErrorCurve(index, models, validations, notes)


def cv_by_size(
    formula: str,
    data: pd.DataFrame,
    folds: FoldsOption = 10,
    seed: int = 0,
    repeats: int = 1,
    method: str = "best",
    keep: str | Sequence[str] = (),
    max_terms: int | None = None,
) -> "ErrorCurve":
    """The held-out error of each model size, with the search run again inside every fold.

    An error scores the search for that size, not one set of terms: each fold may choose others.
    The table lists the terms that the search chooses on all rows.

    Parameters
    ----------
    formula : str
        The response and the candidate terms.
    data : DataFrame
        Rows with a missing value in any candidate are dropped first.
    folds, seed, repeats
        As in `cross_validate`.
    method : {"best", "forward", "backward"}, default "best"
        Best subsets, or the whole forward or backward path.
    keep : str or list of str, optional
        Terms that every model must have.
    max_terms : int, optional
        The largest size to try.

    Returns
    -------
    ErrorCurve
        A `table` of errors by size, and the `minimum` and `one_se` models.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.cv_by_size("WP ~ .", ts.load("baseball")).one_se.terms
    ('RD', 'Playoffs')
    """
    check_choice("method", method, ("best", "forward", "backward"))
    design, partitions = design_and_folds(formula, data, folds, seed, repeats)
    kept_terms, most_terms = size_limits(design, keep, max_terms)

    def search_fold(fold: Fold) -> dict[int, FoldResult]:
        fits = _best_of_each_size(fold.engine, method, kept_terms, most_terms)
        return {size: fold.result(fit) for size, fit in fits.items() if size in on_all_rows}

    with one_thread():
        on_all_rows = _best_of_each_size(design.engine, method, kept_terms, most_terms)
    by_size = validate_methods(design, partitions, search_fold)
    sizes = sorted(by_size)
    if not sizes:
        raise InputError("The folds leave too few training rows. Use more folds or more rows.")
    models = tuple(Model(design, on_all_rows[size]) for size in sizes)
    validations = tuple(by_size[size] for size in sizes)
    return ErrorCurve(pd.Index(sizes, name="size"), models, validations, design.notes)


def _best_of_each_size(
    engine: LeastSquares, method: str, kept_terms: Terms, most_terms: int
) -> dict[int, Fit]:
    if method == "backward" and engine.full.sse == 0:
        raise InputError(
            "A backward search can't start: the full model fits the training rows exactly. "
            'Use method="forward", or fewer terms.'
        )
    if method == "best":
        fits = search(engine, kept_terms, most_terms).ranked()
    else:
        fits = greedy_path(engine, method, kept_terms, most_terms)
    allowed = [fit for fit in fits if len(fit.terms) <= most_terms and not fit.has_redundant_term()]
    return {len(fit.terms): fit for fit in allowed}


def error_table(validations: Sequence[CrossValidation], index: pd.Index) -> pd.DataFrame:
    """A row of mspe, se and train_mse for each cross-validation."""
    rows = [(cv.mspe, cv.se, cv.train_mse) for cv in validations]
    return pd.DataFrame(rows, index, ["mspe", "se", "train_mse"])


@dataclass(frozen=True, eq=False, repr=False)
class ErrorCurve(Plottable):
    """The held-out errors of several models, or model sizes, on the same folds.

    Attributes
    ----------
    table : DataFrame
        By formula or by size: terms, mspe, se and train_mse.
    minimum : Model
        The model with the lowest held-out error, fitted to all rows.
    one_se : Model
        The model with the fewest coefficients within one standard error of that minimum.
    notes : tuple of str
        Rows and columns that were left out.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.cv_by_size("y ~ .", ts.load("cement"), folds="loo").table.index.tolist()
    [0, 1, 2, 3, 4]
    """

    _picture = "error_curve"

    index: pd.Index
    models: tuple[Model, ...]  # fitted to all rows
    validations: tuple[CrossValidation, ...]
    notes: tuple[str, ...]

    @property
    def by_size(self) -> bool:
        """Whether the rows are sizes from `cv_by_size`, and not formulas."""
        return self.index.name == "size"

    @property
    def table(self) -> pd.DataFrame:
        table = error_table(self.validations, self.index)
        table.insert(0, "terms", [model.terms for model in self.models])
        return table

    @property
    def minimum(self) -> Model:
        return self.models[int(np.argmin([cv.mspe for cv in self.validations]))]

    @property
    def one_se(self) -> Model:
        best = min(self.validations, key=lambda cv: cv.mspe)
        limit = best.mspe + np.nan_to_num(best.se)
        mspe = {model: cv.mspe for model, cv in zip(self.models, self.validations, strict=True)}
        within = [model for model in self.models if mspe[model] <= limit]
        return min(within, key=lambda model: (model.p, mspe[model]))

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        title = f"{self.validations[0].scheme} validation, on the same folds"
        lines = [f"Minimum: {self.minimum.formula}", f"One-SE choice: {self.one_se.formula}"]
        if self.by_size:
            return title, self.table, [*lines, _SCORES_THE_SEARCH, *self.notes]
        return title, self.table.drop(columns="terms"), [*lines, *self.notes]
