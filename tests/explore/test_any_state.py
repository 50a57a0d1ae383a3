"""Whatever state the controls reach, the display equals the plain function's result."""

import io
from html import escape

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import teachsel as ts
from teachsel import digits
from teachsel.plots.style import RC

ON_DATA = ["criteria", "stepwise", "subsets", "folds", "vif"]
ODD = ["floor area", "class", "a-b", "C", "win %", "2B", "größe", "<b>x</b>", "$a_$", "_x", 0, 1]


def normal(n, columns, seed=0):
    generator = np.random.default_rng(seed)
    data = pd.DataFrame(generator.normal(size=(n, len(columns))), columns=columns)
    return data.assign(y=data.iloc[:, 0] + generator.normal(size=n))


def xs(count):
    return [f"x{j}" for j in range(count)]


def messy():
    data = normal(60, xs(3))
    data.loc[3, "x1"] = np.nan
    extra = {"g": list("abc") * 20, "flag": data.x2 > 0, "name": [f"row {i}" for i in range(60)]}
    return data.assign(**extra, twice=data.x0, constant=1.0).set_axis([1, 2] * 30)


S = pd.DataFrame({"x": range(1, 7), "y": [1, 3, 2, 5, 4, 6]})
CASES = {
    "baseball": ("WP ~ .", ts.load("baseball")),
    "teams": ("W ~ .", ts.load("teams")),
    "cement": ("y ~ .", ts.load("cement")),
    "one predictor": ("y ~ x", S),
    "100 predictors": ("y ~ .", normal(150, xs(100))),
    "more predictors than rows": ("y ~ .", normal(8, xs(11))),
    "odd names": ("y ~ .", normal(40, ODD)),
    "long names": ("y ~ .", normal(30, ["a very long name " * 9 + end for end in "abc"])),
    "messy": ("y ~ .", messy()),
    "interactions": ("y ~ x0 * g + log(x2**2) + poly(x1, 2)", messy().dropna()),
    "exact": ("y ~ .", normal(20, xs(4)).eval("y = x0 + x1")),
    "quintic": ("y ~ x + I(x**2) + I(x**3) + I(x**4) + I(x**5)", S),
    "lone row": ("y ~ .", S.assign(last=[0, 0, 0, 0, 0, 1])),
    "extreme units": ("y ~ .", normal(30, xs(3)) * [1e-9, 1e9, 1, 1e-9] + [0, 0, 1e9, 0]),
    "only a constant": ("y ~ c", S.assign(c=2)),
}


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def page(explorer):
    return "".join(w.value for w in descendants(explorer.widget) if isinstance(w, widgets.HTML))


def use_a_control(explorer, generator):
    kinds = (widgets.Button, widgets.Checkbox, widgets.Dropdown, widgets.SelectionSlider)
    live = [w for w in descendants(explorer.widget) if isinstance(w, kinds) and not w.disabled]
    boxes = [w for w in live if isinstance(w, widgets.Checkbox)]
    pool = boxes if boxes and generator.random() < 0.3 else [w for w in live if w not in boxes]
    control = pool[generator.integers(len(pool))]
    if isinstance(control, widgets.Button):
        control.click()
    elif isinstance(control, widgets.Checkbox):
        control.value = not control.value
    else:
        control.index = int(generator.integers(len(control.options)))


def check(explorer, data):
    assert escape(explorer.sentence) in page(explorer)
    if explorer.error:
        assert isinstance(explorer.error, ts.InputError), explorer.sentence
        assert explorer.result is None and 'class="ts-tiles"' not in page(explorer)
        return
    assert "<b>x</b>" not in page(explorer)
    ours, plain = explorer.result, eval(explorer.code, {"ts": ts, "data": data})
    if isinstance(ours, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, plain, rtol=1e-5)
    elif hasattr(ours, "coefficients"):
        assert ours.terms == plain.terms and ours.n == plain.n
        for name in ("r2", "adj_r2", "aic", "bic"):
            assert getattr(ours, name) == pytest.approx(getattr(plain, name), nan_ok=True, abs=1e-6)
            assert f">{digits.score(name, getattr(ours, name))}<" in page(explorer)
    elif hasattr(ours, "predictions"):
        assert ours.mspe == pytest.approx(plain.mspe)
        assert f">{digits.number(ours.mspe)}<" in page(explorer)
    else:
        assert repr(ours) == repr(plain)


def check_picture(explorer):
    """What was sent to the browser is what a full redraw of the figure gives."""
    (image,) = (w for w in descendants(explorer.widget) if isinstance(w, widgets.Image))
    sent = np.asarray(Image.open(io.BytesIO(image.value)), dtype=int)
    with rc_context(RC):
        (canvas := FigureCanvasAgg(explorer.figure)).draw()
    # Quick marks go over the staged ones, whatever their z-order, so a few pixels may differ.
    assert (abs(sent - np.asarray(canvas.buffer_rgba())).max(axis=2) > 40).mean() < 0.005
    assert explorer.figure.alt


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("name", ON_DATA)
def test_random_clicks(name, case):
    formula, data = CASES[case]
    before, generator = data.copy(), np.random.default_rng(len(name + case))
    explorer = getattr(ts.explore, name)(formula, data)
    check(explorer, data)
    for _ in range(8):
        use_a_control(explorer, generator)
        check(explorer, data)
    if "terms" in explorer.controls:
        for terms in ((), ts.fit(formula, data).terms):
            check(explorer.set(terms=terms), data)
    check_picture(explorer)
    pd.testing.assert_frame_equal(data, before)
    explorer.close()


@pytest.mark.parametrize("case", ["messy", "odd names", "exact", "more predictors than rows"])
def test_stability_on_awkward_data(case):
    formula, data = CASES[case]
    explorer = ts.explore.stability(formula, data, repeats=5)
    check(explorer, data)
    check(explorer.set(direction="forward", by="p"), data)
    assert not explorer.error


@pytest.mark.parametrize("name", ["noise", "truth", "collinearity", "freedman", "leakage"])
def test_experiments_at_the_ends_of_their_sliders(name):
    explorer = getattr(ts.explore, name)()
    check(explorer, None)
    for end in (0, -1):
        values = {key: control.options[end][1] for key, control in explorer.controls.items()}
        values["n"] = explorer.controls["n"].options[0][1]
        assert not explorer.set(**values).error
    check_picture(explorer)


@pytest.mark.parametrize("name", [*ON_DATA, "stability"])
@pytest.mark.parametrize(
    ("formula", "data", "words"),
    [
        ("y ~ xx", S, "Did you mean 'x'"),
        ("y ~ x - 1", S, "intercept"),
        ("y ~ x", S.assign(y=1), "constant"),
        ("y ~ x", S.assign(y=list("abcabc")), "text"),
        ("y ~ x", S[:0], "no rows|empty"),
        ("y ~ x", S.assign(x=[1, 2, np.inf, 4, 5, 6]), "inf"),
        ("y ~ .", S[["x", "x", "y"]], "'x'"),
        ("y ~ 1", S, "no terms"),
        (None, S, "Give a formula"),
    ],
)
def test_bad_input_is_refused_in_words(name, formula, data, words):
    with pytest.raises(ts.InputError, match=words):
        getattr(ts.explore, name)(formula, data)
