"""Step through the folds of a cross-validation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.explore.checklist import Checklist
from teachsel.explore.controls import Stepper, menu, picker, show_if, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.linear.model import Model
from teachsel.options import whole_number
from teachsel.plots import folds as plot
from teachsel.plots.picture import Picture
from teachsel.validation.cross_validation import CrossValidation, validate_model
from teachsel.validation.folds import Folds, label_columns, make_folds
from teachsel.validation.refit import Fold

_SCHEMES = {
    "holdout": "Single holdout (20%)",
    "two-fold": "Two-fold",
    "k-fold": "k-fold",
    "loo": "Leave-one-out",
}
_RANDOM_SCHEMES = ("holdout", "two-fold", "k-fold")
_MOST_SCHEME_BUTTONS = 8
_DEFAULT_K = 5
_K_STOPS = (*range(2, 14), 15, 20, 50, 100)
_LARGEST_K = 5_000
_PLAY_MS = 12_000  # for all the folds, as far as the next two limits for one fold allow
_SHORTEST_FOLD_MS = 250
_LONGEST_FOLD_MS = 1_500


def folds(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    terms: str | Sequence[str] | None = None,
    scheme: str = "k-fold",
    k: int = _DEFAULT_K,
    seed: int = 0,
) -> Explorer[CrossValidation]:
    """See each fold's rows, predictions and error.

    Parameters
    ----------
    formula : str, default "WP ~ ."
        The response and the terms to offer.
    data : DataFrame, optional
        The baseball data if left out.
    terms : str or list of str, optional
        The terms that are ticked at the start. By default, all of them.
    scheme : str, default "k-fold"
        "holdout", "two-fold", "k-fold", "loo", or the column or index level to group by.
    k : int, default 5
        The number of folds whenever the scheme is "k-fold".
    seed : int, default 0
        Chooses the random folds. Resample moves on to the next seed.

    Returns
    -------
    Explorer
        Its `result` is a `CrossValidation`. Its controls are terms, scheme, k and fold, where
        fold 0 shows all the folds at once.

    Examples
    --------
    >>> import teachsel as ts
    >>> explorer = ts.explore.folds("y ~ .", ts.load("cement"), terms=["x1", "x2"], scheme="loo")
    >>> round(explorer.result.mspe, 4)
    7.2217
    """
    return FoldsExplorer(Source(formula, data), terms, scheme, k, seed)


class FoldsExplorer(Explorer[CrossValidation]):
    question = "How well does this model predict rows that it has not seen?"
    picture_height = plot.HEIGHT

    def __init__(
        self, source: Source, terms: str | Sequence[str] | None, scheme: str, k: int, seed: int
    ) -> None:
        self._source = source
        self._design = source.design
        self.seed = whole_number("seed", seed, 0)
        self._partitions: list[Folds] = []
        self._partitions_made_for: tuple[int | str, int] | None = None

        groups = _groupings(self._design.data, scheme)
        schemes = _SCHEMES | {name: f"By group: {name}" for name in groups if name not in _SCHEMES}
        control = menu if len(schemes) <= _MOST_SCHEME_BUTTONS else picker
        self._scheme = control("Scheme", schemes, scheme)

        n = self._design.engine.n
        stops = [stop for stop in (*_K_STOPS, min(n, _LARGEST_K)) if stop <= n]
        k = whole_number("k", min(k, n) if k == _DEFAULT_K else k, 2, n)
        self._k = slider("Number of folds, k", stops, k)

        ticked = _all_but_labels(source, scheme) if terms is None else terms
        self._terms = Checklist(self._design, ticked, rows=8)
        self._stepper = Stepper()
        self._resample = self._resample_button()
        super().__init__(
            {
                "terms": self._terms,
                "scheme": self._scheme,
                "k": self._k,
                "fold": self._stepper.position,
            },
            [self._stepper.widget, self._scheme, self._k, self._resample, self._terms.widget],
        )

    @property
    def _fold(self) -> int | None:
        """The fold on show, from 0; None while all the folds are."""
        position = self._stepper.position.value
        return position - 1 if position else None

    @property
    def _is_random(self) -> bool:
        return self._scheme.value in _RANDOM_SCHEMES

    @property
    def _folds_option(self) -> int | str:
        """The scheme, as `cross_validate` takes it."""
        numbers = {"two-fold": 2, "k-fold": self._k.value}
        return numbers.get(self._scheme.value, self._scheme.value)

    def _update_controls(self) -> None:
        show_if(self._k, self._scheme.value == "k-fold")
        self._resample.disabled = not self._is_random
        seed = self.seed if self._is_random else 0
        if (self._folds_option, seed) == self._partitions_made_for:
            return
        every_row = np.ones(self._design.engine.n, dtype=bool)
        self._partitions = make_folds(self._design.data, every_row, self._folds_option, seed, 1)
        self._partitions_made_for = (self._folds_option, seed)
        n_folds = len(self._partitions[0].sizes)
        self._stepper.restart(n_folds)
        interval = np.clip(_PLAY_MS / n_folds, _SHORTEST_FOLD_MS, _LONGEST_FOLD_MS)
        self._stepper.position.interval = int(interval)

    def _compute(self) -> CrossValidation:
        last = self.result
        same_folds = last is not None and last.repeats[0].folds is self._partitions[0]
        if last is not None and same_folds and self._model.terms == self._terms.value:
            return last  # Only the fold on show has changed.
        self._model: Model = Model(self._design, self._design.engine.fit(self._terms.terms))
        return validate_model(self._model, self._partitions)

    def _describe(self, cv: CrossValidation) -> tuple[str, list[Tile]]:
        standard_error = f"standard error {digits.number(cv.se, 2)}"
        overall = [
            Tile("Held-out MSPE", digits.number(cv.mspe), standard_error, "held-out"),
            Tile("Training MSE", digits.number(cv.train_mse), "on the training rows", "model"),
        ]
        if self._fold is None:
            return _overview(cv), [*_overview_tiles(cv), *overall]
        sentence = _fold_sentence(cv, self._fold, self._scheme.value)
        return sentence, [*_fold_tiles(cv, self._fold), *overall]

    def _picture(self, cv: CrossValidation) -> Picture:
        if self._fold is None or cv.fit is None:
            return plot.picture(cv)
        training = Fold(cv.design, cv.repeats[0].folds.members[self._fold]).engine
        return plot.picture(cv, self._fold, training.fit(cv.fit.terms).predict(training.x))

    def _code(self) -> str:
        formula, rows = self._source.model_code(self._terms.terms)
        if label_columns(self._design.data, self._folds_option):
            # `.` would skip the column of labels, even if it is ticked.
            formula = literal(self._model.formula)
            rows = self._source.rows_code
        seed = {"seed": self.seed} if self._is_random else {}
        return call("ts.cross_validate", formula, rows, folds=self._folds_option, **seed)

    def _notes(self, cv: CrossValidation) -> Sequence[str]:
        return self._design.notes


def _overview(cv: CrossValidation) -> str:
    n_folds = len(cv.repeats[0].folds.sizes)
    advice = "see the training rows too" if n_folds == 1 else "see the folds one at a time"
    if cv.train_mse == 0:
        return f"The model fits its training rows exactly. Press Next to {advice}."
    excess = cv.mspe / cv.train_mse - 1
    percent = digits.number(100 * abs(excess), 2)
    side = "above" if excess >= 0 else "below"
    return f"The held-out error is {percent}% {side} the training error. Press Next to {advice}."


def _overview_tiles(cv: CrossValidation) -> list[Tile]:
    sizes = cv.repeats[0].folds.sizes
    size = f"{sizes.min():,}"
    if sizes.max() > sizes.min():
        size += f" to {sizes.max():,}"
    return [
        Tile("Folds", f"{len(sizes):,}"),
        Tile("Rows in a fold", size, f"of {cv.design.engine.n:,} rows"),
    ]


def _fold_sentence(cv: CrossValidation, fold: int, scheme: str) -> str:
    partition = cv.repeats[0].folds
    rows = partition.members[fold]
    if len(rows) == 1:
        held_out = f"the row labelled {row_name(cv.design.rows[rows[0]])}"
    elif partition.by_group:
        held_out = f"the {len(rows):,} rows whose {scheme} is {partition.names[fold]}"
    else:
        held_out = f"the {len(rows):,} held-out rows"
    training = digits.count(cv.design.engine.n - len(rows), "row")
    return (
        f"Fold {fold + 1:,} of {len(partition.sizes):,}: fit the model to {training}, then "
        f"predict {held_out}."
    )


def _fold_tiles(cv: CrossValidation, fold: int) -> list[Tile]:
    errors = cv.repeats[0].fold_mspe[: fold + 1]
    sizes = cv.repeats[0].folds.sizes[: fold + 1]
    so_far = np.average(errors, weights=sizes)
    return [
        Tile("This fold", digits.number(errors[-1]), digits.count(sizes[-1], "row"), "held-out"),
        Tile("Mean so far", digits.number(so_far), digits.count(sizes.sum(), "row"), "held-out"),
    ]


def _all_but_labels(source: Source, scheme: str) -> Sequence[str]:
    """The terms that `cross_validate` would use: `.` skips the column that labels the folds."""
    offered = source.design.engine.names
    labels = label_columns(source.design.data, scheme)
    if not labels:
        return offered
    used = Design(source.formula, source.design.data, exclude=labels).engine.names
    return [term for term in offered if term in used]


def _groupings(data: pd.DataFrame, asked_for: str) -> list[str]:
    """Index levels and text columns whose values repeat, and the column that the user named."""
    levels = [name for name in data.index.names if isinstance(name, str)]
    candidates = {name: data.index.get_level_values(name) for name in levels}
    for name, values in data.items():
        if values.dtype.kind == "O":
            candidates[str(name)] = pd.Index(values)
    found = [
        name
        for name, labels in candidates.items()
        if 1 < labels.nunique() <= len(data) / 2 and not labels.hasnans
    ]
    if asked_for in levels or asked_for in map(str, data.columns):
        found.append(asked_for)
    return found
