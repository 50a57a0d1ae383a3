"""Hold a lesson's prose to its numbers. This runs in the lesson's kernel, after the last cell.

Each file in claims/ sees the notebook's variables, and these names:

    says(cell, phrase, holds=True)   the cell contains the phrase, and `holds` is true
    shown(cell)                      the value on a code cell's last line, such as an explorer
    press(explorer, label)           click a button

Phrases are f-strings of computed values, so a change to either the words or the numbers fails.
The cell "teaching" is the lesson's section of docs/teaching.md.
"""

import re
import runpy

# Code, formulas, link targets and the timing tables hold no results.
NOT_PROSE = re.compile(r"(?s:```.*?```|\$\$.*?\$\$)|`.*?`|\$.*?\$|\]\(.*?\)|(?m:^\| \d+ \|)")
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
    """The words on an explorer's controls and in its menus."""
    found = set()
    for widget in parts(explorer.widget):
        found.add(getattr(widget, "description", ""))
        found.update(option[0] for option in getattr(widget, "options", ()))
    return found


def check(claims, texts, results, variables):
    """`texts` and `results` map cell ids, in order, to their prose and to their values."""
    explorers = {cell: value for cell, value in results.items() if hasattr(value, "controls")}
    for cell, explorer in explorers.items():
        assert explorer.error is None, f"{cell}: {explorer.error}"
    for cell, text in texts.items():
        if cell.endswith("-try"):
            missing = set(re.findall(r"\*\*(.+?)\*\*", text)) - {"Try this."}
            missing -= labels(explorers[cell.removesuffix("-try")])
            assert not missing, f"{cell} names controls that its explorer lacks: {missing}"

    flat = {cell: plain(text) for cell, text in texts.items()}
    counts = {cell: [] for cell in texts}

    def says(cell, phrase, holds=True):
        assert plain(phrase) in flat[cell], f"{cell} should say: {phrase}"
        assert holds, f"{cell} says what is not so: {phrase}"
        counts[cell] += NUMBER.findall(phrase) * flat[cell].count(plain(phrase))

    tools = {"says": says, "shown": results.__getitem__, "press": press}
    runpy.run_path(claims, init_globals=variables | tools)

    for cell, text in texts.items():
        numbers = NUMBER.findall(NOT_PROSE.sub(" ", text))
        loose = {n for n in numbers if numbers.count(n) > counts[cell].count(n)}
        loose = {n for n in loose if not NEEDS_NO_CHECK.fullmatch(n)}
        assert not loose, f"No claim checks {loose} in {cell}"
    assert all(explorer.error is None for explorer in explorers.values())
