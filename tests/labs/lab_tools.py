"""Makes submissions and reads marks, for the tests in this folder."""

import csv
import json
from functools import cache
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from teachsel.data.text import decode
from teachsel.labs.receipt import MIME
from teachsel.marking.assign import student_copy
from teachsel.marking.grade import grade
from teachsel.marking.master import Master

FROZEN = Path(__file__).parent / "frozen"
MASTER = FROZEN / "master-v1.ipynb"
OPENING = 'from teachsel.labs import Lab\nlab = Lab("x", student_id="SECRET", format=1)'
BEGIN = "### BEGIN SOLUTION"
END = "### END SOLUTION"


def write(folder, *cells, opening=OPENING):
    """A master of the lab "x"."""
    cells = [new_code_cell(each) if isinstance(each, str) else each for each in (opening, *cells)]
    nbformat.write(new_notebook(cells=cells, metadata={"notes": "SECRET"}), folder / "x.ipynb")
    return folder / "x.ipynb"


@cache
def master():
    return Master(MASTER)


@cache
def _class_copy():
    return nbformat.writes(student_copy(master()))


def output(student, answers, time=1):
    record = {"format": 1, "lab": "frozen", "id": student, "time": time, "answers": answers}
    return {"output_type": "display_data", "metadata": {}, "data": {MIME: record}}


def cell(notebook, name):
    return next(each for each in notebook["cells"] if each["id"] == name)


def type_id(notebook, student):
    opening = cell(notebook, "open")
    before, _, after = "".join(opening["source"]).partition('student_id="')
    opening["source"] = f'{before}student_id="{student}{after[after.index(chr(34)) :]}'
    return notebook


def solved(student, **instead):
    """The class copy with the right answers recorded, but for those given here."""
    notebook = type_id(json.loads(_class_copy()), student)
    cell(notebook, "open")["outputs"] = [output(student, {})]
    for name, question in master().answers(student).items():
        if (answer := instead.get(name, question.answer)) is not None:
            home = cell(notebook, "q2" if name == "Q3" else name.lower())
            home["outputs"].append(output(student, {name: answer}))
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def hand_in(folder, files):
    for name, content in files.items():
        path = folder / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))


def rows_of(path):
    text = decode(path.read_bytes())
    separator = max(",;\t", key=text.partition("\n")[0].count)
    return list(csv.DictReader(text.splitlines(keepends=True), delimiter=separator))


def save_rows(path, rows, separator=",", encoding="utf-8"):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)


def report(folder, files=None, against=MASTER, source="in", **options):
    """Hand the files in, mark them, and return what the command says."""
    hand_in(folder, files or {})
    sources = [folder / source] if source else []
    return "\n".join(grade(against, sources, folder / "out", **options))


def sheet(folder):
    """The rows of marks.csv, by file name."""
    return {row["file"]: row for row in rows_of(folder / "out" / "marks.csv")}


def mark(folder, files=None, **options):
    report(folder, files, **options)
    return sheet(folder)


def mark_late(folder, name, content, **options):
    """Mark one file by itself."""
    hand_in(folder / "late", {name: content})
    return mark(folder, source=f"late/in/{name}", **options)


def edit(folder, changes, name="marks.csv", by="file", **how):
    path = folder / "out" / name
    save_rows(path, [row | changes.get(row[by], {}) for row in rows_of(path)], **how)


def page(folder, student):
    (path,) = (folder / "out" / "feedback").glob(f"{student}-*.html")
    return path.read_text("utf-8")


def overview(folder):
    return (folder / "out" / "overview.html").read_text("utf-8")


def unwritten(student, **instead):
    """With no written answer to read, the total of 7 is final at once."""
    return solved(student, Q6=None, **instead)


def without_outputs(notebook):
    for each in notebook["cells"]:
        each["outputs"] = []
    return notebook


def run_in_kernel(notebook, kernel=None):
    client = NotebookClient(notebook, km=kernel, kernel_name="python3", timeout=120)
    client.execute()
    if kernel:
        client.kc.stop_channels()
    return notebook


def said(notebook):
    """What the lab told the student, line by line."""
    outputs = [each for one in notebook.cells for each in one.get("outputs", [])]
    return [each.data["text/plain"] for each in outputs if MIME in each.get("data", {})]
