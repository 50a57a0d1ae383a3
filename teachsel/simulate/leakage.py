"""Selecting before cross-validating, against selecting inside the folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.least_squares.engine import Fit, LeastSquares
from teachsel.options import whole_number
from teachsel.simulate.experiment import MAX_PREDICTORS, Experiment, repeat, strongest
from teachsel.validation.folds import Folds
from teachsel.validation.held_out import held_out_errors

METHODS = ("select first", "select inside folds", "fresh data")
_FOLDS, _FRESH_ROWS = 10, 2000


def leakage(
    predictors: int = 200, keep: int = 5, n: int = 50, seed: int = 0, repeats: int = 50
) -> "Leakage":
    """Keep the `keep` noise columns most correlated with a noise response, and judge the model.

    `table` gives each method's mean `mspe` and its `skill`, 1 - MSPE / Var(y), by 10-fold
    cross-validation or on fresh data. Nothing can truly have a skill above 0.

    >>> import teachsel as ts
    >>> skill = ts.simulate.leakage().table["skill"]
    >>> bool(skill["select first"] > 0 > skill["select inside folds"])
    True
    """
    n = whole_number("n", n, 20, 2000)
    predictors = whole_number("predictors", predictors, 1, MAX_PREDICTORS)
    keep = whole_number("keep", keep, 1, min(predictors, n // 2))

    def select(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, Fit]:
        columns = strongest(x, y, keep)
        return columns, LeastSquares(x[:, columns], y).fit(range(keep))

    def trial(generator: np.random.RandomState) -> list[float]:
        x, y = generator.normal(size=(n, predictors)), generator.normal(size=n)
        folds, (_, chosen) = Folds.shuffled(n, _FOLDS, generator), select(x, y)
        inside = np.empty(n)
        for fold, rows in enumerate(folds.members):
            columns, fit = select(x[folds.codes != fold], y[folds.codes != fold])
            inside[rows] = y[rows] - fit.predict(x[np.ix_(rows, columns)])
        new = generator.normal(size=(_FRESH_ROWS, keep + 1))
        errors = (held_out_errors(chosen, folds)[0], inside, new[:, -1] - chosen.predict(new))
        return [float(np.mean(each**2)) for each in errors]

    return Leakage(np.array(repeat(trial, repeats, seed)))


@dataclass(frozen=True, eq=False, repr=False)
class Leakage(Experiment):
    _picture = "experiments.leakage"

    mspe: np.ndarray  # samples x methods; y has variance 1

    @property
    def table(self) -> pd.DataFrame:
        mspe = self.mspe.mean(axis=0)
        return pd.DataFrame({"mspe": mspe, "skill": 1 - mspe}, METHODS)

    @property
    def finding(self) -> str:
        first, inside, fresh = (digits.fixed(skill, 2, sign=True) for skill in self.table["skill"])
        return (
            f"There is nothing to predict. Selecting first reports a skill of {first}; selecting "
            f"inside the folds reports {inside}, and fresh data give {fresh}."
        )
