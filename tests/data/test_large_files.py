"""pandas reads a large file in pieces. The result must be that of the same text read in one."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import teachsel as ts

N = 400_000
VALUES = np.random.RandomState(0).randint(10**6, size=(N, 2))
LINES = [f"{a},{b / 8},north{a % 3}" for a, b in VALUES.tolist()]


@pytest.mark.parametrize(
    "line", ["7,1.5,north0", "7,?,north0", "7,NA,", "", '7,1.5,"two\nlines"', "7, 1.5, north1"]
)
def test_line_ends_make_no_difference(line, tmp_path, capsys):
    text = "\n".join(["a,b,g", *LINES[:-9], line, *LINES[-9:], ""])
    (tmp_path / "lf.csv").write_bytes(text.encode())
    (tmp_path / "crlf.csv").write_bytes(text.replace("\n", "\r\n").encode())
    table = ts.read(tmp_path / "lf.csv")
    said = capsys.readouterr().out
    pd.testing.assert_frame_equal(table, ts.read(tmp_path / "crlf.csv"))
    assert len(table) == N + bool(line)
    assert said == capsys.readouterr().out
    assert (f"line {N - 7}" in said.replace(",", "")) == ("?" in line)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdin.")
def test_a_pipe_is_read_only_once():
    command = [sys.executable, "-c", "import teachsel as ts; print(ts.read('/dev/stdin').shape)"]
    assert subprocess.check_output(command, input="a,b\n1,2\n3,5\n4,4\n", text=True) == "(3, 2)\n"
