"""The one error that teachsel raises about its input."""

import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

_PACKAGE = Path(__file__).parent
_RED = "\x1b[31m"
_PLAIN = "\x1b[0m"


class InputError(ValueError):
    """Something is wrong with the data, the formula or an option. The message says what to do.

    Jupyter shows the message and your own line of code, and not the steps inside teachsel. To see
    those too, run `import traceback; traceback.print_last()` in the next cell.

    Examples
    --------
    >>> import teachsel as ts
    >>> try:
    ...     ts.fit("WP ~ OPB", ts.load("baseball"))
    ... except ts.InputError as error:
    ...     print(error)
    There is no column 'OPB'. Did you mean 'OBP'?
    """

    def _render_traceback_(self) -> list[str]:
        """The lines that IPython shows in place of a traceback."""
        lines = [f"{_RED}{type(self).__name__}{_PLAIN}: {self}"]
        caller = None
        for frame in traceback.extract_tb(self.__traceback__):
            if Path(frame.filename).is_relative_to(_PACKAGE):
                break
            caller = frame
        if caller and caller.line:
            lines.append(f"In line {caller.lineno} of your code: {caller.line}")
        return lines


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
        shown = words[: most - 1]
        words = [*shown, f"{len(words) - len(shown):,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"
