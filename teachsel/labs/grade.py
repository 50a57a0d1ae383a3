"""Marks a batch, and writes everything that the instructor gets."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from teachsel.errors import InputError
from teachsel.labs.gradebook import Gradebook
from teachsel.labs.marking import mark_all
from teachsel.labs.marksheet import update_marksheet
from teachsel.labs.master import Master
from teachsel.labs.pages import write_pages
from teachsel.labs.submissions import MARKED


def grade(
    path: Path,
    submissions: Path,
    folder: Path | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[str]:
    """Mark the submissions against the master at `path`, and return a short report."""
    master = Master(path)
    folder = folder or Path(f"{master.name}-marks")
    if folder.resolve() == submissions.resolve():
        raise InputError("The marks need a folder of their own. Choose another with --output.")
    book = Gradebook(gradebook, column) if gradebook else None
    ours = [folder, path, *([gradebook] if gradebook else [])]
    results = mark_all(master, submissions, ours, progress)
    folder.mkdir(parents=True, exist_ok=True)
    rows = update_marksheet(folder / "marks.csv", master.name, list(master.questions), results)
    write_pages(folder, master, results, rows)

    statuses = Counter(result.submission.status for result in results).most_common()
    report = ["; ".join(f"{status}: {count}" for status, count in statuses)]
    if odd := sum(r.submission.doubtful or r.submission.status != MARKED for r in results):
        report.append(f"Files that need your attention: {odd}. They are listed in overview.html.")
    if waiting := sum(row.get(name) == "" for row in rows for name in master.questions):
        report.append(
            f"Written answers that are in no total yet: {waiting}. Read them in overview.html, "
            "enter their points in marks.csv, and run this command again."
        )
    if book:
        points = {name: question.points for name, question in master.questions.items()}
        report += book.fill(folder / "gradebook.csv", rows, points)
    written = f"marks.csv, overview.html{', gradebook.csv' if book else ''} and feedback/"
    return [*report, f"Wrote {written} in {folder}"]
