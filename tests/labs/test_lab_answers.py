"""What a student's notebook draws, accepts and says."""

import base64
import hashlib
import json
import subprocess
import sys
import zlib

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from teachsel.errors import InputError
from teachsel.labs import Lab
from teachsel.labs.answers import Question
from teachsel.labs.practice import Practice, pack

ROWS = pd.DataFrame({"row": range(1000)})


def test_draws_are_frozen():
    lab = Lab("frozen", student_id="ab123")
    assert lab.sample(ROWS, 5)["row"].tolist() == [536, 157, 213, 922, 905]
    assert lab.noise(ROWS[:2], 2).to_numpy().tolist() == [[0.368, 0.608], [-1.309, -1.975]]
    assert lab.shuffle("abcde") == ["b", "e", "c", "d", "a"]


def test_a_sample_follows_the_documented_recipe():
    stream = hashlib.shake_256(json.dumps(["x", "ab123", "rows"]).encode()).digest(4000)
    order = sorted(range(1000), key=lambda row: stream[4 * row : 4 * row + 4])
    assert Lab("x", "ab123").sample(ROWS, 1000)["row"].tolist() == order


def test_draws_depend_on_the_lab_and_the_id_but_not_on_how_it_was_typed():
    def rows(lab, student):
        return Lab(lab, student).sample(ROWS, 20)["row"].tolist()

    assert rows("x", "ab123") == rows("x", " AB 123\u200b") == rows("x", "ａｂ１２３")
    assert rows("x", 123) == rows("x", "123")
    assert rows("x", "ab124") != rows("x", "ab123") != rows("y", "ab123")


def test_noise_is_standard_normal_and_independent():
    noise = Lab("x", "ab123").noise(ROWS, 10)
    assert stats.kstest(noise.to_numpy().ravel(), "norm").pvalue > 0.01
    assert np.abs(noise.corr() - np.eye(10)).max().max() < 0.12


@pytest.mark.parametrize(
    ("arguments", "message"), [(("",), "Type your ID"), ((" ",), "Type"), (("a", 2), "Upgrade")]
)
def test_a_lab_refuses_to_open(arguments, message):
    with pytest.raises(InputError, match=message):
        Lab("x", *arguments)


@pytest.mark.parametrize(
    ("kind", "arguments", "reply"),
    [
        ("number", [np.float32(0.125)], "✓ Q1 recorded: 0.125"),
        ("number", [pd.Series([np.int64(7)])], "✓ Q1 recorded: 7"),
        ("number", [0.78], "keep 3 significant figures"),
        ("number", [...], "○ Q1 is not answered"),
        ("number", ["0.5"], "without quotes"),
        ("number", [(0, 5)], "Give one number"),
        ("number", [True], "Give one number"),
        ("number", [np.nan], "not a finite number"),
        ("number", [10**400], "not a finite number"),
        ("number", [ROWS], "a whole DataFrame"),
        ("terms", [{"slg", "OBP"}, ["OBP", "SLG"]], "recorded: [OBP, SLG]"),
        ("terms", ["W ~ SLG + OBP"], "recorded: [OBP, SLG]"),
        ("terms", [[]], "recorded: []"),
        ("terms", [["OPB"], ["OBP", "SLG"]], "Did you mean 'OBP'?"),
        ("terms", [[1, 2]], "list of names"),
        ("path", [pd.Index(["SLG", "OBP"])], "recorded: [SLG, OBP]"),
        ("path", [{"SLG", "OBP"}], "order matters"),
        ("choice", [" bic ", ["AIC", "BIC"]], "recorded: BIC"),
        ("function", [lambda x: np.array([x, 2 * x]), [(1,), (2,)]], "[[1, 2], [2, 4]]"),
        ("function", [lambda x: 1 / x, [(1,), (0,)]], "On input 2 your function raised Zero"),
        ("function", [lambda x: None, [(1,)]], "no return"),
        ("function", [lambda x: ..., [(1,)]], "not answered"),
        ("written", ["\n\n"], "not answered"),
        ("written", ["Two words"], "recorded: 2 words"),
        ("written", ["x" * 30_000], "Shorten it"),
        ("figure", [..., ""], "○ Q1 is not answered"),
        ("figure", [None, "Curved."], "✗ Q1 is not complete. Give a matplotlib figure"),
        ("figure", [Figure().subplots(), ""], "Now write your comment"),
        ("figure", [Figure().subplots(1, 2), "Curved."], "recorded: a figure and 1 word"),
    ],
)
def test_a_cell_says_at_once_whether_the_form_is_right(capsys, kind, arguments, reply):
    getattr(Lab("x", "ab123"), kind)("Q1", *arguments)
    assert reply in capsys.readouterr().out


