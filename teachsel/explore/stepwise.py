"""Walk through a stepwise search."""

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import pandas as pd

from teachsel import digits
from teachsel.errors import listed
from teachsel.explore import markup
from teachsel.explore.controls import Stepper, menu, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.least_squares.criteria import LABELS, PENALISED
from teachsel.least_squares.engine import Fit
from teachsel.plots import steps
from teachsel.plots.scene import Scene
from teachsel.selection.landscape import frontier
from teachsel.selection.path import Path, count_models
from teachsel.selection.rule import thresholds
from teachsel.selection.stepwise import search_steps
from teachsel.selection.moves import Step

DIRECTIONS = {"forward": "Forward", "backward": "Backward", "both": "Both ways"}
RULES = {"p": "p-value", **{name: LABELS[name] for name in PENALISED}}
_LEVELS = (0.001, 0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def stepwise(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    direction: str = "both",
    by: str = "p",
    enter: float | None = None,
    remove: float | None = None,
    guess_first: bool = False,
    **limits: Any,
) -> Explorer:
    """Step through a search. `limits` are start, keep, min_terms and max_terms. Gives a path.

    >>> import teachsel as ts
    >>> ts.explore.stepwise("y ~ .", ts.load("cement")).set(step=3).sentence
    'x4 leaves: p = 0.205 is above 0.15.'
    """
    levels = thresholds(direction, by, enter, remove)
    return StepwiseExplorer(Source(formula, data), direction, by, levels, guess_first, limits)


class StepwiseExplorer(Explorer):
    question = "How does a stepwise search decide, and what does it miss?"
    picture_size = steps.SIZE
    details_height = 100

    def __init__(
        self,
        source: Source,
        direction: str,
        by: str,
        levels: tuple[float, float],
        guess_first: bool,
        limits: dict[str, Any],
    ) -> None:
        self._source, self._design, self._limits = source, source.design, limits
        self._best, self._exact = frontier(source.design)
        self._options: dict[str, Any] = {}
        self._path: Path | None = None
        self._shown_up_to = -1
        self._verdicts: dict[int, str] = {}
        self._stepper = Stepper(self._next)
        self._guess = widgets.Dropdown(description="Your guess")
        controls = {
            "direction": menu("Direction", DIRECTIONS, direction),
            "by": menu("Rule", RULES, by),
            "enter": slider("Enter if p is below", _LEVELS, levels[0]),
            "remove": slider("Remove if p is above", _LEVELS, levels[1]),
            "guess_first": widgets.Checkbox(guess_first, description="Guess first", indent=False),
        }
        panel = [self._stepper.widget, *controls.values(), self._guess]
        super().__init__({**controls, "step": self._stepper.position}, panel)
        self.controls["guess"] = self._guess

    @property
    def _number(self) -> int:
        return self._stepper.position.value

    @property
    def _step(self) -> Step:
        return self.result.record[self._number]

    @property
    def _hidden(self) -> bool:
        return self.controls["guess_first"].value and self._number > self._shown_up_to

    @property
    def _fit(self) -> Fit:
        """The model on show: the one after this step's move, unless that is still hidden."""
        return self.result.record[: self._number + (1 if self._hidden else 2)][-1].fit

    def _next(self) -> None:
        with self._one_refresh():
            if self.result and self._hidden:
                self._shown_up_to, guess, step = self._number, self._guess.value, self._step
                right = guess == (-1 if step.chosen is None else step.chosen)
                verdict = "Right! " if right else f"You guessed “{self._guess.label}”. "
                self._verdicts[self._number] = "" if guess is None else verdict
            else:
                self._stepper.move(1)

    def _compute(self) -> Path:
        direction, by = self.controls["direction"].value, self.controls["by"].value
        options = {"direction": direction, "by": by}
        for name, unused in (("enter", "backward"), ("remove", "forward")):
            self.controls[name].disabled = by != "p" or direction == unused
            if not self.controls[name].disabled:
                options[name] = self.controls[name].value
        if options != self._options or self._path is None:
            self._options, self._path, self._shown_up_to, self._verdicts = options, None, -1, {}
            self._path = search_steps(self._design, **options, **self._limits)
            self._stepper.restart(len(self._path.record) - 1)
        self._prepare_guess(self._path.record[self._number])
        return self._path

    def _prepare_guess(self, step: Step) -> None:
        """Before the question shows, or a quick answer would be wiped by the new menu."""
        self._stepper.position.disabled = self.controls["guess_first"].value
        if self._stepper.position.disabled:
            self._stepper.pause()
        self._guess.disabled = not self._hidden
        if self._hidden:
            moves = ((move, i) for i, move in enumerate(self._moves(step)))
            self._guess.options = [("(choose)", None), *moves, ("stop", -1)]
            self._guess.index = 0

    def _moves(self, step: Step) -> list[str]:
        return [
            f"{'add' if adds else 'drop'} {self._design.engine.names[term]}"
            for term, adds in zip(step.moves.terms, step.moves.adds, strict=True)
        ]

    def _describe(self) -> tuple[str, list[Tile]]:
        path, fit, hidden = self.result, self._fit, self._hidden
        sentence = self._verdicts.get(self._number, "") + path.story[self._number]
        if hidden:
            sentence = "What will the search do now? Choose under “Your guess”, then press Next."
        terms, guessing = len(self._design.engine.terms), self.controls["guess_first"].value
        by = "adj_r2" if path.rule.by == "p" else path.rule.by
        verdict = ("✓ Yes", "", "good") if self._exact else ("Unknown", "", "")
        if self._best.better_than(fit):
            verdict = ("✗ No", "see below", "bad")
        possible = f"of 2{str(terms).translate(_RAISED)}" + f" = {2**terms:,}" * (terms < 15)
        return sentence, [
            Tile("Step", f"{self._number + 1}" + ("" if guessing else f" of {len(path.record)}")),
            Tile("Terms in", f"{len(fit.terms)} of {terms}", tone="model"),
            Tile(LABELS[by], digits.score(by, fit.score(by)), tone="model"),
            Tile(
                "Models tried",
                f"{count_models(path.record[0].fit, path.record[: self._number + 1 - hidden]):,}",
                possible,
            ),
            Tile("Best of its size?", *verdict),
        ]

    def _scene(self) -> Scene:
        return steps.one_step(self.result, self._best, self._exact, self._number, not self._hidden)

    def _code(self) -> str:
        source = self._source
        arguments = (literal(source.formula), source.data_code)
        return call("ts.stepwise", *arguments, **self._options, **self._limits)

    def _details(self) -> str:
        step, names, fit = self._step, self._design.engine.names, self._fit
        moves = self._moves(step)
        chips = [markup.text(names[term], "ts-chip ts-in", "span") for term in fit.terms]
        chips = [markup.text("In: ", tag="b"), *(chips or ["only the intercept "])]
        chips += [markup.text(" Out: ", tag="b")] * (len(fit.terms) < len(names))
        chips += [
            markup.text(n, "ts-chip", "span") for t, n in enumerate(names) if t not in fit.terms
        ]
        lines = [markup.group(chips)]
        if rival := self._best.better_than(fit):
            lines.append(markup.text(self._missed(fit, rival), "ts-bad"))
        if len(moves) > 12 and not self._hidden:  # The picture has no room to name them all.
            ranked = (f"{moves[i]} {steps.judged_by(self.result, step, i)}" for i in step.ranking())
            lines.append(markup.text(f"All moves: {'; '.join(ranked)}", "ts-faint"))
        return "".join(lines)

    def _missed(self, fit: Fit, rival: Fit) -> str:
        ours, theirs = (
            listed(self._design.names(sorted(set(one.terms) - set(other.terms))))
            for one, other in ((fit, rival), (rival, fit))
        )
        saving = digits.number(100 * (1 - rival.sse / fit.sse), 2)
        return f"Greed missed: with {theirs} in place of {ours}, SSE would be {saving}% lower."

    def _notes(self) -> Sequence[str]:
        return self._design.notes
