"""gradebook.csv, the file to upload, and gradebook.json, which lists the marks ever put in it."""

import json
from pathlib import Path
from typing import TypedDict

from teachsel.errors import InputError
from teachsel.marking.gradebook import Gradebook
from teachsel.marking.rows import GRADEBOOK_ID, TYPED_IN_UPLOAD, Row
from teachsel.marking.spreadsheet import read_table, replace_file, to_cell, to_number, write_table
from teachsel.marking.submissions import digest


class _Past(TypedDict):
    wrote: list[float]  # the marks put in uploads, the latest last
    export: str  # the score in the latest export


class Upload:
    """The marks to upload. Knowing the earlier ones tells our scores in an export from others'."""

    def __init__(self, path: Path, gradebook: Gradebook) -> None:
        self.path = path
        self.gradebook = gradebook
        self._last = read_table(path).table if path.exists() else []
        self._log = path.with_suffix(".json")
        self._history: dict[str, _Past] = {}
        if self._log.exists():
            try:
                self._history = json.loads(self._log.read_bytes())
            except ValueError as error:
                raise InputError(f"{self._log} is damaged. Delete it, and mark again.") from error
        gradebook.written = {key: self._past(key)["wrote"] for key in gradebook.students}

    def move_typed_marks(self, rows: list[Row]) -> list[str]:
        """Move any mark typed into the last upload to the sheet's rows, and say so."""
        book = self.gradebook
        notes = []
        for key, cell in self._typed_marks().items():
            owners = [row for row in rows if book.find(row).key == key]
            owner = owners[0] if owners else Row(book.students[key][0], typed={GRADEBOOK_ID: key})
            if not owners:
                rows.append(owner)
            owner.typed[TYPED_IN_UPLOAD] = cell
            mark = to_number(cell)
            if mark is not None:
                # With these decimals, scaling the total gives the typed mark back.
                owner.typed.setdefault("total", to_cell(mark / book.scale, decimals=4))
            notes.append(f"Moved to marks.csv: {cell}, typed in gradebook.csv for {owner.name}.")
        return notes

    def write(self, rows: list[Row]) -> list[str]:
        """Write the final marks, and return what the instructor should know about them."""
        book = self.gradebook
        final = [row for row in rows if row.gradebook_key and not row.held]
        marks = {row.gradebook_key: book.scaled(row.total or 0) for row in final}
        table = book.upload(marks)
        notes = self._keep_other_columns(table[0])
        write_table(self.path, table, book.export.separator, book.encoding)
        self._remember(marks)

        scale = f"out of {book.out_of:g} points, since the export gives no maximum"
        if to_number(book.maximum):
            scale = f"scaled from {book.out_of:g} to {book.maximum} points"
        notes.append(
            f"gradebook.csv has {len(marks)} of {len(book.students)} students under "
            f"{book.column!r}, {scale}. It goes by {book.export.file}, read on {book.export.date}."
        )
        for row in final:
            mark = marks[row.gradebook_key]
            if row.in_gradebook and to_number(row.in_gradebook) != mark:
                notes.append(f"  {row.name}: uploading replaces {row.in_gradebook} with {mark:g}.")
        notes += [
            f"  {row.name}: final, but not in the gradebook. Type its gradebook id in marks.csv."
            for row in rows
            if not row.held and not row.gradebook_key
        ]
        return notes

    def _remember(self, marks: dict[str, float]) -> None:
        for key in self.gradebook.students:
            past = self._past(key)
            past["export"] = self.gradebook.score(key)
            score = to_number(past["export"])
            if score in past["wrote"]:  # that upload has arrived, so earlier ones never will
                del past["wrote"][: past["wrote"].index(score)]
            if key in marks and past["wrote"][-1:] != [marks[key]]:
                past["wrote"].append(marks[key])
        replace_file(self._log, json.dumps(self._history).encode())

    def _past(self, key: str) -> _Past:
        name = f"{self.gradebook.column}/{key}"
        return self._history.setdefault(name, {"wrote": [], "export": ""})

    def _typed_marks(self) -> dict[str, str]:
        """The cells of the last upload that neither we nor the export filled, by student."""
        if not self._log.exists():
            return {}
        book = self.gradebook
        typed = {}
        for line in self._last[1:]:
            cells = dict(zip(self._last[0], line, strict=True))
            key = book.key([cells.get(title, "") for title in book.header])
            cell = cells.get(book.column, "").strip()
            if key not in book.students or cell in ("", "-", self._past(key)["export"]):
                continue
            if to_number(cell) not in self._past(key)["wrote"][-1:]:
                typed[key] = cell
        return typed

    def _keep_other_columns(self, header: list[str]) -> list[str]:
        """Version 0.1 wrote every column of the export, and kept what people typed in them."""
        if not self._last or set(self._last[0]) <= set(header):
            return []
        content = self.path.read_bytes()
        copy = self.path.with_name(f"gradebook-{digest(content)}.csv")
        replace_file(copy, content)
        return [f"The earlier gradebook.csv had other columns. It is kept as {copy.name}."]
