"""marks.csv, which both marking and the instructor write to."""

import re
from collections import Counter
from pathlib import Path

from teachsel.errors import InputError
from teachsel.labs.lab import normal_id
from teachsel.marking.rows import Cells, Row
from teachsel.marking.spreadsheet import read_table, to_cell, to_number, write_table
from teachsel.marking.submissions import digest


class Marksheet:
    """The `rows` as they were read. Writing keeps the instructor's columns and separator."""

    def __init__(
        self, path: Path, lab: str, questions: list[str], encoding: str | None = None
    ) -> None:
        self.path = path
        self.lab = lab
        self.questions = questions
        self.separator = ","
        self.rows: list[Row] = []
        self._columns_read: list[str] = []
        if path.exists():
            self._read(encoding)

    def write(self, rows: list[Row], has_gradebook: bool) -> None:
        header = ["file", "id", "status", *self.questions, "adjustment", "total", "comment"]
        header += ["held because", "release", "note"]
        if has_gradebook:
            header += ["in gradebook", "gradebook id"]
        header += [*self._columns_read, *(name for row in rows for name in row.typed)]
        header = [name for name in dict.fromkeys(header) if name != "automatic"]
        header.append("automatic")
        table = [[cells.get(name, "") for name in header] for cells in map(self._cells, rows)]
        write_table(self.path, [header, *table], self.separator)

    def _cells(self, row: Row) -> Cells:
        comma = self.separator == ";"  # semicolons between cells go with decimal commas
        written = {name: to_cell(to_number(cell), comma) for name, cell in row.automatic.items()}
        written["total"] = to_cell(row.total, comma)
        written = {name: cell for name, cell in written.items() if cell and name not in row.typed}
        return {
            **written,
            **row.typed,
            "file": row.file,
            "id": row.id,
            "status": row.status,
            "held because": " ".join(row.held),
            "release": row.release,
            "note": row.note,
            "in gradebook": row.in_gradebook,
            "automatic": " ".join(f"{name}={text}" for name, text in (row.stamp | written).items()),
        }

    def _read(self, encoding: str | None) -> None:
        table, self.separator = read_table(self.path, encoding)
        if not table or not {"file", "total", "automatic"} <= set(table[0]):
            raise InputError(
                f"{self.path} needs the headings file, total and automatic in its first row, to "
                "tell which marks you typed. Restore them, or move the file. Nothing was changed."
            )
        for position, name in enumerate(table[0], 1):
            is_usable = name and name not in self._columns_read
            self._columns_read.append(name if is_usable else f"{name} column {position}")
        for line in table[1:]:
            cells = dict(zip(self._columns_read, line, strict=True))
            row = Row.from_cells(cells, self.lab, self.questions)
            if "held because" not in cells:
                _upgrade(row)
            self.rows.append(row)
        self._check_stamps()

    def _check_stamps(self) -> None:
        """Marks would go to the wrong student if an `automatic` cell were in the wrong row."""
        stamped = [row for row in self.rows if not row.added_by_hand]
        intact = [row for row in stamped if "?" not in row.file]  # as Excel writes unknown letters
        if intact and not any(self._is_named_in_stamp(row) for row in intact):
            raise InputError(
                f"{self.path} does not hold the marks of {self.lab}, or its last column is out of "
                "order. Choose another folder with --output, or undo the sorting."
            )
        copies = Counter((row.stamp["file"], row.stamp.get("id")) for row in stamped)
        files = {row.stamp["file"] for row in stamped}
        for row in stamped:
            is_copy = copies[row.stamp["file"], row.stamp.get("id")] > 1
            is_moved = not self._is_named_in_stamp(row) and digest(self.lab, row.file) in files
            if is_copy or is_moved:
                raise InputError(
                    f"In {self.path}, the cell under automatic for {row.name} is also, or really, "
                    "another row's. If you copied a row, empty that cell in the copy. If you "
                    "sorted only some columns, undo that. Nothing was changed."
                )

    def _is_named_in_stamp(self, row: Row) -> bool:
        """A spreadsheet may have changed the file's name or the ID, but hardly both."""
        same_file = row.stamp["file"] == digest(self.lab, row.file)
        return same_file or row.stamp.get("id") == digest(self.lab, normal_id(row.id))


def _upgrade(row: Row) -> None:
    """Version 0.1 kept in the note what `held because` now says."""
    if "answers have changed" in row.note:
        row.stamp["changed"] = "yes"
    if row.status == "practice copy":
        row.stamp["id"] = ""
    row.note = re.sub(r" ?(To mark by hand:|The answers have changed)[^.]*\.", "", row.note)
