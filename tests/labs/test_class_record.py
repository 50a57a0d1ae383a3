"""The marks folder is the class's record: a batch adds to it, and what was typed stays."""

from pathlib import Path

import pytest
from lab_tools import (
    MASTER,
    as_bytes,
    edit,
    hand_in,
    mark,
    mark_late,
    overview,
    page,
    report,
    save_rows,
    sheet,
    solved,
    unwritten,
    without_outputs,
)

from teachsel.errors import InputError

CHANGED = "The student's work has changed since it was first marked."


def test_a_late_notebook_is_added_and_nothing_else_changes(tmp_path):
    mark(tmp_path, {"a": solved("a"), "b": solved("b", Q6="Essay of b."), "c": b"%PDF"})
    edit(tmp_path, {"a": {"Q6": "2"}})
    before = mark(tmp_path)
    pages = {path: path.read_bytes() for path in tmp_path.glob("out/feedback/*")}
    after = mark_late(tmp_path, "d.ipynb", unwritten("d"))
    assert after.pop("d.ipynb")["total"] == "7" and after == before
    assert pages == {path: path.read_bytes() for path in pages}
    assert "Essay of b." in overview(tmp_path)


def test_the_command_says_what_changed(tmp_path):
    assert "Added 2: a and b." in report(
        tmp_path, {"a": solved("a"), "b": unwritten("b", Q4="AIC")}
    )
    assert "no total has changed.\nFinal: 1. Held: 1." in report(tmp_path)
    edit(tmp_path, {"a": {"Q6": "2"}})
    said = report(tmp_path, {"b": unwritten("b")})
    assert "a: total 7 -> 9, now final" in said
    assert "b: new answers in b, total 6 -> 7\nFinal: 2. Held: 0." in said


def test_a_resubmission_is_held_until_it_is_released_and_each_time_anew(tmp_path):
    mark(tmp_path, {"a": without_outputs(solved("a"))})
    edit(tmp_path, {"a": {"total": "0"}})
    assert mark(tmp_path)["a"]["held because"] == ""
    for _ in range(2):
        row = mark(tmp_path, {"a": unwritten("a")})["a"]
        assert row["total"] == "0"
        assert row["held because"].startswith(f"{CHANGED} The typed total still counts")
    assert "Not final" in page(tmp_path, "a") and "work has changed" in overview(tmp_path)
    edit(tmp_path, {"a": {"total": "", "release": "Yes"}})
    for _ in range(2):
        row = mark(tmp_path)["a"]
        assert (row["total"], row["held because"]) == ("7", "")
    row = mark(tmp_path, {"a": unwritten("a", Q4="AIC")})["a"]
    assert (row["held because"], row["release"]) == (CHANGED, "")


def test_a_yes_does_not_cover_what_the_sheet_had_not_shown(tmp_path):
    mark(tmp_path, {"a": unwritten("a")})
    edit(tmp_path, {"a": {"total": "155", "release": "yes"}})
    assert mark(tmp_path)["a"]["held because"] == "The total is 155 out of 10."


def test_the_old_download_does_not_undo_a_later_file(tmp_path):
    mark(tmp_path, {"a": unwritten("a", Q4="AIC")})
    mark_late(tmp_path, "better", unwritten("a"))
    assert "a later file replaced it" in report(tmp_path)
    assert {name: row["total"] for name, row in sheet(tmp_path).items()} == {"better": "7"}


def test_a_late_file_with_a_classmates_id_does_not_replace_theirs(tmp_path):
    mark(tmp_path, {"ann_11_1_lab": unwritten("a")})
    rows = mark_late(tmp_path, "bob_12_2_lab", unwritten("a", Q4="AIC"))
    assert [row["status"] for row in rows.values()] == ["duplicate ID"] * 2


@pytest.mark.parametrize(("removed", "held"), [("old", CHANGED), ("new", "")])
def test_marks_stay_with_the_student_when_a_duplicate_is_removed(tmp_path, removed, held):
    mark(tmp_path, {"old": solved("a")})
    edit(tmp_path, {"old": {"Q6": "2", "comment": "Good"}})
    rows = mark(tmp_path, {"new": solved("a", Q6="Other words.")})
    assert all(row["held because"] and not row["total"] for row in rows.values())
    (tmp_path / "in" / removed).unlink()
    (row,) = mark(tmp_path).values()
    assert (row["Q6"], row["comment"], row["total"], row["held because"]) == (
        "2",
        "Good",
        "9",
        held,
    )
    assert len(list(tmp_path.glob("out/feedback/*"))) == 1


