"""Makes the class copy, or the practice copy, of a master."""

import hashlib
import json
import re
import symtable
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from teachsel.errors import InputError, listed
from teachsel.labs.practice import PRACTICE_ID, pack
from teachsel.marking.master import ASKING, OPENING, Master, as_python

_HOW_TO_ANSWER = """\
Replace each `...` with your work, using as many lines as you need, and run the cell. Do not change
the lines that start with `lab.`. Let Python do the arithmetic, and do not round a result that you
use again. If you type a number as an answer, keep at least three significant figures."""
_CLASS_INTRODUCTION = f"""\
**Type your student ID between the quotes in the next cell, and run it.** Your data depend on your
ID, so your numbers will differ from those of other students.

{_HOW_TO_ANSWER} A ✓ means that an answer is recorded. It does not mean that the answer is right."""
_PRACTICE_INTRODUCTION = f"""\
**This is the practice copy.** It tells you whether each answer is right. You cannot hand it in.

{_HOW_TO_ANSWER}"""
_CLOSING = """\
## Before you stop

1. Restart the kernel and run all cells, so that every answer comes from your final code and text.
2. Read the list below the next cell. It has one line for each question.
3. Save the notebook.

**If there is no list below the next cell, the run stopped at an error, and the answers after that
error are missing.** Find the error and correct it. If you cannot, run each later cell yourself."""
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
# With this tag, Jupyter's "Run All" goes on after an error, and so reaches the last cell.
_CARRY_ON = "raises-exception"


def assign(path: Path, folder: Path | None = None, practice: bool = False) -> Path:
    """Write a master's copy for students, and return where it is."""
    notebook = student_copy(Master(path), practice)
    if folder is None:
        home = path.resolve().parent
        if home.name == "solutions":
            home = home.parent
        folder = home / ("practice" if practice else "labs")
    suffix = "-practice" if practice else ""
    target = folder / f"{path.stem}{suffix}.ipynb"
    if target.exists() and not _untouched(target):
        raise InputError(
            f"{target} exists, and is not an untouched copy made by this command. "
            "Move it, or choose another folder with --output."
        )
    folder.mkdir(parents=True, exist_ok=True)
    target.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return target


def student_copy(master: Master, practice: bool = False) -> NotebookNode:
    """A new notebook, built only from what students may see."""
    cells = _visible_cells(master)
    _check_answers(master, cells)
    start = next((i for i, cell in enumerate(cells) if OPENING.search(cell.source)), None)
    if start is None:
        raise InputError(f"{master.path}: move the line lab = Lab(...) outside the markers.")
    opening = f'lab = Lab("{master.name}", student_id="", format={master.format})'
    if practice:
        opening = (
            "from teachsel.labs.practice import Practice\n\n"
            f'lab = Practice("{master.name}", {master.format}, "{pack(master.questions)}")'
        )
    cells[start].source = OPENING.sub(opening, cells[start].source)
    for cell in cells[start + 1 :]:
        if cell.cell_type == "code":
            cell.metadata.tags = [_CARRY_ON]
    introduction = _PRACTICE_INTRODUCTION if practice else _CLASS_INTRODUCTION
    cells.insert(start, new_markdown_cell(introduction, id="teachsel-introduction"))
    cells.append(new_markdown_cell(_CLOSING, id="teachsel-closing"))
    finish = f"lab.finish({json.dumps(list(master.questions))})"
    cells.append(new_code_cell(finish, id="teachsel-finish"))
    metadata = {"kernelspec": _KERNEL, "teachsel": {"as_assigned": _fingerprint(cells)}}
    return new_notebook(cells=cells, metadata=metadata)


def _visible_cells(master: Master) -> list[NotebookNode]:
    sources = master.public_sources(needed=list(_hidden_names(master, master.public)))
    for name, number in _hidden_names(master, sources).items():
        raise master.fault(number, f"students' code uses {name}, which only a hidden block makes.")
    cells = []
    for number, (cell, source) in enumerate(zip(master.cells, sources, strict=True), 1):
        problem = _leak(cell, source)
        if problem:
            raise master.fault(number, problem)
        if not source:
            continue
        new_cell = new_code_cell if cell.cell_type == "code" else new_markdown_cell
        copy = new_cell(source, id=cell.get("id", f"cell-{number}"))
        files = {n: file for n, file in cell.get("attachments", {}).items() if _shows(source, n)}
        if files:
            copy.attachments = files
        cells.append(copy)
    return cells


def _hidden_names(master: Master, sources: list[str]) -> dict[str, int]:
    """The names that visible code uses and only hidden code has made, each with its first cell."""
    hidden = {}
    made_by_master: set[str] = set()
    made_in_view: set[str] = set()
    for number, (cell, source) in enumerate(zip(master.cells, sources, strict=True), 1):
        if cell.cell_type != "code":
            continue
        try:
            visible = symtable.symtable(as_python(source), "<cell>", "exec")
        except SyntaxError:
            raise master.fault(number, "put whole statements between the markers.") from None
        made_in_view.update(_made(visible))
        made_by_master.update(_made(symtable.symtable(as_python(cell.source), "<cell>", "exec")))
        for name in _used(visible):
            if name in made_by_master and name not in made_in_view and name not in hidden:
                hidden[name] = number
    return hidden


def _made(scope: symtable.SymbolTable) -> list[str]:
    symbols = scope.get_symbols()
    return [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]


def _used(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for inner in scope.get_children():
        yield from _used(inner)


def _leak(cell: NotebookNode, public: str) -> str:
    """What to do about a cell that seems to show more than it should."""
    is_code = cell.cell_type == "code"
    if is_code and re.search(r"\blab\.(hint|mistake|accept|carry_forward)\b", public):
        return "put hints, mistakes and carry_forward inside ### BEGIN and END MARKING."
    if re.search(r"(?i)BEGIN\s+SOLUTION", cell.source):
        return ""
    # nbgrader hides the whole of a cell that it knows as a solution, markers or not.
    role = cell.metadata.get("nbgrader", {})
    if role.get("solution") or "solution" in cell.metadata.get("tags", []):
        return "this is labelled a solution, so put ### BEGIN SOLUTION and ### END SOLUTION in it."
    if is_code and ASKING.search(public):
        return "a cell that records an answer must solve it, between ### BEGIN and END SOLUTION."
    return ""


def _check_answers(master: Master, cells: list[NotebookNode]) -> None:
    """Whatever the markers looked like, the copy must ask every question and answer none."""
    untouched = master.run(master.compile(cells), PRACTICE_ID, keep_going=True).questions
    leaked = [name for name, question in untouched.items() if question.answer is not None]
    if leaked:
        raise InputError(
            f"{master.path}: the students' copy would already answer {listed(leaked)}. "
            "Put the answer between ### BEGIN SOLUTION and ### END SOLUTION."
        )
    asked = [name for cell in cells for name in ASKING.findall(cell.source)]
    for name in master.questions:
        if name not in untouched and name not in asked:
            raise InputError(f"{master.path}: move the line that records {name} out of the block.")


def _shows(source: str, attachment: str) -> bool:
    link = rf"attachment:{re.escape(attachment)}(?![\w.])"
    return bool(re.search(link, source.replace("%20", " ")))


def _fingerprint(cells: list[NotebookNode]) -> str:
    content = [[cell.source, cell.get("outputs", [])] for cell in cells]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _untouched(path: Path) -> bool:
    try:
        notebook = nbformat.read(path, as_version=4)
        return notebook.metadata.teachsel.as_assigned == _fingerprint(notebook.cells)
    except (ValueError, AttributeError, nbformat.ValidationError):
        return False
