"""From a click until the whole explorer is up to date, in JupyterLab in Chromium."""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Locator, Page

import teachsel as ts
from benchmarks.page import CALLS, PICTURE, JupyterLab, Wait, cell, median_wait, run_again, timed
from benchmarks.timing import Row

CLICKS = 15
VISITS = 7  # to each of the other buttons, each time in a new explorer
BURST = 6  # clicks, 80 ms apart

RECIPE = """
import ipywidgets, matplotlib.pyplot as plt, pandas as pd, statsmodels.formula.api as smf

data = pd.read_csv("baseball.csv")
terms = ["OBP", "SLG", "BA", "RD", "Playoffs", "Champion"]
variance, history = smf.ols("WP ~ " + " + ".join(terms), data).fit().mse_resid, []

@ipywidgets.interact(**dict.fromkeys(terms, False))
def show(**ticked):
    m = smf.ols(" + ".join(["WP ~ 1", *filter(ticked.get, terms)]), data).fit()
    cp = m.ssr / variance + 2 * len(m.params) - m.nobs
    history.append([m.rsquared, m.rsquared_adj, cp, m.aic, m.bic])
    figure, panels = plt.subplots(1, 5, figsize=(12, 3))
    for axes, name, values in zip(panels, ["R2", "adj", "Cp", "AIC", "BIC"], zip(*history)):
        axes.plot(values, "o-")
        axes.set_title(name)
    plt.show()
"""
MILLION = 'ts.load("baseball").sample(1_000_000, replace=True, random_state=0)'
OTHER_BUTTON = (
    ".ts-controls button:visible:enabled"
    ":not(.mod-active, .ts-play *, :text-is('Resample'), :text-is('Next'))"
)
CHECKBOX = ".ts-list input, .widget-interact input"


def measure() -> Iterator[Row]:
    with JupyterLab() as lab:
        ts.load("baseball").to_csv(lab.folder / "baseball.csv")
        calls = CALLS | {"`criteria`, 1,000,000 rows": f'criteria("WP ~ .", {MILLION})'}
        for label, call in calls.items():
            recipe = _waits(lab, RECIPE)  # again each time, since a machine's speed drifts
            for gesture, wait in _waits(lab, cell(call)).items():
                peer = recipe["quick ticks" if gesture.startswith("quick") else "tick"]
                yield from wait.rows(f"{label}: {gesture}", "the recipe", peer)
        ours = _first_picture(lab, cell("criteria()"))
        yield Row("Fresh kernel to first picture", ours, "the recipe", _first_picture(lab, RECIPE))


def _waits(lab, source: str) -> dict[str, Wait]:
    """The median wait for each kind of click that the cell's output has."""
    page = lab.open([source])
    page.wait_for_timeout(500)
    area = page.locator(".jp-OutputArea")
    waits = {}
    for name in ("Next", "Resample"):
        button = area.get_by_role("button", name=name, exact=True)
        if button.count():
            waits[name] = median_wait([timed(button, clicks=1) for _ in range(CLICKS)])
            if name == "Resample":
                waits["quick Resamples"] = median_wait([timed(button, clicks=BURST)])
    boxes = area.locator(CHECKBOX)
    if boxes.count():
        waits["tick"] = median_wait(_ticks(boxes))
        waits["quick ticks"] = median_wait([timed(boxes.first, clicks=BURST, selector=CHECKBOX)])
    others = _other_buttons(lab, page)
    if others:
        slowest = max(others, key=others.__getitem__)
        waits["other buttons"] = Wait(*np.median(list(others.values()), axis=0))
        waits[f"the slowest, {slowest}"] = others[slowest]
    lab.close(page)
    return {gesture: wait for gesture, wait in waits.items() if wait}


def _ticks(boxes: Locator) -> Iterator[dict[str, float] | None]:
    for click in range(1, CLICKS + 1):
        # A Gray code: every click leads to a set of terms that has not been seen before.
        trailing_zeros = (click & -click).bit_length() - 1
        yield timed(boxes.nth(trailing_zeros), clicks=1)


def _other_buttons(lab, page: Page) -> dict[str, Wait]:
    """The median wait for each, from the state in which the explorer opens."""
    timings = defaultdict(list)
    for _ in range(VISITS if page.locator(OTHER_BUTTON).count() else 0):
        run_again(lab, page)
        for words in page.locator(OTHER_BUTTON).all_inner_texts():
            button = page.locator(".ts-controls").get_by_role("button", name=words, exact=True)
            first_choice = button.locator("xpath=../button[contains(@class, 'mod-active')]")
            way_back = first_choice.element_handles()
            timings[words].append(timed(button, clicks=1))
            for choice in way_back:
                timed(choice, clicks=1)
    waits = {words: median_wait(each) for words, each in timings.items()}
    return {words: wait for words, wait in waits.items() if wait}


def _first_picture(lab, source: str) -> float:
    times = []
    for _ in range(3):
        page = lab.open([source], run=False)
        page.wait_for_timeout(2000)
        start = time.perf_counter()
        page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
        page.wait_for_function(f"document.querySelector({PICTURE!r})")
        times.append(time.perf_counter() - start)
        lab.close(page)
    return statistics.median(times)
