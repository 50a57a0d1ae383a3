"""Check the options that the searches share."""

from collections.abc import Sequence

from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.least_squares.engine import Terms
from teachsel.options import whole_number


def size_limits(
    design: Design, keep: str | Sequence[str], max_terms: int | None
) -> tuple[Terms, int]:
    """The terms that every model holds, and the most terms that one may have."""
    kept, available = design.with_margins(keep), len(design.engine.terms)
    most = available if max_terms is None else whole_number("max_terms", max_terms, 0)
    if len(kept) > most:
        raise InputError(f"keep holds {listed(design.names(kept))}: more than max_terms={most}.")
    if kept and (fit := design.engine.fit(kept)).has_redundant_term():
        equation = design.equation(fit.dependencies[0])
        raise InputError(f"keep holds a redundant term, since {equation}. Leave one out.")
    return kept, min(most, available)
