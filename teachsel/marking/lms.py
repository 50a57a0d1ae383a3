"""The layouts of Canvas's gradebook and of Moodle's grading worksheet."""

import re

from teachsel.errors import InputError
from teachsel.marking.batch import CANVAS_NAME, MOODLE_NAME
from teachsel.marking.gradebook import Export, Gradebook
from teachsel.marking.spreadsheet import to_number

_CANVAS_ASSIGNMENT = re.compile(r".* \(\d+\)")  # "Lab 1 (501)"
_MOODLE_PARTICIPANT = re.compile(r"(?P<word>.*\D)\d+")  # "Participant 77", in any language
_MOODLE_DATE = re.compile(r"-|.*\b\d{4}(?!\d).*\d[:.]\d\d.*")  # a dash, or a year and a time


def open_gradebook(export: Export, out_of: float) -> Gradebook:
    """An export, read in the layout that it has. The lab is worth `out_of` points."""
    if len(export.table) < 2:
        raise InputError(f"{export.file} lists no students. Give the CSV that you exported.")
    header, *lines = export.table
    titles = [title.strip().upper() for title in header]
    # German Moodle also has a column called ID, but as its first.
    if "ID" in titles[1:] and "SECTION" in titles:
        return Canvas(export, out_of)
    participants = [_MOODLE_PARTICIPANT.fullmatch(line[0].strip()) for line in lines]
    words = {each["word"] for each in participants if each}
    if all(participants) and len(words) == 1:
        return Moodle(export, out_of)
    return Gradebook(export, out_of)


class Canvas(Gradebook):
    """Names and IDs up to Section, then scores. Lines such as Points Possible have no ID.

    Canvas imports every assignment column, takes an empty cell as "clear this score", and resets
    the assignment's points from a Points Possible line. So an upload has none of those.
    """

    encoding = "utf-8"  # Canvas would take a byte-order mark for part of the first heading

    def key(self, line: list[str]) -> str:
        return line[self.titles.index("ID")].strip()

    def _sender(self, file: str) -> str:
        named = CANVAS_NAME.search(file)
        return named["number"] if named and named["number"] in self.students else ""

    def _is_for_marks(self, position: int) -> bool:
        return bool(_CANVAS_ASSIGNMENT.fullmatch(self.titles[position]))

    def _end_of_names(self) -> int:
        return self.titles.index("SECTION")

    def _maximum(self) -> str:
        cells = [line[self.position] for line in self.lines if line[0] and not self.key(line)]
        return cells[0] if cells else ""

    def _required_columns(self) -> list[int]:
        return list(range(self.titles.index("SECTION") + 1))


class Moodle(Gradebook):
    """The headings are translated, so columns are known by what they hold.

    Moodle imports the feedback comments, and refuses a worksheet without "Last modified (grade)".
    """

    def key(self, line: list[str]) -> str:
        return re.sub(r"\D", "", line[0])

    def _sender(self, file: str) -> str:
        named = MOODLE_NAME.search(file)
        if not named or named["number"] not in self.students:
            return ""
        # A group's file has the group's number, so the name must agree too. Under anonymous
        # marking, that name is "Participant", as in the first column.
        in_file = _words(named["name"])
        for cell in self.students[named["number"]][:2]:
            in_line = _words(cell)
            if in_file and in_line and (in_line <= in_file or in_file <= in_line):
                return named["number"]
        return ""

    def _is_for_marks(self, position: int) -> bool:
        """Grade stands before a maximum that is the same for everyone, and before a date."""
        if not any(date > position for date in self._required_columns()):
            return False
        maxima = {to_number(line[position + 1]) for line in self.lines}
        grades = [to_number(line[position]) for line in self.lines if line[position].strip()]
        return len(maxima) == 1 and all(maxima) and None not in grades

    def _end_of_names(self) -> int:
        return self.position if self._is_for_marks(self.position) else len(self.header)

    def _maximum(self) -> str:
        return self.lines[0][self.position + 1] if self._is_for_marks(self.position) else ""

    def _required_columns(self) -> list[int]:
        return list(filter(self._is_date, range(len(self.header))))

    def _is_date(self, position: int) -> bool:
        if self.titles[position].startswith("LAST MODIFIED"):
            return True
        return all(_MOODLE_DATE.fullmatch(line[position].strip()) for line in self.lines)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))
