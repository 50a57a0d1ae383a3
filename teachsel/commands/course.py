"""A student's copy of the course: bring it up to date, and lose none of their work.

A record in the folder holds, for each file, the fingerprint of the last version that the student
was given. A file that still has that fingerprint is untouched, and only such a file is replaced.
"""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from teachsel.errors import InputError

RECORD = ".teachsel.json"
_FOLDERS = ("lessons", "labs")
# Version 0.1.0 wrote no record. This is the one that it would have written.
_FIRST_RECORD = Path(__file__).with_name("record-0.1.0.json")


@dataclass
class Changes:
    """What an update did, as names inside the course folder."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)  # untouched, and no longer in the course
    kept: list[str] = field(default_factory=list)  # because the student's work is in them
    new_versions: dict[str, str] = field(default_factory=dict)  # kept too: name -> the new copy
    outdated: list[str] = field(default_factory=list)  # kept too, though no longer in the course


def update(folder: Path, source: Path) -> Changes:
    """Copy the lessons and labs of `source` to `folder`, which may hold an earlier copy."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder to put the course in.")
    record = _read_record(_FIRST_RECORD) | _read_record(folder / RECORD)
    latest = {name: fingerprint(source, name) for name in _names(source)}
    # A file that is in neither the record nor the course is the student's own.
    names = sorted(latest.keys() | (record.keys() & _names(folder)))
    # Ask the disk about each name: on Windows and macOS, Lab1.ipynb is also lab1.ipynb.
    present = {name: fingerprint(folder, name) for name in names if (folder / name).exists()}
    changes = Changes()

    for name, found in present.items():
        is_current_copy = " (new" in name and record.get(name) in latest.values()
        if name in latest or is_current_copy:
            continue
        if found == record[name]:
            (folder / name).unlink()
            changes.removed.append(name)
        else:
            changes.outdated.append(name)

    for name, version in latest.items():
        content = (source / name).read_bytes()
        if name not in present:
            _write(folder / name, content)
            changes.added.append(name)
        elif present[name] == version:
            pass  # It is up to date.
        elif present[name] == record.get(name):
            _write(folder / name, content)
            changes.updated.append(name)
        elif record.get(name) == version:
            changes.kept.append(name)  # The student has had this version already.
        else:
            copy = _name_for_new_version(folder, name)
            _write(folder / copy, content)
            record[copy] = version
            changes.new_versions[name] = copy
        record[name] = version

    _write(folder / RECORD, json.dumps(record, indent=1, sort_keys=True).encode())
    return changes


def fingerprint(folder: Path, name: str) -> str:
    """A hash of what a person can put in a file. Records store it, so it must never change.

    Opening or saving a notebook leaves the hash as it was. So does running a lesson, which gives
    the same outputs each time. A lab's outputs count, because they are what gets marked.
    """
    content = (folder / name).read_bytes()
    if name.endswith(".ipynb"):
        try:
            cells = json.loads(content)["cells"]
            work = [_work_in(cell, with_outputs=name.startswith("labs/")) for cell in cells]
            content = json.dumps([part for part in work if part], sort_keys=True).encode()
        except (ValueError, KeyError, TypeError, AttributeError):
            pass  # A damaged notebook is hashed as it is, and so it is kept.
    return hashlib.sha256(content).hexdigest()


def _work_in(cell: dict, with_outputs: bool) -> dict[str, object]:
    """Nothing, for an empty cell: Shift+Enter adds one at the end of a notebook."""
    metadata = cell.get("metadata", {})
    parts = {
        "source": "".join(cell["source"]).strip(),
        "attachments": cell.get("attachments"),
        "tags": metadata.get("tags"),
        "slide_type": metadata.get("slideshow", {}).get("slide_type"),
        "outputs": cell.get("outputs") if with_outputs else None,
    }
    return {name: part for name, part in parts.items() if part}


def _names(folder: Path) -> list[str]:
    """The files among the lessons and labs, without hidden ones such as Jupyter's checkpoints."""
    paths = [path for part in _FOLDERS for path in (folder / part).rglob("*") if path.is_file()]
    names = [path.relative_to(folder).as_posix() for path in paths]
    return sorted(name for name in names if "/." not in name)


def _name_for_new_version(folder: Path, name: str) -> str:
    """lesson (new).ipynb, or if that is taken, lesson (new 2).ipynb, and so on."""
    path = PurePosixPath(name)
    copy = path.with_stem(f"{path.stem} (new)")
    number = 1
    while (folder / copy).exists():
        number += 1
        copy = path.with_stem(f"{path.stem} (new {number})")
    return str(copy)


def _read_record(path: Path) -> dict[str, str]:
    """Without a record, fewer files are known to be untouched, and so more are kept."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _write(path: Path, content: bytes) -> None:
    """Write the whole file or none of it, even if the disk fills up."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.unfinished")
    unfinished.write_bytes(content)
    unfinished.replace(path)
