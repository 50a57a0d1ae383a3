"""Intervals, ANOVA tables and influence, as printed by R 4.2.2 with car."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from tables import CARS, as_printed

import teachsel as ts

DATA = CARS.assign(hp=CARS["hp"].mask(CARS.index.isin([2, 9])), lone=1 * (CARS.index == 19))
DATA["total"] = DATA["hp"] + 100 * DATA["wt"]
NEW = pd.DataFrame(
    {"cyl": [6, 8], "hp": [120, 300], "wt": [3, 4.5], "am": [1, 0], "lone": 0, "total": [420, 750]}
)

FACTOR = "mpg ~ factor(cyl) * wt + hp"
LEVERAGE_ONE = "mpg ~ wt + hp + lone"
DEPENDENT = "mpg ~ wt + hp + total + factor(cyl)"
THREE_WAY = "mpg ~ wt * am * hp"


@pytest.mark.parametrize(
    ("formula", "last"),
    [
        (FACTOR, "0.68917389 5.93804859"),
        (LEVERAGE_ONE, "1.93050495 10.66565724"),
        (DEPENDENT, "-7.37927346 0.08089092"),
        (THREE_WAY, "-0.02979853 0.06186999"),
    ],
)
def test_confint(formula, last):
    table = ts.fit(formula, DATA).intervals(level=0.9)
    assert list(table) == ["estimate", "lower", "upper"]
    assert table.iloc[-1, 1:].tolist() == as_printed(last)


def test_aliased_coefficients_have_no_interval():
    table = ts.fit(DEPENDENT, DATA).intervals()
    assert table.index[table["lower"].isna()].tolist() == ["wt", "hp", "total"]


@pytest.mark.parametrize(
    ("formula", "confidence", "prediction"),
    [
        (FACTOR, "12.064199 9.442102 14.686297", "20.103505 16.812663 23.394347"),
        (LEVERAGE_ONE, "10.508296 8.297848 12.718743", "21.6097965 18.360645 24.858948"),
        (DEPENDENT, "11.491633 8.805527 14.177739", "20.083218 16.636510 23.529927"),
        (THREE_WAY, "11.670936 6.141449 17.200424", "20.084606 16.636951 23.532261"),
    ],
)
def test_predict(formula, confidence, prediction):
    model = ts.fit(formula, DATA)
    table = model.predict(NEW, interval="confidence")
    assert list(table) == ["fit", "lower", "upper"]
    assert table.loc[1].tolist() == as_printed(confidence)
    table = model.predict(NEW, interval="prediction", level=0.8)
    assert table.loc[0].tolist() == as_printed(prediction)


@pytest.mark.parametrize(
    ("formula", "sequential", "df", "ss", "last_p_value"),
    [
        (FACTOR, False, "2 1 1 2 23", "40.89732 115.57638 18.95087 24.91534 121.94077", 0.11788386),
        (FACTOR, True, "2 1 1 2 23", "833.30467 117.22225 20.41997 24.91534 121.94077", 0.11788386),
        (LEVERAGE_ONE, False, "1 1 1 26", "216.97833 77.60955 35.43803 152.31541", 0.020879327),
        (DEPENDENT, False, "0 0 0 2 25", "0.00000 0.00000 0.00000 40.89732 146.85611", 0.0463769),
        (DEPENDENT, True, "1 1 0 2 25", "844.16440 85.88517 0.00000 40.89732 146.85611", 0.0463769),
        (
            THREE_WAY,
            False,
            "1 1 1 1 1 1 1 22",
            "66.46214 0.56540 44.42238 5.08152 15.55146 7.98080 1.80882 110.25740",
            0.55413546,
        ),
    ],
)
def test_anova(formula, sequential, df, ss, last_p_value):
    model = ts.fit(formula, DATA)
    table = model.anova(sequential=sequential)
    assert table.index.tolist() == [*model.terms, "Residual"]
    assert table["df"].tolist() == list(map(int, df.split()))
    assert table["ss"].tolist() == as_printed(ss)
    assert table["p"].iloc[-2] == approx(last_p_value)
    assert table["f"][:-1].isna().equals(table["df"][:-1] == 0)


@pytest.mark.parametrize(
    ("formula", "chrysler", "press"),
    [
        (FACTOR, "0.32198339 1.56276402 1.61665279 0.16568450", 190.941759),
        (LEVERAGE_ONE, "0.19517264 2.36238145 2.61397336 0.33834228", np.nan),
        (DEPENDENT, "0.23966999 2.05837112 2.21300867 0.26710922", 205.410283),
        (THREE_WAY, "0.45201893 1.59383314 1.65571077 0.26193093", 234.969538),
    ],
)
def test_influence(formula, chrysler, press):
    model = ts.fit(formula, DATA)
    table = model.influence
    assert list(table) == ["leverage", "standardized", "studentized", "cooks_d"]
    assert table.index.equals(DATA.dropna().index)
    assert table.loc[16].tolist() == as_printed(chrysler)
    assert model.press == approx(press, nan_ok=True)


def test_a_row_of_leverage_one_is_named():
    model = ts.fit(LEVERAGE_ONE, DATA)
    table = model.influence
    assert table.loc[19, "leverage"] == 1
    assert table.isna().sum(axis=1).to_dict() == {row: 3 * (row == 19) for row in table.index}
    assert "Row 19 has leverage 1" in repr(model)
