"""Step through the folds of a cross-validation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.columns import row_name
from teachsel.explore.checklist import Checklist
from teachsel.explore.controls import Stepper, menu, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call
from teachsel.linear.model import Model
from teachsel.options import whole_number
from teachsel.plots import folds as picture
from teachsel.plots.scene import Scene
from teachsel.validation.cross_validation import CrossValidation, validate_model
from teachsel.validation.folds import make_folds
from teachsel.validation.refit import Fold

_SCHEMES = {
    "holdout": "Single holdout (20%)",
    "two-fold": "Two-fold",
    "k-fold": "k-fold",
    "loo": "Leave-one-out",
}


def folds(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    terms: str | Sequence[str] | None = None,
    scheme: str = "k-fold",
    k: int = 5,
    seed: int = 0,
) -> Explorer:
    """See each fold's rows, predictions and error. Gives a cross-validation.

    `scheme` is "holdout", "two-fold", "k-fold", "loo", or the column or index level to group by.

    >>> import teachsel as ts
    >>> explorer = ts.explore.folds("y ~ .", ts.load("cement"), terms=["x1", "x2"], scheme="loo")
    >>> round(explorer.result.mspe, 4)
    7.2217
    """
    return FoldsExplorer(Source(formula, data), terms, scheme, k, seed)


class FoldsExplorer(Explorer):
    question = "How well does this model predict rows that it has not seen?"
    picture_size = picture.SIZE

    def __init__(
        self, source: Source, terms: str | Sequence[str] | None, scheme: str, k: int, seed: int
    ) -> None:
        self._source, self._design, self.seed = source, source.design, seed
        n = source.design.engine.n
        self._terms, self._stepper = Checklist(source.design, terms, rows=8), Stepper()
        self._options: dict[str, Any] = {}
        groups = _groupings(source.design.data, scheme)
        schemes = _SCHEMES | {name: f"By group: {name}" for name in groups if name not in _SCHEMES}
        stops = [stop for stop in (*range(2, 14), 15, 20, 50, 100, min(n, 5000)) if stop <= n]
        self._scheme = menu("Scheme", schemes, scheme)
        self._k = slider("Number of folds, k", stops, min(whole_number("k", k, 2), n))
        self._shuffle = self._resample_button()
        super().__init__(
            {
                "terms": self._terms,
                "scheme": self._scheme,
                "k": self._k,
                "fold": self._stepper.position,
            },
            [self._stepper.widget, self._scheme, self._k, self._shuffle, *self._terms.panel],
        )

    @property
    def _fold(self) -> int | None:
        """Position 0 shows all the folds at once."""
        return self._stepper.position.value - 1 if self._stepper.position.value else None

    def _compute(self) -> CrossValidation:
        scheme, design = self._scheme.value, self._design
        random = scheme in ("holdout", "two-fold", "k-fold")
        self._k.disabled, self._shuffle.disabled = scheme != "k-fold", not random
        options = {"folds": {"two-fold": 2, "k-fold": self._k.value}.get(scheme, scheme)}
        options |= {"seed": self.seed} if random else {}
        if options != self._options:
            every_row = np.ones(design.engine.n, dtype=bool)
            self._dealings = make_folds(design.data, every_row, options["folds"], self.seed, 1)
            self._options, count = options, len(self._dealings[0].sizes)
            self._stepper.restart(count)
            self._stepper.position.interval = int(np.clip(12_000 / count, 250, 1500))
        elif self.result and self.result.fit.terms == self._terms.terms:
            return self.result
        return validate_model(Model(design, design.engine.fit(self._terms.terms)), self._dealings)

    def _describe(self) -> tuple[str, list[Tile]]:
        cv, fold, n = self.result, self._fold, self._design.engine.n
        round_ = cv.repeats[0]
        sizes, mspe = round_.folds.sizes, round_.fold_mspe
        total = Tile(
            "Held-out MSPE", digits.number(cv.mspe), f"SE {digits.number(cv.se, 2)}", "held-out"
        )
        training = Tile("Training MSE", digits.number(cv.train_mse), "on the rows it saw", "model")
        if fold is None:
            excess = cv.mspe / cv.train_mse - 1 if cv.train_mse else np.inf
            side = "above" if excess >= 0 else "below"
            gap = f"{digits.number(100 * abs(excess), 2)}% {side}" if cv.train_mse else "above"
            sentence = (
                f"Over {digits.count(len(sizes), 'fold')}, the held-out error is {gap} the "
                "training error. Press Next to see the folds one at a time."
            )
            return sentence, [Tile("This fold", "–"), Tile("Pooled so far", "–"), total, training]
        rows = round_.folds.members[fold]
        held = f"the {len(rows):,} held out"
        if len(rows) == 1:
            held = f"the row labelled {row_name(self._design.rows[rows[0]])}"
        elif self._scheme.value not in _SCHEMES:
            held = f"the {len(rows):,} rows of {round_.folds.names[fold]}"
        so_far = np.average(mspe[: fold + 1], weights=sizes[: fold + 1])
        return (
            f"Fold {fold + 1:,} of {len(sizes):,}: fit the model to {n - len(rows):,} rows, then "
            f"predict {held}.",
            [
                Tile(
                    "This fold",
                    digits.number(mspe[fold]),
                    digits.count(len(rows), "row"),
                    "held-out",
                ),
                Tile(
                    "Pooled so far",
                    digits.number(so_far),
                    digits.count(sizes[: fold + 1].sum(), "row"),
                    "held-out",
                ),
                total,
                training,
            ],
        )

    def _scene(self) -> Scene:
        cv, fold = self.result, self._fold
        if fold is None:
            return picture.scene(cv)
        trained = Fold(cv.design, cv.repeats[0].folds.members[fold]).engine.fit(cv.fit.terms)
        return picture.scene(cv, fold, trained.predict(self._design.engine.x))

    def _code(self) -> str:
        formula = self._source.formula_code(self._terms.terms)
        return call("ts.cross_validate", formula, self._source.rows_code, **self._options)

    def _notes(self) -> Sequence[str]:
        return self._design.notes


def _groupings(data: pd.DataFrame, asked_for: str) -> list[str]:
    """Index levels and text columns whose values repeat, and the column that the user named."""
    levels = {
        name: data.index.get_level_values(name)
        for name in data.index.names
        if isinstance(name, str)
    }
    texts = {str(name): values for name, values in data.items() if values.dtype.kind == "O"}
    found = [
        name for name, values in (levels | texts).items() if 1 < values.nunique() <= len(data) / 2
    ]
    return [*found, *({asked_for} & {*levels, *map(str, data.columns)})]
