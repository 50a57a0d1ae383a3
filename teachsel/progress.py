"""Tell the user how far long work has come. Quick work says nothing."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BEFORE_FIRST_LINE = 1.0
_SECONDS_BETWEEN_LINES = 0.25
_SECONDS_BETWEEN_LOG_LINES = 10.0
_LINE_WIDTH = 70


def _in_notebook() -> bool:
    return "ipykernel" in sys.modules


def _writes_to_log() -> bool:
    """Whether lines go to a file or a pipe, where one can't be written over another."""
    return listener.get() is _print_line and not _in_notebook() and not sys.stderr.isatty()


def _print_line(text: str) -> None:
    stream = sys.stdout if _in_notebook() else sys.stderr  # Jupyter shows stderr in red.
    if not _writes_to_log():
        print(f"\r{text:<{_LINE_WIDTH}}\r", end="", file=stream, flush=True)
    elif text:
        print(text, file=stream, flush=True)


# Gets each line of progress, and "" when the work ends. An explorer sets its own.
listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=_print_line)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Give a function to call with a line of progress. Calls that come too soon are skipped."""
    next_line_at = time.monotonic() + _SECONDS_BEFORE_FIRST_LINE
    has_reported = False

    def report(text: str) -> None:
        nonlocal next_line_at, has_reported
        if time.monotonic() > next_line_at:
            has_reported = True
            listener.get()(text)
            pause = _SECONDS_BETWEEN_LOG_LINES if _writes_to_log() else _SECONDS_BETWEEN_LINES
            next_line_at = time.monotonic() + pause

    try:
        yield report
    finally:
        if has_reported:
            listener.get()("")


def counted(items: Iterable[T], noun: str, total: int | None = None) -> Iterator[T]:
    """The items, with a running count if they take long. Give `total` if they have no length."""
    if isinstance(items, Sized):
        total = len(items)
    with progress() as report:
        for done, item in enumerate(items):
            report(f"Working: {done:,} of {total:,} {noun} done")
            yield item