def test_two_rows_that_disagree_are_both_kept(tmp_path):
    mark(tmp_path, {"old": solved("a"), "new": solved("a", Q6="Other words.")})
    edit(tmp_path, {"old": {"Q6": "1"}, "new": {"Q6": "3"}})
    (tmp_path / "in" / "old").unlink()
    for _ in range(2):
        rows = mark(tmp_path)
        assert (rows["old"]["Q6"], rows["new"]["Q6"]) == ("1", "3")
        assert rows["old"]["status"] == "replaced" and rows["new"]["held because"] == CHANGED
    save_rows(tmp_path / "out" / "marks.csv", [rows["old"]])
    assert mark(tmp_path) == rows
    save_rows(tmp_path / "out" / "marks.csv", [rows["new"]])
    assert list(mark(tmp_path)) == ["new"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"total": "155"}, "The total is 155 out of 10."),
        ({"total": "-2"}, "The total is -2 out of 10."),
        ({"adjustment": "-20"}, "The total is -13 out of 10."),
        ({"Q6": "30", "total": "9"}, "Q6 has 30 out of 3."),
        ({"Q6": "01. Mai"}, "'01. Mai' under Q6 is not a number."),
        ({"release": "ok"}, "'ok' under release must be yes or no."),
    ],
)
def test_a_slip_of_the_finger_is_held_and_listed(tmp_path, typed, reason):
    mark(tmp_path, {"a": unwritten("a")})
    edit(tmp_path, {"a": typed})
    assert f"  a: {reason}" in report(tmp_path)
    assert sheet(tmp_path)["a"].items() >= (typed | {"held because": reason}).items()


@pytest.mark.parametrize(("comment", "encoding"), [("Très bien", "cp1252"), ("Dobře", "cp1250")])
def test_a_sheet_in_a_windows_encoding_is_read_and_never_garbled(tmp_path, comment, encoding):
    mark(tmp_path, {"a": solved("a")})
    edit(tmp_path, {"a": {"Q6": "2", "comment": comment}}, separator=";", encoding=encoding)
    path = tmp_path / "out" / "marks.csv"
    for _ in range(2):
        assert "read as Windows-1252. Check these words" in report(tmp_path)
        assert f";2;;9;{comment};" in path.read_text(encoding)
    path.write_text(path.read_text(encoding), "utf-8")
    assert "Windows-1252" not in report(tmp_path) and comment in page(tmp_path, "a")


def test_a_sheet_that_cannot_be_in_windows_1252_is_left_alone(tmp_path):
    mark(tmp_path, {"a": solved("a")})
    edit(tmp_path, {"a": {"comment": "Oprav část, ať sedí"}}, encoding="cp1250")
    saved = (tmp_path / "out" / "marks.csv").read_bytes()
    with pytest.raises(InputError, match="CSV UTF-8"):
        mark(tmp_path)
    assert (tmp_path / "out" / "marks.csv").read_bytes() == saved


@pytest.fixture
def hand_marked(tmp_path):
    """A class with something typed in every column, a hold, and work on paper."""
    rows = mark(tmp_path, {name: solved(name) for name in "abc"})
    rows["a"] |= {"Q1": "1", "Q6": "2", "adjustment": "-1", "comment": "Late"}
    rows["b"] |= {"Q6": "3", "release": "no"}
    rows["c"] |= {"Q6": "1"}
    paper = dict.fromkeys(rows["a"], "") | {"file": "paper", "id": "d", "total": "5"}
    save_rows(tmp_path / "out" / "marks.csv", [*rows.values(), paper])
    return mark(tmp_path, {"c": solved("c", Q6="Other words.")})


@pytest.mark.parametrize("column", ["id", "status", "Q1", "Q6", "adjustment", "comment", "release"])
def test_a_deleted_column_comes_back_with_its_marks(tmp_path, hand_marked, column):
    rows = [{k: v for k, v in row.items() if k != column} for row in hand_marked.values()]
    save_rows(tmp_path / "out" / "marks.csv", rows)
    assert f"put back as before: the column {column}." in report(tmp_path, source=None)
    assert sheet(tmp_path) == hand_marked


