"""An instructor's master notebook, and the right answers that it gives for any ID."""

import ast
import contextlib
import io
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from teachsel.errors import InputError, listed
from teachsel.labs.answers import Question
from teachsel.labs.lab import FORMAT, Lab
from teachsel.labs.markers import without_solutions
from teachsel.labs.practice import PRACTICE_ID

# Statements that use these are there to be looked at, and marking skips them.
_FOR_SHOW = {"explore", "plot", "plt", "sns", "display", "get_ipython"}
OPENING = re.compile(
    r"""(?m)^lab = Lab\(\s*(["'])(?P<name>\w[\w.-]*)\1,\s*student_id=(["']).*\3,"""
    r"\s*format=(?P<format>\d+),?\s*\)"
)
ASKING = re.compile(
    r"""(?m)^[^#\n]*\blab\.(?:number|terms|path|choice|function|written)\(\s*["']([^"']+)["']"""
)


class _Key(Lab):
    """A lab that collects its answers in silence."""

    def _say(self, tone: str, text: str, recording: Sequence[str] = ()) -> None:
        pass

    def _refuse(self, name: str, error: InputError) -> None:
        raise InputError(f"{name}: {error}")


class Master:
    """A master that has been read and tried once. `questions` holds the practice ID's answers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.notebook = nbformat.read(path, as_version=4)
            cells = self.notebook.cells
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise InputError(f"{path} is not a notebook. Give the lab's master.") from error
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        openings = list(OPENING.finditer(code))
        if len(openings) != 1:
            raise InputError(
                f"{path} is not a lab's master. A master has one line such as "
                f'lab = Lab("my-lab", student_id="example", format={FORMAT})'
            )
        self.name, self.format = openings[0]["name"], int(openings[0]["format"])
        self.public = [self._public(number, cell) for number, cell in enumerate(cells, 1)]
        self._program = self.compile(cells)
        self.questions = self.run(self._program, PRACTICE_ID)
        self._check(ASKING.findall(code))

    def answers(self, student_id: str) -> dict[str, Question]:
        """Run the master's code for one ID."""
        questions = self.run(self._program, student_id)
        if blank := [name for name, question in questions.items() if question.answer is None]:
            raise InputError(
                f"{self.path} has no solution for {listed(blank)}. Is it the class copy? "
                "Give the master."
            )
        if list(questions) != list(self.questions):
            raise InputError(f"{self.path} must ask every student the same questions.")
        return questions

    def compile(self, cells: Sequence[Any]) -> list[tuple[int, CodeType]]:
        """The statements that can bear on an answer, each with the number of its cell."""
        program, skipped = [], set[str]()
        for number, cell in enumerate(cells, 1):
            if cell.cell_type != "code":
                continue
            source = TransformerManager().transform_cell(OPENING.sub("", cell.source))
            try:
                for statement in ast.parse(source).body:
                    used, made, changed = _names(statement)
                    if used & _FOR_SHOW or (used - made | changed) & skipped:
                        skipped |= made | changed
                    else:
                        skipped -= made
                        module = ast.Module([statement], [])
                        program.append((number, compile(module, f"<cell {number}>", "exec")))
            except SyntaxError as error:
                raise InputError(f"{self.path}, cell {number}: {error}") from error
        return program

    def run(
        self, program: list[tuple[int, CodeType]], student_id: str, keep_going: bool = False
    ) -> dict[str, Question]:
        """Run statements in this process, from the master's folder; return what they record."""
        lab = _Key(self.name, student_id, self.format)
        namespace = {"__name__": "__main__", "lab": lab}
        with _inside(self.path.parent.resolve()), contextlib.redirect_stdout(io.StringIO()):
            for number, statement in program:
                try:
                    exec(statement, namespace)
                except Exception as error:
                    if not keep_going:
                        cause = f"{type(error).__name__}: {error}"
                        raise InputError(f"{self.path}, cell {number}: {cause}") from error
        return lab.questions

    def prompt(self, name: str) -> str:
        """The text that students see above a question's cell."""
        text = ""
        for cell, source in zip(self.notebook.cells, self.public, strict=True):
            if cell.cell_type == "markdown":
                text = source or text
            elif name in ASKING.findall(cell.source):
                break
        return text

    def _public(self, number: int, cell: Any) -> str:
        try:
            return without_solutions(cell.source, cell.cell_type == "code")
        except InputError as error:
            raise InputError(f"{self.path}, cell {number}: {error}") from None

    def _check(self, asked: list[str]) -> None:
        again = self.answers(PRACTICE_ID)
        problems = {
            "is asked twice": [name for name in asked if asked.count(name) > 1],
            "is never reached. An answer can't depend on an explorer, a plot, display or a magic, "
            "or on a loop that has one": [name for name in asked if name not in self.questions],
            "changes from run to run. Draw with lab.sample, lab.noise or lab.shuffle": [
                name for name in again if not again[name].judge(self.questions[name].answer)[0]
            ],
            "needs another name, such as Q1 or Q2b": [
                name for name in self.questions if not re.fullmatch(r"Q\w+", name)
            ],
        }
        for problem, names in problems.items():
            if names:
                raise InputError(f"{self.path}: question {names[0]!r} {problem}.")
        if not self.questions:
            raise InputError(f'{self.path} asks nothing. Add a line such as lab.number("Q1", x).')


@contextlib.contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """As in a kernel, files and modules beside the notebook can be found."""
    sys.path.insert(0, str(folder))
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))


def _names(statement: ast.stmt) -> tuple[set[str], set[str], set[str]]:
    """The names that a statement reads, those that it binds, and those that it changes in place."""
    used, made, changed = set[str](), set[str](), set[str]()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name, ast.Load()):
                used.add(name)
            case ast.Name(name) | ast.FunctionDef(name) | ast.arg(name):
                made.add(name)
            case ast.Attribute(attr="explore" | "plot" as name):
                used.add(name)
            case (
                ast.AugAssign(ast.Name(name))
                | ast.Subscript(ast.Name(name) | ast.Attribute(ast.Name(name)), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), "append" | "extend" | "insert" | "update")
            ):
                changed.add(name)
    return used, made, changed
