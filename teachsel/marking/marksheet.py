"""marks.csv, which both marking and the instructor write to."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from teachsel.errors import InputError
from teachsel.labs.lab import normal_id
from teachsel.marking.batch import may_share_sender, sender
from teachsel.marking.judging import Judgement
from teachsel.marking.rows import DUPLICATE, REPLACED, Cells, Row, id_stamp
from teachsel.marking.spreadsheet import read_table, to_cell, to_number, write_table
from teachsel.marking.submissions import INCOMPLETE, MARKED, Submission, digest


class Marksheet:
    """The class's rows. They keep the order and the separator that the instructor left."""

    def __init__(
        self, path: Path, lab: str, questions: list[str], encoding: str | None = None
    ) -> None:
        self.path = path
        self.lab = lab
        self.questions = questions
        self.separator = ","
        self.rows: list[Row] = []
        self.merged: list[Row] = []  # rows that have become part of their student's other row
        self._columns_read: list[str] = []
        if path.exists():
            self._read(encoding)

    def update(self, judgements: list[Judgement]) -> None:
        """Put each judgement in its student's row, or in a new one. No typed mark is dropped."""
        for judgement, row in zip(judgements, self._find_rows(judgements), strict=True):
            if row is None:
                row = Row()
                self.rows.append(row)
            self._fill(row, judgement)
        self._merge_replaced_rows()
        self._flag_duplicates()

    def write(self) -> None:
        header = ["file", "id", "status", *self.questions, "adjustment", "total", "comment"]
        header += ["held because", "release", "note"]
        if any(row.gradebook_key for row in self.rows):
            header += ["in gradebook", "gradebook id"]
        header += [*self._columns_read, *(name for row in self.rows for name in row.typed)]
        header = [name for name in dict.fromkeys(header) if name != "automatic"]
        header.append("automatic")
        rows = [self._cells(row) for row in self.rows]
        table = [[cells.get(name, "") for name in header] for cells in rows]
        write_table(self.path, [header, *table], self.separator)

    def as_cell(self, points: float | None) -> str:
        """Points as this sheet writes them. Semicolons between cells go with decimal commas."""
        return to_cell(points, comma=self.separator == ";")

    def _cells(self, row: Row) -> Cells:
        points = {name: to_number(cell) for name, cell in row.automatic.items()}
        written = {name: self.as_cell(value) for name, value in points.items()}
        written["total"] = self.as_cell(row.total)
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

    def _find_rows(self, judgements: list[Judgement]) -> list[Row | None]:
        """Each judgement's earlier row. The surest matches are made first."""

        def same_file(row: Row, new: Submission) -> bool:
            return row.stamp.get("file") == digest(self.lab, new.file)

        def same_student(row: Row, new: Submission) -> bool:
            return bool(new.id) and may_share_sender(row.file, new.file)

        def same_answers(row: Row, new: Submission) -> bool:
            return same_student(row, new) and row.has_answers_of(new)

        def same_origin(row: Row, new: Submission) -> bool:
            return _same_origin(row, new, self.lab)

        free = defaultdict(list)
        for row in self.rows:
            free[row.stamp.get("id", "")].append(row)
        found: list[Row | None] = [None] * len(judgements)
        tests: list[Callable[[Row, Submission], bool]]
        tests = [same_file, same_answers, same_student, same_origin]
        for test in tests:
            for position, judgement in enumerate(judgements):
                if found[position]:
                    continue
                new = judgement.submission
                # One name may serve two students, so it alone decides only for a row with no ID.
                rows = free["" if test is same_origin else id_stamp(self.lab, new.id)]
                match = next((i for i, row in enumerate(rows) if test(row, new)), None)
                if match is not None:
                    found[position] = rows.pop(match)
        return found

    def _fill(self, row: Row, judgement: Judgement) -> None:
        new = judgement.submission
        marks = judgement.marks.items()
        automatic = {name: to_cell(mark.points) for name, mark in marks if mark.points is not None}
        row.has_new_answers = bool(row.as_read) and not row.has_answers_of(new)
        if row.has_new_answers:
            # Only a plain improvement, from the same sender and not yet read, needs no look.
            fell = _sum(automatic) < _sum(row.automatic)
            from_elsewhere = row.automatic and not _same_origin(row, new, self.lab)
            if row.typed or fell or from_elsewhere:
                row.stamp["changed"] = "yes"
        row.stamp["file"] = digest(self.lab, new.file)
        row.stamp["id"] = id_stamp(self.lab, new.id)
        row.stamp["answers"] = new.fingerprint
        row.file = new.file
        row.id = new.id
        row.status = judgement.status
        row.note = judgement.note
        row.automatic = automatic
        row.judgement = judgement

    def _merge_replaced_rows(self) -> None:
        """When a student has fewer files than rows, what was typed moves to the row that stays."""
        judged = defaultdict(list)
        for row in self.rows:
            if row.judgement and row.id:
                judged[row.stamp["id"]].append(row)
        kept = []
        for row in self.rows:
            others = [] if row.judgement else judged[row.stamp.get("id", "")]
            heir = next((each for each in others if may_share_sender(each.file, row.file)), None)
            if heir is None:
                kept.append(row)
                continue
            brings_marks = row.status != REPLACED and row.typed
            if (
                brings_marks
                and heir.judgement
                and not row.has_answers_of(heir.judgement.submission)
            ):
                heir.stamp["changed"] = "yes"
            agree = all(heir.typed.get(name, cell) == cell for name, cell in row.typed.items())
            if agree and row.status != REPLACED:
                heir.typed |= row.typed
                heir.release = "no" if row.release == "no" else heir.release
                self.merged.append(row)
            else:
                row.status = REPLACED
                row.note = "This student has another row. Copy any marks to it, and delete this."
                kept.append(row)
        self.rows = kept

    def _flag_duplicates(self) -> None:
        rows = [row for row in self.rows if row.stamp.get("id") and row.status != REPLACED]
        counts = Counter(row.stamp["id"] for row in rows)
        for row in rows:
            n_files = counts[row.stamp["id"]]
            if n_files == 1 or row.status not in (MARKED, INCOMPLETE, ""):
                continue
            if "total" in row.typed and row.as_read.get("status") != DUPLICATE:
                row.stamp["changed"] = "yes"  # that total was typed before the other file came
            row.status = DUPLICATE
            own_note = row.judgement.note if row.judgement else ""
            row.note = f"{n_files} rows have this ID. {own_note}".strip()


def _same_origin(row: Row, new: Submission, lab: str) -> bool:
    """Whether a file has the name of the row's file, or the LMS says that one person sent both."""
    same_sender = sender(new.file) != "" and sender(new.file) == sender(row.file)
    return same_sender or row.stamp.get("file") == digest(lab, new.file)


def _sum(points: Cells) -> float:
    return sum(to_number(cell) or 0 for cell in points.values())


def _upgrade(row: Row) -> None:
    """Version 0.1 kept in the note what `held because` now says."""
    if "answers have changed" in row.note:
        row.stamp["changed"] = "yes"
    if row.status == "practice copy":
        row.stamp["id"] = ""
    row.note = re.sub(r" ?(To mark by hand:|The answers have changed)[^.]*\.", "", row.note)
