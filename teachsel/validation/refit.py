"""The loop of cross-validation: hold a fold out, fit to the other rows, and predict the fold."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit
from teachsel.progress import counted
from teachsel.validation.folds import Folds

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class FoldResult:
    """What one method gives after it is fitted to one fold's training rows."""

    predictions: np.ndarray  # of the held-out rows
    train_sse: float
    terms: tuple[str, ...] | None = None  # if the method selected them in this fold


@dataclass(frozen=True, eq=False)
class Fold:
    """The training rows and the held-out rows of one fold."""

    design: Design
    held_out: np.ndarray  # positions among the design's rows
    group: Hashable = None  # the fold's label, if the user's own labels made the folds

    @cached_property
    def train(self) -> np.ndarray:
        return np.delete(np.arange(self.design.engine.n), self.held_out)

    @property
    def train_data(self) -> pd.DataFrame:
        return self.design.data.take(self.train)

    @property
    def held_out_data(self) -> pd.DataFrame:
        return self.design.data.take(self.held_out)

    @cached_property
    def engine(self) -> LeastSquares:
        """Fits any of the terms to the training rows."""
        whole = self.design.engine
        if not self.design.learns_from_rows:
            return whole.on_rows(self.train)
        own = self._relearnt.engine
        return LeastSquares(own.x, whole.y[self.train], own.groups, own.margins, own.names)

    @cached_property
    def x_held_out(self) -> np.ndarray:
        """The held-out rows, in the columns of `engine`."""
        if not self.design.learns_from_rows:
            return self.design.engine.x[self.held_out]
        return self._relearnt.encode(self.held_out_data, self.engine.terms).x

    def result(self, fit: Fit) -> FoldResult:
        """The result of a least-squares fit from `engine`."""
        if self.group is not None:
            self._require_predictable_group(fit)
        design = self._relearnt if self.design.learns_from_rows else self.design
        predictions = design.predict(fit, self.x_held_out, self._held_out_labels)
        return FoldResult(predictions, fit.sse, design.names(fit.terms))

    def unpredictable(self, fit: Fit) -> tuple[Hashable, tuple[str, ...]] | None:
        """The first held-out row whose prediction is arbitrary, and the terms that make it so."""
        problem = fit.unpredictable(self.x_held_out)
        if problem is None:
            return None
        row, dependency = problem
        terms = np.unique(self.engine.term_of_column[dependency.columns])
        return self._held_out_labels[row], self.design.names(terms)

    def _require_predictable_group(self, fit: Fit) -> None:
        """A level that only one group has need not be rare, so the usual advice would be wrong."""
        found = self.unpredictable(fit)
        if found is None:
            return
        _, names = found
        terms = listed(names)
        raise InputError(
            f"The group {self.group} can't be predicted from the other groups: "
            f"it has values of {terms} that no other group has. Leave {terms} out of the model, "
            "or use other folds."
        )

    @cached_property
    def _held_out_labels(self) -> pd.Index:
        return self.design.rows[self.held_out]

    @cached_property
    def _relearnt(self) -> Design:
        """The design whose knots, means and the like come from the training rows alone."""
        return self.design.on_rows(self.train)


@dataclass(frozen=True, eq=False)
class Repeat:
    """One method's errors in one pass through the folds."""

    folds: Folds
    errors: np.ndarray  # for each row; NaN if it was never held out
    train_sse: np.ndarray  # for each fold
    terms: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by fold, where known

    @classmethod
    def empty(cls, folds: Folds) -> "Repeat":
        return cls(folds, np.full(len(folds.codes), np.nan), np.full(len(folds.sizes), np.nan))

    @cached_property
    def mspe_and_se(self) -> tuple[float, float]:
        return self.folds.pooled(self.errors**2)

    @property
    def fold_mspe(self) -> np.ndarray:
        return self.folds.means(self.errors**2)

    @property
    def fold_train_mse(self) -> np.ndarray:
        return self.train_sse / (len(self.errors) - self.folds.sizes)


def refit_folds(
    design: Design,
    folds: Folds,
    fit_methods: Callable[[Fold], Mapping[Key, FoldResult]],
    only: Sequence[int] | None = None,
) -> dict[Key, Repeat]:
    """Run `fit_methods` on every fold, or `only` some, and collect each method's errors.

    A method that gives no result in some fold is left out, since its error would not compare.
    """
    numbers = range(len(folds.sizes)) if only is None else only
    repeats: dict[Key, Repeat] = {}
    for number in counted(numbers, "folds"):
        group = folds.names[number] if folds.by_group else None
        fold = Fold(design, folds.members[number], group)
        results = fit_methods(fold)
        if number == numbers[0]:
            repeats = {key: Repeat.empty(folds) for key in results}
        repeats = {key: repeat for key, repeat in repeats.items() if key in results}

        actual = design.engine.y[fold.held_out]
        for key, repeat in repeats.items():
            result = results[key]
            repeat.errors[fold.held_out] = actual - result.predictions
            repeat.train_sse[number] = result.train_sse
            if result.terms is not None:
                repeat.terms[number] = result.terms
    return repeats
