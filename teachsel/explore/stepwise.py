"""Walk through a stepwise search, one move at a time."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.explore import markup
from teachsel.explore.controls import Stepper, menu, offer, row, show_if, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.guesses import Guesses
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.least_squares.criteria import CRITERIA, LABELS
from teachsel.least_squares.fit import Fit
from teachsel.linear.model import Model
from teachsel.plots import steps
from teachsel.plots.picture import Picture
from teachsel.selection.columns import cp_note
from teachsel.selection.frontier import frontier
from teachsel.selection.moves import Step
from teachsel.selection.narration import sentence
from teachsel.selection.path import Path, count_models
from teachsel.selection.rule import Rule, why_unused
from teachsel.selection.step_options import set_up
from teachsel.selection.stepwise import run

DIRECTIONS = {"forward": "Forward", "backward": "Backward", "both": "Both ways"}
RULES = {"p": "p-value", **{name: LABELS[name] for name in CRITERIA}}
_THRESHOLDS = (0.001, 0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5)
_MOST_COLUMNS_WHILE_DRAGGING = 60  # a larger search waits until the slider is let go
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MOST_TERMS_TO_WRITE_OUT = 19  # 2²⁰ has too many digits for a tile


def stepwise(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    direction: str = "both",
    by: str = "p",
    enter: float | None = None,
    remove: float | None = None,
    guess_first: bool = False,
    start: str | Sequence[str] | Model | None = None,
    keep: str | Sequence[str] = (),
    min_terms: int = 0,
    max_terms: int | None = None,
    stop: bool = True,
) -> Explorer[Path]:
    """Step through a stepwise search, and see where it misses the best model of a size.

    Back, Next and Play move through the steps. Only the directions, rules and thresholds that
    have a meaning for the data and the options are offered.

    Parameters
    ----------
    formula : str, optional
        The response and all the terms to offer. The default is "WP ~ ." on the baseball data.
    data : pandas.DataFrame, optional
        The table.
    direction, by, enter, remove
        The first settings of the controls, as for `ts.stepwise`.
    guess_first : bool, default False
        Hide each move until the student has guessed it and pressed Next. "Start again" clears
        the guesses.
    start, keep, min_terms, max_terms, stop
        As for `ts.stepwise`.

    Returns
    -------
    Explorer
        Its `result` is the whole search, as from `ts.stepwise`. Its controls are `direction`,
        `by`, `enter`, `remove`, `guess_first`, `step` (a position in the result's `story`, so the
        first is 0) and `guess` (such as "add x4", "drop x4" or "stop").

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.explore.stepwise("y ~ .", ts.load("cement")).set(step=3).sentence
    'x4 leaves: p = 0.205 is above 0.15.'
    """
    source = Source(formula, data)
    design = source.design
    _, rule = set_up(design, direction, by, enter, remove, start, keep, min_terms, max_terms, stop)

    # The options that no control changes, as the line of Python will show them.
    fixed: dict[str, Any] = {}
    if start is not None:
        names = start.terms if isinstance(start, Model) else start
        fixed["start"] = design.names(design.with_margins(names))
    if rule.keep:
        fixed["keep"] = design.names(rule.keep)
    if min_terms:
        fixed["min_terms"] = min_terms
    if max_terms is not None:
        fixed["max_terms"] = max_terms
    if not stop:
        fixed["stop"] = False
    return StepwiseExplorer(source, rule, fixed, guess_first)


class StepwiseExplorer(Explorer[Path]):
    question = "How does a stepwise search decide, and what does it miss?"
    picture_height = steps.HEIGHT
    details_lines = 3

    def __init__(
        self, source: Source, rule: Rule, fixed: dict[str, Any], guess_first: bool
    ) -> None:
        self._source = source
        self._design = source.design
        self._fixed = fixed
        self._stops = rule.stop
        self._best, self._exact = frontier(self._design, keep=rule.keep)
        self._rules = {way: _usable_rules(self._design, way, fixed) for way in DIRECTIONS}
        self._options: dict[str, Any] = {}  # the settings of the controls behind `_outcome`
        self._outcome: Path | InputError | None = None

        directions = {way: words for way, words in DIRECTIONS.items() if self._rules[way]}
        self._direction = menu("Direction", directions, rule.direction)
        self._by = menu("Rule", RULES, rule.by)
        live = len(self._design.column_names) <= _MOST_COLUMNS_WHILE_DRAGGING
        self._thresholds = {
            "enter": slider("Enter if p is below", _THRESHOLDS, rule.enter, live=live),
            "remove": slider("Remove if p is above", _THRESHOLDS, rule.remove, live=live),
        }
        self._guess_first = widgets.Checkbox(guess_first, description="Guess first", indent=False)
        self._guesses = Guesses(self._design.engine.names)
        self._stepper = Stepper(on_next=self._next)
        settings = {"direction": self._direction, "by": self._by, **self._thresholds}
        super().__init__(
            {
                **settings,
                "guess_first": self._guess_first,
                "step": self._stepper.position,
                "guess": self._guesses.control,
            },
            [
                self._stepper.widget,
                *settings.values(),
                row(self._guess_first, self._button("Start again", self._start_again)),
                self._guesses.control,
            ],
        )

    # The step on the screen.

    @property
    def _number(self) -> int:
        return self._stepper.position.value

    def _step(self, path: Path) -> Step:
        return path.record[self._number]

    def _is_hidden(self, path: Path) -> bool:
        return self._guess_first.value and not self._guesses.is_revealed(self._step(path))

    def _fit(self, path: Path) -> Fit:
        return steps.models_so_far(path, self._number, self._is_hidden(path))[-1]

    # The controls.

    def _next(self) -> None:
        with self._one_refresh():
            if self.result is not None and self._is_hidden(self.result):
                self._guesses.reveal(self._step(self.result))
            else:
                self._stepper.move(1)

    def _start_again(self) -> None:
        with self._one_refresh():
            self._guesses.clear()
            self._stepper.restart(self._stepper.position.max)

    def _update_controls(self) -> None:
        direction = self._direction.value
        offer(self._by, self._rules[direction])
        options = {"direction": direction, "by": self._by.value}
        for name, threshold in self._thresholds.items():
            is_used = not why_unused(name, direction, self._by.value, self._stops)
            show_if(threshold, is_used)
            if is_used:
                options[name] = threshold.value
        if options != self._options:
            self._search(options)
        self._update_guess()

    def _search(self, options: dict[str, Any]) -> None:
        """An error waits for `_compute`, since another control may be about to mend it."""
        same_rule = all(options[name] == self._options.get(name) for name in ("direction", "by"))
        try:
            path = run(self._design, *set_up(self._design, **options, **self._fixed))
        except InputError as error:
            self._outcome = error
        else:
            self._outcome = path
            keep_place = same_rule and not self._guess_first.value
            self._resize_stepper(len(path.record) - 1, keep_place)
        self._options = options
        self._guesses.clear()

    def _resize_stepper(self, last: int, keep_place: bool) -> None:
        """Keeping the place lets a student watch one step, or the end, as a threshold moves."""
        position = self._stepper.position
        at_end = 0 < position.value == position.max
        place = last if at_end else min(position.value, last)
        self._stepper.restart(last)
        if keep_place:
            position.value = place

    def _update_guess(self) -> None:
        guessing = self._guess_first.value
        show_if(self._stepper.position, not guessing)  # Play would run past the questions.
        show_if(self._guesses.control, guessing and isinstance(self._outcome, Path))
        if not guessing:
            self._guesses.clear()
        elif isinstance(self._outcome, Path):
            self._stepper.pause()
            self._guesses.show(self._step(self._outcome))
            self._guesses.control.disabled = not self._is_hidden(self._outcome)

    # What is shown.

    def _compute(self) -> Path:
        if isinstance(self._outcome, InputError):
            raise self._outcome
        assert self._outcome is not None
        return self._outcome

    def _describe(self, path: Path) -> tuple[str, list[Tile]]:
        step = self._step(path)
        if self._is_hidden(path):
            words = "What will the search do now? Choose under “Your guess”, then press Next."
        else:
            words = self._guesses.verdict(step) + sentence(step, path.rule)

        fit = self._fit(path)
        n_terms = len(self._design.engine.terms)
        score = "adj_r2" if path.rule.by == "p" else path.rule.by
        tiles = [
            self._step_tile(path),
            Tile("Terms in", f"{len(fit.terms)} of {n_terms}", tone="model"),
            Tile(LABELS[score], digits.score(score, fit.score(score)), tone="model"),
            self._models_tile(path),
            self._best_tile(fit),
        ]
        return words, tiles

    def _step_tile(self, path: Path) -> Tile:
        if self._guess_first.value:  # The number of steps would tell when the search stops.
            return Tile("Step", f"{self._number + 1}", self._guesses.score())
        return Tile("Step", f"{self._number + 1} of {len(path.record)}")

    def _models_tile(self, path: Path) -> Tile:
        n_steps_shown = self._number if self._is_hidden(path) else self._number + 1
        n_tried = count_models(path.record[0].fit, path.record[:n_steps_shown])
        n_terms = len(self._design.engine.terms)
        possible = f"of 2{str(n_terms).translate(_SUPERSCRIPTS)}"
        if n_terms <= _MOST_TERMS_TO_WRITE_OUT:
            possible += f" = {2**n_terms:,}"
        return Tile("Models tried", f"{n_tried:,}", possible)

    def _best_tile(self, fit: Fit) -> Tile:
        label = "Best of its size?"
        if self._best.better_than(fit):
            return Tile(label, "✗ No", "see below", "bad")
        if self._exact:
            return Tile(label, "✓ Yes", tone="good")
        return Tile(label, "Unknown", "too many to try")

    def _picture(self, path: Path) -> Picture:
        return steps.one_step(path, self._best, self._exact, self._number, self._is_hidden(path))

    def _code(self) -> str:
        arguments = (literal(self._source.formula), self._source.data_code)
        return call("ts.stepwise", *arguments, **self._options, **self._fixed)

    def _details(self, path: Path) -> str:
        fit = self._fit(path)
        rival = self._best.better_than(fit)
        missed = markup.text(self._missed(fit, rival), "ts-bad") if rival else ""
        return self._terms_in_and_out(fit) + missed

    def _terms_in_and_out(self, fit: Fit) -> str:
        inside = self._design.names(fit.terms)
        outside = [name for name in self._design.engine.names if name not in inside]
        pieces = [markup.text("In: " if inside else "In: only the intercept. ", tag="b")]
        pieces += [markup.text(name, "ts-chip ts-in", "span") for name in inside]
        if outside:
            pieces.append(markup.text(" Out: ", tag="b"))
            pieces += [markup.text(name, "ts-chip", "span") for name in outside]
        return markup.group(pieces)

    def _missed(self, fit: Fit, rival: Fit) -> str:
        ours = self._design.names(term for term in fit.terms if term not in rival.terms)
        theirs = self._design.names(term for term in rival.terms if term not in fit.terms)
        percent = digits.number(100 * (1 - rival.sse / fit.sse), 2)
        return (
            f"A model of this size fits better: with {listed(theirs)} in place of {listed(ours)}, "
            f"SSE is {percent}% lower."
        )

    def _notes(self, path: Path) -> Sequence[str]:
        about_cp = [cp_note(self._design)] if path.rule.by == "cp" else []
        return [*self._design.notes, *about_cp]


def _usable_rules(design: Design, direction: str, fixed: dict[str, Any]) -> dict[str, str]:
    """The rules by which a search in this direction can start."""
    usable = {}
    for by, words in RULES.items():
        with suppress(InputError):
            set_up(design, direction, by, **fixed)
            usable[by] = words
    return usable
