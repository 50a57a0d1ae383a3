"""Whatever is handed in gets the right marks, or a status and no score."""

import json
import os
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from lab_tools import (
    FROZEN,
    MASTER,
    as_bytes,
    cell,
    edit,
    hand_in,
    mark,
    master,
    output,
    overview,
    page,
    sheet,
    solved,
    type_id,
    without_outputs,
)

from teachsel.commands.cli import main
from teachsel.errors import InputError
from teachsel.labs.receipt import MIME
from teachsel.marking import batch, judging, submissions

FULL = "7"  # of 10: the other three points are for the written answer


def changed(change):
    notebook = solved("ab1")
    change(notebook)
    return notebook


@pytest.mark.parametrize("output_type", [MIME, "dropped by an editor"])
def test_a_version_1_master_still_marks_a_version_1_submission(tmp_path, output_type):
    content = (FROZEN / "submission-v1.ipynb").read_bytes()
    row = mark(tmp_path, {"a": content.replace(MIME.encode(), output_type.encode())})["a"]
    assert list(row.values())[1:11] == ["ab123", "marked", "2", "1", "1", "1", "2", "", "", FULL]
    assert "We have different IDs." in overview(tmp_path)


def test_grade_expands_a_pattern_itself_and_suits_an_old_console(tmp_path):
    hand_in(tmp_path, {"李.ipynb": b"", "b.ipynb": solved("b"), "notes.txt": b""})
    command = [sys.executable, "-m", "teachsel", "grade", MASTER, "--output", "out", "in/*.ipynb"]
    console = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"?.ipynb: Corrupt" in subprocess.check_output(command, cwd=tmp_path, env=console)
    assert list(sheet(tmp_path)) == ["b.ipynb", "李.ipynb"]
    assert main(["grade", str(MASTER), "--output", str(tmp_path / "out")]) == 0
    assert main(["grade", str(MASTER), "--output", str(tmp_path / "elsewhere")]) == 1


def test_no_worker_outlives_a_killed_command(tmp_path):
    slow = tmp_path / "master.ipynb"
    pause = "import time; time.sleep(lab.student_id != 'practice'); criterion = "
    slow.write_text(MASTER.read_text().replace("criterion = ", pause))
    hand_in(tmp_path, dict.fromkeys(map(str, range(judging.LARGE_CLASS)), solved("a")))
    command = psutil.Popen([sys.executable, "-m", "teachsel", "grade", slow, "in"], cwd=tmp_path)
    while command.poll() is None and len(command.children()) < min(2, os.cpu_count()):
        time.sleep(0.1)
    workers = command.children(recursive=True)
    command.kill()
    command.wait()
    _, left = psutil.wait_procs(workers, timeout=3)
    assert workers and all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)


def test_a_run_that_stopped_at_an_error_is_held_with_its_essay(tmp_path):
    notebook = solved("a", Q4=None, Q5=None, Q6=None)
    cell(notebook, "q4")["outputs"] = [{"output_type": "error", "ename": "NameError"}]
    essay = cell(notebook, "q6")
    essay["source"] = "".join(essay["source"]).replace('r"""', 'r"""My own words.')
    row = mark(tmp_path, {"a": notebook})["a"]
    assert (row["status"], row["Q1"], row["Q4"], row["total"]) == ("incomplete", "2", "", "")
    assert "stopped by an error: Q4, Q5, Q6" in row["held because"]
    assert "My own words." in overview(tmp_path)
    assert "right answer" not in page(tmp_path, "a")  # the student may yet hand it in again

    edit(tmp_path, {"a": {"release": "yes"}})
    assert mark(tmp_path)["a"]["held because"] == "To mark by hand: Q6."
    edit(tmp_path, {"a": {"Q6": "2"}})
    row = mark(tmp_path)["a"]
    assert (row["held because"], row["total"]) == ("", "6")


def test_work_that_was_never_run_is_held_but_a_question_left_blank_is_not(tmp_path):
    not_run = solved("a", Q4=None, Q6=None)
    cell(not_run, "q4")["source"] = 'criterion = "BIC"\nlab.choice("Q4", criterion, [])'
    revised = solved("c", Q6="First words.")
    cell(revised, "q6")["source"] = 'why = r"""First words. More."""\nlab.written("Q6", why)'
    rows = mark(tmp_path, {"a": not_run, "b": solved("b", Q4=None, Q6=None), "c": revised})
    assert [row["status"] for row in rows.values()] == ["incomplete", "marked", "incomplete"]
    assert (rows["b"]["total"], rows["b"]["held because"]) == ("6", "")
    assert "First words. More." in overview(tmp_path)


def strip_metadata(notebook):
    del notebook["metadata"]
    for each in notebook["cells"]:
        del each["metadata"], each["id"]


def add_cells_and_warnings(notebook):
    warning = {"output_type": "stream", "name": "stderr", "text": ["FutureWarning: ..."]}
    error = {"output_type": "error", "ename": "NameError", "evalue": "x", "traceback": []}
    cell(notebook, "q1")["outputs"].insert(0, warning)
    notebook["cells"].insert(0, {"cell_type": "code", "source": [], "outputs": [error]})


