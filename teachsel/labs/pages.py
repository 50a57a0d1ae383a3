"""The HTML pages: feedback for each student, and an overview for the instructor."""

import re
from collections import Counter
from pathlib import Path

from jinja2 import Environment, PackageLoader

from teachsel.labs.answers import shown
from teachsel.labs.marking import Result
from teachsel.labs.marksheet import Row, digest
from teachsel.labs.master import Master
from teachsel.labs.spreadsheet import number
from teachsel.labs.submissions import MARKED, Submission

_PAGES = Environment(loader=PackageLoader("teachsel.labs"), autoescape=True, trim_blocks=True)
_PAGES.filters.update(shown=shown, number=number)


def write_pages(folder: Path, master: Master, results: list[Result], rows: list[Row]) -> None:
    """Write overview.html and a page in feedback/ for each result."""
    (folder / "feedback").mkdir(exist_ok=True)
    prompts = {name: _as_prose(master.prompt(name)) for name in master.questions}
    about = {"master": master, "prompts": prompts}
    people = [
        {"submission": result.submission, "marks": result.marks, "row": row}
        | {"page": f"feedback/{_page_name(result.submission)}"}
        for result, row in zip(results, rows, strict=True)
    ]
    # A page from an earlier marking may belong to a file that has since been replaced.
    for stale in folder.glob(f"feedback/*-x{'[0-9a-f]' * 10}.html"):
        stale.unlink()
    for person in people:
        _render("feedback.html", folder / str(person["page"]), about | person)
    scored = [result.marks for result in results if result.marks]
    tallies = {
        name: {
            "right": sum(each[name].points == question.points for each in scored),
            "blank": sum(each[name].given is None for each in scored),
            "mistakes": Counter(
                each[name].advice for each in scored if question.recognises(each[name].advice)
            ).most_common(1),
        }
        for name, question in master.questions.items()
    }
    summary = {"people": people, "tallies": tallies, "scored": len(scored)}
    _render("overview.html", folder / "overview.html", about | summary)


def _page_name(submission: Submission) -> str:
    """A name of plain letters and digits that no other submission's page has."""
    whose = submission.id if submission.status == MARKED else submission.file
    return f"{'-'.join(re.findall('[a-z0-9]+', whose.lower()))[:60] or 'id'}-{digest(whose)}.html"


def _as_prose(markdown: str) -> str:
    """A question's own paragraph onwards, without its points, emphasis or displayed formulas."""
    question = re.split(r"(?m)^\*\*Q\w+[^*]*\*\*(?: \(.*?points?\))?\.?", markdown)[-1]
    question = re.sub(r"\$\$[^$]*\$\$", "(see the lab's formula)", question)
    return re.sub(r"(?m)\*\*|`|^#.*", "", question).strip()


def _render(template: str, path: Path, values: dict) -> None:
    path.write_text(_PAGES.get_template(template).render(values), "utf-8", errors="replace")
