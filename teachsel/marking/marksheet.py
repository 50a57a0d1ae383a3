"""marks.csv, which both marking and the instructor write to."""

import re
from collections import Counter
from pathlib import Path

from teachsel.errors import InputError, listed
from teachsel.labs.lab import normal_id
from teachsel.marking.rows import GRADEBOOK_ID, Cells, Row
from teachsel.marking.spreadsheet import (
    UTF_8,
    CsvFile,
    encoding_notes,
    read_table,
    to_cell,
    to_number,
    write_table,
)
from teachsel.marking.submissions import digest

_GRADEBOOK_COLUMNS = ["in gradebook", GRADEBOOK_ID]


class Marksheet:
    """The `rows` as they were read. Writing keeps the instructor's columns and separator.

    `last_written` is the sheet as marking last wrote it. Deleted rows and columns are taken from
    that, so that deleting one loses no mark.
    """

    def __init__(
        self, path: Path, lab: str, questions: list[str], last_written: list[Cells]
    ) -> None:
        self.path = path
        self.lab = lab
        self.questions = questions
        self._our_columns = ["file", "id", "status", *questions, "adjustment", "total", "comment"]
        self._our_columns += ["held because", "release", "note"]
        self._columns_read: list[str] = []
        self._restored_columns: set[str] = set()
        self._file = read_table(path) if path.exists() else CsvFile([], ",", UTF_8)
        earlier = [self._row(cells) for cells in last_written]
        self.rows = self._read(earlier) if path.exists() else earlier
        present = {row.identity for row in self.rows}
        self.deleted = [row for row in earlier if row.identity not in present]

    def write(self, rows: list[Row], has_gradebook: bool) -> list[str]:
        """Write the rows, and return what the instructor should know about the sheet."""
        header = self._our_columns + (_GRADEBOOK_COLUMNS if has_gradebook else [])
        header += [*self._columns_read, *(name for row in rows for name in row.typed)]
        header = [name for name in dict.fromkeys(header) if name != "automatic"]
        header.append("automatic")
        table = [[cells.get(name, "") for name in header] for cells in map(self.cells, rows)]
        write_table(self.path, [header, *table], self._file.separator, self._file.encoding)

        notes = encoding_notes(self.path, self._file)
        restored = [f"the column {name}" for name in sorted(self._restored_columns)]
        restored += [f"the row of {row.name}" for row in self.deleted if row.judgement]
        if restored:
            notes.append(f"Missing from marks.csv, and put back as before: {listed(restored)}.")
        return notes

    def cells(self, row: Row) -> Cells:
        """A row as it is written, by column."""
        comma = self._file.separator == ";"  # semicolons between cells go with decimal commas
        written = {name: to_cell(to_number(cell), comma) for name, cell in row.automatic.items()}
        written["total"] = to_cell(row.total, comma)
        written = {name: cell for name, cell in written.items() if cell and name not in row.typed}
        return {
            "total": "",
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

    def _row(self, cells: Cells) -> Row:
        return Row.from_cells(cells, self.lab, self.questions)

    def _read(self, earlier: list[Row]) -> list[Row]:
        table = self._file.table
        if not table or not {"file", "total", "automatic"} <= set(table[0]):
            raise InputError(
                f"{self.path} needs the headings file, total and automatic in its first row, to "
                "tell which marks you typed. Restore them, or move the file. Nothing was changed."
            )
        for position, name in enumerate(table[0], 1):
            is_usable = name and name not in self._columns_read
            self._columns_read.append(name if is_usable else f"{name} column {position}")
        restorable = {*self._our_columns, GRADEBOOK_ID} - set(table[0])
        earlier_cells = {row.identity: row.as_read for row in earlier}
        rows = []
        for line in table[1:]:
            cells = dict(zip(self._columns_read, line, strict=True))
            before = earlier_cells.get(self._row(cells).identity, {})
            for name in restorable & before.keys():
                cells[name] = before[name]
                self._restored_columns.add(name)
            row = self._row(cells)
            if "held because" not in cells:
                _upgrade(row)
            rows.append(row)
        self._check_stamps([row for row in rows if not row.added_by_hand])
        return rows

    def _check_stamps(self, stamped: list[Row]) -> None:
        """Marks would go to the wrong student if an `automatic` cell were in the wrong row."""
        intact = [row for row in stamped if "?" not in row.file]  # as Excel writes unknown letters
        if intact and not any(self._is_named_in_stamp(row) for row in intact):
            raise InputError(
                f"{self.path} does not hold the marks of {self.lab}, or its last column is out of "
                "order. Choose another folder with --output, or undo the sorting."
            )
        copies = Counter(row.identity for row in stamped)
        files = {row.stamp["file"] for row in stamped}
        for row in stamped:
            is_copy = copies[row.identity] > 1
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
