"""What each explorer is for."""

import gc
import subprocess
import sys

import ipywidgets as widgets
import matplotlib
import numpy as np
import pandas as pd
import pytest
from test_any_state import ON_DATA, descendants, page

import teachsel as ts
from teachsel import progress

CEMENT = ts.load("cement")


def press(explorer, label):
    buttons = (w for w in descendants(explorer.widget) if isinstance(w, widgets.Button))
    next(button for button in buttons if button.description.startswith(label)).click()
    assert not explorer.error


def test_criteria_hints_foretell_the_change():
    explorer = ts.explore.criteria("y ~ .", CEMENT, terms=["x1", "x2"], criterion="aic")
    now = explorer.result
    for other in (now.drop("x1"), now.drop("x2"), now.add("x3"), now.add("x4")):
        change = other.aic - now.aic
        assert f"{change:+.2f} {'✓' if change < 0 else '✗'}".replace("-", "−") in page(explorer)


def test_criteria_buttons():
    explorer = ts.explore.criteria("y ~ .", CEMENT)
    for criterion, terms in (("cp", ("x1", "x2")), ("aic", ("x1", "x2", "x4"))):
        press(explorer.set(criterion=criterion), "Best")
        assert explorer.result.terms == terms
    press(explorer, "All")
    assert len(explorer.result.terms) == 4
    press(explorer, "None")
    assert explorer.result.terms == ()


def test_criteria_scores_test_rows():
    train, test = ts.split(ts.load("baseball"), seed=42, rng="R")
    explorer = ts.explore.criteria("WP ~ .", train, test, terms=["RD", "Playoffs", "Champion"])
    assert ">0.0005379<" in page(explorer)


def test_an_interaction_comes_and_goes_with_its_margins():
    explorer = ts.explore.criteria("y ~ x1 * x2", CEMENT)
    x1, _, both = explorer.controls["terms"].boxes
    both.value = True
    assert explorer.result.terms == ("x1", "x2", "x1:x2") and x1.value
    x1.value = False
    assert explorer.result.terms == ("x2",) and not both.value


def test_dropped_rows_are_reported_and_fixed_for_every_model():
    y = [100, 300, 200, 500, 400, 600]
    data = pd.DataFrame({"x": range(1, 7), "z": [None, 0, 0, 1, 1, 0], "y": y})
    explorer = ts.explore.criteria("y ~ .", data, criterion="aic")
    press(explorer, "Best")
    assert explorer.result.terms == ("x",) and ">62.60<" in page(explorer)
    assert "1 of 6 rows is dropped" in page(explorer)


def test_stepwise_tells_the_story_and_shows_where_greed_misses():
    explorer = ts.explore.stepwise("y ~ .", CEMENT)
    told = []
    for step in range(5):
        told.append(explorer.sentence)
        assert ("with x2 in place of x4" in page(explorer)) == (step == 1)
        press(explorer, "Next")
    assert tuple(told) == ts.stepwise("y ~ .", CEMENT).story
    press(explorer, "Back")
    assert explorer.sentence == told[3]


def test_guess_first_hides_the_move_until_it_is_guessed():
    explorer = ts.explore.stepwise("y ~ .", CEMENT, guess_first=True)
    for guess, verdict in (("add x4", "Right! x4 enters"), ("stop", "You guessed “stop”. x1")):
        assert "enters" not in page(explorer) + explorer.figure.alt
        explorer.controls["guess"].label = guess
        press(explorer, "Next")
        assert explorer.sentence.startswith(verdict)
        press(explorer, "Next")


def test_the_guess_menu_is_ready_when_the_question_shows():
    explorer, menus = ts.explore.stepwise("y ~ .", CEMENT, guess_first=True), []
    (headline,) = (
        w for w in descendants(explorer.widget) if 'ts-tiles"' in str(getattr(w, "value", ""))
    )
    headline.observe(lambda _: menus.append(dict(explorer.controls["guess"].options)), "value")
    explorer.set(direction="backward")
    assert "drop x3" in menus[0]


def start_playing(explorer):
    """As the page does. Returns the widget, and the name of its state in this ipywidgets."""
    (play,) = (w for w in descendants(explorer.widget) if isinstance(w, widgets.Play))
    state = "playing" if play.has_trait("playing") else "_playing"
    play.set_state({state: True, "value": play.value + 1})
    return play, state


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("stepwise", "Back"),
        ("stepwise", "Next"),
        ("stepwise", {"guess_first": True}),
        ("stepwise", {"direction": "backward"}),
        ("folds", "Back"),
        ("folds", "Resample"),
    ],
)
def test_taking_over_pauses_play(name, action):
    explorer = getattr(ts.explore, name)("y ~ .", CEMENT)
    play, state = start_playing(explorer)
    assert getattr(play, state)
    press(explorer, action) if isinstance(action, str) else explorer.set(**action)
    assert not getattr(play, state)


def test_play_from_the_last_step_but_one_goes_on_to_the_end():
    explorer = ts.explore.stepwise("y ~ .", CEMENT).set(step=3)
    start_playing(explorer)
    assert explorer.sentence.startswith("The search stops")


