"""Fills totals into a copy of a Canvas gradebook or a Moodle grading worksheet."""

import json
import re
from collections import Counter
from pathlib import Path

from teachsel.errors import InputError, listed, unknown
from teachsel.labs.lab import normal_id
from teachsel.labs.marksheet import Row, awaits_marking
from teachsel.labs.spreadsheet import number, read_rows, spelled, write_rows

_CANVAS_FILE = re.compile(r"(?:^|/)[^/_]*(?:_LATE|_late)?_(\d+)_\d+_[^/]*$")
_MOODLE_FILE = re.compile(r"_(\d+)_assignsubmission_file")
_CANVAS_ASSIGNMENT = re.compile(r".* \(\d+\)")
_NAMING = re.compile(r"(?i)\bid|name|mail|login|num|matri")


class Gradebook:
    """An exported CSV, and the column in it that this lab fills."""

    def __init__(self, path: Path, column: str | None = None) -> None:
        table, self.separator = read_rows(path)
        if len(table) < 2:
            raise InputError(f"{path} lists no students. Give the CSV that you exported.")
        self.header, self.rows = table[0], table[1:]
        self.titles = [title.strip().upper() for title in self.header]
        self.canvas = "ID" in self.titles[1:]  # German Moodle heads its first column ID
        # Moodle's worksheet starts each row with "Participant 77", in the site's language.
        openings = {re.sub(r"(?<=\D)\d+$", "#", row[0].strip()) for row in self.rows}
        self.worksheet = not self.canvas and len(openings) == 1 and min(openings).endswith("#")
        self.column = self._find_column(path, column)
        self.naming = [i for i in range(self.column) if i == 0 or _NAMING.search(self.header[i])]
        # Canvas puts rows such as Points Possible above the students.
        self.students = [row for row in self.rows if self._key(row)]
        if self.canvas:
            cells = [row[self.column] for row in self.rows if row[0] and not self._key(row)]
        else:
            cells = [self.rows[0][self.column + 1]] if self._is_moodle_grade(self.column) else []
        self.maximum = cells[0].strip() if cells else ""
        if self.maximum and number(self.maximum) is None:
            raise InputError(
                f"{path} gives {self.maximum!r} as the points possible for "
                f"{self.header[self.column]!r}. Put a plain number there, or choose another column."
            )

    def fill(self, target: Path, marks: list[Row], points: dict[str, float]) -> list[str]:
        """Write the copy, and return what the instructor should know. `points` is by question."""
        totals, notes = self._totals(marks, list(points))
        out_of = sum(points.values())
        scale = (number(self.maximum) or out_of) / out_of
        comma = "," in self.maximum or (self.separator == ";" and "." not in self.maximum)
        name = self.header[self.column]
        # For each student: the values that marking ever wrote, and what the last export held.
        log = target.with_suffix(".json")
        history = json.loads(log.read_text("utf-8")) if log.exists() else {}
        copies = self._earlier_copy(target)
        filled = 0
        for row in self.students:
            key = self._key(row)
            past = history.setdefault(f"{name}/{key}", {"wrote": [], "export": ""})
            copy, export = copies.get(key, {}), row[self.column].strip()
            row[:] = [
                cell or copy.get(title, "") for title, cell in zip(self.header, row, strict=True)
            ]
            by_hand = _entered_by_hand(export, copy.get(name, "").strip(), past)
            past["export"] = export
            row[self.column] = by_hand or export
            if key in totals and not by_hand:
                past["wrote"].append(round(totals[key] * scale, 2))
                row[self.column] = spelled(past["wrote"][-1], comma)
                filled += 1
            elif key in totals:
                notes.append(f"Kept {by_hand}, entered by hand, for {row[0]}.")
        write_rows(target, [self.header, *self.rows], self.separator)
        log.write_text(json.dumps(history), "utf-8")
        scaled = f", scaled from {out_of:g} to {self.maximum} points" if scale != 1 else ""
        if not number(self.maximum):
            scaled = f", out of {out_of:g} points, since the export gives no maximum"
        return [f"Filled {filled} of {len(self.students)} rows under {name!r}{scaled}.", *notes]

    def _earlier_copy(self, target: Path) -> dict[str, Row]:
        header, *rows = (read_rows(target)[0] if target.exists() else []) or [[]]
        named = [dict(zip(header, row, strict=True)) for row in rows]
        return {self._key([row.get(title, "") for title in self.header]): row for row in named}

    def _key(self, row: list[str]) -> str:
        """Canvas's user ID or Moodle's participant number; in other tables, every name and ID."""
        if self.canvas:
            return row[self.titles.index("ID")].strip()
        if self.worksheet:
            return re.sub(r"\D", "", row[0])
        return " ".join(_loose(row[position]) for position in self.naming).strip()

    def _is_moodle_grade(self, position: int) -> bool:
        # The headings are translated, but Grade always stands before one and the same maximum.
        maxima = {number(cell) for row in self.rows for cell in row[position + 1 : position + 2]}
        grades = [row[position] for row in self.rows if row[position].strip()]
        alike = len(maxima) == 1 and all(maxima)
        return self.worksheet and alike and None not in map(number, grades)

    def _find_column(self, path: Path, wanted: str | None) -> int:
        titles = dict(enumerate(self.header))
        if wanted:
            found = [i for i in titles if titles[i] == wanted]
            found = found or [i for i in titles if wanted.casefold() in titles[i].casefold()]
            if not found:
                raise unknown(f"column in {path.name} called", wanted, self.header)
        elif self.canvas:
            found = [i for i in titles if _CANVAS_ASSIGNMENT.fullmatch(self.titles[i])]
        else:
            found = [i for i in titles if self._is_moodle_grade(i)]
        if len(found) != 1:
            choices = listed([repr(titles[i]) for i in found or titles], most=30)
            raise InputError(f"Say which column of {path} to fill, with --column: {choices}.")
        return found[0]

    def _totals(self, marks: list[Row], names: list[str]) -> tuple[dict[str, float], list[str]]:
        """Each student's final total, by key, and notes on the files that fill nothing."""
        owners: dict[str, set[str]] = {}
        for row in self.students:
            for position in self.naming:
                for spelling in (row[position], row[position].partition("@")[0]):
                    owners.setdefault(_loose(spelling), set()).add(self._key(row))
        keys = set(map(self._key, self.students))
        claims, notes = [], []
        for mark in marks:
            if (total := number(mark.get("total", ""))) is None:
                continue
            named = (_CANVAS_FILE if self.canvas else _MOODLE_FILE).search(mark["file"])
            typed = owners.get(_loose(mark["id"]), set()) if mark["id"] else set()
            sender = {named[1]} & keys if named else set()
            if sender and typed and not sender & typed:
                notes.append(f"Not filled: {mark['file']} has another student's ID.")
            elif len(sender or typed) != 1:
                notes.append(f"Not filled: no one row belongs to {mark['file']}.")
            else:
                claims.append((min(sender or typed), total, mark["file"]))
        counts = Counter(key for key, _, _ in claims)
        shared = [file for key, _, file in claims if counts[key] > 1]
        notes += [f"Not filled: {file} is one of several from one student." for file in shared]
        # Once uploaded, an unread answer would look like a zero.
        if unread := {mark["file"] for mark in marks if awaits_marking(mark, names)}:
            notes.append(f"Files held back until their written answers are marked: {len(unread)}.")
        final = (claim for claim in claims if claim[2] not in unread)
        return {key: total for key, total, _ in final if counts[key] == 1}, notes


def _entered_by_hand(export: str, copy: str, past: dict) -> str:
    """The mark that a person put in the export or in the earlier copy, if any."""
    in_export = export if export != "-" and number(export) not in past["wrote"] else ""
    if in_export and export != past["export"]:
        return in_export  # changed since the copy was made, so it is the later word
    ours = copy in ("", "-", past["export"]) or number(copy) in past["wrote"][-1:]
    return in_export if ours else copy


def _loose(student_id: str) -> str:
    # Spreadsheets drop leading zeros.
    return normal_id(student_id).lstrip("0")
