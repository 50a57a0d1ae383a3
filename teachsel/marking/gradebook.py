"""A Canvas gradebook, a Moodle grading worksheet or a class list: who is in it, and their score."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from teachsel.errors import InputError, listed, unknown
from teachsel.labs.lab import normal_id
from teachsel.marking.batch import CANVAS_NAME, MOODLE_NAME
from teachsel.marking.spreadsheet import Table, read_table, to_cell, to_number

_CANVAS_ASSIGNMENT = re.compile(r".* \(\d+\)")
_NAMING = re.compile(r"(?i:(\b|_)id|name|mail|login|num|matri|^student$|^user$|netid)|[a-z]I[dD]\b")
_MOODLE_DATE = re.compile(r"-|.*\b\d{4}(?!\d).*\d[:.]\d\d.*")


@dataclass
class Export:
    """An exported table, and the heading, or part of one, of the column that this lab fills."""

    file: str
    date: str
    table: Table
    separator: str
    column: str | None

    @classmethod
    def read(cls, path: Path, column: str | None, encoding: str | None) -> "Export":
        table, separator = read_table(path, encoding)
        if len(table) < 2:
            raise InputError(f"{path} lists no students. Give the CSV that you exported.")
        return cls(path.name, date.today().isoformat(), table, separator, column)


class Gradebook:
    """An export, understood. A student's *key* is what the LMS knows their row by."""

    def __init__(self, export: Export, out_of: float) -> None:
        self.export = export
        self.out_of = out_of
        self.header = export.table[0]
        self._rows = export.table[1:]
        self._titles = [title.strip().upper() for title in self.header]
        # German Moodle also has a column called ID, but as its first.
        self.is_canvas = "ID" in self._titles[1:] and "SECTION" in self._titles
        # Moodle's worksheet starts each row with "Participant 77", in the site's language.
        openings = {re.sub(r"(?<=\D)\d+$", "#", row[0].strip()) for row in self._rows}
        self._is_numbered = not self.is_canvas and len(openings) == 1 and min(openings)[-1:] == "#"
        self.position = self._find_column()
        self.column = self.header[self.position]
        self._naming = self._naming_columns()
        # Canvas puts rows such as Points Possible above the students.
        self.students = {self.key(row): row for row in self._rows if self.key(row)}
        self.maximum = self._find_maximum()
        self.scale = (to_number(self.maximum) or out_of) / out_of
        self.written: dict[str, list[float]] = {}  # by key, the marks put in earlier uploads
        self._keys_by_name = defaultdict(set)
        for key, row in self.students.items():
            for position in self._naming:
                self._keys_by_name[_loose(row[position])].add(key)
                self._keys_by_name[_loose(row[position].partition("@")[0])].add(key)
        self._keys_by_name.pop("", None)

    def key(self, row: list[str]) -> str:
        """Canvas's user ID or Moodle's participant number; in other tables, every name and ID."""
        if self.is_canvas:
            return row[self._titles.index("ID")].strip()
        if self._is_numbered:
            return re.sub(r"\D", "", row[0])
        return " ".join(_loose(row[position]) for position in self._naming).strip()

    def find(self, file: str, student_id: str, chosen_id: str = "") -> tuple[str, str]:
        """The key of a row of marks, if it has one, and any doubt about it."""
        sender = "" if chosen_id else self._sender(file)
        named = self._keys_by_name.get(_loose(chosen_id or student_id or file), set())
        if chosen_id in self.students:
            return chosen_id, ""
        if sender and named and sender not in named:
            return sender, f"{self.students[sender][0]} sent this, with another student's ID."
        if sender:
            return sender, ""
        if len(named) == 1:
            return min(named), ""
        return "", "No one student in the gradebook has this ID."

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
        """A table that changes these marks, by key, and nothing else.

        Canvas imports every assignment column, takes an empty cell as "clear this score", and
        resets the assignment's points from a Points Possible row. Moodle imports the feedback
        comments, and refuses a worksheet without its "Last modified (grade)".
        """
        kept = {*self._naming, self.position}
        if self.is_canvas:
            kept.update(range(self._titles.index("SECTION") + 1))
        elif self._is_numbered:
            kept.update(filter(self._is_moodle_date, range(len(self.header))))
        comma = "," in self.maximum or (self.export.separator == ";" and "." not in self.maximum)
        table = [self.header]
        for key, row in self.students.items():
            if key in marks:
                filled = row.copy()
                filled[self.position] = to_cell(marks[key], comma)
                table.append(filled)
        return [[row[position] for position in sorted(kept)] for row in table]

    def _sender(self, file: str) -> str:
        """The key that the LMS put in a file's name."""
        named = (CANVAS_NAME if self.is_canvas else MOODLE_NAME).search(file)
        if not named or named["number"] not in self.students:
            return ""
        if self.is_canvas:
            return named["number"]
        # A Moodle group's file has the group's number, so the name must agree too. Under
        # anonymous marking, that name is "Participant", as in the first column.
        in_file = _words(named["name"])
        for cell in self.students[named["number"]][:2]:
            in_row = _words(cell)
            if in_file and in_row and (in_row <= in_file or in_file <= in_row):
                return named["number"]
        return ""

    def _naming_columns(self) -> list[int]:
        # Further right, Canvas and Moodle have only scores and comments.
        end = len(self.header)
        if self.is_canvas:
            end = self._titles.index("SECTION")
        elif self._is_moodle_grade(self.position):
            end = self.position
        naming = [i for i in range(end) if i == 0 or _NAMING.search(self.header[i].strip())]
        return [position for position in naming if position != self.position]

    def _is_moodle_grade(self, position: int) -> bool:
        # The headings are translated, but Grade always stands before one and the same maximum.
        if not self._is_numbered or position + 1 == len(self.header):
            return False
        maxima = {to_number(row[position + 1]) for row in self._rows}
        grades = [to_number(row[position]) for row in self._rows if row[position].strip()]
        has_dates = any(map(self._is_moodle_date, range(position + 1, len(self.header))))
        return has_dates and len(maxima) == 1 and all(maxima) and None not in grades

    def _is_moodle_date(self, position: int) -> bool:
        if self._titles[position].startswith("LAST MODIFIED"):
            return True
        return all(_MOODLE_DATE.fullmatch(row[position].strip()) for row in self._rows)

    def _find_column(self) -> int:
        wanted = self.export.column
        positions = range(len(self.header))
        if wanted:
            found = [i for i in positions if self.header[i] == wanted]
            found = found or [i for i in positions if wanted.upper() in self._titles[i]]
            if not found:
                raise unknown(f"column in {self.export.file} called", wanted, self.header)
        elif self.is_canvas:
            found = [i for i in positions if _CANVAS_ASSIGNMENT.fullmatch(self._titles[i])]
        else:
            found = list(filter(self._is_moodle_grade, positions))
        if len(found) != 1:
            choices = listed([repr(self.header[i]) for i in found or positions], most=30)
            raise InputError(
                f"Say which column of {self.export.file} to fill, with --column: {choices}."
            )
        return found[0]

    def _find_maximum(self) -> str:
        cells = []
        if self.is_canvas:
            cells = [row[self.position] for row in self._rows if row[0] and not self.key(row)]
        elif self._is_moodle_grade(self.position):
            cells = [self._rows[0][self.position + 1]]
        maximum = cells[0].strip() if cells else ""
        if maximum and to_number(maximum) is None:
            raise InputError(
                f"{self.export.file} gives {maximum!r} as the points possible for "
                f"{self.column!r}. Put a plain number there, or choose another column."
            )
        return maximum


def _loose(student_id: str) -> str:
    # Spreadsheets drop leading zeros.
    return normal_id(student_id).lstrip("0")


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))
