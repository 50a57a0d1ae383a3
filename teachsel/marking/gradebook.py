"""An exported table: who is in it, and their score. Canvas's and Moodle's are in lms.py."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from teachsel.errors import InputError, listed, unknown
from teachsel.labs.lab import normal_id
from teachsel.marking.rows import GRADEBOOK_ID, Row
from teachsel.marking.spreadsheet import UTF_8, Table, to_cell, to_number

# The heading of a column of names or IDs, such as "Email address", "student_id" or "StudentID".
_NAMING = re.compile(r"(?i:(\b|_)id|name|mail|login|num|matri|^student$|^user$|netid)|[a-z]I[dD]\b")


@dataclass
class Export:
    """An exported table, and the heading, or part of one, of the column that this lab fills."""

    file: str
    date: str
    table: Table
    separator: str
    column: str | None


class Owner(NamedTuple):
    """The key of the student to whom a row of marks belongs, if any, and any doubt about that."""

    key: str
    doubt: str = ""


class Gradebook:
    """Any class list. A student's *key* is what their line is known by."""

    encoding = UTF_8  # of the upload

    def __init__(self, export: Export, out_of: float) -> None:
        self.export = export
        self.out_of = out_of
        self.header, *self.lines = export.table
        self.titles = [title.strip().upper() for title in self.header]
        self.position = self._find_column()
        self.column = self.header[self.position]
        self._naming = [
            position
            for position, title in enumerate(self.header[: self._end_of_names()])
            if position != self.position and (position == 0 or _NAMING.search(title.strip()))
        ]
        self.students = {self.key(line): line for line in self.lines if self.key(line)}
        self.maximum = self._maximum().strip()
        if self.maximum and to_number(self.maximum) is None:
            raise InputError(
                f"{export.file} gives {self.maximum!r} as the points possible for "
                f"{self.column!r}. Put a plain number there, or choose another column."
            )
        self.scale = (to_number(self.maximum) or out_of) / out_of
        self.written: dict[str, list[float]] = {}  # by key, the marks put in earlier uploads
        self._keys_by_name = defaultdict(set)
        for key, line in self.students.items():
            for position in self._naming:
                self._keys_by_name[_loose(line[position])].add(key)
                self._keys_by_name[_loose(line[position].partition("@")[0])].add(key)
        self._keys_by_name.pop("", None)

    def find(self, row: Row) -> Owner:
        """The instructor's choice decides; then the file's sender; then the ID typed in it."""
        chosen = row.cell(GRADEBOOK_ID)
        if chosen in self.students:
            return Owner(chosen)
        sender = "" if chosen else self._sender(row.file)
        named = self._keys_by_name.get(_loose(chosen or row.id or row.file), set())
        if sender and named and sender not in named:
            name = self.students[sender][0]
            return Owner(sender, f"{name} sent this, with another student's ID.")
        if sender:
            return Owner(sender)
        if len(named) == 1:
            return Owner(min(named))
        return Owner("", "No one student in the gradebook has this ID.")

    def score(self, key: str) -> str:
        """What the export shows for a student."""
        cell = self.students[key][self.position].strip() if key else ""
        return "" if cell == "-" else cell

    def scaled(self, total: float) -> float:
        """A total on the gradebook's scale."""
        return round(total * self.scale, 2)

    def disagrees(self, key: str, mark: float) -> bool:
        """Whether the export has a score that is neither this mark nor an earlier upload's."""
        score = self.score(key)
        return score != "" and to_number(score) not in [mark, *self.written.get(key, [])]

    def upload(self, marks: dict[str, float]) -> Table:
        """A table that changes these marks, by key, and nothing else."""
        kept = sorted({*self._naming, *self._required_columns(), self.position})
        comma = "," in self.maximum or (self.export.separator == ";" and "." not in self.maximum)
        table = [self.header]
        for key, line in self.students.items():
            if key in marks:
                filled = line.copy()
                filled[self.position] = to_cell(marks[key], comma)
                table.append(filled)
        return [[line[position] for position in kept] for line in table]

    def _find_column(self) -> int:
        wanted = self.export.column
        positions = range(len(self.header))
        if wanted:
            found = [i for i in positions if self.header[i] == wanted]
            found = found or [i for i in positions if wanted.upper() in self.titles[i]]
            if not found:
                raise unknown(f"column in {self.export.file} called", wanted, self.header)
        else:
            found = list(filter(self._is_for_marks, positions))
        if len(found) != 1:
            choices = listed([repr(self.header[i]) for i in found or positions], most=30)
            raise InputError(
                f"Say which column of {self.export.file} to fill, with --column: {choices}."
            )
        return found[0]

    # What Canvas and Moodle do in their own ways.

    def key(self, line: list[str]) -> str:
        """A student's key, or "" for a line that is no student's."""
        return " ".join(_loose(line[position]) for position in self._naming).strip()

    def _sender(self, file: str) -> str:
        """The key of the student who sent a file, if its name says so."""
        return ""

    def _is_for_marks(self, position: int) -> bool:
        return False

    def _end_of_names(self) -> int:
        """The position from which no column names a student."""
        return len(self.header)

    def _maximum(self) -> str:
        return ""

    def _required_columns(self) -> list[int]:
        return []


def _loose(student_id: str) -> str:
    # Spreadsheets drop leading zeros.
    return normal_id(student_id).lstrip("0")
