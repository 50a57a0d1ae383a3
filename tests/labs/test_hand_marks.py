"""Marking again keeps what a person entered, in marks.csv and in the gradebook."""

import pytest
from lab_tools import MASTER, hand_in, mark, rows_of, save_rows, solved

from teachsel.errors import InputError
from teachsel.labs.grade import grade


def edit(folder, changes, name="marks.csv", by="file", **how):
    path = folder / "out" / name
    save_rows(path, [row | changes.get(row[by], {}) for row in rows_of(path)], **how)


def test_hand_marks_stay_while_automatic_ones_follow_the_answers(tmp_path):
    mark(tmp_path, {"a": solved("a", Q1=0.5, Q4="AIC"), "b": solved("b"), "c": b"%PDF"})
    a = {"Q1": "1", "Q6": "2.5", "adjustment": "-1", "comment": "Late; good, though"}
    edit(tmp_path, {"a": a, "b": {"total": "3"}, "c": {"total": "6"}})
    for answers, total in [({"Q1": 0.5, "Q4": "AIC"}, "6.5"), ({}, "7.5"), ({"Q1": 0.5}, "7.5")]:
        rows = mark(tmp_path, {"a": solved("a", **answers)})
        assert rows["a"].items() >= a.items()
        assert [row["total"] for row in rows.values()] == [total, "3", "6"]
    assert "answers have changed" in rows["a"]["note"]
    (page,) = tmp_path.glob("out/feedback/a-*")
    assert "7.5 of 10" in page.read_text("utf-8") and a["comment"] in page.read_text("utf-8")


def test_feedback_follows_hand_marks_and_a_slip_of_the_finger_is_noted(tmp_path):
    mark(tmp_path, {"a": solved("a", Q4="AIC")})
    edit(tmp_path, {"a": {"Q4": "1", "Q6": "33", "comment": "- good\n- short"}})
    for _ in range(2):
        assert "Q6 has 33 out of 3" in mark(tmp_path)["a"]["note"]
    page = next(tmp_path.glob("out/feedback/a-*")).read_text("utf-8")
    assert "✓ Q4" in page and ">- good\n- short<" in page


def test_a_hand_mark_stays_one_after_marking_has_agreed_with_it(tmp_path):
    mark(tmp_path, {"a": solved("a", Q1=0.5)})
    edit(tmp_path, {"a": {"Q1": "2"}})
    mark(tmp_path, {"a": solved("a")})
    assert mark(tmp_path, {"a": solved("a", Q1=0.5)})["a"]["Q1"] == "2"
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
    students = {"李.ipynb": "00123", "王.ipynb": "123456789012345"}
    rows = mark(tmp_path, {name: solved(student) for name, student in students.items()})
    first = rows["李.ipynb"] | {"id": "123", "Q1": "2.00", "Q6": half, "marker": "Zoë"}
    second = rows["王.ipynb"] | {"id": "1.23E+14", "Q6": "3", "total": "10", "marker": ""}
    added = dict.fromkeys(first, "") | {"file": "on paper", "total": "9"}
    save_rows(tmp_path / "out" / "marks.csv", [second, added, first], separator, encoding)
    for _ in range(2):
        rows = mark(tmp_path)
        assert [row["id"] for row in rows.values()] == [*students.values(), ""]
        assert [row["total"].replace(",", ".") for row in rows.values()] == ["8.5", "10", "9"]
        assert (rows["李.ipynb"]["Q6"], rows["李.ipynb"]["marker"]) == (half, "Zoë")
    # The total that was a plain sum keeps following its row.
    assert (
        mark(tmp_path, {"王.ipynb": solved(students["王.ipynb"], Q4="AIC")})["王.ipynb"]["total"]
        == "9"
    )


