"""Tick predictors and see how much each inflates the others' variances."""

import math
from collections.abc import Sequence
from numbers import Real

import pandas as pd

from teachsel import digits
from teachsel.errors import InputError, listed
from teachsel.explore import markup
from teachsel.explore.checklist import Checklist
from teachsel.explore.controls import offer, picker, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call
from teachsel.linear.model import Model
from teachsel.linear.vif import Auxiliary, Inflation
from teachsel.plots import vif as plot
from teachsel.plots.picture import Picture

_THRESHOLDS = (2, 2.5, 3, 4, 5, 7.5, 10, 20)
_LARGEST = {"": "the largest VIF"}
_NO_BREAK = "\N{NO-BREAK SPACE}"  # keeps a slope on one line with its name
_LONGEST_IN_TILE = 18  # letters of a name
_PICTURE_AND_EQUATION = 392  # pixels, as is the next
_LINE_HEIGHT = 18
_LETTERS_IN_LINE = 145
_LETTERS_IN_SLOPE = 11  # with its sign and spaces
_MOST_LINES_KEPT = 3  # A longer equation is shown whole too, and moves the page below it.
_NARROW_INTERVAL = 4  # em, as is the next
_WIDEST_INTERVAL = 34


def vif(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    terms: str | Sequence[str] | None = None,
    threshold: float = 5,
) -> Explorer[pd.DataFrame]:
    """See the VIFs against a threshold, the correlations, and one term's auxiliary regression.

    Parameters
    ----------
    formula : str, default "WP ~ ."
        The response and the terms to offer.
    data : DataFrame, optional
        The baseball data if left out.
    terms : str or list of str, optional
        The terms that are ticked at the start. By default, all of them.
    threshold : float, default 5
        A VIF above this is marked as high.

    Returns
    -------
    Explorer
        Its `result` is the table of `ts.vif`. Its controls are terms, threshold and predictor.

    Examples
    --------
    >>> import teachsel as ts
    >>> explorer = ts.explore.vif("y ~ .", ts.load("cement"), terms=["x1", "x2"])
    >>> explorer.result["vif"].round(3).tolist()
    [1.055, 1.055]
    """
    if not (isinstance(threshold, Real) and 1 <= float(threshold) < math.inf):
        raise InputError(
            f"The threshold can't be {threshold!r}. No VIF is below 1, so give a number of at "
            "least 1, such as 5."
        )
    return VifExplorer(Source(formula, data), terms, float(threshold))


class VifExplorer(Explorer[pd.DataFrame]):
    question = "Which predictors give nearly the same information?"

    def __init__(self, source: Source, terms: str | Sequence[str] | None, threshold: float) -> None:
        self._source = source
        self._design = source.design
        equation_lines = _equation_lines(self._design.column_names)
        self.details_lines = equation_lines + 2  # and a line for each interval
        most_height = _PICTURE_AND_EQUATION - _LINE_HEIGHT * equation_lines
        self.picture_height = plot.height_for(self._design.engine.names, most_height)
        self._terms = Checklist(self._design, terms, rows=11)
        self._threshold = slider("Threshold", _THRESHOLDS, threshold)
        self._predictor = picker("Look closer at", _LARGEST, "")
        super().__init__(
            {"terms": self._terms, "threshold": self._threshold, "predictor": self._predictor},
            [self._terms.widget, self._threshold, self._predictor],
        )

    def _update_controls(self) -> None:
        offer(self._predictor, _LARGEST | {term: term for term in self._terms.value})

    def _compute(self) -> pd.DataFrame:
        self._model = Model(self._design, self._design.engine.fit(self._terms.terms))
        self._inflation = Inflation(self._model)
        table = self._inflation.table
        self._auxiliary = None
        if self._model.terms:
            term = self._predictor.value or table["adjusted"].idxmax()
            self._auxiliary = self._inflation.auxiliary(term)
        return table

    def _describe(self, table: pd.DataFrame) -> tuple[str, list[Tile]]:
        if self._auxiliary is None:
            return "Tick some predictors to see their VIFs.", []
        threshold = self._threshold.value
        above = list(table.index[table["adjusted"] > threshold])
        count = Tile(
            f"Above {threshold:g}",
            f"{len(above)} of {len(table)}",
            "terms",
            "bad" if above else "good",
        )
        tiles = _tiles(self._auxiliary, "bad" if self._auxiliary.term in above else "model")
        return _sentence(self._model, above, threshold), [count, *tiles]

    def _picture(self, table: pd.DataFrame) -> Picture:
        chosen = self._auxiliary.term if self._auxiliary else None
        return plot.picture(self._inflation, self._threshold.value, chosen, self.picture_height)

    def _code(self) -> str:
        return call("ts.vif", call("ts.fit", *self._source.model_code(self._terms.terms)))

    def _details(self, table: pd.DataFrame) -> str:
        if self._auxiliary is None:
            return ""
        equation = markup.text(_equation(self._auxiliary, self._model))
        return equation + _intervals(self._auxiliary.widening)

    def _notes(self, table: pd.DataFrame) -> Sequence[str]:
        return self._design.notes


