"""The "Guess first" game: a step of a search stays hidden until the student has guessed it."""

from collections.abc import Sequence

import ipywidgets as widgets

from teachsel.explore.controls import menu, offer, picker
from teachsel.selection.moves import Step
from teachsel.selection.narration import move_name

_NO_GUESS = "no guess"
_STOP = "stop"
_MOST_BUTTONS = 6  # With more terms than this, or longer names, the guess is a slider.
_LONGEST_ON_A_BUTTON = 9


class Guesses:
    """The control for a guess, and the guess that was made at each step that has been shown."""

    def __init__(self, names: Sequence[str]) -> None:
        fits_buttons = len(names) <= _MOST_BUTTONS and max(map(len, names)) <= _LONGEST_ON_A_BUTTON
        make = menu if fits_buttons else picker
        self.control: widgets.Widget = make("Your guess", {_NO_GUESS: _NO_GUESS}, _NO_GUESS)
        self._made: dict[Step, str] = {}
        self._step: Step | None = None  # the one whose moves the control offers

    def clear(self) -> None:
        self._made.clear()
        self._step = None

    def is_revealed(self, step: Step) -> bool:
        return step in self._made

    def reveal(self, step: Step) -> None:
        self._made[step] = self.control.value

    def show(self, step: Step) -> None:
        """Offer the moves of this step, and select the guess that was made for it, if any."""
        if step is not self._step:
            self._step = step
            moves = [move_name(step.moves, move) for move in range(len(step.moves))]
            offer(self.control, {words: words for words in (_NO_GUESS, *moves, _STOP)})
            self.control.value = _NO_GUESS
        if self.is_revealed(step):
            self.control.value = self._made[step]

    def verdict(self, step: Step) -> str:
        """The words that go before the step's own sentence."""
        guess = self._made.get(step, _NO_GUESS)
        if guess == _NO_GUESS:
            return ""
        return "Right! " if guess == _answer(step) else f"You guessed “{guess}”. "

    def score(self) -> str:
        guessed = [step for step, guess in self._made.items() if guess != _NO_GUESS]
        n_right = sum(self._made[step] == _answer(step) for step in guessed)
        return f"{n_right} of {len(guessed)} right" if guessed else ""


def _answer(step: Step) -> str:
    return _STOP if step.chosen is None else move_name(step.moves, step.chosen)