def as_colab_saves(notebook):
    notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}, "widgets": {}})
    for each in notebook["cells"]:
        each["metadata"] = {"id": each.pop("id"), "colab": {"height": 17}, "outputId": "9f"}
        each["source"] = "".join(each["source"]).splitlines(keepends=True)


def duplicate_with_an_older_answer(notebook):
    notebook["cells"].append(cell(notebook, "q1") | {"outputs": [output("ab1", {"Q1": 5}, time=0)]})


def retype_the_opening(notebook):
    cell(notebook, "open")["source"] = 'me = "ab1"\nlab = Lab("frozen", me)'


ORDINARY = {
    "renamed": ("lab1 (1).ipynb", solved("ab1")),
    "saved as text": ("lab1.ipynb.txt", solved("ab1")),
    "in a folder": ("Zoë Ñ_77_assignsubmission_file_/lab.ipynb", solved("ab1")),
    "no metadata": ("a.ipynb", changed(strip_metadata)),
    "extra cells": ("a.ipynb", changed(add_cells_and_warnings)),
    "moved cells": ("a.ipynb", changed(lambda notebook: notebook["cells"].reverse())),
    "duplicated cell": ("a.ipynb", changed(duplicate_with_an_older_answer)),
    "ID in a variable": ("a.ipynb", changed(retype_the_opening)),
    "ID in capitals": ("a.ipynb", type_id(solved("ab1"), " AB1")),
    "Colab": ("a.ipynb", changed(as_colab_saves)),
    "Windows": (
        "a.ipynb",
        json.dumps(solved("ab1"), indent=1).replace("\n", "\r\n").encode("utf-8-sig"),
    ),
    "UTF-16": ("a.ipynb", json.dumps(solved("ab1")).encode("utf-16")),
}


@pytest.mark.parametrize("case", ORDINARY)
def test_marked_as_usual(tmp_path, case):
    name, content = ORDINARY[case]
    row = mark(tmp_path, {name: content})[name]
    assert (row["id"], row["status"], row["total"]) == ("ab1", "marked", FULL)


def replaced(student, old, new):
    return as_bytes(solved(student)).replace(old, new)


def test_an_odd_file_gets_a_status_and_no_score_and_the_batch_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "LARGEST_MB", 1)
    odd = [
        ("corrupt", b""),
        ("corrupt", as_bytes(solved("a"))[:900]),
        ("corrupt", {"cells": [7]}),
        ("corrupt", b'{"cells":' + b"[" * 100_000),
        ("corrupt", replaced("b", b'"answers": {}', b'"answers": 3')),
        ("not a notebook", b"%PDF-1.7 \xff\xfe"),
        ("not a notebook", b'<html>"cells"</html>'),
        ("not a notebook", {"name": "package"}),
        ("another lab", replaced("c", b"frozen", b"lab2")),
        ("another lab", without_outputs(json.loads(replaced("d", b"frozen", b"lab2")))),
        ("another lab", {"cells": []}),
        ("outputs cleared", without_outputs(solved("e"))),
        ("no ID", type_id(without_outputs(solved("f")), "")),
        ("no answers", solved("g", **dict.fromkeys(master().questions))),
        ("ID changed", type_id(solved("h"), "i")),
        ("newer format", replaced("j", b'"format": 1', b'"format": 2')),
        ("too large", as_bytes(solved("k")) + b" " * 2**20),
    ]
    files = {f"{number:02}.ipynb": content for number, (_, content) in enumerate(odd)}
    *rows, good = mark(tmp_path, files | {"good.ipynb": solved("ab1")}).values()
    assert [row["status"] for row in rows] == [status for status, _ in odd]
    assert all(row["note"] and row["Q1"] == row["total"] == "" for row in rows)
    assert good["total"] == FULL
    assert len(list((tmp_path / "out" / "feedback").iterdir())) == len(odd) + 1


def test_a_master_that_fails_for_one_id_stops_only_that_file(tmp_path):
    path = tmp_path / "master.ipynb"
    path.write_text(
        MASTER.read_text().replace('"criterion = ', "\"1 / (lab.student_id != 'a'); criterion = ")
    )
    rows = mark(tmp_path, {"a": solved("a"), "b": solved("b")}, against=path)
    assert [(row["status"], row["total"]) for row in rows.values()] == [
        ("master failed", ""),
        ("marked", FULL),
    ]


def test_a_large_class_is_marked_as_a_small_one_is(tmp_path, monkeypatch):
    files = {"a": solved("a", Q1=0.5), "b": b"", "c": solved("c"), "d": solved("d", Q4="AIC")}
    in_one_process = mark(tmp_path, files)
    monkeypatch.setattr(judging, "LARGE_CLASS", 2)
    assert mark(tmp_path) == in_one_process


def test_two_files_with_one_id_are_both_flagged(tmp_path):
    rows = mark(tmp_path, {"a": solved("ab1"), "b": type_id(solved("ab1"), "AB1")}).values()
    assert [(row["status"], row["total"]) for row in rows] == [("duplicate ID", "")] * 2