def _sentence(model: Model, above: list[str], threshold: float) -> str:
    if model.p == model.n:
        return (
            f"With only {model.n} rows, this many terms fit any response exactly. "
            "Untick some of them."
        )
    if model.dependencies:
        return (
            f"In every row {listed(model.dependencies, 3)}. The data can't separate these terms, "
            "so their VIFs are infinite. Untick one term of each equation."
        )
    if not above:
        return f"No VIF is above {threshold:g}: each term adds enough information of its own."
    verb = "has a VIF" if len(above) == 1 else "have VIFs"
    return (
        f"{listed(above, 6)} {verb} above {threshold:g}: the other terms give much of the same "
        "information."
    )


def _tiles(auxiliary: Auxiliary, tone: str) -> list[Tile]:
    term = auxiliary.term if len(auxiliary.term) <= _LONGEST_IN_TILE else "the shaded term"
    rule = "1 / (1 − R²)" if auxiliary.df == 1 else f"per df, on {auxiliary.df} df"
    return [
        Tile(f"R² of {term}", digits.score("r2", auxiliary.r2), "on the other terms", tone),
        Tile(f"VIF of {term}", digits.number(auxiliary.widening**2, 3), rule, tone),
        Tile("Its interval widens", f"× {digits.number(auxiliary.widening, 3)}", "√VIF", tone),
    ]


def _equation_lines(column_names: Sequence[str]) -> int:
    """The room to keep for the auxiliary regression."""
    letters = sum(len(name) + _LETTERS_IN_SLOPE for name in column_names)
    return min(math.ceil(letters / _LETTERS_IN_LINE), _MOST_LINES_KEPT)


def _equation(auxiliary: Auxiliary, model: Model) -> str:
    if math.isinf(auxiliary.widening):
        return f"In every row: {'; '.join(model.dependencies)}"
    if auxiliary.df > 1:
        return f"{auxiliary.term} has {auxiliary.df} columns. Its VIF combines their regressions."
    right = digits.number(auxiliary.intercept, 3)
    for name, slope in auxiliary.slopes.items():
        sign = "−" if slope < 0 else "+"
        right += " " + _NO_BREAK.join([sign, digits.number(abs(slope), 3), name])
    return f"Auxiliary regression: {auxiliary.term} ≈ {right}"


def _intervals(widening: float) -> str:
    """Two bars, whose widths have the ratio of the two confidence intervals."""
    wide = min(_NARROW_INTERVAL * widening, _WIDEST_INTERVAL)
    uncorrelated = _interval("Interval if uncorrelated", wide / widening, "ts-faint")
    return uncorrelated + _interval("Interval in this model", wide, "ts-model")


def _interval(label: str, width: float, tone: str) -> str:
    words = markup.group([markup.text(label)], css="flex: 0 0 12em")
    bar = markup.group([], css=f"width: {width:.2f}em; height: 0.5em; background: currentColor")
    return markup.group([words, bar], tone, "display: flex; align-items: center")
