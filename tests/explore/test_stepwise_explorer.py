"""The stepwise explorer tells the search's story, and hides it while a student guesses."""

import pytest
from clicking import page, press
from pictures import panel, words
from tables import CEMENT, refused

import teachsel as ts


def cement(**options):
    return ts.explore.stepwise("y ~ .", CEMENT, **options)


def offered(explorer, control):
    return [value for _, value in explorer.controls[control].options]


def test_it_tells_the_story_and_shows_where_the_search_misses():
    explorer = cement()
    told = []
    for step in range(5):
        told.append(explorer.sentence)
        assert ("with x2 in place of x4" in page(explorer)) == (step == 1)
        press(explorer, "Next")
    assert tuple(told) == ts.stepwise("y ~ .", CEMENT).story
    assert press(explorer, "Back").sentence == told[3]


def test_a_step_that_is_set_with_a_direction_belongs_to_the_new_search():
    explorer = cement().set(step=2, direction="backward")
    assert explorer.controls["step"].value == 2
    assert explorer.sentence == ts.stepwise("y ~ .", CEMENT, "backward").story[2]
    with refused("does not offer 9"):
        explorer.set(direction="forward", step=9)
    assert (explorer.result.rule.direction, explorer.controls["step"].value) == ("backward", 2)


def test_a_threshold_keeps_the_step_and_a_new_rule_starts_again():
    explorer = cement().set(step=4).set(enter=0.05)
    assert explorer.sentence == explorer.result.stopped
    assert explorer.set(step=1).set(enter=0.1).controls["step"].value == 1
    assert explorer.set(by="aicc").controls["step"].value == 0


@pytest.mark.parametrize(
    "options",
    [
        {"start": ts.fit("y ~ x3 + x4", CEMENT)},
        {"start": [], "keep": "x3", "max_terms": 2},
        {"direction": "backward", "by": "aicc", "stop": False, "min_terms": 1},
    ],
)
def test_options_reach_the_result_and_the_line_of_python(options):
    explorer = cement(**options)
    story = ts.stepwise("y ~ .", CEMENT, **options).story
    assert explorer.result.story == eval(explorer.code).story == story


def test_only_settings_that_work_are_offered():
    exact = ts.explore.stepwise("y ~ .", CEMENT.head(5))
    assert offered(exact, "direction") == ["forward", "both"] and "cp" not in offered(exact, "by")
    small = ts.explore.stepwise("y ~ .", CEMENT.head(7), by="aicc").set(direction="backward")
    assert "aicc" not in offered(small, "by") and small.error is None
    assert offered(cement(direction="forward", stop=False), "direction") == ["forward", "backward"]

    explorer = cement(direction="forward")
    assert explorer.controls["remove"].disabled and not explorer.controls["enter"].disabled
    assert explorer.set(by="bic").controls["enter"].disabled
    with refused("no meaning"):
        cement(direction="backward", enter=0.05)


def test_crossed_thresholds_are_explained_and_can_be_mended():
    explorer = cement().set(enter=0.25, remove=0.1)
    assert "cycle" in explorer.sentence and explorer.result is None
    assert explorer.set(remove=0.25).result.model.terms == ("x1", "x2", "x4")
    assert cement().set(enter=0.3, remove=0.3).error is None


def test_guess_first_hides_the_move_until_it_is_guessed():
    explorer = cement(guess_first=True)
    for guess, verdict in (("add x4", "Right! x4 enters"), ("stop", "You guessed “stop”. x1")):
        figure = explorer.figure
        assert "enters" not in page(explorer) + figure.alt + str(words(panel(figure, "moves")))
        assert press(explorer.set(guess=guess), "Next").sentence.startswith(verdict)
        press(explorer, "Next")
    assert "1 of 2 right" in page(explorer)


def test_back_shows_the_guess_of_that_step_and_start_again_clears_them():
    explorer = cement(guess_first=True)
    for guess in ("add x2", "add x1"):
        press(press(explorer.set(guess=guess), "Next"), "Next")
    for guess in ("add x1", "add x2"):
        press(explorer, "Back")
        assert explorer.controls["guess"].value == guess and explorer.controls["guess"].disabled
    assert explorer.sentence.startswith("You guessed “add x2”. x4 enters")

    press(explorer.set(step=2), "Start again")
    assert explorer.controls["step"].value == 0 and explorer.sentence.startswith("What will")
    assert explorer.controls["guess"].value == "no guess" and "of 2 right" not in page(explorer)


def test_the_guesses_on_offer_follow_the_search():
    explorer = cement(guess_first=True).set(direction="backward", guess="drop x3")
    assert press(explorer, "Next").sentence.startswith("Right! x3 leaves")


def start_playing(explorer):
    """As the page does. Returns the name of the state in this version of ipywidgets."""
    play = explorer.controls["step"]
    state = "playing" if play.has_trait("playing") else "_playing"
    play.set_state({state: True, "value": play.value + 1})
    return state


@pytest.mark.parametrize(
    "action",
    ["Back", "Next", "Start again", {"guess_first": True}, {"direction": "backward"}],
)
def test_any_other_control_pauses_play(action):
    explorer = cement()
    state = start_playing(explorer)
    assert getattr(explorer.controls["step"], state)
    press(explorer, action) if isinstance(action, str) else explorer.set(**action)
    assert not getattr(explorer.controls["step"], state)


def test_play_goes_on_to_the_end():
    explorer = cement().set(step=3)
    start_playing(explorer)
    assert explorer.sentence.startswith("The search stops")
