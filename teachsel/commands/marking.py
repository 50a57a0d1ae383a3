"""The commands `teachsel assign` and `teachsel grade`."""

import argparse
import glob
import sys
from pathlib import Path

from teachsel.errors import InputError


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
    grade.add_argument(
        "submissions",
        nargs="*",
        metavar="SUBMISSIONS",
        help="folders, Canvas or Moodle zips, or notebooks; none, to update after typing marks",
    )
    grade.add_argument(
        "--output", type=Path, metavar="FOLDER", help="where the marks go (default: LAB-marks)"
    )
    grade.add_argument(
        "--gradebook", type=Path, metavar="CSV", help="a Canvas or Moodle export, or a class list"
    )
    grade.add_argument("--column", help="the gradebook's column for this lab, or part of its name")
    grade.add_argument("--encoding", help="of any CSV file that is not in UTF-8, such as cp1252")
    grade.set_defaults(run=_grade)


def _assign(args: argparse.Namespace) -> None:
    from teachsel.marking.assign import assign

    for master in _expanded(args.masters):
        _say(f"Wrote {assign(master, args.output, args.practice)}")


def _grade(args: argparse.Namespace) -> None:
    from teachsel.marking.grade import grade

    sources = _expanded(args.submissions)
    for line in grade(
        args.master, sources, args.output, args.gradebook, args.column, args.encoding
    ):
        _say(line)


def _expanded(names: list[str]) -> list[Path]:
    """Windows shells pass *.ipynb on as it was typed."""
    paths: list[Path] = []
    for name in names:
        matches = [name] if Path(name).exists() else sorted(glob.glob(name))  # noqa: PTH207
        if not matches:
            raise InputError(f"There is no file or folder {name}.")
        paths += map(Path, matches)
    return list(dict.fromkeys(paths))


def _say(line: str) -> None:
    """File names are the students' own. They must not steer the terminal, nor crash an old one."""
    printable = "".join(letter if letter.isprintable() else "?" for letter in line)
    encoding = sys.stdout.encoding or "utf-8"
    print(printable.encode(encoding, errors="replace").decode(encoding))
