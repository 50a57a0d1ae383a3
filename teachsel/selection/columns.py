"""The note under the Cp column, in the tables of both searches."""

from teachsel.design.design import Design
from teachsel.errors import listed


def cp_note(design: Design) -> str:
    """Say which full model gives Cp its error variance."""
    if design.engine.full.sse == 0:
        return "The full model fits exactly, so Cp is undefined."
    terms = listed(design.engine.names, most=12) or "only the intercept"
    return f"Cp uses the full model, which has {terms}."
