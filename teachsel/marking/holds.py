"""Decides whether each row is final or held. The sheet, pages, upload and report only read it."""

import re
from collections import Counter

from teachsel.marking.gradebook import Gradebook
from teachsel.marking.judging import MASTER_FAILED
from teachsel.marking.rows import DUPLICATE, FILE_MISSING, REPLACED, TYPED_IN_UPLOAD, Row
from teachsel.marking.spreadsheet import to_cell, to_number
from teachsel.marking.submissions import MARKED, digest

SET_ASIDE = "Set aside by the instructor."
TO_MARK = "To mark by hand:"


def decide(rows: list[Row], points: dict[str, float], gradebook: Gradebook | None) -> None:
    """Give each row its total and its reasons for being held. `points` is by question.

    A *doubt* holds a row until the instructor has seen it and typed yes under release.
    An *obstacle* leaves no mark to release, and holds the row until it is put right.
    """
    questions = list(points)
    for row in rows:
        row.total = _total(row, questions)
        row.held = _doubts(row, points)
        if gradebook:
            row.held += _gradebook_doubts(row, gradebook)
    in_use = [row for row in rows if row.release != "no" and row.status != REPLACED]
    for row in _sharing_a_student([row for row in in_use if row.total is not None]):
        row.held.append("Another row belongs to the same student in the gradebook.")

    for row in rows:
        if _renew_release(row, doubts=row.held):
            row.held = []
        row.held += _obstacles(row, questions)
        if row.release == "no":
            row.held = [SET_ASIDE]
    for row in _sharing_a_student([row for row in rows if not row.held]):
        row.held = ["Two rows of one student are released. Type no under release in one."]

    for row in rows:
        # A file that wasn't marked in the usual way shows no score until somebody has decided.
        if row.held and row.status != MARKED and "total" not in row.typed:
            row.total = None


def needs_attention(row: Row) -> bool:
    """Whether a row is held by more than the usual wait for its written answers to be read."""
    return any(not reason.startswith((TO_MARK, SET_ASIDE)) for reason in row.held)


def _sharing_a_student(rows: list[Row]) -> list[Row]:
    counts = Counter(row.gradebook_key for row in rows)
    return [row for row in rows if row.gradebook_key and counts[row.gradebook_key] > 1]


def _total(row: Row, questions: list[str]) -> float | None:
    if "total" in row.typed:
        return to_number(row.typed["total"])
    return row.sum(questions) if any(map(row.cell, questions)) else None


def _renew_release(row: Row, doubts: list[str]) -> bool:
    """A yes covers the doubts that the sheet showed, about the answers that it then had."""
    # A doubt's first sentence says which it is. Any other may change as marks are typed.
    first_sentences = [re.split(r"(?<=\.) ", doubt)[0] for doubt in doubts]
    codes = [digest(sentence, row.stamp.get("answers")) for sentence in first_sentences]
    shown = row.stamp.pop("doubts", "").split("+")
    if codes:
        row.stamp["doubts"] = "+".join(codes)
    if row.release != "yes":
        return False
    is_released = bool(codes) and set(codes) <= set(shown)
    if not is_released:
        row.release = ""
    return is_released


def _doubts(row: Row, points: dict[str, float]) -> list[str]:
    doubts = []
    # By typing a total, or the points that are missing, a person has dealt with the file.
    has_total = "total" in row.typed
    is_filled_in = all(map(row.cell, points)) and row.status not in (DUPLICATE, FILE_MISSING)
    if row.status not in (MARKED, REPLACED, "") and not has_total and not is_filled_in:
        # The master's error may quote a solution, and students read these reasons.
        note = "" if row.status == MASTER_FAILED else row.note
        doubts.append(f"{row.status[0].upper()}{row.status[1:]}. {note}".strip())
    if not has_total:
        doubts += row.doubts
    if row.stamp.get("changed"):
        reminder = " The typed total still counts, until it is emptied." if has_total else ""
        doubts.append(f"The student's work has changed since it was first marked.{reminder}")
    for name, most in points.items():
        if not 0 <= (to_number(row.cell(name)) or 0) <= most:
            doubts.append(f"{name} has {row.cell(name).strip()} out of {most:g}.")
    return doubts + _total_doubts(row, out_of=round(sum(points.values()), 2))


def _total_doubts(row: Row, out_of: float) -> list[str]:
    doubts = []
    if row.total is not None and not 0 <= row.total <= out_of:
        doubts.append(f"The total is {row.total:g} out of {out_of:g}.")
    when_typed = row.stamp.pop("out_of", to_cell(out_of))
    if "total" in row.typed:
        row.stamp["out_of"] = when_typed
        if when_typed != to_cell(out_of):
            doubts.append(f"The total was typed out of {when_typed}, not out of {out_of:g}.")
    return doubts


def _gradebook_doubts(row: Row, gradebook: Gradebook) -> list[str]:
    row.gradebook_key, doubt = gradebook.find(row)
    row.in_gradebook = gradebook.score(row.gradebook_key)
    if row.total is None:
        return []
    doubts = [doubt] if doubt else []
    ours = gradebook.scaled(row.total)
    if gradebook.disagrees(row.gradebook_key, ours):
        doubts.append(f"The gradebook has {row.in_gradebook}. On its scale, this mark is {ours:g}.")
    typed = row.cell(TYPED_IN_UPLOAD)
    if typed and to_number(typed) != ours:
        doubts.append(f"{typed} was typed in gradebook.csv. On its scale, this mark is {ours:g}.")
    return doubts


def _obstacles(row: Row, questions: list[str]) -> list[str]:
    if row.status == REPLACED:
        return [row.note]
    obstacles = [
        f"{row.typed[name]!r} under {name} is not a number."
        for name in [*questions, "adjustment", "total"]
        if name in row.typed and to_number(row.typed[name]) is None
    ]
    if row.release not in ("", "yes", "no"):
        obstacles.append(f"{row.release!r} under release must be yes or no.")
    if "total" in row.typed:
        return obstacles
    unmarked = [name for name in questions if not row.cell(name) and _needs_points(row, name)]
    if row.total is None and not (row.judgement and row.judgement.marks):
        obstacles.append("It needs a total, or a new file.")
    elif unmarked:
        obstacles.append(f"{TO_MARK} {', '.join(unmarked)}.")
    return obstacles


def _needs_points(row: Row, question: str) -> bool:
    """Once a row is released, an answer that was never recorded counts as 0."""
    if not row.judgement or not row.judgement.marks:
        return True
    has_figure = question in row.judgement.submission.figures
    return has_figure or row.judgement.marks[question].given is not None