def test_hand_marks_follow_the_student_not_the_file_name(tmp_path):
    mark(tmp_path, {"lab": solved("a"), "b": solved("b")})
    edit(tmp_path, {"lab": {"Q6": "3"}, "b": {"Q6": "1"}})
    (tmp_path / "in" / "b").unlink()
    rows = mark(tmp_path, {"lab": solved("c"), "lab (1)": solved("a")})
    assert {name: row["Q6"] for name, row in rows.items()} == {"lab": "", "lab (1)": "3", "b": "1"}
    assert rows["b"]["status"] == "file missing"
    assert mark(tmp_path, {"b2": solved("b")})["b2"]["total"] == "8"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(",,,7,", ",01. Mai,,7,", "'01. Mai' under Q6"), ("automatic", "x", "headings")],
)
def test_a_sheet_that_cannot_be_understood_is_left_alone(tmp_path, old, new, message):
    mark(tmp_path, {"a": solved("a")})
    path = tmp_path / "out" / "marks.csv"
    path.write_text(text := path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        mark(tmp_path)
    assert path.read_text("utf-8") == text


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (501),Lab 2 (502),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,5.00,(read only)
"One, Student",11,0071,s1@example.edu,A,{},4.00,80
"Two, Student",12,0072,s2@example.edu,A,{},,
=Three,13,0073,s3@example.edu,A,,,
"""
LAB = "Lab 1 (501)"


def unwritten(student, **instead):
    """With no written answer to read, the total is final at once."""
    return solved(student, Q6=None, **instead)


def fill(folder, export, files=None, column="lab 1"):
    hand_in(folder, files or {})
    (folder / "export.csv").write_text(export, "utf-8")
    report = grade(MASTER, folder / "in", folder / "out", folder / "export.csv", column)
    assert (folder / "export.csv").read_text("utf-8") == export
    return rows_of(folder / "out" / "gradebook.csv"), "\n".join(report)


def canvas(folder, first="", second="", files=None):
    rows, report = fill(folder, CANVAS.format(first, second), files)
    return [row[LAB] for row in rows[2:]], report


def test_canvas_rows_are_found_by_file_name_or_by_id(tmp_path):
    files = {
        "onestudent_LATE_11_900_lab_1_2_x.ipynb": unwritten("nickname"),
        "b": unwritten("72", Q4="AIC"),
    }
    rows, report = fill(
        tmp_path, CANVAS.format("", ""), files | {"c": unwritten("s3"), "d": unwritten("zz")}
    )
    assert [row[LAB] for row in rows] == ["Manual Posting", "20.00", "14", "12", "14"]
    assert (rows[2]["SIS User ID"], rows[2]["Lab 2 (502)"]) == ("0071", "4.00")
    assert rows[4]["Student"] == "'=Three"
    assert "scaled from 10 to 20" in report and "no one row belongs to d" in report


def test_the_gradebook_waits_for_written_answers_to_be_marked(tmp_path):
    files = {"s1": solved("s1"), "s2": solved("s2"), "s3": unwritten("s3")}
    cells, report = canvas(tmp_path, files=files)
    assert cells == ["", "", "14"] and "written answers are marked: 2" in report
    edit(tmp_path, {"s1": {"Q6": "0"}})
    assert canvas(tmp_path)[0] == ["14", "", "14"]
    edit(tmp_path, {"s2": {"total": "9"}})
    cells, report = canvas(tmp_path)
    assert cells == ["14", "18", "14"] and "held back" not in report


def test_the_gradebook_gets_no_doubtful_mark(tmp_path):
    files = {
        "one_11_1_a": unwritten("s2"),
        "two_12_2_a": b"",
        "three_13_3_a": unwritten("x"),
        "three_13_4_a": solved("y"),
    }
    cells, report = canvas(tmp_path, files=files)
    assert cells == ["", "", ""]
    assert "another student's ID" in report and "one of several" in report


@pytest.mark.parametrize(
    ("column", "message"), [(None, "Say which"), ("lab", "Say which"), ("quiz", "no column")]
)
def test_the_column_is_never_guessed(tmp_path, column, message):
    with pytest.raises(InputError, match=message):
        fill(tmp_path, CANVAS.format("", ""), {"a": unwritten("s1")}, column)


def test_totals_are_never_left_unscaled_in_silence(tmp_path):
    export, files = CANVAS.format("", ""), {"a": unwritten("s1")}
    assert fill(tmp_path, export.replace(",ID,", ", id ,") + " \n", files)[0][2][LAB] == "14"
    assert "out of 10 points" in fill(tmp_path, export.replace("20.00", ""))[1]
    with pytest.raises(InputError, match="read only"):
        fill(tmp_path, export, column="Current Score")


def test_gradebook_marks_entered_by_hand_stay_and_our_own_are_updated(tmp_path):
    files = {student: unwritten(student) for student in ("s1", "s2", "s3")}
    assert canvas(tmp_path, "", "EX", files)[0] == ["14", "EX", "14"]
    edit(
        tmp_path, {"13": {LAB: "19,5"}}, "gradebook.csv", by="ID", separator=";", encoding="cp1252"
    )
    edit(tmp_path, {name: {"Q6": "3"} for name in files})
    # The first student's 14 was uploaded, and comes back in a fresh export.
    for _ in range(2):
        assert canvas(tmp_path, "14.00", "EX")[0] == ["20", "EX", "19,5"]
    assert canvas(tmp_path, "11.00", "8.00")[0] == ["11.00", "8.00", "19,5"]
    edit(tmp_path, {"12": {LAB: "9"}}, "gradebook.csv", by="ID")
    for _ in range(2):
        assert canvas(tmp_path, "11.00", "8.00")[0] == ["11.00", "9", "19,5"]


def test_the_copy_itself_can_be_given_as_the_export(tmp_path):
    canvas(tmp_path, files={"s1": unwritten("s1"), "s2": unwritten("s2")})
    edit(tmp_path, {"12": {LAB: "3"}}, "gradebook.csv", by="ID")
    edit(tmp_path, {"s1": {"Q6": "3"}})
    copy = tmp_path / "out" / "gradebook.csv"
    mark(tmp_path, gradebook=copy, column=LAB)
    assert [row[LAB] for row in rows_of(copy)[2:]] == ["20", "3", ""]


@pytest.mark.parametrize(
    "export",
    [
        "First name,Last name,ID number,Lab 1,Quiz\nA,B,ab1,-,5\nA,B,cd1,-,5\n",
        "Login,Lab 1,Quiz\nab1,,5\ncd1,,5\n",
    ],
)
def test_other_tables_keep_similar_students_apart(tmp_path, export):
    rows, _ = fill(tmp_path, export, {"a": unwritten("ab1")})
    assert [row["Lab 1"].strip("-") for row in rows] == ["7", ""]


def test_a_translated_moodle_worksheet(tmp_path):
    export = (
        "\ufeffID,Name,Matrikelnummer,Status,Bewertung,Bestwertung,Geändert,Kommentar\n"
        'Teilnehmer/in77,Student Eins,1001,Abgegeben,,"15,00",-,\n'
        'Teilnehmer/in78,Student Zwei,1002,Abgegeben,"4,00","15,00",-,\n'
        'Teilnehmer/in79,Student Drei,1003,Abgegeben,,"15,00",-,\n'
    )
    files = {f"Student_{n}_assignsubmission_file_/lab.ipynb": unwritten(f"s{n}") for n in (77, 78)}
    fill(tmp_path, export, files | {"by mail": unwritten("1003", Q4="AIC")}, column=None)
    edit(tmp_path, {"Teilnehmer/in77": {"Kommentar": "Schön"}}, "gradebook.csv", by="ID")
    rows, _ = fill(tmp_path, export, column=None)
    assert [row["Bewertung"] for row in rows] == ["10,5", "4,00", "9"]
    assert (rows[0]["Kommentar"], rows[0]["Geändert"]) == ("Schön", "-")
