"""Small tables that several test files use. Nothing may change them."""

import numpy as np
import pandas as pd
import pytest

import teachsel as ts

BASEBALL, CEMENT = ts.load("baseball"), ts.load("cement")
SIX = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [1, 3, 2, 5, 4, 6]})

# Motor Trend's road tests (Henderson and Velleman, 1981), as in R's mtcars.
_CARS = {
    "mpg": """21 21 22.8 21.4 18.7 18.1 14.3 24.4 22.8 19.2 17.8 16.4 17.3 15.2 10.4 10.4 14.7 32.4
        30.4 33.9 21.5 15.5 15.2 13.3 19.2 27.3 26 30.4 15.8 19.7 15 21.4""",
    "cyl": "6 6 4 6 8 6 8 4 4 6 6 8 8 8 8 8 8 4 4 4 4 8 8 8 8 4 4 4 8 6 8 4",
    "hp": """110 110 93 110 175 105 245 62 95 123 123 180 180 180 205 215 230 66 52 65 97 150 150
        245 175 66 91 113 264 175 335 109""",
    "wt": """2.62 2.875 2.32 3.215 3.44 3.46 3.57 3.19 3.15 3.44 3.44 4.07 3.73 3.78 5.25 5.424
        5.345 2.2 1.615 1.835 2.465 3.52 3.435 3.84 3.845 1.935 2.14 1.513 3.17 2.77 3.57 2.78""",
    "am": "1 1 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 1 1 0 0 0 0 0 1 1 1 1 1 1 1",
}
CARS = pd.DataFrame({name: pd.to_numeric(text.split()) for name, text in _CARS.items()})

_x, _z, _error = np.random.RandomState(0).uniform(-1, 1, size=(3, 30))
MIXED = pd.DataFrame(
    {
        "y": 6 + 2 * _x + _z + _error,
        "x": _x + 2,
        "z": _z,
        "g": np.resize(["a", "b", "c"], 30),
        "k": np.resize([4, 6, 8, 8, 10], 30),
    }
)
GAPPY = MIXED.assign(z=MIXED["z"].mask(MIXED.index < 3))


def refused(pattern):
    return pytest.raises(ts.InputError, match=pattern)


def as_printed(text):
    """Numbers that are right to their last printed digit."""

    def close_to(word):
        digits, _, power = word.partition("e")
        unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
        return pytest.approx(float(word), abs=0.51 * unit, rel=0)

    return [close_to(word) for word in text.split()]
