"""Numbers as people read them."""

import pytest

from teachsel import digits


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (0, "0"),
        (0.99999, "1.00"),
        (-1234.5678, "−1,235"),
        (0.000012345, "0.0000123"),
        (-2.5e-9, "−2.50e−9"),
        (float("inf"), "∞"),
        (float("nan"), "undefined"),
    ],
)
def test_three_digits(value, written):
    assert digits.number(value, 3) == written


def test_only_none_is_0_and_only_all_is_100_percent():
    shares = (0, 0.002, 0.5, 0.996, 1)
    assert [digits.percent(share) for share in shares] == ["0%", "<1%", "50%", ">99%", "100%"]
