"""Takes solutions out of a cell. Any doubt about a marker is an error, never a leak."""

import ast
import re
from difflib import get_close_matches

from teachsel.errors import InputError

_BLOCKS = ("SOLUTION", "MARKING")
_MARKER = re.compile(rf"(\s*)#+\s*(BEGIN|END)\s+({'|'.join(_BLOCKS)})[\s#]*", re.IGNORECASE)
# Other tools' markers, and those that people make up.
_FOREIGN = re.compile(
    r"#\s*(?i:(BEGIN|START|END)\W*(OF\W*)?(SOL(UTIO)?N|MARKING|ANSWER|HIDDEN))"
    r"|#\s*(BEGIN|END|SOLUTIONS?|ANSWERS?)\b"
)
_LOOKALIKES = [
    phrase
    for edge in ("BEGIN", "START", "END")
    for block in (*_BLOCKS, "HIDDENTESTS", "MARKSCHEME")
    for phrase in (edge + block, block + edge)
]


def without_solutions(source: str, code: bool = True) -> str:
    """A cell's text with a blank to fill for each solution, and no MARKING blocks.

    >>> print(without_solutions("### BEGIN SOLUTION\\nx = 6 * 7\\n### END SOLUTION\\nprint(x)"))
    x = ...  # your code here
    print(x)
    """
    kept: list[str] = []
    blanks: list[tuple[int, str, list[str]]] = []  # where, how far indented, and the solution
    block, hidden = None, list[str]()
    for number, line in enumerate(source.splitlines(), 1):
        marker = _MARKER.fullmatch(line)
        if not marker:
            if _resembles_marker(line):
                raise InputError(
                    f"line {number}: {line.strip()!r} looks like a marker but isn't one. Write "
                    "### BEGIN SOLUTION, ### END SOLUTION, ### BEGIN MARKING or ### END MARKING "
                    "on a line of its own, or reword the line."
                )
            (hidden if block else kept).append(line)
        elif marker[2].upper() == "BEGIN" and not block:
            block, hidden = marker[3].upper(), []
            if block == "SOLUTION" and code:
                blanks.append((len(kept), marker[1], hidden))
        elif marker[2].upper() == "END" and block == marker[3].upper():
            block = None
        else:
            wanted = f"### END {block}" if block else f"### BEGIN {marker[3].upper()}"
            raise InputError(f"line {number}: {line.strip()!r} needs {wanted} before it.")
    if block:
        raise InputError(f"### BEGIN {block} has no ### END {block} in the same cell.")
    visible = "\n".join(kept)
    for position, indent, solution in reversed(blanks):
        kept[position:position] = _blank("\n".join(solution), indent, visible)
    return "\n".join(kept).strip("\n")


def _resembles_marker(line: str) -> bool:
    # Comments, headings and banners get less benefit of the doubt than code and prose.
    marked = "#" in line or line.lstrip().startswith(("==", "<!--"))
    parts = [re.sub("[^A-Z]", "", part.upper()) for part in line.split("#")[int("#" in line) :]]
    cutoff = 0.75 if marked else 0.9
    near = any(get_close_matches(part, _LOOKALIKES, 1, cutoff) for part in parts)
    return near or bool(_FOREIGN.search(line))


def _blank(solution: str, indent: str, visible: str) -> list[str]:
    """What stands in for a solution: the names that the rest of the cell needs, left open."""
    # The solution's own indentation is the surer guide: a marker may sit at the margin.
    if first := re.search(r"(?m)^([ \t]*)[^\s#]", solution):
        indent = first[1]
    try:
        statements = ast.parse(f"if True:\n{solution}" if indent else solution).body
    except SyntaxError:
        statements = []
    nodes = [node for statement in statements for node in ast.walk(statement)]
    if indent and any(isinstance(node, ast.Return) for node in nodes):
        return [f"{indent}return ...  # your code here"]
    assigned = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    lines = [
        f"def {node.name}({ast.unparse(node.args)}):\n{indent}    return ...  # your code here"
        for node in nodes
        if isinstance(node, ast.FunctionDef) and re.search(rf"\b{node.name}\b", visible)
    ]
    for name in dict.fromkeys(assigned):
        if re.search(rf"\.written\([^,]+,\s*{name}\b", visible):
            lines += [
                "# Write between the quotes, on as many lines as you like.",
                f'{name} = r"""\n\n"""',
            ]
        elif re.search(rf"(?<![\w.\"']){name}\b(?!\s*=[^=])", visible):
            lines.append(f"{name} = ...  # your code here")
    return [indent + line for line in lines or ["...  # your code here"]]
