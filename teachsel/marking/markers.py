"""Takes solutions out of a cell. Any doubt about a marker is an error, never a leak."""

import ast
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from teachsel.errors import InputError

BLANK = "...  # your code here"
_WRITTEN_CALL = re.compile(r"""\blab\.written\(\s*["'](Q\w+)["'],\s*(\w+)""")
_FIGURE_CALL = re.compile(r"""\blab\.figure\(\s*["'](Q\w+)["'],[^,]+,\s*(\w+)""")
_MARKER = re.compile(
    r"(?P<indent>\s*)#+\s*(?P<edge>BEGIN|END)\s+(?P<kind>SOLUTION|MARKING)[\s#]*", re.IGNORECASE
)
# Other tools' markers, and those that people make up.
_FOREIGN = re.compile(
    r"#\s*(?i:(BEGIN|START|END)\W*(OF\W*)?(SOL(UTIO)?N|MARKING|ANSWER|HIDDEN))"
    r"|#\s*(BEGIN|END|SOLUTIONS?|ANSWERS?)\b"
)
_LOOKALIKES = [
    phrase
    for edge in ("BEGIN", "START", "END")
    for kind in ("SOLUTION", "MARKING", "HIDDENTESTS", "MARKSCHEME")
    for phrase in (edge + kind, kind + edge)
]
# How like a marker a line may be. A comment or heading gets less benefit of the doubt.
_SIMILARITY_OF_COMMENT = 0.75
_SIMILARITY_OF_OTHER_LINE = 0.9


@dataclass
class _Block:
    kind: str
    indent: str
    lines: list[str] = field(default_factory=list)


def without_solutions(source: str, code: bool = True, needed: Sequence[str] = ()) -> str:
    """A cell's text with a blank for each solution, and no MARKING blocks.

    The blank holds the names that the rest of the cell uses, and any that are `needed` later.

    >>> print(without_solutions("### BEGIN SOLUTION\\nx = 6 * 7\\n### END SOLUTION\\nprint(x)"))
    x = ...  # your code here
    print(x)
    """
    parts = _split(source)
    visible = "\n".join(part for part in parts if isinstance(part, str))
    lines = []
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
        elif code and part.kind == "SOLUTION":
            lines.append(_blank(part, visible, needed))
    return "\n".join(lines).strip("\n")


def essay_variables(source: str) -> dict[str, str]:
    """The variable that holds the text of each written answer in a cell, by question."""
    return dict(_WRITTEN_CALL.findall(source) + _FIGURE_CALL.findall(source))


def _split(source: str) -> list[str | _Block]:
    """The visible lines and the blocks, in order."""
    parts: list[str | _Block] = []
    block = None
    for number, line in enumerate(source.splitlines(), 1):
        marker = _MARKER.fullmatch(line)
        if not marker:
            if _resembles_marker(line):
                raise InputError(
                    f"line {number}: {line.strip()!r} looks like a marker but isn't one. Write "
                    "### BEGIN SOLUTION, ### END SOLUTION, ### BEGIN MARKING or ### END MARKING "
                    "on a line of its own, or reword the line."
                )
            if block:
                block.lines.append(line)
            else:
                parts.append(line)
            continue
        kind = marker["kind"].upper()
        begins = marker["edge"].upper() == "BEGIN"
        if begins and not block:
            block = _Block(kind, marker["indent"])
            parts.append(block)
        elif not begins and block and block.kind == kind:
            block = None
        else:
            wanted = f"### END {block.kind}" if block else f"### BEGIN {kind}"
            raise InputError(f"line {number}: {line.strip()!r} needs {wanted} before it.")
    if block:
        raise InputError(f"### BEGIN {block.kind} has no ### END {block.kind} in the same cell.")
    return parts


def _resembles_marker(line: str) -> bool:
    comments = line.split("#")[1:]
    is_comment = comments or line.lstrip().startswith(("==", "<!--"))
    cutoff = _SIMILARITY_OF_COMMENT if is_comment else _SIMILARITY_OF_OTHER_LINE
    for text in comments or [line]:
        letters = re.sub("[^A-Z]", "", text.upper())
        if get_close_matches(letters, _LOOKALIKES, n=1, cutoff=cutoff):
            return True
    return bool(_FOREIGN.search(line))


def _blank(block: _Block, visible: str, needed: Sequence[str]) -> str:
    """What stands in for a solution: the names that students must make, left open."""
    solution = "\n".join(block.lines)
    # The solution's own indentation is the surer guide: a marker may sit at the margin.
    first_line = re.search(r"(?m)^([ \t]*)[^\s#]", solution)
    indent = first_line[1] if first_line else block.indent
    try:
        nodes = list(ast.walk(ast.parse(f"if True:\n{solution}" if indent else solution)))
    except SyntaxError:
        nodes = []
    if indent and any(isinstance(node, ast.Return) for node in nodes):
        return f"{indent}return {BLANK}"

    def is_used(name: str) -> bool:
        # Not as an attribute, in quotes, as a keyword or to the left of an equals sign.
        return name in needed or bool(re.search(rf"(?<![\w.\"']){name}\b(?!\s*=[^=])", visible))

    blanks = {}
    for node in sorted(nodes, key=lambda node: getattr(node, "lineno", 0)):
        if isinstance(node, ast.FunctionDef) and is_used(node.name):
            blanks[node.name] = f"def {node.name}({ast.unparse(node.args)}):\n    return {BLANK}"
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and is_used(node.id):
            blanks[node.id] = _assignment(node.id, visible)
    return textwrap.indent("\n".join(blanks.values()) or BLANK, indent)


def _assignment(name: str, visible: str) -> str:
    if name in essay_variables(visible).values():
        return f'# Write between the quotes, on as many lines as you like.\n{name} = r"""\n\n"""'
    return f"{name} = {BLANK}"
