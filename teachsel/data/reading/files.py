"""Get the bytes of a file: from a disk or the web, and unpacked if it is compressed."""

import bz2
import gzip
import io
import lzma
import re
import string
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import quote, unquote, urlsplit

from teachsel.errors import InputError, listed, unknown

MOST_BYTES = 500_000_000  # of a file, and of its contents once unpacked
_SECONDS_TO_ANSWER = 30
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


@dataclass
class File:
    name: str
    raw: bytes

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def fetch(path: str | Path) -> File:
    if not isinstance(path, str | Path):
        raise InputError(f"ts.read takes the name of a file, not a {type(path).__name__}.")
    if isinstance(path, str) and re.match("https?://", path, re.IGNORECASE):
        file = _download(path)
    else:
        file = _open(Path(path).expanduser())
    try:
        return _unpacked(file)
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
        raise InputError(
            f"{file.name} can't be unpacked: it is damaged, or locked with a password. "
            "Unpack it yourself, or get it again."
        ) from None


def check_size(what: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MOST_BYTES / 1e6:,.0f} MB. "
            "Save a CSV file with fewer rows or columns."
        )


def _open(path: Path) -> File:
    try:
        if not path.exists() and path.parent.is_dir():
            names = sorted(file.name for file in path.parent.glob("[!.]*"))
            raise unknown(f"file in {path.parent.resolve()} called", path.name, names)
        check_size(path.name, path.stat().st_size)
        return File(path.name, path.read_bytes())
    except OSError as error:
        raise InputError(f"Can't open {str(path)!r}: {error.strerror}.") from None


def _download(url: str) -> File:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        name = unquote(PurePosixPath(urlsplit(url).path).name) or "The download"
        address = quote(url, safe=string.punctuation)  # for spaces and accents
        with urlopen(address, timeout=_SECONDS_TO_ANSWER) as response:
            promised = int(response.headers.get("Content-Length", 0))
            check_size(name, promised)
            file = _read_up_to_limit(name, response)
    except InputError:
        raise
    except (OSError, ValueError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise InputError(
            f"Can't download {url} ({cause}). Check the address, or save the file from a browser."
        ) from None
    if len(file.raw) < promised:
        raise InputError(f"The download of {url} stopped before the end. Try again.")
    return file


def _unpacked(file: File) -> File:
    if file.suffix in _DECOMPRESSORS:
        with _DECOMPRESSORS[file.suffix](io.BytesIO(file.raw)) as stream:
            return _read_up_to_limit(PurePosixPath(file.name).stem, stream)
    if file.suffix != ".zip":
        return file
    with zipfile.ZipFile(io.BytesIO(file.raw)) as archive:
        # A Mac adds a folder of its own to every archive.
        names = [name for name in archive.namelist() if not re.search("^__MACOSX|/$", name)]
        if len(names) != 1:
            raise InputError(
                f"{file.name} is a zip archive of {len(names)} files ({listed(names, most=4)}). "
                "Unpack it, and read the one that holds the table."
            )
        with archive.open(names[0]) as stream:
            return _read_up_to_limit(PurePosixPath(names[0]).name, stream)


def _read_up_to_limit(name: str, stream: IO[bytes] | io.BufferedIOBase) -> File:
    raw = stream.read(MOST_BYTES + 1)
    check_size(name, len(raw))
    return File(name, raw)
