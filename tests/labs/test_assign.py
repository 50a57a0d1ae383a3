"""No solution reaches the class, and nobody's file is overwritten."""

import shutil

import nbformat
import pytest
from lab_tools import BEGIN, END, MASTER, OPENING, cell, mark, run_in_kernel, said, write
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

import teachsel as ts
from teachsel.commands.cli import main
from teachsel.errors import InputError
from teachsel.linear.result import Plottable
from teachsel.marking.assign import assign
from teachsel.marking.master import Master
from teachsel.marking.prompts import prompts

ASK = 'lab.number("Q1", x)'
QUESTION = f'{BEGIN}\nx = len("SECRET")\n{END}\n{ASK}'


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
        (f"{QUESTION}\nif x < 0: lab.number('Q2', x)", "never reached"),
        (f"{QUESTION}\nx = lab.carry_forward(x)", "inside ### BEGIN and END MARKING"),
        ("lab.terms('Q1', ['a'])\nx = lab.carry_forward(['a'])", "a number or has options"),
        (f"{QUESTION}\n### BEGIN MARKING\nlab.carry_forward(x)\n### END MARKING", "the result"),
        (QUESTION.replace(", x)", ", x, points='2')"), "needs a number of points"),
        (QUESTION.replace(", x)", ", x, points=-2)"), "needs a number of points"),
        (f"{QUESTION}\nraise SystemExit", "cell 2: SystemExit"),
        (f"### BEGIN MARKING\ny = 1\n### END MARKING\n{QUESTION}\nprint(y)", "code uses y"),
        (f"{QUESTION}\nlab.mistake(7, 'One less.')", "inside ### BEGIN and END MARKING"),
        (f"{BEGIN}\nx = 6\n{ASK}\n{END}", "out of the block"),
        (f"{QUESTION}\n{ASK}", "asked twice"),
        (QUESTION.replace("Q1", "total"), "needs another name"),
        (f"x = ...\n{ASK}", "no solution for Q1"),
        (f"x = 'six'\n{ASK}", "Give one number"),
        (f"x = 1 / 0\n{ASK}", "cell 2: ZeroDivisionError"),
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
    assert prompts(Master(path)) == {"Q1": "<p>How long?</p>"}


def test_feedback_quotes_each_questions_own_words(tmp_path):
    both = "## Counting\n\n**Q1** (1 point). Is it 2**p or 2**k? **Q2** (2 points). Try `2**p` <b>."
    cells = [new_markdown_cell(both), new_markdown_cell("A tip."), QUESTION]
    found = prompts(Master(write(tmp_path, *cells, QUESTION.replace("Q1", "Q2"))))
    assert found["Q1"] == "<p>Is it 2**p or 2**k?</p>"
    assert found["Q2"] == "<p>Try <code>2**p</code> &lt;b&gt;.</p>"


def test_a_name_that_a_later_cell_needs_gets_a_blank(tmp_path):
    source = f"{BEGIN}\nmodel = 'SECRET'\nn = 2\nx = len(model)\n{END}\n{ASK}"
    copy = assign(write(tmp_path, source, "def f(n):\n    return n * model"))
    lines = nbformat.read(copy, 4).cells[2].source.splitlines()
    assert [line.split()[0] for line in lines[:-1]] == ["model", "x"]


def test_the_blanks_are_in_the_order_of_the_solution(tmp_path):
    source = f"{BEGIN}\nfig, ax = 1, 2\ntext = 'SECRET'\n{END}\nlab.figure('Q1', fig, text)"
    copy = nbformat.read(assign(write(tmp_path, source)), 4)
    assert copy.cells[2].source.startswith("fig = ...") and 'text = r"""' in copy.cells[2].source


def test_assign_expands_a_pattern_itself(tmp_path, capsys):
    write(tmp_path, QUESTION)
    shutil.copy(MASTER, tmp_path / "y.ipynb")
    assert main(["assign", str(tmp_path / "*.ipynb")]) == 0
    assert sorted(path.name for path in tmp_path.glob("labs/*")) == ["x.ipynb", "y.ipynb"]
    assert main(["assign", str(tmp_path / "*.txt")]) == 1
    assert "There is no file" in capsys.readouterr().err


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


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        (
            "left = [1, 2, 4]\nfor k in (1, 2): display(left); left.remove(k)\nx = sum(left)",
            4,
        ),
        ("x = 0\nfor k in (1, 2): x += k; ts.explore.vif().set(k=k)", 3),
        ("%matplotlib inline\n!false\n%time x = 5", 5),
        ("plot = 2\nx = plot + 1", 3),
        ("import matplotlib.pyplot as plt\nx = plt.hist([1, 1, 9], bins=2)[0][0]\nplt.show()", 2),
        ("x = len(ts.explore.criteria().result.terms)", 0),
    ],
)
def test_the_key_is_what_the_master_computes(tmp_path, source, answer):
    path = write(tmp_path, "import teachsel as ts", f"{source}\n{ASK}")
    assert Master(path).answers("ab1")["Q1"].answer == answer


def test_marking_draws_no_picture_and_leaves_the_library_as_it_was(tmp_path):
    plot = Plottable.plot
    drawing = "ts.stepwise('y ~ .', ts.load('cement')).plot().savefig('drawn.png')"
    Master(write(tmp_path, "import teachsel as ts", drawing, "ts.explore.nothing()", QUESTION))
    assert not (tmp_path / "drawn.png").exists()
    assert Plottable.plot is plot and not hasattr(ts.explore, "nothing")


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
    assert "Still to get right: Q2, Q3, Q4, Q5 and Q6." in lines[-1]
    assert mark(tmp_path, {"a.ipynb": notebook})["a.ipynb"]["status"] == "practice copy"
