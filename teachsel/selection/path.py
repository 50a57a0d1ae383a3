"""The result of a stepwise search, in tables and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.least_squares.criteria import LABELS
from teachsel.least_squares.fit import Fit
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable
from teachsel.selection.columns import cp_note
from teachsel.selection.frontier import frontier
from teachsel.selection.moves import Step
from teachsel.selection.narration import sentence
from teachsel.selection.rule import Rule
from teachsel.selection.subsets import Subsets


@dataclass(frozen=True, eq=False, repr=False)
class Path(Plottable):
    """The record of a stepwise search, from `ts.stepwise`.

    Attributes
    ----------
    model : Model
        The model at which the search stopped.
    models : tuple of Model
        The first model, and then the model after each move.
    steps : DataFrame
        A row for each move that was made: its `action` and `term`, its F-test (`df`, `f`, `p`),
        and the `size`, `sse` and criteria of the model after it. Cp uses the model with every
        term of the formula as the full model.
    candidates : DataFrame
        The same columns for every move that was possible at each step, best first, with `chosen`.
    story : tuple of str
        A sentence for each move, and one that says why the search stopped.
    stopped : str
        That last sentence.
    models_tried : int
        The number of different models that the search looked at.
    notes : tuple of str
        What was left out of the data, and why.

    Examples
    --------
    >>> import teachsel as ts
    >>> path = ts.stepwise("y ~ .", ts.load("cement"), direction="backward")
    >>> path.steps["term"].tolist()
    ['x3', 'x4']
    >>> path.stopped
    'The search stops: the best remaining move is to drop x1, but p < 0.0001 is not above 0.15.'
    """

    _picture = "steps"

    design: Design
    rule: Rule
    record: tuple[Step, ...]

    @property
    def model(self) -> Model:
        return Model(self.design, self.record[-1].fit)

    @property
    def models(self) -> tuple[Model, ...]:
        return tuple(Model(self.design, step.fit) for step in self.record)

    @property
    def candidates(self) -> pd.DataFrame:
        by_step = [self._columns(number, step) for number, step in enumerate(self.record, 1)]
        columns = {name: np.concatenate([step[name] for step in by_step]) for name in by_step[0]}
        n_coefficients = columns.pop("n_coefficients")
        columns |= self.design.engine.criteria.columns(columns["sse"], n_coefficients)
        return pd.DataFrame(columns).set_index("step")

    @property
    def steps(self) -> pd.DataFrame:
        candidates = self.candidates
        return candidates[candidates["chosen"]].drop(columns="chosen")

    @property
    def story(self) -> tuple[str, ...]:
        return tuple(sentence(step, self.rule) for step in self.record)

    @property
    def stopped(self) -> str:
        return sentence(self.record[-1], self.rule)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.model.notes

    @property
    def models_tried(self) -> int:
        return count_models(self.record[0].fit, self.record)

    @cached_property
    def frontier(self) -> tuple[Subsets, bool]:
        """The best model of each size, which the picture shows, and whether it is exact."""
        return frontier(self.design, keep=self.rule.keep)

    def _columns(self, number: int, step: Step) -> dict[str, np.ndarray]:
        """One step's part of the table of candidates."""
        moves = step.moves
        columns = {
            "step": np.full(len(moves), number),
            "action": np.where(moves.adds, "add", "drop"),
            "term": np.array(self.design.names(moves.terms), dtype=object),
            "size": len(step.fit.terms) + np.where(moves.adds, 1, -1),
            "df": moves.df,
            "f": moves.f_test.f,
            "p": moves.f_test.p_value,
            "sse": moves.sse,
            "n_coefficients": moves.n_coefficients,
            "chosen": np.arange(len(moves)) == step.chosen,
        }
        order = step.ranking()
        return {name: values[order] for name, values in columns.items()}

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        by = "p-value" if self.rule.by == "p" else LABELS[self.rule.by]
        title = f"Stepwise ({self.rule.direction}, by {by}) ends at {self.model.formula}"
        table = self.steps.drop(columns=["df", "sse"])
        about_cp = [] if table.empty else [cp_note(self.design)]
        return title, table, [self.stopped, *about_cp, *self.notes]


def count_models(first: Fit, steps: Sequence[Step]) -> int:
    """The number of different models among the first one and those that the steps tried."""
    # A model is stored as a number with one bit for each term. Sets would take far more memory.
    tried = {_as_bits(first)}
    for step in steps:
        model = _as_bits(step.fit)
        tried.update(model ^ (1 << term) for term in step.moves.terms.tolist())
    return len(tried)


def _as_bits(fit: Fit) -> int:
    return sum(1 << term for term in fit.terms)
