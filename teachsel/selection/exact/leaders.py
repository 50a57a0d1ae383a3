"""The best models found so far in a search, and the SSE that another must beat to join them."""

from bisect import insort

import numpy as np

from teachsel.least_squares.criteria import PENALISED
from teachsel.least_squares.engine import Fit, LeastSquares, Terms

# A newcomer must win by more than round-off, or equivalent models would chase each other.
_CLEARLY = 1 - 1e-11


class Leaders:
    """Keeps the `nbest` lowest SSEs of each size, and whatever could win a criterion.

    The two differ when terms have unequal df: the best model of a size may pay for many
    coefficients, so AIC's winner need not be among them.
    """

    def __init__(self, engine: LeastSquares, most: int, nbest: int) -> None:
        self.engine, self.most, self.nbest = engine, min(most, engine.n - 2), nbest
        self.by_size: list[list[tuple[float, Terms]]] = [[] for _ in range(self.most + 1)]
        self.size_bar = np.where(np.arange(len(engine.terms) + 1) <= self.most, np.inf, -np.inf)
        self.by_p: dict[int, tuple[float, Terms]] = {}
        self.unequal = bool((engine.widths > 1).any())
        self.p_bar = np.full(len(engine.term_of_column) + 2, np.inf if self.unequal else -np.inf)
        self.examined = 0

    def bar(self, size: np.ndarray, p: np.ndarray) -> np.ndarray:
        """A model of this size, with p coefficients or more, matters only below this SSE."""
        if not self.unequal:
            return self.size_bar[size]
        return np.where(size > self.most, -np.inf, np.maximum(self.size_bar[size], self.p_bar[p]))

    def offer(self, members: np.ndarray, sse: np.ndarray, p: np.ndarray) -> None:
        """Consider models given as rows of a mask over the terms."""
        self.examined += len(sse)
        size = members.sum(axis=1)
        hopeful = np.flatnonzero((sse < self.bar(size, p)) & (p < self.engine.n))
        for i in hopeful[np.argsort(sse[hopeful], kind="stable")]:
            for_size = sse[i] < self.size_bar[size[i]]
            for_p = sse[i] < min(self.p_bar[p[i]], self.by_p.get(p[i], [np.inf])[0] * _CLEARLY)
            if for_size or for_p:
                entry = (float(sse[i]), tuple(np.flatnonzero(members[i]).tolist()))
                if for_p:
                    self.by_p[p[i]] = entry
                if for_size:
                    self._admit(entry)
        if self.unequal and len(hopeful):
            self._lower_p_bar()

    def offer_fit(self, fit: Fit) -> None:
        if not fit.has_redundant_term():
            self.offer(
                self.engine.mask(fit.terms)[None],
                np.array([fit.sse]),
                np.array([fit.n_coefficients]),
            )

    def _admit(self, entry: tuple[float, Terms]) -> None:
        size = len(entry[1])
        ranked = self.by_size[size]
        if all(terms != entry[1] for _, terms in ranked):
            insort(ranked, entry)
            del ranked[self.nbest :]
            if len(ranked) == self.nbest:
                self.size_bar[size] = ranked[-1][0] * _CLEARLY

    def _lower_p_bar(self) -> None:
        p = np.array(list(self.by_p))[:, None]
        sse = np.array([sse for sse, _ in self.by_p.values()])[:, None]
        every_p, tie = np.arange(len(self.p_bar)), self.engine.criteria.sse_to_tie
        ties = [tie(name, sse, p, every_p).min(axis=0) for name in PENALISED]
        self.p_bar = np.fmax.reduce(ties)  # fmax, since Cp may be undefined

    def ranked(self) -> list[Fit]:
        """The leaders by size, refitted stably."""
        fits = [self.engine.fit(terms) for ranked in self.by_size for _, terms in ranked]
        return sorted(fits, key=lambda fit: (len(fit.terms), fit.sse))

    def contenders(self) -> list[Fit]:
        """Further models that may win a criterion."""
        listed = {terms for ranked in self.by_size for _, terms in ranked}
        return [self.engine.fit(terms) for _, terms in self.by_p.values() if terms not in listed]
