"""marks.csv, which both marking and the instructor write to.

Each row's last cell, `automatic`, holds what marking wrote. A cell that differs from it was
entered by hand, and stays. Since that record travels in the row, sorting and re-saving are safe.
"""

import hashlib
import re
from pathlib import Path

from teachsel.errors import InputError
from teachsel.labs.marking import Result
from teachsel.labs.spreadsheet import number, read_rows, spelled, write_rows
from teachsel.labs.submissions import DUPLICATE, MARKED

Row = dict[str, str]
_REWRITTEN = ("file", "id", "status", "note", "automatic")


def digest(*parts: object) -> str:
    """A short fingerprint that no spreadsheet will mistake for a number."""
    return "x" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]


def update_marksheet(path: Path, lab: str, names: list[str], results: list[Result]) -> list[Row]:
    """Write the sheet, keeping all that was entered by hand. Returns each result's row."""
    header = ["file", "id", "status", *names, "adjustment", "total", "comment", "note"]
    old, separator = _read(path, [*names, "adjustment", "total"]) if path.exists() else ([], ",")
    header += [name for name in (old[0] if old else ()) if name not in [*header, "automatic"]]
    stamps = [
        {
            "file": digest(lab, result.submission.file),
            "id": digest(lab, result.submission.id) if result.submission.id else "",
            "answers": digest(sorted(result.submission.answers.items())),
        }
        for result in results
    ]
    earlier = _pair(stamps, old)
    rows = [
        _row(result, stamp, before, names, comma=separator == ";")
        for result, stamp, before in zip(results, stamps, earlier, strict=True)
    ]
    gone = {"status": "file missing", "note": "Kept for what was entered by hand."}
    left = [row | gone if _stamp(row) else row for row in old if _by_hand(row, names)]
    header.append("automatic")
    table = [[row.get(name, "") for name in header] for row in rows + left]
    write_rows(path, [header, *table], separator)
    return rows


def awaits_marking(row: Row, names: list[str]) -> bool:
    """Does the row's total still leave out a written answer?"""
    return any(row.get(name) == "" for name in names) and "total" not in _by_hand(row, names)


def _read(path: Path, numeric: list[str]) -> tuple[list[Row], str]:
    table, separator = read_rows(path)
    if not table or not {"file", "total", "automatic"} <= set(table[0]):
        raise InputError(
            f"{path} needs the headings file, total and automatic in its first row, to tell which "
            "marks were entered by hand. Restore them, or move the file. Nothing was changed."
        )
    header = [
        name if name and name not in table[0][:position] else f"{name} column {position + 1}"
        for position, name in enumerate(table[0])
    ]
    rows = [dict(zip(header, row, strict=True)) for row in table[1:]]
    for row in filter(_stamp, rows):
        for name in numeric:
            if row.get(name, "").strip() and number(row[name]) is None:
                raise InputError(
                    f"{path} has {row[name]!r} under {name} for {row['file']}. Put a number "
                    "there, and any words under comment. Nothing was changed."
                )
    return rows, separator


def _stamp(row: Row) -> Row:
    return dict(re.findall(r"(\w+)=(\S*)", row.get("automatic", "")))


def _pair(stamps: list[Row], old: list[Row]) -> list[Row]:
    """Each result's earlier row, which is taken out of `old`. A file may have been renamed."""
    earlier: list[Row] = [{} for _ in stamps]
    for fields in (("file", "id"), ("id", "answers"), ("id",), ("file",)):
        waiting: dict[tuple, list[Row]] = {}
        for row in old:
            # One name may serve two students, so it decides only for a row that had no ID.
            if fields != ("file",) or not _stamp(row).get("id"):
                waiting.setdefault(tuple(map(_stamp(row).get, fields)), []).append(row)
        for position, stamp in enumerate(stamps):
            rows = waiting.get(tuple(map(stamp.get, fields)))
            if rows and not earlier[position] and (stamp["id"] or "file" in fields):
                earlier[position] = rows.pop(0)
                old.remove(earlier[position])
    return earlier


def _by_hand(row: Row, names: list[str]) -> Row:
    written = _stamp(row)
    hand = {
        name: cell
        for name, cell in row.items()
        if cell.strip() and name not in _REWRITTEN
        if number(cell) is None or number(cell) != number(written.get(name, ""))
    }
    # A total that is just the sum of its row, as =SUM() leaves it, overrules nothing.
    if written.get("total") and number(row["total"]) == _sum(row, names):
        hand.pop("total", None)
    return hand


def _sum(row: Row, names: list[str]) -> float:
    return round(sum(number(row.get(name, "")) or 0 for name in [*names, "adjustment"]), 2)


def _row(result: Result, stamp: Row, before: Row, names: list[str], comma: bool) -> Row:
    submission, hand = result.submission, _by_hand(before, names)
    automatic = {name: spelled(mark.points, comma) for name, mark in result.marks.items()}
    row = automatic | hand
    waiting = [name for name in names if not row.get(name)]
    if submission.status == MARKED or (submission.status != DUPLICATE and not waiting):
        automatic["total"] = spelled(_sum(row, names), comma)
    for name, mark in result.marks.items():
        if not 0 <= (number(hand.get(name, "")) or 0) <= mark.question.points:
            submission.doubt(f"{name} has {hand[name]} out of {mark.question.points:g}.")
    notes = [submission.note]
    if result.marks and waiting:
        notes.append(f"To mark by hand: {', '.join(waiting)}.")
    if hand and (marked := _stamp(before)["answers"]) != stamp["answers"]:
        notes.append("The answers have changed since marks were first entered by hand.")
        stamp = stamp | {"answers": marked}
    stamp = stamp | {name: cell for name, cell in automatic.items() if cell and name not in hand}
    about = {"file": submission.file, "id": submission.id, "status": submission.status}
    about["note"] = " ".join(notes).strip()
    about["automatic"] = " ".join(f"{name}={cell}" for name, cell in stamp.items())
    return automatic | hand | about
