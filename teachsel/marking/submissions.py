"""Reads the answers out of a handed-in file. It is data: nothing in it is ever run."""

import hashlib
import json
import re
from dataclasses import dataclass, field

from teachsel.labs.answers import Answer
from teachsel.labs.lab import LONGEST_ID, normal_id
from teachsel.labs.practice import PRACTICE_ID
from teachsel.marking.batch import Opener
from teachsel.marking.receipts import CodeCells, Record

LARGEST_MB = 50
MARKED = "marked"
INCOMPLETE = "incomplete"
ANOTHER_LAB = "another lab"
_OPENING = re.compile(
    r"""(?m)^lab *= *(Lab|Practice)\(\s*["']([\w.-]+)["']"""
    r"""(?:\s*,\s*(?:student_id *= *)?(?:"([^"\\\n]*)"|'([^'\\\n]*)'|(\d+))\s*[,)])?"""
)
_BYTE_ORDER_MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


def digest(*parts: object) -> str:
    """A short fingerprint that no spreadsheet will mistake for a number."""
    return "x" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]


@dataclass
class Submission:
    """What one file holds. Unless its status is MARKED, `note` says why it can't be marked."""

    file: str
    id: str = ""
    status: str = MARKED
    note: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    drafts: dict[str, str] = field(default_factory=dict)  # essays typed or changed, but not run
    figures: dict[str, str] = field(default_factory=dict)
    left_blank: list[str] = field(default_factory=list)
    under_another_id: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """It changes with anything that a person may have marked."""
        recorded = digest(sorted(self.answers.items()))
        return recorded + digest(sorted(self.drafts.items()), sorted(self.figures.items()))


def read_submission(file: str, opener: Opener, lab: str) -> Submission:
    """What one file holds for this lab, or a status that says why it can't be marked."""
    largest = LARGEST_MB * 2**20
    try:
        with opener() as stream:
            content = stream.read(largest + 1)
        if len(content) > largest:
            return Submission(file, "", "too large", f"The file is over {LARGEST_MB} MB.")
        # The content decides, not the name: Colab's downloads sometimes end in .txt.
        first_byte = content.lstrip(_BYTE_ORDER_MARKS_AND_SPACE)[:1]
        notebook = json.loads(content) if first_byte in (b"{", b"") else {}
        if "cells" not in notebook:
            return Submission(file, "", "not a notebook", "Hand in the .ipynb file itself.")
        return _read_cells(file, CodeCells(notebook["cells"]), lab)
    except Exception:  # A damaged file or zip entry can fail in any way; the batch goes on.
        return Submission(file, "", "corrupt", "The file is empty, cut short or damaged.")


def _read_cells(file: str, cells: CodeCells, lab: str) -> Submission:
    if cells.has_newer_format():
        return Submission(file, "", "newer format", "Upgrade teachsel to mark this file.")
    records = cells.records()
    openings = _OPENING.findall("\n".join(cells.sources))
    labs = [record.lab for record in records] or [name for _, name, *_ in openings]
    if lab not in labs:
        found = f"This is the lab {str(labs[0])[:60]}." if labs else "This notebook is not a lab."
        return Submission(file, "", ANOTHER_LAB, found)

    records = [record for record in records if record.lab == lab]
    typed_ids = [
        PRACTICE_ID if kind == "Practice" else normal_id("".join(spellings))
        for kind, name, *spellings in openings
        if name == lab
    ]
    student_id = _student_id(list(filter(None, typed_ids)), records)
    if not student_id:
        return Submission(file, "", "no ID", "No ID was typed in the first cell.")
    if student_id == PRACTICE_ID:
        return Submission(file, "", "practice copy", "Hand in the class copy, with your own ID.")

    submission = Submission(file, student_id, left_blank=cells.left_blank())
    submission.figures = cells.figures(student_id)
    foreign: set[str] = set()
    for record in records:
        if record.id == student_id:
            submission.answers.update(record.answers)
        else:
            foreign.update(record.answers)
    submission.under_another_id = sorted(foreign - set(submission.answers))
    for name, essay in cells.essays().items():
        if _is_draft(essay, submission.answers.get(name)):
            submission.drafts[name] = essay

    if not records:
        submission.status = "outputs cleared"
        submission.note = "Run all cells, save, and hand it in again."
    elif foreign and not submission.answers:
        submission.status = "ID changed"
        submission.note = "Every answer was recorded under another ID."
    elif not (submission.answers or submission.drafts or submission.figures):
        submission.status = "no answers"
        submission.note = "No answer was recorded."
    return submission


def _student_id(typed_ids: list[str], records: list[Record]) -> str:
    """The ID in the cell's text rules, so that typing over a classmate's gains nothing."""
    for record in reversed(records):
        if record.id in typed_ids or not typed_ids:
            return record.id[:LONGEST_ID]
    return typed_ids[0][:LONGEST_ID] if typed_ids else ""


def _is_draft(essay: str, recorded: Answer) -> bool:
    """Whether the text in a cell has words that running it never recorded."""
    if not isinstance(recorded, str):
        return True
    # Python changes text that has escapes or {fields}, so that can't be compared.
    if "\\" in essay or "{" in essay:
        return False
    return " ".join(essay.split()) not in " ".join(recorded.split())
