"""Reads the answers out of handed-in files. They are data: nothing in them is ever run."""

import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

from teachsel.errors import InputError
from teachsel.labs.lab import FORMAT, MIME, normal_id
from teachsel.labs.practice import PRACTICE_ID

LARGEST_MB = 50
MOST_FILES = 5_000
MARKED, DUPLICATE = "marked", "duplicate ID"
_OPENING = re.compile(
    r"""(?m)^lab *= *(Lab|Practice)\(\s*["']([\w.-]+)["']"""
    r"""(?:\s*,\s*(?:student_id *= *)?(?:"([^"\\\n]*)"|'([^'\\\n]*)'|(\d+))\s*[,)])?"""
)
Opener = Callable[[], IO[bytes]]


@dataclass
class Submission:
    """One file. Unless its status is MARKED, `note` says why it has no total."""

    file: str
    id: str = ""
    status: str = MARKED
    note: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    doubtful: bool = False  # it has a total, but one that a person should look at

    def flag(self, status: str, note: str) -> "Submission":
        self.status, self.note = status, note
        return self

    def doubt(self, note: str) -> None:
        self.doubtful, self.note = True, f"{self.note} {note}".strip()


@contextmanager
def handed_in(source: Path, skip: list[Path]) -> Iterator[dict[str, Opener]]:
    """The files of a folder or a zip, by name. A zip is read in place, never unpacked."""
    if source.is_dir():
        ours = {path.resolve() for path in skip} - {source.resolve(), *source.resolve().parents}
        paths = (path for path in source.resolve().rglob("*") if path.is_file())
        paths = (path for path in paths if ours.isdisjoint([path, *path.parents]))
        names = ((path.relative_to(source.resolve()).as_posix(), path) for path in paths)
        yield _wanted(source, ((name, partial(path.open, "rb")) for name, path in names))
    elif not source.exists():
        raise InputError(f"There is no folder or zip file {source}.")
    elif source.suffix.lower() == ".ipynb":
        yield {source.name: lambda: source.open("rb")}
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile as error:
            raise InputError(f"{source} is not a whole zip file. Download it again.") from error
        with archive:
            entries = (entry for entry in archive.infolist() if not entry.is_dir())
            yield _wanted(source, ((e.filename, partial(archive.open, e)) for e in entries))


def _wanted(source: Path, files: Iterator[tuple[str, Any]]) -> dict[str, Opener]:
    wanted: dict[str, Opener] = {}
    for name, opener in files:
        # What Jupyter, macOS and Windows leave behind is nobody's submission.
        if not re.search(r"(^|/)(\.[^./]|__MACOSX/|Thumbs\.db$|desktop\.ini$)", name):
            # A zip can hold two files of one name.
            wanted[f"{name} ({len(wanted)})" if name in wanted else name] = opener
        if len(wanted) > MOST_FILES:
            raise InputError(f"{source} holds over {MOST_FILES:,} files. Mark it in parts.")
    if not wanted:
        raise InputError(f"{source} holds no files to mark.")
    return dict(sorted(wanted.items()))


def read_submission(name: str, opener: Opener, lab: str) -> Submission:
    """What one file holds for this lab, or a status that says why it can't be marked."""
    submission = Submission(name)
    try:
        with opener() as file:
            content = file.read(LARGEST_MB * 2**20 + 1)
        if len(content) > LARGEST_MB * 2**20:
            return submission.flag("too large", f"The file is over {LARGEST_MB} MB.")
        # Whatever its name: Colab's downloads sometimes end in .txt.
        as_json = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"{", b"")
        notebook = json.loads(content) if as_json else {}
        if "cells" not in notebook:
            return submission.flag("not a notebook", "Hand in the .ipynb file itself.")
        return _read_cells(submission, notebook["cells"], lab)
    except Exception:  # A damaged file or zip entry can fail in any way; the batch goes on.
        return submission.flag("corrupt", "The file is empty, cut short or damaged.")


def _read_cells(submission: Submission, cells: list[dict], lab: str) -> Submission:
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    outputs = [output.get("data", {}) for cell in code for output in cell.get("outputs") or []]
    records = [output[MIME] for output in outputs if MIME in output]
    if any(record["format"] != FORMAT for record in records):
        return submission.flag("newer format", "Upgrade teachsel to mark this file.")
    records.sort(key=lambda record: record["time"])
    openings = _OPENING.findall("\n".join("".join(cell["source"]) for cell in code))
    labs = [record["lab"] for record in records] or [opening[1] for opening in openings]
    if lab not in labs:
        found = f"This is the lab {str(labs[0])[:60]}." if labs else "This notebook is no lab."
        return submission.flag("another lab", found)

    ours = [record for record in records if record["lab"] == lab]
    recorded = [normal_id(record["id"]) for record in ours]
    typed = [
        PRACTICE_ID if kind == "Practice" else normal_id("".join(spellings))
        for kind, name, *spellings in openings
        if name == lab
    ]
    # The ID in the cell's text rules, so that typing over a classmate's gains nothing.
    typed = [student for student in typed if student]
    likeliest = [student for student in reversed(recorded) if not typed or student in typed]
    submission.id = [*likeliest, *typed, ""][0][:100]
    if not submission.id:
        return submission.flag("no ID", "No ID was typed in the first cell.")
    if submission.id == PRACTICE_ID:
        return submission.flag("practice copy", "Hand in the class copy, with your own ID.")
    if not ours:
        return submission.flag("outputs cleared", "Run all cells, save, and hand it in again.")

    foreign: set[str] = set()
    for student, record in zip(recorded, ours, strict=True):
        if student == submission.id:
            submission.answers.update(record["answers"])
        else:
            foreign.update(record["answers"])
    if foreign - set(submission.answers):
        submission.doubt("Answers recorded under another ID don't count.")
    if not submission.answers:
        if foreign:
            return submission.flag("ID changed", submission.note)
        return submission.flag("no answers", "No answer was recorded.")
    return submission
