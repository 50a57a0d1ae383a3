"""Finds each question's own words in a master, and turns them into HTML."""

import re

import mistune
from latex2mathml.converter import convert
from markupsafe import Markup

from teachsel.marking.master import ASKING, Master

# "**Q3** (2 points)." anywhere, or "**Q3**" alone at the start of a line.
_LABEL = re.compile(r"(?m)(?:^|(?=\*\*Q\w+\W*\*\* \())\*\*(Q\w+)[^*]*\*\*(?: \(.*?points?\))?[.:]?")
_HEADING = re.compile(r"(?m)^#+ .*")


class _Renderer(mistune.HTMLRenderer):
    """Browsers show MathML without any script."""

    def inline_math(self, text: str) -> str:
        return convert(text)

    def block_math(self, text: str) -> str:
        return convert(text, display="block")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return "(see the picture in the lab)"


def prompts(master: Master) -> dict[str, Markup]:
    """The text after each question's label or, if it has none, the text cell above its code."""
    labelled: dict[str, str] = {}
    above: dict[str, str] = {}
    latest_text = ""
    for cell, source in zip(master.cells, master.public, strict=True):
        if cell.cell_type == "code":
            above |= dict.fromkeys(ASKING.findall(cell.source), latest_text)
        elif source:
            latest_text = _HEADING.sub("", source)
            _, *pieces = _LABEL.split(source)
            for name, text in zip(pieces[::2], pieces[1::2], strict=True):
                labelled.setdefault(name, _HEADING.split(text)[0])
    return {name: _as_html(labelled.get(name, above.get(name, ""))) for name in master.questions}


def _as_html(text: str) -> Markup:
    # mistune wants the dollar signs of a displayed formula on lines of their own.
    text = re.sub(r"\$\$\s*([^$]*?)\s*\$\$", r"\n$$\n\1\n$$\n", text.strip())
    # Between letters or digits, stars are Python's power, not bold type.
    text = re.sub(r"(`[^`]*`)|(?<=\w)\*\*(?=\w)", lambda found: found[1] or r"\*\*", text)
    markdown = mistune.create_markdown(renderer=_Renderer(), plugins=["math", "table"])
    return Markup(str(markdown(text)).strip())
