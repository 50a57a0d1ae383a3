"""The stepwise algorithm, on the engine's numbered terms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from teachsel.least_squares.criteria import log_p_value, nested_f
from teachsel.least_squares.engine import Fit, Terms

_TIE = 1e-9  # scores this close are equal; the terms' names then decide


@dataclass(frozen=True)
class Rule:
    direction: str = "forward"
    by: str = "aic"
    enter: float = 0.15
    remove: float = 0.15
    keep: Terms = ()
    min_terms: int = 0
    max_terms: int = 10**6


@dataclass(frozen=True, eq=False)
class Step:
    """A model, every move open to it, and the one taken. Arrays have an entry for each move."""

    fit: Fit
    terms: np.ndarray
    adds: np.ndarray
    sse: np.ndarray
    p: np.ndarray
    f: np.ndarray
    p_value: np.ndarray
    merit: np.ndarray  # above 0 if the move passes the rule; larger is better
    chosen: int | None
    reason: str  # why it moved (rule, redundant, limit) or stopped (rule, limit, exact, ...)

    def ranking(self) -> np.ndarray:
        """The moves, from the most to the least attractive."""
        taken = np.arange(len(self.terms)) == self.chosen
        return np.lexsort((self.fit.engine.alphabetical[self.terms], -self.merit, ~taken))


def walk(fit: Fit, rule: Rule) -> Iterator[Step]:
    """Each step from `fit` on. The last one takes no move."""
    visited = {fit.terms}
    while True:
        step = _step(fit, rule, visited)
        yield step
        if step.chosen is None:
            return
        fit = fit.toggle(step.terms[step.chosen])
        visited.add(fit.terms)


def final(fit: Fit, rule: Rule) -> Fit:
    """Where the walk ends."""
    *_, last = walk(fit, rule)
    return last.fit


def _step(fit: Fit, rule: Rule, visited: set[Terms]) -> Step:
    engine, size = fit.engine, len(fit.terms)
    inside = engine.mask(fit.terms)
    can_add = ~inside & ~engine.hierarchy[:, ~inside].any(axis=1)
    can_drop = inside & ~engine.hierarchy[inside].any(axis=0) & ~engine.mask(rule.keep)
    can_add &= rule.direction != "backward" and size < rule.max_terms
    can_drop &= rule.direction != "forward" and size > rule.min_terms
    terms = np.flatnonzero(can_add | can_drop)
    sse, p = fit.neighbours(terms)
    adds = can_add[terms]

    # A term that brings nothing new, or that would use up the last row, is no candidate.
    open_ = ~adds | ((p > fit.n_coefficients) & (p < engine.n))
    no_rows_left = (adds & (p >= engine.n)).any()
    terms, adds, sse, p = terms[open_], adds[open_], sse[open_], p[open_]
    df, df_residual = np.abs(p - fit.n_coefficients), engine.n - np.maximum(p, fit.n_coefficients)
    f, p_value = nested_f(np.maximum(sse, fit.sse), np.minimum(sse, fit.sse), df, df_residual)

    with np.errstate(invalid="ignore"):  # Exact fits are settled just below.
        if rule.by == "p":
            log_p = log_p_value(f, df, df_residual, p_value)
            merit = np.where(adds, np.log(rule.enter) - log_p, log_p - np.log(rule.remove))
        else:
            losses = engine.criteria.loss(
                rule.by, np.append(sse, fit.sse), np.append(p, fit.n_coefficients)
            )
            merit = losses[-1] - losses[:-1]
    if fit.sse == 0:
        merit = np.where(~adds & (sse == 0), np.inf, -np.inf)
    else:
        merit[(sse == 0) | (df == 0)] = np.inf

    forced = size < rule.min_terms or size > rule.max_terms
    eligible = np.ones(len(terms), dtype=bool) if forced else merit > 0
    if rule.by == "p" and (eligible & ~adds).any():
        eligible &= ~adds  # The classical order: clear out weak terms before admitting another.

    chosen = None
    if eligible.any():
        best = merit[eligible].max()
        tied = np.flatnonzero(eligible & (merit >= (best - _TIE if np.isfinite(best) else best)))
        chosen = int(tied[engine.alphabetical[terms[tied]].argmin()])
        reason = "redundant" if df[chosen] == 0 else "rule" if merit[chosen] > 0 else "limit"
        if tuple(sorted(set(fit.terms) ^ {terms[chosen]})) in visited:
            chosen, reason = None, "cycle"
    elif fit.sse == 0:
        reason = "exact"
    elif rule.direction != "backward" and size == rule.max_terms < len(engine.terms):
        reason = "max_terms"
    elif rule.direction == "backward" and size == rule.min_terms > 0:
        reason = "min_terms"
    else:
        reason = "rule" if len(terms) else "rows" if no_rows_left else "no moves"
    return Step(fit, terms, adds, sse, p, f, p_value, merit, chosen, reason)
