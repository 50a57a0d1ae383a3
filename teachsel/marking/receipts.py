"""Finds what a lab recorded in a notebook's outputs, and essays that were typed but not run."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from teachsel.labs.answers import LONGEST, Answer
from teachsel.labs.lab import LONGEST_ECHO, normal_id
from teachsel.labs.receipt import FORMAT, LONGEST_FIGURE, MIME
from teachsel.marking.markers import BLANK, essay_variables
from teachsel.marking.master import ASKING

_OPENED = re.compile(r"✓ (?:Opened|Lab) (?P<lab>[\w.-]+),? for ID (?P<id>\S+)\. Check the ID")
_RECORDED = re.compile(r"(?m)^✓ (Q\w+) recorded: (.*?)(?:\. If you rounded.*)?$")
_LEFT_BLANK = re.compile(r"(?m)^[○✗] (Q\w+) is not (?:answered|recorded|complete)")
_FIGURE = re.compile(r"Figure for (?P<question>Q\w+), ID (?P<id>\S+)")
_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/]*=*")  # base64 that starts with PNG's signature
_WORD_COUNT = re.compile(r"(a figure and )?\d+ words?")


@dataclass
class Record:
    """The data saved with one receipt."""

    lab: str
    id: str
    time: float
    answers: dict[str, Answer]


class CodeCells:
    """A notebook's code cells. They come from a student, so reading them may raise anything."""

    def __init__(self, cells: list[dict[str, Any]]) -> None:
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        code.sort(key=lambda cell: cell.get("execution_count") or 0)
        outputs = [output for cell in code for output in cell.get("outputs") or []]
        self.sources = ["".join(cell["source"]) for cell in code]
        self.has_error = any(output.get("output_type") == "error" for output in outputs)
        self._bundles = [output["data"] for output in outputs if "data" in output]

    def has_newer_format(self) -> bool:
        """Whether a later teachsel made any of the records."""
        return any(bundle[MIME]["format"] != FORMAT for bundle in self._bundles if MIME in bundle)

    def records(self) -> list[Record]:
        """Every record, the earliest first."""
        saved = [bundle[MIME] for bundle in self._bundles if MIME in bundle]
        records = [
            Record(each["lab"], normal_id(each["id"]), each["time"], each["answers"])
            for each in saved
        ]
        records += self._records_from_text(records)
        return sorted(records, key=lambda record: record.time)

    def figures(self, student_id: str) -> dict[str, str]:
        """Each question's latest figure, as a PNG in base64."""
        figures = {}
        for bundle in self._bundles:
            label = _FIGURE.fullmatch(_text(bundle).strip())
            if label and label["id"] == student_id:
                png = "".join("".join(bundle.get("image/png", "")).split())
                if len(png) <= LONGEST_FIGURE and _PNG.fullmatch(png):
                    figures[label["question"]] = png
        return figures

    def essays(self) -> dict[str, str]:
        """The text between the quotes in each written question's cell, whether run or not."""
        essays = {}
        for source in self.sources:
            for question, variable in essay_variables(source).items():
                quoted = rf"(?ms)^ *{variable} *= *[rRfF]?(\"\"\"|'''|\"|')(.*?)\1"
                essay = re.search(quoted, source[: 2 * LONGEST])
                if essay and essay[2].strip():
                    essays[question] = essay[2][:LONGEST]
        return essays

    def left_blank(self) -> list[str]:
        """The questions that the student knows to be unanswered, so that no work is lost."""
        told = [name for bundle in self._bundles for name in _LEFT_BLANK.findall(_text(bundle))]
        # After an error, a cell that looks untouched may be one that "Run All" never reached.
        untouched = [] if self.has_error else list(filter(_is_untouched, self.sources))
        return sorted({*told, *(name for source in untouched for name in ASKING.findall(source))})

    def _records_from_text(self, saved: list[Record]) -> Iterator[Record]:
        """Some editors drop outputs of a type that they don't know, and keep the plain text."""
        openings = [_OPENED.match(_text(bundle)) for bundle in self._bundles]
        opened = [(each["lab"], each["id"]) for each in openings if each]
        opened = opened or [(record.lab, record.id) for record in saved]
        if not opened:
            return
        essays = self.essays()
        for bundle in self._bundles:
            if MIME in bundle:
                continue
            answers: dict[str, Answer] = {}
            for name, text in _RECORDED.findall(_text(bundle)):
                if _WORD_COUNT.fullmatch(text):
                    if name in essays:
                        answers[name] = essays[name]
                elif len(text) < LONGEST_ECHO:  # a longer one was cut short
                    answers[name] = _parsed(text)
            if answers or _OPENED.match(_text(bundle)):
                yield Record(*opened[-1], time=0, answers=answers)


def _text(bundle: dict[str, Any]) -> str:
    return "".join(bundle.get("text/plain", ""))


def _is_untouched(source: str) -> bool:
    return BLANK in source or bool(re.search(r'= r"""\s*"""', source))


def _parsed(text: str) -> Answer:
    """The reverse of `shown`.

    >>> _parsed("[0.5, [OBP, poly(x, 2)], []]")
    [0.5, ['OBP', 'poly(x, 2)'], []]
    """

    def as_json(item: re.Match[str]) -> str:
        is_number = re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?(e[+-]\d+)?", item[0])
        return item[0] if is_number else json.dumps(item[0])

    if not text.startswith("["):
        return json.loads(re.sub(r".+", as_json, text) or '""')
    return json.loads(re.sub(r"(?=[^ ])(?:\([^()]*\)|[^\[\],])+", as_json, text))
