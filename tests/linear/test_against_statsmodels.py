"""Single models agree with statsmodels on random problems."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from naive import problem
from pytest import approx

import teachsel as ts

CASES = [(kind, seed) for kind in ("correlated", "categorical", "interactions") for seed in (0, 1)]


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_a_fit(kind, seed):
    case = problem(kind, seed)
    train, test = case.data[5:].copy(), case.data[:5]
    train.loc[7, "x3"] = None
    model, truth = ts.fit(case.formula, train), smf.ols(case.formula, train).fit()

    table = model.coefficients
    assert sorted(table.index) == sorted(truth.params.index)
    expected = [truth.params, truth.bse, truth.tvalues, truth.pvalues]
    for name, values in zip(table, expected, strict=True):
        assert table[name].to_dict() == approx(values.to_dict())
    handed = model.to_statsmodels()
    assert handed.params.to_dict() == approx(truth.params.to_dict())
    assert model.sigma**2 == approx(truth.scale)
    theirs = {"n": "nobs", "sse": "ssr", "r2": "rsquared", "adj_r2": "rsquared_adj", "f": "fvalue"}
    for ours, name in {**theirs, "aic": "aic", "bic": "bic"}.items():
        assert [getattr(model, ours), getattr(handed, name)] == approx([getattr(truth, name)] * 2)
    assert model.residuals.to_dict() == approx(truth.resid.to_dict())
    assert model.predict(test).to_dict() == approx(truth.predict(test).to_dict())
    assert model.mspe(test) == approx(((test["y"] - truth.predict(test)) ** 2).mean())


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_nested_models(kind, seed):
    case = problem(kind, seed)
    full = ts.fit(case.formula, case.data)
    small = full.drop(*case.droppable(frozenset(case.terms))[:2])
    theirs = [smf.ols(model.formula, case.data).fit() for model in (small, full)]
    test = ts.f_test(small, full)
    assert (test.f, test.p, test.df) == approx(theirs[1].compare_f_test(theirs[0]))
    assert ts.f_test(full, small) == test
    assert small.cp(full) == approx(small.p + test.df * (test.f - 1))
    odds = np.exp((theirs[1].aic - theirs[0].aic) / 2)
    assert ts.compare(small, full)["weight"].tolist() == approx([odds / (1 + odds), 1 / (1 + odds)])


def test_vif_comes_from_the_auxiliary_regression():
    case = problem("categorical", seed=2)
    found = ts.inflation(ts.fit(case.formula, case.data))
    for term in case.terms[3:]:
        truth = smf.ols(f"{term} ~ {' + '.join(case.terms)} - {term}", case.data).fit()
        auxiliary = found.auxiliary(term)
        assert found.table.loc[term, "vif"] == approx(1 / (1 - truth.rsquared))
        assert auxiliary.r2 == approx(truth.rsquared)
        slopes = {"Intercept": auxiliary.intercept, **auxiliary.slopes}
        assert slopes == approx(truth.params.to_dict())
    numeric = list(case.terms[3:])
    assert found.correlations.loc[numeric, numeric].values == approx(
        case.data[numeric].corr().values
    )
    eta_squared = smf.ols("x3 ~ x0", case.data).fit().rsquared
    assert found.correlations.loc["x0", "x3"] ** 2 == approx(eta_squared)
