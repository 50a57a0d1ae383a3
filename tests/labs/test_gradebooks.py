"""The upload holds this lab's final marks, and nothing else that an LMS would import."""

import shutil

import pytest
from lab_tools import (
    FROZEN,
    edit,
    mark,
    mark_late,
    page,
    report,
    rows_of,
    save_rows,
    sheet,
    solved,
    unwritten,
)

from teachsel.errors import InputError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Lab 1 (501),Lab 2 (502),Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,,20.00,5.00,(read only)
"One, Student",11,0071,s1@example.edu,A,- see me,{},4.00,80
"Two, Student",12,0072,s2@example.edu,A,,{},,
=Three,13,0073,s3@example.edu,A,,,,
"""
LAB = "Lab 1 (501)"
MOODLE = """\
\ufeffID,Name,Matrikelnummer,Status,Gruppe,Bewertung,Bestwertung,Geändert (Bewertung),Kommentar
Teilnehmer/in77,Anna Eins,1001,Abgegeben,Team Rot,,"15,00",-,- see me
Teilnehmer/in78,Bert Zwei,1002,Abgegeben,Team Rot,"4,00","15,00","Montag, 4. Januar 2027, 09:15",
Teilnehmer/in79,Cleo Drei,1003,Abgegeben,Team Rot,,"15,00",-,
"""


def fill(folder, export, files=None, column="lab 1"):
    (folder / "export.csv").write_text(export, "utf-8")
    said = report(folder, files, export=folder / "export.csv", column=column)
    assert (folder / "export.csv").read_text("utf-8") == export
    return rows_of(folder / "out" / "gradebook.csv"), said


def uploaded(folder):
    return {row["ID"]: row[LAB] for row in rows_of(folder / "out" / "gradebook.csv")}


def canvas(folder, first="", second="", files=None):
    _, said = fill(folder, CANVAS.format(first, second), files)
    return uploaded(folder), said


def test_canvas_gets_the_students_columns_and_this_labs_marks(tmp_path):
    files = {
        "onestudent_LATE_11_900_lab_1_2_x.ipynb": unwritten("nickname"),
        "b": unwritten("72", Q4="AIC"),
        "c": unwritten("s3"),
        "d": unwritten("zz"),
    }
    _, said = canvas(tmp_path, files=files)
    assert (tmp_path / "out" / "gradebook.csv").read_text("utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (501)",
        '"One, Student",11,0071,s1@example.edu,A,14',
        '"Two, Student",12,0072,s2@example.edu,A,12',
        "'=Three,13,0073,s3@example.edu,A,14",
    ]
    assert "scaled from 10 to 20" in said and "zz: No one student in the gradebook" in said


def test_a_held_row_is_left_out_since_an_empty_cell_would_clear_its_score(tmp_path):
    files = {"s1": solved("s1"), "s2": solved("s2"), "s3": unwritten("s3")}
    assert canvas(tmp_path, files=files)[0] == {"13": "14"}
    edit(tmp_path, {"s1": {"Q6": "0"}, "s2": {"total": "9"}, "s3": {"release": "no"}})
    assert canvas(tmp_path)[0] == {"11": "14", "12": "18"}


def test_a_late_notebook_joins_the_upload_even_without_the_export(tmp_path):
    canvas(tmp_path, files={"s1": unwritten("s1")})
    mark_late(tmp_path, "s2", unwritten("s2"))
    assert uploaded(tmp_path) == {"11": "14", "12": "14"}


def test_rows_added_by_hand_reach_the_gradebook(tmp_path):
    (row,) = mark(tmp_path, {"nickname": unwritten("nickname")}).values()
    blank = dict.fromkeys([*row, "gradebook id"], "")
    by_question = {"id": "72", **dict.fromkeys(["Q1", "Q2", "Q3", "Q4", "Q5", "Q6"], "1")}
    rows = [
        {"file": "on paper", "id": "s1", "total": "9"},
        by_question,
        row | {"gradebook id": "s3"},
    ]
    save_rows(tmp_path / "out" / "marks.csv", [blank | each for each in rows])
    for _ in range(2):
        assert canvas(tmp_path)[0] == {"11": "18", "12": "12", "13": "14"}
    assert canvas(tmp_path, files={"s1": unwritten("s1")})[0] == {"12": "12", "13": "14"}
    assert sheet(tmp_path)["s1"]["total"] == "9"


def test_a_mark_whose_student_is_in_doubt_is_held(tmp_path):
    files = {
        "one_11_1_a": unwritten("s2"),
        "two_12_2_a": b"",
        "three_13_3_a": unwritten("x"),
        "three_13_4_a": unwritten("y", Q4="AIC"),
    }
    marks, said = canvas(tmp_path, files=files)
    assert marks == {} and "another student's ID" in said and "the same student" in said
    edit(tmp_path, {name: {"release": "yes"} for name in files})
    assert canvas(tmp_path)[0] == {"11": "14"}
    edit(tmp_path, {"three_13_3_a": {"release": "no"}})
    assert canvas(tmp_path)[0] == {"11": "14", "13": "12"}


@pytest.mark.parametrize("score", ["0.00", "12.60", "N/A", "EX"])
def test_another_score_in_the_export_is_shown_beside_ours(tmp_path, score):
    marks, said = canvas(tmp_path, score, files={"s1": unwritten("s1")})
    assert marks == {} and "by hand" not in said
    assert f"s1: The gradebook has {score}. On its scale, this mark is 14." in said
    edit(tmp_path, {"s1": {"release": "yes"}})
    marks, said = canvas(tmp_path, score)
    assert marks == {"11": "14"} and f"uploading replaces {score} with 14" in said
    assert canvas(tmp_path, "3.00")[0] == {}


def test_our_own_upload_is_updated_but_not_a_return_to_an_older_mark(tmp_path):
    canvas(tmp_path, files={"s1": unwritten("s1")})
    edit(tmp_path, {"s1": {"Q6": "3"}})
    marks, said = canvas(tmp_path, "14.00")
    assert marks == {"11": "20"} and "uploading replaces 14.00 with 20" in said
    assert canvas(tmp_path, "20.00")[0] == {"11": "20"}
    assert canvas(tmp_path, "14.00")[0] == {}


def test_a_mark_typed_in_the_upload_moves_to_the_sheet(tmp_path):
    canvas(tmp_path, files={"s1": unwritten("s1"), "s2": unwritten("s2")})
    edit(tmp_path, {"11": {LAB: "19,5"}, "12": {LAB: "EX"}}, "gradebook.csv", by="ID")
    for _ in range(2):
        assert canvas(tmp_path)[0] == {"11": "19.5"}
    assert "9.75 of 10" in page(tmp_path, "s1") and "EX" in sheet(tmp_path)["s2"]["held because"]
    with pytest.raises(InputError, match="the file to upload"):
        mark(tmp_path, export=tmp_path / "out" / "gradebook.csv")


@pytest.mark.parametrize(
    ("column", "message"), [(None, "Say which"), ("lab", "Say which"), ("quiz", "no column")]
)
def test_the_column_is_never_guessed(tmp_path, column, message):
    with pytest.raises(InputError, match=message):
        fill(tmp_path, CANVAS.format("", ""), {"a": unwritten("s1")}, column)


def test_a_column_needs_an_export(tmp_path):
    with pytest.raises(InputError, match="needs --gradebook"):
        mark(tmp_path, {"a": unwritten("s1")}, column="Lab 1")


def test_totals_are_never_left_unscaled_in_silence(tmp_path):
    export = CANVAS.format("", "")
    rows, _ = fill(tmp_path, export.replace(",ID,", ", id ,") + " \n", {"a": unwritten("s1")})
    assert rows[0][LAB] == "14"
    assert "out of 10 points" in fill(tmp_path, export.replace("20.00", ""))[1]
    with pytest.raises(InputError, match="read only"):
        fill(tmp_path, export, column="Current Score")


@pytest.mark.parametrize(
    "heading", ["student_id", "StudentID", "NetID", "Student", "ID number", "ID"]
)
def test_a_class_list_is_matched_whatever_it_calls_the_id(tmp_path, heading):
    export = f"Name,{heading},Lab 1,Midterm\nA B,ab1,-,5\nA B,cd1,-,5\n"
    rows, _ = fill(tmp_path, export, {"a": unwritten("ab1")})
    assert rows == [{"Name": "A B", heading: "ab1", "Lab 1": "7"}]


def test_moodle_gets_the_columns_that_it_requires_and_no_comments(tmp_path):
    files = {
        "Anna Eins_77_assignsubmission_file_/lab.ipynb": unwritten("x"),
        "Bert Zwei_78_assignsubmission_file_/lab.ipynb": unwritten("y"),
        "by mail": unwritten("1003", Q4="AIC"),
    }
    rows, said = fill(tmp_path, MOODLE, files, column=None)
    assert [list(row.values()) for row in rows] == [
        ["Teilnehmer/in77", "Anna Eins", "1001", "10,5", "-"],
        ["Teilnehmer/in79", "Cleo Drei", "1003", "9", "-"],
    ]
    assert list(rows[0])[-1] == "Geändert (Bewertung)" and "has 4,00" in said


def test_an_english_moodle_worksheet_that_excel_has_saved(tmp_path):
    export = tmp_path / "export.csv"
    export.write_text(
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
        'Participant 77,Zoë Roy,zr@example.edu,Submitted,,100,Yes,"Monday, 4 January 2027, 9:15 AM"'
        ",-,\nParticipant 78,Al Ng,an@example.edu,No submission,,100,Yes,-,-,\n",
        "cp1252",
    )
    files = {"Zoë Roy_77_assignsubmission_file_lab.ipynb": unwritten("x")}
    assert "Check these words: Zoë." in report(tmp_path, files, export=export)
    (row,) = rows_of(tmp_path / "out" / "gradebook.csv")
    assert (row["Full name"], row["Grade"], row["Last modified (grade)"]) == ("Zoë Roy", "70", "-")
    assert "Feedback comments" not in row


def test_a_moodle_groups_number_is_not_a_participants(tmp_path):
    files = {"Team Rot_77_assignsubmission_file_/lab.ipynb": unwritten("1003")}
    rows, _ = fill(tmp_path, MOODLE, files, column=None)
    assert [row["Matrikelnummer"] for row in rows] == ["1003"]


@pytest.fixture
def released(tmp_path):
    """A class marked by version 0.1, with marks typed in marks.csv and in gradebook.csv."""
    shutil.unpack_archive(FROZEN / "class-v1.zip", tmp_path)
    (tmp_path / "marks").rename(tmp_path / "out")
    return tmp_path


RELEASED_MARKS = {"11": "20", "12": "14", "14": "8", "15": "17", "16": "18"}


def test_a_version_1_folder_is_marked_again_with_its_hand_marks(released):
    before = sheet(released)
    earlier_upload = (released / "out" / "gradebook.csv").read_bytes()
    for _ in range(2):
        after = mark(released, export=released / "export.csv", column="Lab 1")
        assert uploaded(released) == RELEASED_MARKS
    assert list(after) == list(before)
    for name, row in before.items():
        kept = ["Q1", "Q6", "adjustment", "comment"]
        assert [after[name][each] for each in kept] == [row[each] for each in kept]
    (copy,) = released.glob("out/gradebook-*.csv")
    assert copy.read_bytes() == earlier_upload


def test_a_folder_with_a_format_1_record_opens_whole(tmp_path):
    shutil.unpack_archive(FROZEN / "class-with-record-v1.zip", tmp_path / "out")
    before = sheet(tmp_path)
    assert mark(tmp_path, source=None) == before
    assert uploaded(tmp_path) == {"11": "18", "13": "10"} and "Other words." in page(tmp_path, "s2")
    (tmp_path / "out" / "marks.csv").unlink()
    assert mark(tmp_path, source=None) == before


def test_a_doubt_that_version_1_noted_holds_its_row(released):
    note = "No number is right. Were the data the same as the master's?"
    name = "three_13_903_lab.ipynb"
    edit(released, {name: {"Q6": "1", "note": f"{note} Unanswered: Q2."}})
    assert mark(released, source=None)[name]["held because"] == note


def test_a_late_notebook_joins_a_version_1_folder(released):
    pages = {student: page(released, student) for student in ("s1", "s2", "s3")}
    mark_late(released, "late", unwritten("s7"), export=released / "export.csv", column="Lab 1")
    assert uploaded(released) == RELEASED_MARKS | {"17": "14"}
    assert pages == {student: page(released, student) for student in pages}
    edit(released, {"three_13_903_lab.ipynb": {"Q6": "1"}})
    mark(released, source=None)
    assert uploaded(released)["13"] == "16" and "8 of 10" in page(released, "s3")
    mark(released)
    assert uploaded(released) == RELEASED_MARKS | {"13": "16", "17": "14"}
