"""The rule of a stepwise search: which moves it may make, and what makes a move good enough."""

import sys
from dataclasses import dataclass
from numbers import Real

import numpy as np

from teachsel.errors import InputError
from teachsel.least_squares.criteria import CRITERIA
from teachsel.least_squares.fit import Terms

DIRECTIONS = ("forward", "backward", "both")
RULES = ("p", *CRITERIA)
THRESHOLD = 0.15


@dataclass(frozen=True)
class Rule:
    """The options of `stepwise`, checked, and with terms as the engine's numbers."""

    direction: str = "forward"
    by: str = "aic"
    enter: float = THRESHOLD
    remove: float = THRESHOLD
    keep: Terms = ()
    min_terms: int = 0
    max_terms: int = sys.maxsize
    stop: bool = True

    def may_add(self, size: np.ndarray) -> np.ndarray:
        return (self.direction != "backward") & (size < self.max_terms)

    def may_drop(self, size: np.ndarray) -> np.ndarray:
        return (self.direction != "forward") & (size > self.min_terms)

    def must_move(self, size: int) -> bool:
        """Whether a model of this size takes its best move, even if that is not good enough."""
        return not self.stop or not self.min_terms <= size <= self.max_terms


def why_unused(threshold: str, direction: str, by: str, stop: bool = True) -> str | None:
    """Why "enter" or "remove" has no meaning in this search, or None if it has one."""
    if by != "p":
        return f'a search with by="{by}" uses no p-values'
    if not stop:
        return "a search with stop=False never compares a p-value with a threshold"
    if threshold == "enter" and direction == "backward":
        return "a backward search never adds a term. Its threshold is remove="
    if threshold == "remove" and direction == "forward":
        return "a forward search never removes a term. Its threshold is enter="
    return None


def thresholds(
    direction: str, by: str, enter: float | None, remove: float | None, stop: bool = True
) -> tuple[float, float]:
    """Check `enter` and `remove`, and give each one its default if it is None."""
    for name, value in (("enter", enter), ("remove", remove)):
        if value is None:
            continue
        if isinstance(value, bool) or not (isinstance(value, Real) and 0 < value <= 1):
            raise InputError(f"{name} is a p-value above 0 and at most 1, not {value!r}.")
        reason = why_unused(name, direction, by, stop)
        if reason:
            raise InputError(f"Leave out {name}={value:g}, which has no meaning here: {reason}.")

    # A default gives way to the other threshold, so that it never causes a cycle.
    if enter is None:
        enter = THRESHOLD if remove is None else min(THRESHOLD, remove)
    if remove is None:
        remove = max(THRESHOLD, enter)
    if enter > remove:
        raise InputError(
            f"With enter {enter:g} above remove {remove:g}, the search could cycle: a term with a "
            "p-value between them would enter and leave again and again. Make enter no larger "
            "than remove."
        )
    return enter, remove
