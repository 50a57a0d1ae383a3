"""Exact best subsets by a dropping tree, many nodes at a time.

A node is a model with some terms fixed and the rest free; it stands for every model that drops
some of the free ones. They are ordered by what dropping them costs, and child i drops the i-th
cheapest and fixes all dearer ones, so each subset is met once (Hofmann, Gatu and Kontoghiorghes,
2007). A child is made only if the bound in `_promising` lets it hold a new leader.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from teachsel.numbers.leaders import Leaders
from teachsel.numbers.least_squares import Fit, Terms
from teachsel.numbers.vif import generalised_vifs

_BATCH_CELLS = 150_000  # matrix entries in a batch of nodes: bounds memory and suits the cache
_SAFE_VIF = 1e7  # above this, updating the inverse would lose too many digits


@dataclass
class _Nodes:
    """Each array has a row for each node. Free columns are padded to one width with zeros."""

    members: np.ndarray  # mask over terms
    free: np.ndarray  # mask over terms
    sse: np.ndarray
    p: np.ndarray
    owner: np.ndarray  # the term of each free column; one past the last term for padding
    slopes: np.ndarray  # of the free columns
    inverse: np.ndarray  # their block of (X'X)⁻¹


def branch_and_bound(leaders: Leaders, keep: Terms, tick: Callable[[], None]) -> None:
    """Offer `leaders` every model that could matter."""
    for root in _roots(leaders, keep):
        stack = [iter([root])]
        while stack:
            if (nodes := next(stack[-1], None)) is None:
                stack.pop()
                continue
            leaders.offer(nodes.members, nodes.sse, nodes.p)
            if nodes.free.any():
                stack.append(_children(nodes, leaders))
            tick()


def _roots(leaders: Leaders, keep: Terms) -> Iterator[_Nodes]:
    """Branch by stable refits on (nearly) dependent terms, until the free ones are safe."""
    engine = leaders.engine
    pending = [(set(keep), set(engine.terms) - set(keep))]
    while pending:
        fixed, free = pending.pop()
        fit = engine.fit(fixed | free)
        vifs = dict(
            zip(
                fit.terms,
                generalised_vifs(fit) ** (1 / engine.widths[list(fit.terms)]),
                strict=True,
            )
        )
        unsafe = [term for term in free if vifs[term] > _SAFE_VIF]
        if not unsafe:
            yield _root(fit, sorted(free))
            continue
        term = min(unsafe, key=lambda term: engine.names[term])
        dependents = set(np.flatnonzero(engine.needs[:, term]).tolist())
        pending.append((fixed, free - {term} - dependents))
        more = fixed | {term} | engine.margins[term]
        if len(more) <= leaders.most and not engine.fit(more).has_redundant_term():
            pending.append((more, free - more))


def _root(fit: Fit, free: list[int]) -> _Nodes:
    engine = fit.engine
    owner = engine.owner[fit.basis]
    is_free = engine.mask(free)[owner]
    owner, rows, slopes = owner[is_free], fit.inverse[is_free], fit.weights[is_free]
    # Recode each term so that its own slopes are uncorrelated, which tightens the bound.
    for term in np.flatnonzero(np.bincount(owner) > 1):
        q, r = np.linalg.qr(rows[owner == term].T)
        rows[owner == term], slopes[owner == term] = (
            q.T,
            np.linalg.solve(r.T, slopes[owner == term]),
        )
    node = (engine.mask(fit.terms), engine.mask(free), fit.sse, fit.p, owner)
    return _Nodes(*(np.array([x]) for x in (*node, slopes * engine.scales[-1], rows @ rows.T)))


def _children(nodes: _Nodes, leaders: Leaders) -> Iterator[_Nodes]:
    engine = leaders.engine
    order, promising = _promising(nodes, leaders)
    place, parent = np.nonzero(promising.T)  # by place, so that a batch has like widths
    places = np.argsort(order, axis=1)
    start = 0
    while start < len(parent):
        widths = (place[start:] + 2.0) * engine.widths.mean()
        count = np.searchsorted(widths**2 * np.arange(len(widths)), _BATCH_CELLS)
        i, at = parent[start : start + count], place[start : start + count]
        start += count
        term = order[i, at]
        leaving = engine.needs.T[term] & nodes.members[i]  # a:b goes when a does
        leaving[np.arange(len(i)), term] = True
        yield _drop(nodes, i, leaving, (places[i] < at[:, None]) & ~leaving)


def _promising(nodes: _Nodes, leaders: Leaders) -> tuple[np.ndarray, np.ndarray]:
    """Each node's free terms from cheapest to dearest, and which children could hold a leader.

    Dropping a set of columns raises the SSE by b'V⁻¹b, for their slopes b and their block V of the
    inverse. That is at least the sum of their single costs b²/v, divided by the largest eigenvalue
    of V's correlation matrix. So dropping d terms costs at least the d cheapest, divided likewise.
    """
    engine, (count, terms) = leaders.engine, nodes.free.shape
    variances = np.where(nodes.owner < terms, np.einsum("nii->ni", nodes.inverse), 1)
    slots = nodes.owner + (terms + 1) * np.arange(count)[:, None]
    cost = np.bincount(slots.ravel(), (nodes.slopes**2 / variances).ravel(), count * (terms + 1))
    cost = cost.reshape(count, -1)[:, :terms] + 1e-300
    stretch = _eigenvalue_bound(nodes.inverse, variances)[:, None]

    free_count = nodes.free.sum(axis=1, keepdims=True)
    d = np.arange(1, free_count.max() + 1)
    # A term counts as dearer than its interactions, so none is ever fixed without it.
    key = cost
    if engine.needs.any():
        key = (cost + cost @ engine.needs) * (1 + 1e-9 * engine.needs.sum(axis=0))
    order = np.argsort(np.where(nodes.free, key, np.inf), axis=1)
    own = np.take_along_axis(cost, order[:, : len(d)], axis=1)
    cheapest = np.sort(np.where(nodes.free, cost, np.inf), axis=1)[:, : len(d) - 1]
    others = np.cumsum(np.column_stack([np.zeros(count), cheapest]), axis=1)  # d - 1 of them

    size = np.maximum(nodes.members.sum(axis=1, keepdims=True) - d, 0)
    widest = np.cumsum(np.sort(engine.widths)[::-1])[: len(d)]
    fixed_p = nodes.p - (nodes.owner < terms).sum(axis=1)
    lowest_p = np.maximum(
        nodes.p[:, None] - widest, fixed_p[:, None] + np.maximum(free_count - d, 0)
    )
    room = leaders.bar(size, lowest_p) - nodes.sse[:, None]
    # The child at place i can drop up to i + 1 terms: take the most generous d that it can reach.
    with np.errstate(invalid="ignore"):  # inf - inf, only at places past a node's last
        together = np.maximum.accumulate(stretch * room - others, axis=1)
    alone = np.maximum.accumulate(room, axis=1) * engine.widths[order[:, : len(d)]]
    return order, (own < together) & (own < alone) & (d <= free_count)


def _eigenvalue_bound(inverse: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """At least the largest eigenvalue of each correlation matrix, far quicker than finding it."""
    scale = variances**-0.5
    off = inverse * scale[:, :, None]
    off *= scale[:, None, :]
    np.einsum("nii->ni", off)[:] = 0
    square = off @ off
    fourth = square @ square
    return 1 + np.einsum("nij,nij->n", fourth, fourth) ** (1 / 8)


def _drop(nodes: _Nodes, i: np.ndarray, leaving: np.ndarray, free: np.ndarray) -> _Nodes:
    """The children of parents `i` that lose the terms in `leaving` and keep `free` free."""
    count, terms = free.shape
    # Line the columns up: first those that leave (0), then the free (1), then the rest (2).
    roles = np.full((count, terms + 1), 2, dtype=np.int8)
    roles[:, :terms] -= free + 2 * leaving.view(np.int8)
    role = np.take_along_axis(roles, nodes.owner[i], axis=1)
    columns = np.argsort(role, axis=1, kind="stable")[:, : (role < 2).sum(axis=1).max()]
    role = np.take_along_axis(role, columns, axis=1)
    width = nodes.owner.shape[1]
    flat = i[:, None] * width + columns
    owner, slopes = nodes.owner.take(flat), nodes.slopes.take(flat)
    inverse = nodes.inverse.take(flat[:, :, None] * width + columns[:, None, :])

    sse, lost = nodes.sse[i], (role == 0).sum(axis=1)
    for k in range(lost.max()):
        rows = slice(None) if lost.min() > k else np.flatnonzero(lost > k)
        pivot, slope = inverse[rows, k].copy(), slopes[rows, k].copy()
        ratio = pivot / pivot[:, k, None]
        sse[rows] += slope**2 / pivot[:, k]
        slopes[rows] -= ratio * slope[:, None]
        inverse[rows] -= ratio[:, :, None] * pivot[:, None, :]

    rest = slice(lost.min(), None)
    stays = role[:, rest] == 1
    return _Nodes(
        nodes.members[i] & ~leaving,
        free,
        sse,
        nodes.p[i] - lost,
        np.where(stays, owner[:, rest], terms),
        slopes[:, rest] * stays,
        inverse[:, rest, rest] * (stays[:, :, None] & stays[:, None, :]),
    )
