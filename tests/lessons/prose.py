"""Hold a lesson's prose to its numbers. This runs in the lesson's kernel, after the last cell.

Each file in claims/ sees the notebook's variables, and these names:

    says(cell, phrase, holds=True)   the cell contains the phrase, and `holds` is true
    shown(cell)                      the value on a code cell's last line, such as an explorer
    press(explorer, label)           click a button

Phrases are f-strings of computed values, so a change to either the words or the numbers fails.
Two texts are not cells: "teaching" is the lesson's page in docs/lessons, and "NAME-try" is the
steps that the code cell NAME gives to `try_this`.
"""

import re
import runpy

import ipywidgets as widgets
from bs4 import BeautifulSoup

# Code, formulas, link targets and the timing tables hold no results.
NOT_PROSE = re.compile(r"(?s:```.*?```|\$\$.*?\$\$)|`.*?`|\$.*?\$|\]\(.*?\)|(?m:^\| \d+ \|)")
LESSON_NUMBERS = re.compile(r"(?i)lessons?\s+\d+(?:(?:,|\s+and|\s+to)\s+\d+\b)*|\[\d+\. ")
NUMBER = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*%?")
NEEDS_NO_CHECK = re.compile(r"\d|(19|20)\d\d|5%|95%|0\.05")


def plain(text):
    return " ".join(text.replace("−", "-").replace("\n>", " ").split())


def parts(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def press(explorer, label):
    (button,) = (w for w in parts(explorer.widget) if getattr(w, "description", "") == label)
    button.click()
    assert explorer.error is None
    return explorer


def labels(explorer):
    """The words on an explorer's controls, and the names of its numbers."""
    found = set()
    for widget in parts(explorer.widget):
        found.add(getattr(widget, "description", ""))
        found.update(option[0] for option in getattr(widget, "options", ()))
        if isinstance(widget, widgets.HTML):
            found.update(BeautifulSoup(widget.value, "html.parser").stripped_strings)
        if isinstance(widget, widgets.Play):
            found.add("Play")
    return found


def check(claims, texts, results, variables):
    """`texts` and `results` map cell ids, in order, to their prose and to their values."""
    explorers = {cell: value for cell, value in results.items() if hasattr(value, "controls")}
    for cell, explorer in explorers.items():
        assert explorer.error is None, f"{cell}: {explorer.error}"
    first_labels = {cell: labels(explorer) for cell, explorer in explorers.items()}

    flat = {cell: plain(text) for cell, text in texts.items()}
    counts = {cell: [] for cell in texts}
    faults = []

    def says(cell, phrase, holds=True):
        if plain(phrase) not in flat[cell]:
            faults.append(f"{cell} should say: {phrase}")
        if not holds:
            faults.append(f"{cell} says what is not so: {phrase}")
        counts[cell] += NUMBER.findall(phrase) * flat[cell].count(plain(phrase))

    tools = {"says": says, "shown": results.__getitem__, "press": press}
    runpy.run_path(claims, init_globals=variables | tools)

    for cell, text in texts.items():
        numbers = NUMBER.findall(NOT_PROSE.sub(" ", LESSON_NUMBERS.sub(" ", text)))
        loose = {n for n in numbers if numbers.count(n) > counts[cell].count(n)}
        loose = {n for n in loose if not NEEDS_NO_CHECK.fullmatch(n)}
        if loose:
            faults.append(f"No claim checks {loose} in {cell}")
    for cell, explorer in explorers.items():
        assert explorer.error is None, f"{cell}: {explorer.error}"
        # Some controls appear only after an earlier step.
        named = set(re.findall("“(.+?)”", texts.get(f"{cell}-try", "")))
        missing = named - first_labels[cell] - labels(explorer)
        if missing:
            faults.append(f"{cell} names controls that its explorer lacks: {missing}")
    assert not faults, "\n".join(faults)
