"""Select before cross-validating, and then inside the folds."""

from teachsel import digits, simulate
from teachsel.explore.controls import slider
from teachsel.explore.experiment import ExperimentExplorer
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.plots.experiments.leakage import HEIGHT
from teachsel.simulate.leakage import METHODS, Leakage

_PREDICTORS = (10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000)
_SIZES = (30, 40, 50, 60, 80, 100, 150, 200)
_TONES = ("bad", "held-out", "good")


def leakage(predictors: int = 200, keep: int = 5, n: int = 50, seed: int = 0) -> Explorer[Leakage]:
    """Select predictors before cross-validation or inside its folds, and compare with the truth.

    Parameters
    ----------
    predictors : int
        The number of noise predictors. A slider.
    keep : int
        How many of them to keep. A slider.
    n : int
        The number of rows in a sample. A slider.
    seed : int
        Decides the random numbers. Resample adds 1 to it.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.leakage`.

    Examples
    --------
    >>> import teachsel as ts
    >>> bool(ts.explore.leakage().result.table.loc["fresh data", "skill"] < 0)
    True
    """
    controls = {
        "predictors": slider("Noise predictors", _PREDICTORS, predictors),
        "keep": slider("How many to keep", range(1, 11), keep),
        "n": slider("Sample size, n", _SIZES, n),
    }
    return LeakageExplorer(simulate.leakage, controls, seed)


class LeakageExplorer(ExperimentExplorer[Leakage]):
    question = "Can cross-validation be misleading?"
    setup = (
        "y and all the predictors are noise. Keep those most correlated with y, and judge the "
        "model by 10-fold cross-validation or on fresh data. A skill of 0 is as good as always "
        "predicting the true mean of y."
    )
    picture_height = HEIGHT

    def _describe(self, result: Leakage) -> tuple[str, list[Tile]]:
        table = result.table
        tiles = []
        for method, tone in zip(METHODS, _TONES, strict=True):
            skill = digits.fixed(table["skill"][method], 2, sign=True)
            mspe = digits.fixed(table["mspe"][method], 2)
            tiles.append(Tile(method.capitalize(), f"skill {skill}", f"MSPE {mspe}", tone))
        return result.finding, tiles