def test_the_last_cell_lists_what_is_unanswered(capsys):
    lab = Lab("x", "ab123")
    lab.number("Q1", 1.25)
    lab.number("Q2", "many")
    lab.finish(["Q1", "Q2", "Q3"])
    *_, first, second, third, summary = capsys.readouterr().out.splitlines()
    assert first == "✓ Q1 recorded: 1.25"
    assert second.startswith("✗ Q2 is not recorded") and third.startswith("✗ Q3 has no result")
    assert "Missing from what you hand in: Q2 and Q3." in summary


@pytest.mark.parametrize(
    "wrap", [lambda x: np.array([x]), np.float64, lambda x: pd.Series([x]), lambda x: np.eye(1) * x]
)
def test_a_function_may_return_its_number_in_any_wrapping(wrap):
    lab = Lab("x", "ab123")
    lab.function("Q1", wrap, [(1.5,), (2.5,)])
    given = lab.questions["Q1"].answer
    assert Question("function", 1, answer=[1.5, 2.5]).judge(given).right
    assert Question("function", 1, answer=given).judge([1.5, 2.5]).right
    assert not Question("function", 1, answer=[1.5, 3.5]).judge(given).right


@pytest.mark.parametrize("label", ["Marking:", "\n**Marking**:", "Rubric:", "(mark scheme:"])
def test_a_practice_copy_has_the_model_answer_without_the_rubric(capsys, label):
    key = pack({"Q1": Question("written", 1, answer=f"It overfits. {label} a point\nfor that.")})
    assert b"a point" not in zlib.decompress(base64.b64decode(key))
    Practice("x", 1, key).written("Q1", "No idea.")
    assert capsys.readouterr().out.endswith("compare yours with this answer. It overfits.\n")


def test_a_function_cannot_spoil_its_inputs():
    chosen = ["a"]
    Lab("x", "ab123").function("Q1", lambda terms: terms.pop(), [(chosen,)])
    assert chosen == ["a"]


def test_any_rounding_to_three_figures_or_more_is_right_and_a_near_miss_is_not():
    rng = np.random.default_rng(0)
    for right in (rng.normal(size=300) * 10.0 ** rng.integers(-5, 6, 300)).tolist():
        question = Question("number", 1, answer=right)
        assert all(question.judge(float(f"{right:.{k}g}"))[0] for k in range(3, 9))
        assert not any(question.judge(right * off)[0] for off in (0.9995, 1.0005, -1))


def test_tolerances():
    assert "rounded too far" in Question("number", 1, answer=0.78449).judge(0.78)[1]
    assert Question("number", 1, answer=0.78449, within=0.01).judge(0.78)[0]
    assert not Question("number", 1, answer=12_321).judge(12_320)[0]
    assert Question("number", 1, answer=0.0).judge(1e-15)[0]
    assert Question("number", 1, answer=1.0, also_right=[3.0]).judge(3)[0]
    assert not Question("function", 1, answer=[1.0, 2.0]).judge([1.0])[0]


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (0.06676, [0.0668, 0.0667, 0.9123 - 0.8456], [0.0666, 0.0669, 0.067, 0.06672]),
        (200.6, [201, 200.6, 200.63], [200, 202, 200.5, 200.7]),
        (256.0, [256], [255, 257]),
        (1e-5, [0.00001], [0]),
    ],
)
def test_the_last_decimal_may_be_lost_and_no_more(answer, right, wrong):
    question = Question("number", 1, answer=answer)
    assert [given for given in right + wrong if question.judge(given)[0]] == right


def test_a_known_mistake_inside_the_tolerance_is_still_a_mistake():
    question = Question("number", 1, answer=0.91256, mistakes=[(0.91247, "Adjusted.")])
    assert question.judge(0.91247) == question.judge(0.912) == (False, "Adjusted.")
    assert question.judge(0.91256)[0] and question.judge(0.913)[0]
    assert "round an earlier result" in question.judge(0.91412)[1]


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("teachsel.labs.lab", {"nbformat", "jinja2"}), ("teachsel.commands.marking", {"numpy"})],
)
def test_nothing_heavy_is_loaded_before_it_is_needed(module, heavy):
    check = f"import sys, {module}; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