def test_a_deleted_row_or_sheet_comes_back_with_its_marks_and_its_hold(tmp_path, hand_marked):
    path = tmp_path / "out" / "marks.csv"
    path.unlink()
    assert mark(tmp_path, source=None) == hand_marked
    save_rows(path, [hand_marked["b"]])
    assert "the row of a and the row of c." in report(tmp_path, source=None)
    del hand_marked["paper"]  # only a person can add that row, so a person can delete it
    assert sheet(tmp_path) == hand_marked and hand_marked["c"]["held because"] == CHANGED
    assert len(list(tmp_path.glob("out/feedback/*"))) == 3


def test_saving_an_old_state_of_the_sheet_loses_no_student_and_no_hold(tmp_path):
    still_open = mark(tmp_path, {"a": solved("a")})["a"]
    mark_late(tmp_path, "a2", solved("a", Q6="Other words."))
    mark_late(tmp_path, "b", unwritten("b"))
    save_rows(tmp_path / "out" / "marks.csv", [still_open | {"Q6": "2"}])
    rows = mark(tmp_path, source=None)
    assert [(row["total"], row["held because"]) for row in rows.values()] == [
        ("9", CHANGED),
        ("7", ""),
    ]


def test_a_typed_total_is_held_when_the_labs_points_change(tmp_path):
    mark(tmp_path, {"a": unwritten("a"), "b": unwritten("b")})
    edit(tmp_path, {"a": {"total": "9"}})
    mark(tmp_path)
    corrected = tmp_path / "corrected.ipynb"
    corrected.write_text(MASTER.read_text().replace("points=3", "points=5"))
    for _ in range(2):
        held = [row["held because"] for row in mark(tmp_path, against=corrected).values()]
        assert held == ["The total was typed out of 10, not out of 12.", ""]
    edit(tmp_path, {"a": {"total": "11", "release": "yes"}})
    assert mark(tmp_path, against=corrected)["a"]["held because"] == ""


def test_the_download_of_another_lab_is_refused(tmp_path):
    before = mark(tmp_path, {"a": solved("a")})
    others = {name: as_bytes(solved(name)).replace(b"frozen", b"lab2") for name in "bc"}
    hand_in(tmp_path / "wrong", others)
    with pytest.raises(InputError, match=r"2 of these 2 files are not frozen.*lab2"):
        mark(tmp_path, source="wrong/in")
    assert sheet(tmp_path) == before


def test_a_sheet_that_is_open_in_excel_loses_nothing(tmp_path, monkeypatch):
    mark(tmp_path, {"a": solved("a")})
    edit(tmp_path, {"a": {"Q6": "2"}})
    replace = Path.replace

    def as_on_windows(path, target):
        if target.name == "marks.csv":
            raise PermissionError(13, "Permission denied")
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(InputError, match="such as Excel"):
        patch.setattr(Path, "replace", as_on_windows)
        mark(tmp_path, {"a": solved("a", Q6="Other words."), "b": solved("b")})
    rows = mark(tmp_path, source=None)
    assert (rows["a"]["Q6"], rows["a"]["held because"], len(rows)) == ("2", CHANGED, 2)


def test_the_folder_of_another_lab_is_refused(tmp_path):
    mark(tmp_path, {"a": solved("a")})
    other = tmp_path / "other.ipynb"
    other.write_text(MASTER.read_text().replace("frozen", "other"))
    with pytest.raises(InputError, match="holds the marks of frozen"):
        mark(tmp_path, against=other)
    (tmp_path / "out" / "record.json").unlink()
    with pytest.raises(InputError, match="does not hold the marks of other"):
        mark(tmp_path, against=other)


def test_a_copied_or_half_sorted_row_is_refused(tmp_path):
    a, b, c = mark(tmp_path, {name: solved(name) for name in "abc"}).values()
    copied = [a, b, c, a | {"file": "on paper", "id": "d", "total": "5"}]
    half_sorted = [a | {"automatic": b["automatic"]}, b | {"automatic": a["automatic"]}, c]
    for rows in (copied, half_sorted):
        save_rows(tmp_path / "out" / "marks.csv", rows)
        with pytest.raises(InputError, match="another row's"):
            mark(tmp_path)


