import csv
import datetime
import itertools
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from teachsel.data.columns import interpret
from teachsel.data.read import read
from teachsel.data.reading import files
from teachsel.errors import InputError

CLEAN = "größe,wall,price\n1.5,Brick,1200\n2.25,None,950\n0.125,Café,12500\n4.5,Brick,80\n"
TABLE = pd.DataFrame(
    {
        "größe": [1.5, 2.25, 0.125, 4.5],
        "wall": ["Brick", "None", "Café", "Brick"],
        "price": [1200, 950, 12500, 80],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [list(TABLE), *TABLE.to_numpy().tolist()]


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200").replace("12500", "12.500"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("12500", '"12,500"'),
    "currency": CLEAN.replace("1200", '"$1,200"').replace("950", "$950"),
    "percent": CLEAN.replace("1.5", "150%")
    .replace("2.25", "225%")
    .replace("4.5", "450%")
    .replace("0.125", "12.5%"),
    "spaces": CLEAN.replace(",", " , "),
    "title": f"House prices, autumn\n\n{CLEAN}",
    "padded title": f"Houses;;\n;;\n{GERMAN}",
    "title of two lines": f'"Houses\nsold"\n{CLEAN}',
    "export details": f"Exported,2024-01-31\nRows,4\n{CLEAN}",
    "full heading": f"Houses,sold in,autumn\n\n{CLEAN}",
    "comment": f"# Houses, flats, huts, barns\n{CLEAN}",
    "separator hint": f"sep=;\n{GERMAN}",
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n \n"),
    "blank columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "separator after data only": CLEAN.replace("0\n", "0,\n"),
    "end of a DOS file": CLEAN + "\x1a",
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_clean_table(text, saved):
    pd.testing.assert_frame_equal(read(saved(text)), TABLE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end, saved):
    pd.testing.assert_frame_equal(read(saved(GERMAN.replace("\n", line_end), encoding)), TABLE)


def test_an_accent_far_down_a_file_and_a_named_encoding(saved):
    assert read(saved("x,y\n" + "a,1\n" * 80_000 + "é,2\n", "cp1252")).x.iloc[-1] == "é"
    assert list(read(saved("рост,вес\n1,2\n", "cp1251"), encoding="cp1251")) == ["рост", "вес"]


def test_random_tables_come_back_however_pandas_saves_them(tmp_path):
    rng = np.random.default_rng(0)
    dialects = [(",", "."), (",", ","), (";", ","), (";", "."), ("\t", "."), ("\t", ",")]
    for (sep, decimal), quoting, n in itertools.product(dialects, [0, csv.QUOTE_ALL], [2, 7, 300]):
        table = pd.DataFrame(
            {
                "floor area": rng.normal(size=n).round(4),
                "kind, or; type": rng.choice(["a, b", "O'Neil", 'a 5" nail', "x;y", "1\n2"], n),
                "2B": rng.integers(-9, 9000, n),
                "<b>x</b>": np.where(
                    np.arange(n) % 5 == 4, np.nan, rng.random(n).round(2) + 1.005e-1
                ),
            }
        ).iloc[:, rng.permutation(4)]
        table.to_csv(tmp_path / "t.csv", sep=sep, decimal=decimal, quoting=quoting, index=False)
        pd.testing.assert_frame_equal(read(tmp_path / "t.csv"), table)


@pytest.mark.parametrize(
    "text",
    [
        '"","x","y"\n"Fiat",1,2.5\n"Volvo",3,NA\n',
        '"x" "y"\n"Fiat" 1 2.5\n"Volvo" 3 NA\n',
        '"x"\t"y"\n"Fiat"\t1\t2.5\n"Volvo"\t3\tNA\n',
    ],
)
def test_row_names_from_r_become_the_index(text, saved):
    expected = pd.DataFrame({"x": [1, 3], "y": [2.5, np.nan]}, index=["Fiat", "Volvo"])
    pd.testing.assert_frame_equal(read(saved(text, name="cars.txt")), expected)


@pytest.mark.parametrize(
    "names", ["0,1,2", "place,2019,2020", "C,class,win %", "$a_$,_x,a-b", "id,20,10", "#,+/-,$"]
)
def test_names_stay_as_typed(names, saved):
    assert list(read(saved(f"{names}\n1,5,3\n4,2,6\n"))) == names.split(",")


@pytest.mark.parametrize(
    "cell", ["Drama|War|Crime", "a;b", "12 3rd St", "1 2", "1;2;3;4", "gi|12|ref"]
)
def test_every_row_can_hold_another_separator(cell, saved):
    assert read(saved(f"text,y\n{cell},1\n{cell},2\n")).text.tolist() == [cell, cell]


@pytest.mark.parametrize("title", ["", "Houses\n", "Survey\nBy A, B\nMay 3, 2024\n\n"])
@pytest.mark.parametrize("separator", [";", "\t", " "])
@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_commas_in_titles_names_and_numbers_are_no_separators(title, separator, line_end, saved):
    table = pd.DataFrame({"size, m": [1.5, 2.25, 7], "k": [3, 1, 2], "j": 4, "id": list("abc")})
    text = title + table.to_csv(sep=separator, decimal=",", index=False, lineterminator="\n")
    pd.testing.assert_frame_equal(read(saved(text.replace("\n", line_end))), table)


def test_blank_lines_cost_a_long_integer_no_digit(saved):
    ids = [2**53 + 1, 2**53 + 3, 2**62 + 1]
    assert read(saved("id,y\n{},1\n\n{},2\n \n{},4\n\n".format(*ids))).id.tolist() == ids


def test_a_column_whose_type_changes_far_down(saved):
    table = read(saved("code,y\n" + "007,1\n" * 300_000 + "x7,2\n"))
    assert table.code.unique().tolist() == ["007", "x7"]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_short_rows_do_not_make_spaces_the_separator(separator, saved):
    text = "a,day,y\nq,5 Jan 2024,2\nr,6 Jan 2024\nr,6 Jan 2024,3\nt,7 Jan 2024\n"
    np.testing.assert_array_equal(
        read(saved(text.replace(",", separator))).y, [2, np.nan, 3, np.nan]
    )


def test_one_column(saved):
    assert read(saved("floor area\n1.5\n2\n"))["floor area"].tolist() == [1.5, 2]


def test_a_stray_cell_is_named_on_use_and_can_be_mended(saved):
    table = read(saved("x;y\n1.200;0,5\n?;1,5\n3,5;2\n"))
    with pytest.raises(InputError, match=r"'x' has '\?' in row 1"):
        interpret(table.x)
    assert interpret(table.x.drop(1)).tolist() == [1200, 3.5]


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ('x,y\n"1,234",1\n987,2\n', 1234, 1.234),
        ("x;y\n1,234;1\n987;2\n", 1234, 1.234),
        ("x;y\n1.234;1\n987;2\n", 1.234, 1234),
    ],
)
def test_an_ambiguous_number_is_never_guessed(text, with_point, with_comma, saved):
    with pytest.raises(InputError, match=r"'x' has '1.234' in line 2.*decimal="):
        read(saved(text))
    assert read(saved(text), decimal=".").x[0] == with_point
    assert read(saved(text), decimal=",").x[0] == with_comma


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x,y\n", "empty"),
        ("x, x \n1,2\n", "2 columns are called 'x'"),
        ("1,1\n2,3\n3,2\n", "no column names.*names="),
        ("x,,z\n1,2,3\n4,5,6\n", "names every column"),
        ("x,y\ncm,kg\n1,2\n3,4\n", "Lines 1 and 2"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Column 3 has no name, but holds '5' in line 3"),
        ("x,y\n1,5,2\n2,5,4\n2,7,4\n", "names every column"),
        ("name,y\nAnn,1,5\nBo,2,5\n", "names every column"),
        ("Title\nx,y\n" + "1,2\n" * 300 + "3,4,5\n", "line 303"),
        ('x,y\n1,2\n3,"4\n5,6\n', "quotation mark in line 3"),
    ],
)
def test_what_is_not_one_clear_table_is_explained(text, message, saved):
    with pytest.raises(InputError, match=message):
        read(saved(text))


