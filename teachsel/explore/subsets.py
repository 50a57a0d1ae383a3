"""Best subsets on a training sample: the criteria disagree, and the winner moves with the split."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pandas as pd

from teachsel import digits
from teachsel.data.split import split
from teachsel.errors import InputError, listed
from teachsel.explore import markup
from teachsel.explore.controls import menu, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.least_squares.criteria import LABELS
from teachsel.plots import scatter
from teachsel.plots import subsets as picture
from teachsel.plots.parts import GapScale
from teachsel.plots.scene import Scene
from teachsel.selection.subsets import Subsets, best_subsets

_VIEWS = {"criteria": "Criteria by size", "scatter": "Scatter plots"}
_MOST_PANELS = 12
_QUICK_TERMS = 30


def subsets(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    train: float = 0.8,
    seed: int = 0,
    rng: str = "numpy",
    **options: Any,
) -> Explorer:
    """Split, search and compare the winners. `options` are keep, max_terms and nbest.

    >>> import teachsel as ts
    >>> ts.explore.subsets(seed=42, rng="R").result.best("mspe").terms
    ('RD', 'Playoffs', 'Champion')
    """
    return SubsetsExplorer(Source(formula, data), train, seed, rng, options)


class SubsetsExplorer(Explorer):
    question = "Do the criteria agree on the best model, and does the split matter?"
    picture_size = picture.SIZE
    details_height = 36

    def __init__(
        self, source: Source, train: float, seed: int, rng: str, options: dict[str, Any]
    ) -> None:
        self._source, self.seed, self._options = source, seed, options
        self._rng = {} if rng == "numpy" else {"rng": rng}
        self._splitting: dict[str, Any] = {}
        self._before: dict[str, Any] = {}  # the splitting that the last move left behind
        self._winners: Counter[int] = Counter()  # MSPE's sizes, at this training share
        self._scales: dict[str, GapScale] = {}
        self._search = lru_cache(maxsize=1)(self._split_and_search)
        shares = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
        controls = {
            "train": slider("Training share", shares, train, ".0%"),
            "view": menu("Picture", _VIEWS, "criteria"),
        }
        super().__init__(controls, [controls["train"], self._resample_button(), controls["view"]])

    def _work_ahead(self) -> None:
        """A Resample or a step of the slider is usually followed by another like it."""
        before, now = self._before, self._splitting
        if not before or len(self._source.design.engine.terms) > _QUICK_TERMS:
            return
        shares = [share for _, share in self.controls["train"].options]
        stop = 2 * shares.index(now["train"]) - shares.index(before["train"])
        if 0 <= stop < len(shares):
            with suppress(InputError):
                self._search(shares[stop], 2 * now["seed"] - before["seed"])

    def _split_and_search(self, share: float, seed: int) -> Subsets:
        train, test = split(self._source.design.data, share, seed, **self._rng)
        return best_subsets(self._source.formula, train, test, **self._options)

    def _compute(self) -> Subsets:
        splitting = {"train": self.controls["train"].value, "seed": self.seed, **self._rng}
        if splitting == self._splitting and self.result:
            return self.result
        if splitting["train"] != self._splitting.get("train"):
            self._winners.clear()
        self._before, self._splitting = self._splitting, splitting
        found = self._search(splitting["train"], self.seed)
        self._winners[len(found.best("mspe").terms)] += 1
        return found

    def _describe(self) -> tuple[str, list[Tile]]:
        found = self.result
        winners = {name: found.best(name) for name in found.criteria}
        tiles = [
            Tile(
                f"{'Test MSPE' if name == 'mspe' else LABELS[name]} picks",
                digits.count(len(model.terms), "term"),
                f"MSPE {digits.number(found.test.mspe(model.solution))}",
                "held-out" if name == "mspe" else "model",
            )
            for name, model in winners.items()
        ]
        different = len({model.terms for model in winners.values()})
        verdict = f"pick {different} different models" if different > 1 else "all pick one model"
        return (
            f"Trained on {found.design.engine.n:,} rows and tested on {len(found.test.rows):,}, "
            f"the criteria {verdict}. The test rows favour "
            f"{listed(winners['mspe'].terms, 8) or 'the intercept alone'}.",
            tiles,
        )

    def _scene(self) -> Scene:
        if self.controls["view"].value == "scatter":
            return scatter.scene(self._source.design, self.picture_size, _MOST_PANELS)
        return picture.scene(self.result, earlier=self._scales)

    def _code(self) -> str:
        rows = call("ts.split", self._source.rows_code, **self._splitting)
        return call("ts.best_subsets", literal(self._source.formula), f"*{rows}", **self._options)

    def _details(self) -> str:
        if self.controls["view"].value == "scatter":
            count = len(scatter.predictors(self._source.design))
            cut = f"These are the first {_MOST_PANELS} of {count} predictors. " * (
                count > _MOST_PANELS
            )
            code = call("ts.scatter", literal(self._source.formula), self._source.data_code)
            return markup.text(f"{cut}For a figure of your own: {code}")
        splits = digits.count(self._winners.total(), "split")
        chips = [
            markup.text(f"{digits.count(size, 'term')} × {wins}", "ts-chip", "span")
            for size, wins in sorted(self._winners.items())
        ]
        return markup.group([markup.text(f"MSPE's winners over {splits}: ", tag="b"), *chips])

    def _notes(self) -> Sequence[str]:
        return self._source.design.notes + self.result.notes
