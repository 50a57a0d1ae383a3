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
from teachsel.least_squares.engine import Fit
from teachsel.linear.model import Model
from teachsel.plots import landscape
from teachsel.plots.scene import Scene
from teachsel.selection.landscape import Landscape

_TRAIL = 12
_MARKS = {"good": "✓ ", "bad": "✗ ", "": ""}
_VERDICTS = {"good": "better", "bad": "worse", "": ""}


def criteria(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    test: pd.DataFrame | None = None,
    terms: str | Sequence[str] = (),
    criterion: str = "bic",
) -> Explorer:
    """Tick terms and watch R², adjusted R², Cp, AIC, BIC and, with `test`, MSPE. Gives a model.

    >>> import teachsel as ts
    >>> explorer = ts.explore.criteria(terms=["RD", "Playoffs"])
    >>> explorer.set(terms=["RD", "Playoffs", "OBP"]).sentence
    'You added OBP. R² got better; Adjusted R², Cp, AIC and BIC got worse.'
    """
    return CriteriaExplorer(Source(formula, data), test, terms, criterion)


class CriteriaExplorer(Explorer):
    question = "Which predictors earn their place?"
    picture_size = landscape.SIZE
    details_height = 148

    def __init__(
        self, source: Source, test: pd.DataFrame | None, terms: str | Sequence[str], criterion: str
    ) -> None:
        self._source, self._design = source, source.design
        engine = source.design.engine
        self._test = None if test is None else source.design.encode(test, engine.terms, True)
        self._landscape = Landscape.survey(source.design, self._test)
        self._pictures: dict[str, landscape.LandscapePicture] = {}
        self._trail: deque[Fit] = deque(maxlen=_TRAIL)
        self._terms = Checklist(source.design, terms, rows=9)
        usable = ("r2", *self._landscape.best.criteria)
        labels = {name: LABELS[name] for name in IN_SAMPLE if name in usable}
        self._criterion = menu("Criterion", labels, criterion)
        self._best = self._button("Best", self._tick_best)
        super().__init__(
            {"terms": self._terms, "criterion": self._criterion},
            [self._criterion, *self._terms.panel, self._best],
        )

    def _tick_best(self) -> None:
        self._terms.value = self._landscape.best.best(self._criterion.value).terms

    def _compute(self) -> Model:
        fit = self._design.engine.fit(self._terms.terms)
        if not self._trail or self._trail[-1].terms != fit.terms:
            self._trail.append(fit)
        return Model(self._design, fit)

    def _scores(self, fit: Fit) -> dict[str, float]:
        scores = {name: fit.score(name) for name in IN_SAMPLE}
        return scores | ({"mspe": self._test.mspe(fit)} if self._test else {})

    def _describe(self) -> tuple[str, list[Tile]]:
        fit = self._trail[-1]
        now = self._scores(fit)
        if len(self._trail) == 1:
            tiles = [
                Tile(LABELS[name], digits.score(name, value), f"{_direction(name)} is better")
                for name, value in now.items()
            ]
            holds = listed(self.result.terms, 6) or "only the intercept"
            return f"This model has {holds}. Tick or untick a term, and see who approves.", tiles

        previous = self._trail[-2]
        before, tiles = self._scores(previous), []
        verdicts: dict[str, list[str]] = {"good": [], "bad": [], "": []}
        for name, value in now.items():
            words, tone = _change(name, value, before[name])
            note = words if self._test else f"{words} {_VERDICTS[tone]}"  # Six tiles are narrower.
            tiles.append(Tile(_MARKS[tone] + LABELS[name], digits.score(name, value), note, tone))
            verdicts[tone].append(LABELS[name])
        moves = [
            f"{verb} {listed(self._design.names(sorted(terms)), 4)}"
            for verb, terms in (
                ("added", set(fit.terms) - set(previous.terms)),
                ("dropped", set(previous.terms) - set(fit.terms)),
            )
            if terms
        ]
        outcomes = [
            f"{'Every criterion' if len(names) == len(now) else listed(names)} got {word}"
            for word, names in (("better", verdicts["good"]), ("worse", verdicts["bad"]))
            if names
        ]
        outcome = "; ".join(outcomes) + "." if outcomes else "It is the same fit as before."
        if (
            fit.sse == 0
            or previous.sse == 0
            or (fit.n_coefficients == previous.n_coefficients and not outcomes)
        ):
            outcome = " ".join(self.result.caveats) or outcome
        return f"You {', and '.join(moves)}. {outcome}", tiles

    def _scene(self) -> Scene:
        name = self._criterion.value
        if name not in self._pictures:
            self._pictures[name] = landscape.LandscapePicture(self._landscape, name)
        return self._pictures[name].scene(list(self._trail))

    def _code(self) -> str:
        return call("ts.fit", self._source.formula_code(self._terms.terms), self._source.rows_code)

    def _details(self) -> str:
        self._show_hints()
        tables = [workings.coefficients(self.result), workings.formulas(self.result)]
        caveats = markup.text(" ".join(self.result.caveats), "ts-bad")
        return caveats + markup.group((markup.group([table]) for table in tables), "ts-columns")

    def _notes(self) -> Sequence[str]:
        return self._design.notes + (self._test.notes if self._test else ())

    def _show_hints(self) -> None:
        fit, name, engine = self._trail[-1], self._criterion.value, self._design.engine
        sse, p = fit.neighbours(np.array(engine.terms))
        for term in np.flatnonzero(engine.hierarchy.any(axis=0) | engine.hierarchy.any(axis=1)):
            after = engine.fit(self._terms.toggled(int(term), fit.terms))
            sse[term], p[term] = after.sse, after.n_coefficients
        now = fit.score(name)
        changes = [
            _change(name, value, now) for value in engine.criteria.value(name, sse, p).tolist()
        ]
        hints = [
            markup.text(f"{words} {_MARKS[tone]}", f"ts-hint ts-{tone or 'faint'}")
            for words, tone in changes
        ]
        self._terms.hints.value = "".join(hints)
        captions = [markup.text("Terms"), markup.text(f"{LABELS[name]} if clicked")]
        self._terms.caption.value = markup.group(captions, "ts-caption")
        self._best.description = (
            f"Best {'' if self._landscape.exact else 'found '}by {LABELS[name]}"
        )


def _direction(name: str) -> str:
    return "high" if name in HIGHER_IS_BETTER else "low"


def _change(name: str, after: float, before: float) -> tuple[str, str]:
    """A change in words, and its tone."""
    change = after - before
    if not np.isfinite(change):
        return "–", ""
    if abs(change) <= 1e-12 * max(abs(after), abs(before)):
        return "no change", ""
    better = (change > 0) == (name in HIGHER_IS_BETTER)
    return digits.score(name, change, sign=True), "good" if better else "bad"
