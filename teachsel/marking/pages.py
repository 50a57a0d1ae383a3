"""The HTML pages: feedback for each student, and an overview for the instructor."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader
from markupsafe import escape

from teachsel.labs.answers import shown
from teachsel.marking.holds import needs_attention
from teachsel.marking.judging import Mark
from teachsel.marking.master import Master
from teachsel.marking.prompts import prompts
from teachsel.marking.rows import DUPLICATE, REPLACED, Row
from teachsel.marking.spreadsheet import to_cell, to_number
from teachsel.marking.submissions import MARKED, digest


@dataclass
class _Tally:
    """How one question went."""

    n_right: int
    n_followed: int
    n_blank: int
    mistakes: list[tuple[str, int]]


def write_pages(folder: Path, master: Master, rows: list[Row], earlier: list[Row]) -> None:
    """Write overview.html, and a page in feedback/ for each row."""
    (folder / "feedback").mkdir(exist_ok=True)
    shared = {"master": master, "prompts": prompts(master), "out_of": sum(master.points.values())}
    # A page whose row now goes by another name would be out of date.
    old_names = [row.as_read.get(column, "") for row in earlier for column in ("id", "file")]
    for page in set(map(_page_named, old_names)) - set(map(_page_of, rows)):
        (folder / page).unlink(missing_ok=True)
    for row in rows:
        if not _has_fuller_page(folder, row):
            _render("feedback.html", folder / _page_of(row), row=row, **shared)

    marked = [row.judgement.marks for row in rows if row.judgement and row.judgement.marks]
    tallies = {name: _tally([marks[name] for marks in marked]) for name in master.questions}
    summary = {"rows": rows, "tallies": tallies, "n_marked": len(marked)}
    _render("overview.html", folder / "overview.html", **summary, **shared)


def _tally(marks: list[Mark]) -> _Tally:
    recognised = Counter(mark.advice for mark in marks if mark.question.recognises(mark.advice))
    with_points = [mark for mark in marks if mark.points]
    n_followed = sum(mark.followed is not None for mark in with_points)
    n_blank = sum(mark.given is None for mark in marks)
    n_right = len(with_points) - n_followed
    return _Tally(n_right, n_followed, n_blank, recognised.most_common(1))


def _has_fuller_page(folder: Path, row: Row) -> bool:
    """Without the answers, only a page of points can be made. An older one that is true stays."""
    path = folder / _page_of(row)
    if row.judgement or row.status != MARKED or needs_attention(row) or not path.exists():
        return False
    page = path.read_text("utf-8")
    was_held = "Not final" in page or "before the written" in page
    has_comment = escape(row.cell("comment")) in page
    return f"<b>{to_cell(row.total)} of" in page and has_comment and was_held == bool(row.held)


def _page_of(row: Row) -> str:
    has_own_id = row.id and row.status not in (DUPLICATE, REPLACED)
    return _page_named(row.id if has_own_id else row.file)


def _page_named(whose: str) -> str:
    """A path of plain letters and digits that no other name gives."""
    words = re.findall("[a-z0-9]+", whose.lower()) or ["id"]
    return f"feedback/{'-'.join(words)[:60]}-{digest(whose)}.html"


def _render(template: str, path: Path, **values: object) -> None:
    page = _TEMPLATES.get_template(template).render(values)
    path.write_text(page, "utf-8", errors="replace")


_TEMPLATES = Environment(
    loader=PackageLoader("teachsel.marking"), autoescape=True, trim_blocks=True
)
_TEMPLATES.filters.update(shown=shown, number=to_number, page=_page_of)
_TEMPLATES.tests.update(in_need_of_attention=needs_attention)
