"""`missing=` and `names=`, and the messages that offer them."""

import re

import numpy as np
import pandas as pd
import pytest

import teachsel as ts


def offered(option, message):
    """The value that a message suggests for an option."""
    return eval(re.search(rf"{option}=(\[.*?\])", str(message))[1])


@pytest.mark.parametrize(
    ("levels", "mark"),
    [("NY CA TX", "NA"), ("A+ B- O+", "NA"), ("red blue red", "#NULL!"), ("red blue red", ".")],
)
def test_a_mark_in_a_text_column_is_missing_unless_the_user_says_not(levels, mark, saved):
    path = saved("g,y\n" + "".join(f"{g},{y}\n" for y, g in enumerate([mark, *levels.split()])))
    assert ts.read(path).g.isna().tolist() == [True, False, False, False]
    assert ts.read(path, missing=[""]).g[0] == mark


def test_na_beside_two_letter_codes_is_said(saved, capsys):
    ts.read(saved("region,y\nEU,1\nNA,2\nAS,4\n"))
    assert 'missing=[""]' in capsys.readouterr().out


@pytest.mark.parametrize("mark", ["?", "*", ".", "-", "-999"])
def test_a_likely_mark_is_named_with_its_line_and_the_advice_works(mark, saved, capsys):
    path = saved(f'Title\n\nx,g,y\n1,"a\nb",1\n\n2,NA,3\n{mark},c,2\n4,c,5\n5,c,4\n7,c,9\n')
    table = ts.read(path)
    assert f"'{mark}' in line 8" in capsys.readouterr().out
    assert ts.fit("y ~ g", table).n == 5
    with pytest.raises(ts.InputError, match=r"'x' has .* line 8 of the file") as error:
        ts.fit("y ~ x", table[table.y > 1])
    mended = ts.read(path, missing=offered("missing", error.value))
    np.testing.assert_array_equal(mended.x, [1, 2, np.nan, 4, 5, 7])
    assert mended.g.isna().sum() == 1


@pytest.mark.parametrize("missing", [[-999], ["-999"], -999, (-999.0,), {-999}])
def test_a_number_as_a_mark(missing, saved, workbook):
    paths = [
        saved("x;y\n1,5;1\n-999,0;2\n-999;3\n"),
        workbook(data=[["x", "y"], [1.5, 1], [-999, 2], ["-999", 3]]),
    ]
    for path in paths:
        np.testing.assert_array_equal(ts.read(path, missing=missing).x, [1.5, np.nan, np.nan])


def test_missing_replaces_the_usual_marks(saved):
    table = ts.read(saved("g,y\nNA,1\n?,2\n,3\nb,4\n"), missing=["?"])
    assert table.g.fillna("gone").tolist() == ["NA", "gone", "gone", "b"]


@pytest.mark.parametrize(
    "text",
    [
        "1,5,2\n2,3,4\n3,2,9\n",
        "1,?,2\n2,3,4\n3,2,9\n",
        "1,,2\n2,3,4\n3,2,9\n",
        "Ann,NA,NA\nBo,3,4\nCy,2,9\n",
        "Ann 1 2\nBo 3 4\nCy 2 9\n",
        "  1.5   5\t2\n 12.5   3\t4\n  3.0  12\t9\n",
    ],
)
def test_a_file_without_names_is_offered_names_and_keeps_its_first_row(text, saved):
    with pytest.raises(ts.InputError, match="no column names") as error:
        ts.read(saved(text))
    assert "header=" not in str(error.value)
    assert ts.read(saved(text), names=offered("names", error.value)).shape == (3, 3)


def test_names_replace_the_file_s_own_and_that_is_said(saved, capsys):
    table = ts.read(saved("x,y\n1,2\n3,5\n"), names=["a", "b"])
    assert table.to_dict("list") == {"a": [1, 3], "b": [2, 5]}
    assert "Left out line 1 ('x')" in capsys.readouterr().out


def test_a_first_row_that_could_be_names_or_data(saved, capsys):
    path = saved("0,1\n1,3\n2,2\n")
    assert len(ts.read(path)) == 2
    assert "names=" in capsys.readouterr().out
    assert len(ts.read(path, names=["x", "y"])) == 3


def test_names_in_a_workbook_with_a_margin(workbook):
    table = ts.read(workbook(data=[[], [None, 1, 2], [None, 3, 5]]), names=["a", "b"])
    pd.testing.assert_frame_equal(table, pd.DataFrame({"a": [1, 3], "b": [2, 5]}))


def test_row_labels_that_could_be_a_decimal_comma_are_asked_about(saved):
    path = saved("name,y\nAnn,1,5\nBo,2,5\n")
    with pytest.raises(ts.InputError, match="decimal comma") as error:
        ts.read(path)
    assert ts.read(path, names=offered("names", error.value)).index.tolist() == ["Ann", "Bo"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": ["a"]}, "1 names, but the file has 2 columns"),
        ({"names": ["a", "b", "c"]}, "3 names, but the file has 2 columns"),
        ({"names": "ab"}, "names is a list"),
        ({"names": ["a", "a"]}, "2 columns are called 'a'"),
        ({"missing": {"x": "?"}}, "missing is a list"),
        ({"separator": "::"}, "one character"),
        ({"separator": 5}, "one character"),
        ({"all_rows": "yes"}, "True or False"),
        ({"encoding": "klingon"}, "no encoding 'klingon'"),
        ({"sheet": "Sheet1"}, "sheet= has no meaning"),
    ],
)
def test_mistaken_options(options, message, saved):
    with pytest.raises(ts.InputError, match=message):
        ts.read(saved("1,2\n3,5\n"), **options)


def test_a_second_spelling_is_named_with_its_line(saved):
    table = ts.read(saved("Houses\nwall,y\nBrick,1\nWood,2\nbrick,4\nBrick,3\n"))
    with pytest.raises(ts.InputError, match=r"'brick' .* line 5 of the file"):
        ts.fit("y ~ wall", table)
