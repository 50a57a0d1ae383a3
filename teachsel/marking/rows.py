"""One student's row of marks.csv: what marking wrote in it, and what a person typed."""

import re
from dataclasses import dataclass, field

from teachsel.labs.lab import normal_id
from teachsel.marking.judging import Judgement
from teachsel.marking.spreadsheet import to_number
from teachsel.marking.submissions import Submission, digest

Cells = dict[str, str]
DUPLICATE = "duplicate ID"
REPLACED = "replaced"
FILE_MISSING = "file missing"  # only version 0.1 wrote this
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
    # `doubts` last shown. `changed` is set once the answers have changed after being marked.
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
            elif name in ("file", "id", "answers", "doubts", "changed"):
                row.stamp[name] = value
        if row.added_by_hand:
            row.status = ""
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

    @property
    def added_by_hand(self) -> bool:
        """Whether it has never had a file, as for work on paper."""
        return "file" not in self.stamp

    @property
    def name(self) -> str:
        """What to call it in a list."""
        return self.id or self.file or "a row with no ID"

    def has_answers_of(self, submission: Submission) -> bool:
        """Whether the row was last filled from the same work."""
        # Version 0.1 kept only the first half of the fingerprint.
        return "answers" in self.stamp and submission.fingerprint.startswith(self.stamp["answers"])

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
