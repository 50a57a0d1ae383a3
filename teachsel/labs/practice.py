"""The self-study copy of a lab: one fixed sample, whose answers travel with the notebook."""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict

from teachsel.labs.answers import Question, shown
from teachsel.labs.lab import Lab

PRACTICE_ID = "practice"


def pack(questions: dict[str, Question]) -> str:
    """The answers as text that can't be read by accident. It is no secret."""
    data = json.dumps({name: asdict(question) for name, question in questions.items()})
    return base64.b64encode(zlib.compress(data.encode())).decode()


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

    def finish(self, names: Sequence[str]) -> None:
        """Say which questions are left."""
        given = {name: question.answer for name, question in self.questions.items()}
        left = ", ".join(name for name in names if not self._done(name, given.get(name)))
        state = f"Still to get right: {left}." if left else "All done."
        self._say("waiting" if left else "good", f"{state} Save the notebook to keep your work.")

    def _done(self, name: str, given: object) -> bool:
        right = self._key[name]
        return given is not None and (right.kind == "written" or right.judge(given)[0])

    def _greet(self) -> None:
        promise = "Each cell tells you whether you are right."
        self._say("good", f"Practice copy of {self.name}. {promise}")

    def _confirm(self, name: str, question: Question) -> None:
        right, given = self._key[name], shown(question.answer)[:300]
        if right.kind == "written":
            self._say("good", f"{name}: compare yours with this answer. {shown(right.answer)}")
            return
        correct, advice = right.judge(question.answer)
        verdict = "is right." if correct else f"is not right. {advice}"
        self._say("good" if correct else "bad", f"{name}: {given} {verdict}")
