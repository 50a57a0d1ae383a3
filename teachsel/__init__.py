"""Teach regression model selection in Jupyter.

>>> import teachsel as ts
>>> ts.best_subsets("WP ~ .", ts.load("baseball")).best("bic").terms
('RD', 'Playoffs')
"""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so the command line and a fresh kernel start quickly.
_HOMES = {
    "InputError": "errors",
    "load": "data.load",
    "read": "data.read",
    "split": "data.split",
    "fit": "numbers.model",
    "compare": "numbers.compare",
    "f_test": "numbers.compare",
    "stepwise": "numbers.stepwise",
    "best_subsets": "numbers.subsets",
    "cross_validate": "numbers.validation",
    "compare_cv": "numbers.error_curve",
    "cv_by_size": "numbers.error_curve",
    "vif": "numbers.vif",
    "inflation": "numbers.vif",
    "scatter": "plots.scatter",
}
_PACKAGES = ("simulate", "explore")
__all__ = [*_HOMES, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"teachsel.{name}")
    if name in _HOMES:
        return getattr(import_module(f"teachsel.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'teachsel' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
