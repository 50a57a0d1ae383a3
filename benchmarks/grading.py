"""Seconds to mark one submission, beside nbgrader."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import Row
from teachsel.labs.receipt import MIME
from teachsel.marking.master import ASKING, Master
from teachsel.paths import NOTEBOOKS

CLASS_SIZE = 300
PEER_CLASS_SIZE = 5


def measure() -> Iterator[Row]:
    nbgrader = shutil.which("nbgrader")
    if not nbgrader:
        print("nbgrader was not found, so it is not timed. Put it on PATH.", file=sys.stderr)
    for path in sorted((NOTEBOOKS / "solutions").glob("*.ipynb")):
        master = Master(path)
        with tempfile.TemporaryDirectory() as folder:
            ours = _ours(master, Path(folder))
            peer = _peer(master, Path(folder), Path(nbgrader).absolute()) if nbgrader else None
        yield Row(f"One submission of `{master.name}`", ours, "`nbgrader autograde`", peer)


def _ours(master: Master, folder: Path) -> float:
    notebook = NotebookClient(nbformat.read(master.path, 4), store_widget_state=False).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    records = [output.data[MIME] for output in outputs if MIME in output.get("data", {})]
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(CLASS_SIZE):
            student = f"s{number}"
            right = master.answers(student)
            for record in records:
                answers = {name: right[name].answer for name in record["answers"]}
                record.update(id=student, answers=answers)
            text = json.dumps(notebook).replace('id=\\"example', f'id=\\"{student}')
            text = text.replace("ID example", f"ID {student}")  # as in a figure's label
            archive.writestr(f"student_{number}_1_{master.path.name}", text)
    grade = [sys.executable, "-m", "teachsel", "grade", str(master.path), "class.zip"]
    seconds = _timed([*grade, "--output", "marks"], folder)
    with (folder / "marks" / "marks.csv").open(encoding="utf-8-sig") as file:
        totals = [row["total"] for row in csv.DictReader(file)]
    full = sum(asked.points for asked in right.values() if not asked.by_hand)
    assert totals == [str(full)] * CLASS_SIZE
    return seconds / CLASS_SIZE


def _peer(master: Master, folder: Path, nbgrader: Path) -> float:
    # nbgrader's kernel must be this Python, which has teachsel.
    kernel = folder / "kernels" / "lab" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": launch, "display_name": "lab", "language": "python"}))
    (folder / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "course"')

    notebook = nbformat.v4.new_notebook(cells=_for_nbgrader(master))
    notebook.metadata.kernelspec = {"name": "lab", "display_name": "lab", "language": "python"}
    for home in ["source", *(f"submitted/s{number}" for number in range(PEER_CLASS_SIZE))]:
        (folder / home / "lab").mkdir(parents=True)
        nbformat.write(notebook, folder / home / "lab" / "lab.ipynb")
    _timed([nbgrader, "generate_assignment", "lab"], folder)
    seconds = _timed([nbgrader, "autograde", "lab"], folder)
    marked = [path.read_text("utf-8") for path in folder.glob("autograded/*/lab/lab.ipynb")]
    assert len(marked) == PEER_CLASS_SIZE and not any('"ename"' in text for text in marked)
    return seconds / PEER_CLASS_SIZE


def _for_nbgrader(master: Master) -> list:
    """The master's cells, each question followed by a test cell."""
    cells = []
    for cell in master.notebook.cells:
        if "ts.explore" in cell.source:
            continue
        cells.append(nbformat.from_dict(cell))
        if "BEGIN SOLUTION" in cell.source:
            cells[-1].metadata.nbgrader = _role(cell.id, solution=True)
        for name in ASKING.findall(cell.source):
            test = nbformat.v4.new_code_cell(f"assert lab.questions[{name!r}].answer")
            test.metadata.nbgrader = _role(f"test-{name}", grade=True, locked=True, points=1)
            cells.append(test)
    return cells


def _role(name: str, **role: int) -> dict:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"grade_id": name, "schema_version": 3, **plain, **role}


def _timed(command: list[str | Path], folder: Path) -> float:
    # nbgrader calls alembic, which is installed beside it.
    path = os.pathsep.join([str(Path(command[0]).parent), os.environ["PATH"]])
    environment = os.environ | {"JUPYTER_PATH": str(folder), "PATH": path}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - start
