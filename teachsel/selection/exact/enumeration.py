"""Best subsets by trying every small subset. This works even with more terms than rows."""

import math

import numpy as np

from teachsel.least_squares.fit import Fit
from teachsel.selection.exact.effort import Effort
from teachsel.selection.exact.incumbents import Incumbents

MAX_SUBSETS = 10_000_000
MAX_FITS = 200_000

_LOOK_AHEAD = 2  # the last two terms of a subset are tried by formula, without a fit
_NEARLY_ALIASED = 1e-4  # With less of a column unexplained than this, we don't trust the formula.
_ROUND_OFF_MARGIN = 1e-8  # of the SSE


def most_terms_to_add(n_free: int, has_wide_terms: bool) -> int:
    """The largest subsets of `n_free` terms that can be enumerated within the limits."""
    for size in range(2, n_free + 1):
        counts = [math.comb(n_free, k) for k in range(size + 1)]
        n_fits = sum(counts if has_wide_terms else counts[:-_LOOK_AHEAD])
        if sum(counts) > MAX_SUBSETS or n_fits > MAX_FITS:
            return size - 1
    return n_free


def enumerate_subsets(incumbents: Incumbents, fit: Fit, later: np.ndarray, effort: Effort) -> None:
    """Offer `incumbents` every model that adds some of the terms `later` to `fit`.

    `later` is in the formula's order, which has each term before its interactions.
    """
    effort.spend(len(later), fit.engine.r.size)
    terms = _offer_additions(incumbents, fit, later)
    size = len(fit.terms) + 1
    n_more = incumbents.max_terms - size  # how many terms can follow the one just added
    if n_more == 0 or len(terms) == 0:
        return

    can_look_ahead = n_more <= _LOOK_AHEAD and not incumbents.has_wide_terms
    products = _residual_cross_products(fit, later) if can_look_ahead else None
    for term in terms:
        position = np.searchsorted(later, term)
        if products is not None:
            lowest_sse = _lowest_sse(products[position:, position:], n_more)
            cutoffs = incumbents.size_cutoffs[size + 1 : size + 1 + n_more]
            if (lowest_sse >= cutoffs + _ROUND_OFF_MARGIN * fit.sse).all():
                continue
        enumerate_subsets(incumbents, fit.toggle(term), later[position + 1 :], effort)


def _offer_additions(incumbents: Incumbents, fit: Fit, later: np.ndarray) -> np.ndarray:
    """Offer `fit` with each single term added. Return the terms that could be, best first."""
    engine = fit.engine
    in_model = engine.mask(fit.terms)
    lacks_margin = engine.hierarchy[later][:, ~in_model].any(axis=1)
    terms = later[~lacks_margin]
    sse, n_coefficients = fit.neighbours(terms)
    can_add = (n_coefficients > fit.n_coefficients) & (n_coefficients < engine.n)

    n_columns = len(engine.columns(fit.terms)) + engine.widths[terms]
    full_rank = can_add & (n_coefficients == n_columns + 1)
    members = in_model | (terms[:, None] == np.arange(len(in_model)))
    incumbents.offer(members[full_rank], sse[full_rank], n_coefficients[full_rank])
    for term in terms[can_add & ~full_rank]:
        incumbents.offer_fit(fit.toggle(term))  # The new term may make an earlier one redundant.
    return terms[can_add][np.argsort(sse[can_add], kind="stable")]


def _residual_cross_products(fit: Fit, later: np.ndarray) -> np.ndarray:
    """Cross-products of what `fit` leaves unexplained in each later term, and last in y.

    The terms' residuals are scaled to length 1, and those of y are in its own units.
    """
    _, residuals = fit.regress([*later, -1])
    lengths = np.linalg.norm(residuals[:, :-1], axis=0)
    residuals[:, :-1] /= np.where(lengths > 0, lengths, 1)
    residuals[:, -1] *= fit.engine.scales[-1]
    return residuals.T @ residuals


def _lowest_sse(products: np.ndarray, n_more: int) -> np.ndarray:
    """The lowest SSE with the first term and one other; if `n_more` is 2, with two others too."""
    # Take the first term out of the other terms, x, and out of y.
    first_x = products[0, 1:-1]
    first_y = products[0, -1]
    sse = products[-1, -1] - first_y**2
    xy = products[-1, 1:-1] - first_y * first_x
    xx = 1 - first_x**2
    gains = _gain(xy, xx)
    if n_more == 1:
        return np.array([sse - gains.max(initial=0)])

    # In row i, take term i out of each other term too.
    between = products[1:-1, 1:-1] - np.outer(first_x, first_x)
    slopes = between / np.maximum(xx, _NEARLY_ALIASED)[:, None]
    second_gains = _gain(xy - slopes * xy[:, None], xx - slopes * between)
    np.fill_diagonal(second_gains, 0)
    pair_gains = gains[:, None] + second_gains
    return sse - np.array([gains.max(initial=0), pair_gains.max(initial=0)])


def _gain(xy: np.ndarray, xx: np.ndarray) -> np.ndarray:
    """The fall in SSE from adding a column. Where in doubt it is infinite, which forces a fit."""
    return np.where(xx > _NEARLY_ALIASED, xy**2 / np.maximum(xx, _NEARLY_ALIASED), np.inf)
