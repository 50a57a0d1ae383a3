"""Exact best subsets by a dropping tree (Hofmann, Gatu and Kontoghiorghes, 2007).

A node's free terms are ordered by what dropping them costs. Child i drops the i-th cheapest and
fixes all dearer ones, so each subset lies under one child. A child is made only if it is
`promising`. Children wait in a queue for their width, and are worked on a queue at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from teachsel.least_squares.engine import Fit, LeastSquares, Terms
from teachsel.selection.exact.bounds import promising
from teachsel.selection.exact.leaders import Leaders
from teachsel.selection.exact.nodes import Nodes, term_ends, term_totals

_FULL_QUEUE = 80_000  # matrix entries: this bounds the memory, and suits the processor's cache
_SAFE_VIF = 1e7  # above this, updating the inverse would lose too many digits


def branch_and_bound(leaders: Leaders, keep: Terms, tick: Callable[[], None]) -> None:
    """Offer `leaders` every model that could matter."""
    queues: dict[int, list[Nodes]] = defaultdict(list)
    entries: Counter[int] = Counter()

    def visit(nodes: Nodes) -> None:
        for parents in _branches(nodes, leaders):
            queues[parents.width].append(parents)
            entries[parents.width] += parents.inverse.size
        tick()

    def empty_queues(down_to: int) -> None:
        """Wide nodes go first, so that batches are large; but a full queue can't wait."""
        while max(entries.values(), default=0) > down_to:
            full = [width for width in entries if entries[width] > _FULL_QUEUE]
            del entries[width := min(full) if full else max(entries)]
            visit(Nodes.stacked(queues.pop(width)).without_last(leaders.engine))

    for root in _roots(leaders, keep):
        visit(root)
        empty_queues(_FULL_QUEUE)
    empty_queues(0)


def _branches(nodes: Nodes, leaders: Leaders) -> Iterator[Nodes]:
    """For each child, its parent cut down to end at the column that the child drops."""
    engine, width = leaders.engine, nodes.width
    # A term of several columns, or a term with its interactions, leaves a column at a time.
    leaving = ~np.take_along_axis(nodes.members, nodes.owner, axis=1)
    if (halfway := leaving.any(axis=1)).any():
        yield nodes.cut(halfway, width).sorted_by(leaving[halfway])
        nodes = nodes.cut(~halfway, width)
    if len(nodes.sse):
        nodes = nodes.sorted_by(_dearness(nodes, engine))
        _offer_nested(nodes, leaders)
    if nodes.owner.size:
        children = promising(nodes, leaders).T
        for column in np.flatnonzero(children.any(axis=1)).tolist():
            yield nodes.cut(children[column].nonzero()[0], column + 1)


def _dearness(nodes: Nodes, engine: LeastSquares) -> np.ndarray:
    """A term counts as dearer than its interactions, so that none is ever fixed without it."""
    cost = term_totals(nodes.costs, nodes.owner, engine)
    if not engine.hierarchy.any():
        return cost
    by_term = np.zeros(nodes.members.shape)
    np.put_along_axis(by_term, nodes.owner, cost + 1e-300, axis=1)
    by_term = (by_term + by_term @ engine.hierarchy) * (1 + 1e-9 * engine.hierarchy.sum(axis=0))
    return np.take_along_axis(by_term, nodes.owner, axis=1)


def _offer_nested(nodes: Nodes, leaders: Leaders) -> None:
    """Offer each node without its 0, 1, 2, ... cheapest terms: good guesses make the bounds cut."""
    sse, gone = nodes.nested_sse(), np.arange(nodes.width + 1)
    whole = np.ones(sse.shape, dtype=bool)
    whole[:, 1:] = term_ends(nodes.owner)
    size = nodes.members.sum(axis=1, keepdims=True) + 1 - np.cumsum(whole, axis=1)
    p = nodes.p[:, None] - gone
    i, cut = np.nonzero(whole & (sse < leaders.bar(size, p)))
    leaders.examined += len(sse)
    if len(i):
        members = nodes.members[i]
        row, column = np.nonzero(gone[:-1] < cut[:, None])
        members[row, nodes.owner[i[row], column]] = False
        leaders.offer(members, sse[i, cut], p[i, cut])


def _roots(leaders: Leaders, keep: Terms) -> Iterator[Nodes]:
    """Branch by stable refits on (nearly) dependent terms, until the free ones are safe."""
    engine = leaders.engine
    pending = [(set(keep), set(engine.terms) - set(keep))]
    while pending:
        fixed, free = pending.pop()
        fit = engine.fit(fixed | free)
        if not (unsafe := free & _unsafe(fit)):
            yield Nodes.root(fit, sorted(free))
            continue
        term = min(unsafe, key=lambda term: engine.names[term])
        dependents = set(np.flatnonzero(engine.hierarchy[:, term]).tolist())
        pending.append((fixed, free - {term} - dependents))
        more = fixed | {term} | engine.margins[term]
        if len(more) <= leaders.most and not engine.fit(more).has_redundant_term():
            pending.append((more, free - more))


def _unsafe(fit: Fit) -> set[int]:
    """The terms whose columns' VIFs add up to too much."""
    engine, columns = fit.engine, fit.engine.r[:, fit.basis]
    owner = engine.term_of_column[fit.basis]
    vifs = (columns.T @ columns) * (fit.inverse @ fit.inverse.T) * (owner == owner[:, None])
    totals = np.bincount(owner, np.abs(vifs).sum(axis=1), len(engine.terms))
    return set(np.flatnonzero(fit.aliased | (totals > _SAFE_VIF)).tolist())
