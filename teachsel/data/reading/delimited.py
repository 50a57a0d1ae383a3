"""Read a text file: CSV, TSV, or columns with spaces between them."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice, tee
from pathlib import Path

import pandas as pd

from teachsel.data.numerals import Numerals, is_number
from teachsel.data.reading.header import TOP_ROWS, find_header, has_bare_row_labels
from teachsel.data.reading.observations import NOTE
from teachsel.data.reading.options import ReadOptions
from teachsel.data.reading.separators import SPACES, find_separator
from teachsel.data.reading.tidy import tidy
from teachsel.data.tables import quoted
from teachsel.data.text import decode
from teachsel.errors import InputError

_OPENING = 100_000  # characters
_SHORT_SAMPLE = 2_000
_SPACED_CELL = re.compile(r'"[^"]*"|[^ ]+')
# As pandas' decimal mark, this leaves every number that has a point or a comma as text.
_NO_DECIMAL_MARK = "\x01"


def read_delimited(name: str, raw: bytes, options: ReadOptions, path: Path | None) -> pd.DataFrame:
    options.refuse(["sheet"], f"{name} is a text file, and only a workbook has sheets")
    text = _text(name, raw, options.encoding)
    separator = options.separator or find_separator(text[:_OPENING])
    if separator == SPACES:
        text = text.expandtabs()
        if '"' not in text:  # R also takes 'New York' as one cell.
            text = re.sub(r"(?<!\S)'([^'\n]*)'(?!\S)", r'"\1"', text)
    is_ascii = options.encoding is None and text.isascii() and len(text) == len(raw)
    if is_ascii and separator != SPACES and b"\r" not in raw:  # Nothing above has changed it.
        file = _Records(raw, separator, path)
    else:
        file = _Records(text.encode(), separator)

    top = dict(islice(file, TOP_ROWS))
    if options.names is None and has_bare_row_labels(list(top.values()), separator, text[:1]):
        top[1].insert(0, "")
        print("Line 1 has one name too few, so the first column labels the rows. Or use names=.")
    header = find_header(top, options)
    data = [row for line, row in top.items() if line >= header.first_line]

    numerals = Numerals([row[j] for row in data for j in header.numeric if j < len(row)])
    decimal = options.decimal or numerals.decimal
    # Semicolons suggest a country where 1.234 is more than a thousand.
    trust_points = separator != ";" and not numerals.proven

    # A note below the table can have more cells than any row of data.
    last_lines = text[-_SHORT_SAMPLE:].splitlines()
    last_rows = csv.reader(last_lines, delimiter=separator, skipinitialspace=True)
    width = max(map(len, [header.names, *data, *last_rows]))
    cells = file.parse(
        header.first_line,
        width=width + 1 if separator == SPACES else width,  # Any line may end in a space.
        decimal=decimal or ("." if trust_points else _NO_DECIMAL_MARK),
        marks=options.marks,
    )
    if separator == SPACES:
        _refuse_short_rows(text, cells, len(header.names))
    if len(header.names) == 1 and not header.numeric:
        print("The table has only one column. If it should have more, use separator=.")
    return tidy(cells, header.names, options, decimal, trust_points, text)


def _text(name: str, raw: bytes, encoding: str | None) -> str:
    raw = raw.removesuffix(b"\x1a")  # Old DOS programs end a file with Ctrl+Z.
    text = decode(raw, encoding)
    if re.match(r"\s*<(!doctype|html|\?xml|table)", text, re.IGNORECASE):
        raise InputError(f'{name} is a web page, not a table. Look for a link "Raw" or "CSV".')
    if re.search("[\x01-\x08]", text[:_SHORT_SAMPLE]):
        raise InputError(f"{name} does not look like text. Save the table as CSV UTF-8 or xlsx.")
    # In UTF-8 and UTF-16, a letter with an accent takes more than one byte.
    if encoding is None and len(text) == len(raw) and not text.isascii():
        word = next(cell for cell in re.split("[\r\n\t,;]", text) if not cell.isascii())
        print(
            f"{name} is not in UTF-8, so it is read as Western European text. If {quoted(word)} "
            'has wrong letters, name the encoding, as in encoding="cp1250" or "shift_jis".'
        )
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    return text.replace("\0", "") if "\0" in text else text


class _Records:
    """The rows of a text in UTF-8, which `path` may also hold.

    A cell in quotation marks can span several lines.

    >>> list(_Records(b'a,"b\\nc"\\n1,2', ","))
    [(1, ['a', 'b\\nc']), (3, ['1', '2'])]
    """

    def __init__(self, utf8: bytes, separator: str, path: Path | None = None) -> None:
        self._bytes = utf8
        self._path = path
        self._separator = separator

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's first line and its cells."""
        lines, same_lines = tee(map(bytes.decode, io.BytesIO(self._bytes)))
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True)
        line = 1
        try:
            for row in reader:
                row_lines = list(islice(same_lines, reader.line_num + 1 - line))
                if len(row_lines) > 1:
                    # A strict reader fails if the quotation was not meant to span these lines.
                    list(csv.reader(row_lines, reader.dialect, strict=True))
                if self._separator == SPACES and row and not row[-1]:
                    row.pop()
                yield line, list(map(str.strip, row))
                line += len(row_lines)
        except csv.Error:
            raise _open_quotation(line) from None

    def parse(self, first_line: int, width: int, decimal: str, marks: list[str]) -> pd.DataFrame:
        """The rows from `first_line` on, read quickly by pandas. The index is each row's line."""
        start = sum(map(len, islice(io.BytesIO(self._bytes), first_line - 1)))

        def read_csv(**settings: object) -> pd.DataFrame:
            stream = io.BytesIO(self._bytes)
            stream.seek(start)
            source: io.BytesIO | Path = stream
            if self._path and first_line == 2 and not settings:
                # Given a large file's path, pandas 3.1 reads it on several cores.
                source = self._path
                settings = {"skiprows": 1, "compression": None}
            return pd.read_csv(
                source,
                sep=self._separator,
                names=range(width),
                decimal=decimal,
                skipinitialspace=b" " in self._bytes,  # It costs time even if there is none.
                skip_blank_lines=False,
                keep_default_na=False,
                na_values=marks,
                **settings,
            )

        try:
            with warnings.catch_warnings(action="always", record=True) as mixed_types:
                cells = read_csv()
            if mixed_types:  # Reading piece by piece is quicker, but gave one column two types.
                cells = read_csv(low_memory=False)
        except pd.errors.ParserError:
            # pandas counts rows, not lines, so we look for the fault again.
            for line, row in self:
                if len(row) > width and line >= first_line:
                    raise InputError(
                        f"Line {line} has more cells than there are columns. Look for a "
                        f"{self._separator!r} too many, or put its cell between quotation marks."
                    ) from None
            raise _open_quotation(line) from None

        lines = cells.index + first_line
        if b'"' in self._bytes and lines[-1] != self._bytes.count(b"\n", 0, -1) + 1:
            lines = pd.Index([line for line, _ in self if line >= first_line])
        if cells[0].hasnans:
            # A blank row turns whole numbers into floats, which have too few digits for a long id.
            is_blank = cells.isna().all(axis=1).to_numpy()
            if is_blank.any() and not is_blank.all():
                cells = read_csv(skiprows=cells.index[is_blank].tolist(), low_memory=False)
                lines = lines[~is_blank]
        cells.index = lines
        return cells


