"""Count a search's work, to show its progress and to give up at a limit."""

import math
from collections.abc import Callable
from dataclasses import dataclass

# Work is counted in matrix entries handled, at about 100 million a second. A clock would be
# simpler, but then the same search could finish on one computer and give up on another.
ENTRIES_PER_SECOND = 100_000_000
_ENTRIES_PER_CALL = 15_000  # the time that NumPy's calls take, however small their arrays


class OverBudgetError(Exception):
    """The search has used all the work that it was allowed."""


@dataclass
class Effort:
    report: Callable[[str], None]
    budget: float = math.inf  # in matrix entries
    n_entries: int = 0
    n_models: int = 0

    def spend(self, n_models: int, n_entries: int) -> None:
        """Record work that is about to be done."""
        self.n_entries += n_entries + _ENTRIES_PER_CALL
        if self.n_entries > self.budget:
            raise OverBudgetError
        self.n_models += n_models
        self.report(f"Searching: {self.n_models:,} models examined")
