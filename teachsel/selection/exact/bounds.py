"""Which children of a node could hold a new leader? Three floors on the cost of dropping terms.

With slopes z and their correlations C, dropping the columns D costs z[D]' C[D, D]⁻¹ z[D]. If no
eigenvalue of C exceeds λ, then M = λI - C is positive semi-definite, and for any vector v

    cost ≥ Σ (z + Mv)² / λ - v'Mv,    summed over the columns of D.

Each column adds its own amount, so the d smallest give a floor for every way to drop d terms.
The quick floor takes v = 0. The close one takes v near the slopes of the d cheapest terms, and
leaves several times fewer nodes. The third is that a set costs at least as much as any member.
"""

import numpy as np

from teachsel.selection.exact.leaders import Leaders
from teachsel.selection.exact.nodes import Nodes, term_ends, term_totals


def promising(nodes: Nodes, leaders: Leaders) -> np.ndarray:
    """For each node and free column: might the child that drops that column matter?"""
    engine, z = leaders.engine, nodes.slopes
    ends, stretch = term_ends(nodes.owner), _eigenvalue_bound(nodes.inverse)
    places = np.cumsum(ends, axis=1)  # The child at place i can drop at most i terms.
    cost = term_totals(z**2, nodes.owner, engine) + 1e-300
    cheapest = np.sort(np.where(ends, cost, np.inf), axis=1)
    room = _room(nodes, places[:, -1:], leaders)

    # From here on there is a row for each node i and number of terms d + 1 that the quick floor
    # and the d-th cheapest term leave open.
    floor = np.maximum(np.cumsum(cheapest, axis=1) / stretch, cheapest / engine.widths.max())
    i, d = np.nonzero(floor < room)
    rows, room, stretch = np.arange(len(i)), room[i, d, None], stretch[i]
    z, cost, ends, owner = z[i], cost[i], ends[i], nodes.owner[i]

    # v fades out towards the d-th cheapest term, so that terms near the cut all count the same.
    fade = (np.sqrt(cheapest[i, d, None] / cost) * stretch**0.65 - 1) / (stretch - 1)
    v = np.zeros_like(nodes.inverse)
    v[i, d] = own_v = z * np.minimum(np.maximum(fade, 0), 1)
    mv = stretch * own_v - (v @ nodes.inverse)[i, d]
    adds = np.where(ends, term_totals((z + mv) ** 2, owner, engine) / stretch, np.inf)
    smallest = np.sort(adds, axis=1)
    floor = np.cumsum(smallest, axis=1)[rows, d] - np.einsum("ij,ij->i", own_v, mv)
    # A child must drop its own term, in place of the dearest of the smallest.
    floor = floor[:, None] + np.maximum(adds - smallest[rows, d, None], 0)
    floor = np.maximum(floor, cost / engine.widths[owner])

    row, column = np.nonzero((floor < room) & (places[i] > d[:, None]))
    found = np.zeros(nodes.owner.shape, dtype=bool)
    found[i[row], column] = True
    return found


def _room(nodes: Nodes, free_terms: np.ndarray, leaders: Leaders) -> np.ndarray:
    """How much dropping 1, 2, ... terms may cost, for the model to matter still."""
    d, p = np.arange(1, nodes.width + 1), nodes.p[:, None]
    size = np.maximum(nodes.members.sum(axis=1, keepdims=True) - d, 0)
    widest = np.cumsum(np.sort(leaders.engine.widths)[::-1]).take(d - 1, mode="clip")
    lowest_p = np.maximum(p - widest, p - nodes.width + np.maximum(free_terms - d, 0))
    return leaders.bar(size, lowest_p) - nodes.sse[:, None]


def _eigenvalue_bound(correlations: np.ndarray) -> np.ndarray:
    """Just above each matrix's largest eigenvalue, by powers: far quicker than finding it."""
    shift = 0.75  # brings the small eigenvalues near 0, where the powers lose them
    power = correlations.astype(np.float32)  # twice as quick; the margin below covers its errors
    np.einsum("nii->ni", power)[:] -= shift
    for _ in range(3):
        power = power @ power
    return 1.001 * (shift + np.einsum("nij,nij->n", power, power, dtype=float)[:, None] ** (1 / 16))
