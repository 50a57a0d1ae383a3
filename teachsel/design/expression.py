"""An expression in a formula, such as log(x) or I(x - mean(x)).

Python computes it, once we have checked that it holds only columns, constants, arithmetic,
comparisons and the functions that a formula may call.
"""

import ast
from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np

from teachsel.design import functions
from teachsel.design.functions import Categories, Summary, Transform, Values
from teachsel.design.placeholders import PLACEHOLDER
from teachsel.errors import InputError

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.Mod, ast.FloorDiv)
_COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_LOGIC: dict[type, str] = {
    ast.BitAnd: "logical_and",
    ast.And: "logical_and",
    ast.BitOr: "logical_or",
    ast.Or: "logical_or",
}
_USUAL = "I, C, log, sqrt, exp, abs, poly, bs, center, scale, where"
_NAMESPACE = {
    "__builtins__": {},
    "as_numbers": functions.as_numbers,
    **functions.UFUNCS,
    **functions.ROW_BY_ROW,
}


class Expression:
    """A checked expression. What it learns from the first rows, it applies to all later ones."""

    def __init__(self, source: str) -> None:
        # Each call of a function that learns has an object of its own, under a name of its own.
        self._learners: dict[str, Callable[..., object]] = {}
        self._source = ast.unparse(self._checked(ast.parse(source, mode="eval").body))

    def __call__(self, columns: Mapping[str, Values]) -> object:
        with np.errstate(all="ignore"):  # The caller names the row of a value that isn't finite.
            return eval(self._source, _NAMESPACE, {**columns, **self._learners})

    @property
    def learnt(self) -> list[str]:
        """The functions that learn numbers from the rows, inner ones first."""
        learners = self._learners.values()
        return [each.name for each in learners if isinstance(each, Summary | Transform)]

    def _checked(self, node: ast.expr) -> ast.expr:
        """The node, if a formula may hold it, with every input of arithmetic made a float."""
        match node:
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()):
                return node
            case ast.Name(name) if PLACEHOLDER.fullmatch(name):
                return node
            case ast.Attribute(ast.Name("np"), "pi" | "e" as name):
                return ast.Constant(getattr(np, name))
            case ast.List(items) | ast.Tuple(items):
                return ast.List([self._checked(item) for item in items], ast.Load())
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, x):
                return ast.UnaryOp(sign, self._numbers(x))
            case ast.UnaryOp(ast.Not(), x):
                return _call("logical_not", self._numbers(x))
            case ast.BinOp(left, sign, right) if isinstance(sign, _ARITHMETIC):
                return ast.BinOp(self._numbers(left), sign, self._numbers(right))
            case ast.BinOp(left, sign, right) if type(sign) in _LOGIC:
                return _call(_LOGIC[type(sign)], self._numbers(left), self._numbers(right))
            case ast.BoolOp(word, parts):
                tests = map(self._numbers, parts)
                return reduce(lambda left, right: _call(_LOGIC[type(word)], left, right), tests)
            case ast.Compare(left, [sign], [right]) if isinstance(sign, _COMPARISONS):
                if not (_is_logic(left) or _is_logic(right)):
                    return ast.Compare(self._checked(left), [sign], [self._checked(right)])
            case ast.Call():
                return self._checked_call(node)
        if isinstance(node, ast.Compare):
            raise InputError("put brackets around each comparison, as in (a > 1) & (b < 2).")
        raise InputError("a formula can't do that. Make it a column of the table first.")

    def _numbers(self, node: ast.expr) -> ast.expr:
        return _call("as_numbers", self._checked(node))

    def _checked_call(self, call: ast.Call) -> ast.expr:
        name = ast.unparse(call.func)
        for module in ("np.", "numpy.", "math."):
            name = name.removeprefix(module)
        inputs = [self._checked(each) for each in call.args]
        options = [ast.keyword(each.arg, self._checked(each.value)) for each in call.keywords]
        if inputs and name not in functions.TAKE_TEXT:
            inputs[0] = _call("as_numbers", inputs[0])

        if name in functions.SUMMARIES:
            name = self._add_learner(Summary(name))
        elif name in functions.TRANSFORMS:
            name = self._add_learner(Transform(name))
        elif name in functions.CATEGORIES:
            name = self._add_learner(Categories())
        elif name not in functions.ROW_BY_ROW:
            if name not in functions.UFUNCS:
                raise InputError(
                    f"formulas have no function {name}(). Make it a column of the table first, "
                    f"or use one of {_USUAL}."
                )
            # NumPy would write its result over an extra input.
            if options or len(inputs) != functions.UFUNCS[name].nin:
                raise TypeError(name)
        return ast.Call(ast.Name(name, ast.Load()), inputs, options)

    def _add_learner(self, learner: Callable[..., object]) -> str:
        name = f"learner{len(self._learners)}"
        self._learners[name] = learner
        return name


def _call(name: str, *inputs: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(inputs), [])


def _is_logic(node: ast.expr) -> bool:
    """Python, unlike R, reads a > 1 & b as a > (1 & b)."""
    return isinstance(node, ast.BinOp) and type(node.op) in _LOGIC
