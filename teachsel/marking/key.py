"""Runs a master's code, all of it, with nothing shown. What it records is the key."""

import contextlib
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CodeType
from typing import NoReturn, TypeVar, cast
from unittest.mock import patch

import teachsel
from teachsel.errors import InputError
from teachsel.labs.answers import Answer, Question
from teachsel.labs.lab import Lab
from teachsel.linear.model import Model
from teachsel.linear.result import Plottable

T = TypeVar("T")


class Key(Lab):
    """A lab that collects its answers in silence. `given` holds a student's, to carry forward."""

    def __init__(self, name: str, student_id: str, format: int, given: Mapping[str, Answer]):
        super().__init__(name, student_id, format)
        self.carried: list[str] = []  # every question whose answer carries forward
        self._given = given
        self._replaced: list[str] = []

    def carry_forward(self, value: T) -> T:
        name = list(self.questions)[-1]
        question = self.questions[name]
        # The answer goes into the master's code, perhaps into a formula, so it can't be any text.
        if question.kind != "number" and not question.options:
            raise InputError(f"{name} can carry forward only if it is a number or has options.")
        self.carried.append(name)
        given = question.read(self._given.get(name))
        if given is None or given == question.answer:
            return value
        # A right number may be rounded, and the student probably went on with all its digits.
        if question.kind == "number" and question.judge(given).right:
            return value
        self._replaced.append(name)
        return cast(T, given)

    def _record(
        self, name: str, question: Question, value: Callable[[], object], problem: str = ""
    ) -> None:
        question.follows = tuple(self._replaced)
        super()._record(name, question, value, problem)

    def _show_figure(self, name: str, figure: object) -> str:
        return ""

    def _say(self, lines: list[str], recording: Sequence[str] = ()) -> None:
        pass

    def _refusal(self, name: str, error: InputError) -> str:
        raise InputError(f"{name}: {error}")


class _Nothing:
    """Stands in for an explorer or a plot. Any use of it as a value is an error."""

    def __call__(self, *args: object, **options: object) -> "_Nothing":
        return self

    def __getattr__(self, name: str) -> "_Nothing":
        return self

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("explorers and plots are switched off")

    __bool__ = __eq__ = __str__ = _refuse


class _Shell:
    """Stands in for IPython. Magics do nothing, except those that only wrap Python code."""

    def __init__(self, namespace: dict[str, object]) -> None:
        self._namespace = namespace

    def run_line_magic(self, magic: str, line: str) -> None:
        self.run_cell_magic(magic, "", line)

    def run_cell_magic(self, magic: str, line: str, body: str) -> None:
        if magic in ("time", "capture"):
            exec(body, self._namespace)

    def system(self, command: str) -> None:
        pass


def execute(statement: CodeType, namespace: dict[str, object]) -> None:
    """Run one statement, with the two names that every notebook has."""
    namespace.setdefault("display", _Nothing())
    namespace.setdefault("get_ipython", lambda: _Shell(namespace))
    exec(statement, namespace)


@contextlib.contextmanager
def as_in_a_kernel(folder: str) -> Iterator[None]:
    """Files and modules in the folder can be found, and nothing is printed or opens a window."""
    with (
        contextlib.chdir(folder),
        patch.object(sys, "path", [folder, *sys.path]),
        patch.dict(os.environ, MPLBACKEND="agg"),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")


@contextlib.contextmanager
def pictures_off() -> Iterator[None]:
    """Explorers and teachsel's plots do nothing. They take far longer than the answers do."""
    with (
        _switched_off("explore"),
        _switched_off("scatter"),
        patch.object(Plottable, "plot", _Nothing()),
        patch.object(Model, "plot_added_variables", _Nothing()),
    ):
        yield


@contextlib.contextmanager
def _switched_off(name: str) -> Iterator[None]:
    """Replace one of teachsel's names. patch.object would first import the real one, slowly."""
    names = vars(teachsel)
    real = names.get(name)
    names[name] = _Nothing()
    try:
        yield
    finally:
        del names[name]
        if real:
            names[name] = real
