"""An explorer's line of Python gives its result, or has a blank that Python refuses."""

import pytest

import teachsel as ts
from teachsel.explore.source import Source, TableCode

START = """
data = ts.load("baseball")
recent = data.head(300).copy()
def explore(data):
    return ts.explore.folds("WP ~ RD", data)
"""


def run(cell):
    variables = {"ts": ts, "TableCode": TableCode}
    exec(START + cell, variables)
    return variables


@pytest.mark.parametrize(
    ("cell", "table"),
    [
        ("shown = ts.explore.folds('WP ~ RD', recent)", "recent"),
        ("shown = explore(recent)", "recent"),
        ("shown = explore(ts.load('baseball'))", 'ts.load("baseball")'),
        ("shown = explore(data); data = recent", 'ts.load("baseball")'),
        ("shown = explore(recent); recent = recent.copy()", "recent"),
    ],
)
def test_the_line_gives_the_same_result(cell, table):
    variables = run(cell)
    shown = variables["shown"].set(k=4)
    assert f", {table}, " in shown.code
    assert eval(shown.code, variables).mspe == pytest.approx(shown.result.mspe)


@pytest.mark.parametrize(
    "cell",
    [
        "shown = ts.explore.folds('WP ~ RD', data[data.Playoffs == 0])",
        "shown = explore(data.head(100))",
        "shown = explore(recent); recent = data",
        "shown = explore(recent); recent.iloc[0, 3] = 0.9",
        "shown = explore(recent); del recent",
        "shown = explore(ts.load('baseball').assign(RD=lambda d: d.RD**2))",
        "shown = explore(data.rename_axis(['team', 'year']))",
        "_ = data.head(100); shown = explore(_)",
    ],
)
def test_a_table_without_a_name_is_a_blank(cell):
    variables = run(cell)
    code = variables["shown"].set(k=4).code
    assert "<your data>" in code
    with pytest.raises(SyntaxError):
        eval(code, variables)


def test_any_table_argument_can_be_named():
    variables = run("named, unnamed = (TableCode(t, 'test data') for t in (recent, data[:5]))")
    assert variables["named"].code == "recent"
    assert variables["unnamed"].code == "<your test data>"


def test_an_explorer_chooses_its_defaults():
    source = Source(None, None, "log(salary) ~ .", "salaries")
    assert (source.design.response, source.data_code) == ("log(salary)", 'ts.load("salaries")')
