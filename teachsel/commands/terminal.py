"""What the commands share: file names in, and messages out."""

import glob
import sys
from pathlib import Path
from typing import TextIO

from teachsel.errors import InputError


def expanded(names: list[str]) -> list[Path]:
    """The files that `names` stand for. Windows shells pass *.ipynb on as it was typed."""
    paths: list[Path] = []
    for name in names:
        matches = [name] if Path(name).exists() else sorted(glob.glob(name))  # noqa: PTH207
        if not matches:
            raise InputError(f"There is no file or folder {name}.")
        paths += map(Path, matches)
    return list(dict.fromkeys(paths))


def say(line: str, stream: TextIO | None = None) -> None:
    """Print a line. A file name in it must not control the terminal, nor crash an old one."""
    stream = stream or sys.stdout
    printable = "".join(letter if letter.isprintable() else "?" for letter in line)
    encoding = stream.encoding or "utf-8"
    print(printable.encode(encoding, errors="replace").decode(encoding), file=stream, flush=True)
