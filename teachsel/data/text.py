"""Turn a file's bytes into text."""

from teachsel.errors import InputError

_OPENING = 4_000  # bytes
_LEAST_SHARE_OF_ZEROS = 0.05


def decode(raw: bytes, encoding: str | None = None) -> str:
    """The text in some bytes, without a byte-order mark. Line ends stay as they are.

    With no `encoding`, the text is UTF-16 if it looks so, UTF-8 if it can be, and otherwise
    Windows-1252. A named encoding is strict.

    >>> decode("größe".encode("utf-16")), decode("größe".encode("cp1252"))
    ('größe', 'größe')
    >>> decode("Dobře".encode("cp1250"), "cp1250")
    'Dobře'
    """
    if not raw:
        return ""
    if encoding is None:
        from bs4 import UnicodeDammit

        return UnicodeDammit(raw, user_encodings=_likely_encodings(raw)).unicode_markup or ""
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


def _likely_encodings(raw: bytes) -> list[str]:
    """A free guess among all encodings gets most small Western European files wrong."""
    # In UTF-16, one of the two bytes of every digit and separator is zero, and always the same one.
    opening = raw[:_OPENING]
    excess = opening[1::2].count(0) - opening[::2].count(0)
    if abs(excess) > max(1, _LEAST_SHARE_OF_ZEROS * len(opening)):
        return ["utf-16-le" if excess > 0 else "utf-16-be", "latin-1"]
    return ["utf-8", "cp1252", "latin-1"]
