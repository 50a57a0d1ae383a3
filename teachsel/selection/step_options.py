"""Check the options of a stepwise search."""

from collections.abc import Sequence

import numpy as np

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.fit import Fit
from teachsel.linear.model import Model
from teachsel.options import check_choice, whole_number
from teachsel.selection.limits import require_criterion, size_limits
from teachsel.selection.rule import DIRECTIONS, RULES, Rule, thresholds
from teachsel.threads import one_thread


def set_up(
    design: Design,
    direction: str,
    by: str,
    enter: float | None = None,
    remove: float | None = None,
    start: str | Sequence[str] | Model | None = None,
    keep: str | Sequence[str] = (),
    min_terms: int = 0,
    max_terms: int | None = None,
    stop: bool = True,
) -> tuple[Fit, Rule]:
    """The first model and the rule of a search. The options are those of `stepwise`."""
    check_choice("direction", direction, DIRECTIONS)
    check_choice("rule", by, RULES)
    _check_stop(stop, direction, min_terms, max_terms)
    enter, remove = thresholds(direction, by, enter, remove, stop)
    kept, max_terms = size_limits(design, keep, max_terms)
    min_terms = whole_number("min_terms", min_terms, 0, max_terms)
    rule = Rule(direction, by, enter, remove, kept, min_terms, max_terms, stop)

    with one_thread():
        first = _first_model(design, start, rule)
    _check_first_model(first, rule)
    return first, rule


def _first_model(design: Design, start: str | Sequence[str] | Model | None, rule: Rule) -> Fit:
    engine = design.engine
    if start is None:
        return engine.full if rule.direction == "backward" else engine.fit(rule.keep)
    names = start.terms if isinstance(start, Model) else start
    return engine.fit({*design.with_margins(names), *rule.keep})


def _check_first_model(first: Fit, rule: Rule) -> None:
    if rule.direction == "backward" and first.sse == 0:
        raise InputError(
            f"A backward search can't start: its first model fits all {first.engine.n:,} rows "
            'exactly, so no term can be tested. Use direction="forward", or fewer terms.'
        )
    require_criterion(rule.by, first)
    size = len(first.terms)
    if rule.direction == "forward" and size > rule.max_terms:
        raise InputError(
            f"A forward search can't reach max_terms={rule.max_terms}, because it starts with "
            f"{size} and only adds terms. Start with fewer terms."
        )
    if rule.direction == "backward" and size < rule.min_terms:
        raise InputError(
            f"A backward search can't reach min_terms={rule.min_terms}, because it starts with "
            f"{size} and only drops terms. Start with more terms."
        )


def _check_stop(stop: bool, direction: str, min_terms: int, max_terms: int | None) -> None:
    if not isinstance(stop, bool | np.bool_):
        raise InputError(f"stop must be True or False, not {stop!r}.")
    if stop:
        return
    if direction == "both":
        raise InputError(
            'stop=False needs direction="forward" or "backward". A search in both directions '
            "always has another move, so it would never end."
        )
    if direction == "forward" and min_terms != 0:
        raise InputError("Leave out min_terms: with stop=False, a forward search adds every term.")
    if direction == "backward" and max_terms is not None:
        raise InputError(
            "Leave out max_terms: with stop=False, a backward search drops every term."
        )
