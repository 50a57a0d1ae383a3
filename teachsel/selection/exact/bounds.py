"""Lower bounds on the cost of dropping terms. A child whose bound is too high is never made.

With rescaled slopes z and their correlations C, dropping the columns D costs z[D]' C[D, D]⁻¹ z[D].
If no eigenvalue of C exceeds λ, then M = λI − C is positive semi-definite, and for any vector v

    cost ≥ Σ (z + Mv)² / λ − v'Mv,    summed over the columns of D.

Each term adds its own share to this sum, so the d smallest shares give a bound for every way to
drop d terms. We use three bounds:

1. The quick bound takes v = 0.
2. The close bound takes v near the slopes of the d cheapest terms. It is slower, so we work it
   out only where the quick bound fails, but it leaves several times fewer nodes.
3. A set of terms costs at least as much as any one of them.
"""

import numpy as np

from teachsel.least_squares.engine import LeastSquares
from teachsel.selection.exact.incumbents import Incumbents
from teachsel.selection.exact.nodes import TINY, Nodes, diagonals, term_totals

# Any v gives a true bound, so this changes only the speed. It was chosen by trial.
_FADE_EXPONENT = 0.65

_EIGENVALUE_SHIFT = 0.75  # moves the small eigenvalues near 0, where their powers vanish
_SQUARINGS = 3
_FLOAT32_MARGIN = 1.001  # covers the round-off of single precision, which is twice as quick


def promising_children(nodes: Nodes, incumbents: Incumbents) -> np.ndarray:
    """For each node and column: could the child that drops this term hold a new incumbent?"""
    engine = incumbents.engine
    ends = nodes.term_ends()
    eigenvalue = _largest_eigenvalue_bound(nodes.covariance)
    # For a term of w columns this is only near its cost, but it is at most w times the cost.
    costs = term_totals(nodes.slopes**2, nodes.column_terms, engine) + TINY
    sorted_costs = np.sort(np.where(ends, costs, np.inf), axis=1)

    # In these arrays, column d is about dropping d + 1 terms.
    slack = _slack(nodes, ends.sum(axis=1, keepdims=True), incumbents)
    quick_bound = np.cumsum(sorted_costs, axis=1) / eigenvalue
    single_term_bound = sorted_costs / engine.widths.max()
    node, d = np.nonzero(np.maximum(quick_bound, single_term_bound) < slack)

    # From here on, arrays have a row for each pair (node, d) that is still open.
    v = _trial_vectors(nodes.slopes[node], costs[node], sorted_costs[node, d], eigenvalue[node])
    close_bound = _close_bound(nodes, node, d, v, eigenvalue[node], ends[node], engine)
    single_term_bound = costs[node] / engine.widths[nodes.column_terms[node]]
    is_promising = np.maximum(close_bound, single_term_bound) < slack[node, d, None]

    # The child of the k-th term can drop at most k terms. To drop all k gives a nested model,
    # which has been offered already. So the child is needed only to drop fewer than k.
    k = np.cumsum(ends, axis=1)
    is_promising &= d[:, None] + 1 < k[node]

    pair, column = np.nonzero(is_promising)
    children = np.zeros(ends.shape, dtype=bool)
    children[node[pair], column] = True
    return children


def _slack(nodes: Nodes, n_free_terms: np.ndarray, incumbents: Incumbents) -> np.ndarray:
    """How much dropping 1, 2, ... terms may cost, if the model is to beat an incumbent."""
    n_dropped = np.arange(1, nodes.width + 1)
    size = np.maximum(nodes.members.sum(axis=1, keepdims=True) - n_dropped, 0)
    if not incumbents.has_wide_terms:
        return incumbents.size_cutoffs[size] - nodes.sse[:, None]

    # The fewer coefficients remain, the higher the cutoff. So assume that as many as possible go:
    # no more than the widest terms have, and not the one column that each remaining term needs.
    widest_first = np.sort(incumbents.engine.widths)[::-1]
    in_widest_terms = np.cumsum(widest_first).take(n_dropped - 1, mode="clip")
    n_free_columns = nodes.is_free().sum(axis=1, keepdims=True)
    not_needed = n_free_columns - np.maximum(n_free_terms - n_dropped, 0)
    fewest_coefficients = nodes.n_coefficients[:, None] - np.minimum(in_widest_terms, not_needed)
    return incumbents.cutoff(size, fewest_coefficients) - nodes.sse[:, None]


def _trial_vectors(
    z: np.ndarray, costs: np.ndarray, last_cost: np.ndarray, eigenvalue: np.ndarray
) -> np.ndarray:
    """Choose v: z for cheap terms and 0 for costly ones, fading from one to the other.

    It fades around the cost of the last term dropped, so that terms near it get equal shares.
    """
    cheapness = np.sqrt(last_cost[:, None]) / np.sqrt(costs)
    weight = (cheapness * eigenvalue**_FADE_EXPONENT - 1) / (eigenvalue - 1)
    return z * np.minimum(np.maximum(weight, 0), 1)


def _close_bound(
    nodes: Nodes,
    node: np.ndarray,
    d: np.ndarray,
    v: np.ndarray,
    eigenvalue: np.ndarray,
    ends: np.ndarray,
    engine: LeastSquares,
) -> np.ndarray:
    """For each pair (node, d) and term: a bound on the cost of dropping that term and d others."""
    v_by_node = np.zeros_like(nodes.covariance)  # so that one matrix product gives every Cv
    v_by_node[node, d] = v
    mv = eigenvalue * v - (v_by_node @ nodes.covariance)[node, d]

    shares = term_totals((nodes.slopes[node] + mv) ** 2, nodes.column_terms[node], engine)
    shares = np.where(ends, shares / eigenvalue, np.inf)
    sorted_shares = np.sort(shares, axis=1)
    pair = np.arange(len(d))
    bound = np.cumsum(sorted_shares, axis=1)[pair, d] - np.einsum("ij,ij->i", v, mv)
    # A term that isn't among the smallest shares takes the place of the largest of them.
    return bound[:, None] + np.maximum(shares - sorted_shares[pair, d, None], 0)


def _largest_eigenvalue_bound(correlations: np.ndarray) -> np.ndarray:
    """A number just above each matrix's largest eigenvalue. Finding it exactly is much slower.

    The squared entries of Aᵐ sum to the sum of A's eigenvalues to the power 2m. The largest
    eigenvalue makes up nearly all of that sum, so the 2m-th root is only a little above it.
    """
    power = correlations.astype(np.float32)
    diagonals(power)[:] -= _EIGENVALUE_SHIFT
    for _ in range(_SQUARINGS):
        power = power @ power
    m = 2**_SQUARINGS
    sum_of_squares = np.einsum("nij,nij->n", power, power, dtype=float)[:, None]
    return _FLOAT32_MARGIN * (_EIGENVALUE_SHIFT + sum_of_squares ** (1 / (2 * m)))