def test_crossed_thresholds_are_explained_and_can_be_mended():
    explorer = ts.explore.stepwise("y ~ .", CEMENT).set(enter=0.25, remove=0.1)
    assert "cycle" in explorer.sentence and explorer.result is None
    assert explorer.set(remove=0.25).result.model.terms == ("x1", "x2", "x4")


def test_subsets_changes_its_draw_only_on_resample():
    explorer = ts.explore.subsets()
    first = explorer.result.table
    assert explorer.set(train=0.5).set(train=0.8, view="scatter").result.table.equals(first)
    sizes = {len(explorer.resample().result.best("mspe").terms) for _ in range(8)}
    assert len(sizes) > 1


def test_a_search_made_ahead_of_time_is_used_only_for_its_own_split():
    explorer = ts.explore.subsets()
    explorer._repr_mimebundle_()
    for share in (0.7, 0.6, None, None, 0.5, 0.1, 0.9, 0.8, None):
        explorer.set(train=share) if share else explorer.resample()
        assert explorer.result.table.equals(eval(explorer.code).table)


def test_folds_with_k_equal_to_n_is_leave_one_out():
    explorer = ts.explore.folds("y ~ x1 + x2", CEMENT).set(k=13)
    assert explorer.result.mspe == pytest.approx(7.2217343)
    assert page(explorer.set(fold=13)).count(">7.222<") == 2  # pooled so far, and in all


def test_folds_by_season():
    explorer = ts.explore.folds(scheme="year").set(fold=1)
    assert explorer.sentence.endswith("predict the 20 rows of 1962.")


def test_vif_spells_out_a_dependency_and_the_auxiliary_regression():
    explorer = ts.explore.vif("W ~ R + RA + RD", ts.load("teams"))
    assert "RD = R − RA" in explorer.sentence and np.isinf(explorer.result["vif"]).all()
    shown = page(ts.explore.vif("y ~ .", CEMENT).set(predictor="x1"))
    assert f">{ts.fit('x1 ~ x2 + x3 + x4', CEMENT).r2:.4f}<" in shown
    assert f"× {38.49621**0.5:.2f}<" in shown


def test_a_fault_is_shown_and_clears_the_numbers(monkeypatch):
    explorer = ts.explore.criteria()
    monkeypatch.setattr(explorer, "_scene", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        explorer.set(terms=["RD"])
    assert "ZeroDivisionError" in page(explorer) and 'class="ts-tiles"' not in page(explorer)


def test_set_refuses_what_a_control_does_not_offer():
    with pytest.raises(ts.InputError, match="doesn't offer 99"):
        ts.explore.folds().set(fold=99)


def test_long_work_shows_progress_and_can_be_interrupted(monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    explorer, seen = ts.explore.collinearity(), []
    explorer._headline.observe(lambda change: seen.append(change.new), "value")
    explorer.resample()
    assert "of 500 samples done" in seen[0] and "VIF" in seen[-1]

    def interrupt(text):
        if "models examined" in text:
            raise KeyboardInterrupt

    listening = progress.listener.set(interrupt)
    with pytest.raises(KeyboardInterrupt):
        ts.best_subsets("W ~ .", ts.load("teams"))
    progress.listener.reset(listening)


def test_a_thousand_clicks_leak_nothing():
    explorers = [getattr(ts.explore, name)("y ~ .", CEMENT) for name in ON_DATA]
    clicks = [
        lambda e, i: e.set(terms=["x1", "x2", "x3"][: i % 4]),
        lambda e, i: e.set(step=i % 4),
        lambda e, i: e.set(train=(0.7, 0.7, 0.7, 0.8)[i // 50 % 4]),
        lambda e, i: e.set(fold=i % 4),
        lambda e, i: e.set(terms=["x1", "x2", "x3"][: i % 4]),
    ]

    def objects_after(rounds):
        for i in rounds:
            for explorer, click in zip(explorers, clicks, strict=True):
                assert not click(explorer, i).error
        gc.collect()
        everything = gc.get_objects()
        kinds = (widgets.Widget, matplotlib.artist.Artist)
        return len(everything), [sum(issubclass(type(o), k) for o in everything) for k in kinds]

    before, after = objects_after(range(20)), objects_after(range(-180, 20))
    assert after[1] == before[1] and after[0] - before[0] < 1000


def test_closing_frees_the_widgets():
    explorer = ts.explore.criteria()
    parts = list(descendants(explorer.widget))
    explorer.close()
    assert all(widget.comm is None for widget in parts)


def test_explorers_leave_each_other_and_the_settings_alone():
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "black"}):
        settings = dict(matplotlib.rcParams)
        first, second = ts.explore.criteria(), ts.explore.criteria()
        before = page(second), second._repr_mimebundle_()
        first.set(terms=["RD"], criterion="cp")
        assert (page(second), second._repr_mimebundle_()) == before
        assert dict(matplotlib.rcParams) == settings
    assert ts.explore.criteria()._repr_mimebundle_()[0]["image/png"] == before[1][0]["image/png"]


def test_an_explorer_loads_neither_pyplot_nor_statsmodels():
    code = """import sys, teachsel as ts; ts.explore.criteria()
print({"matplotlib.pyplot", "statsmodels", "formulaic"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
