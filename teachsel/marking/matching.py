"""Matches files to the rows of marks.csv, so that what was typed stays with its student."""

from collections import Counter, defaultdict

from teachsel.marking.batch import may_share_sender, sender
from teachsel.marking.rows import DUPLICATE, REPLACED, Cells, Row
from teachsel.marking.spreadsheet import to_number
from teachsel.marking.submissions import INCOMPLETE, MARKED


def updated(in_sheet: list[Row], deleted: list[Row], from_files: list[Row]) -> list[Row]:
    """The sheet's rows, each brought up to date from its student's file, and then the new ones.

    A row that was `deleted` from the sheet comes back if its file is still in the record.
    """
    deleted = [row for row in deleted if not row.added_by_hand]
    new = _update_matches(in_sheet + deleted, from_files)
    restored = [row for row in deleted if row.judgement]
    rows = _without_spare_rows(in_sheet + restored + new)
    _flag_duplicates(rows)
    return rows


def _update_matches(rows: list[Row], from_files: list[Row]) -> list[Row]:
    """Match each file to at most one row, the surest first. Returns the files left over."""
    by_id = defaultdict(list)
    for row in rows:
        by_id[row.stamp.get("id", "")].append(row)
    for is_match in (_same_file, _same_answers, _same_student, _same_origin):
        left_over = []
        for new in from_files:
            # One name may serve two students, so it alone decides only for a row with no ID.
            candidates = by_id["" if is_match is _same_origin else new.stamp["id"]]
            matches = [row for row in candidates if not row.judgement and is_match(row, new)]
            if matches:
                _update(matches[0], new)
            else:
                left_over.append(new)
        from_files = left_over
    return from_files


def _same_file(row: Row, new: Row) -> bool:
    return row.stamp.get("file") == new.stamp["file"]


def _same_answers(row: Row, new: Row) -> bool:
    return _same_student(row, new) and row.has_answers_of(new)


def _same_student(row: Row, new: Row) -> bool:
    return bool(new.id) and may_share_sender(row.file, new.file)


def _same_origin(row: Row, new: Row) -> bool:
    """Whether a file has the name of the row's file, or the LMS says that one person sent both."""
    same_sender = sender(new.file) != "" and sender(new.file) == sender(row.file)
    return same_sender or _same_file(row, new)


def _update(row: Row, new: Row) -> None:
    row.has_new_answers = not row.has_answers_of(new)
    if row.has_new_answers:
        # Only a plain improvement, from the same sender and not yet read, needs no look.
        fell = _sum(new.automatic) < _sum(row.automatic)
        from_elsewhere = row.automatic and not _same_origin(row, new)
        if row.typed or fell or from_elsewhere:
            row.stamp["changed"] = "yes"
    row.stamp |= new.stamp
    row.file = new.file
    row.id = new.id
    row.status = new.status
    row.note = new.note
    row.automatic = new.automatic
    row.judgement = new.judgement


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
    if spare.typed and not spare.has_answers_of(main):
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
