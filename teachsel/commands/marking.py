"""The commands `teachsel assign` and `teachsel grade`."""

import argparse
from pathlib import Path

from teachsel.commands.terminal import expanded, say


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Add `assign` and `grade` to the command line."""
    about = "make the students' copy of a lab from its master"
    assign = subparsers.add_parser("assign", help=about, description=about)
    assign.add_argument("masters", nargs="+", metavar="MASTER", help="a notebook with solutions")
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
    submissions = grade.add_argument(
        "submissions",
        nargs="+",
        default=[],
        metavar="SUBMISSIONS",
        help="folders, Canvas or Moodle zips, or notebooks; none, to update after typing marks",
    )
    # With nargs="*", Python 3.11 would refuse submissions that come after an option.
    submissions.required = False
    grade.add_argument(
        "--output", type=Path, metavar="FOLDER", help="where the marks go (default: LAB-marks)"
    )
    grade.add_argument(
        "--gradebook", type=Path, metavar="CSV", help="a Canvas or Moodle export, or a class list"
    )
    grade.add_argument("--column", help="the gradebook's column for this lab, or part of its name")
    grade.set_defaults(run=_grade)


def _assign(args: argparse.Namespace) -> None:
    from teachsel.marking.assign import assign

    for master in expanded(args.masters):
        say(f"Wrote {assign(master, args.output, args.practice)}")


def _grade(args: argparse.Namespace) -> None:
    from teachsel.marking.grade import grade

    sources = expanded(args.submissions)
    for line in grade(args.master, sources, args.output, args.gradebook, args.column):
        say(line)
