"""What the manual of release 0.1.0 shows keeps working."""

import re
from pathlib import Path

import pytest

import teachsel as ts

MANUAL = (Path(__file__).parent / "examples-0.1.0.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"## (\S+)\n\n```python\n(.*?)```", MANUAL, re.S))
BASEBALL, CEMENT = ts.load("baseball"), ts.load("cement")
FULL = ts.fit("y ~ .", CEMENT)
FEW = {"seed": 1, "repeats": 5}
EXPERIMENT = "table finding plot"

# Each call uses the options, and each result has the members, that the manual's tables list.
CALLS = {
    "fit": (
        lambda: FULL,
        """formula terms n p sse sst sigma f r2 adj_r2 aic bic cp coefficients fitted residuals data
        predict mspe add drop dependencies notes to_statsmodels""",
    ),
    "f_test": (lambda: ts.f_test(FULL.drop("x3"), FULL), "f df df_residual p"),
    "compare": (
        lambda: ts.compare(FULL.drop("x3"), FULL, full=FULL, test=CEMENT, convention="R"),
        "p sse r2 adj_r2 cp aic bic delta_aic weight mspe",
    ),
    "vif": (lambda: ts.vif(FULL), "vif df adjusted"),
    "inflation": (lambda: ts.inflation(FULL), "table correlations auxiliary plot"),
    "stepwise": (
        lambda: ts.stepwise(
            "y ~ .", CEMENT, "both", "p", 0.1, 0.2, start="x3", keep="x1", min_terms=1, max_terms=3
        ),
        "model models steps candidates story stopped models_tried plot",
    ),
    "best_subsets": (
        lambda: ts.best_subsets("y ~ .", CEMENT, CEMENT, keep="x1", max_terms=3, nbest=2),
        "table model plot best",
    ),
    "cross_validate": (
        lambda: ts.cross_validate("y ~ x1", CEMENT, folds="holdout", seed=1, repeats=2),
        "mspe se train_mse folds predictions plot",
    ),
    "compare_cv": (
        lambda: ts.compare_cv(["y ~ x1", "y ~ x2"], CEMENT, folds="loo"),
        "table minimum one_se plot",
    ),
    "cv_by_size": (
        lambda: ts.cv_by_size("WP ~ .", BASEBALL, method="forward", keep="RD", max_terms=3),
        "table minimum one_se plot",
    ),
    "noise": (lambda: ts.simulate.noise(useless=30, n=40, **FEW), f"{EXPERIMENT} fooled"),
    "truth": (lambda: ts.simulate.truth(n=100, signal=0.35, **FEW), f"{EXPERIMENT} distances"),
    "collinearity": (
        lambda: ts.simulate.collinearity(correlation=0.95, n=50, **FEW),
        f"{EXPERIMENT} vif variance_ratios",
    ),
    "freedman": (lambda: ts.simulate.freedman(predictors=50, screen=0.1, n=100, **FEW), EXPERIMENT),
    "leakage": (lambda: ts.simulate.leakage(predictors=200, keep=5, n=50, **FEW), EXPERIMENT),
    "stability": (
        lambda: ts.simulate.stability("y ~ .", CEMENT, by="aic", direction="backward", **FEW),
        f"{EXPERIMENT} models noise_share",
    ),
}
EXPLORERS = {
    "criteria": {"terms": ["RD"], "criterion": "aic"},
    "stepwise": {"guess_first": True, "direction": "forward", "by": "bic", "keep": "RD"},
    "subsets": {"train": 0.7, "seed": 1, "rng": "R", "keep": "RD", "max_terms": 3, "nbest": 2},
    "folds": {"terms": ["RD"], "k": 4, "seed": 1, "scheme": "k-fold"},
    "vif": {"terms": ["RD", "BA"], "threshold": 10},
    "noise": {"useless": 5, "n": 50, "seed": 1},
    "truth": {"n": 50, "signal": 0.25, "seed": 1},
    "collinearity": {"correlation": 0.5, "n": 20, "seed": 1},
    "freedman": {"predictors": 20, "screen": 0.25, "n": 50, "seed": 1},
    "leakage": {"predictors": 100, "keep": 3, "n": 30, "seed": 1},
    "stability": {"by": "bic", "direction": "forward", "seed": 1},
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(EXAMPLES[page], names)
    assert names["ts"] is ts


@pytest.mark.parametrize("name", CALLS)
def test_results_have_their_members(name):
    call, members = CALLS[name]
    result = call()
    assert [member for member in members.split() if not hasattr(result, member)] == []


@pytest.mark.parametrize("name", EXPLORERS)
def test_explorers_take_their_options(name):
    explorer = getattr(ts.explore, name)(**EXPLORERS[name])
    assert explorer.error is None and explorer.result is not None
    assert explorer.sentence and explorer.code and explorer.figure.axes and explorer.controls
    explorer.resample().close()
    assert explorer.widget.comm is None
