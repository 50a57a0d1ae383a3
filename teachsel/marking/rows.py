"""One student's row of marks.csv: what marking wrote in it, and what a person typed."""

import re
from dataclasses import dataclass, field

from teachsel.labs.lab import normal_id
from teachsel.marking.judging import Judgement
from teachsel.marking.spreadsheet import to_cell, to_number
from teachsel.marking.submissions import MARKED, digest

Cells = dict[str, str]
DUPLICATE = "duplicate ID"
REPLACED = "replaced"
FILE_MISSING = "file missing"  # only version 0.1 wrote this
GRADEBOOK_ID = "gradebook id"
TYPED_IN_UPLOAD = "typed in gradebook.csv"
# Marking rewrites these columns. In any other, a cell that it didn't write was typed, and stays.
OURS = ("file", "id", "status", "held because", "in gradebook", "note", "automatic")


@dataclass
class Row:
    """The sheet's `automatic` cell carries `stamp` and `automatic`, so sorting it is safe."""

    file: str = ""
    id: str = ""
    status: str = ""
    note: str = ""
    automatic: Cells = field(default_factory=dict)  # points, by question
    typed: Cells = field(default_factory=dict)
    # Fingerprints that survive a spreadsheet: of the `file`, the `id`, the `answers`, and the
    # `doubts` last shown. `changed` is set once the answers have changed after being marked, and
    # `out_of` is what the lab was worth when a total was typed.
    stamp: Cells = field(default_factory=dict)
    release: str = ""
    as_read: Cells = field(default_factory=dict)  # empty for a new row
    judgement: Judgement | None = None  # None if the record has no answers for this row
    has_new_answers: bool = False
    # Filled in by holds.decide:
    total: float | None = None
    held: list[str] = field(default_factory=list)  # the reasons; a row with none is final
    gradebook_key: str = ""
    in_gradebook: str = ""

    @classmethod
    def from_cells(cls, cells: Cells, lab: str, questions: list[str]) -> "Row":
        """Read a row, telling what was typed from what marking wrote."""
        written = dict(re.findall(r"(\w+)=(\S*)", cells["automatic"]))
        row = cls(cells["file"], cells.get("id", ""), cells.get("status", ""), as_read=cells)
        row.note = cells.get("note", "")
        row.release = cells.get("release", "").strip().lower()
        for name, value in written.items():
            if name in questions:
                row.automatic[name] = value
            elif name in ("file", "id", "answers", "doubts", "changed", "out_of"):
                row.stamp[name] = value
        if row.added_by_hand:
            row.status = ""
        if row.added_by_hand and "id" in cells:
            row.stamp["id"] = id_stamp(lab, normal_id(row.id))
        for name, cell in cells.items():
            if name in (*OURS, "release") or not cell.strip():
                continue
            if to_number(cell) is None or to_number(cell) != to_number(written.get(name, "")):
                row.typed[name] = cell
        # A total that is just the sum of its row, as =SUM() leaves it, overrules nothing.
        if "total" in written and to_number(cells["total"]) == row.sum(questions):
            row.typed.pop("total", None)
        return row

    @classmethod
    def from_judgement(cls, judgement: Judgement, lab: str) -> "Row":
        """The row of a file, with nothing typed in it."""
        work = judgement.submission
        row = cls(work.file, work.id, judgement.status, judgement.note, judgement=judgement)
        for name, mark in judgement.marks.items():
            if mark.points is not None:
                row.automatic[name] = to_cell(mark.points)
        row.stamp["file"] = digest(lab, work.file)
        row.stamp["id"] = id_stamp(lab, work.id)
        row.stamp["answers"] = work.fingerprint
        return row

    @property
    def added_by_hand(self) -> bool:
        """Whether it has never had a file, as for work on paper."""
        return "file" not in self.stamp

    @property
    def name(self) -> str:
        """What to call it in a list."""
        return self.id or self.file or "a row with no ID"

    @property
    def identity(self) -> tuple[str, str]:
        """What tells it from other rows, whatever a spreadsheet has done to its cells."""
        return self.stamp.get("file", self.file), self.stamp.get("id", "")

    @property
    def doubts(self) -> list[str]:
        """Signs that the student may be losing marks through no fault of theirs."""
        if self.judgement:
            return self.judgement.doubts
        # Version 0.1 kept these in the note, beside the list of unanswered questions.
        in_note = re.sub(r"Unanswered:[^.]*\.", "", self.note).strip()
        return [in_note] if in_note and self.status == MARKED else []

    def has_answers_of(self, new: "Row") -> bool:
        """Whether the row was last filled from the same work as a file's new row."""
        # Version 0.1 kept only the first half of the fingerprint.
        return "answers" in self.stamp and new.stamp["answers"].startswith(self.stamp["answers"])

    def cell(self, name: str) -> str:
        """What a question's column shows, or a column that only people fill."""
        return self.typed.get(name, self.automatic.get(name, ""))

    def sum(self, questions: list[str]) -> float:
        """The points for the questions, with the adjustment."""
        cells = [self.cell(name) for name in [*questions, "adjustment"]]
        return round(sum(to_number(cell) or 0 for cell in cells), 2)


def id_stamp(lab: str, student_id: str) -> str:
    """An ID as a fingerprint, since a spreadsheet turns 00123 into 123."""
    return digest(lab, student_id) if student_id else ""
