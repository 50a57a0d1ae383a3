"""What all explorers share."""

import gc
import subprocess
import sys

import ipywidgets as widgets
import matplotlib
import pytest
from clicking import descendants, page
from drawings import drawing

import teachsel as ts
from teachsel import progress

CEMENT = ts.load("cement")


def test_a_fault_is_shown_and_clears_the_numbers(monkeypatch):
    explorer = ts.explore.criteria()
    monkeypatch.setattr(explorer, "_picture", lambda result: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        explorer.set(terms=["RD"])
    assert "ZeroDivisionError" in page(explorer) and 'class="ts-tiles"' not in page(explorer)


def test_an_interrupt_leaves_no_progress_text_and_the_next_click_works(monkeypatch):
    def interrupted():
        explorer._screen.show_progress("Working")
        raise KeyboardInterrupt

    explorer = ts.explore.criteria()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(explorer, "_compute", interrupted)
        explorer.set(terms=["RD"])
    assert "Working" not in page(explorer) and "You stopped" in page(explorer)
    assert explorer.set(terms=["BA"]).result.terms == ("BA",)


def test_long_work_shows_progress_and_can_be_interrupted(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_FIRST_LINE", 0)
    explorer, seen = ts.explore.collinearity(), []
    explorer._screen._output.observe(lambda change: seen.append(change.new), "value")
    explorer.resample()
    assert "samples done" in seen[0] and "VIF" in seen[-1]

    def interrupt(text):
        if "models examined" in text:
            raise KeyboardInterrupt

    listening = progress.listener.set(interrupt)
    with pytest.raises(KeyboardInterrupt):
        ts.best_subsets("W ~ .", ts.load("teams"))
    progress.listener.reset(listening)


def test_a_refused_value_moves_no_control():
    explorer = ts.explore.criteria()
    with pytest.raises(ts.InputError, match="does not offer 'gini'"):
        explorer.set(terms=["RD"], criterion="gini")
    assert explorer.result.terms == ()


@pytest.mark.parametrize("name", ts.explore.__all__)
def test_no_control_is_one_whose_keys_jupyterlab_takes(name):
    lists = (widgets.Dropdown, widgets.Select, widgets.RadioButtons)
    explorer = getattr(ts.explore, name)()
    assert not [part for part in descendants(explorer.widget) if isinstance(part, lists)]


def test_the_live_picture_does_not_depend_on_the_clicks_before_it():
    visited = ts.explore.subsets().set(view="scatter").set(view="criteria").resample()
    fresh = ts.explore.subsets(seed=1)
    assert drawing(visited) == drawing(fresh)


def test_many_clicks_leak_nothing():
    explorer = ts.explore.criteria("y ~ .", CEMENT)

    def objects_after(clicks):
        for i in range(clicks):
            explorer.set(terms=["x1", "x2", "x3"][: i % 4], criterion=("cp", "bic")[i // 10 % 2])
        gc.collect()
        kinds = (widgets.Widget, matplotlib.artist.Artist)
        return [sum(issubclass(type(each), kind) for each in gc.get_objects()) for kind in kinds]

    assert objects_after(40) == objects_after(100)


def test_closing_frees_the_widgets():
    explorer = ts.explore.criteria().try_this("Tick RD.")
    parts = list(descendants(explorer.widget))
    explorer.close()
    assert all(widget.comm is None for widget in parts)


def test_explorers_leave_each_other_and_the_settings_alone():
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "black"}):
        settings = dict(matplotlib.rcParams)
        first, second = ts.explore.criteria(), ts.explore.criteria()
        before = page(second)
        first.set(terms=["RD"], criterion="cp")
        assert page(second) == before
        assert dict(matplotlib.rcParams) == settings
    assert drawing(second) == drawing(ts.explore.criteria())


def test_the_explorers_load_nothing_slow_and_nothing_of_the_server():
    unwanted = "matplotlib.pyplot statsmodels sklearn jupyterlab jupyter_server nbconvert nbclient"
    code = f"""import sys, teachsel as ts
for name in ts.explore.__all__:
    getattr(ts.explore, name)()
print(set({unwanted.split()}) & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
