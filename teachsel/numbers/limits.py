"""Check the options that the searches share."""

from collections.abc import Sequence
from numbers import Integral

from teachsel.errors import InputError, listed
from teachsel.numbers.design import Design
from teachsel.numbers.least_squares import Terms


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, Integral) and least <= int(value) and (most is None or int(value) <= most):
        return int(value)
    span = f"of at least {least}" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}.")


def kept_and_most(
    design: Design, keep: str | Sequence[str], max_terms: int | None
) -> tuple[Terms, int]:
    """The terms that every model holds, and the most terms that one may have."""
    kept, available = design.with_margins(keep), len(design.engine.terms)
    most = available if max_terms is None else whole_number("max_terms", max_terms, 0)
    if len(kept) > most:
        raise InputError(f"keep holds {listed(design.names(kept))}: more than max_terms={most}.")
    if kept and (fit := design.engine.fit(kept)).has_redundant_term():
        equation = design.spell(fit.dependencies[0])
        raise InputError(f"keep holds a redundant term, since {equation}. Leave one out.")
    return kept, min(most, available)
