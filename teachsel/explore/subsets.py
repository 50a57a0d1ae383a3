"""Best subsets on a training sample: the criteria disagree, and the winner moves with the split."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from teachsel import digits
from teachsel.data.split import split
from teachsel.errors import InputError, listed
from teachsel.explore import markup
from teachsel.explore.controls import menu, offer, show_if, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.plots import scatter
from teachsel.plots import subsets as subsets_plots
from teachsel.plots.by_size import TITLES
from teachsel.plots.picture import WIDTH, Picture
from teachsel.selection.subsets import Subsets, best_subsets

_VIEWS = {"criteria": "Best models", "scatter": "Scatter plots"}
_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_FEWEST_TRAINING_ROWS = 5  # that the slider offers
_FEWEST_ROWS_TO_SEARCH = 3
_MOST_SCATTER_PLOTS = 6
_MOST_TERMS_WHILE_DRAGGING = 30  # a larger search waits until the slider is let go


def subsets(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    train: float = 0.8,
    seed: int = 0,
    rng: str = "numpy",
    criterion: str = "bic",
    **options: Any,
) -> Explorer[Subsets]:
    """Split the rows, search all subsets, and compare the models that the criteria choose.

    Parameters
    ----------
    formula : str, optional
        The response and all the terms to offer. The default is "WP ~ ." on the baseball data.
    data : pandas.DataFrame, optional
        The table.
    train, seed, rng
        The first split, as for `ts.split`.
    criterion : {"r2", "adj_r2", "cp", "aic", "aicc", "bic", "mspe"}
        The criterion that the picture shows at the start.
    **options
        `keep`, `max_terms` and `nbest`, as for `ts.best_subsets`.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.best_subsets`. Its controls are `train`, `view` ("criteria" or
        "scatter") and `criterion`.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.explore.subsets(seed=42, rng="R").result.best("mspe").terms
    ('RD', 'Playoffs', 'Champion')
    """
    return SubsetsExplorer(Source(formula, data), train, seed, rng, criterion, options)


class SubsetsExplorer(Explorer[Subsets]):
    question = "Do the criteria agree on the best model, and does the split matter?"
    picture_height = subsets_plots.HEIGHT
    details_lines = 2

    def __init__(
        self,
        source: Source,
        train: float,
        seed: int,
        rng: str,
        criterion: str,
        options: dict[str, Any],
    ) -> None:
        self.seed = seed
        self._source = source
        self._options = options
        self._rng = {} if rng == "numpy" else {"rng": rng}
        self._split: dict[str, Any] = {}  # the options of ts.split behind the result
        self._winning_sizes: dict[int, int] = {}  # MSPE's, by seed, at this training share

        engine = source.design.engine
        shares = [share for share in _SHARES if share * engine.n >= _FEWEST_TRAINING_ROWS]
        live = len(engine.terms) <= _MOST_TERMS_WHILE_DRAGGING
        self._train = slider("Training share", shares, train, ".0%", live)
        self._view = menu("Picture", _VIEWS, "criteria")
        offered = {name: title for name, title in TITLES.items() if name != "press"}
        self._criterion = menu("Criterion", offered, criterion)
        super().__init__(
            {"train": self._train, "view": self._view, "criterion": self._criterion},
            [self._train, self._resample_button(), self._view, self._criterion],
        )

    def _compute(self) -> Subsets:
        wanted = {"train": self._train.value, "seed": self.seed, **self._rng}
        found = self.result
        if found is None or wanted != self._split:
            if wanted["train"] != self._split.get("train"):
                self._winning_sizes.clear()
            self._split = wanted
            found = self._search()
            self._winning_sizes[self.seed] = len(found.best("mspe").terms)
        offer(self._criterion, {name: TITLES[name] for name in ("r2", *found.criteria)})
        show_if(self._criterion, self._view.value == "criteria")
        return found

    def _search(self) -> Subsets:
        train, test = split(self._source.design.data, **self._split)
        rows = digits.count(len(train), "training row")
        if len(train) < _FEWEST_ROWS_TO_SEARCH:
            raise InputError(
                f"This split has only {rows}, which is too few to compare models. "
                "Choose a larger training share."
            )
        try:
            return best_subsets(self._source.formula, train, test, **self._options)
        except InputError as error:
            raise InputError(f"This split, with {rows}, does not work. {error}") from None

    def _describe(self, found: Subsets) -> tuple[str, list[Tile]]:
        assert found.test is not None
        # AICc takes the place of AIC while it is the chosen criterion.
        left_out = "aic" if self._criterion.value == "aicc" else "aicc"
        winners = {name: found.best(name) for name in found.criteria if name != left_out}
        tiles = [
            Tile(
                f"{TITLES[name]} picks",
                digits.count(len(model.terms), "term"),
                f"MSPE {digits.number(found.test.mspe(model.solution))}",
                "held-out" if name == "mspe" else "model",
            )
            for name, model in winners.items()
        ]
        different = len({model.terms for model in winners.values()})
        verdict = f"pick {different} different models" if different > 1 else "all pick one model"
        favourite = listed(winners["mspe"].terms, 6) or "only the intercept"
        sentence = (
            f"Trained on {found.design.engine.n:,} rows and tested on {len(found.test.rows):,}, "
            f"the criteria {verdict}. The model with the lowest test MSPE has {favourite}."
        )
        return sentence, tiles

    def _picture(self, found: Subsets) -> Picture:
        if self._view.value == "scatter":
            size = (WIDTH, self.picture_height)
            return scatter.in_two_columns(self._source.design, size, _MOST_SCATTER_PLOTS)
        return subsets_plots.one_criterion(found, self._criterion.value)

    def _code(self) -> str:
        rows = call("ts.split", self._source.rows_code, **self._split)
        return call("ts.best_subsets", literal(self._source.formula), f"*{rows}", **self._options)

    def _details(self, found: Subsets) -> str:
        if self._view.value == "scatter":
            count = len(self._source.design.formula.factors())
            code = call("ts.scatter", literal(self._source.formula), self._source.data_code)
            shown = min(count, _MOST_SCATTER_PLOTS)
            return markup.text(f"This shows {shown} of {count} predictors. To draw all: {code}")
        wins = Counter(self._winning_sizes.values())
        splits = digits.count(wins.total(), "split")
        chips = [
            markup.text(f"{digits.count(size, 'term')} × {wins[size]}", "ts-chip", "span")
            for size in sorted(wins)
        ]
        heading = markup.text(f"The sizes that test MSPE picked, in {splits}: ", tag="b")
        return markup.group([heading, *chips]) + markup.text(self._why_off_the_line(found))

    def _why_off_the_line(self, found: Subsets) -> str:
        winner = found.best(self._criterion.value).solution
        rival = found.better_than(winner)
        if rival is None or rival.n_coefficients <= winner.n_coefficients:
            return ""
        return (
            f"The star is not on the line: the model of its size with the lowest SSE has "
            f"{rival.n_coefficients} coefficients, and the winner has only {winner.n_coefficients}."
        )

    def _notes(self, found: Subsets) -> Sequence[str]:
        return self._source.design.notes + found.notes
