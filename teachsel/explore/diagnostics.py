"""Check a model's residuals, and see which single rows would change the search's choice."""

from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.explore import markup
from teachsel.explore.checklist import Checklist
from teachsel.explore.controls import menu, offer, picker
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.row_keys import NO_ROW, RowKeys
from teachsel.explore.source import Source, call, literal
from teachsel.least_squares.criteria import LABELS
from teachsel.least_squares.fit import Terms
from teachsel.linear.model import Model
from teachsel.linear.responses import Responses
from teachsel.options import check_choice
from teachsel.plots import model_checks, names
from teachsel.plots.picture import Picture
from teachsel.plots.row_marks import RowMarks, largest
from teachsel.plots.style import SMALLEST_TEXT
from teachsel.selection.sensitivity import (
    CRITERIA,
    METHODS,
    Sensitivity,
    choose,
    influence_rank,
    sensitivity,
    without_row,
)

_VIEWS = {
    "residuals": "Residuals",
    "influence": "Influence",
    "terms": "By term",
    "added": "Added variable",
}
_SEARCHES = {
    "backward": "backward search",
    "forward": "forward search",
    "both": "stepwise search",
    "best": "best subsets",
}
_ROWS_TO_OFFER = 10  # of the most influential rows, and again of those that change the choice
_ROWS_TO_LIST = 7
_TERMS_TO_LIST = 40
_NAME_IN_TILE = 110  # pixels
_REMEMBERED_DESIGNS = 4


def diagnostics(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    terms: str | Sequence[str] | None = None,
    method: Literal["backward", "forward", "both", "best"] | None = None,
    by: Literal["aic", "aicc", "bic"] = "bic",
    view: Literal["residuals", "influence", "terms", "added"] = "residuals",
    leave_out: Hashable = NO_ROW,
) -> "DiagnosticsExplorer":
    """Check the model that a search chose, and find the single rows that would change its choice.

    Every row is examined, up to 500,000 rows × columns and 40 terms (20 for best subsets). Past
    that, or with a spline, only the most influential rows are, and the explorer says how many.

    Parameters
    ----------
    formula : str, optional
        The response and all the terms that the search may choose. The default is
        "log(salary) ~ ." on the salaries data.
    data : pandas.DataFrame, optional
        The table.
    terms : str or list of str, optional
        The terms of the model to check. By default, those that the search chooses.
    method : {"backward", "forward", "both", "best"}, optional
        The search: a direction of `ts.stepwise`, or `ts.best_subsets`. The default is "backward",
        or "forward" if all the terms together fit exactly.
    by : {"aic", "aicc", "bic"}, default "bic"
        The criterion of the search.
    view : {"residuals", "influence", "terms", "added"}, default "residuals"
        The picture: residuals against fitted values and normal quantiles; leverage and Cook's
        distance; residuals against each term; or added-variable plots.
    leave_out : label, default "none"
        A row to leave out, by its label. If labels repeat, give its position, counted from 0.

    Returns
    -------
    Explorer
        Its `result` is the model in the picture. Its controls are `transformation` ("none", "sqrt"
        or "log"), `terms`, `view` and `leave_out`. Its `changing_rows` are the labels of the rows
        that change the choice. `chosen` are the terms that the search chooses on the rows in use.

    Examples
    --------
    >>> import teachsel as ts
    >>> explorer = ts.explore.diagnostics("y ~ .", ts.load("cement"))
    >>> explorer.set(transformation="log", terms=["x1", "x2"], leave_out=9).code
    'ts.fit("log(y) ~ x1 + x2", ts.load("cement").drop(index=[9]))'
    """
    source = Source(formula, data, "log(salary) ~ .", "salaries")
    if method is None:
        method = "backward" if source.design.engine.full.sse else "forward"
    check_choice("method", method, METHODS)
    check_choice("criterion", by, CRITERIA)
    return DiagnosticsExplorer(source, terms, method, by, view, leave_out)


