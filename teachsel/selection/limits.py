"""Check the options that limit which models a search may choose."""

from collections.abc import Sequence

from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.least_squares.fit import Fit, Terms
from teachsel.options import whole_number


def size_limits(
    design: Design, keep: str | Sequence[str], max_terms: int | None
) -> tuple[Terms, int]:
    """The terms that every model has, and the most terms that a model may have."""
    kept = design.with_margins(keep)
    n_terms = len(design.engine.terms)
    max_terms = n_terms if max_terms is None else whole_number("max_terms", max_terms, 0)
    if len(kept) > max_terms:
        raise InputError(
            f"keep needs {listed(design.names(kept))}, which is more than max_terms={max_terms}. "
            "Keep fewer terms, or raise max_terms."
        )
    if kept:
        fit = design.engine.fit(kept)
        if fit.has_redundant_term():
            equation = design.equation(fit.dependencies[0])
            raise InputError(f"keep has a redundant term, because {equation}. Leave one out.")
    return kept, min(max_terms, n_terms)


def require_criterion(name: str, fit: Fit) -> None:
    """Refuse a criterion that is undefined for `fit`, the first or smallest model of a search."""
    criteria = fit.engine.criteria
    if name == "cp":
        criteria.require_cp()
    if name == "aicc" and fit.n_coefficients > criteria.most_coefficients(name):
        raise InputError(
            "AICc needs at least 3 more rows than coefficients, but there are "
            f"{criteria.n:,} rows, and the first model has {fit.n_coefficients:,}. "
            "Start from fewer terms, or use AIC or BIC."
        )
