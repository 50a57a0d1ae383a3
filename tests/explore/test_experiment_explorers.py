"""The experiments' explorers: every setting works, and the words agree with the numbers."""

import itertools

import ipywidgets as widgets
import pytest
from clicking import page, press

import teachsel as ts

NAMES = ["collinearity", "freedman", "leakage", "noise", "stability", "truth"]


@pytest.mark.parametrize("name", NAMES)
def test_both_ends_of_every_control_work_together(name):
    explorer = getattr(ts.explore, name)()
    ends = [(c.options[0][1], c.options[-1][1]) for c in explorer.controls.values()]
    for values in itertools.product(*ends):
        explorer.set(**dict(zip(explorer.controls, values, strict=True)))
        assert explorer.error is None
        assert len(explorer.sentence) <= 175
        assert "nan" not in explorer.sentence and "undefined" not in page(explorer)


@pytest.mark.parametrize("name", NAMES)
def test_only_resample_changes_the_draw_and_the_code_gives_the_result(name):
    explorer = getattr(ts.explore, name)()
    first = repr(explorer.result)
    slider = next(c for c in explorer.controls.values() if isinstance(c, widgets.SelectionSlider))
    slider.index -= 1
    slider.index += 1
    assert repr(explorer.result) == first
    press(explorer, "Resample")
    assert repr(eval(explorer.code)) == repr(explorer.result) != first


def test_the_stability_slider_waits_for_release_only_on_a_slow_table(monkeypatch):
    module = ts.explore.stability.__globals__
    for limit, live in ((0, False), (60, True)):
        monkeypatch.setitem(module, "_SLOW_SECONDS_A_SAMPLE", limit)
        assert ts.explore.stability(repeats=20).controls["repeats"].continuous_update is live


def test_truth_says_which_models_compete():
    explorer = ts.explore.truth()
    assert "9 nested models, with the true predictors first" in explorer.sentence
    assert "all 256 subsets" in explorer.set(search="subsets").sentence
    assert 'search="subsets"' in explorer.code


def test_freedman_gives_counts_when_few_predictors_pass():
    explorer = ts.explore.freedman(predictors=5, screen=0.01)
    assert "7 of 7 slopes (100%) are significant" in explorer.sentence
    assert "of 7 slopes in 200 samples" in page(explorer)
    assert "Samples left out" in page(explorer.set(predictors=50, screen=0.35, n=40))


def test_stability_names_the_most_common_model_and_gives_each_note_once():
    explorer = ts.explore.stability("mpg ~ weight + horsepower + year", ts.load("auto"))
    assert "The most common model is weight + year." in page(explorer)
    assert page(explorer).count("6 of 398 rows") == 1
    assert repr(eval(explorer.code)) == repr(explorer.result)
