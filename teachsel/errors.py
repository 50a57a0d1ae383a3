"""The one error that teachsel raises about its input."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something about the data, formula or options needs mending; the message says what.

    >>> import teachsel as ts
    >>> try:
    ...     ts.fit("WP ~ OPB", ts.load("baseball"))
    ... except ts.InputError as error:
    ...     print(error)
    There is no column 'OPB'. Did you mean 'OBP'?
    """


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that doesn't exist, offering the nearest one that does."""
    by_lower = {option.lower(): option for option in known}
    nearest = get_close_matches(str(name).lower(), by_lower, n=1)
    if nearest:
        advice = f"Did you mean {by_lower[nearest[0]]!r}?"
    else:
        advice = f"Choose from: {listed(by_lower.values(), most=12) or 'nothing'}."
    return InputError(f"There is no {kind} {name!r}. {advice}")


def listed(names: Iterable[object], most: int = 8) -> str:
    """Names as a phrase: 'a, b and c', shortened when there are many."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
