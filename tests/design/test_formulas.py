"""What students type: each formula means what it seems to, or is refused with the reason."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from tables import MIXED, refused

import teachsel as ts
from teachsel.design.design import Design
from teachsel.design.parse import parse

x, z, g = MIXED["x"], MIXED["z"], MIXED["g"]


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("y ~ . - x", "z g k"),
        ("y ∼ . − x", "z g k"),
        ("y ~ + x + x", "x"),
        ("y ~ x +\n z", "x z"),
        ("y ~ 1", ""),
        ("log(y) ~ .", "x z g k"),
        ("y ~ x * g - x:g", "x g"),
        ("y ~ x + z - z", "x"),
        ("y ~ g / x", "g g:x"),
        ("y ~ (x + z)^2", "x z x:z"),
        ("y ~ .^2 - k - x:k - z:k - g:k", "x z g x:z x:g z:g"),
        ("y ~ . * g - k - k:g", "x z g x:g z:g"),
        ("y ~ Q('x')", "x"),
    ],
)
def test_terms(formula, terms):
    assert ts.fit(formula, MIXED).terms == tuple(terms.split())


@pytest.mark.parametrize(
    ("term", "column"),
    [
        ("I(x^2)", x**2),
        ("{x + z}", x + z),
        ("I(-x / z)", -x / z),
        ("log(x)", np.log(x)),
        ("log(x, base=2)", np.log2(x)),
        ("np.log1p(x)", np.log1p(x)),
        ("sin(np.pi * x)", np.sin(np.pi * x)),
        ("np.maximum(z, 0)", z.clip(lower=0)),
        ("ifelse(z > 0, x, 0)", x * (z > 0)),
        ("I(g == 'b')", g == "b"),
        ("I((x > 2) + (z > 0))", 1 * (x > 2) + 1 * (z > 0)),
        ("I((x > 2) & (z > 0))", (x > 2) & (z > 0)),
        ("I(x > 2 or not z > 0)", (x > 2) | (z <= 0)),
        ("np.where(z > 0, 'up', 'down')", z > 0),
        ("center(x)", x - x.mean()),
        ("I((x - mean(x)) * (x - mean(x)))", (x - x.mean()) ** 2),
        ("I(scale(x)**2)", ((x - x.mean()) / x.std()) ** 2),
        ("round(100 * x, -1)", (100 * x).round(-1)),
        ("isin(g, ['a', '~'])", g == "a"),
        ("I((x - np.mean(x))**2)", (x - x.mean()) ** 2),
        ("I((x - mean(x)) / sd(x))", (x - x.mean()) / x.std()),
        ("I(x > np.median(x))", x > x.median()),
        ("C(g, Treatment('b'))", g.replace("b", "B")),
        ('relevel(g, ref="b")', g.replace("b", "B")),
    ],
)
def test_an_expression_is_worked_out_alike_for_fitted_and_new_rows(term, column):
    model, truth = ts.fit(f"y ~ {term}", MIXED), ts.fit("y ~ made", MIXED.assign(made=column))
    assert model.coefficients.values == approx(truth.coefficients.values)
    assert model.predict(MIXED[:1]).tolist() == approx([truth.fitted[0]])
    assert model.add("k").drop(term).terms == ("k",)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        *[(f"y ~ {term}", r"power inside I\(\)") for term in ("x^2", "(x)^2", "x * x", "log(x)^2")],
        ("y ~ (x - mean(x))^2", r"power inside I\(\)"),
        ("y ~ x / z", r"ratio inside I\(\)"),
        ("y ~ x - z", r"I\(a - b\)"),
        *[(f"{left} ~ z", "needs one response") for left in ("y - x", "y + x", "-y", ".")],
        *[(formula, "one ~") for formula in ("y = x", "~ x", "y ~", "y ~ x ~ z", "")],
        *[(f"y ~ {right}", "Can't read") for right in ("x, z", "x z", "x +", "(x", "x)", "x > 2")],
        *[(f"y ~ {right}", "no intercept") for right in ("x - 1", "0 + x")],
        *[(formula, "Can't") for formula in ("() ~ x", "y ~ ([)", "'a'y ~ x")],
        ("y ~ x + y", "both response and predictor"),
        ("y ~ log(z)", "not a finite number in row 0, where z is -0.47"),
        ("y ~ log(g)", "needs numbers"),
        ("y ~ sqrt(x, z)", "how many inputs"),
        ("y ~ ns(x, 3)", r"no function ns\(\)"),
        ("y ~ np.cumsum(x)", "Make it a column"),
        ("y ~ I(x - x.mean())", "Make it a column"),
        ("y ~ I(x - x[0])", "Make it a column"),
        ("y ~ mean(x)", "a number for each row"),
        ("y ~ I(x > 2 & z > 0)", "brackets around each comparison"),
        ("y ~ I(x > 2 & k)", "brackets around each comparison"),
        ("y ~ poly(k, 4)", "at most 3"),
        ("y ~ poly(x, 0)", "at most 29"),
        ("y ~ C(g, Treatment('q'))", "no level 'q'"),
        ("y ~ data$x", "no column 'data'"),
        ("y ~ (x + 1)^2", r"power inside I\(\)"),
        ("y ~ . - log(x)", "removes a term that isn't there"),
        ("y ~ x:y", "both response and predictor"),
        ("y ~ log(.)", "can't take the dot"),
        ("y ~ x %in% g", "write g / x"),
        ("y ~ C(k):x + g:x", "Add the term x"),
        ("y ~ g:C(k) + g:I(z > 0)", "Add the term g"),
        ("y ~ exp(200 * x):exp(201 * x)", "Change its units"),
        ("y ~ .^12", "too many interactions"),
        ("y ~ I(9**9**9 * x)", "not a finite number"),
        *[(f"y ~ {term}", "how many inputs") for term in ("min(x, 2)", "C(poly(x, 2))")],
        *[(f"y ~ {term}", "Make it a column") for term in ("print(x)", "I(lambda: x)")],
    ],
)
def test_mistakes(formula, message):
    with refused(message):
        ts.fit(formula, MIXED)


@pytest.mark.parametrize("name", ["floor area", "a-b", "win %", "size (cm)"])
def test_an_awkward_name_needs_backticks(name):
    with refused("Put backticks around"):
        ts.fit(f"y ~ {name}", MIXED.rename(columns={"x": name}))


def test_a_ratio_of_numbers_held_as_text_is_not_taken_for_nesting():
    with refused(r"ratio inside I\(\)"):
        ts.fit("y ~ x / z", MIXED.assign(x=[f"${value}" for value in x]))


def test_a_long_sum_is_not_too_deep():
    wide = pd.DataFrame(np.random.RandomState(0).rand(5, 1000)).add_prefix("x")
    assert len(parse("log(x0) ~ " + " + ".join(wide.columns[1:]), wide).terms) == 999


def test_the_dot_skips_excluded_columns_unless_they_are_named():
    assert Design("y ~ .", MIXED, exclude="k").engine.names == ["x", "z", "g"]
    assert Design("y ~ . - k", MIXED, exclude="k").engine.names == ["x", "z", "g"]
    assert "k" in Design("y ~ . + k", MIXED, exclude=["k"]).engine.names


@pytest.mark.parametrize(
    "right",
    [
        *["x * g", "log(x)", "C(k)", "poly(x, 2)", "scale(x)", "bs(x, df=5)", "center(x):z"],
        *["I(x > median(x))", "I(center(x)**2)", "poly(log(x - min(x) + 1), 2)"],
    ],
)
def test_a_design_learns_from_rows_when_other_rows_would_change_the_fit(right):
    formula = f"y ~ {right}"
    whole = Design(formula, MIXED)
    rows = np.flatnonzero((x > x.min() + 0.3).to_numpy())
    reused = whole.engine.on_rows(rows).full.sse
    rebuilt = Design(formula, MIXED.iloc[rows]).engine.full.sse
    assert whole.learns_from_rows == (reused != approx(rebuilt))


def test_a_model_survives_pickling():
    model = ts.fit("log(y) ~ bs(x, df=4) + C(k) * z + I(z > mean(z))", MIXED)
    assert pickle.loads(pickle.dumps(model)).mspe(MIXED[:3]) == model.mspe(MIXED[:3])
