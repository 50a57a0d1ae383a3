"""Makes the class copy, or the practice copy, of a master."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from teachsel.errors import InputError, listed
from teachsel.labs.master import ASKING, OPENING, Master
from teachsel.labs.practice import PRACTICE_ID, pack

_HOW_TO_ANSWER = """\
Replace each `...` with your work, using as many lines as you need, and run the cell. Leave the
lines that start with `lab.` as they are. Let Python do the arithmetic, and don't round along the
way. If you type an answer in, keep at least three significant figures."""
_CLASS_INTRODUCTION = f"""\
**Type your student ID between the quotes in the next cell, and run it.** Your data are drawn from
your ID, so your numbers will differ from your neighbour's.

{_HOW_TO_ANSWER} A ✓ means that an answer is recorded in the right form, not that it is right."""
_PRACTICE_INTRODUCTION = f"""\
**This is the practice copy.** It tells you whether each answer is right, and can't be handed in.

{_HOW_TO_ANSWER}"""
_CLOSING = """\
## Before you stop

Restart the kernel and run all cells, so that every answer comes from the code as it now stands.
Read what the last cell says, then save."""
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def assign(path: Path, folder: Path | None = None, practice: bool = False) -> Path:
    """Write a master's copy for students, and return where it is."""
    notebook = student_copy(Master(path), practice)
    if folder is None:
        home = path.resolve().parent
        folder = (home.parent if home.name == "solutions" else home) / (
            "practice" if practice else "labs"
        )
    target = folder / f"{path.stem}{'-practice' if practice else ''}.ipynb"
    if target.exists() and not _untouched(target):
        raise InputError(
            f"{target} exists, and is not an untouched copy made by this command. "
            "Move it, or choose another folder with --output."
        )
    folder.mkdir(parents=True, exist_ok=True)
    target.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return target


def student_copy(master: Master, practice: bool = False) -> Any:
    """A new notebook, built only from what students may see."""
    cells = _visible_cells(master)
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
    introduction = _PRACTICE_INTRODUCTION if practice else _CLASS_INTRODUCTION
    cells.insert(start, new_markdown_cell(introduction, id="teachsel-introduction"))
    cells.append(new_markdown_cell(_CLOSING, id="teachsel-closing"))
    finish = f"lab.finish({json.dumps(list(master.questions))})"
    cells.append(new_code_cell(finish, id="teachsel-finish"))
    metadata = {"kernelspec": _KERNEL, "teachsel": {"as_assigned": _fingerprint(cells)}}
    return new_notebook(cells=cells, metadata=metadata)


def _visible_cells(master: Master) -> list[Any]:
    cells = []
    for number, cell in enumerate(master.notebook.cells, 1):
        code, source = cell.cell_type == "code", master.public[number - 1]
        if problem := _leak(cell, source):
            raise InputError(f"{master.path}, cell {number}: {problem}.")
        if source:
            new_cell = new_code_cell if code else new_markdown_cell
            cells.append(new_cell(source, id=cell.get("id", f"cell-{number}")))
            files = cell.get("attachments", {})
            if used := {name: files[name] for name in files if _shows(source, name)}:
                cells[-1].attachments = used
    # Whatever the markers looked like, a copy that answers a question by itself has a leak.
    untouched = master.run(master.compile(cells), PRACTICE_ID, keep_going=True)
    if leaked := [name for name, question in untouched.items() if question.answer is not None]:
        raise InputError(
            f"{master.path}: the students' copy would already answer {listed(leaked)}. "
            "Put the answer between ### BEGIN SOLUTION and ### END SOLUTION."
        )
    visible = [*untouched, *(name for cell in cells for name in ASKING.findall(cell.source))]
    if hidden := [name for name in master.questions if name not in visible]:
        raise InputError(f"{master.path}: move the line that records {hidden[0]} out of the block.")
    return cells


def _leak(cell: Any, public: str) -> str:
    """What to do about a cell that seems to show more than it should."""
    marked = re.search(r"(?i)BEGIN\s+SOLUTION", cell.source)
    if cell.cell_type == "code" and re.search(r"\blab\.(hint|mistake|accept)\b", public):
        return "put hints and mistakes inside ### BEGIN and END MARKING"
    # nbgrader hides the whole of a cell that it knows as a solution, markers or not.
    role, tags = cell.metadata.get("nbgrader", {}), cell.metadata.get("tags", [])
    if not marked and (role.get("solution") or "solution" in tags):
        return "this is labelled a solution, so put ### BEGIN SOLUTION and ### END SOLUTION in it"
    if not marked and cell.cell_type == "code" and ASKING.search(public):
        return "a cell that records an answer must solve it, between ### BEGIN and END SOLUTION"
    return ""


def _shows(source: str, name: str) -> bool:
    return bool(re.search(rf"attachment:{re.escape(name)}(?![\w.])", source.replace("%20", " ")))


def _fingerprint(cells: list[Any]) -> str:
    content = [[cell.source, cell.get("outputs", [])] for cell in cells]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _untouched(path: Path) -> bool:
    try:
        notebook = nbformat.read(path, as_version=4)
        return notebook.metadata.teachsel.as_assigned == _fingerprint(notebook.cells)
    except (ValueError, AttributeError, nbformat.ValidationError):
        return False
