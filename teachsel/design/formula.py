"""Read a formula into a response and terms. Column names are labels here, never code."""

import keyword
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from numbers import Integral

import pandas as pd

from teachsel.data.columns import check_table, left_out_because
from teachsel.errors import InputError, unknown

MAX_TERMS = 1_000
_MAX_PRODUCTS = 30_000  # that formulaic may have to multiply out

_WORD = re.compile(
    r"""`(?P<quoted>(?:\\.|[^`\\])*)`
      | Q\(\s*(?P<mark>["'])(?P<patsy>.*?)(?P=mark)\s*\)
      | "[^"]*" | '[^']*'
      | (?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![\w.])
      | (?P<bare>[\w.]++)(?!\s*(?:\(|=[^=]))
      | [\w.]+ | [\^{}−∼˜]""",
    re.VERBOSE | re.DOTALL,
)
# What R users type, and what comes of pasting from a PDF.
_RESPELT = {"^": "**", "{": "I(", "}": ")", "−": "-", "∼": "~", "˜": "~", "as.factor": "factor"}
_R_TRUTHS = {"TRUE": "True", "T": "True", "FALSE": "False", "F": "False"}
# Each column stands in the formula as _c0_, _c1_, ... so that no name is ever parsed or run.
_STAND_IN = re.compile(r"_c(\d+)_")
_PLAIN_SUM = re.compile(r"\s*_c\d+_\s*~\s*(_c\d+_|\.|1)\s*(\+\s*(_c\d+_|\.)\s*)*")


@dataclass(frozen=True)
class Factor:
    """A column, or an expression of columns such as log(x)."""

    name: str
    code: str  # as it is written in a formula
    expression: str  # with stand-ins for the columns
    columns: tuple[tuple[str, str], ...]  # (stand-in, column name)


@dataclass(frozen=True)
class Term:
    """The unit of selection: one factor, or the interaction of several."""

    factors: tuple[Factor, ...]

    @cached_property
    def name(self) -> str:
        # Inside an interaction, backticks keep a:b apart from a column named "a:b".
        return self.factors[0].name if len(self.factors) == 1 else self.code

    @cached_property
    def code(self) -> str:
        codes = [factor.code for factor in self.factors]
        return ":".join(codes)

    @cached_property
    def parts(self) -> frozenset[str]:
        return frozenset(factor.code for factor in self.factors)

    @property
    def learns_from_rows(self) -> bool:
        code = ":".join(factor.expression for factor in self.factors)
        if len(self.factors) == 1:
            code = re.sub(r"^(poly|center|scale)\(", "", code)
        learners = "bs|poly|center|scale|mean|median|quantile|min|max|sd|std"
        return bool(re.search(rf"\b({learners})\(", code))


@dataclass(frozen=True)
class Formula:
    """A parsed formula, with notes on any column that `.` passed over."""

    response: Factor
    terms: tuple[Term, ...]
    notes: tuple[str, ...] = ()

    def text(self, terms: Sequence[int] | None = None) -> str:
        """The formula written out, for all terms or those at the given positions."""
        chosen = self.terms if terms is None else [self.terms[term] for term in terms]
        return f"{self.response.code} ~ {' + '.join(term.code for term in chosen) or 1}"

    def find(self, names: str | Sequence[str]) -> tuple[int, ...]:
        """The positions of the named terms, in the formula's order."""
        return tuple(sorted(set(map(self._position, as_names(names)))))

    def _position(self, name: str) -> int:
        known = [term.name for term in self.terms]
        if name in known:
            return known.index(name)
        for position, term in enumerate(self.terms):
            if _spelling(name) == _spelling(term.code):
                return position
        raise unknown("term", name, known)


def as_names(names: object) -> list[str]:
    """One name, none, or lists of them, as a flat list."""
    if isinstance(names, str | Integral):
        return [str(names)]
    if isinstance(names, Iterable):
        return [name for each in names for name in as_names(each)]
    if names is not None:
        raise InputError('Give terms by their names in quotes, such as "x" or ["a", "b"].')
    return []


