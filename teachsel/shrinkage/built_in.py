"""The six methods that `compare_methods` knows: which suit a table, and how each is fitted."""

from collections.abc import Sequence
from functools import cached_property

from teachsel.errors import InputError
from teachsel.linear.model import Model, fit
from teachsel.options import check_choice
from teachsel.selection.stepwise import stepwise
from teachsel.selection.subsets import Subsets, best_subsets
from teachsel.shrinkage.model import ShrunkenModel
from teachsel.shrinkage.path import lasso, ridge
from teachsel.shrinkage.ranking import BUILT_IN_NAMES
from teachsel.validation.refit import Fold, FoldResult

INNER_FOLDS = 10
# With more terms, a search of all subsets in every fold can take minutes, so it must be asked for.
MAX_TERMS_FOR_SUBSETS = 35


def suitable_methods(has_spare_rows: bool, n_terms: int) -> tuple[list[str], list[str]]:
    """The default methods, and a note on any that are left out."""
    if not has_spare_rows:
        note = (
            "The full model and best subsets are left out, because they need more training rows "
            "than coefficients."
        )
        return ["forward", "lasso", "ridge"], [note]
    if n_terms > MAX_TERMS_FOR_SUBSETS:
        note = (
            f"Best subsets is left out, because searching {n_terms} terms in every fold is slow. "
            'To try it, put "aic" or "bic" in methods.'
        )
        return ["full", "forward", "lasso", "ridge"], [note]
    return list(BUILT_IN_NAMES), []


def checked_methods(methods: Sequence[str], has_spare_rows: bool) -> list[str]:
    names = [methods] if isinstance(methods, str) else methods
    if not isinstance(names, list | tuple) or any(map(callable, names)):
        raise InputError(
            'methods must be a list of names, such as ["bic", "lasso"]. '
            'Give your own methods as select={"name": function}.'
        )
    for name in names:
        check_choice("method", name, BUILT_IN_NAMES)
        if name in ("full", "aic", "bic") and not has_spare_rows:
            raise InputError(
                f"The method {name!r} needs more training rows than coefficients. "
                "Use fewer terms, or leave it out of methods."
            )
    return list(dict.fromkeys(names))


class BuiltInMethods:
    """The six methods on one fold's training rows."""

    def __init__(self, fold: Fold, seed: int) -> None:
        self.formula = fold.design.formula.text()
        self.train = fold.train_data
        self.test = fold.held_out_data
        self.seed = seed

    def result(self, name: str) -> FoldResult:
        model = self.model(name)
        return FoldResult(model.predict(self.test).to_numpy(), model.sse, model.terms)

    def model(self, name: str) -> Model | ShrunkenModel:
        if name == "full":
            return fit(self.formula, self.train)
        if name in ("aic", "bic"):
            return self.subsets.best(name)
        if name == "forward":
            return stepwise(self.formula, self.train, direction="forward", by="aic").model
        shrink = lasso if name == "lasso" else ridge
        inner_folds = min(INNER_FOLDS, len(self.train))
        return shrink(self.formula, self.train, inner_folds, self.seed).best("minimum")

    @cached_property
    def subsets(self) -> Subsets:
        """One search serves both AIC and BIC."""
        return best_subsets(self.formula, self.train)
