"""Compares submissions with the master's key."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from teachsel.errors import InputError, listed
from teachsel.labs.answers import Answer, Question
from teachsel.marking.master import Master
from teachsel.marking.submissions import INCOMPLETE, MARKED, Submission
from teachsel.progress import counted
from teachsel.threads import one_thread

MASTER_FAILED = "master failed"
LARGE_CLASS = 50  # files; for fewer, starting other processes costs more than it saves
MOST_PROCESSES = 4  # each holds its own pandas, and a server has other users
_workers_master = cache(Master)  # compiled code can't be sent to a process, so each reads its own


@dataclass
class Mark:
    """One answer, judged. `points` is None where a person has to decide."""

    question: Question
    given: Answer
    points: float | None
    advice: str = ""
    followed: Question | None = None  # the key that goes on from the student's earlier answers


@dataclass
class Judgement:
    """A submission's marks by question, if it could be marked, and any reasons to doubt them."""

    submission: Submission
    status: str
    note: str
    marks: dict[str, Mark] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)


def judge_all(master: Master, submissions: Sequence[Submission]) -> list[Judgement]:
    """A judgement of each submission, in order."""
    return list(counted(_judge_each(master, submissions), "files", total=len(submissions)))


def judge(master: Master, submission: Submission) -> Judgement:
    """Mark one submission against the key for its ID."""
    if submission.status != MARKED:
        return Judgement(submission, submission.status, submission.note)
    try:
        with one_thread():
            key = master.answers(submission.id)
            marks = {name: _mark(name, question, submission) for name, question in key.items()}
            _follow_through(master, submission.id, marks)
    except InputError as error:
        return Judgement(submission, MASTER_FAILED, str(error))

    doubts = _doubts(submission, marks)
    not_run = [name for name, mark in marks.items() if _was_not_run(name, mark, submission)]
    if not_run:
        note = f"Not run, or stopped by an error: {', '.join(not_run)}."
        return Judgement(submission, INCOMPLETE, note, marks, doubts)
    blank = [name for name, mark in marks.items() if mark.given is None and mark.points == 0]
    note = f"Unanswered: {', '.join(blank)}." if blank else ""
    return Judgement(submission, MARKED, note, marks, doubts)


def _mark(name: str, question: Question, submission: Submission) -> Mark:
    try:
        given = question.read(submission.drafts.get(name, submission.answers.get(name)))
    except InputError as error:
        return Mark(question, None, 0, str(error))
    if given is None:
        no_work = name in submission.left_blank or name in submission.under_another_id
        return Mark(question, None, 0 if no_work and name not in submission.figures else None)
    if question.by_hand:
        return Mark(question, given, None)
    verdict = question.judge(given)
    return Mark(question, given, question.points if verdict.right else 0, verdict.advice)


def _was_not_run(name: str, mark: Mark, submission: Submission) -> bool:
    has_no_output = mark.given is None and name not in submission.figures
    return name in submission.drafts or (has_no_output and mark.points is None)


def _follow_through(master: Master, student_id: str, marks: dict[str, Mark]) -> None:
    """Give full marks for an answer that is right when worked from the student's own choices."""
    wrong = {n: mark for n, mark in marks.items() if mark.given is not None and mark.points == 0}
    given = {name: marks[name].given for name in master.carried}
    if not wrong or all(marks[name].given == marks[name].question.answer for name in given):
        return
    try:
        own_key = master.answers(student_id, given)
    except InputError:
        return  # Nothing can be worked from that choice, by the master or by the student.
    for name, mark in wrong.items():
        question = own_key[name]
        if question.answer == mark.question.answer:
            continue
        mark.followed = question
        verdict = question.judge(mark.given)
        if verdict.right:
            mark.points = question.points
        if verdict.right or question.recognises(verdict.advice):
            mark.advice = verdict.advice


def _doubts(submission: Submission, marks: dict[str, Mark]) -> list[str]:
    """Signs that a student may be losing marks through no fault of theirs."""
    doubts = []
    numbers = [m for m in marks.values() if m.question.kind == "number" and m.given is not None]
    understood = [m for m in numbers if m.points or m.question.recognises(m.advice)]
    if len(numbers) > 1 and not understood:
        doubts.append("No number is right, so the data may differ from the master's.")
    unasked = [name for name in submission.answers if name not in marks]
    if unasked:
        doubts.append(f"The master doesn't ask {listed(unasked)[:100]}.")
    if submission.under_another_id:
        names = listed(submission.under_another_id)[:100]
        doubts.append(f"Answers recorded under another ID don't count: {names}.")
    return doubts


def _judge_each(master: Master, submissions: Sequence[Submission]) -> Iterator[Judgement]:
    if len(submissions) < LARGE_CLASS:
        yield from map(partial(judge, master), submissions)
        return
    n_processes = min(os.cpu_count() or 1, MOST_PROCESSES)
    pool = ProcessPoolExecutor(n_processes, initializer=_exit_with_parent)
    try:
        yield from pool.map(partial(_judge_in_worker, master.path), submissions)
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl-C doesn't wait for the whole class


def _judge_in_worker(path: Path, submission: Submission) -> Judgement:
    return judge(_workers_master(path), submission)


def _exit_with_parent() -> None:
    """A pool's worker would wait for work for ever if the command were killed."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        if parent:
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