def _open_quotation(line: int) -> InputError:
    return InputError(f"A quotation mark in line {line} is not closed. Close it or remove it.")


def _refuse_short_rows(text: str, cells: pd.DataFrame, n_columns: int) -> None:
    """Spaces don't show which cell of a short row is empty, so the others could be shifted."""
    lines = text.split("\n")
    is_full = cells[n_columns - 1].notna()
    full_line = lines[is_full.idxmax() - 1]
    for number in cells.index[~is_full]:
        line = lines[number - 1]
        row = _SPACED_CELL.findall(line)
        if len(row) >= n_columns or NOTE.match(line) or not any(map(is_number, row)):
            continue
        # The last cells are the empty ones if their spaces are there, or their place is free.
        ends_empty = line == " ".join(row + [""] * (n_columns - len(row)))
        next_cell = list(_SPACED_CELL.finditer(full_line))[len(row) :][:1]
        ends_early = "  " in line and any(len(line.rstrip()) < cell.start() for cell in next_cell)
        if not (ends_empty or ends_early):
            raise InputError(
                f"Line {number} has {len(row)} cells, but there are {n_columns} columns, and "
                "spaces don't show which cell is empty. Write NA in the empty cells, and put "
                'quotation marks around names of two words, such as "floor area".'
            )
