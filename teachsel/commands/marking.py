"""The commands `teachsel assign` and `teachsel grade`."""

import argparse
import sys
from pathlib import Path


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add `assign` and `grade` to the command line."""
    about = "make the students' copy of a lab from its master"
    assign = subparsers.add_parser("assign", help=about, description=about)
    assign.add_argument("master", type=Path, metavar="MASTER", help="the notebook with solutions")
    assign.add_argument(
        "--practice", action="store_true", help="make a self-study copy that says right or wrong"
    )
    assign.add_argument(
        "--output", type=Path, metavar="FOLDER", help="where to put it (default: labs or practice)"
    )
    assign.set_defaults(run=_assign)

    about = "mark handed-in labs, without running them"
    grade = subparsers.add_parser("grade", help=about, description=about)
    grade.add_argument("master", type=Path, metavar="MASTER", help="the notebook with solutions")
    grade.add_argument(
        "submissions", type=Path, metavar="SUBMISSIONS", help="a folder, or a Canvas or Moodle zip"
    )
    grade.add_argument(
        "--output", type=Path, metavar="FOLDER", help="where the marks go (default: LAB-marks)"
    )
    grade.add_argument(
        "--gradebook", type=Path, metavar="CSV", help="a Canvas or Moodle export to fill a copy of"
    )
    grade.add_argument("--column", help="the gradebook's column for this lab, or part of its name")
    grade.set_defaults(run=_grade)


def _assign(args: argparse.Namespace) -> None:
    from teachsel.labs.assign import assign

    print(f"Wrote {assign(args.master, args.output, args.practice)}")


def _grade(args: argparse.Namespace) -> None:
    from teachsel.labs.grade import grade

    report = grade(
        args.master, args.submissions, args.output, args.gradebook, args.column, _progress
    )
    for line in report:
        # File names are the students' own, and must not steer the terminal.
        print("".join(letter if letter.isprintable() else "?" for letter in line))


def _progress(done: int, total: int) -> None:
    live = sys.stderr.isatty()
    if live or done == total or done % 50 == 0:
        end = "\r" if live and done < total else "\n"
        print(f"Marking: {done} of {total}", end=end, file=sys.stderr, flush=True)
