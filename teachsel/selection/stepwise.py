"""Stepwise search, and its record in tables and words."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.criteria import IN_SAMPLE, LABELS, PENALISED
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable
from teachsel.options import check_choice, whole_number
from teachsel.selection.limits import size_limits
from teachsel.selection.walk import Rule, Step, walk
from teachsel.threads import one_thread

DIRECTIONS = ("forward", "backward", "both")
RULES = ("p", *PENALISED)
THRESHOLD = 0.15


def stepwise(
    formula: str,
    data: pd.DataFrame,
    direction: str = "both",
    by: str = "p",
    enter: float | None = None,
    remove: float | None = None,
    start: str | Sequence[str] | Model | None = None,
    keep: str | Sequence[str] = (),
    min_terms: int = 0,
    max_terms: int | None = None,
) -> "Path":
    """Add or drop one term at a time, for as long as the rule allows.

    "forward" and "both" start from the intercept and "backward" from every term, unless `start`
    lists the terms. With by="p" a term enters below `enter` and leaves above `remove` (both 0.15
    by default); with "aic", "bic", "cp" or "adj_r2" the move that helps most is taken. Terms in
    `keep` never leave, and the search goes on until it is within `min_terms` and `max_terms`.

    >>> import teachsel as ts
    >>> path = ts.stepwise("y ~ .", ts.load("cement"), direction="both", by="p")
    >>> path.model.terms, path.story[3]
    (('x1', 'x2'), 'x4 leaves: p = 0.205 is above 0.15.')
    """
    design = Design(formula, data)
    start = start.terms if isinstance(start, Model) else start
    return search_steps(design, direction, by, enter, remove, start, keep, min_terms, max_terms)


def search_steps(
    design: Design,
    direction: str,
    by: str,
    enter: float | None = None,
    remove: float | None = None,
    start: str | Sequence[str] | None = None,
    keep: str | Sequence[str] = (),
    min_terms: int = 0,
    max_terms: int | None = None,
) -> "Path":
    engine = design.engine
    check_choice("direction", direction, DIRECTIONS)
    check_choice("rule", by, RULES)
    enter, remove = thresholds(enter, remove, can_cycle=direction == "both" and by == "p")
    kept, most = size_limits(design, keep, max_terms)
    fewest = whole_number("min_terms", min_terms, 0, most)
    if by == "cp":
        engine.criteria.require_cp()

    if start is None:
        first = engine.full if direction == "backward" else engine.fit(kept)
    else:
        first = engine.fit({*design.with_margins(start), *kept})
    if first.sse == 0 and direction == "backward":
        raise InputError(
            f"A backward search can't start: its first model fits all {engine.n:,} rows exactly, "
            'so no term can be judged. Search with direction="forward", or offer fewer terms.'
        )
    size = len(first.terms)
    if (direction == "forward" and size > most) or (direction == "backward" and size < fewest):
        raise InputError(f"A {direction} search from {size} terms can't reach the size limits.")
    rule = Rule(direction, by, enter, remove, kept, fewest, most)
    with one_thread():
        return Path(design, rule, tuple(walk(first, rule)))


def thresholds(enter: float | None, remove: float | None, can_cycle: bool) -> tuple[float, float]:
    for name, value in (("enter", enter), ("remove", remove)):
        if value is not None and not (isinstance(value, Real) and 0 < value <= 1):
            raise InputError(f"{name} is a p-value above 0 and at most 1, not {value!r}.")
    enter = enter or min(THRESHOLD, remove or 1)
    remove = remove or max(THRESHOLD, enter)
    if can_cycle and enter > remove:
        raise InputError(
            f"With enter {enter:g} above remove {remove:g}, a term with a p-value between them "
            "would cycle in and out for ever. Make enter no larger than remove."
        )
    return enter, remove


@dataclass(frozen=True, eq=False, repr=False)
class Path(Plottable):
    """A stepwise search: its `model`, `steps`, `candidates`, `story` and why it `stopped`."""

    _picture = "steps"

    design: Design
    rule: Rule
    record: tuple[Step, ...]

    @property
    def model(self) -> Model:
        return self.models[-1]

    @property
    def models(self) -> tuple[Model, ...]:
        """The first model, then the one after each move."""
        return tuple(Model(self.design, step.fit) for step in self.record)

    @property
    def candidates(self) -> pd.DataFrame:
        """Every move that was open at each step, best first, with the model it would give."""
        pieces = [self._moves(number, step) for number, step in enumerate(self.record, 1)]
        moves = {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
        for name in IN_SAMPLE:
            moves[name] = self.design.engine.criteria.value(name, moves["sse"], moves["rank"])
        return pd.DataFrame(moves).drop(columns="rank").set_index("step")

    @property
    def steps(self) -> pd.DataFrame:
        """The moves taken, one row each."""
        candidates = self.candidates
        return candidates[candidates.pop("chosen")]

    @property
    def story(self) -> tuple[str, ...]:
        """A sentence for each move, and one for the stop."""
        return tuple(map(self.sentence, self.record))

    @property
    def stopped(self) -> str:
        return self.sentence(self.record[-1])

    @property
    def notes(self) -> tuple[str, ...]:
        return self.model.notes

    @property
    def models_tried(self) -> int:
        return self.tried_within(len(self.record))

    def tried_within(self, steps: int) -> int:
        """How many different models the first `steps` steps looked at."""
        tried = {sum(1 << term for term in self.record[0].fit.terms)}
        for step in self.record[:steps]:
            model = sum(1 << term for term in step.fit.terms)
            tried.update(model ^ (1 << term) for term in step.terms.tolist())
        return len(tried)

    def sentence(self, step: Step) -> str:
        if step.chosen is None:
            return f"The search stops: {self._why_it_stops(step)}."
        move, adds = step.chosen, step.adds[step.chosen]
        if step.reason == "redundant":
            why = "the other terms already determine it exactly"
        elif step.reason == "limit":
            limit = "min_terms" if adds else "max_terms"
            evidence = self._evidence(step, move)
            why = f"{limit}={getattr(self.rule, limit)} demands it, although {evidence}"
        else:
            why = self._evidence(step, move)
        name = self.design.engine.names[step.terms[move]]
        return f"{name} {'enters' if adds else 'leaves'}: {why}."

    def _evidence(self, step: Step, move: int) -> str:
        rule, passes = self.rule, step.merit[move] > 0
        if step.sse[move] == 0:
            return "the fit is then exact"
        if rule.by == "p":
            side, limit = ("below", rule.enter) if step.adds[move] else ("above", rule.remove)
            p = digits.p_value(step.p_value[move], prefix=True)
            return f"{p} is {'' if passes else 'not '}{side} {limit:g}"
        after = self.design.engine.criteria.value(rule.by, step.sse[move], step.p[move])
        change = float(after) - step.fit.score(rule.by)
        verb = ("rise" if change > 0 else "fall") + "s" * bool(passes)
        amount = digits.score(rule.by, abs(change), sign=True).lstrip("+")
        return f"{LABELS[rule.by]} {'' if passes else 'would '}{verb} by {amount}"

    def _why_it_stops(self, step: Step) -> str:
        if step.reason == "rule":
            move = step.ranking()[0]
            action = "add" if step.adds[move] else "drop"
            name = self.design.engine.names[step.terms[move]]
            return f"the best move left is to {action} {name}, but {self._evidence(step, move)}"
        return {
            "exact": "the model fits exactly",
            "max_terms": f"the model has reached max_terms={self.rule.max_terms}",
            "min_terms": f"the model has reached min_terms={self.rule.min_terms}",
            "rows": "another term would leave no rows to judge it by",
            "cycle": "its next move would return to an earlier model",
            "no moves": "there is no move left to try",
        }[step.reason]

    def _moves(self, number: int, step: Step) -> dict[str, np.ndarray]:
        order = step.ranking()
        moves = {
            "step": np.full(len(order), number),
            "action": np.where(step.adds, "add", "drop"),
            "term": np.array(self.design.names(step.terms), dtype=object),
            "size": len(step.fit.terms) + np.where(step.adds, 1, -1),
            "df": np.abs(step.p - step.fit.n_coefficients),
            "f": step.f,
            "p": step.p_value,
            "sse": step.sse,
            "rank": step.p,
            "chosen": np.arange(len(order)) == step.chosen,
        }
        return {name: values[order] for name, values in moves.items()}

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        by = LABELS.get(self.rule.by, "p-value")
        title = f"Stepwise ({self.rule.direction}, by {by}) ends at {self.model.formula}"
        return title, self.steps.drop(columns=["df", "sse"]), [self.stopped, *self.notes]
