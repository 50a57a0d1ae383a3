import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import teachsel as ts
from teachsel.data.columns import interpret
from teachsel.data.left_out import left_out_because
from teachsel.data.numerals import parse_number
from teachsel.data.tables import check_table
from teachsel.errors import InputError

NAN = np.nan


def column(values, dtype=None):
    return pd.Series(values, dtype=dtype, name="price", index=range(10, 10 + len(values)))


@pytest.mark.parametrize(
    ("values", "dtype", "expected"),
    [
        ([1, 2], "int8", [1, 2]),
        ([0.5, NAN], "float32", [0.5, NAN]),
        ([True, False], bool, [1, 0]),
        ([True, None, False], "boolean", [1, NAN, 0]),
        ([True, None, False], object, [1, NAN, 0]),
        ([1, None], "Int64", [1, NAN]),
        ([1.5, None], "Float64", [1.5, NAN]),
        ([1, 0.1 + 0.2, Decimal("2.5"), "4", pd.NA], object, [1, 0.1 + 0.2, 2.5, 4, NAN]),
        ([" 1 ", "", "-2.5e3", ".5", "+3", "−4"], None, [1, NAN, -2500, 0.5, 3, -4]),
        (["12%", "7.5 %", "0"], "string", [0.12, 0.075, 0]),
        (["$5", "-$1,234.5", "$-2", "($3)", "7"], None, [5, -1234.5, -2, -3, 7]),
        (["1,234", "1,234,567"], None, [1234, 1234567]),
        (["1,234", "0,5"], None, [1.234, 0.5]),
        (["1.234,5 €", "2.000 €"], None, [1234.5, 2000]),
        (["1\u00a0234", "1'234"], None, [1234, 1234]),
        (["１８", "2"], None, [18, 2]),
        (["1.234", "2.345"], None, [1.234, 2.345]),
        ([None, None], object, [NAN, NAN]),
    ],
)
def test_numbers_however_they_are_held(values, dtype, expected):
    result = interpret(column(values, dtype))
    assert result.dtype == np.float64
    np.testing.assert_array_equal(result, expected)


def test_formatted_numbers_come_back_exactly():
    rng = np.random.default_rng(0)
    for value in np.round(rng.normal(size=300) * 10.0 ** rng.integers(0, 9, 300), 2).tolist():
        text = f"{value:,.2f}"
        assert parse_number(text) == (value, "")
        assert parse_number(text.translate(str.maketrans(".,", ",.")), ",") == (value, "")


@pytest.mark.parametrize("dtype", [object, "string", None])
def test_text_is_categories_and_the_word_none_is_one(dtype):
    result = interpret(column(["None", "Brick ", None, "Brick", " "], dtype))
    assert result.categories.tolist() == ["Brick", "None"]
    assert result.codes.tolist() == [1, 0, -1, 0, -1]


def test_a_category_keeps_its_order_and_loses_unused_levels():
    dtype = pd.CategoricalDtype([3, 2, 1])
    assert interpret(column([1, 3, 1], dtype)).categories.tolist() == [3, 1]


def test_a_few_labels_that_start_with_a_digit_are_categories():
    assert interpret(column(["1B", "2B", "3B", "SS"] * 2)).categories.size == 4


@pytest.mark.parametrize(
    ("values", "cell", "cause"),
    [
        (["1", "?", "3"], "'?' in row 11", "not a number"),
        ([1.5, 2.5, "n/a"], "'n/a' in row 12", "not a number"),
        (["?"] * 9 + ["1", "2"], "'?' in row 10", "not a number"),
        (["0.5", "0,5", "1.5"], "'0,5' in row 11", "not a number"),
        ([f"{i} kg" for i in range(50)], "'0 kg' in row 10", "not a number"),
        (["987", "1,234"], "'1,234' in row 11", "thousands or decimals"),
        (["12%", "15%", "13"], "'13' in row 12", "another unit"),
        (["$1", "€2", "$3"], "'€2' in row 11", "another unit"),
        (["brick", "Brick", "Brick"], "'brick' in row 10", "Spell them alike"),
        ([1, -np.inf], "'-inf' in row 11", "finite"),
        (["1", "1e999"], "'1e999' in row 11", "finite"),
        ([1j, 2j], "'1j' in row 10", "complex"),
        (pd.to_datetime([None, "2024-01-31"]), "'2024-01-31 00:00:00' in row 11", "dates"),
        (pd.to_timedelta(["1h"]), "row 10", "dates or times"),
        (["31/01/2024", "01/02/2024"], "'31/01/2024' in row 10", "dates"),
    ],
)
def test_a_doubtful_cell_is_named(values, cell, cause):
    with pytest.raises(InputError) as error:
        interpret(column(values))
    assert all(part in str(error.value) for part in ("'price'", cell, cause))


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ([f"student {i}" for i in range(30)], "nearly every row"),
        (pd.Categorical([f"s{i}" for i in range(30)]), "nearly every row"),
        ([[1], [2], [3]], "nearly every row"),
        (pd.to_datetime(["2024-01-31"] * 3), "dates"),
        (pd.period_range("2024-01", periods=3, freq="M"), "dates"),
        ([datetime.date(2024, 1, 31)] * 3, "dates"),
        *[([day] * 3, "dates") for day in ("2024-01-31T09:00", "31.1.24", "Jan 31, 2024")],
        ([NAN, NAN], "empty"),
        (["", " ", None], "empty"),
    ],
)
def test_what_the_dot_skips(values, reason):
    assert reason in left_out_because(column(values))


