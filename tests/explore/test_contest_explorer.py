"""The contest's sliders change the truth, and only Resample changes the random numbers."""

import pytest
from clicking import page, press
from numpy.testing import assert_allclose

import teachsel as ts
from teachsel import digits


def test_the_page_shows_the_plain_functions_numbers():
    explorer = ts.explore.contest().set(effects=5, n=100)
    table = ts.simulate.contest(effects=5, n=100).table
    assert_allclose(eval(explorer.code).table, table)
    for mspe in table["mspe"]:
        assert f">{digits.number(mspe)}<" in page(explorer)


def test_only_resample_changes_the_draw():
    # On the same draw, the full model's error does not depend on the truth or the correlation.
    explorer = ts.explore.contest()
    before = explorer.result.errors["full"]
    assert_allclose(explorer.set(effects=7, r2=0.2, correlation=0.8).result.errors["full"], before)
    assert (press(explorer, "Resample").result.errors["full"] != before).all()


def test_bad_settings_are_refused():
    with pytest.raises(ts.InputError, match="r2"):
        ts.explore.contest(r2="high")
