"""Tell the user how long work is getting on. Quick work says nothing."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_QUIET_SECONDS, _PAUSE_SECONDS = 1.0, 0.25


def _to_terminal(text: str) -> None:
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter paints stderr red.
    print(f"\r{text:<70}\r", end="", file=stream, flush=True)


# An explorer puts its own listener here, to show progress in its sentence.
listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=_to_terminal)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function to call, as often as is handy, with a line of progress."""
    first = due = time.monotonic() + _QUIET_SECONDS

    def report(text: str) -> None:
        nonlocal due
        if time.monotonic() > due:
            listener.get()(text)
            due = time.monotonic() + _PAUSE_SECONDS

    try:
        yield report
    finally:
        if due > first:
            listener.get()("")


def counted(items: Sequence[T], noun: str) -> Iterator[T]:
    """The items, with a running count if they take long."""
    with progress() as report:
        for done, item in enumerate(items):
            report(f"Working: {done:,} of {len(items):,} {noun} done")
            yield item