@pytest.mark.parametrize(
    "values", [[1, 2, 3], [NAN, 1.5], ["1", "2", "?"], ["1%", "2%"], ["a", "b", "a", "b"]]
)
def test_what_the_dot_takes(values):
    assert left_out_because(column(values)) is None


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("y ~ x", "swapped"),
        ({"x": [1]}, "must be a DataFrame, not dict"),
        (pd.DataFrame({"x": []}), "no rows"),
        (pd.DataFrame([[1, 2]], columns=[1, "1"]), "2 columns are called '1'"),
    ],
)
def test_what_is_not_a_usable_table(data, message):
    with pytest.raises(InputError, match=message):
        check_table(data)


@pytest.mark.parametrize(
    ("spell", "reason"),
    [
        (lambda row: f"student{row}x", "a different value in nearly every row"),
        (lambda row: f"2020-01-01 {row // 3600}:{row // 60 % 60}:{row % 60}", "dates"),
        (lambda row: f"${row}.50", None),
        (lambda row: f"group{row % 60}x", None),
    ],
)
def test_a_long_column_is_judged_as_a_short_one_is(spell, reason):
    found = left_out_because(pd.Series(map(spell, range(30_000))))
    assert reason in found if reason else found is None


@pytest.mark.parametrize("name", ["Obs", "Case", "Pt", "student_id", "StudentID", "Unnamed: 0"])
def test_row_numbers_are_skipped_also_after_a_split(name):
    numbers = pd.Series(range(1, 41), name=name)
    for rows in (numbers, numbers.sample(20, random_state=0)):
        assert left_out_because(rows) == "it only numbers the rows"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *[(name, range(1, 7)) for name in ("x", "X", "day", "cases", "acid", "体重")],
        ("year", range(2000, 2020)),
        ("Pt", [310, 255, 498, 120]),
        ("number", [3, 3, 5, 2]),
        ("ID", [1.25, 2.5, 3.75]),
    ],
)
def test_counting_predictors_and_measurements_stay(name, values):
    assert left_out_because(pd.Series(values, name=name)) is None


def test_a_fit_says_what_the_dot_left_out():
    table = pd.DataFrame(
        {
            "Obs": range(1, 7),
            "start": ["8:00", "9:30"] * 3,
            "x": range(1, 7),
            "y": [1, 3, 2, 5, 4, 6],
        }
    )
    model = ts.fit("y ~ .", table)
    assert model.r2 == pytest.approx(0.784490, abs=5e-7)
    assert all(f"{name} is left out" in str(model) for name in ["Obs", "start"])


@pytest.mark.parametrize(
    "times", [["8:00", "9:30"], ["8:00 AM", "1:15 pm"], ["2:05:31.4", "59:10"]]
)
def test_times_as_text_are_not_categories(times):
    assert "times" in left_out_because(column(times * 5))
    with pytest.raises(InputError, match="dates or times"):
        interpret(column(times * 5))


@pytest.mark.parametrize(
    "values", [[52000, -999, 31000, 88000], [-5, -999, 3, 12, -8, 7], [31, 999, 45, 62, 28, 50]]
)
def test_a_code_for_missing_is_named(values):
    with pytest.raises(InputError, match=r"999' in row 11.*code for a missing value"):
        interpret(column(values))


@pytest.mark.parametrize("values", [[-999], [-700, -999, 64, 800], [299, 999, 499, 199, 599, 99]])
def test_the_same_number_among_its_like_is_a_value(values):
    assert interpret(column(values)).tolist() == values
