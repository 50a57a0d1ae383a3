"""Leverage, scaled residuals and Cook's distance beside statsmodels'."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm

import teachsel as ts
from benchmarks.timing import Row, seconds

SEED = 2027
N_PREDICTORS = 10


def problem(n: int) -> pd.DataFrame:
    generator = np.random.default_rng(SEED)
    x = generator.normal(size=(n, N_PREDICTORS))
    return pd.DataFrame(x).add_prefix("x").assign(y=x.sum(axis=1) + generator.normal(size=n))


def ours(data: pd.DataFrame) -> pd.DataFrame:
    return ts.fit("y ~ .", data).influence


def theirs(data: pd.DataFrame, studentized: bool) -> pd.DataFrame:
    results = sm.OLS(data["y"], sm.add_constant(data.drop(columns="y"))).fit()
    influence = results.get_influence()
    columns = {
        "leverage": influence.hat_matrix_diag,
        "standardized": influence.resid_studentized_internal,
        "cooks_d": influence.cooks_distance[0],
    }
    if studentized:
        columns["studentized"] = influence.resid_studentized_external
    return pd.DataFrame(columns)


def measure() -> Iterator[Row]:
    # statsmodels refits once a row for studentized residuals, so a large table goes without them.
    for n, studentized in ((2_000, True), (1_000_000, False)):
        data = problem(n)
        expected = theirs(data, studentized)
        assert np.allclose(ours(data)[expected.columns], expected)
        work = f"Fit and influence, {n:,} × {N_PREDICTORS}"
        peer = "`get_influence`" if studentized else "`get_influence`, without studentized"
        peer_seconds = seconds(partial(theirs, data, studentized))
        yield Row(work, seconds(partial(ours, data)), peer, peer_seconds)
