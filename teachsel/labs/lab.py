"""The object that a lab notebook works with: it draws the data and records the answers."""

import hashlib
import html
import json
import time
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from teachsel.errors import InputError, listed
from teachsel.labs.answers import FIGURES, Question, shown

FORMAT = 1  # of masters, draws and recorded answers; see docs/labs.md
MIME = "application/vnd.teachsel.answers+json"
_TONES = {"good": ("✓", "#009e73"), "bad": ("✗", "#d55e00"), "waiting": ("○", "#8a8a8a")}


def normal_id(student_id: object) -> str:
    """An ID without the differences that typing makes: case, spaces and full-width characters.

    >>> normal_id(" AB 123 ")
    'ab123'
    """
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    return "".join(letter for letter in text if letter.isprintable() and not letter.isspace())


class Lab:
    """One student's sitting of a lab. What it draws depends only on `name` and `student_id`.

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
        self.name, self.student_id = name, normal_id(student_id)
        if not 0 < len(self.student_id) <= 100:
            raise InputError('Type your ID between the quotes of student_id="", and run again.')
        self.questions: dict[str, Question] = {}
        self._greet()

    # Draws. They come from a hash because NumPy's generators may change between versions.

    def sample(self, data: pd.DataFrame, n: int) -> pd.DataFrame:
        """n of the rows, in random order, so that any slice of them is a random sample too."""
        if not 0 < n <= len(data):
            raise InputError(f"Can't draw {n} rows from a table of {len(data):,}.")
        return data.take(self._uniform("rows", len(data)).argsort(kind="stable")[:n])

    def noise(self, data: pd.DataFrame, k: int, prefix: str = "noise") -> pd.DataFrame:
        """k standard normal columns, noise1, noise2 and so on, with the same index as `data`."""
        from scipy.special import ndtri

        names = [f"{prefix}{number + 1}" for number in range(k)]
        uniform = np.array([self._uniform(f"noise {name}", len(data)) for name in names])
        # Rounding hides any difference between machines in the last digit of ndtri.
        return pd.DataFrame(ndtri(uniform.T).round(3), index=data.index, columns=names)

    def shuffle(self, items: Iterable[str]) -> list[str]:
        """The names in random order."""
        return sorted(items, key=lambda item: self._uniform(f"item {item}", 1)[0])

    def _uniform(self, purpose: str, n: int) -> np.ndarray:
        seed = json.dumps([self.name, self.student_id, purpose]).encode()
        words = np.frombuffer(hashlib.shake_256(seed).digest(4 * n), dtype=">u4")
        return (words + 0.5) / 2**32

    # Answers.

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
        """Record one of the options."""
        self._record(name, Question("choice", points, list(map(str, options))), lambda: value)

    def function(
        self, name: str, function: Callable, inputs: Iterable[tuple], points: float = 1
    ) -> None:
        """Record what a function returns for each tuple of arguments."""
        self._record(name, Question("function", points), lambda: _returns(function, inputs))

    def written(self, name: str, text: object, points: float = 1) -> None:
        """Record text, to be marked by hand."""
        self._record(name, Question("written", points), lambda: text)

    def finish(self, names: Sequence[str]) -> None:
        """List the questions still unanswered, and record the answers once more."""
        answered = [name for name, asked in self.questions.items() if asked.answer is not None]
        missing = [name for name in names if name not in answered]
        state = f"Still unanswered: {listed(missing, 99)}." if missing else "All are answered."
        advice = "Now save the notebook, and hand it in with its outputs showing."
        self._say("waiting" if missing else "good", f"{state} {advice}", answered)

    # For a master's MARKING blocks. Each is about the question recorded last.

    def hint(self, text: str) -> None:
        """Advice for any wrong answer."""
        self._latest.hint = text

    def mistake(self, value: object, text: str) -> None:
        """Advice for one wrong answer that you expect."""
        self._latest.mistakes.append((self._latest.read(value), text))

    def accept(self, value: object) -> None:
        """Another answer that earns full marks."""
        self._latest.also_right.append(self._latest.read(value))

    def _record(self, name: str, question: Question, value: Callable[[], object]) -> None:
        self.questions[name] = self._latest = question
        try:
            question.answer = question.read(value())
        except InputError as error:
            self._refuse(name, error)
            return
        if question.answer is None:
            self._say("waiting", f"{name} is not answered yet.")
        else:
            self._confirm(name, question)

    def _greet(self) -> None:
        advice = "Check the ID: your data depend on it."
        self._say("good", f"Opened {self.name} for ID {self.student_id}. {advice}")

    def _refuse(self, name: str, error: InputError) -> None:
        self._say("bad", f"{name} is not recorded. {error}")

    def _confirm(self, name: str, question: Question) -> None:
        answer = question.answer
        text = shown(answer)
        if question.kind == "written":
            words = len(text.split())
            text = f"{words} word{'' if words == 1 else 's'}"
        if isinstance(answer, float) and answer == float(f"{answer:.{FIGURES - 1}g}"):
            text += f". If you rounded, keep {FIGURES} significant figures or more."
        self._say("good", f"{name} recorded: {text[:300]}", [name])

    def _say(self, tone: str, text: str, recording: Sequence[str] = ()) -> None:
        from IPython.display import display

        record = {"format": FORMAT, "lab": self.name, "id": self.student_id, "time": time.time()}
        answers = {name: self.questions[name].answer for name in recording}
        display(_Receipt(tone, text, {**record, "answers": answers}))


class _Receipt:
    """A line for the student to read, with the data for marking saved beside it."""

    def __init__(self, tone: str, text: str, record: dict[str, Any]) -> None:
        symbol, self.colour = _TONES[tone]
        self.text, self.record = f"{symbol} {text}", record

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        style = f"border-left:4px solid {self.colour};padding:4px 10px;font-size:14px"
        # The classes stop MathJax from reading dollar signs as formulas.
        opening = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
        return {"text/html": f"{opening}{html.escape(self.text)}</div>", MIME: self.record}


def _returns(function: Callable, inputs: Iterable[tuple]) -> list | None:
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
