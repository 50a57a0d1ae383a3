"""The options of `ts.read`, checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from teachsel.data.missing import USUAL_MARK_IN_TEXT, USUAL_MARKS
from teachsel.data.tables import cell_text
from teachsel.errors import InputError
from teachsel.options import whole_number


@dataclass
class ReadOptions:
    """What the user said about the file. None means that we find it out."""

    sheet: str | None = None
    header: int | None = None
    names: list[str] | None = None
    missing: list[str] | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    all_rows: bool | None = None

    def __post_init__(self) -> None:
        if self.header is not None:
            self.header = whole_number("header (rows count from 1)", self.header, least=1)
        if self.decimal not in (None, ".", ","):
            raise InputError(f'decimal is "." or ",", not {self.decimal!r}.')
        if self.separator is not None and not _can_separate(self.separator):
            raise InputError(f'separator is one character, such as ";", not {self.separator!r}.')
        if self.all_rows not in (None, True, False):
            raise InputError(f"all_rows is True or False, not {self.all_rows!r}.")

    @property
    def marks(self) -> list[str]:
        """What stands for a missing value in any column. An empty cell always does."""
        return ["", *(USUAL_MARKS if self.missing is None else self.missing)]

    @property
    def marks_in_text(self) -> list[str]:
        return [*self.marks, USUAL_MARK_IN_TEXT] if self.missing is None else self.marks

    def refuse(self, options: Iterable[str], reason: str) -> None:
        """Refuse the options that have no meaning for this kind of file."""
        for name in options:
            if getattr(self, name) is not None:
                raise InputError(f"{name}= has no meaning here: {reason}. Remove it.")


def as_names(names: object) -> list[str] | None:
    if names is None:
        return None
    if isinstance(names, str | bytes | set | dict) or not isinstance(names, Iterable):
        raise InputError(f'names is a list, such as ["x", "y"], not {names!r}.')
    return [str(name) for name in names]


def as_marks(missing: object) -> list[str] | None:
    if missing is None:
        return None
    marks = [missing] if isinstance(missing, str | Real) else missing
    if isinstance(marks, bytes | dict) or not isinstance(marks, Iterable):
        raise InputError(f'missing is a list, such as ["?", -999], not {missing!r}.')
    return [cell_text(mark) for mark in marks]


def _can_separate(separator: object) -> bool:
    if not isinstance(separator, str) or len(separator) != 1:
        return False
    return separator.isascii() and separator not in '"\r\n\0'
