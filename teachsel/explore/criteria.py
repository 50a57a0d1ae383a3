"""Tick a predictor and watch five criteria move."""

from collections import deque
from collections.abc import Sequence

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.errors import listed
from teachsel.explore import markup, workings
from teachsel.explore.checklist import Checklist
from teachsel.explore.controls import menu
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call
from teachsel.least_squares.criteria import HIGHER_IS_BETTER, IN_SAMPLE, LABELS
from teachsel.least_squares.fit import Fit
from teachsel.linear.model import Model
from teachsel.plots import landscape
from teachsel.plots.picture import Picture
from teachsel.selection.landscape import Landscape

_TRAIL = 12  # visited models that stay in the picture
_ROUND_OFF = 1e-12
_MARKS = {"good": "✓", "bad": "✗", "": ""}
_VERDICTS = {"good": "better", "bad": "worse", "": ""}


def criteria(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    test: pd.DataFrame | None = None,
    terms: str | Sequence[str] = (),
    criterion: str = "bic",
) -> Explorer[Model]:
    """Tick terms, and watch R², adjusted R², Cp, AIC and BIC move.

    Parameters
    ----------
    formula : str, optional
        The response and all the terms to offer. The default is "WP ~ ." on the baseball data.
    data : pandas.DataFrame, optional
        The table.
    test : pandas.DataFrame, optional
        Other rows, on which to show the MSPE too.
    terms : str or list of str
        The terms that are ticked at the start.
    criterion : {"r2", "adj_r2", "cp", "aic", "aicc", "bic"}
        The criterion that the picture and the hints show at the start.

    Returns
    -------
    Explorer
        Its `result` is the model with the ticked terms. Its controls are `terms` and `criterion`.

    Examples
    --------
    >>> import teachsel as ts
    >>> explorer = ts.explore.criteria(terms=["RD", "Playoffs"])
    >>> explorer.set(terms=["RD", "Playoffs", "OBP"]).sentence
    'You added OBP. R² got better; Adjusted R², Cp, AIC and BIC got worse.'
    """
    return CriteriaExplorer(Source(formula, data), test, terms, criterion)


