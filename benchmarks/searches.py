"""The searches beside R's, and cross-validation beside scikit-learn's."""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score

import teachsel as ts
from benchmarks.timing import Row, seconds

PATIENCE = 60  # seconds, for R
SEED = 2027
TRUTHS = ("sparse", "dense", "noise")
PREDICTORS = ("independent", "all 0.7", "AR(0.8)")


def problem(p: int, truth: str, predictors: str, n: int = 1000, seed: int = SEED) -> pd.DataFrame:
    generator = np.random.default_rng(seed)
    lags = abs(np.arange(p) - np.arange(p)[:, None])
    correlations = {"independent": lags == 0, "all 0.7": 0.7 ** (lags > 0), "AR(0.8)": 0.8**lags}
    x = generator.multivariate_normal(np.zeros(p), correlations[predictors], n)
    slopes = {
        "sparse": 0.5 * (generator.permutation(p) < 5),
        "dense": 0.3 * generator.normal(size=p),
        "noise": np.zeros(p),
        "equal": np.ones(p),
    }
    y = x @ slopes[truth] + generator.normal(size=n)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def measure() -> Iterator[Row]:
    yield from _cross_validation()
    yield _backward()
    yield from best_subsets(30, [*product(TRUTHS, PREDICTORS), ("equal", "independent")])
    yield from best_subsets(40, product(TRUTHS, PREDICTORS))


def _cross_validation() -> Iterator[Row]:
    baseball = ts.load("baseball")
    x = baseball.drop(columns="WP").to_numpy()
    y = baseball["WP"].to_numpy()
    schemes = {"10-fold": (10, KFold(10)), "Leave-one-out": ("loo", LeaveOneOut())}
    for name, (folds, splitter) in schemes.items():
        ours = seconds(lambda k=folds: ts.cross_validate("WP ~ .", baseball, folds=k).mspe, 21)
        options = {"cv": splitter, "scoring": "neg_mean_squared_error"}
        peer = seconds(partial(cross_val_score, LinearRegression(), x, y, **options), 21)
        yield Row(f"{name} on baseball", ours, "`cross_val_score`", peer)


def _backward() -> Row:
    data = problem(60, "sparse", "all 0.7", n=5000)
    backward = partial(ts.stepwise, "y ~ .", data, direction="backward", by="aic")
    peer, sse = in_r(data, "step(lm(y ~ ., d), trace = 0)", "deviance(found)")
    assert sse is None or np.isclose(backward().model.sse, sse[0], rtol=1e-9)
    return Row("Backward by AIC, 5,000 × 60", seconds(backward), "`step`", peer, sse is None)


def best_subsets(p: int, kinds: Iterable[tuple[str, str]]) -> Iterator[Row]:
    """Each problem has its own seed. With one seed for all, a lucky draw would help every row."""
    for number, (truth, predictors) in enumerate(kinds):
        data = problem(p, truth, predictors, seed=SEED + 100 * p + number)
        search = partial(ts.best_subsets, "y ~ .", data)
        peer, sse = in_r(data, f"regsubsets(y ~ ., d, nvmax = {p})", "summary(found)$rss")
        assert sse is None or np.allclose(search().table["sse"][1:], sse, rtol=1e-9)
        work = f"Best subsets of {p}: {truth}, {predictors}"
        yield Row(work, seconds(search), "`regsubsets`", peer, sse is None)


def in_r(
    data: pd.DataFrame, call: str, answer: str, setup: str = ""
) -> tuple[float, list[float] | None]:
    """The seconds that the call alone takes, as `seconds` counts them, and its answer.

    The table is `d` in R, and the call's result is `found`. `setup` runs first, and is not timed.
    """
    script = f"""library(leaps); d <- read.csv("d.csv")
        {setup}
        times <- c()
        while (length(times) < 7 && sum(times) < 3)
            times <- c(times, system.time(found <- {call})[["elapsed"]])
        cat(format(c(median(times), {answer}), digits = 15))"""
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(Path(folder) / "d.csv", index=False)
        try:
            command = ["Rscript", "-e", script]
            printed = subprocess.check_output(command, cwd=folder, timeout=PATIENCE + 2)
        except subprocess.TimeoutExpired:
            return PATIENCE, None
    elapsed, *numbers = map(float, printed.split())
    return elapsed, numbers
