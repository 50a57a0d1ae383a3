"""A ten-fold lasso from formula to table, beside glmnet's and scikit-learn's from a matrix."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV

import teachsel as ts
from benchmarks.searches import in_r, problem
from benchmarks.timing import Row, seconds

GLMNET_SETUP = """suppressMessages(library(glmnet))
    x <- as.matrix(d[startsWith(names(d), "x")])"""


def measure() -> Iterator[Row]:
    for n, n_columns in ((400, 25), (100_000, 50)):
        data = problem(n_columns, "sparse", "AR(0.8)", n=n)
        data["fold"] = np.arange(n) % 10 + 1
        work = f"10-fold lasso, {n:,} × {n_columns}"
        ours = seconds(partial(_lasso_table, data))

        call = "cv.glmnet(x, d$y, foldid = d$fold)"
        peer, lowest = in_r(data, call, "min(found$cvm)", GLMNET_SETUP)
        assert lowest is None or np.isclose(_lasso_table(data)["mspe"].min(), lowest[0], rtol=1e-3)
        yield Row(work, ours, "`cv.glmnet`", peer, lowest is None)

        x = data.drop(columns=["y", "fold"]).to_numpy()
        peer = seconds(partial(LassoCV(cv=10).fit, x, data["y"].to_numpy()))
        yield Row(work, ours, "`LassoCV`", peer)


def _lasso_table(data: pd.DataFrame) -> pd.DataFrame:
    return ts.lasso("y ~ .", data, folds="fold").table
