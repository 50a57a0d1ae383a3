"""The criteria in the tables of both searches."""

import numpy as np

from teachsel.design.design import Design
from teachsel.errors import listed
from teachsel.selection.rule import CRITERIA


def criterion_columns(
    design: Design, sse: np.ndarray, n_coefficients: np.ndarray
) -> dict[str, np.ndarray]:
    """R² and each criterion, for several models."""
    criteria = design.engine.criteria
    return {name: criteria.value(name, sse, n_coefficients) for name in ("r2", *CRITERIA)}


def cp_note(design: Design) -> str:
    """Say which full model gives Cp its error variance."""
    if design.engine.full.sse == 0:
        return "The full model fits exactly, so Cp is undefined."
    terms = listed(design.engine.names, most=12) or "only the intercept"
    return f"Cp uses the full model, which has {terms}."
