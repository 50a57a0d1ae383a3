"""Which cells of a lesson go on a page, and which of their outputs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode


@dataclass(frozen=True)
class Edition:
    """One way to print a lesson. The fields are the options of `teachsel handout`."""

    before_class: bool = False
    slides: bool = False
    skip_optional: bool = False

    def page_name(self, stem: str) -> str:
        """The names differ, so that a page for before class never links to one with answers."""
        parts = [stem]
        if self.before_class:
            parts.append("before-class")
        if self.slides:
            parts.append("slides")
        return ".".join([*parts, "html"])

    def choose(self, cells: list["NotebookNode"]) -> list["NotebookNode"]:
        """The cells to print. One whose outputs give an answer gets the tag `gives-answer`."""
        if self.skip_optional:
            cells = _without_sections(cells, "(optional)")
        if self.before_class:
            cells = _without_answers(_without_sections(cells, "# summary"))
        return cells


def has_tag(cell: "NotebookNode", tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def _is_explanation(cell: "NotebookNode") -> bool:
    return cell.cell_type == "markdown" and cell.source.lstrip().startswith("<details")


def _heading_level(cell: "NotebookNode") -> int:
    """2 for a cell that starts with ##, and 0 for one that starts with no heading."""
    if cell.cell_type != "markdown":
        return 0
    return len(cell.source) - len(cell.source.lstrip("#"))


def _without_sections(cells: list["NotebookNode"], words: str) -> list["NotebookNode"]:
    """Leave out each section whose heading has `words` in it, and its subsections."""
    kept = []
    skipped_level = 0  # of the section being left out; 0 when there is none
    for cell in cells:
        level = _heading_level(cell)
        if 0 < level <= skipped_level:
            skipped_level = 0
        first_line = cell.source.partition("\n")[0]
        if not skipped_level and words in first_line.lower():
            skipped_level = level
        if not skipped_level:
            kept.append(cell)
    return kept


def _without_answers(cells: list["NotebookNode"]) -> list["NotebookNode"]:
    """Leave out the explanations, and whatever answers a prediction before its explanation does.

    That is the output of the code that follows the prediction, and the text about that output.
    """
    kept = []
    predicting = False
    answered = False
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        if _is_explanation(cell):
            predicting = False
            answered = False
        elif _heading_level(cell):
            answered = False
        elif has_tag(cell, "prediction"):
            predicting = True
            answered = False
        elif predicting and cell.get("outputs"):
            cell.metadata.setdefault("tags", []).append("gives-answer")
            answered = True

        asks_for_prediction = following is not None and has_tag(following, "prediction")
        discusses_answer = answered and cell.cell_type == "markdown" and not asks_for_prediction
        if not (_is_explanation(cell) or discusses_answer or has_tag(cell, "after-class")):
            kept.append(cell)
    return kept
