"""Column names are labels, never code.

Before a formula is parsed, each name is replaced by a placeholder that holds the column's
position: "mpg ~ log(`floor area`)" becomes "_c0_ ~ log(_c3_)".
"""

import keyword
import re

import pandas as pd

from teachsel.errors import InputError, unknown

PLACEHOLDER = re.compile(r"_c(?P<position>\d+)_")
DOT = "_dot_"  # the placeholder for all the other columns

_WORD = re.compile(
    r"""`(?P<in_backticks>(?:\\.|[^`\\])*)`
      | Q\(\s*(?P<mark>["'])(?P<in_q>.*?)(?P=mark)\s*\)     # Q("a b"), as in statsmodels
      | "[^"]*" | '[^']*'                                   # text
      | (?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\w.])          # a number
      | %in% | [\^{}−∼˜]                                    # a symbol that formulaic lacks
      | (?P<bare>[\w.]++)(?!\s*(?:\(|=[^=]))                # a name
      | [\w.]+                                              # a function or an option
    """,
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {
    # As R users type them
    "^": "**",
    "as.factor": "factor",
    # As formulaic's users do
    "{": "I(",
    "}": ")",
    # Pasted from a PDF
    "−": "-",
    "∼": "~",
    "˜": "~",
}
_R_BOOLEANS = {"TRUE": "True", "T": "True", "FALSE": "False", "F": "False"}


def placeholder(position: int) -> str:
    return f"_c{position}_"


def quote(name: str) -> str:
    """A column's name as a formula needs it: in backticks unless it is a plain word."""
    if name.isidentifier() and not keyword.iskeyword(name):
        return name
    escaped = name.replace("\\", "\\\\").replace("`", "\\`")
    return f"`{escaped}`"


def respell(code: str) -> str:
    """The same code with one spelling of each symbol, such as ** for ^."""
    return _WORD.sub(lambda word: _SPELLINGS.get(word[0], word[0]), code)


def with_placeholders(formula: str, names: list[str], rows: pd.Index) -> str:
    """The formula, respelled, with a placeholder for each of the columns `names`."""
    positions = {name: position for position, name in enumerate(names)}

    def replace(word: re.Match[str]) -> str:
        if word[0] == "%in%":  # formulaic would read it, but not as R does.
            raise InputError(
                "Formulas here have no %in%. For x nested within g, write g / x. For the "
                'interaction alone, write g:x. To test for some levels, write isin(g, ["a", "b"]).'
            )
        if word["bare"] == ".":
            return DOT
        name = word["in_q"] or word["bare"]
        if word["in_backticks"] is not None:
            name = re.sub(r"\\([`\\])", r"\1", word["in_backticks"])
        if name is None:
            return _SPELLINGS.get(word[0], word[0])
        if name in positions:
            return placeholder(positions[name])
        if word["bare"] and (keyword.iskeyword(name) or name.startswith("np.")):
            return name
        follows_equals = formula[: word.start()].rstrip().endswith("=")
        if name in _R_BOOLEANS and follows_equals:
            return _R_BOOLEANS[name]
        raise _no_such_column(name, formula, names, rows)

    return _WORD.sub(replace, formula)


def _no_such_column(name: str, formula: str, names: list[str], rows: pd.Index) -> InputError:
    if name in rows.names:
        return InputError(
            f"{name!r} labels the rows, and is not a column. Make it one with "
            f"data.reset_index({name!r})."
        )
    for known in names:
        needs_backticks = known != quote(known)
        if needs_backticks and name in known and known in formula:
            return InputError(f"Put backticks around this name in the formula: {quote(known)}.")
    return unknown("column", name, names)
