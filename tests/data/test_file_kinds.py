"""Columns between spaces, sheets, compressed files, other programs' formats and downloads."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import teachsel as ts
from teachsel.data.text import decode

TABLE = pd.DataFrame({"city": ["New York", "Rome", "Oslo"], "x": [1.5, 12, 3], "y": [2, 7, 40]})
ROWS = [list(TABLE), *TABLE.to_numpy().tolist()]


@pytest.mark.parametrize(
    "text",
    [
        'city x y\n"New York" 1.5 2\nRome 12 7\nOslo 3 40\n',
        'city\tx  y\n"New York"\t\t1.5 2 \n  Rome 12\t7\nOslo\t3   40\t\n',
        "city x\ty\n'New York' 1.5\t2\nRome 12\t7\nOslo 3\t40\n",
        'city          x   y\n"New York"  1,5   2\nRome         12   7\nOslo          3  40\n',
        'city x y\n"New York" 1.5 2\nRome 12 7\nOslo 3 40\n\nSource: a survey of 3 cities\n',
    ],
)
@pytest.mark.parametrize("name", ["data.txt", "data.csv"])
def test_spaces_and_tabs_as_in_read_table(text, name, saved):
    pd.testing.assert_frame_equal(ts.read(saved(text, name=name)), TABLE)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a   b   c\n1   2   3\n    5   6\n7   8   9\n", 3),
        ("a   b   c\n1   2   3\n4       6\n7   8   9\n", 3),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", 3),
        ("city      x  y\nRome      1  2\nNew York  3  4\nOslo      5  9\n", 3),
        ("floor area  price\n        50    100\n        70    130\n", 2),
        ("name x y\nAnn Lee 1 2\nBo Li 3 4\n", 2),
    ],
)
def test_a_column_is_never_shifted(text, line, saved):
    with pytest.raises(ts.InputError, match=f"[Ll]ine {line}"):
        ts.read(saved(text, name="data.txt"))


@pytest.mark.parametrize("text", ["a   b   c\n1   2   3\n4   5\n", "a b c\n1 2 3\n4 5 \n"])
def test_a_last_cell_that_is_plainly_empty(text, saved):
    np.testing.assert_array_equal(ts.read(saved(text, name="t.txt")), [[1, 2, 3], [4, 5, np.nan]])


@pytest.mark.parametrize("labels", [["Fiat", "Volvo"], [1, 2]])
@pytest.mark.parametrize("y", [2, 2.5])
def test_write_table_with_commas_and_no_quotes(labels, y, saved):
    table = ts.read(saved(f"x,y\n{labels[0]},1,{y}\n{labels[1]},3,4\n"))
    pd.testing.assert_frame_equal(table, pd.DataFrame({"x": [1, 3], "y": [y, 4]}, index=labels))


def test_a_quotation_mark_does_not_swallow_rows(saved):
    with pytest.raises(ts.InputError, match="quotation mark in line 3"):
        ts.read(saved('name,y\nAnn,1\n"Bo,2\nCy,3\n"Di,4\nEd,5\n'))


def test_a_cell_too_many_far_from_both_ends(saved):
    with pytest.raises(ts.InputError, match="Line 303 has more cells"):
        ts.read(saved('"Two\nlines"\nx,y\n' + "1,2\n" * 299 + "3,4,5\n" + "1,2\n" * 900))


def test_a_named_separator(saved, capsys):
    ts.read(saved("x:y\n1:2\n3:5\n"))
    assert "only one column. If it should have more, use separator=" in capsys.readouterr().out
    assert ts.read(saved("x:y\n1:2\n3:5\n"), separator=":").y.tolist() == [2, 5]


@pytest.mark.parametrize("text", ["größe", "5 €", "it’s ½", "±5 °C"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_decode(text, encoding):
    assert decode(f"id;{text}\r\n1;2".encode(encoding)) == f"id;{text}\r\n1;2"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["size", "výška", "рост", "身長"])
def test_utf16_without_a_byte_order_mark(name, encoding, saved, capsys):
    assert list(ts.read(saved(f"{name},y\n1,2\n3,5\n", encoding))) == [name, "y"]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("word", "encoding"), [("Dobře", "cp1250"), ("рост", "cp1251"), ("身長、", "shift_jis")]
)
def test_an_assumed_encoding_is_said_and_can_be_overruled(word, encoding, saved, capsys):
    path = saved(f"g,y\n{word},2\nb,5\n", encoding)
    table = ts.read(path)
    assert table.y.tolist() == [2, 5]
    assert f"If {table.g[0]!r} has wrong letters, name the encoding" in capsys.readouterr().out
    assert ts.read(path, encoding=encoding).g[0] == word
    assert capsys.readouterr().out == ""


def test_the_sheet_that_was_read_is_named(workbook, capsys):
    codebook = [["Variable", "Description"], ["x", "Size"], ["y", "Price"]]
    path = workbook(codebook=codebook, spring=ROWS, autumn=ROWS[:3])
    pd.testing.assert_frame_equal(ts.read(path), TABLE)
    assert "Read the sheet 'spring', not 'codebook' and 'autumn'" in capsys.readouterr().out
    assert len(ts.read(path, sheet="autumn")) == 2
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("option", [{"encoding": "cp1250"}, {"separator": ";"}])
def test_text_options_are_refused_for_a_workbook(option, workbook):
    with pytest.raises(ts.InputError, match="no meaning"):
        ts.read(workbook(data=ROWS), **option)


def test_a_codebook_with_numbers_is_named_too(workbook, capsys):
    ts.read(workbook(codebook=[["Variable", "Lowest"], ["x", 1.5], ["y", 2]], data=ROWS))
    assert "sheet 'codebook', not 'data'. To choose, use sheet=" in capsys.readouterr().out


@pytest.mark.parametrize("suffix", ["xls", "xlsb"])
def test_other_workbooks(suffix):
    pd.testing.assert_frame_equal(ts.read(Path(__file__).with_name(f"cities.{suffix}")), TABLE)


def test_gzip(tmp_path):
    path = tmp_path / "data.csv.gz"
    TABLE.to_csv(path, index=False, sep=";", decimal=",")
    pd.testing.assert_frame_equal(ts.read(path), TABLE)
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(ts.InputError, match=r"Can't open.*ended before"):
        ts.read(path)


def test_stata(tmp_path):
    TABLE.to_stata(tmp_path / "data.dta", write_index=False)
    pd.testing.assert_frame_equal(ts.read(tmp_path / "data.dta"), TABLE, check_dtype=False)
    with pytest.raises(ts.InputError, match="missing= has no meaning"):
        ts.read(tmp_path / "data.dta", missing=["?"])


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.sav", "SPSS"),
        ("a.rds", "R data"),
        ("a.dta", "Stata"),
        ("a.sas7bdat", "SAS.*read_sas"),
        ("a.parquet", "Parquet.*read_parquet"),
        ("a.ods", "OpenDocument"),
        ("a.csv.zip", "Unpack it"),
        ("a.bin", "not look like text"),
    ],
)
def test_other_formats_are_named(name, kind, saved):
    with pytest.raises(ts.InputError, match=kind):
        ts.read(saved("\x02\x00\x03 not a table", name=name))


def test_a_web_address(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    TABLE.to_csv(tmp_path / "my data.csv", index=False)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        try:
            for name in ["my%20data.csv?raw=1", "my data.csv"]:
                pd.testing.assert_frame_equal(ts.read(f"{site}/{name}"), TABLE)
            with pytest.raises(ts.InputError, match="Can't download"):
                ts.read(f"{site}/other.csv")
            with pytest.raises(ts.InputError, match="web page"):
                ts.read(f"{site}/")
        finally:
            server.shutdown()