def test_answers_recorded_under_another_id_do_not_count(tmp_path):
    pasted = solved("me", Q4=None)
    cell(pasted, "q4")["outputs"] = cell(solved("friend"), "q4")["outputs"]
    rerun = type_id(solved("friend"), "me2")
    cell(rerun, "open")["outputs"] = [output("me2", {}, time=2)]
    rows = mark(
        tmp_path, {"pasted": pasted, "rerun": rerun, "z": replaced("friend", b"friend", b"me3")}
    )
    assert (rows["pasted"]["Q4"], rows["pasted"]["total"]) == ("0", "6")
    assert "another ID" in rows["pasted"]["held because"]
    assert (rows["rerun"]["status"], rows["rerun"]["total"]) == ("ID changed", "")
    assert [rows["z"][name] for name in ("Q1", "Q3", "Q5")] == ["0"] * 3


@pytest.mark.parametrize("junk", [float("nan"), 10**400, {"a": 1}, [[[[[[1]]]]]], [1, "a"], True])
def test_a_malformed_answer_is_only_wrong(tmp_path, junk):
    row = mark(tmp_path, {"a": solved("a", Q1=junk, Q3=junk, Q4=junk, Q5=junk, Q6=junk)})["a"]
    assert (row["status"], row["total"]) == ("marked", "1")


def test_the_pages_name_mistakes_and_gather_the_writing(tmp_path):
    right = master().answers("a")
    slips = {"Q1": right["Q1"].answer * 29 / 30, "Q3": right["Q3"].answer[::-1], "Q6": "By luck."}
    rows = mark(tmp_path, {"a": solved("a", **slips), "b": solved("b", Q6=None)})
    assert (rows["a"]["Q6"], rows["b"]["Q6"]) == ("", "0")
    feedback = page(tmp_path, "a")
    assert "You divided by n." in feedback and "in another order" in feedback
    assert "4 of 10 points" in feedback and "drawn from my ID" not in feedback
    summary = overview(tmp_path)
    assert (summary.count(" 50%"), summary.count(" 100%\n")) == (2, 3)
    assert "By luck." in summary and "1 × You divided by n." in summary


def test_an_answer_to_a_question_that_the_master_lacks_is_a_doubt(tmp_path):
    rows = mark(tmp_path, {"b": replaced("b", b'{"Q4"', b'{"Q9"')})
    assert "doesn't ask Q9" in rows["b"]["held because"]


def test_a_replaced_file_leaves_no_feedback_page(tmp_path):
    mark(tmp_path, {"late": b""})
    (tmp_path / "out" / "feedback" / "mine.html").touch()
    mark(tmp_path, {"late": solved("a")})
    assert sorted(path.name[:2] for path in tmp_path.glob("out/feedback/*")) == ["a-", "mi"]


def test_a_submission_is_never_run(tmp_path):
    notebook = solved("a")
    cell(notebook, "q1")["source"] = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert mark(tmp_path, {"a": notebook})["a"]["total"] == FULL
    assert not (tmp_path / "ran").exists()


def test_text_stays_text(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("=1+1.ipynb", as_bytes(solved("=2+2", Q6="<script>x</script>\ud800")))
        archive.writestr("../../<b>.ipynb", as_bytes(solved("../../<b>;@x", Q4="<b>")))
    rows = mark(tmp_path, source="all.zip")
    assert rows["'=1+1.ipynb"]["id"] == "'=2+2"
    assert rows["../../<b>.ipynb"]["id"] == "../../<b>;'@x"
    assert {path.name for path in tmp_path.iterdir()} == {"all.zip", "out"}
    pages = "".join(path.read_text("utf-8") for path in tmp_path.glob("out/**/*.html"))
    assert "&lt;script&gt;x" in pages and "<script>" not in pages
    assert "../../&lt;b&gt;" in pages and "../<b>" not in pages


def test_a_zip_with_litter_and_a_damaged_entry(tmp_path):
    path = tmp_path / "all.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name in ("a.ipynb", "__MACOSX/._a.ipynb", "x/.ipynb_checkpoints/a.ipynb", ".DS_Store"):
            archive.writestr(name, as_bytes(solved("a")))
        archive.writestr("b.ipynb", as_bytes(solved("bbbb")))
    path.write_bytes(path.read_bytes().replace(b"bbbb", b"cccc"))
    rows = mark(tmp_path, source="all.zip")
    assert {name: row["status"] for name, row in rows.items()} == {
        "a.ipynb": "marked",
        "b.ipynb": "corrupt",
    }


def test_marking_the_folder_that_holds_the_master_and_the_marks(tmp_path):
    (tmp_path / "master.ipynb").write_bytes(MASTER.read_bytes())
    for _ in range(2):
        rows = mark(tmp_path, {"a": solved("a")}, against=tmp_path / "master.ipynb", source=".")
        assert list(rows) == ["in/a"]


def test_a_batch_that_cannot_be_marked_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "MOST_FILES", 2)
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK")
    causes = {"in": "over 2 files", "empty": "no files", "cut.zip": "whole zip", "x": "no folder"}
    for source, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            mark(tmp_path, dict.fromkeys("abc", b""), source=source)
    assert not (tmp_path / "out").exists()
