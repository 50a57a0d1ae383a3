"""Seconds to mark one submission, beside nbgrader.

    python benchmarks/grading.py [--nbgrader PATH]

teachsel marks a zip of 300 submissions, each with its explorers' pictures, and writes the marks
and every page. nbgrader autogrades five copies of the same lab's solutions, without the explorers,
and writes no feedback. teachsel uses up to four cores, and nbgrader one.
Both are timed as whole commands, and divided by the number of submissions.
Install nbgrader in an environment of its own, since it adds extensions to JupyterLab.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from teachsel.labs.lab import MIME
from teachsel.labs.master import ASKING, Master
from teachsel.paths import NOTEBOOKS

CLASS_SIZE = 300
PEER_CLASS_SIZE = 5


def measure(nbgrader: str | None = None) -> list[dict]:
    """A row for each lab. Without nbgrader, `peer_s` is None."""
    nbgrader = shutil.which(nbgrader or "nbgrader")
    if not nbgrader:
        print("nbgrader was not found, so it is not timed. Put it on PATH.", file=sys.stderr)
    nbgrader = nbgrader and str(Path(nbgrader).absolute())
    rows = []
    for path in sorted((NOTEBOOKS / "solutions").glob("*.ipynb")):
        master = Master(path)
        with tempfile.TemporaryDirectory() as folder:
            rows.append(
                {
                    "work": f"Mark one submission of {master.name}, in a class of {CLASS_SIZE}",
                    "ours_s": _ours(master, Path(folder)),
                    "peer": "nbgrader autograde",
                    "peer_s": _peer(master, Path(folder), nbgrader) if nbgrader else None,
                }
            )
    return rows


def _ours(master: Master, folder: Path) -> float:
    notebook = NotebookClient(nbformat.read(master.path, 4), store_widget_state=False).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    records = [output.data[MIME] for output in outputs if MIME in output.get("data", {})]
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(CLASS_SIZE):
            student = f"s{number}"
            right = master.answers(student)
            for record in records:
                record.update(id=student, answers={q: right[q].answer for q in record["answers"]})
            text = json.dumps(notebook).replace('id=\\"example', f'id=\\"{student}')
            archive.writestr(f"student_{number}_1_{master.path.name}", text)
    grade = [sys.executable, "-m", "teachsel", "grade", str(master.path), "class.zip"]
    seconds = _timed([*grade, "--output", "marks"], folder)
    with (folder / "marks" / "marks.csv").open(encoding="utf-8-sig") as file:
        totals = [row["total"] for row in csv.DictReader(file)]
    full = sum(asked.points for asked in right.values() if asked.kind != "written")
    assert totals == [str(full)] * CLASS_SIZE
    return seconds / CLASS_SIZE


def _peer(master: Master, folder: Path, nbgrader: str) -> float:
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


def _timed(command: list[str], folder: Path) -> float:
    # nbgrader calls alembic, which is installed beside it.
    path = os.pathsep.join([str(Path(command[0]).parent), os.environ["PATH"]])
    environment = os.environ | {"JUPYTER_PATH": str(folder), "PATH": path}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time marking beside nbgrader.")
    parser.add_argument("--nbgrader", metavar="PATH", help="its command, if it is not on PATH")
    for row in measure(parser.parse_args().nbgrader):
        ours, peer = row["ours_s"], row["peer_s"]
        beside = f"; nbgrader {peer:.1f} s, {peer / ours:.0f} times as long" if peer else ""
        print(f"{row['work']}: {1000 * ours:.0f} ms ({CLASS_SIZE * ours:.0f} s in all){beside}")
