import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from teachsel.commands.cli import main


def test_no_command_lists_the_commands(capsys):
    assert main([]) == 0
    listing = capsys.readouterr().out
    assert all(command in listing for command in ("start", "handout", "assign", "grade"))


@pytest.mark.parametrize(("command", "code"), [("start --copy-only", 0), ("handout", 1)])
def test_a_name_that_an_old_console_lacks_does_not_crash_it(command, code):
    finished = subprocess.run(
        [sys.executable, "-m", "teachsel", *command.split(), "统计"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert finished.returncode == code
    assert b"??" in finished.stdout + finished.stderr
    assert b"Traceback" not in finished.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("start broken.ipynb", "is a file"),
        ("handout absent*.ipynb", "There is no file or folder absent*.ipynb"),
        ("handout old", "old is not a notebook"),
        ("handout broken.ipynb", "damaged"),
        ("handout fails.ipynb old/fails.ipynb", "Rename one"),
        ("handout fails.ipynb -o broken.ipynb", "broken.ipynb"),
        ("handout empty.ipynb fails.ipynb", "stopped at code cell 2. ZeroDivisionError"),
    ],
)
def test_a_mistake_gets_one_line_and_no_page(command, message, capsys):
    Path("broken.ipynb").write_text("[1, 2]")
    Path("old").mkdir()
    nbformat.write(new_notebook(), "empty.ipynb")
    for name in ("fails.ipynb", "old/fails.ipynb"):
        nbformat.write(new_notebook(cells=[new_code_cell("1"), new_code_cell("1 / 0")]), name)
    assert main(command.split()) == 1
    line = capsys.readouterr().err.splitlines()[-1]  # An old ipykernel prints warnings above it.
    assert line.startswith("teachsel: ")
    assert message in line
    assert not list(Path().rglob("*.html"))