class DiagnosticsExplorer(Explorer[Model]):
    question = "Can we trust the model that won?"
    picture_height = model_checks.HEIGHT
    details_lines = 4

    def __init__(
        self,
        source: Source,
        terms: str | Sequence[str] | None,
        method: str,
        by: str,
        view: str,
        leave_out: Hashable,
    ) -> None:
        self._source = source
        self._search_name = f"{_SEARCHES[method]} by {LABELS[by]}"
        self._responses = Responses(source.design)
        self._keys = RowKeys(source.design.rows)
        self._asked_row = self._keys.position(leave_out)  # offered even if it is not influential
        self._shown: dict[str, Any] = {}  # the controls' values at the last redraw

        # Each is worked out once for a transformation, or for a transformation and a row.
        self._sensitivity = cache(lambda name: sensitivity(self._design(name, None), method, by))
        self._design = lru_cache(_REMEMBERED_DESIGNS)(self._make_design)
        self._choice = cache(lambda name, row: choose(self._design(name, row), method, by).terms)

        given = self._responses.given
        if terms is None:
            terms = source.design.names(self._sensitivity(given).choice.terms)
        self._transformation = menu("Transformation", {n: n for n in self._responses.names}, given)
        self._terms = Checklist(source.design, terms, rows=7)
        self._view = menu("Picture", _VIEWS, view)
        self._leave_out = picker("Leave out a row", self._row_options(self._asked_row), leave_out)
        controls = {
            "transformation": self._transformation,
            "terms": self._terms,
            "view": self._view,
            "leave_out": self._leave_out,
        }
        tick_choice = self._button("Tick the chosen terms", self._tick_choice)
        panel = [self._view, self._transformation, self._leave_out, self._terms.widget, tick_choice]
        super().__init__(controls, panel)

    @property
    def changing_rows(self) -> pd.Index:
        """The rows without any one of which the choice changes, the most influential first."""
        return self._source.design.rows[self._found.changing_rows]

    @property
    def chosen(self) -> tuple[str, ...]:
        """The terms that the search chooses, without the row that is left out."""
        return self._source.design.names(self._chosen(self._row))

    # The state of the controls

    @property
    def _found(self) -> Sensitivity:
        return self._sensitivity(self._transformation.value)

    @property
    def _row(self) -> int | None:
        """The position of the row that is left out."""
        return self._keys.position(self._leave_out.value)

    def _make_design(self, transformation: str, row: int | None) -> Design:
        design = self._responses.design(transformation)
        return design if row is None else without_row(design, row)

    def _chosen(self, row: int | None) -> Terms:
        """What the search chooses, on all the rows or without one."""
        choice = self._found.choice
        if row is None:
            return choice.terms
        try:
            other = self._choice(self._transformation.value, row)
        except InputError as error:
            raise InputError(f"Without row {self._keys.name(row)}: {error}") from None
        return choice.terms if choice.is_same_model(other) else other

    def _tick_choice(self) -> None:
        self._terms.value = self.chosen

    def _move(self, values: dict[str, Any]) -> None:
        if "leave_out" in values:
            self._asked_row = self._keys.position(values["leave_out"])
            self._update_controls()
        super()._move(values)

    def _update_controls(self) -> None:
        """Offer the rows with the most influence on this model, or on the search's choice."""
        found = self._found
        influence = influence_rank(found.choice.engine.fit(self._terms.terms))
        changing = found.changing_rows[:_ROWS_TO_OFFER]
        influence[changing] = np.maximum(influence[changing], found.influence[changing])
        rows = {*largest(influence, _ROWS_TO_OFFER), *changing, self._row, self._asked_row}
        ranked = sorted((row for row in rows if row is not None), key=lambda row: -influence[row])
        offer(self._leave_out, self._row_options(*ranked))

    def _row_options(self, *rows: int | None) -> dict[Hashable, str]:
        named = {self._keys.key(row): self._keys.name(row) for row in rows if row is not None}
        return {NO_ROW: "none", **named}

    # The result, and what is shown of it

    def _compute(self) -> Model:
        with_row = self._chosen(None)
        without = self._chosen(self._row)
        hints = [
            _hint(term in with_row, term in without) for term in self._source.design.engine.terms
        ]
        self._terms.show_hints("The search", hints)
        design = self._design(self._transformation.value, self._row)
        return Model(design, design.engine.fit(self._terms.terms))

    def _describe(self, model: Model) -> tuple[str, list[Tile]]:
        before = self._shown
        self._shown = {name: control.value for name, control in self.controls.items()}
        moved = {name for name in before if before[name] != self._shown[name]}
        if moved == {"transformation"}:
            sentence = (
                f"The response is now {model.design.response}. Judge it by the pictures: R² can't "
                f"compare two responses. {self._how_many_rows()}"
            )
        elif moved == {"view"}:
            sentence = model_checks.HOW_TO_READ[self._view.value]
        elif self._row is not None:
            sentence = self._without_the_row(self._row)
        else:
            sentence = f"{self._whose_model(model)} {self._how_many_rows()}"
        return sentence, self._tiles(model)

    def _whose_model(self, model: Model) -> str:
        size = digits.count(len(model.terms), "term")
        if model.solution.terms == self._chosen(None):
            return f"This is the model that {self._search_name} chooses, with {size}."
        return f"This is your own model, with {size}; {self._search_name} chooses another."

    def _how_many_rows(self) -> str:
        found = self._found
        if len(found.changing_rows) == 1:
            name = self._keys.name(found.changing_rows[0])
            return f"Leaving out row {name} changes the search's choice."
        if len(found.changing_rows):
            rows = f"{len(found.changing_rows):,} rows"
            return f"Leaving out any one of {rows} changes the search's choice."
        if found.n_examined < self._source.design.engine.n:
            return f"None of the {found.n_examined:,} rows examined changes the search's choice."
        return "No single row changes the search's choice."

    def _without_the_row(self, row: int) -> str:
        start = f"Without row {self._keys.name(row)}, {self._search_name} chooses"
        before = set(self._chosen(None))
        after = set(self._chosen(row))
        if before == after:
            return f"{start} the same terms."
        changes = [
            f"{verb} {listed(self._source.design.names(sorted(terms)), 4)}"
            for verb, terms in (("gains", after - before), ("loses", before - after))
            if terms
        ]
        return f"{start} another model: it {', and '.join(changes)}."

    def _tiles(self, model: Model) -> list[Tile]:
        found = self._found
        influence = model.solution.influence
        n_changing = len(found.changing_rows)
        return [
            Tile("R²", digits.score("r2", model.r2), f"on {model.n:,} rows", "model"),
            _largest_tile("Largest std. residual", influence.standardized, model),
            _largest_tile("Largest Cook's distance", influence.cooks_distance, model),
            Tile(
                "Change the choice",
                digits.count(n_changing, "row"),
                f"of {found.n_examined:,} examined",
                "bad" if n_changing else "good",
            ),
        ]

    def _picture(self, model: Model) -> Picture:
        changing = self._found.changing_rows
        if self._row is not None:
            changing = changing[changing != self._row]
            changing = np.where(changing > self._row, changing - 1, changing)  # Later rows move up.
        rows = RowMarks(model.design.rows, changing, "changes the choice")
        return model_checks.picture(model, rows, self._view.value)

    def _details(self, model: Model) -> str:
        def terms(row: int | None) -> str:
            chosen = self._source.design.names(self._chosen(row))
            return listed(chosen, _TERMS_TO_LIST) or "only the intercept"

        changing = self._found.changing_rows
        row_names = listed(map(self._keys.name, changing), _ROWS_TO_LIST)
        lines = {"Chosen with all rows": terms(None)}
        if self._row is None:
            lines["Chosen without a row"] = "Move the slider to leave one out."
        else:
            lines[f"Chosen without {self._keys.name(self._row)}"] = terms(self._row)
        lines[f"▲ Rows that change the choice ({len(changing):,})"] = row_names or "none"
        pieces = [
            markup.text(note, "ts-faint") for note in model_checks.notes(model, self._view.value)
        ]
        for heading, words in lines.items():
            line = [markup.text(f"{heading}: ", tag="b"), markup.text(words, tag="span")]
            pieces.append(markup.group(line))
        return markup.group([markup.group(pieces)], "ts-columns")  # A column scrolls if it is long.

    def _notes(self, model: Model) -> Sequence[str]:
        notes = [*self._source.design.notes, *model.notes]
        n_examined = self._found.n_examined
        n = self._source.design.engine.n
        if n_examined < n:
            notes.append(
                f"Only {n_examined:,} of the {n:,} rows were examined, starting from the most "
                "influential. Other rows may change the choice too."
            )
        return notes

    def _code(self) -> str:
        design = self._responses.design(self._transformation.value)
        formula = design.formula.text(self._terms.terms)
        return call("ts.fit", literal(formula), self._source.rows_code + self._keys.code(self._row))


def _hint(with_row: bool, without_row: bool) -> tuple[str, str]:
    if with_row and without_row:
        return "chosen", "good"
    if with_row:
        return "lost", "bad"
    if without_row:
        return "gained", "bad"
    return "", ""


def _largest_tile(label: str, values: np.ndarray, model: Model) -> Tile:
    rows = largest(np.abs(values), 1)
    if len(rows) == 0:
        return Tile(label, "undefined")
    (name,) = names.fit([row_name(model.design.rows[rows[0]])], _NAME_IN_TILE, size=SMALLEST_TEXT)
    return Tile(label, digits.number(values[rows[0]], 3), f"row {name}")