def _spelling(code: str) -> list[str]:
    respelt = _WORD.sub(lambda match: _RESPELT.get(match[0], match[0]), code)
    return sorted(re.sub(r"[\s`]", "", respelt).replace('"', "'").split(":"))


def quote(name: str) -> str:
    """A column's name as a formula needs it: in backticks unless it is a plain word."""
    if name.isidentifier() and not keyword.iskeyword(name):
        return name
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def parse(formula: str, data: pd.DataFrame, exclude: Sequence[str] = ()) -> Formula:
    """Parse `formula` against the columns of `data`."""
    check_table(data)
    if not isinstance(formula, str):
        raise InputError('The formula must be text in quotes, such as "y ~ a + b".')
    names = [str(column) for column in data.columns]
    positions = {name: position for position, name in enumerate(names)}
    safe = _WORD.sub(lambda match: _stand_in(match, positions, data.index), formula)
    if safe.count("~") != 1 or not all(side.strip() for side in safe.split("~")):
        raise InputError(
            f'{formula!r} needs a response, one ~ and the predictors, as in "y ~ a + b".'
        )
    left, right = safe.split("~")

    dot, notes = [], []
    if re.search(r"(?<![\w.])\.(?![\w.])", right):
        for position, (_, column) in enumerate(data.items()):
            if f"_c{position}_" in left or names[position] in exclude:
                continue
            if reason := left_out_because(column):
                notes.append(f"{names[position]} is left out: {reason}.")
            else:
                dot.append(f"_c{position}_")

    if _PLAIN_SUM.fullmatch(safe):  # Most formulas: spare a fresh kernel formulaic's import.
        words = [word.strip() for word in right.split("+") if word.strip() != "1"]
        columns = [column for word in words for column in (dot if word == "." else [word])]
        response, terms = left.strip(), [[column] for column in dict.fromkeys(columns)]
    else:
        text = {f"_c{j}_" for j, dtype in enumerate(data.dtypes) if dtype.kind not in "biuf"}
        response, terms = _expand(formula, safe, dot, text)

    if len(terms) > MAX_TERMS:
        raise InputError(f"The formula has {len(terms):,} terms; the limit is {MAX_TERMS:,}.")
    if [response] in terms:
        raise InputError(f"{_factor(response, names).name} can't be both response and predictor.")
    built = tuple(Term(tuple(_factor(part, names) for part in term)) for term in terms)
    return Formula(_factor(response, names), built, tuple(notes))


def _stand_in(match: re.Match[str], positions: dict[str, int], rows: pd.Index) -> str:
    if match["quoted"] is not None:
        name = re.sub(r"\\([`\\])", r"\1", match["quoted"])
    else:
        name = match["patsy"] or match["bare"]
        if name is None or match["bare"] == ".":
            return _RESPELT.get(match[0], match[0])
        if name not in positions and (keyword.iskeyword(name) or name.startswith("np.")):
            return name
    if name in positions:
        return f"_c{positions[name]}_"
    if name in _R_TRUTHS and match.string[: match.start()].rstrip().endswith("="):
        return _R_TRUTHS[name]
    if name in rows.names:
        raise InputError(
            f"{name!r} labels the rows, and is not a column. Make it one with "
            f"data.reset_index({name!r})."
        )
    awkward = [known for known in positions if known != quote(known) and known in match.string]
    if awkward := [known for known in awkward if name in known]:
        raise InputError(f"Put backticks around this name in the formula: {quote(awkward[0])}.")
    raise unknown("column", name, positions)


