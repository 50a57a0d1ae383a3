"""The object that a lab notebook works with: it draws the data and records the answers."""

import hashlib
import json
import time
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import TypeVar

import numpy as np
import pandas as pd
from IPython.display import display

from teachsel.errors import InputError, listed
from teachsel.labs.answers import Question, is_blank, shown
from teachsel.labs.receipt import BAD, FORMAT, GOOD, WAITING, FigureReceipt, Receipt, as_png
from teachsel.labs.tolerance import SIGNIFICANT_FIGURES, rounded

T = TypeVar("T")
LONGEST_ID = 100
LONGEST_ECHO = 300  # characters of an answer that are shown back to the student


def normal_id(student_id: object) -> str:
    """An ID without the differences that typing makes: case, spaces and full-width characters.

    >>> normal_id(" AB 123 ")
    'ab123'
    """
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    return "".join(letter for letter in text if letter.isprintable() and not letter.isspace())


class Lab:
    """One student's copy of a lab. It draws their data and records their answers.

    Parameters
    ----------
    name : str
        The lab's name. What is drawn depends only on this and on `student_id`.
    student_id : str or int
        The student's ID. Case and spaces don't matter.
    format : int
        The version of the draws and of the recorded answers. It is 1.

    Attributes
    ----------
    questions : dict
        The questions asked so far, by name. Each has its `.answer` and its `.points`.

    Examples
    --------
    >>> lab = Lab("demo", student_id="ab123", format=1)
    ✓ Opened demo for ID ab123. Check the ID: your data depend on it.
    >>> lab.shuffle(["OBP", "SLG", "BA"])
    ['BA', 'SLG', 'OBP']
    >>> lab.number("Q1", 0.2329)
    ✓ Q1 recorded: 0.2329
    >>> lab.choice("Q2", "AIK", ["AIC", "BIC"])
    ✗ Q2 is not recorded. There is no choice 'AIK'. Did you mean 'AIC'?
    """

    def __init__(self, name: str, student_id: str | int, format: int = FORMAT) -> None:
        if format != FORMAT:
            raise InputError(f"This lab is in format {format}. Upgrade teachsel to open it.")
        self.name = name
        self.student_id = normal_id(student_id)
        if not 0 < len(self.student_id) <= LONGEST_ID:
            raise InputError('Type your ID between the quotes of student_id="", and run again.')
        self.questions: dict[str, Question] = {}
        self._replies: dict[str, str] = {}  # the latest line shown for each question
        self._say([self._greeting()])

    # Draws. They come from a hash because NumPy's generators may change between versions.

    def sample(self, data: pd.DataFrame, n: int) -> pd.DataFrame:
        """`n` rows of `data` in random order, so that any slice of them is a random sample too."""
        if not 0 < n <= len(data):
            raise InputError(f"Can't draw {n} rows from a table of {len(data):,}.")
        order = self._uniform("rows", len(data)).argsort(kind="stable")
        return data.take(order[:n])

    def noise(self, data: pd.DataFrame, k: int, prefix: str = "noise") -> pd.DataFrame:
        """`k` standard normal columns, noise1, noise2 and so on, with the same index as `data`."""
        from scipy.special import ndtri

        names = [f"{prefix}{number + 1}" for number in range(k)]
        uniform = np.array([self._uniform(f"noise {name}", len(data)) for name in names])
        # Rounding hides any difference between machines in the last digit of ndtri.
        return pd.DataFrame(ndtri(uniform.T).round(3), index=data.index, columns=names)

    def shuffle(self, items: Iterable[str]) -> list[str]:
        """The names in `items`, in random order."""
        return sorted(items, key=lambda item: self._uniform(f"item {item}", 1)[0])

    def _uniform(self, purpose: str, n: int) -> np.ndarray:
        seed = json.dumps([self.name, self.student_id, purpose]).encode()
        words = np.frombuffer(hashlib.shake_256(seed).digest(4 * n), dtype=">u4")
        return (words + 0.5) / 2**32

    # Answers. `name` is the question's, such as "Q1", and `points` is what it is worth.

    def number(
        self, name: str, value: object, points: float = 1, within: float | None = None
    ) -> None:
        """Record a number. `within` replaces the usual allowance for rounding."""
        self._record(name, Question("number", points, within=within), lambda: value)

    def terms(
        self, name: str, value: object, options: Iterable[str] = (), points: float = 1
    ) -> None:
        """Record a set of terms. With `options`, a misspelt one is caught at once."""
        self._record(name, Question("terms", points, list(options)), lambda: value)

    def path(
        self, name: str, value: object, options: Iterable[str] = (), points: float = 1
    ) -> None:
        """Record terms whose order matters."""
        self._record(name, Question("path", points, list(options)), lambda: value)

    def choice(self, name: str, value: object, options: Iterable[str], points: float = 1) -> None:
        """Record one of the `options`."""
        self._record(name, Question("choice", points, list(map(str, options))), lambda: value)

    def function(
        self, name: str, function: Callable, inputs: Iterable[tuple], points: float = 1
    ) -> None:
        """Record what a function returns for each tuple of arguments in `inputs`."""
        self._record(name, Question("function", points), lambda: _returns(function, inputs))

    def written(self, name: str, text: object, points: float = 1) -> None:
        """Record text, to be marked by hand."""
        self._record(name, Question("written", points), lambda: text)

    def figure(self, name: str, figure: object, comment: object, points: float = 1) -> None:
        """Record a matplotlib figure, or its axes, and a comment on it, to be marked by hand."""
        problem = self._show_figure(name, figure)
        question = Question("figure", points)
        if is_blank(comment) and not problem:
            problem = "Now write your comment between the quotes, and run the cell again."
        if is_blank(comment) and is_blank(figure):
            problem = ""
        self._record(name, question, lambda: comment, problem)

    def finish(self, names: Sequence[str]) -> None:
        """Show what will be handed in for each question in `names`, and record it once more."""
        not_run = "has no result. Its cell stopped at an error, or was not run."
        lines = [self._replies.get(name, f"{BAD} {name} {not_run}") for name in names]
        missing = [name for name, line in zip(names, lines, strict=True) if line[0] != GOOD]
        self._say([*lines, self._summary(missing)], list(self.questions))

    # For a master's MARKING blocks. Each is about the question recorded last.

    def hint(self, text: str) -> None:
        """Give advice for any wrong answer."""
        self._latest.hint = text

    def mistake(self, value: object, text: str) -> None:
        """Give advice for one wrong answer that you expect."""
        self._latest.mistakes.append((self._latest.read(value), text))

    def accept(self, value: object) -> None:
        """Name another answer that earns full marks."""
        self._latest.also_right.append(self._latest.read(value))

    def carry_forward(self, value: T) -> T:
        """Return `value`, the right answer, or in marking the student's own if it differs.

        A later answer that is right when worked from the student's own then earns full marks.
        """
        return value

    def _record(
        self, name: str, question: Question, value: Callable[[], object], problem: str = ""
    ) -> None:
        self.questions[name] = question
        self._latest = question
        try:
            question.answer = question.read(value())
        except InputError as error:
            reply = self._refusal(name, error)
        else:
            if problem:
                reply = f"{BAD} {name} is not complete. {problem}"
            elif question.answer is None:
                reply = f"{WAITING} {name} is not answered yet."
            else:
                reply = self._confirmation(name, question)
        self._replies[name] = reply
        self._say([reply], [name])

    def _show_figure(self, name: str, figure: object) -> str:
        """Put the figure in the cell's output, or return the reason why that can't be done."""
        try:
            display(FigureReceipt(name, self.student_id, as_png(figure)))
        except InputError as error:
            return str(error)
        return ""

    def _say(self, lines: list[str], recording: Sequence[str] = ()) -> None:
        answers = {name: self.questions[name].answer for name in recording}
        record = {
            "format": FORMAT,
            "lab": self.name,
            "id": self.student_id,
            "time": time.time(),
            "answers": {name: answer for name, answer in answers.items() if answer is not None},
        }
        display(Receipt(lines, record))

    # The wording. Marking falls back on these lines, so see marking/receipts.py before a change.

    def _greeting(self) -> str:
        advice = "Check the ID: your data depend on it."
        return f"{GOOD} Opened {self.name} for ID {self.student_id}. {advice}"

    def _refusal(self, name: str, error: InputError) -> str:
        return f"{BAD} {name} is not recorded. {error}"

    def _confirmation(self, name: str, question: Question) -> str:
        answer = question.answer
        text = shown(answer)
        if question.by_hand:
            n_words = len(text.split())
            text = "1 word" if n_words == 1 else f"{n_words} words"
        if question.kind == "figure":
            text = f"a figure and {text}"
        if isinstance(answer, float) and answer == rounded(answer, SIGNIFICANT_FIGURES - 1):
            text += f". If you rounded, keep {SIGNIFICANT_FIGURES} significant figures or more."
        return f"{GOOD} {name} recorded: {text[:LONGEST_ECHO]}"

    def _summary(self, missing: list[str]) -> str:
        saving = "save the notebook, and hand it in with its outputs showing."
        if not missing:
            return f"{GOOD} All are answered, for ID {self.student_id}. Now {saving}"
        names = listed(missing, most=len(missing))
        return f"{BAD} Missing from what you hand in: {names}. Complete what you can. Then {saving}"


def _returns(function: Callable, inputs: Iterable[tuple]) -> list[object] | None:
    if is_blank(function):
        return None
    results = []
    for number, arguments in enumerate(inputs, 1):
        try:
            # A copy, so that a function that changes its arguments spoils no later answer.
            results.append(function(*deepcopy(arguments)))
        except Exception as error:
            raise InputError(
                f"On input {number} your function raised {type(error).__name__}: {error}. "
                "Call it in a new cell to see where."
            ) from error
    return None if all(result is ... for result in results) else results
