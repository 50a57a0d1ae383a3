"""Pictures a second while a slider is dragged, and the wait after it is let go."""

from collections.abc import Iterator

from playwright.sync_api import Locator

import teachsel as ts
from benchmarks.page import CALLS, JupyterLab, Wait, cell, median_wait, run_again, timed
from benchmarks.timing import Row

DRAGS = (31, 22, 27, 18, 25)  # the moves of each drag, so that each ends at another stop

RECIPE = """
import ipywidgets, matplotlib.pyplot as plt, pandas as pd

data = pd.read_csv("baseball.csv")

@ipywidgets.interact(rows=(2, 20))
def show(rows=10):
    figure, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.3))
    left.plot(data.RD[: 10 * rows], data.WP[: 10 * rows], "o")
    right.plot(data.OBP[: 10 * rows], data.WP[: 10 * rows], "o")
    plt.show()
"""


def measure() -> Iterator[Row]:
    with JupyterLab() as lab:
        ts.load("baseball").to_csv(lab.folder / "baseball.csv")
        lab.close(lab.open([RECIPE]))  # A server's first page is slower than the rest.
        ((_, peer_interval, peer_wait),) = _sliders(lab, RECIPE)
        for label, call in CALLS.items():
            for name, interval, wait in _sliders(lab, cell(call)):
                if interval:
                    work = f"{label}, {name}: between pictures"
                    yield Row(work, interval, "`interact`", peer_interval)
                yield from wait.rows(f"{label}, {name}: after release", "`interact`", peer_wait)


def _sliders(lab, source: str) -> Iterator[tuple[str, float | None, Wait]]:
    """Each slider's name, its time between pictures (None if it waits) and its last wait."""
    page = lab.open([source])
    page.wait_for_timeout(500)
    for slider in page.locator(".widget-slider:visible").all():
        run_again(lab, page)
        drags = list(filter(None, _drags(slider.get_by_role("slider"))))
        if drags:
            pictures = sum(drag["pictures"] for drag in drags)
            held = sum(drag["held"] for drag in drags)
            name = slider.locator(".widget-label").inner_text()
            yield name, held / pictures if pictures else None, median_wait(drags)
    lab.close(page)


def _drags(handle: Locator) -> list[dict[str, float] | None]:
    return [timed(handle, moves=moves) for moves in DRAGS]
