"""Long work shows its progress, and can be interrupted. Quick work says nothing."""

import pytest

import teachsel as ts
from teachsel import progress


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_FIRST_LINE", -1)
    monkeypatch.setattr(progress, "_in_notebook", lambda: False)


def test_quick_work_says_nothing(capsys):
    assert list(progress.counted("abc", "letters")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_a_log_gets_few_and_whole_lines(slow, capsys):
    list(progress.counted(iter("abc"), "letters", total=3))
    assert capsys.readouterr().err == "Working: 0 of 3 letters done\n"


def test_an_interrupted_search_clears_its_line(slow):
    lines = []

    def interrupt(text):
        lines.append(text)
        if text:
            raise KeyboardInterrupt

    token = progress.listener.set(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            ts.best_subsets("W ~ .", ts.load("teams"))
    finally:
        progress.listener.reset(token)
    assert lines[0].startswith("Searching") and lines[1:] == [""]