class CriteriaExplorer(Explorer[Model]):
    question = "Which predictors should be in the model?"
    picture_height = landscape.HEIGHT
    details_lines = 8

    def __init__(
        self, source: Source, test: pd.DataFrame | None, terms: str | Sequence[str], criterion: str
    ) -> None:
        self._source = source
        self._design = design = source.design
        self._test = None if test is None else design.encode(test, design.engine.terms, True)
        self._landscape = Landscape.survey(design, self._test)
        self._trail: deque[Fit] = deque(maxlen=_TRAIL)
        self._previous: Fit | None = None  # the model before the last click, if that changed it
        self._terms = Checklist(design, terms, rows=9)
        usable = [name for name in ("r2", *self._landscape.best.criteria) if name != "mspe"]
        self._criterion = menu("Criterion", {name: LABELS[name] for name in usable}, criterion)
        self._best = self._button("Best", self._tick_best)
        super().__init__(
            {"terms": self._terms, "criterion": self._criterion},
            [self._criterion, self._terms.widget, self._best],
        )

    def _tick_best(self) -> None:
        with self._one_refresh():  # The sentence changes even if the ticks do not.
            self._terms.value = self._winner().terms

    def _winner(self) -> Model:
        return self._landscape.best.best(self._criterion.value)

    def _compute(self) -> Model:
        fit = self._design.engine.fit(self._terms.terms)
        last = self._trail[-1] if self._trail else None
        if last and last.terms == fit.terms:
            self._previous = None
        else:
            self._previous = last
            self._trail.append(fit)
        return Model(self._design, fit)

    def _scores(self, fit: Fit) -> dict[str, float]:
        # AICc takes the place of AIC while it is the chosen criterion.
        swap = {"aic": "aicc"} if self._criterion.value == "aicc" else {}
        names = [swap.get(name, name) for name in IN_SAMPLE]
        scores = {name: fit.score(name) for name in names}
        if self._test:
            scores["mspe"] = self._test.mspe(fit)
        return scores

    def _describe(self, model: Model) -> tuple[str, list[Tile]]:
        now = self._scores(model.solution)
        if self._previous is None:
            tiles = [
                Tile(LABELS[name], digits.score(name, value), _better_end(name))
                for name, value in now.items()
            ]
            return self._standing(model), tiles

        before = self._scores(self._previous)
        tiles = []
        tones = {}
        for name, value in now.items():
            words, tones[name] = _change(name, value, before[name])
            label = f"{_MARKS[tones[name]]} {LABELS[name]}".strip()
            note = words if self._test else f"{words} {_VERDICTS[tones[name]]}"  # Six are narrower.
            tiles.append(Tile(label, digits.score(name, value), note, tones[name]))
        outcome = _outcome(tones)
        if model.sse == 0 or self._previous.sse == 0 or not outcome:
            outcome = " ".join(model.caveats) or outcome or "It is the same fit as before."
        return f"You {self._move_made(self._previous, model.solution)}. {outcome}", tiles

    def _standing(self, model: Model) -> str:
        holds = listed(model.terms, 6) or "only the intercept"
        if model.terms != self._winner().terms:
            return f"This model has {holds}. Tick or untick a term, and see which criteria improve."
        best = "the best model" if self._landscape.exact else "the best model that was found"
        return f"This model has {holds}. It is {best} by {LABELS[self._criterion.value]}."

    def _move_made(self, before: Fit, after: Fit) -> str:
        changes = {
            "added": sorted(set(after.terms) - set(before.terms)),
            "dropped": sorted(set(before.terms) - set(after.terms)),
        }
        return ", and ".join(
            f"{verb} {listed(self._design.names(terms), 4)}"
            for verb, terms in changes.items()
            if terms
        )

    def _picture(self, model: Model) -> Picture:
        return landscape.picture(self._landscape, self._criterion.value, list(self._trail))

    def _code(self) -> str:
        return call("ts.fit", *self._source.model_code(self._terms.terms))

    def _details(self, model: Model) -> str:
        self._show_hints(model.solution)
        tables = [workings.coefficients(model), workings.formulas(model, self._criterion.value)]
        columns = [markup.group([table]) for table in tables]
        return markup.text(" ".join(model.caveats), "ts-bad") + markup.group(columns, "ts-columns")

    def _notes(self, model: Model) -> Sequence[str]:
        return self._design.notes + (self._test.notes if self._test else ())

    def _show_hints(self, fit: Fit) -> None:
        """Beside each checkbox: what a click on it would do to the chosen criterion."""
        engine = self._design.engine
        name = self._criterion.value
        sse, n_coefficients = fit.neighbours(np.array(engine.terms))
        # A click on an interaction, or on one of its parts, may move several terms.
        in_hierarchy = engine.hierarchy.any(axis=0) | engine.hierarchy.any(axis=1)
        for term in np.flatnonzero(in_hierarchy):
            after = engine.fit(self._terms.toggled(int(term), fit.terms))
            sse[term] = after.sse
            n_coefficients[term] = after.n_coefficients
        now = fit.score(name)
        scores = engine.criteria.value(name, sse, n_coefficients).tolist()
        changes = [_change(name, score, now) for score in scores]
        hints = [(f"{words} {_MARKS[tone]}", tone) for words, tone in changes]
        self._terms.show_hints(f"{LABELS[name]} if clicked", hints)
        best = "Best" if self._landscape.exact else "Best found"
        self._best.description = f"{best} by {LABELS[name]}"


def _better_end(name: str) -> str:
    return "high is better" if name in HIGHER_IS_BETTER else "low is better"


def _change(name: str, after: float, before: float) -> tuple[str, str]:
    """A change in words, and its tone."""
    change = after - before
    if not np.isfinite(change):
        return "–", ""
    if abs(change) <= _ROUND_OFF * max(abs(after), abs(before)):
        return "no change", ""
    better = (change > 0) == (name in HIGHER_IS_BETTER)
    return digits.score(name, change, sign=True), "good" if better else "bad"


def _outcome(tones: dict[str, str]) -> str:
    """Which criteria got better and which got worse; nothing if none moved."""
    clauses = []
    for tone in ("good", "bad"):
        names = [LABELS[name] for name in tones if tones[name] == tone]
        if names:
            who = "Every criterion" if len(names) == len(tones) else listed(names)
            clauses.append(f"{who} got {_VERDICTS[tone]}")
    return "; ".join(clauses) + "." if clauses else ""
