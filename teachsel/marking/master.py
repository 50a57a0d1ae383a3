"""An instructor's master notebook, and the right answers that it gives for any ID."""

import ast
import contextlib
import re
from collections.abc import Mapping, Sequence
from numbers import Real
from pathlib import Path
from types import CodeType

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from teachsel.errors import InputError, listed
from teachsel.labs.answers import Answer, Question
from teachsel.labs.practice import PRACTICE_ID
from teachsel.labs.receipt import FORMAT
from teachsel.marking.key import Key, as_in_a_kernel, execute, pictures_off
from teachsel.marking.markers import without_solutions

Program = list[tuple[int, CodeType]]  # statements, each with the number of its cell
OPENING = re.compile(
    r"""(?m)^lab = Lab\(\s*(["'])(?P<name>\w[\w.-]*)\1,\s*student_id=(["']).*\3,"""
    r"\s*format=(?P<format>\d+),?\s*\)"
)
ASKING = re.compile(
    r"(?m)^[^#\n]*\blab\.(?:number|terms|path|choice|function|written|figure)"
    r"""\(\s*["']([^"']+)["']"""
)


class Master:
    """A master that has been read and tried. `questions` holds the practice ID's answers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            retired = path.parent / "retired" / path.name
            advice = f" That lab's master is now {retired}." if retired.is_file() else ""
            raise InputError(f"There is no notebook {path}.{advice}")
        try:
            self.notebook = nbformat.read(path, as_version=4)
            self.cells: list[NotebookNode] = self.notebook.cells
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise InputError(f"{path} is not a notebook. Give the lab's master.") from error
        code = "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")
        openings = list(OPENING.finditer(code))
        if len(openings) != 1:
            raise InputError(
                f"{path} is not a lab's master. A master has one line such as "
                f'lab = Lab("my-lab", student_id="example", format={FORMAT})'
            )
        self.name = openings[0]["name"]
        self.format = int(openings[0]["format"])
        self.public = self.public_sources()
        self._program = self.compile(self.cells)
        self._needs_pictures = False
        try:
            key = self.run(self._program, PRACTICE_ID)
        except InputError:
            # Perhaps it takes a value from an explorer or a plot. If not, it fails again.
            self._needs_pictures = True
            key = self.run(self._program, PRACTICE_ID)
        self.questions = key.questions
        self.carried = key.carried
        self._check(code)

    @property
    def points(self) -> dict[str, float]:
        """What each question is worth."""
        return {name: question.points for name, question in self.questions.items()}

    def answers(
        self, student_id: str, given: Mapping[str, Answer] | None = None
    ) -> dict[str, Question]:
        """The key for one ID. With `given`, it goes on from those answers that carry forward."""
        questions = self.run(self._program, student_id, given).questions
        blank = [name for name, question in questions.items() if question.answer is None]
        if blank:
            raise InputError(
                f"{self.path} has no solution for {listed(blank)}. Is it the class copy? "
                "Give the master."
            )
        if list(questions) != list(self.questions):
            raise InputError(f"{self.path} must ask every student the same questions.")
        return questions

    def public_sources(self, needed: Sequence[str] = ()) -> list[str]:
        """Each cell as students see it. A solution leaves a blank for any `needed` name."""
        sources = []
        for number, cell in enumerate(self.cells, 1):
            try:
                sources.append(without_solutions(cell.source, cell.cell_type == "code", needed))
            except InputError as error:
                raise self.fault(number, error) from None
        return sources

    def compile(self, cells: Sequence[NotebookNode]) -> Program:
        """Every statement of the code cells, except the one that opens the lab."""
        program = []
        for number, cell in enumerate(cells, 1):
            if cell.cell_type != "code":
                continue
            try:
                for statement in ast.parse(as_python(OPENING.sub("", cell.source))).body:
                    module = ast.Module([statement], type_ignores=[])
                    program.append((number, compile(module, f"<cell {number}>", "exec")))
            except SyntaxError as error:
                raise self.fault(number, error) from error
        return program

    def run(
        self,
        program: Program,
        student_id: str,
        given: Mapping[str, Answer] | None = None,
        keep_going: bool = False,
    ) -> Key:
        """Run a program in this process, and return the lab that it has filled."""
        lab = Key(self.name, student_id, self.format, given or {})
        namespace: dict[str, object] = {"__name__": "__main__", "lab": lab}
        pictures = contextlib.nullcontext() if self._needs_pictures else pictures_off()
        with as_in_a_kernel(str(self.path.parent.resolve())), pictures:
            for number, statement in program:
                try:
                    execute(statement, namespace)
                except (Exception, SystemExit) as error:
                    if not keep_going:
                        raise self.fault(number, f"{type(error).__name__}: {error}") from error
        return lab

    def fault(self, cell_number: int, problem: object) -> InputError:
        """The error for something wrong in one cell."""
        return InputError(f"{self.path}, cell {cell_number}: {problem}")

    def _check(self, code: str) -> None:
        if re.search(r"(?m)^\s*lab\.carry_forward\(", code):
            raise InputError(f"{self.path}: keep the result, as in x = lab.carry_forward(x).")
        if not self.questions:
            raise InputError(f'{self.path} asks nothing. Add a line such as lab.number("Q1", x).')
        asked = ASKING.findall(code)
        again = self.answers(PRACTICE_ID)
        for name in [*asked, *self.questions]:
            if asked.count(name) > 1:
                problem = "is asked twice"
            elif name not in self.questions:
                problem = "is never reached"
            elif not re.fullmatch(r"Q\w+", name):
                problem = "needs another name, such as Q1 or Q2b"
            elif not isinstance(again[name].points, Real) or again[name].points < 0:
                problem = "needs a number of points, such as points=2"
            elif not again[name].judge(self.questions[name].answer).right:
                problem = "changes from run to run. Draw with lab.sample, lab.noise or lab.shuffle"
            else:
                continue
            raise InputError(f"{self.path}: question {name!r} {problem}.")


def as_python(source: str) -> str:
    """A cell with its magics written as calls."""
    return TransformerManager().transform_cell(source)
