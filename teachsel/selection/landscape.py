"""The candidate models that the criteria explorer shows behind the current one."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from teachsel.design.design import Design, NewRows
from teachsel.least_squares.engine import LeastSquares
from teachsel.selection.frontier import frontier
from teachsel.selection.subsets import Subsets
from teachsel.threads import one_thread

_ALL_UP_TO = 10  # terms. With more, we show a random sample of the models.
_MAX_SAMPLE = 400
_MIN_SAMPLE = 10
_SAMPLE_ENTRIES = 1_500_000  # Wide tables get a smaller sample, since each fit takes longer.


@dataclass(frozen=True, eq=False)
class Landscape:
    """The best model of each size, and arrays with an entry for each of many other models."""

    best: Subsets
    exact: bool  # False if `best` holds only the best models that were found
    complete: bool  # whether the arrays cover every model
    size: np.ndarray
    sse: np.ndarray
    n_coefficients: np.ndarray

    @classmethod
    def survey(cls, design: Design, test: NewRows | None) -> "Landscape":
        engine = design.engine
        best, exact = frontier(design, test)
        complete = len(engine.terms) <= _ALL_UP_TO
        max_terms = len(best.fits[-1].terms)
        models = _all_models(engine) if complete else _random_models(engine, max_terms)
        with one_thread():
            fits = [engine.fit(terms) for terms in models]
        return cls(
            best,
            exact,
            complete,
            size=np.array([len(fit.terms) for fit in fits]),
            sse=np.array([fit.sse for fit in fits]),
            n_coefficients=np.array([fit.n_coefficients for fit in fits]),
        )


def _all_models(engine: LeastSquares) -> Iterator[set[int]]:
    for size in range(len(engine.terms) + 1):
        for terms in map(set, itertools.combinations(engine.terms, size)):
            if all(engine.margins[term] <= terms for term in terms):
                yield terms


def _random_models(engine: LeastSquares, max_terms: int) -> Iterator[set[int]]:
    """The model with only the intercept, and then random models of random sizes."""
    yield set()
    generator = np.random.RandomState(0)
    n_models = np.clip(_SAMPLE_ENTRIES // engine.r.size, _MIN_SAMPLE, _MAX_SAMPLE)
    for size in generator.randint(max_terms + 1, size=n_models - 1):
        terms = set(generator.permutation(len(engine.terms))[:size].tolist())
        yield terms.union(*(engine.margins[term] for term in terms))
