"""Whatever state the controls reach, the display equals the plain function's result."""

import re
from base64 import b64decode
from html import escape
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from clicking import page, use_a_control
from drawings import cut_text, drawing
from pictures import grey, has_ink_on_its_edge

import teachsel as ts
from teachsel import digits
from teachsel.explore.criteria import CriteriaExplorer
from teachsel.linear.model import Model

ON_DATA = ["criteria", "stepwise", "subsets", "folds", "vif", "diagnostics", "shrinkage"]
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
    "salaries": ("log(salary) ~ .", ts.load("salaries")),
    "penguins": ("body_mass_g ~ .", ts.load("penguins")),
    "auto": ("mpg ~ .", ts.load("auto")),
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


def check(explorer, data):
    assert escape(explorer.sentence) in page(explorer)
    if explorer.error:
        assert isinstance(explorer.error, ts.InputError), explorer.sentence
        assert explorer.result is None and 'class="ts-tiles"' not in page(explorer)
        return
    assert "<b>x</b>" not in page(explorer)
    ours, plain = (
        explorer.result,
        eval(explorer.code.replace("<your data>", "data"), {"ts": ts, "data": data}),
    )
    if isinstance(ours, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, plain, rtol=1e-5)
    elif isinstance(ours, Model):
        assert ours.terms == plain.terms and ours.n == plain.n
        for name in ("r2", "adj_r2", "aic", "bic"):
            assert getattr(ours, name) == pytest.approx(getattr(plain, name), nan_ok=True, abs=1e-6)
        if isinstance(explorer, CriteriaExplorer):
            for name in ("r2", "adj_r2", "bic"):
                assert f">{digits.score(name, getattr(ours, name))}<" in page(explorer)
    elif hasattr(ours, "predictions"):
        assert ours.mspe == pytest.approx(plain.mspe)
        assert f">{digits.number(ours.mspe)}<" in page(explorer)
    else:
        assert repr(ours) == repr(plain)


def check_picture(explorer):
    """Both halves of the live picture are whole, since a narrow page shows them apart."""
    if explorer.error:
        return
    assert cut_text(drawing(explorer)) == []
    assert not re.search('="[^"]*(nan|inf)', drawing(explorer))
    assert explorer.figure.alt


def check_still(explorer):
    with patch("teachsel.explore.screen.display") as display:
        explorer._ipython_display_()
    (still,) = display.call_args.args
    assert escape(explorer.sentence) in still["text/html"]
    assert ("image/png" in still) == (explorer.error is None)
    if not explorer.error:
        assert not has_ink_on_its_edge(grey(b64decode(still["image/png"])))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("name", ON_DATA)
def test_random_clicks(name, case):
    formula, data = CASES[case]
    before, generator = data.copy(), np.random.default_rng(len(name + case))
    explorer = getattr(ts.explore, name)(formula, data)
    check(explorer, data)
    check_picture(explorer)
    for _ in range(8):
        use_a_control(explorer, generator)
        check(explorer, data)
    if "terms" in explorer.controls:
        for terms in ((), ts.fit(formula, data).terms):
            check(explorer.set(terms=terms), data)
    check_picture(explorer)
    check_still(explorer)
    pd.testing.assert_frame_equal(data, before)
    explorer.close()


@pytest.mark.parametrize("case", ["messy", "odd names", "exact", "more predictors than rows"])
def test_stability_on_awkward_data(case):
    formula, data = CASES[case]
    explorer = ts.explore.stability(formula, data, repeats=5)
    check(explorer, data)
    check(explorer.set(direction="forward", by="p"), data)
    assert not explorer.error


@pytest.mark.parametrize("name", sorted({*ts.simulate.__all__} - {"stability"}))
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
