"""Lists the files of a batch, and reads who sent one from the name that the LMS gave it."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from teachsel.errors import InputError

Opener = Callable[[], IO[bytes]]
MOST_FILES = 5_000
CANVAS_NAME = re.compile(r"(?:^|/)[^/_]*(?:_LATE|_late)?_(?P<number>\d+)_\d+_[^/]*$")
MOODLE_NAME = re.compile(r"(?P<name>[^/]*)_(?P<number>\d+)_assignsubmission_file")
# What Jupyter, macOS and Windows leave behind is nobody's submission.
_LITTER = re.compile(r"(^|/)(\.[^./]|__MACOSX/|Thumbs\.db$|desktop\.ini$)")


def sender(file: str) -> str:
    """The number that Canvas or Moodle put in a file's name, if any.

    >>> sender("doejane_LATE_11_900_lab1.ipynb"), sender("lab1.ipynb")
    ('11', '')
    """
    named = MOODLE_NAME.search(file) or CANVAS_NAME.search(file)
    return named["number"] if named else ""


def may_share_sender(file: str, other: str) -> bool:
    """False only if the LMS says that two files came from different people."""
    return len({sender(file), sender(other)} - {""}) < 2


@contextmanager
def handed_in(sources: Sequence[Path], skip: Sequence[Path]) -> Iterator[dict[str, Opener]]:
    """The files of some folders, zips and notebooks, by name. A zip is read in place."""
    ours = {path.resolve() for path in skip}
    files: dict[str, Opener] = {}
    with ExitStack() as archives:
        for source in sources:
            for name, opener in _contents(source, ours, archives):
                if _LITTER.search(name):
                    continue
                if name in files:  # even one zip can hold two files of one name
                    name = f"{name} ({len(files)})"
                files[name] = opener
                if len(files) > MOST_FILES:
                    raise InputError(f"{source} holds over {MOST_FILES:,} files. Mark it in parts.")
        if sources and not files:
            raise InputError(f"{sources[0]} holds no files to mark.")
        yield dict(sorted(files.items()))


def _contents(source: Path, ours: set[Path], archives: ExitStack) -> Iterator[tuple[str, Opener]]:
    if not source.exists():
        raise InputError(f"There is no folder, zip file or notebook {source}.")
    place = source.resolve()
    if place.is_dir():
        ours_inside = ours - {place, *place.parents}
        for path in place.rglob("*"):
            if path.is_file() and ours_inside.isdisjoint([path, *path.parents]):
                yield path.relative_to(place).as_posix(), partial(_open, path)
    elif place.suffix.lower() == ".zip":
        try:
            archive = archives.enter_context(zipfile.ZipFile(place))
        except zipfile.BadZipFile as error:
            raise InputError(f"{source} is not a whole zip file. Download it again.") from error
        for entry in archive.infolist():
            if not entry.is_dir():
                yield entry.filename, partial(archive.open, entry)
    elif place not in ours:
        # Moodle gives every file the same name, in a folder that names the student.
        keeps_folder = MOODLE_NAME.search(place.parent.name)
        name = f"{place.parent.name}/{place.name}" if keeps_folder else place.name
        yield name, partial(_open, place)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
