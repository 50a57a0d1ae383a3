"""Get the bytes of a file, and name the formats that we don't read."""

import gzip
import io
import zlib
from pathlib import Path
from urllib.parse import urlsplit

from teachsel.errors import InputError, unknown

MOST_BYTES = 500_000_000  # of a file, and of its contents once unpacked
_SECONDS_TO_ANSWER = 30
_AS_CSV = "Open it in the program that made it, and save the table as CSV."
_UNREAD_FORMATS = {
    (".sav", ".zsav", ".por"): f"an SPSS file. {_AS_CSV}",
    (".rds", ".rda", ".rdata"): f"an R data file. {_AS_CSV}",
    (".mtw", ".mwx", ".mpx"): f"a Minitab file. {_AS_CSV}",
    (".ods", ".numbers"): f"an OpenDocument or Numbers spreadsheet. {_AS_CSV}",
    (".sas7bdat", ".xpt"): "a SAS file. Use pandas.read_sas.",
    (".parquet",): "a Parquet file. Use pandas.read_parquet.",
    (".feather",): "a Feather file. Use pandas.read_feather.",
    (".json", ".jsonl"): "a JSON file. Use pandas.read_json.",
    (".html", ".htm"): "a web page. Use pandas.read_html.",
    (".zip", ".bz2", ".xz", ".7z", ".tar"): "a compressed archive. Unpack it first.",
}


def fetch(path: str | Path) -> tuple[str, bytes]:
    """The name and the bytes of a file on a disk or on the web. A .gz file is unpacked."""
    if not isinstance(path, str | Path):
        raise InputError(f"ts.read takes the name of a file, not a {type(path).__name__}.")
    name = Path(urlsplit(str(path)).path if _is_address(path) else path).name
    for suffixes, explanation in _UNREAD_FORMATS.items():
        if name.lower().removesuffix(".gz").endswith(suffixes):
            raise InputError(f"ts.read can't read {name}: it is {explanation}")
    try:
        raw = _download(str(path)) if _is_address(path) else _from_disk(Path(path).expanduser())
        if name.lower().endswith(".gz"):
            raw = gzip.GzipFile(fileobj=io.BytesIO(raw)).read(MOST_BYTES + 1)
            name = Path(name).stem
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Can't open {str(path)!r}: {cause}.") from None
    check_size(name, len(raw))
    return name, raw


def plain_file(path: str | Path) -> Path | None:
    """The path, if it gives the same bytes again. A download, a .gz file or a pipe does not."""
    if _is_address(path) or str(path).lower().endswith(".gz"):
        return None
    on_disk = Path(path).expanduser()
    return on_disk if on_disk.is_file() else None


def _is_address(path: str | Path) -> bool:
    return str(path).startswith(("http://", "https://"))


def check_size(what: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MOST_BYTES / 1e6:,.0f} MB. "
            "Save a CSV file with fewer rows or columns."
        )


def _from_disk(path: Path) -> bytes:
    if not path.exists() and path.parent.is_dir():
        names = sorted(file.name for file in path.parent.glob("[!.]*"))
        raise unknown(f"file in {path.parent.resolve()} called", path.name, names)
    check_size(path.name, path.stat().st_size)
    return path.read_bytes()


def _download(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url.replace(" ", "%20"), timeout=_SECONDS_TO_ANSWER) as response:
            check_size(url, int(response.headers.get("Content-Length", 0)))
            return response.read()
    except (OSError, UnicodeError, HTTPException) as error:
        raise InputError(f"Can't download {url} ({error}). Save it from a browser.") from None
