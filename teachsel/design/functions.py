"""The functions that a formula may call.

A row's value may depend on other rows only through what is learnt from the fitted rows and kept.
Otherwise new rows would be centred on their own mean, and predicted wrongly. So there are two
kinds of function: those that work row by row, and those that learn.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from teachsel.errors import InputError, unknown

if TYPE_CHECKING:
    from formulaic import ModelSpec

MAX_DEGREE = 100

Values: TypeAlias = np.ndarray | pd.Categorical


def is_text(values: object) -> bool:
    return isinstance(values, pd.Categorical) or np.asarray(values).dtype.kind in "OU"


def as_numbers(values: object) -> np.ndarray:
    """The values as floats, so that True + True is 2."""
    if is_text(values):
        raise InputError("it needs numbers, not text or categories.")
    return np.asarray(values, dtype=float)


def as_categories(values: object) -> pd.Categorical:
    """The values as categories whose levels are text."""
    categories = pd.Categorical(values)
    levels = [str(level) for level in categories.categories]
    if categories.categories.dtype.kind == "f":
        # 4 and 4.0 are one level: a missing value turns a column of integers into floats.
        levels = [level.removesuffix(".0") for level in levels]
    return categories.rename_categories(levels)


def _log(x: np.ndarray, base: float = np.e) -> np.ndarray:
    return np.log(x) / np.log(base)


def _where(test: ArrayLike, yes: ArrayLike, no: ArrayLike) -> np.ndarray:
    return np.where(as_numbers(test), yes, no)


UFUNCS = {
    name: function
    for name, function in vars(np).items()
    if isinstance(function, np.ufunc) and function.signature is None and function.nout == 1
}
ROW_BY_ROW: dict[str, Callable[..., object]] = {
    "I": lambda x: x,
    "Treatment": lambda reference: reference,
    "log": _log,
    "ln": _log,
    "where": _where,
    "ifelse": _where,
    "clip": lambda x, low, high: np.clip(x, low, high),
    "round": lambda x, decimals=0: np.round(x, decimals),
    "isin": lambda x, values: np.isin(x, values),
}
SUMMARIES: dict[str, Callable[..., object]] = {
    "mean": np.mean,
    "median": np.median,
    "quantile": np.quantile,
    "min": np.min,
    "max": np.max,
    "std": np.std,
    "sd": partial(np.std, ddof=1),
}
TRANSFORMS = ("center", "scale", "poly", "bs")
CATEGORIES = ("C", "factor", "relevel")
TAKE_TEXT = (*CATEGORIES, "I", "Treatment", "isin")


class Summary:
    """A number such as mean(x). It is computed from the first rows it is given, and then kept."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.value: object = None

    def __call__(self, *inputs: object, **options: object) -> object:
        if self.value is None:
            self.value = SUMMARIES[self.name](*inputs, **options)
        return self.value


class Transform:
    """One of formulaic's transforms. Its ModelSpec keeps the centre or knots of the first rows."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.spec: ModelSpec | None = None

    def __call__(self, x: np.ndarray, *inputs: object, **options: object) -> np.ndarray:
        from formulaic import model_matrix
        from formulaic.errors import FactorEvaluationError

        if self.spec is None and self.name in ("poly", "bs"):
            size = inputs[0] if inputs else options.get("df", options.get("degree", 1))
            _check_basis_size(size, x)
        if self.name == "bs":
            options.setdefault("extrapolation", "extend")  # as R does
        try:
            matrix = model_matrix(
                self.spec or f"0 + {self.name}(x, *inputs, **options)",
                pd.DataFrame(index=range(len(x))),
                context={"x": x, "inputs": inputs, "options": options},
                output="numpy",
                na_action="ignore",
            )
        except FactorEvaluationError as error:
            raise error.__cause__ or error from None
        self.spec = matrix.model_spec
        columns = np.asarray(matrix)
        return columns[:, 0] if columns.shape[1] == 1 else columns


def _check_basis_size(size: object, x: np.ndarray) -> None:
    most = min(len(np.unique(x)) - 1, MAX_DEGREE)
    if not isinstance(size, int) or not 1 <= size <= most:
        raise InputError(f"give one column and a whole number, which here is at most {most}.")


class Categories:
    """C(x), with the reference level first. New rows need not contain that level."""

    def __init__(self) -> None:
        self.has_seen_rows = False

    def __call__(self, values: object, ref: object = None) -> pd.Categorical:
        categories = as_categories(values)
        levels = list(categories.categories)
        if ref is not None and not self.has_seen_rows:
            if str(ref) not in levels:
                raise unknown("level", ref, levels)
            levels.remove(str(ref))
            categories = categories.reorder_categories([str(ref), *levels])
        self.has_seen_rows = True
        return categories
