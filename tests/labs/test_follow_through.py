"""Credit for following through, and figures as answers, in a real kernel."""

import copy
import json

import nbformat
import pytest
from lab_tools import BEGIN, END, mark, overview, page, run_in_kernel, said, write

from teachsel.labs.receipt import MIME
from teachsel.marking.assign import assign

CELLS = [
    'sizes = {"a": 10.5, "b": 20.5, "c": 0, "d": 40.5}',
    f"""{BEGIN}\nbest = "a"\n{END}\nlab.choice("Q1", best, sizes)
### BEGIN MARKING\nlab.accept("d")\nbest = lab.carry_forward(best)\n### END MARKING""",
    f"""{BEGIN}\nthird = sizes[best] / 3.3\n{END}\nlab.number("Q2", third)
### BEGIN MARKING\nlab.mistake(-third, "The sign.")\nthird = lab.carry_forward(third)
### END MARKING""",
    f"""{BEGIN}\ninverse = 1 / third\n{END}\nlab.number("Q3", inverse)""",
    f"""{BEGIN}\nfigure = None\nwords = "It bends."\n{END}\nlab.figure("Q4", figure, words)""",
]


def answered(student, *answers):
    record = {"format": 1, "lab": "x", "id": student, "time": 1}
    record["answers"] = dict(zip(["Q1", "Q2", "Q3", "Q4"], [*answers, "Words."], strict=True))
    return {"cells": [{"cell_type": "code", "source": "", "outputs": [{"data": {MIME: record}}]}]}


@pytest.mark.parametrize(
    ("answers", "points", "feedback"),
    [
        (["a", 3.18, 3.3 / 10.5], "111", ""),
        (["b", 6.21, 3.3 / 20.5], "011", "follows correctly from your answer to Q1, so"),
        (["b", 3.18, 3.3 / 10.5], "011", "The right answer for your data: a"),
        (
            ["b", -6.21, 0.5],
            "000",
            "From your answer to Q1, it would be: 6.21212</p>\n<p><b>The sign.",
        ),
        (["b", 8.0, 0.125], "001", "from your earlier answers, so"),
        (["d", 40.5 / 3.3, 3.3 / 40.5], "111", "follows correctly"),
        (["c", 0, 7.5], "000", ""),  # the master can't go on from this choice
        (["__import__('os')", 6.21, 3.3 / 20.5], "000", ""),
    ],
)
def test_a_wrong_choice_is_paid_for_once(tmp_path, answers, points, feedback):
    row = mark(tmp_path, {"s": answered("s", *answers)}, against=write(tmp_path, *CELLS))["s"]
    assert row["Q1"] + row["Q2"] + row["Q3"] == points
    assert feedback in page(tmp_path, "s")


def test_a_student_with_no_right_number_is_held_for_a_look(tmp_path):
    rows = mark(tmp_path, {"s": answered("s", "a", 7.77, 8.88)}, against=write(tmp_path, *CELLS))
    assert "No number is right" in rows["s"]["held because"]


def test_after_an_error_the_foot_says_what_is_missing_and_the_figure_is_handed_in(tmp_path):
    master = write(tmp_path, *CELLS)
    notebook = nbformat.read(assign(master), 4)
    work = {
        'student_id=""': 'student_id="s"',
        "best = ...": "best = 'a'",
        "third = ...": "third = szes[best]",
        "figure = ...": "import matplotlib.pyplot as plt\nfigure = plt.plot([1, 4, 9])",
        'r"""': 'r"""It <bends>.',
    }
    for each in notebook.cells:
        for blank, filled in work.items():
            each.source = each.source.replace(blank, filled)
    foot = said(run_in_kernel(notebook))[-1].splitlines()
    assert [line[0] for line in foot] == ["✓", "✗", "○", "✓", "✗"]
    assert "Missing from what you hand in: Q2 and Q3." in foot[-1]
    (png,) = [
        out.data["image/png"] for out in notebook.cells[-3].outputs if "image/png" in out.data
    ]

    stripped = json.loads(json.dumps(notebook).replace(MIME, "unknown"))
    for handed_in in (copy.deepcopy(notebook), stripped):
        row = mark(tmp_path, {"s": handed_in}, against=master)["s"]
        assert (row["status"], row["Q1"], row["Q2"], row["Q3"]) == ("incomplete", "1", "", "0")
        assert png.strip() in overview(tmp_path) and "It &lt;bends&gt;." in overview(tmp_path)
