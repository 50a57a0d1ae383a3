"""Small subsets of many terms, tried one by one. This works with more terms than rows."""

from collections.abc import Callable

import numpy as np

from teachsel.least_squares.engine import Fit
from teachsel.selection.exact.leaders import Leaders

_UNCLEAR = 1e-4  # a column with less of its own than this is judged by a stable refit


def extend(leaders: Leaders, fit: Fit, later: np.ndarray, tick: Callable[[], None]) -> None:
    """Try every way to add terms from `later` to `fit`. Margins come before their interactions."""
    engine, inside = leaders.engine, leaders.engine.mask(fit.terms)
    tick()
    terms = later[~engine.hierarchy[later][:, ~inside].any(axis=1)]
    sse, p = fit.neighbours(terms)
    useful = (p > fit.n_coefficients) & (p < engine.n)
    terms, sse, p = terms[useful], sse[useful], p[useful]
    whole = p == len(engine.columns(fit.terms)) + 1 + engine.widths[terms]
    members = inside | (terms[:, None] == np.arange(len(inside)))
    leaders.offer(members[whole], sse[whole], p[whole])
    for term in terms[~whole]:
        leaders.offer_fit(fit.toggle(term))

    slots = leaders.most - len(fit.terms)
    if slots < 2 or not len(terms):
        return
    gram = _cross_products(fit, later) if slots <= 3 and not leaders.unequal else None
    bars = leaders.size_bar[len(fit.terms) + 2 : leaders.most + 1]  # a view: it follows the leaders
    for term in terms[np.argsort(sse, kind="stable")]:
        at = np.searchsorted(later, term)
        if gram is None or (_floors(gram[at:, at:], len(bars)) < bars + 1e-8 * fit.sse).any():
            extend(leaders, fit.toggle(term), later[at + 1 :], tick)


def _cross_products(fit: Fit, later: np.ndarray) -> np.ndarray:
    """Of what `fit` leaves unexplained in the one-column terms `later` (at length 1), and in y."""
    residuals = fit.regress([*later, -1])[1]
    lengths = np.maximum(np.linalg.norm(residuals[:, :-1], axis=0), 1e-150)
    residuals /= np.append(lengths, 1 / fit.engine.scales[-1])
    return residuals.T @ residuals


def _floors(gram: np.ndarray, depth: int) -> np.ndarray:
    """The lowest SSE with the first term and one more; at depth 2, with two more as well."""
    along, own = gram[-1, 1:-1] - gram[-1, 0] * gram[0, 1:-1], 1 - gram[0, 1:-1] ** 2
    gains = [_gain(along, own)]
    if depth == 2:
        shared = gram[1:-1, 1:-1] - np.outer(gram[0, 1:-1], gram[0, 1:-1])
        slopes = shared / np.maximum(own, _UNCLEAR)[:, None]
        second = _gain(along - slopes * along[:, None], own - slopes * shared)
        np.fill_diagonal(second, 0)
        gains.append(gains[0][:, None] + second)
    return gram[-1, -1] - gram[-1, 0] ** 2 - np.array([gain.max(initial=0) for gain in gains])


def _gain(along: np.ndarray, own: np.ndarray) -> np.ndarray:
    return np.where(own > _UNCLEAR, along**2 / np.maximum(own, _UNCLEAR), np.inf)
