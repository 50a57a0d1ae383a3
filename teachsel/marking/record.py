"""record.json: the answers that each student has handed in, the last sheet and the last export."""

import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from teachsel.errors import InputError
from teachsel.marking.batch import may_share_sender, sender
from teachsel.marking.gradebook import Export
from teachsel.marking.rows import Cells
from teachsel.marking.spreadsheet import replace_file
from teachsel.marking.submissions import Submission, digest

FORMAT = 1


class ClassRecord:
    """What earlier batches brought, so that a later batch needs only its own files."""

    def __init__(self, path: Path, lab: str) -> None:
        self.path = path
        self.lab = lab
        self.current: list[Submission] = []
        self.replaced: list[Submission] = []
        self.sheet: list[Cells] = []  # marks.csv, as marking last wrote it
        self.export: Export | None = None
        if path.exists():
            self._load()

    def add(self, batch: list[Submission]) -> list[Submission]:
        """Let each student's files take the place of their earlier ones.

        Returns the files that were passed over, because a later one has already replaced them.
        """
        outdated = set(map(_identity, self.replaced)) - set(map(_identity, self.current))
        passed_over = []
        new_files = defaultdict(list)
        for submission in batch:
            if _identity(submission) in outdated:
                passed_over.append(submission)
            elif submission.id:
                new_files[submission.id].append(submission)
        senders = defaultdict(set)
        for earlier in self.current:
            senders[earlier.id].add(sender(earlier.file))

        current = [each for files in new_files.values() for each in files]
        for earlier in self.current:
            files = new_files[earlier.id]
            if len(senders[earlier.id] - {""}) > 1:
                # Two people typed this ID, so only the LMS can say whose file is being replaced.
                files = [new for new in files if sender(new.file) == sender(earlier.file)]
            if not any(may_share_sender(new.file, earlier.file) for new in files):
                current.append(earlier)
            elif _identity(earlier) not in map(_identity, files):
                self.replaced.append(earlier)
        self.current = current
        return passed_over

    def save(self) -> None:
        stored = {
            "format": FORMAT,
            "lab": self.lab,
            "current": [asdict(submission) for submission in self.current],
            "replaced": [asdict(submission) for submission in self.replaced],
            "sheet": self.sheet,
            "export": asdict(self.export) if self.export else None,
        }
        replace_file(self.path, json.dumps(stored).encode())

    def _load(self) -> None:
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["format"] != FORMAT:
                raise InputError(f"{self.path} was made by a later teachsel. Upgrade to use it.")
            if stored["lab"] != self.lab:
                raise InputError(
                    f"{self.path.parent} holds the marks of {stored['lab']}, not of {self.lab}. "
                    "Choose another folder with --output."
                )
            self.current = [Submission(**fields) for fields in stored["current"]]
            self.replaced = [Submission(**fields) for fields in stored["replaced"]]
            self.sheet = stored["sheet"]
            self.export = Export(**stored["export"]) if stored["export"] else None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
            raise InputError(
                f"{self.path} is damaged. Move it away, and mark all the submissions again. "
                "What you typed is in marks.csv, and stays."
            ) from error


def _identity(submission: Submission) -> str:
    return digest(submission.file, submission.id, submission.status, submission.fingerprint)
