"""Selecting before cross-validating, against selecting inside the folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.options import whole_number
from teachsel.simulate import draws, stacked
from teachsel.simulate.experiment import MAX_PREDICTORS, Experiment, in_batches

METHODS = ("select first", "select inside folds", "fresh data")
N_FOLDS = 10


def leakage(
    predictors: int = 200, keep: int = 5, n: int = 50, seed: int = 0, repeats: int = 50
) -> "Leakage":
    """Keep the noise predictors most correlated with a noise response, and judge the model.

    "select first" chooses the predictors on all the rows, and then runs 10-fold cross-validation.
    "select inside folds" chooses them again on each fold's training rows. "fresh data" is the true
    error on new rows of the model fitted to all the rows, which a simulation can compute exactly.

    Parameters
    ----------
    predictors : int
        The number of noise predictors, from 1 to 1,000.
    keep : int
        How many to keep: at least 1, and at most `predictors` and n / 2.
    n : int
        The number of rows in a sample, from 20 to 2,000.
    seed : int
        Decides the random numbers.
    repeats : int
        The number of samples, from 2 to 100,000.

    Returns
    -------
    Leakage
        Its `table` gives each method's mean MSPE and skill.

    Examples
    --------
    >>> import teachsel as ts
    >>> skill = ts.simulate.leakage().table["skill"]
    >>> bool(skill["select first"] > 0 > skill["select inside folds"])
    True
    """
    n = whole_number("n", n, 20, 2000)
    predictors = whole_number("predictors", predictors, 1, MAX_PREDICTORS)
    keep = whole_number("keep", keep, 1, min(predictors, n // 2))
    examples = []

    def run(samples: range) -> np.ndarray:
        numbers = draws.normal(seed, samples, n, 1 + predictors)
        y = numbers[:, :, 0]
        first, inside, fresh = _judge(numbers, keep)
        if samples.start == 0:
            examples.append(pd.DataFrame({"y": y[0], METHODS[0]: first[0], METHODS[1]: inside[0]}))
        cross_validated = [((y - predictions) ** 2).mean(axis=1) for predictions in (first, inside)]
        return np.column_stack([*cross_validated, fresh])

    mspe = in_batches(run, repeats, sample_size=n * max(1 + predictors, N_FOLDS * keep))
    return Leakage(np.concatenate(mspe), examples[0])


def _judge(numbers: np.ndarray, keep: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The held-out predictions when selecting first and inside the folds, and the true MSPE."""
    y = numbers[:, :, 0]
    x = numbers[:, :, 1:]
    n = x.shape[1]
    fold_of_row = np.arange(n) % N_FOLDS  # the rows are random, so they need no shuffle
    training = fold_of_row != np.arange(N_FOLDS)[:, None]
    every_row = np.ones(n, dtype=bool)
    r2 = stacked.r2_alone(numbers, np.vstack([training, every_row]))
    strongest = np.argpartition(r2, -keep, axis=2)[:, :, -keep:]
    # Each sample has a model for each fold, and a last one for all the rows.
    selected = stacked.take_columns(x, strongest)
    selected_first = selected[:, -1:]

    def held_out_predictions(columns: np.ndarray) -> np.ndarray:
        intercepts, slopes = stacked.regress(columns, y[:, None], training)
        by_fold = stacked.predict(columns, intercepts, slopes)
        return by_fold[:, fold_of_row, np.arange(n)]

    # In new rows, y and the predictors are independent with variance 1, so their parts add up.
    intercepts, slopes = stacked.regress(selected[:, -1], y, every_row)
    fresh = 1 + intercepts**2 + (slopes**2).sum(axis=1)
    return held_out_predictions(selected_first), held_out_predictions(selected[:, :-1]), fresh


@dataclass(frozen=True, eq=False, repr=False)
class Leakage(Experiment):
    """The result of `ts.simulate.leakage`.

    Attributes
    ----------
    mspe : numpy.ndarray
        Every MSPE: samples x methods, in the order of `table`. The true variance of y is 1.
    example : pandas.DataFrame
        The first sample: `y`, and its held-out predictions by both ways of selecting.
    """

    _picture = "experiments.leakage"

    mspe: np.ndarray
    example: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        """Each method's mean `mspe`, and its `skill`: 1 - MSPE / the true variance of y.

        No model's true skill can be above 0 here.
        """
        mspe = self.mspe.mean(axis=0)
        return pd.DataFrame({"mspe": mspe, "skill": 1 - mspe}, list(METHODS))

    @property
    def finding(self) -> str:
        first, inside, fresh = (digits.fixed(skill, 2, sign=True) for skill in self.table["skill"])
        return (
            f"The model's true skill is {fresh}. Cross-validation reports {first} if the "
            f"predictors are selected first, and {inside} if they are selected inside each fold."
        )
