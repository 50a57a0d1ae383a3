"""The models behind the pictures are real ones, and exact only when they say so."""

import pytest
from naive import KINDS, problem
from pytest import approx

from teachsel.design.design import Design
from teachsel.selection import frontier
from teachsel.selection.landscape import Landscape


@pytest.mark.parametrize("kind", KINDS)
def test_past_its_budget_the_frontier_has_allowed_models_and_says_it_is_not_exact(
    kind, monkeypatch
):
    monkeypatch.setattr(frontier, "_BUDGET", 0)
    monkeypatch.setattr(frontier, "_FORWARD_TERMS", 2)
    case = problem(kind, seed=1)
    design = Design(case.formula, case.data)
    best, exact = frontier.frontier(design, keep=design.with_margins("x3"))
    allowed = case.subsets(keep=["x3"])
    assert not exact
    for fit in best.fits + best.contenders:
        model = frozenset(design.names(fit.terms))
        assert model in allowed and fit.sse == approx(case.fit(model)[0], rel=1e-6)
    sizes = [len(fit.terms) for fit in best.fits]
    assert sizes == list(range(1, len(sizes) + 1)) and len(sizes) >= len(allowed[-1]) - 1


@pytest.mark.parametrize("kind", ["categorical", "interactions"])
def test_a_small_landscape_has_every_model(kind):
    case = problem(kind, seed=1)
    landscape = Landscape.survey(Design(case.formula, case.data), None)
    assert landscape.exact and landscape.complete
    assert sorted(landscape.sse) == approx(sorted(case.fit(model)[0] for model in case.subsets()))


def test_a_landscape_of_many_terms_is_a_sample_that_lies_above_the_best_found():
    case = problem("categorical", seed=0, size=60)
    landscape = Landscape.survey(Design(case.formula, case.data), None)
    assert not landscape.exact and not landscape.complete
    best_sse = landscape.best.scores["sse"]
    assert len(best_sse) == 61
    assert (landscape.sse >= best_sse[landscape.size] * (1 - 1e-9)).all()
