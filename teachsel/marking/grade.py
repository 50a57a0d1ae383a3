"""Adds a batch to the class's marks folder, and brings everything in the folder up to date."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from teachsel.errors import InputError, listed
from teachsel.marking import holds, report
from teachsel.marking.batch import handed_in
from teachsel.marking.gradebook import Export, Gradebook
from teachsel.marking.judging import judge_all
from teachsel.marking.marksheet import Marksheet
from teachsel.marking.master import Master
from teachsel.marking.matching import updated
from teachsel.marking.pages import write_pages
from teachsel.marking.record import ClassRecord
from teachsel.marking.submissions import read_submission
from teachsel.marking.upload import Upload


def grade(
    path: Path,
    sources: Sequence[Path] = (),
    folder: Path | None = None,
    export: Path | None = None,
    column: str | None = None,
    encoding: str | None = None,
) -> list[str]:
    """Mark the files in `sources` against the master at `path`, and return a short report."""
    master = Master(path)
    folder = folder or Path(f"{master.name}-marks")
    if folder.resolve() in [source.resolve() for source in sources]:
        raise InputError("The marks need a folder of their own. Choose another with --output.")
    if not sources and not (folder / "marks.csv").exists():
        raise InputError(f"{folder} has no marks yet. Give a folder, zip or notebook to mark.")
    record = ClassRecord(folder / "record.json", master.name)
    gradebook = _gradebook(record, master, export, column, encoding)

    ours = [folder, path, export] if export else [folder, path]
    with handed_in(sources, skip=ours) as files:
        batch = [read_submission(name, opener, master.name) for name, opener in files.items()]
    passed_over = record.add(batch)
    # Everyone is marked again, so that a mended master counts for the whole class.
    submissions = [*record.current, *(each for each in batch if not each.id)]
    judgements = judge_all(master, sorted(submissions, key=lambda each: each.file))

    # Read only now, in case it was saved while the marking went on.
    sheet = Marksheet(folder / "marks.csv", master.name, list(master.questions), encoding)
    rows = updated(sheet.rows, judgements, master.name)
    upload = Upload(folder / "gradebook.csv", gradebook, encoding) if gradebook else None
    notes = upload.move_typed_marks(rows) if upload else []
    holds.decide(rows, master.points, gradebook)

    folder.mkdir(parents=True, exist_ok=True)
    record.save()
    sheet.write(rows, has_gradebook=gradebook is not None)
    if upload:
        notes += upload.write(rows)
    elif (folder / "gradebook.csv").exists():
        notes.append("gradebook.csv is out of date. Before you upload, add --gradebook EXPORT.")
    write_pages(folder, master, rows, earlier=sheet.rows)

    lines = report.changes(rows)
    if passed_over:
        names = listed(each.file for each in passed_over)
        lines.append(f"Not used, since a later file replaced it (rename it to use it): {names}.")
    overview = (folder / "overview.html").resolve().as_uri()
    where = f"The marks are in {folder}. Open this in a web browser: {overview}"
    return [*lines, *report.state(rows), *notes, where]


def _gradebook(
    record: ClassRecord, master: Master, path: Path | None, column: str | None, encoding: str | None
) -> Gradebook | None:
    """The export given now, or else the last one, which the record keeps."""
    if not column and record.export:
        column = record.export.column
    if path and path.resolve() == record.path.with_name("gradebook.csv").resolve():
        raise InputError(f"{path} is the file to upload. Give the export from your gradebook.")
    if path:
        record.export = Export.read(path, column, encoding)
    elif record.export:
        record.export = replace(record.export, column=column)
    elif column:
        raise InputError("--column names a column of the export, so it needs --gradebook too.")
    else:
        return None
    return Gradebook(record.export, out_of=sum(master.points.values()))
