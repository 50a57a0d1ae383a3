"""Awkward names and columns, as a model meets them."""

import html

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from tables import MIXED, SIX, refused

import teachsel as ts

NAMES = [
    *["floor area", "class", "a-b", "C", "win %", "2B", "größe", 0, 1, "<b>x</b>", "$a_$", "_x"],
    *["a:b", "log(x)", "a`b\\", "a ~ b", ".", "_c0_", "Intercept", "it's", "T", "{x}"],
]
PLAIN = ts.fit("y ~ .", MIXED)


@pytest.mark.parametrize("name", NAMES)
def test_names_are_labels(name):
    data = MIXED.rename(columns={"z": name})
    model = ts.fit("y ~ .", data)
    assert model.terms == ("x", str(name), "g", "k") and model.coefficients.index.is_unique
    for again in (model, ts.fit(model.formula, data), model.drop(name).add(name)):
        assert again.mspe(data) == approx(PLAIN.sse / 30)
    assert ts.best_subsets("y ~ .", data, keep=name).model(1).terms == (str(name),)
    code = ts.fit("y ~ .", data[["y", name]]).formula.removeprefix("y ~ ")
    crossed = ts.fit(f"{code} ~ x", data), ts.fit(f"y ~ g * {code} + exp({code})", data)
    expected = ts.fit("z ~ x", MIXED), ts.fit("y ~ g * z + exp(z)", MIXED)
    assert [each.sse for each in crossed] == approx([each.sse for each in expected])


def test_html_shows_names_as_typed():
    tag = "<b>x</b>"
    data = MIXED.assign(g=MIXED["g"] + tag, z=MIXED["z"].mask(MIXED.index == 0))
    data = data.rename(columns={"z": tag, "y": f"y{tag}"})
    formula = f"`y{tag}` ~ ."
    model = ts.fit(formula, data)
    results = [
        model,
        ts.f_test(model.drop(tag), model),
        ts.inflation(model),
        ts.stepwise(formula, data),
        ts.best_subsets(formula, data),
        ts.cross_validate(f"`y{tag}` ~ x", data, folds="g"),
        ts.cross_validate(formula, data, folds=3, select=ts.fit),
        ts.compare_cv([formula], data),
        ts.cv_by_size(formula, data, folds=3),
        ts.simulate.stability(formula, data, repeats=3),
    ]
    for result in results:
        page = result._repr_html_()
        assert tag in repr(result) and html.escape(tag) in page and tag not in page


def test_an_id_is_left_out_unless_it_is_named():
    data = MIXED.assign(id=[f"s{row % 27}" for row in range(30)])
    model = ts.fit("y ~ .", data)
    assert model.terms == PLAIN.terms and "id is left out" in repr(model)
    assert ts.fit("y ~ . - id", data).terms == PLAIN.terms
    for named in (model.add("id"), ts.fit("y ~ . + id", data)):
        assert "id" in named.terms and "left out" not in repr(named)


@pytest.mark.parametrize(
    ("x", "unit"),
    [
        (SIX["x"].astype("Int64"), 1),
        (SIX["x"].astype("float32"), 1),
        (SIX["x"].astype("string"), 1),
        (SIX["x"].astype(object), 1),
        ([f"${x}" for x in SIX["x"]], 1),
        ([f"{x}%" for x in SIX["x"]], 0.01),
        ([f"{x},000.0" for x in SIX["x"]], 1000),
    ],
)
def test_numbers_in_other_forms(x, unit):
    data = SIX.assign(x=x)
    model = ts.fit("y ~ .", data)
    assert model.coefficients.loc["x", "estimate"] * unit == approx(31 / 35)
    assert model.predict(data[4:5]).tolist() == approx([model.fitted[4]])


@pytest.mark.parametrize("cells", [["0,5", "1.234", "7"], ["0.5", "1,234", "7"]])
def test_new_rows_keep_the_decimal_mark_of_the_fitted_ones(cells):
    data = SIX.assign(x=cells * 2)
    truth = ts.fit("y ~ x", SIX.assign(x=[0.5, 1234, 7] * 2))
    assert ts.fit("y ~ x", data).predict(data[1:2]).tolist() == approx([truth.fitted[1]])


def test_small_integers_do_not_overflow():
    data = SIX.assign(x=(SIX["x"] * 20).astype("int8"))
    assert ts.fit("y ~ I(x * x)", data).r2 == approx(ts.fit("y ~ I(x**2)", SIX).r2)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([False, True] * 3),
        pd.Series([False, True] * 3, dtype="boolean"),
        pd.Series(["Brick", "None"] * 3),
        pd.Series(["Brick", "None"] * 3, dtype="string"),
        pd.Categorical(["low", "high"] * 3, categories=["unused", "low", "high"]),
        pd.Categorical([10, 20] * 3),
    ],
)
def test_two_groups_in_any_form(column):
    data = SIX.assign(x=column)
    model = ts.fit("y ~ .", data)
    assert model.coefficients["estimate"].tolist() == approx([7 / 3, 7 / 3])
    assert model.predict(data[1:2]).tolist() == approx([14 / 3])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SIX.rename(columns={"x": "X"}), "no column 'x'. Did you mean 'X'"),
        (SIX[["x", "x", "y"]], "2 columns are called 'x'"),
        (SIX.set_index("x"), r"labels the rows.*reset_index\('x'\)"),
        (SIX.assign(x=[1, 2, "?", 4, 5, 6]), r"'x' has '\?' in row 2"),
        (SIX.assign(x=[1, 2, 3, "n/a", 5, 6]), "'x' has 'n/a' in row 3"),
        (SIX.assign(x=["1,234", 2, 3, 4, 5, 6]), "'x' has '1,234' in row 0"),
        (SIX.assign(x=[1, np.inf, 3, 4, 5, 6]), "'x' has 'inf' in row 1"),
        (SIX.assign(x=pd.date_range("2020-01-01", periods=6)), "can't use dates"),
        (SIX.assign(x=None), "'x' is empty"),
        (
            SIX.assign(x=SIX["x"][:3], y=SIX["y"][3:]),
            r"No row is complete.*y \(3 rows\) and x \(3 rows\)",
        ),
        (SIX.assign(y=list("ababab")), "response y holds text"),
        (SIX.assign(y=0.1), "response y is constant"),
        (SIX.assign(y=SIX["y"] * 1e200), "Change its units"),
        (SIX.assign(y=SIX["y"] * 1e-200), "Change its units"),
        (SIX.assign(x=SIX["x"] * -1e307), "x has values like 6e"),
        (SIX[:1], "add rows"),
        (SIX[:0], "table is empty"),
    ],
)
def test_a_bad_table_is_explained(data, message):
    for function in (ts.fit, ts.stepwise, ts.best_subsets, ts.cross_validate, ts.cv_by_size):
        with refused(message):
            function("y ~ x", data)


def test_a_spreadsheet_export_gives_the_clean_result(tmp_path):
    text = "My survey\r\n\r\n" + MIXED.to_csv(sep=";", decimal=",", lineterminator="\r\n")
    (path := tmp_path / "survey.csv").write_bytes(text.encode("utf-16"))
    pd.testing.assert_frame_equal(ts.fit("y ~ .", ts.read(path)).coefficients, PLAIN.coefficients)
