"""The self-study copy of a lab: one fixed sample, whose answers travel with the notebook."""

import base64
import json
import re
import zlib
from dataclasses import asdict, replace

from teachsel.errors import listed
from teachsel.labs.answers import Question, shown
from teachsel.labs.lab import LONGEST_ECHO, Lab
from teachsel.labs.receipt import BAD, GOOD, WAITING

PRACTICE_ID = "practice"
# In a model answer, the text from here on is for the marker alone.
_RUBRIC = re.compile(r"[*_#(\[]*\b(marking|rubric|mark(ing)? scheme)[*_ ]*:.*", re.I | re.DOTALL)


def pack(questions: dict[str, Question]) -> str:
    """The answers, without rubrics, as text that can't be read by accident. It is no secret."""
    key = {name: asdict(_without_rubric(question)) for name, question in questions.items()}
    return base64.b64encode(zlib.compress(json.dumps(key).encode())).decode()


def _without_rubric(question: Question) -> Question:
    if not question.by_hand:
        return question
    return replace(question, answer=_RUBRIC.sub("", shown(question.answer)).strip())


class Practice(Lab):
    """A lab that says at once whether each answer is right.

    >>> lab = Practice("demo", 1, pack({"Q1": Question("number", 1, answer=8, hint="Try 2^p.")}))
    ✓ Practice copy of demo. Each cell tells you whether you are right.
    >>> lab.number("Q1", 6)
    ✗ Q1: 6 is not right. Try 2^p.
    """

    def __init__(self, name: str, format: int, key: str) -> None:
        super().__init__(name, PRACTICE_ID, format)
        unpacked = json.loads(zlib.decompress(base64.b64decode(key)))
        self._key = {name: Question(**fields) for name, fields in unpacked.items()}

    def _greeting(self) -> str:
        return f"{GOOD} Practice copy of {self.name}. Each cell tells you whether you are right."

    def _confirmation(self, name: str, question: Question) -> str:
        key = self._key[name]
        if key.by_hand:
            model_answer = _without_rubric(key).answer  # a copy made by version 0.1 has the rubric
            return f"{GOOD} {name}: compare yours with this answer. {model_answer}"
        given = shown(question.answer)[:LONGEST_ECHO]
        verdict = key.judge(question.answer)
        if verdict.right:
            return f"{GOOD} {name}: {given} is right."
        return f"{BAD} {name}: {given} is not right. {verdict.advice}"

    def _summary(self, missing: list[str]) -> str:
        saving = "Save the notebook to keep your work."
        if missing:
            return f"{WAITING} Still to get right: {listed(missing, most=len(missing))}. {saving}"
        return f"{GOOD} All done. {saving}"
