"""The field of candidate models that an explorer shows behind the model in hand."""

import itertools
from dataclasses import dataclass

import numpy as np

from teachsel.design.design import Design, NewRows
from teachsel.least_squares.engine import Fit, LeastSquares
from teachsel.selection.exact.incumbents import Incumbents
from teachsel.selection.exact.search import complete_search
from teachsel.selection.stepwise import greedy_path
from teachsel.selection.subsets import Subsets
from teachsel.threads import one_thread

_ALL_UP_TO = 10  # terms; with more, the candidates are sampled
_SAMPLED = 400
_PATIENCE = 60_000  # models; nobody should wait long for a backdrop


def frontier(design: Design, test: NewRows | None = None) -> tuple[Subsets, bool]:
    """The best model of each size, and whether that is exact or only the best that was found."""
    engine = design.engine
    incumbents = Incumbents(engine, len(engine.terms), nbest=1)
    exact = complete_search(incumbents, (), budget=6_000_000)
    if not exact:
        with one_thread():
            for direction in ("forward", "backward") if engine.full.sse else ("forward",):
                for fit in greedy_path(engine, direction, (), incumbents.max_terms):
                    incumbents.offer_fit(fit)
    return Subsets.of(design, incumbents, test), exact


@dataclass(frozen=True, eq=False)
class Landscape:
    best: Subsets
    exact: bool
    complete: bool  # whether the arrays cover every candidate
    size: np.ndarray
    sse: np.ndarray
    n_coefficients: np.ndarray

    @property
    def p(self) -> np.ndarray:
        return self.n_coefficients

    @classmethod
    def survey(cls, design: Design, test: NewRows | None) -> "Landscape":
        best, exact = frontier(design, test)
        complete = len(design.engine.terms) <= _ALL_UP_TO
        with one_thread():
            fits = _all(design.engine) if complete else _sample(design.engine, len(best.fits))
            size, sse, p = zip(
                *((len(fit.terms), fit.sse, fit.n_coefficients) for fit in fits), strict=True
            )
        return cls(best, exact, complete, np.array(size), np.array(sse), np.array(p))


def _all(engine: LeastSquares) -> list[Fit]:
    sizes = range(len(engine.terms) + 1)
    subsets = (set(terms) for size in sizes for terms in itertools.combinations(engine.terms, size))
    return [engine.fit(s) for s in subsets if all(engine.margins[term] <= s for term in s)]


def _sample(engine: LeastSquares, sizes: int) -> list[Fit]:
    generator, fits = np.random.RandomState(0), []
    for draw in range(min(_SAMPLED, 20_000 // len(engine.term_of_column))):
        terms = set(
            generator.permutation(len(engine.terms))[
                : generator.randint(sizes) if draw else 0
            ].tolist()
        )
        fits.append(engine.fit(terms.union(*(engine.margins[term] for term in terms))))
    return fits
