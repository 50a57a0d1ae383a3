"""Marks a batch of submissions against the master."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from teachsel.errors import InputError, listed
from teachsel.labs.answers import Question
from teachsel.labs.master import Master
from teachsel.labs.submissions import DUPLICATE, MARKED, Submission, handed_in, read_submission
from teachsel.threads import one_thread

LARGE_CLASS = 50  # files; for fewer, starting other processes costs more than it saves
MOST_PROCESSES = 4  # each holds its own pandas, and a server has other users
_workers_master = cache(Master)  # compiled code can't be sent to a process, so each reads its own


@dataclass
class Mark:
    """One answer, judged. `points` is None where a person has to decide."""

    question: Question
    given: Any
    points: float | None
    advice: str = ""


@dataclass
class Result:
    """A submission and its marks, by question. It has none if it couldn't be marked."""

    submission: Submission
    marks: dict[str, Mark] = field(default_factory=dict)


def mark_all(
    master: Master, source: Path, skip: list[Path], progress: Callable[[int, int], None]
) -> list[Result]:
    """A result for each file in a folder or zip."""
    results = []
    with handed_in(source, skip) as files:
        read = (read_submission(name, opener, master.name) for name, opener in files.items())
        for result in _mark_each(master, read, len(files)):
            results.append(result)
            progress(len(results), len(files))
    submissions = [result.submission for result in results]
    counts = Counter(each.id for each in submissions if each.status != "practice copy")
    for each in submissions:
        if each.id and counts[each.id] > 1:
            note = f"{counts[each.id]} files have this ID. {each.note}".strip()
            each.flag(DUPLICATE if each.status == MARKED else each.status, note)
    return results


def _mark_each(master: Master, submissions: Iterator[Submission], count: int) -> Iterator[Result]:
    if count < LARGE_CLASS:
        yield from map(partial(_mark, master), submissions)
        return
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, MOST_PROCESSES))
    try:
        yield from pool.map(partial(_mark_in_worker, master.path), submissions)
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl-C doesn't wait for the whole class


def _mark_in_worker(path: Path, submission: Submission) -> Result:
    return _mark(_workers_master(path), submission)


def _mark(master: Master, submission: Submission) -> Result:
    if submission.status != MARKED:
        return Result(submission)
    try:
        with one_thread():
            questions = master.answers(submission.id)
    except InputError as error:
        return Result(submission.flag("master failed", str(error)))
    marks = {name: _judge(asked, submission.answers.get(name)) for name, asked in questions.items()}
    # A changed table, draw or question costs a student marks through no fault of theirs.
    numbers = [m for m in marks.values() if m.question.kind == "number" and m.given is not None]
    if numbers and not any(m.points or m.question.recognises(m.advice) for m in numbers):
        submission.doubt("No number is right. Were the data the same as the master's?")
    if unasked := [name for name in submission.answers if name not in questions]:
        submission.doubt(f"The master doesn't ask {listed(unasked)[:100]}.")
    if blank := [name for name, mark in marks.items() if mark.given is None]:
        submission.note = f"{submission.note} Unanswered: {', '.join(blank)}.".strip()
    return Result(submission, marks)


def _judge(question: Question, recorded: object) -> Mark:
    try:
        given = question.read(recorded)
    except InputError as error:
        return Mark(question, None, 0, str(error))
    if given is None:
        return Mark(question, None, 0)
    if question.kind == "written":
        return Mark(question, given, None)
    right, advice = question.judge(given)
    return Mark(question, given, question.points if right else 0, advice)
