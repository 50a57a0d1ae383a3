"""The options of `ts.read`, checked."""

import string
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from teachsel.data.missing import USUAL_MARKS
from teachsel.data.tables import cell_text
from teachsel.errors import InputError
from teachsel.options import whole_number

_POSSIBLE_SEPARATORS = "\t " + string.punctuation.replace('"', "")


@dataclass
class ReadOptions:
    """What the user said about the file. None means that we find it out."""

    sheet: str | None
    header: int | None
    names: list[str] | None
    missing: list[str] | None
    separator: str | None
    decimal: str | None
    encoding: str | None
    all_rows: bool | None

    def __post_init__(self) -> None:
        if self.header is not None:
            self.header = whole_number("header (rows count from 1)", self.header, least=1)
        if self.decimal not in (None, ".", ","):
            raise InputError(f'decimal is "." or ",", not {self.decimal!r}.')
        if self.separator is not None and self.separator not in list(_POSSIBLE_SEPARATORS):
            raise InputError(f'separator is one character, such as ";", not {self.separator!r}.')
        if self.all_rows not in (None, True):
            raise InputError(f"all_rows is True or False, not {self.all_rows!r}.")

    @property
    def marks(self) -> list[str]:
        """What stands for a missing value in any column. An empty cell always does."""
        return ["", *(USUAL_MARKS if self.missing is None else self.missing)]

    def refuse(self, options: Iterable[str], reason: str) -> None:
        """Refuse the options that have no meaning for this kind of file."""
        for name in options:
            if getattr(self, name) is not None:
                raise InputError(f"{name}= has no meaning here: {reason}. Remove it.")


def as_texts(option: str, values: object) -> list[str] | None:
    """The list that was given as `names` or `missing`. One mark needs no brackets."""
    if values is None:
        return None
    if option == "missing" and isinstance(values, str | Real):
        values = [values]
    lacks_order = option == "names" and isinstance(values, set)
    if lacks_order or isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise InputError(f'{option} is a list, such as ["a", "b"], not {values!r}.')
    return [cell_text(value) for value in values]
