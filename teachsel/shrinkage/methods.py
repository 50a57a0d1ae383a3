"""Compare selection and shrinkage on the user's data, by cross-validating each whole method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel.errors import InputError
from teachsel.linear.result import Plottable
from teachsel.shrinkage.built_in import BuiltInMethods, checked_methods, suitable_methods
from teachsel.shrinkage.ranking import BUILT_IN_NAMES, verdict
from teachsel.validation.cross_validation import CrossValidation, validate_methods
from teachsel.validation.folds import FoldsOption, design_and_folds, label_columns
from teachsel.validation.refit import Fold, FoldResult
from teachsel.validation.user_method import Select, UserMethod


def compare_methods(
    formula: str,
    data: pd.DataFrame,
    folds: FoldsOption = 10,
    seed: int = 0,
    repeats: int = 1,
    methods: Sequence[str] | None = None,
    select: Mapping[str, Select] | None = None,
) -> "MethodComparison":
    """Cross-validate ways of choosing a model, all on the same folds.

    Every method starts again in each fold and sees only the training rows. The lasso and ridge
    choose their penalty there too, by a ten-fold cross-validation of those rows. So each error
    scores a whole method, not one model.

    Parameters
    ----------
    formula : str
        The response and the candidate terms.
    data : DataFrame
        Rows with a missing value in any candidate are dropped first.
    folds, seed, repeats
        As in `cross_validate`.
    methods : list of str, optional
        Any of "full" (least squares with every term), "aic" and "bic" (the best of all subsets),
        "forward" (forward stepwise by AIC), "lasso" and "ridge" (at the penalty with the lowest
        error). The default is all that suit the table: the first three need more training rows
        than coefficients, and "aic" and "bic" at most 35 terms. `notes` names any left out.
    select : dict, optional
        Your own methods, by name. Each is a function of `(formula, train)` that returns a fitted
        object with `.predict`, as in `cross_validate`.

    Returns
    -------
    MethodComparison

    Examples
    --------
    >>> import teachsel as ts
    >>> mine = {"x1 only": lambda formula, train: ts.fit("y ~ x1", train)}
    >>> result = ts.compare_methods("y ~ .", ts.load("cement"), methods=["bic"], select=mine)
    >>> result.winner, result.table.index.tolist()
    ('bic', ['bic', 'x1 only'])
    """
    design, partitions = design_and_folds(formula, data, folds, seed, repeats)
    n_training_rows = design.engine.n - max(partition.sizes.max() for partition in partitions)
    has_spare_rows = n_training_rows > design.engine.full.n_coefficients
    if methods is None:
        names, notes = suitable_methods(has_spare_rows, len(design.engine.terms))
    else:
        names, notes = checked_methods(methods, has_spare_rows), []
    own = {
        name: UserMethod(function, formula, design, label_columns(data, folds))
        for name, function in _checked_select(select).items()
    }
    if not names and not own:
        raise InputError(
            'There is nothing to compare. Name some methods, such as ["bic", "lasso"].'
        )

    def fit_methods(fold: Fold) -> dict[str, FoldResult]:
        built_in = BuiltInMethods(fold, seed)
        results = {}
        for name in [*names, *own]:
            try:
                results[name] = own[name](fold) if name in own else built_in.result(name)
            except InputError as error:
                raise InputError(f"The method {name!r} failed in a fold. {error}") from error
        return results

    validations = validate_methods(design, partitions, fit_methods)
    for method in own.values():
        method.require_refitted()
    return MethodComparison(validations, (*design.notes, *notes))


def _checked_select(select: Mapping[str, Select] | None) -> Mapping[str, Select]:
    if select is None:
        return {}
    if not isinstance(select, Mapping) or not all(isinstance(name, str) for name in select):
        raise InputError('Give each of your methods a name, as in select={"mine": function}.')
    for name in select:
        if name in BUILT_IN_NAMES:
            raise InputError(f"{name!r} is a built-in method. Give your method another name.")
    return select


@dataclass(frozen=True, eq=False, repr=False)
class MethodComparison(Plottable):
    """The result of `compare_methods`.

    Attributes
    ----------
    table : DataFrame
        By method: the held-out `mspe` and its standard error `se`; the `difference` from the
        winner and its standard error `se_difference`; and `size`, the average number of terms in
        the folds' models. All methods meet the same folds, so `se_difference` pairs them fold by
        fold. Use it, not `se`, to judge a difference. It is a rough guide, because the folds
        share training rows.
    winner : str
        The method with the lowest `mspe`. That error is a little too low, because it was chosen
        as the lowest of several.
    validations : dict of CrossValidation
        Each method's folds, with the terms that it chose in each, and its predictions.
    notes : tuple of str
        Rows, columns and methods that were left out.

    Examples
    --------
    >>> import teachsel as ts
    >>> result = ts.compare_methods("y ~ .", ts.load("cement"), methods=["full", "ridge"])
    >>> result.table.columns.tolist()
    ['mspe', 'se', 'difference', 'se_difference', 'size']
    """

    _picture = "methods"

    validations: dict[str, CrossValidation]
    notes: tuple[str, ...]

    @property
    def winner(self) -> str:
        return min(self.validations, key=lambda name: self.validations[name].mspe)

    @property
    def table(self) -> pd.DataFrame:
        best = self.validations[self.winner]
        rows = [
            (each.mspe, each.se, *each.difference_from(best), _mean_size(each))
            for each in self.validations.values()
        ]
        columns = ["mspe", "se", "difference", "se_difference", "size"]
        return pd.DataFrame(rows, pd.Index(list(self.validations), name="method"), columns)

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        scheme = self.validations[self.winner].scheme
        title = f"{scheme} validation on the same folds, with each method run again in every fold"
        table = self.table
        return title, table, [verdict(table), *self.notes]


def _mean_size(method: CrossValidation) -> float:
    sizes = [len(terms) for repeat in method.repeats for terms in repeat.terms.values()]
    return float(np.mean(sizes)) if sizes else np.nan
