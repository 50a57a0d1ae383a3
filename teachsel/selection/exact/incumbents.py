"""The incumbents of a search: the best models found so far, which a new model must beat."""

from bisect import insort
from typing import NamedTuple

import numpy as np

from teachsel.least_squares.criteria import CRITERIA
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, Terms

# A new model must win by more than round-off, or equivalent models would replace each other.
_CLEARLY_LOWER = 1 - 1e-11


class Incumbent(NamedTuple):
    sse: float
    terms: Terms


class Incumbents:
    """Keeps the `nbest` models of each size with the lowest SSE, and any that may win a criterion.

    If every term has one column, each criterion's winner is the best model of its size. If not,
    the best model of a size may pay for many coefficients, and AIC may prefer another. So we then
    also keep the best model for each number of coefficients.

    A cutoff is the SSE that a model must be below to be kept.
    """

    def __init__(self, engine: LeastSquares, max_terms: int, nbest: int) -> None:
        self.engine = engine
        self.max_terms = min(max_terms, engine.n - 2)  # Leave a row for the intercept and sigma.
        self.nbest = nbest
        self.has_wide_terms = bool((engine.widths > 1).any())

        self._by_size: list[list[Incumbent]] = [[] for _ in range(self.max_terms + 1)]
        sizes = np.arange(len(engine.terms) + 1)
        self.size_cutoffs = np.where(sizes <= self.max_terms, np.inf, -np.inf)

        self._by_n_coefficients: dict[int, Incumbent] = {}
        most_coefficients = engine.widths.sum() + 1
        self._criterion_cutoffs = np.full(most_coefficients + 1, np.inf)

    def cutoff(self, size: np.ndarray, n_coefficients: np.ndarray) -> np.ndarray:
        """The cutoff for models of `size` terms that have `n_coefficients` or more."""
        if not self.has_wide_terms:
            return self.size_cutoffs[size]
        either = np.maximum(self.size_cutoffs[size], self._criterion_cutoffs[n_coefficients])
        return np.where(size > self.max_terms, -np.inf, either)

    def offer(self, members: np.ndarray, sse: np.ndarray, n_coefficients: np.ndarray) -> None:
        """Consider several models. `members` has a row for each, which marks its terms."""
        sizes = members.sum(axis=1)
        below_cutoff = sse < self.cutoff(sizes, n_coefficients)
        models = np.flatnonzero(below_cutoff & (n_coefficients < self.engine.n))
        any_kept = False
        for model in models[np.argsort(sse[models], kind="stable")].tolist():
            # The cutoffs fall as we go, so most of the later models fail both tests.
            if sse[model] < self.size_cutoffs[sizes[model]]:
                self._keep_for_size(_incumbent(members[model], sse[model]))
            if self.has_wide_terms and self._may_win(sse[model], n_coefficients[model]):
                incumbent = _incumbent(members[model], sse[model])
                self._by_n_coefficients[n_coefficients[model]] = incumbent
                any_kept = True
        if any_kept:
            self._update_criterion_cutoffs()

    def offer_fit(self, fit: Fit) -> None:
        """Consider one fitted model, unless it has a redundant term."""
        if not fit.has_redundant_term():
            members = np.array([self.engine.mask(fit.terms)])
            self.offer(members, np.array([fit.sse]), np.array([fit.n_coefficients]))

    def ranked(self) -> list[Fit]:
        """The best models of each size, fitted again by QR, in order of size and then SSE."""
        fits = [self.engine.fit(model.terms) for models in self._by_size for model in models]
        return sorted(fits, key=lambda fit: (len(fit.terms), fit.sse))

    def contenders(self) -> list[Fit]:
        """The other models that may win a criterion."""
        ranked = {model.terms for models in self._by_size for model in models}
        return [
            self.engine.fit(model.terms)
            for n_coefficients, model in self._by_n_coefficients.items()
            if model.terms not in ranked
            and model.sse * _CLEARLY_LOWER <= self._criterion_cutoffs[n_coefficients]
        ]

    def _keep_for_size(self, new: Incumbent) -> None:
        size = len(new.terms)
        models = self._by_size[size]
        if any(model.terms == new.terms for model in models):
            return
        insort(models, new)
        del models[self.nbest :]
        if len(models) == self.nbest:
            self.size_cutoffs[size] = models[-1].sse * _CLEARLY_LOWER

    def _may_win(self, sse: float, n_coefficients: int) -> bool:
        rival = self._by_n_coefficients.get(n_coefficients)
        if rival is not None and sse >= rival.sse * _CLEARLY_LOWER:
            return False
        return bool(sse < self._criterion_cutoffs[n_coefficients])

    def _update_criterion_cutoffs(self) -> None:
        """For each number of coefficients, the highest SSE that could still win some criterion."""
        n_coefficients = np.array(list(self._by_n_coefficients))[:, None]
        sse = np.array([model.sse for model in self._by_n_coefficients.values()])[:, None]
        every_count = np.arange(len(self._criterion_cutoffs))
        to_tie_with_winner = [
            self.engine.criteria.sse_to_tie(name, sse, n_coefficients, every_count).min(axis=0)
            for name in CRITERIA
        ]
        self._criterion_cutoffs = np.fmax.reduce(to_tie_with_winner)  # fmax skips an undefined Cp


def _incumbent(members: np.ndarray, sse: float) -> Incumbent:
    return Incumbent(float(sse), tuple(members.nonzero()[0].tolist()))
