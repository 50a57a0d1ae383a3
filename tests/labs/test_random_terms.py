"""Random terms of batches, resubmissions, typing, sorting and uploads keep two promises:

no typed mark is ever lost, and no held row is ever uploaded.
"""

import random
from functools import cache

import pytest
from lab_tools import hand_in, master, report, rows_of, save_rows, solved, without_outputs

from teachsel.marking import grade

STUDENTS = {f"s{number}": str(10 + number) for number in range(1, 6)}  # ID: Canvas's number
LAB = "Lab (1)"
TYPING = {
    "Q6": ["0.5", "1.5", "2.5", "30"],
    "Q1": ["0.25", "1.25"],
    "total": ["3.1", "8.1", "155", "-2"],
    "adjustment": ["-1"],
    "comment": ["Très bien", "- see me"],
}


@cache
def work(student, version):
    if version % 5 == 0:
        return without_outputs(solved(student))
    return solved(student, Q4=["AIC", "BIC"][version % 2], Q6=f"Essay {version}.")


class Term:
    """An instructor and an LMS, with their own account of what ought to be true."""

    def __init__(self, folder, seed):
        self.folder = folder
        self.random = random.Random(seed)
        self.sheet = folder / "out" / "marks.csv"
        self.batches = []
        self.n_files = 0
        self.typed = {}  # (ID, column, value) for each cell that was typed and not typed over
        self.seen = {}  # by ID, the files of the rows when marks were first typed or last released
        self.scores = dict.fromkeys(STUDENTS, "")  # in the LMS

    def new_batch(self):
        files = {}
        for student in self.random.choices(list(STUDENTS), k=self.random.randint(1, 4)):
            self.n_files += 1
            by_canvas = f"name_{STUDENTS[student]}_{self.n_files}_lab.ipynb"
            name = self.random.choice([by_canvas, by_canvas, f"mail{self.n_files}.ipynb"])
            files[name] = work(student, self.n_files)
        self.batches.append(f"batch{len(self.batches)}/in")
        hand_in(self.folder / self.batches[-1].removesuffix("/in"), files)
        self.mark(self.batches[-1])

    def old_batch(self):
        self.mark(self.random.choice(self.batches))

    def type_a_mark(self):
        rows = rows_of(self.sheet)
        row = self.random.choice(rows)
        column = self.random.choice(["Q6", "Q6", *TYPING])
        self.typed.pop((row["id"], column, row[column].removeprefix("'")), None)
        row[column] = self.random.choice(TYPING[column])
        self.typed[row["id"], column, row[column]] = True
        self.seen.setdefault(row["id"], self.files_of(row["id"], rows))
        save_rows(self.sheet, rows)

    def release(self):
        rows = rows_of(self.sheet)
        row = self.random.choice(rows)
        if row["held because"]:
            row["release"] = "yes"
            if row["id"] in self.seen:
                self.seen[row["id"]] = self.files_of(row["id"], rows)
        save_rows(self.sheet, rows)

    def sort_and_save(self):
        rows = rows_of(self.sheet)
        self.random.shuffle(rows)
        encoding = self.random.choice(["utf-8", "utf-16", "cp1252"])
        save_rows(self.sheet, rows, self.random.choice(",\t"), encoding)
        self.mark(None)

    def delete_by_mistake(self):
        self.mark(None)
        rows = rows_of(self.sheet)
        column = self.random.choice(["Q1", "Q6", "adjustment", "comment", "release"])
        for row in rows:
            del row[column]
        victim = self.random.choice(rows)
        if len(rows) > 1 and victim["status"] != "replaced":
            rows.remove(victim)
        save_rows(self.sheet, rows)
        self.mark(None)

    def upload(self):
        self.mark(None)
        for row in rows_of(self.folder / "out" / "gradebook.csv"):
            self.scores[row["SIS Login ID"]] = row[LAB]

    def change_in_the_lms(self):
        self.scores[self.random.choice(list(STUDENTS))] = "0.01"

    def files_of(self, student, rows):
        return {row["file"] for row in rows if row["id"] == student}

    def mark(self, source):
        export = self.folder / "export.csv"
        lines = [f"Student,ID,SIS Login ID,Section,{LAB},Other (2)", "Points Possible,,,,10,5"]
        lines += [f"Name,{STUDENTS[s]},{s},A,{score},4" for s, score in self.scores.items()]
        export.write_text("\n".join(lines))
        report(self.folder, source=source, export=export, column=LAB)
        self.check()

    def check(self):
        rows = rows_of(self.sheet)
        for student, column, value in self.typed:
            assert value in [r[column].removeprefix("'") for r in rows if r["id"] == student]
        final = [row for row in rows if not row["held because"]]
        upload = rows_of(self.folder / "out" / "gradebook.csv")
        assert "Other (2)" not in (self.folder / "out" / "gradebook.csv").read_text()
        marks = sorted((row["SIS Login ID"], float(row[LAB])) for row in upload)
        assert marks == sorted((row["id"], float(row["total"])) for row in final)
        for row in final:
            if row["release"] != "yes":
                assert 0 <= float(row["total"]) <= 10 and row["Q6"] != "30"
                assert self.scores[row["id"]] != "0.01"
                assert row["Q6"] or (row["id"], "total", row["total"]) in self.typed
            if row["status"] == "marked" and row["id"] in self.seen:
                assert row["file"] in self.seen[row["id"]]


@pytest.mark.parametrize("seed", range(8))
def test_a_random_term(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(grade, "Master", lambda path: master())  # only to save time
    monkeypatch.setattr(master(), "answers", cache(master().answers))
    term = Term(tmp_path, seed)
    term.new_batch()
    events = [term.new_batch, term.old_batch, term.sort_and_save, term.upload]
    events += [term.delete_by_mistake]
    events += [term.change_in_the_lms, *[term.type_a_mark] * 4, *[term.release] * 2]
    for _ in range(60):
        term.random.choice(events)()
    term.upload()
