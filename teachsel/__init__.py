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
    "fit": "linear.model",
    "compare": "linear.compare",
    "f_test": "linear.compare",
    "stepwise": "selection.stepwise",
    "best_subsets": "selection.subsets",
    "cross_validate": "validation.cross_validation",
    "compare_cv": "validation.error_curve",
    "cv_by_size": "validation.error_curve",
    "compare_transformations": "validation.transformations",
    "lasso": "shrinkage.path",
    "ridge": "shrinkage.path",
    "compare_methods": "shrinkage.methods",
    "vif": "linear.vif",
    "inflation": "linear.vif",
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
