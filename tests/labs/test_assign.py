"""No solution reaches the class, and nobody's file is overwritten."""

import shutil

import nbformat
import pytest
from lab_tools import MASTER, cell, mark, run_in_kernel, said
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from teachsel.commands.cli import main
from teachsel.errors import InputError
from teachsel.labs.assign import assign
from teachsel.labs.master import Master

OPENING = 'from teachsel.labs import Lab\nlab = Lab("x", student_id="SECRET", format=1)'
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
ASK = 'lab.number("Q1", x)'
QUESTION = f'{BEGIN}\nx = len("SECRET")\n{END}\n{ASK}'


def write(folder, *cells, opening=OPENING):
    cells = [new_code_cell(each) if isinstance(each, str) else each for each in (opening, *cells)]
    nbformat.write(new_notebook(cells=cells, metadata={"notes": "SECRET"}), folder / "x.ipynb")
    return folder / "x.ipynb"


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        (BEGIN, END),
        (f"    {BEGIN}", f"\t{END}  "),
        ("#begin solution", "#### End  Solution ###"),
        (f"{BEGIN}\r", f"{END}\r"),
    ],
)
def test_markers_are_understood(tmp_path, begin, end):
    source = f'def f():\n{begin}\n    return len("SECRET")\n{end}\n\n\nlab.function("Q1", f, [()])'
    copy = assign(write(tmp_path, source))
    assert "SECRET" not in copy.read_text()
    assert nbformat.read(copy, 4).cells[2].source.startswith("def f():\n    return ...")


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        (BEGIN, ""),
        ("", END),
        (END, BEGIN),
        (f"{BEGIN}\n{BEGIN}", END),
        (BEGIN, "### END MARKING"),
        ("### BEGIN SOLUTON", END),
        ("### BEGN SOLUTON", "### EDN SOLUTION"),
        ("### BEGIN_SOLUTION", "### END_SOLUTION"),
        ("### SOLUTION START", "### SOLUTION END"),
        ("### BEGIN SOLUTION: the easy way to do it", "### END SOLUTION of the easy way to do it"),
        ("### BEGIN ANSWER", "### END ANSWER"),
        ("### BEGIN", "### END"),
        ("### begin soln", "### end soln"),
        ("pass  # SOLUTION", ""),
        (f"pass  {BEGIN}", f"pass  {END}"),
        ("### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"),
        ("# === BEGIN MARK SCHEME ===", "# === END MARK SCHEME ==="),
    ],
)
@pytest.mark.parametrize("kind", [new_code_cell, new_markdown_cell])
def test_a_doubtful_marker_fails_the_build(tmp_path, begin, end, kind):
    with pytest.raises(InputError, match="cell 3"):
        assign(write(tmp_path, QUESTION, kind(f'{begin}\n"SECRET"\n{end}')))
    assert not (tmp_path / "labs").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (f"x = 6\n{ASK}", "must solve it"),
        (f"# answer below\nx = 6\n# answer above\n{ASK}", "must solve it"),
        (f"{BEGIN}\ny = 5\n{END}\nx = 6\n{ASK}", "would already answer Q1"),
        (f"e = []\nfor k in (1, 2): e.append(k); display(k)\nx = sum(e)\n{ASK}", "never reached"),
        (f"x = 0\nfor k in (1, 2): x += k; display(k)\nx += 1\n{ASK}", "never reached"),
        (f"{QUESTION}\nlab.mistake(7, 'One less.')", "inside ### BEGIN and END MARKING"),
        (f"{BEGIN}\nx = 6\n{ASK}\n{END}", "out of the block"),
        (f"{QUESTION}\n{ASK}", "asked twice"),
        (QUESTION.replace("Q1", "total"), "needs another name"),
        (f"x = ...\n{ASK}", "no solution for Q1"),
        (f"x = 'six'\n{ASK}", "Give one number"),
        (f"x = 1 / 0\n{ASK}", "cell 2: ZeroDivisionError"),
        (f"x = ts.explore.vif().result\n{ASK}", "never reached"),
        (f"import os\nx = int.from_bytes(os.urandom(6))\n{ASK}", "changes from run to run"),
        ("x = = 1", "cell 2"),
        ("x = 1", "asks nothing"),
    ],
)
def test_a_faulty_master_is_refused(tmp_path, source, message):
    with pytest.raises(InputError, match=message):
        assign(write(tmp_path, source))


@pytest.mark.parametrize(
    "unmarked",
    [
        new_code_cell('lab.number("Q2", x + len("SECRET"))'),
        new_markdown_cell("SECRET", metadata={"nbgrader": {"solution": True}}),
        new_code_cell("'SECRET'", metadata={"tags": ["solution"]}),
    ],
)
def test_a_solution_without_markers_fails_the_build(tmp_path, unmarked):
    with pytest.raises(InputError, match="cell 3"):
        assign(write(tmp_path, QUESTION, unmarked))


