"""From a click to the new numbers and the new picture, in JupyterLab in Chromium."""

import runpy
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks.timing import Row

DRIVER = Path(__file__).parents[1] / "tests" / "support" / "lab_page.py"
CLICKS = 21
JUMPS = (2, 6, 0, 4, 1, 5, 3)  # of the slider's stops 0 to 8; none is searched ahead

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
BARE = """
import ipywidgets
box, text = ipywidgets.Checkbox(), ipywidgets.HTML()
box.observe(lambda change: setattr(text, "value", f"<p role=status>{change.new}</p>"), "value")
ipywidgets.VBox([box, text])
"""
READY_MADE = """
import ipywidgets, itertools, teachsel as ts
models = [ts.cross_validate(f"WP ~ {term}", ts.load("baseball")) for term in ("OBP", "RD", "BA")]
pictures = itertools.cycle([model.plot()._repr_png_()[0] for model in models])
box, image = ipywidgets.Checkbox(), ipywidgets.Image(value=next(pictures), width=690)
box.observe(lambda change: setattr(image, "value", next(pictures)), "value")
ipywidgets.VBox([box, image])
"""
MILLION = 'ts.load("baseball").sample(1_000_000, replace=True, random_state=0)'
TEAMS = '"W ~ .", ts.load("teams")'

# Timed inside the page. A picture counts once it has been decoded.
_CLICK = """(control, [wantsPicture, along]) => new Promise(done => {
    const area = control.closest('.jp-OutputArea'), times = {};
    const said = () => area.querySelector('[role=status]');
    const before = said(), start = performance.now();
    const note = what => {
        times[what] ??= (performance.now() - start) / 1000;
        if (what === 'picture' || !wantsPicture) { watcher.disconnect(); done(times); }
    };
    const watcher = new MutationObserver(() => said() !== before && note('numbers'));
    watcher.observe(area, {childList: true, subtree: true});
    const loaded = event => event.target.decode().then(() => note('picture'));
    area.addEventListener('load', loaded, {capture: true, once: true});
    setTimeout(done, 5000);  // Ticking a redundant term leaves the picture as it was.
    if (control.role === 'slider') {
        control.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft'}));
    } else if (along !== null) {
        const {x, y, width} = control.getBoundingClientRect();
        const where = {clientX: x + along * width, clientY: y, buttons: 1, bubbles: true};
        control.dispatchEvent(new MouseEvent('mousedown', where));
    } else control.click();
})"""


def measure() -> Iterator[Row]:
    import teachsel as ts

    with runpy.run_path(str(DRIVER))["JupyterLab"]() as lab:
        ts.load("baseball").to_csv(lab.folder / "baseball.csv")
        recipe, bare = _clicks(lab, RECIPE), _clicks(lab, BARE, picture=False)
        swap = _clicks(lab, READY_MADE)["picture"]
        yield Row("Click to a ready-made picture", swap, "the recipe", recipe["picture"])
        ours = {}
        for name, arguments, button in [
            ("criteria", "", None),
            ("stepwise", 'direction="forward", enter=1', "Next"),
            ("subsets", "", "Resample"),
            ("folds", "", None),
            ("vif", "", None),
            ("criteria", TEAMS, None),
            ("stepwise", TEAMS + ', direction="forward", enter=1', "Next"),
            ("subsets", TEAMS, "Resample"),
            ("folds", TEAMS, None),
            ("vif", TEAMS, None),
        ]:
            label = f"`{name}` on {'teams' if TEAMS in arguments else 'baseball'}"
            count = 6 if label == "`stepwise` on baseball" else CLICKS  # It has only so many steps.
            ours[label] = _clicks(lab, _cell(name, arguments), button, count)
            picture = ours[label]["picture"]
            yield Row(f"Click to picture, {label}", picture, "the recipe", recipe["picture"])
        for name, arguments in (("baseball", ""), ("teams", TEAMS)):
            for move in ("step", "jump"):
                moved = _clicks(lab, _cell("subsets", arguments), move, len(JUMPS))["picture"]
                label = f"Slider {move} to picture, `subsets` on {name}"
                yield Row(label, moved, "the recipe", recipe["picture"])
        for label, times in list(ours.items())[:5]:
            yield Row(f"Click to numbers, {label}", times["numbers"], "bare", bare["numbers"])
        for name in ("criteria", "vif"):
            large = _clicks(lab, _cell(name, f'"WP ~ .", {MILLION}'))["picture"]
            small = ours[f"`{name}` on baseball"]["picture"]
            yield Row(f"Click to picture, `{name}` on 1,000,000 rows", large, "1,232 rows", small)
        first, peer = (_first_picture(lab, cell) for cell in (_cell("criteria", ""), RECIPE))
        yield Row("Fresh kernel to first explorer", first, "the recipe", peer)


def _cell(name: str, arguments: str) -> str:
    return f"import teachsel as ts\nts.explore.{name}({arguments})"


def _clicks(
    lab, cell: str, button: str | None = None, count: int = CLICKS, picture: bool = True
) -> dict[str, float]:
    page = lab.open([cell])
    times = []
    for click in range(1, count + 1):
        page.wait_for_timeout(400)
        along = JUMPS[click - 1] / 8 if button == "jump" else None
        times.append(_control(page, button, click).evaluate(_CLICK, [picture, along]))
    lab.close(page)
    times = [each for each in times if each]
    return {what: statistics.median(each[what] for each in times) for what in times[-1]}


def _control(page: Page, button: str | None, click: int) -> Locator:
    area = page.locator(".jp-OutputArea")
    if button == "step":
        return area.get_by_role("slider")
    if button == "jump":
        return area.locator(".noUi-base")
    if button:
        return area.get_by_role("button", name=button)
    boxes = area.get_by_role("checkbox")
    # A Gray code: every click leads to a set of terms that has not been seen before.
    return boxes.nth(((click & -click).bit_length() - 1) % boxes.count())


def _first_picture(lab, cell: str) -> float:
    times = []
    for _ in range(5):
        page = lab.open([cell], run=False)
        page.wait_for_timeout(2000)
        start = time.perf_counter()
        page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
        page.wait_for_function("document.querySelector('.jupyter-widgets img')?.naturalWidth")
        times.append(time.perf_counter() - start)
        lab.close(page)
    return statistics.median(times)
