"""What the benchmarks share: a stopwatch, and the rows of the report."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Row:
    work: str
    ours_s: float
    peer: str = ""
    peer_s: float | None = None
    peer_gave_up: bool = False  # so peer_s is only a floor

    def __str__(self) -> str:
        cells = [self.work, _written(self.ours_s), self.peer, "", ""]
        if self.peer_s:
            ratio, over = self.peer_s / self.ours_s, "over " * self.peer_gave_up
            cells[3:] = over + _written(self.peer_s), f"{over}{ratio:,.{1 if ratio < 20 else 0}f}"
        return f"| {' | '.join(cells)} |"


HEADER = "| Work | teachsel | Peer | Its time | Ratio |\n| --- | --: | --- | --: | --: |"


def seconds(work: Callable[[], object], runs: int = 7) -> float:
    """The median of several runs, or of fewer if they have already taken three seconds."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 3:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _written(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"
