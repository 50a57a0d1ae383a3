"""Turn a file's bytes into text."""

from teachsel.errors import InputError


def decode(raw: bytes, encoding: str | None = None) -> str:
    """The text in some bytes, without a byte-order mark. Line ends stay as they are.

    With no `encoding`, a byte-order mark decides; without one the text is UTF-8 if it can be, and
    otherwise Windows-1252. A named encoding is strict.

    >>> decode("größe".encode("utf-16")), decode("größe".encode("cp1252"))
    ('größe', 'größe')
    >>> decode("Dobře".encode("cp1250"), "cp1250")
    'Dobře'
    """
    if not raw:
        return ""
    if encoding is None:
        from bs4 import UnicodeDammit

        return UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    try:
        return raw.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(
            f"The file can't be read as {encoding} text. Save it as CSV UTF-8."
        ) from None
    except (LookupError, TypeError):
        raise InputError(
            f'There is no encoding {encoding!r}. Use a name such as "utf-8" or "cp1250".'
        ) from None
