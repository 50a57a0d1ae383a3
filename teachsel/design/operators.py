"""Expand a formula's operators into terms, and refuse those that look like arithmetic.

formulaic does the parsing and the expanding. Outside I(), it reads x^2 and x * x as x, and
x - z as x, just as R does. A student who writes those means something else.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode, Token

from teachsel.design.formula import MAX_TERMS
from teachsel.design.placeholders import DOT, PLACEHOLDER
from teachsel.errors import InputError

MAX_PRODUCTS = 30_000  # formulaic forms every product before it merges the equal ones
_INTERCEPT = ("1",)
_PARSER = DefaultFormulaParser(feature_flags=DefaultFormulaParser.FeatureFlags.TWOSIDED)

Node: TypeAlias = ASTNode | Token


@dataclass(frozen=True)
class Expansion:
    """A formula's response and terms. Each factor is still text with placeholders."""

    response: str
    terms: tuple[tuple[str, ...], ...]
    nesting: tuple[str, ...]  # each g of g / x, which must turn out to hold categories


@lru_cache(maxsize=64)
def expand(code: str, typed: str, dot: tuple[str, ...]) -> Expansion:
    """Expand `code`, which is the formula `typed` with placeholders.

    `dot` holds the placeholders that `.` stands for.
    """
    try:
        return _expand(code, typed, dot)
    # formulaic raises the last two for empty brackets.
    except (FormulaicError, SyntaxError, AttributeError, StopIteration) as error:
        raise InputError(
            f"Can't read the formula {typed!r}. Join terms with +, close every bracket, "
            "put arithmetic or a comparison inside I(), and put backticks around a name that is "
            "a number or has spaces or symbols."
        ) from error


def _expand(code: str, typed: str, dot: tuple[str, ...]) -> Expansion:
    left_out: set[str] = set()
    if DOT in code:
        if any(DOT in str(token) and token != DOT for token in _PARSER.get_tokens(code)):
            raise InputError(f"In {typed!r}, a function can't take the dot. Name each column.")
        # In "y ~ . - id", the dot may have left id out already. That is no mistake.
        left_out = {match[0] for match in PLACEHOLDER.finditer(code)}.difference(dot)
        # The first + makes a sum even of one column, so that .^2 is never taken for x^2.
        code = code.replace(DOT, f"(+ {' + '.join(dot) or 1})")

    tree = _PARSER.get_ast(code)
    if _symbol(tree) != "~" or len(_operands(tree)) != 2:
        raise SyntaxError(code)
    response, predictors = _operands(tree)
    if isinstance(response, ASTNode):
        raise InputError(f"{typed!r} needs one response. For arithmetic, write I(a - b) ~ ...")

    operations = list(_operations(predictors))
    if any(_is_power(operation) for operation in operations):
        raise InputError(f"In {typed!r}, write a power inside I(), as in I(x**2).")
    if _count_products(operations) > MAX_PRODUCTS:
        raise InputError(
            f"{typed!r} multiplies out to too many interactions; the limit is {MAX_TERMS:,} terms. "
            "Cross fewer columns, or lower the power."
        )
    if any(_removes_nothing(operation, left_out) for operation in operations):
        raise InputError(
            f"In {typed!r}, the minus removes a term that isn't there. To subtract one column "
            "from another, write I(a - b)."
        )

    terms = _terms(predictors)
    if _INTERCEPT not in terms:
        raise InputError(
            f"{typed!r} has no intercept. R² and the other criteria measure a model against "
            "the mean of the response, so every model here keeps it: remove the - 1 or + 0."
        )
    terms.remove(_INTERCEPT)
    factors = [str(response), *(factor for term in terms for factor in term)]
    if not all(PLACEHOLDER.search(factor) for factor in factors):
        raise InputError(f"Every term of {typed!r} must use a column. For 2x, write I(2 * x).")

    nesting = [_last_factor(_operands(each)[0]) for each in operations if _symbol(each) == "/"]
    return Expansion(str(response), tuple(sorted(terms, key=len)), tuple(nesting))


def _symbol(node: Node) -> str | None:
    return node.operator.symbol if isinstance(node, ASTNode) else None


def _operands(node: Node) -> list[Node]:
    return list(node.args) if isinstance(node, ASTNode) else []


def _terms(node: Node) -> list[tuple[str, ...]]:
    return [tuple(factor.expr for factor in term.factors) for term in node.to_terms()]


def _operations(tree: Node) -> Iterator[Node]:
    """Every operation in the tree, inner ones first. A long sum is too deep for recursion."""
    nodes = [tree]
    for node in nodes:
        nodes.extend(_operands(node))
    return (node for node in reversed(nodes) if isinstance(node, ASTNode))


def _last_factor(node: Node) -> str:
    """The c of a * b:c, or "" for a sum."""
    while _symbol(node) in ("*", ":", "/"):
        node = _operands(node)[-1]
    return str(node) if isinstance(node, Token) else ""


def _is_power(operation: Node) -> bool:
    """Whether this is like x^2, (x + 1)^2 or x * x, and not like (a + b)^2."""
    if _symbol(operation) in ("*", ":"):
        left, right = _operands(operation)
        return isinstance(right, Token) and _last_factor(left) == str(right)
    if _symbol(operation) == "**":
        base = _operands(operation)[0]
        while _symbol(base) == "-":
            base = _operands(base)[0]
        inner = (operand for each in _operations(base) for operand in _operands(each))
        has_number = any(isinstance(each, Token) and str(each) == "1" for each in inner)
        return _symbol(base) != "+" or has_number
    return False


def _removes_nothing(operation: Node, left_out: set[str]) -> bool:
    if _symbol(operation) != "-":
        return False
    *before, after = _operands(operation)
    removed = _terms(after)
    if any(term == _INTERCEPT or left_out.intersection(term) for term in removed):
        return False
    present = {frozenset(term) for node in before for term in _terms(node)}
    return present.isdisjoint(map(frozenset, removed))


def _count_products(operations: list[Node]) -> int:
    """The most terms that any operation can give, found without forming them."""
    counts: dict[int, int] = {}
    for operation in operations:
        operands = _operands(operation)
        sizes = [counts.get(id(operand), 1) for operand in operands]
        match _symbol(operation):
            case ":":
                count = sizes[0] * sizes[1]
            case "*":
                count = sizes[0] * sizes[1] + sum(sizes)
            case "**":
                power = str(operands[1])
                if not power.isdigit() or int(power) == 0:
                    raise SyntaxError(power)
                # 2 to this power is past the limit already.
                count = max(sizes[0], 2) ** min(int(power), MAX_PRODUCTS.bit_length())
            case _:
                count = sum(sizes)
        counts[id(operation)] = min(count, MAX_PRODUCTS + 1)
    return max(counts.values(), default=1)
