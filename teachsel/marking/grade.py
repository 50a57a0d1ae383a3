"""Adds a batch to the class's marks folder, and brings everything in the folder up to date."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from teachsel.errors import InputError, listed
from teachsel.marking import holds, report
from teachsel.marking.batch import handed_in
from teachsel.marking.gradebook import Export
from teachsel.marking.judging import judge_all
from teachsel.marking.lms import open_gradebook
from teachsel.marking.marksheet import Marksheet
from teachsel.marking.master import Master
from teachsel.marking.matching import updated
from teachsel.marking.pages import write_pages
from teachsel.marking.record import ClassRecord
from teachsel.marking.rows import Row
from teachsel.marking.spreadsheet import encoding_notes, read_table
from teachsel.marking.submissions import ANOTHER_LAB, Submission, read_submission
from teachsel.marking.upload import Upload

_NEARLY_ALL = 0.9  # of a batch


def grade(
    path: Path,
    sources: Sequence[Path] = (),
    folder: Path | None = None,
    export: Path | None = None,
    column: str | None = None,
) -> list[str]:
    """Mark the files in `sources` against the master at `path`, and return a short report."""
    master = Master(path)
    folder = folder or Path(f"{master.name}-marks")
    if folder.resolve() in [source.resolve() for source in sources]:
        raise InputError("The marks need a folder of their own. Choose another with --output.")
    record = ClassRecord(folder / "record.json", master.name)
    if not sources and not record.sheet and not (folder / "marks.csv").exists():
        raise InputError(f"{folder} has no marks yet. Give a folder, zip or notebook to mark.")
    export_notes = _update_export(record, export, column)
    out_of = sum(master.points.values())
    gradebook = open_gradebook(record.export, out_of) if record.export else None

    ours = [folder, path, export] if export else [folder, path]
    with handed_in(sources, skip=ours) as files:
        batch = [read_submission(name, opener, master.name) for name, opener in files.items()]
    _check_lab(batch, master)
    passed_over = record.add(batch)
    # Everyone is marked again, so that a corrected master counts for the whole class.
    submissions = [*record.current, *(each for each in batch if not each.id)]
    judgements = judge_all(master, sorted(submissions, key=lambda each: each.file))

    # Read only now, in case it was saved while the marking went on.
    sheet = Marksheet(folder / "marks.csv", master.name, list(master.questions), record.sheet)
    from_files = [Row.from_judgement(judgement, master.name) for judgement in judgements]
    rows = updated(sheet.rows, sheet.deleted, from_files)
    upload = Upload(folder / "gradebook.csv", gradebook) if gradebook else None
    notes = upload.move_typed_marks(rows) if upload else []
    holds.decide(rows, master.points, gradebook)

    folder.mkdir(parents=True, exist_ok=True)
    record.sheet = [sheet.cells(row) for row in rows]
    record.save()
    notes += sheet.write(rows, has_gradebook=gradebook is not None)
    if upload:
        notes += upload.write(rows)
    elif (folder / "gradebook.csv").exists():
        notes.append("gradebook.csv is out of date. Before you upload, add --gradebook EXPORT.")
    write_pages(folder, master, rows, earlier=sheet.rows + sheet.deleted)

    lines = report.changes(rows)
    if passed_over:
        names = listed(each.file for each in passed_over)
        lines.append(f"Not used, since a later file replaced it (rename it to use it): {names}.")
    overview = (folder / "overview.html").resolve().as_uri()
    where = f"The marks are in {folder}. Open this in a web browser: {overview}"
    return [*lines, *report.state(rows), *notes, *export_notes, where]


def _update_export(record: ClassRecord, path: Path | None, column: str | None) -> list[str]:
    """The record keeps the last export, and the last column named, until others are given."""
    if not column and record.export:
        column = record.export.column
    if not path:
        if record.export:
            record.export.column = column
        elif column:
            raise InputError("--column names a column of the export, so it needs --gradebook too.")
        return []
    if path.resolve() == record.path.with_name("gradebook.csv").resolve():
        raise InputError(f"{path} is the file to upload. Give the export from your gradebook.")
    file = read_table(path)
    record.export = Export(path.name, date.today().isoformat(), file.table, file.separator, column)
    return encoding_notes(path, file)


def _check_lab(batch: list[Submission], master: Master) -> None:
    """The download of another lab would add a useless row for every student."""
    others = [each for each in batch if each.status == ANOTHER_LAB]
    if len(others) > 1 and len(others) >= _NEARLY_ALL * len(batch):
        raise InputError(
            f"{len(others)} of these {len(batch)} files are not {master.name}. {others[0].file}: "
            f"{others[0].note} Check the master and the download. Nothing was changed."
        )
