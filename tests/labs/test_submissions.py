"""Whatever is handed in gets the right marks, or a status and no score."""

import json
import zipfile

import pytest
from lab_tools import FROZEN, MASTER, as_bytes, cell, mark, master, output, solved, type_id

from teachsel.commands.cli import main
from teachsel.errors import InputError
from teachsel.labs import marking, submissions

FULL = "7"  # of 10: the other three points are for the written answer


def changed(change):
    notebook = solved("ab1")
    change(notebook)
    return notebook


def page(folder, student):
    (path,) = (folder / "out" / "feedback").glob(f"{student}-*.html")
    return path.read_text("utf-8")


def test_a_version_1_master_still_marks_a_version_1_submission(tmp_path, capsys):
    handed_in = FROZEN / "submission-v1.ipynb"
    assert main(["grade", str(MASTER), str(handed_in), "--output", str(tmp_path / "out")]) == 0
    assert "Marking: 1 of 1" in capsys.readouterr().err
    row = mark(tmp_path, source=handed_in)[handed_in.name]
    assert list(row.values())[1:11] == ["ab123", "marked", "2", "1", "1", "1", "2", "", "", FULL]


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


def without_outputs(notebook):
    for each in notebook["cells"]:
        each["outputs"] = []
    return notebook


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
    monkeypatch.setattr(marking, "LARGE_CLASS", 2)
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
    assert "another ID" in rows["pasted"]["note"]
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
    overview = (tmp_path / "out" / "overview.html").read_text("utf-8")
    assert (overview.count(" 50%"), overview.count(" 100%\n")) == (2, 3)
    assert "By luck." in overview and "1 × You divided by n." in overview


def test_marks_that_may_be_no_fault_of_the_student_are_pointed_out(tmp_path):
    slip = master().answers("c")["Q1"].answer * 29 / 30
    files = {"a": solved("a", Q1=0.5), "b": replaced("b", b'{"Q4"', b'{"Q9"')}
    rows = mark(tmp_path, files | {"c": solved("c", Q1=slip)})
    assert "Were the data the same" in rows["a"]["note"] and "doesn't ask Q9" in rows["b"]["note"]
    overview = (tmp_path / "out" / "overview.html").read_text("utf-8")
    assert overview.count('<td class="short">marked<') == 2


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
    monkeypatch.setattr(submissions, "MOST_FILES", 2)
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zip").write_bytes(b"PK")
    causes = {"in": "over 2 files", "empty": "no files", "cut.zip": "whole zip", "x": "no folder"}
    for source, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            mark(tmp_path, dict.fromkeys("abc", b""), source=source)
    assert not (tmp_path / "out").exists()
