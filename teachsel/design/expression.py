"""Work out an expression in a formula, such as log(x) or I(x - mean(x)).

A row's value may depend on other rows only through what is learnt from the fitted rows and kept.
Otherwise new rows would be centred on their own mean, and predicted wrongly.
"""

import ast
import operator
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from teachsel.errors import InputError, unknown

MAX_DEGREE = 100


def categories(values: Any) -> pd.Categorical:
    levels = pd.Categorical(values)
    # 4 and 4.0 are one level: a missing value turns a column of integers into floats.
    whole = levels.categories.dtype.kind == "f"
    return levels.rename_categories(lambda level: str(level).removesuffix(".0" * whole))


def _log(x: Any, base: Any = np.e) -> Any:
    return np.log(x) / np.log(base)


_OPERATORS: dict[type, Any] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.Pow: np.power, ast.Mod: np.mod, ast.FloorDiv: np.floor_divide},
    **{ast.USub: np.negative, ast.UAdd: np.positive, ast.Not: np.logical_not},
    **dict.fromkeys([ast.BitAnd, ast.And], np.logical_and),
    **dict.fromkeys([ast.BitOr, ast.Or], np.logical_or),
    **{ast.Eq: operator.eq, ast.Lt: operator.lt, ast.LtE: operator.le},
    **{ast.NotEq: operator.ne, ast.Gt: operator.gt, ast.GtE: operator.ge},
}
_ROW_BY_ROW: dict[str, Any] = {  # and any of NumPy's ufuncs
    "I": lambda x: x,
    "Treatment": lambda reference: reference,
    **dict.fromkeys(["log", "ln"], _log),
    **dict.fromkeys(["where", "ifelse"], lambda test, yes, no: np.where(test, yes, no)),
    "clip": lambda x, low, high: np.clip(x, low, high),
    "round": lambda x, decimals=0: np.round(x, decimals),
    "isin": lambda x, values: np.isin(x, values),
}
_SUMMARIES: dict[str, Any] = {
    **{name: getattr(np, name) for name in ("mean", "median", "quantile", "min", "max", "std")},
    "sd": partial(np.std, ddof=1),
}
_TRANSFORMS = ("center", "scale", "poly", "bs")  # formulaic's
_CATEGORIES = ("C", "factor", "relevel")
_TAKE_TEXT = (*_CATEGORIES, "I", "Treatment", "where", "ifelse", "isin")
_USUAL = ("I", "C", "log", "sqrt", "exp", "abs", "poly", "bs", "center", "scale", "where")


def work_out(expression: str, columns: dict[str, Any], learnt: dict[str, Any]) -> Any:
    """The expression's values. `learnt` is filled by the first call, and used by later ones."""

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name) if name in columns:
                return columns[name]
            case ast.Attribute(ast.Name("np"), "pi" | "e" as name):
                return getattr(np, name)
            case ast.List(items) | ast.Tuple(items):
                return list(map(value, items))
            case ast.UnaryOp(sign, x) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](_numbers(value(x)))
            case ast.BinOp(a, sign, b) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](_numbers(value(a)), _numbers(value(b)))
            case ast.BoolOp(sign, parts):
                return reduce(_OPERATORS[type(sign)], (_numbers(value(part)) for part in parts))
            case ast.Compare(a, [sign], [b]) if type(sign) in _OPERATORS and not _joins(a, b):
                return _OPERATORS[type(sign)](value(a), value(b))
            case ast.Compare():
                raise InputError("put brackets around each comparison, as in (a > 1) & (b < 2).")
            case ast.Call(function, inputs, keywords):
                options = {str(keyword.arg): value(keyword.value) for keyword in keywords}
                state = learnt.setdefault(ast.unparse(node), {})
                return _call(ast.unparse(function), list(map(value, inputs)), options, state)
        raise InputError("a formula can't do that. Make it a column of the table first.")

    return value(ast.parse(expression, mode="eval").body)


def _joins(*sides: ast.expr) -> bool:
    """Python, unlike R, reads a > 1 & b as a > (1 & b)."""
    return any(isinstance(getattr(side, "op", None), ast.BitAnd | ast.BitOr) for side in sides)


def _numbers(values: Any) -> np.ndarray:
    """As floats, so that True + True is 2."""
    if isinstance(values, pd.Categorical) or np.asarray(values).dtype.kind in "OU":
        raise InputError("it needs numbers, not text or categories.")
    return np.asarray(values, dtype=float)


def _call(name: str, inputs: list[Any], options: dict[str, Any], state: dict[str, Any]) -> Any:
    name = name.removeprefix("np.").removeprefix("numpy.").removeprefix("math.")
    ufunc = getattr(np, name, None)
    known = [*_ROW_BY_ROW, *_SUMMARIES, *_TRANSFORMS, *_CATEGORIES]
    if name not in known and not (isinstance(ufunc, np.ufunc) and ufunc.signature is None):
        advice = "Make it a column of the table first, or use one of"
        raise InputError(f"formulas have no function {name}(). {advice} {', '.join(_USUAL)}.")
    if inputs and name not in _TAKE_TEXT:
        inputs[0] = _numbers(inputs[0])
    if name in _CATEGORIES:
        return _with_reference(state, *inputs, **options)
    if name in _TRANSFORMS:
        return _transform(name, inputs, options, state)
    if name in _SUMMARIES:
        if not state:
            state["value"] = _SUMMARIES[name](*inputs, **options)
        return state["value"]
    if name in _ROW_BY_ROW:
        return _ROW_BY_ROW[name](*inputs, **options)
    if options or len(inputs) != getattr(np, name).nin:  # NumPy would write to an extra input.
        raise TypeError(name)
    return getattr(np, name)(*inputs)


def _with_reference(state: dict[str, Any], values: Any, ref: object = None) -> pd.Categorical:
    levels = categories(values)
    names = list(levels.categories)
    if ref is not None and str(ref) not in state.setdefault("levels", names):
        raise unknown("level", ref, names)
    return levels.reorder_categories(sorted(names, key=lambda name: name != str(ref)))


def _transform(name: str, inputs: list[Any], options: dict[str, Any], state: dict[str, Any]) -> Any:
    from formulaic.transforms import TRANSFORMS

    if name in ("poly", "bs") and inputs and "checked" not in state:
        size = inputs[1] if len(inputs) > 1 else options.get("df", options.get("degree", 1))
        most = min(len(np.unique(inputs[0])) - 1, MAX_DEGREE)
        if not isinstance(size, int) or not 1 <= size <= most:
            raise InputError(f"give one column and a whole number, which here is at most {most}.")
        state["checked"] = True
    if name == "bs":
        options.setdefault("extrapolation", "extend")  # as R does
    values = TRANSFORMS[name](*inputs, **options, _state=state)
    values = getattr(values, "__wrapped__", values)
    return np.column_stack(list(values.values())) if isinstance(values, dict) else values
