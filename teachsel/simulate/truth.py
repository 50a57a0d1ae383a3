"""A known true model: how often each criterion finds it, and how far each fit is from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.options import check_choice, check_range, whole_number
from teachsel.simulate import draws, every_subset, press, stacked
from teachsel.simulate.experiment import MAX_ROWS, Experiment, in_batches

N_PREDICTORS = 8
TRUE_SIZE = 3
CRITERIA = ("aic", "bic", "cp", "adj_r2", "cv", "aicc")
SEARCHES = ("nested", "subsets")
DISTANCES = ("twice_kl", "aic", "misfit", "aicc")

# A model is a number whose binary digits say which predictors it has: 0b101 has x1 and x3.
_ALL_MODELS = np.arange(2**N_PREDICTORS)
_NESTED_MODELS = 2 ** np.arange(N_PREDICTORS + 1) - 1
_TRUE_MODEL = _NESTED_MODELS[TRUE_SIZE]


def truth(
    n: int = 100, signal: float = 0.35, seed: int = 0, repeats: int = 200, search: str = "nested"
) -> "Truth":
    """Draw samples from y = signal * (x1 + x2 + x3) + error, and let each criterion choose a model.

    The predictors x1 to x8 and the error are independent and standard normal.

    Parameters
    ----------
    n : int
        The number of rows in a sample, from 15 to 100,000.
    signal : float
        The true slope of x1, x2 and x3, from 0.001 to 100.
    seed : int
        Decides the random numbers.
    repeats : int
        The number of samples, from 2 to 100,000.
    search : {"nested", "subsets"}
        The candidates. "nested" has 9: the intercept alone, x1, x1 + x2, and so on up to x8. That
        is the easy case, because the true predictors come first. "subsets" has all 256 subsets,
        as when nobody knows the order.

    Returns
    -------
    Truth
        Its `table` gives how often each criterion chooses the true model.

    Examples
    --------
    >>> import teachsel as ts
    >>> nested = ts.simulate.truth(n=500)
    >>> subsets = ts.simulate.truth(n=500, search="subsets")
    >>> bool(subsets.table.loc["aic", "right"] < 0.5 < nested.table.loc["aic", "right"])
    True
    >>> int(nested.distances["twice_kl"].idxmin())
    3
    """
    n = whole_number("n", n, 15, MAX_ROWS)
    check_range("signal", signal, 0.001, 100)
    check_choice("search", search, SEARCHES)

    def run(samples: range) -> tuple[np.ndarray, np.ndarray]:
        numbers = draws.normal(seed, samples, n, 1 + N_PREDICTORS)
        numbers = np.ascontiguousarray(numbers.mT)  # Work along the rows is then far quicker.
        error = numbers[:, :1]
        x = numbers[:, 1:]
        y = signal * x[:, :TRUE_SIZE].sum(axis=1, keepdims=True) + error
        columns = np.concatenate([x, y, error], axis=1)
        columns -= columns.mean(axis=2, keepdims=True)
        return _judge(columns, np.vecdot(error, error), search)

    batches = in_batches(run, repeats, sample_size=max(n, 100) * (N_PREDICTORS + 2))
    choices, curves = zip(*batches, strict=True)
    return Truth(n, search, np.concatenate(choices), np.concatenate(curves))


def _judge(columns: np.ndarray, true_sse: np.ndarray, search: str) -> tuple[np.ndarray, np.ndarray]:
    """Each criterion's choice, and the distances of the best candidate of each size.

    `columns` is samples x (the predictors, y and the error, all centred) x rows.
    """
    n = columns.shape[2]
    candidates = _NESTED_MODELS if search == "nested" else _ALL_MODELS
    products = columns @ columns.mT
    left = every_subset.residual_products(products, N_PREDICTORS)[:, candidates]
    sse = left[:, :, 0, 0]
    residuals_by_error = left[:, :, 0, 1]
    sizes = np.bitwise_count(candidates).astype(int)
    criteria = stacked.criteria_of(n, sse, sizes + 1)

    xy = columns[:, :-1]
    xy_products = products[:, :-1, :-1]
    if search == "nested":
        by_cv = candidates[press.of_nested_models(xy, xy_products).argmin(axis=1)]
    else:
        by_cv = press.best_subset(xy, xy_products, sse)

    def choose(name: str) -> np.ndarray:
        return candidates[criteria.loss(name, sse, sizes + 1).argmin(axis=1)]

    choices = np.column_stack([by_cv if name == "cv" else choose(name) for name in CRITERIA])

    each_size = np.arange(N_PREDICTORS + 1)
    best = np.column_stack([np.where(sizes == k, sse, np.inf).argmin(axis=1) for k in each_size])
    sse = np.take_along_axis(sse, best, axis=1)
    residuals_by_error = np.take_along_axis(residuals_by_error, best, axis=1)
    # Fitted mean - true mean = error - residual. This is the sum of its squares.
    gap = true_sse - 2 * residuals_by_error + sse
    # Between normal distributions: the truth has variance 1, and the fitted model SSE / n.
    variance = sse / n
    twice_kl = n * np.log(variance) + (n + gap) / variance - n
    true_misfit = n * np.log(2 * np.pi) + true_sse
    aic = criteria.value("aic", sse, each_size + 1) - true_misfit
    aicc = criteria.value("aicc", sse, each_size + 1) - true_misfit
    misfit = aic - 2 * (each_size + 2)  # the parameters: the slopes, the intercept and sigma
    return choices, np.stack([twice_kl, aic, misfit, aicc], axis=2)


@dataclass(frozen=True, eq=False, repr=False)
class Truth(Experiment):
    """The result of `ts.simulate.truth`.

    Attributes
    ----------
    n : int
        The number of rows in a sample.
    search : str
        "nested" or "subsets".
    choices : numpy.ndarray
        The chosen models: samples x criteria, in the order of `table`. Each is a number whose
        binary digits, from the right, say whether it has x1, x2, and so on.
    """

    _picture = "experiments.truth"

    n: int
    search: str
    choices: np.ndarray
    _curves: np.ndarray  # samples x sizes x DISTANCES

    @property
    def table(self) -> pd.DataFrame:
        """How often each criterion's choice is `too_small`, `right` or `too_large`.

        Too small means that a true predictor is missing. Too large means that all three are there,
        with others. The row "cv" is leave-one-out cross-validation.
        """
        return pd.DataFrame.from_dict(self.shares, orient="index")

    @cached_property
    def shares(self) -> dict[str, dict[str, float]]:
        """The numbers of `table`, by criterion and then by outcome."""
        has_true_predictors = (self.choices & _TRUE_MODEL) == _TRUE_MODEL
        right = self.choices == _TRUE_MODEL
        outcomes = {
            "too_small": ~has_true_predictors,
            "right": right,
            "too_large": has_true_predictors & ~right,
        }
        return {
            criterion: {name: float(outcome[:, i].mean()) for name, outcome in outcomes.items()}
            for i, criterion in enumerate(CRITERIA)
        }

    @property
    def distances(self) -> pd.DataFrame:
        """How far the candidate of each size with the lowest SSE is from the truth, on average.

        `twice_kl` is 2 times the Kullback-Leibler distance, summed over the n rows. `aic`, `aicc`
        and `misfit` (which is -2 log L) are estimates of it. From each, the true model's own
        -2 log L is subtracted. This AIC counts sigma as a parameter, as R's does.
        """
        return pd.DataFrame(self._curves.mean(axis=0), columns=DISTANCES).rename_axis("size")

    @property
    def finding(self) -> str:
        right = {name: digits.percent(shares["right"]) for name, shares in self.shares.items()}
        if self.search == "nested":
            candidates = f"{len(_NESTED_MODELS)} nested models, with the true predictors first"
        else:
            candidates = f"all {len(_ALL_MODELS)} subsets"
        return (
            f"Among {candidates}, AIC chooses the true model in {right['aic']} of the samples, "
            f"AICc in {right['aicc']} and BIC in {right['bic']}."
        )
