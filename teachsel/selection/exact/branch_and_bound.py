"""Best subsets by branch and bound on a dropping tree (Hofmann, Gatu and Kontoghiorghes, 2007).

The root of the tree is the full model. Sort a node's free terms by the cost of dropping them.
Its k-th child drops the k-th cheapest term and fixes all the costlier ones, so every subset lies
under exactly one child. Dropping terms never lowers the SSE, so a lower bound on the cost tells
us when no model under a child can beat the incumbents. We then skip that whole branch.
"""

from collections import Counter, defaultdict

import numpy as np

from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Terms
from teachsel.selection.exact.bounds import promising_children
from teachsel.selection.exact.effort import Effort
from teachsel.selection.exact.incumbents import Incumbents
from teachsel.selection.exact.nodes import TINY, Nodes, diagonals, term_totals
from teachsel.selection.exact.roots import roots

# Sizes of a batch, in matrix entries.
_FULL_BATCH = 80_000  # limits the memory, and suits the processor's cache
_PADDED_BATCH = 50_000  # below this, padding takes less time than a second batch would

_ABOVE_ROUND_OFF = 1e-9


def branch_and_bound(incumbents: Incumbents, keep: Terms, effort: Effort) -> None:
    """Offer `incumbents` every model that has the terms in `keep` and could be among the best."""
    engine = incumbents.engine
    # leaves_with[i, j] says that term j leaves when term i does: itself, and its interactions.
    leaves_with = engine.hierarchy.T | np.eye(len(engine.terms), dtype=bool)
    queue = _Queue()

    def visit(nodes: Nodes) -> None:
        effort.spend(nodes.n_nodes, nodes.covariance.size)
        nodes.drop_leaving_columns()
        nodes = nodes.sorted_by(_sort_key(nodes, engine))
        _offer_nested_models(nodes, incumbents)
        if nodes.width > 1:
            for children in nodes.children(promising_children(nodes, incumbents), leaves_with):
                queue.put(children)

    for root in roots(engine, keep, incumbents.max_terms, effort):
        queue.put(root)
        while queue.full_widths():
            visit(queue.take())
    while not queue.is_empty():
        visit(queue.take())


def _sort_key(nodes: Nodes, engine: LeastSquares) -> np.ndarray:
    """The cost of each column's term, with that of the interactions that would leave with it."""
    column_costs = nodes.slopes**2 / diagonals(nodes.covariance)
    costs = term_totals(column_costs, nodes.column_terms, engine)
    if not engine.hierarchy.any():
        return costs
    by_term = np.zeros(nodes.members.shape)
    node, column = nodes.is_free().nonzero()
    by_term[node, nodes.column_terms[node, column]] = costs[node, column] + TINY
    by_term += by_term @ engine.hierarchy
    # A term must come strictly after its interactions, so that none is ever fixed without it.
    n_interactions = engine.hierarchy.sum(axis=0)
    by_term *= 1 + _ABOVE_ROUND_OFF * n_interactions
    return np.take_along_axis(by_term, nodes.column_terms, axis=1)


def _offer_nested_models(nodes: Nodes, incumbents: Incumbents) -> None:
    """Offer each node without its 0, 1, 2, ... cheapest terms. Often these are the best."""
    sse = nodes.nested_sse()
    n_columns_dropped = np.arange(nodes.width + 1)
    drops_whole_terms = np.ones(sse.shape, dtype=bool)
    drops_whole_terms[:, 1:] = nodes.term_ends()
    n_terms_dropped = np.cumsum(drops_whole_terms, axis=1) - 1
    size = nodes.members.sum(axis=1, keepdims=True) - n_terms_dropped
    n_coefficients = nodes.n_coefficients[:, None] - n_columns_dropped * drops_whole_terms

    node, cut = np.nonzero(drops_whole_terms & (sse < incumbents.cutoff(size, n_coefficients)))
    if len(node):
        members = nodes.members[node]
        model, column = np.nonzero(np.arange(nodes.width) < cut[:, None])
        members[model, nodes.column_terms[node[model], column]] = False
        incumbents.offer(members, sse[node, cut], n_coefficients[node, cut])


class _Queue:
    """Nodes that wait to be visited. NumPy is quickest on large batches of equal width."""

    def __init__(self) -> None:
        self._batches: dict[int, list[Nodes]] = defaultdict(list)  # by width
        self._n_nodes: Counter[int] = Counter()

    def put(self, nodes: Nodes) -> None:
        self._batches[nodes.width].append(nodes)
        self._n_nodes[nodes.width] += nodes.n_nodes

    def is_empty(self) -> bool:
        return not self._batches

    def full_widths(self) -> list[int]:
        return [width for width, count in self._n_nodes.items() if count * width**2 > _FULL_BATCH]

    def take(self) -> Nodes:
        """The next batch. A full one can't wait, and the narrowest has the fewest children."""
        full = self.full_widths()
        batches = []
        for width in [min(full)] if full else self._widest():
            batches += self._batches.pop(width)
            del self._n_nodes[width]
        return Nodes.stacked(batches)

    def _widest(self) -> list[int]:
        """Wide nodes go first, so that their children join the narrow nodes that are waiting."""
        widest, *narrower = sorted(self._batches, reverse=True)
        widths = [widest]
        n_nodes = self._n_nodes[widest]
        for width in narrower:
            n_nodes += self._n_nodes[width]
            if n_nodes * widest**2 > _PADDED_BATCH:
                break
            widths.append(width)
        return widths
