"""What the benchmarks in JupyterLab share: the browser, the stopwatch and the explorers' cells."""

import runpy
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Locator, Page

import teachsel as ts
from benchmarks.timing import Row

_HERE = Path(__file__).parent
_STOPWATCH = (_HERE / "stopwatch.js").read_text(encoding="utf-8")
JupyterLab = runpy.run_path(str(_HERE.parent / "tests" / "support" / "lab_page.py"))["JupyterLab"]

PICTURE = ".ts-picture, .jupyter-widgets img"
_SALARIES = '"log(salary) ~ .", ts.load("salaries")'
_TEAMS = '"W ~ .", ts.load("teams")'
_ON_DATA = ("criteria", "stepwise", "subsets", "folds", "vif", "stability")
CALLS = {
    **{f"`{name}`": f"{name}()" for name in ts.explore.__all__},
    **{f"`{name}`, salaries": f"{name}({_SALARIES})" for name in _ON_DATA},
    **{f"`{name}`, teams": f"{name}({_TEAMS})" for name in _ON_DATA},
    "`freedman`, n = 500": "freedman(n=500)",
    "`truth`, n = 2,000": "truth(n=2000)",
    "`freedman`, largest": "freedman(predictors=200, screen=0.5, n=500)",
    "`leakage`, largest": "leakage(predictors=1000, keep=10, n=200)",
    "`truth`, largest": 'truth(n=2000, signal=0.05, search="subsets")',
}


def cell(call: str) -> str:
    return f"import teachsel as ts\nts.explore.{call}"


class Wait(NamedTuple):
    """Seconds, by each of the stopwatch's two clocks."""

    on_screen: float
    in_page: float

    def rows(self, work: str, peer: str, peer_wait: "Wait") -> Iterator[Row]:
        yield Row(work, self.on_screen, peer, peer_wait.on_screen)
        yield Row(f"{work} (in the page)", self.in_page, peer, peer_wait.in_page)


def run_again(lab, page: Page) -> None:
    """A new explorer in the old one's place, with its controls as they were at first."""
    old = page.locator(PICTURE).element_handle()
    lab.run(page)
    old.wait_for_element_state("hidden")
    page.locator(PICTURE).wait_for()
    page.wait_for_timeout(500)


def timed(control: Locator, **gesture: object) -> dict[str, float] | None:
    """See stopwatch.js. None if the gesture led to no new picture."""
    return control.evaluate(f"(control, gesture) => ({_STOPWATCH}\n)(control, gesture)", gesture)


def median_wait(timings: Iterable[dict[str, float] | None]) -> Wait | None:
    waits = [(timing["settled"], timing["inPage"]) for timing in timings if timing]
    return Wait(*np.median(waits, axis=0)) if waits else None
