"""Find the best subsets of an engine's terms, by whichever exact method suits the problem."""

import math

import numpy as np

from teachsel.errors import InputError
from teachsel.least_squares.engine import Fit, LeastSquares, Terms
from teachsel.progress import progress
from teachsel.selection.exact.branch_and_bound import branch_and_bound
from teachsel.selection.exact.enumeration import extend
from teachsel.selection.exact.leaders import Leaders
from teachsel.selection.walk import Rule, walk
from teachsel.threads import one_thread

MAX_TERMS = 50  # for branch and bound
MAX_DEPENDENCIES = 8  # each multiplies its work by about three
MAX_SUBSETS = 10_000_000  # to try one by one, with max_terms
MAX_REFITS = 200_000


def search(
    engine: LeastSquares,
    keep: Terms = (),
    most: int | None = None,
    nbest: int = 1,
    budget: float = math.inf,
) -> Leaders:
    """The leaders among all subsets that hold `keep` and have at most `most` terms."""
    leaders = Leaders(engine, len(engine.terms) if most is None else most, nbest)
    free, slots = len(engine.terms) - len(keep), leaders.most - len(keep)

    def tick() -> None:
        if leaders.examined > budget:
            raise InputError(f"The search needs more than {budget:,} models.")
        report(f"Searching: {leaders.examined:,} models examined")

    with one_thread(), progress() as report:
        leaders.offer_fit(start := engine.fit(keep))
        if slots > 2 and free <= MAX_TERMS and _few_dependencies(engine):
            branch_and_bound(leaders, keep, tick)
        elif slots > 0:
            _refuse_if_too_many(leaders, free, slots)
            extend(leaders, start, np.flatnonzero(~engine.mask(keep)), tick)
    return leaders


def greedy_leaders(engine: LeastSquares) -> Leaders:
    """A stand-in where an exact search is out of reach: the best that stepwise paths meet."""
    leaders = Leaders(engine, len(engine.terms), nbest=1)
    with one_thread():
        for direction in ("forward", "backward") if engine.full.sse else ("forward",):
            for fit in greedy_path(engine, direction, (), leaders.most):
                leaders.offer_fit(fit)
    return leaders


def greedy_path(engine: LeastSquares, direction: str, keep: Terms, most: int) -> list[Fit]:
    """The forward path up to `most` terms, or the whole backward one, with no stopping rule."""
    if direction == "forward":
        steps = walk(engine.fit(keep), Rule("forward", "p", min_terms=most, max_terms=most))
    else:
        steps = walk(engine.full, Rule("backward", "p", keep=keep, max_terms=0))
    return [step.fit for step in steps]


def _few_dependencies(engine: LeastSquares) -> bool:
    owners = {engine.term_of_column[found.column] for found in engine.full.dependencies}
    return len(owners) <= MAX_DEPENDENCIES


def _refuse_if_too_many(leaders: Leaders, free: int, slots: int) -> None:
    def affordable(size: int) -> bool:
        subsets = [math.comb(free, k) for k in range(size + 1)]
        refits = sum(subsets if leaders.unequal else subsets[:-2])
        return size < 2 or (sum(subsets) <= MAX_SUBSETS and refits <= MAX_REFITS)

    if not affordable(slots):
        fits = next(size for size in range(slots) if not affordable(size + 1))
        cause = "" if free > MAX_TERMS else ", with so few rows or so many dependencies,"
        raise InputError(
            f"An exact search of {free} terms{cause} would take too long. Set "
            f"max_terms={fits + leaders.most - slots} or less, or use ts.stepwise."
        )