def test_hand_marks_stay_while_automatic_ones_follow_the_answers(tmp_path):
    mark(tmp_path, {"a": solved("a", Q1=0.5, Q4="AIC"), "b": solved("b"), "c": b"%PDF"})
    a = {"Q1": "1", "Q6": "2.5", "adjustment": "-1", "comment": "Late; good, though"}
    edit(tmp_path, {"a": a, "b": {"total": "3"}, "c": {"total": "6"}})
    for answers, total in [({"Q1": 0.5, "Q4": "AIC"}, "6.5"), ({}, "7.5"), ({"Q1": 0.5}, "7.5")]:
        rows = mark(tmp_path, {"a": solved("a", **answers)})
        assert rows["a"].items() >= a.items()
        assert [row["total"] for row in rows.values()] == [total, "3", "6"]
    assert rows["a"]["held because"] == CHANGED
    assert "7.5 of 10" in page(tmp_path, "a") and a["comment"] in page(tmp_path, "a")


def test_feedback_follows_hand_marks(tmp_path):
    mark(tmp_path, {"a": solved("a", Q4="AIC")})
    edit(tmp_path, {"a": {"Q4": "1", "Q6": "3", "comment": "- good\n- short"}})
    for _ in range(2):
        mark(tmp_path)
        assert "✓ Q4" in page(tmp_path, "a") and ">- good\n- short<" in page(tmp_path, "a")


def test_a_hand_mark_stays_one_after_marking_has_agreed_with_it(tmp_path):
    mark(tmp_path, {"a": solved("a", Q1=0.5)})
    edit(tmp_path, {"a": {"Q1": "2"}})
    mark(tmp_path, {"a": solved("a")})
    assert mark(tmp_path, {"a": solved("a", Q1=0.6)})["a"]["Q1"] == "2"
    edit(tmp_path, {"a": {"Q1": ""}})
    assert mark(tmp_path)["a"]["Q1"] == "0"


@pytest.mark.parametrize(
    ("separator", "encoding", "half"),
    [
        (",", "utf-8", "1.5"),
        (";", "cp1252", "1,5"),
        ("\t", "utf-16", "1.50"),
        (";", "utf-8-sig", "1,50"),
    ],
)
def test_a_spreadsheet_may_sort_mangle_and_extend_the_sheet(tmp_path, separator, encoding, half):
    students = {"李1.ipynb": "00123", "王.ipynb": "123456789012345"}
    rows = mark(tmp_path, {name: solved(student) for name, student in students.items()})
    first = rows["李1.ipynb"] | {"id": "123", "Q1": "2.00", "Q6": half, "marker": "Zoë"}
    second = rows["王.ipynb"] | {"id": "1.23E+14", "Q6": "3", "total": "10", "marker": ""}
    added = dict.fromkeys(first, "") | {"file": "on paper", "total": "9"}
    save_rows(tmp_path / "out" / "marks.csv", [second, added, first], separator, encoding)
    name_of_first = "李1.ipynb".encode(encoding, "replace").decode(encoding)
    for _ in range(2):
        rows = mark(tmp_path)
        assert [row["id"] for row in rows.values()] == ["123456789012345", "", "00123"]
        assert [row["total"].replace(",", ".") for row in rows.values()] == ["10", "9", "8.5"]
        assert (rows[name_of_first]["Q6"], rows[name_of_first]["marker"]) == (half, "Zoë")
    # The total that was a plain sum keeps following its row.
    rows = mark(tmp_path, {"王.ipynb": solved(students["王.ipynb"], Q4="AIC")})
    assert next(iter(rows.values()))["total"] == "9"


def test_hand_marks_follow_the_student_not_the_file_name(tmp_path):
    mark(tmp_path, {"lab": solved("a"), "b": solved("b")})
    edit(tmp_path, {"lab": {"Q6": "3"}, "b": {"Q6": "1"}})
    (tmp_path / "in" / "b").unlink()
    rows = mark(tmp_path, {"lab": solved("c"), "lab (1)": solved("a")})
    assert {name: row["Q6"] for name, row in rows.items()} == {"lab": "", "lab (1)": "3", "b": "1"}
    assert mark(tmp_path, {"b2": solved("b")})["b2"]["total"] == "8"


def test_a_sheet_without_its_headings_is_left_alone(tmp_path):
    mark(tmp_path, {"a": solved("a")})
    path = tmp_path / "out" / "marks.csv"
    text = path.read_text("utf-8").replace("automatic", "x")
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match="headings"):
        mark(tmp_path)
    assert path.read_text("utf-8") == text


def test_two_late_files_of_one_name_get_a_page_each(tmp_path):
    for student in "ab":
        mark_late(tmp_path, "lab.ipynb", without_outputs(solved(student)))
    assert "for a" in page(tmp_path, "a") and "for b" in page(tmp_path, "b")
