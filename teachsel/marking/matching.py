"""Matches files to the rows of marks.csv, so that what was typed stays with its student."""

from collections import Counter, defaultdict

from teachsel.marking.batch import may_share_sender, sender
from teachsel.marking.judging import Judgement
from teachsel.marking.rows import DUPLICATE, REPLACED, Cells, Row, id_stamp
from teachsel.marking.spreadsheet import to_cell, to_number
from teachsel.marking.submissions import INCOMPLETE, MARKED, Submission, digest


def updated(earlier: list[Row], judgements: list[Judgement], lab: str) -> list[Row]:
    """The rows, with each judgement in its student's row or in a new one at the end."""
    rows = earlier.copy()
    for judgement, row in zip(judgements, _find_rows(earlier, judgements, lab), strict=True):
        if row is None:
            row = Row()
            rows.append(row)
        _fill(row, judgement, lab)
    rows = _without_spare_rows(rows)
    _flag_duplicates(rows)
    return rows


def _find_rows(rows: list[Row], judgements: list[Judgement], lab: str) -> list[Row | None]:
    """Each judgement's earlier row. The surest matches are made first."""
    free = defaultdict(list)
    for row in rows:
        free[row.stamp.get("id", "")].append(row)
    found: list[Row | None] = [None] * len(judgements)
    for test in (_same_file, _same_answers, _same_student, _same_origin):
        for position, judgement in enumerate(judgements):
            if found[position]:
                continue
            new = judgement.submission
            # One name may serve two students, so it alone decides only for a row with no ID.
            candidates = free["" if test is _same_origin else id_stamp(lab, new.id)]
            match = next((i for i, row in enumerate(candidates) if test(row, new, lab)), None)
            if match is not None:
                found[position] = candidates.pop(match)
    return found


def _same_file(row: Row, new: Submission, lab: str) -> bool:
    return row.stamp.get("file") == digest(lab, new.file)


def _same_answers(row: Row, new: Submission, lab: str) -> bool:
    return _same_student(row, new, lab) and row.has_answers_of(new)


def _same_student(row: Row, new: Submission, lab: str) -> bool:
    return bool(new.id) and may_share_sender(row.file, new.file)


def _same_origin(row: Row, new: Submission, lab: str) -> bool:
    """Whether a file has the name of the row's file, or the LMS says that one person sent both."""
    same_sender = sender(new.file) != "" and sender(new.file) == sender(row.file)
    return same_sender or _same_file(row, new, lab)


def _fill(row: Row, judgement: Judgement, lab: str) -> None:
    new = judgement.submission
    marks = judgement.marks.items()
    automatic = {name: to_cell(mark.points) for name, mark in marks if mark.points is not None}
    row.has_new_answers = bool(row.as_read) and not row.has_answers_of(new)
    if row.has_new_answers:
        # Only a plain improvement, from the same sender and not yet read, needs no look.
        fell = _sum(automatic) < _sum(row.automatic)
        from_elsewhere = row.automatic and not _same_origin(row, new, lab)
        if row.typed or fell or from_elsewhere:
            row.stamp["changed"] = "yes"
    row.stamp["file"] = digest(lab, new.file)
    row.stamp["id"] = id_stamp(lab, new.id)
    row.stamp["answers"] = new.fingerprint
    row.file = new.file
    row.id = new.id
    row.status = judgement.status
    row.note = judgement.note
    row.automatic = automatic
    row.judgement = judgement


def _sum(points: Cells) -> float:
    return sum(to_number(cell) or 0 for cell in points.values())


def _without_spare_rows(rows: list[Row]) -> list[Row]:
    """A student may have more rows than files, as when a duplicate has been removed."""
    with_files = defaultdict(list)
    for row in rows:
        if row.judgement and row.id:
            with_files[row.stamp["id"]].append(row)
    kept = []
    for row in rows:
        same_id = [] if row.judgement else with_files[row.stamp.get("id", "")]
        main = next((other for other in same_id if may_share_sender(other.file, row.file)), None)
        if main is None or row.status == REPLACED:
            kept.append(row)
        elif not _merge(row, main):
            row.status = REPLACED
            row.note = "This student has another row. Copy any marks to it, and delete this."
            kept.append(row)
    return kept


def _merge(spare: Row, main: Row) -> bool:
    """Move what was typed in a spare row to the main one. False if the two disagree."""
    if spare.typed and main.judgement and not spare.has_answers_of(main.judgement.submission):
        main.stamp["changed"] = "yes"
    if any(main.typed.get(name, cell) != cell for name, cell in spare.typed.items()):
        return False
    main.typed |= spare.typed
    return True


def _flag_duplicates(rows: list[Row]) -> None:
    with_id = [row for row in rows if row.stamp.get("id") and row.status != REPLACED]
    counts = Counter(row.stamp["id"] for row in with_id)
    for row in with_id:
        n_rows = counts[row.stamp["id"]]
        if n_rows == 1 or row.status not in (MARKED, INCOMPLETE, ""):
            continue
        if "total" in row.typed and row.as_read.get("status") != DUPLICATE:
            row.stamp["changed"] = "yes"  # that total was typed before the other file came
        row.status = DUPLICATE
        own_note = row.judgement.note if row.judgement else ""
        row.note = f"{n_rows} rows have this ID. {own_note}".strip()