def test_header_names_the_row(saved):
    assert list(read(saved("Doses\n5,10\n1,2\n3,4\n"), header=2)) == ["5", "10"]


def test_mistaken_paths_and_options(saved, tmp_path):
    path = saved(CLEAN)
    for arguments, options, message in [
        (tmp_path / "dta.csv", {}, "Did you mean 'data.csv'"),
        (tmp_path / "no/data.csv", {}, "Can't open"),
        (tmp_path, {}, "Can't open"),
        (TABLE, {}, "name of a file"),
        (path, {"header": 0}, "count from 1"),
        (path, {"decimal": "comma"}, "decimal is"),
        (path, {"encoding": "ascii"}, "can't be read as ascii"),
        (saved(CLEAN, name="renamed.xlsx"), {}, "not an xlsx workbook"),
    ]:
        with pytest.raises(InputError, match=message):
            read(arguments, **options)


def test_a_workbook_with_a_title_a_margin_and_numbers_as_text(workbook):
    rows = [["Houses"], [], *ROWS[:2], [], ["2,25", " None", "950"], *ROWS[3:]]
    path = workbook(
        cover=[["Survey"], ["Sent in May"]],
        houses=[[None, *row] for row in rows],
        other=[["x", 2024], [1, 2]],
    )
    pd.testing.assert_frame_equal(read(path), TABLE)
    assert list(read(path, sheet="other")) == ["x", "2024"]
    with pytest.raises(InputError, match="Did you mean 'other'"):
        read(path, sheet="Other")


def test_text_in_a_workbook_follows_its_decimal_mark_and_numbers_do_not(workbook):
    path = workbook(data=[["x", "y"], ["1.452", 1], [1.452, 2], ["NA", 3]])
    with pytest.raises(InputError, match=r"'1\.452' in line 2"):
        read(path)
    np.testing.assert_array_equal(read(path, decimal=",").x, [1452, 1.452, np.nan])


def test_a_workbook_with_merged_cells_dates_and_gaps(workbook):
    day = datetime.date(2024, 1, 31)
    rows = [["group", "day", "y"], ["a", day, 1.234], [None, day, None], ["b", None, "#DIV/0!"]]
    table = read(workbook(data=rows, merge="A2:A3"))
    assert table.group.tolist() == ["a", "a", "b"]
    assert pd.Timestamp(table.day[0]) == pd.Timestamp(day)
    np.testing.assert_array_equal(table.y, [1.234, np.nan, np.nan])


def test_limits(saved, workbook, monkeypatch):
    path = workbook(data=ROWS)
    book = openpyxl.load_workbook(path)
    book["data"]["XFD1000000"] = 1
    book.save(path)
    with pytest.raises(InputError, match="reaches cell XFD1000000"):
        read(path)

    monkeypatch.setattr(files, "MOST_BYTES", 1_000_000)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 2_000_000)
    for too_large in (path, saved("x,y\n" * 500_000)):
        with pytest.raises(InputError, match="larger than the limit of 1 MB"):
            read(too_large)
