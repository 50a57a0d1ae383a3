"""The flexibility explorer, through its controls."""

import pytest
from pytest import approx
from tables import refused

import teachsel as ts


def test_the_sentence_follows_the_degree():
    explorer = ts.explore.flexibility()
    best = explorer.result.table.test_mspe.idxmin()
    assert "underfits" in explorer.sentence
    assert "best" in explorer.set(degree=best).sentence
    assert "overfits" in explorer.set(degree=15).sentence
    assert "every training point" in explorer.set(n=10, degree=9).sentence
    assert explorer.set(view="many").sentence == explorer.result.finding


def test_the_shown_code_gives_the_result():
    explorer = ts.explore.flexibility().set(degree=6, n=50, noise=0.7).resample()
    again = eval(explorer.code)
    assert again.degree == 6
    assert again.table.equals(explorer.result.table)


def test_only_resample_changes_the_draw():
    explorer = ts.explore.flexibility()
    y = explorer.result.y
    assert explorer.set(degree=8, n=50, view="many").result.y[:20] == approx(y)
    assert explorer.resample().result.y[:20] != approx(y)


def test_fewer_points_lower_the_degree():
    explorer = ts.explore.flexibility(degree=15)
    explorer.controls["n"].value = 10
    assert explorer.result.degree == 9
    with refused("does not offer 12"):
        explorer.set(degree=12)
    assert explorer.set(degree=12, n=30).result.degree == 12


@pytest.mark.parametrize("options", [{"degree": 30}, {"n": "20"}, {"view": "all"}, {"noise": None}])
def test_bad_settings_are_refused(options):
    with pytest.raises(ts.InputError):
        ts.explore.flexibility(**options)