def _expand(formula: str, safe: str, dot: list[str], text: set[str]) -> tuple[str, list[list[str]]]:
    """Let formulaic work out *, :, - and the rest."""
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser
    from formulaic.parser.algos import tokenize

    try:
        tokens = [token.token for token in tokenize(safe)]
        _refuse_arithmetic(formula, tokens, text)
        if _products(tokens, len(dot)) > _MAX_PRODUCTS:
            raise InputError(
                f"{formula!r} multiplies out to too many interactions; the limit is "
                f"{MAX_TERMS:,} terms. Cross fewer columns, or lower the power."
            )
        flags = DefaultFormulaParser.FeatureFlags.TWOSIDED
        parsed = DefaultFormulaParser(feature_flags=flags).get_terms(
            safe, context={"__formulaic_variables_available__": dot}
        )
        sides = parsed.lhs, parsed.rhs
    except (FormulaicError, SyntaxError, AttributeError) as error:  # The last: empty brackets.
        raise InputError(
            f"Can't read the formula {formula!r}. Join terms with +, close every bracket, "
            "put arithmetic or a comparison inside I(), and put backticks around a name that is "
            "a number or has spaces or symbols."
        ) from error
    left, right = ([[f.expr for f in t.factors] for t in side] for side in sides)
    if [len(term) for term in left] != [1] or "-" in tokenize(safe.split("~")[0]):
        raise InputError(f"{formula!r} needs one response. For arithmetic, write I(a - b) ~ ...")
    if ["1"] not in right:
        raise InputError(
            f"{formula!r} has no intercept. R² and the other criteria measure a model against "
            "the mean of the response, so every model here keeps it: remove the - 1 or + 0."
        )
    right.remove(["1"])
    if not all(_STAND_IN.search(part) for term in left + right for part in term):
        raise InputError(f"Every term of {formula!r} must use a column. For 2x, write I(2 * x).")
    named = _STAND_IN.findall(safe)
    unused = set(named).difference(_STAND_IN.findall(str(left + right)))
    if "." not in tokens and any(named.count(column) == 1 for column in unused):
        raise InputError(
            f"In {formula!r}, the minus removes a term that isn't there. To subtract one column "
            "from another, write I(a - b)."
        )
    return left[0][0], sorted(right, key=len)


def _refuse_arithmetic(formula: str, tokens: list[str], text: set[str]) -> None:
    """Outside I(), x^2 and x * x mean x, and a / b means a + a:b: right only for categories."""
    for i, (before, token, after) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        bracket = takewhile(lambda earlier: earlier != "(", reversed(tokens[:i]))
        is_sum = before == "." or (before == ")" and not {"+", ".", ")"}.isdisjoint(bracket))
        if (token == "**" and not is_sum) or (token in ("*", ":") and before == after != "."):
            raise InputError(f"In {formula!r}, write a power inside I(), as in I(x**2).")
        if token == "/" and before not in text and not before.startswith(("C(", "factor(")):
            raise InputError(
                f"In {formula!r}, write a ratio inside I(), as in I(a / b). For b nested within "
                "a, write a + a:b."
            )


def _products(tokens: list[str], dot: int) -> int:
    """Roughly how many terms the formula multiplies out to, before repeats are merged."""
    outer: list[tuple[int, int]] = []
    total, product, last = 0, 1, 1
    for before, token in pairwise(["", *tokens]):
        if token == "(":
            outer.append((total, product))
            total, product = 0, 1
        elif token == ")" and outer:
            last = total + product
            total, product = outer.pop()
            product *= last
        elif token in ("+", "-"):
            total, product = total + product, 1
        elif token in (".", "*"):
            product *= (last := dot if token == "." else 2)
        elif before == "**" and token.isdigit():
            product *= max(last, 2) ** min(max(int(token) - 1, 0), 99)
    return total + product


def _factor(expression: str, names: list[str]) -> Factor:
    columns = {match[0]: names[int(match[1])] for match in _STAND_IN.finditer(expression)}
    code = _STAND_IN.sub(lambda match: quote(columns[match[0]]), expression)
    return Factor(columns.get(expression, code), code, expression, tuple(columns.items()))
