"""What the command says: what has changed, and what is held."""

from teachsel.errors import listed
from teachsel.marking.holds import TO_MARK, needs_attention
from teachsel.marking.rows import Row
from teachsel.marking.spreadsheet import to_cell, to_number
from teachsel.marking.submissions import MARKED

_MOST_LINES = 20  # of one list; marks.csv and overview.html have them all


def changes(rows: list[Row]) -> list[str]:
    """How the rows differ from those that were read."""
    added = [row.name for row in rows if not row.as_read]
    changed = [f"  {row.name}: {_change(row)}" for row in rows if row.as_read and _change(row)]
    lines = [f"Added {len(added)}: {listed(added)}."] if added else []
    if changed:
        lines += [f"Changed {len(changed)}:", *_shortened(changed)]
    return lines or ["No row was added, and no total has changed."]


def state(rows: list[Row]) -> list[str]:
    """How many rows are final, and why the others are held."""
    n_held = sum(bool(row.held) for row in rows)
    lines = [f"Final: {len(rows) - n_held}. Held: {n_held}."]
    n_unread = sum(reason.startswith(TO_MARK) for row in rows for reason in row.held)
    if n_unread:
        lines.append(
            f"Rows with answers to mark by hand: {n_unread}. Read them in overview.html, type "
            "their points in marks.csv, and run this command again."
        )
    attention = [f"  {row.name}: {' '.join(row.held)}" for row in rows if needs_attention(row)]
    if attention:
        lines += ["Held for you to look at:", *_shortened(attention)]
        lines.append("To accept a row as it stands, type yes under release in marks.csv.")
    n_without_answers = sum(row.status == MARKED and not row.judgement for row in rows)
    if n_without_answers:
        lines.append(
            f"Rows kept as they were, because the folder lacks their answers: {n_without_answers}. "
            "Mark their files once more to see them in overview.html."
        )
    return lines


def _change(row: Row) -> str:
    before = row.as_read
    parts = []
    if row.has_new_answers:
        parts.append(f"new answers in {row.file}")
    total_before = to_number(before["total"])
    if total_before != row.total:
        parts.append(f"total {to_cell(total_before) or 'none'} -> {to_cell(row.total) or 'none'}")
    if "held because" in before and bool(before["held because"]) != bool(row.held):
        parts.append("now held" if row.held else "now final")
    return ", ".join(parts)


def _shortened(lines: list[str]) -> list[str]:
    if len(lines) <= _MOST_LINES:
        return lines
    return [*lines[:_MOST_LINES], f"  and {len(lines) - _MOST_LINES} more"]