def test_a_hidden_function_leaves_its_first_line(tmp_path):
    source = f'{BEGIN}\ndef f(a):\n    return "SECRET"\n{END}\nlab.function("Q1", f, [(1,)])'
    copy = nbformat.read(assign(write(tmp_path, source)), 4)
    assert copy.cells[2].source.startswith("def f(a):\n    return ...")


def test_feedback_quotes_a_question_without_its_solution(tmp_path):
    path = write(tmp_path, new_markdown_cell(f"How long?\n{BEGIN}\nSECRET\n{END}"), QUESTION)
    assert Master(path).prompt("Q1") == "How long?"


def test_a_master_finds_a_module_beside_it(tmp_path):
    (tmp_path / "course_constants.py").write_text("x = 8")
    path = write(tmp_path, f"from course_constants import x\n{ASK}")
    assert Master(path).questions["Q1"].answer == 8


def test_other_files_are_no_masters(tmp_path):
    with pytest.raises(InputError, match="not a lab's master"):
        Master(write(tmp_path, opening="x = 1"))
    with pytest.raises(InputError, match="Upgrade"):
        Master(write(tmp_path, QUESTION, opening=OPENING.replace("format=1", "format=2")))
    for content in (b"", b"[]", b"{}", b"\xff\x00"):
        (tmp_path / "x.ipynb").write_bytes(content)
        with pytest.raises(InputError, match="not a notebook"):
            Master(tmp_path / "x.ipynb")


def test_no_solution_survives_in_outputs_metadata_or_attachments(tmp_path):
    code = new_code_cell(
        f"{QUESTION}\n### BEGIN MARKING\nlab.hint('SECRET')\n### END MARKING",
        outputs=[new_output("stream", text="SECRET")],
        metadata={"nbgrader": {"grade_id": "SECRET", "solution": True}},
    )
    text = new_markdown_cell(
        f"![](attachment:a.png2)\n{BEGIN}\nSECRET ![](attachment:a.png)\n{END}",
        attachments={"a.png": {"image/png": "SECRET"}, "a.png2": {"image/png": "SHOWN"}},
    )
    copy = assign(write(tmp_path, code, text, new_raw_cell(f"{BEGIN}\nSECRET\n{END}")))
    assert "SECRET" not in copy.read_text()
    assert "SHOWN" in copy.read_text()
    nbformat.validate(nbformat.read(copy, 4))


def test_marking_skips_what_is_only_for_show(tmp_path):
    show = "%matplotlib inline\n!false\nfig, ax = plt.subplots()\nax.bar(1, 2)\nmissing.plot()"
    reuse = 'ax = 2\nlab.number("Q2", ax * x)'
    questions = Master(write(tmp_path, show, QUESTION, reuse)).questions
    assert [question.answer for question in questions.values()] == [6, 12]


def test_only_an_untouched_copy_is_replaced(tmp_path, capsys):
    path = shutil.copy(MASTER, tmp_path / "x.ipynb")
    assert main(["assign", str(path), "--output", str(tmp_path)]) == 1
    assert "not an untouched copy" in capsys.readouterr().err
    assert path.read_bytes() == MASTER.read_bytes()

    copy = assign(path)
    blank = copy.read_text("utf-8")
    assert assign(path, copy.parent, practice=True).name == "x-practice.ipynb"
    assert assign(path, practice=True).parent != copy.parent
    assert assign(path).read_text("utf-8") == blank

    work = blank.replace("variance = ...", "variance = 1")
    copy.write_text(work, "utf-8")
    with pytest.raises(InputError, match="not an untouched copy"):
        assign(path)
    assert copy.read_text("utf-8") == work


def test_the_practice_copy_says_right_or_wrong_and_cannot_be_handed_in(tmp_path):
    notebook = nbformat.read(assign(MASTER, tmp_path, practice=True), 4)
    assert ".var()" not in nbformat.writes(notebook)
    notebook.cells.remove(cell(notebook, "explore"))
    tries = ['teams["W"].var(ddof=0)', "1.25", 'teams["W"].var()']
    cell(notebook, "q1").source = "\n".join(f'lab.number("Q1", {each})' for each in tries)
    lines = said(run_in_kernel(notebook))
    assert lines[1].endswith("is not right. You divided by n.")
    assert lines[2] == "✗ Q1: 1.25 is not right. Try .var()."
    assert lines[3].endswith("is right.")
    assert "Still to get right: Q2, Q3, Q4, Q5, Q6." in lines[-1]
    assert mark(tmp_path, {"a.ipynb": notebook})["a.ipynb"]["status"] == "practice copy"
