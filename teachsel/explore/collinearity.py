"""Change the correlation between two predictors."""

from teachsel import digits, simulate
from teachsel.explore.controls import slider
from teachsel.explore.experiment import ExperimentExplorer
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.plots.experiments.collinearity import HEIGHT
from teachsel.simulate.collinearity import Collinearity

_CORRELATIONS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99)
_SIZES = (20, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000)
_HIGH_VIF = 5


def collinearity(correlation: float = 0.95, n: int = 50, seed: int = 0) -> Explorer[Collinearity]:
    """Change the correlation between two predictors, and watch the slopes and the predictions.

    Parameters
    ----------
    correlation : float
        The true correlation between x1 and x2. A slider.
    n : int
        The number of rows in a sample. A slider.
    seed : int
        Decides the random numbers. Resample adds 1 to it.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.collinearity`.

    Examples
    --------
    >>> import teachsel as ts
    >>> round(ts.explore.collinearity(correlation=0.8).result.vif, 2)
    2.78
    """
    controls = {
        "correlation": slider("Correlation, r", _CORRELATIONS, correlation),
        "n": slider("Sample size, n", _SIZES, n),
    }
    return CollinearityExplorer(simulate.collinearity, controls, seed)


class CollinearityExplorer(ExperimentExplorer[Collinearity]):
    question = "What does correlation between predictors harm?"
    setup = (
        "y = x1 + x2 + error, so both true slopes are 1. Each dot is the fit to one sample. Each "
        "fit predicts the mean of a new case, whose x1 and x2 have the same correlation."
    )
    picture_height = HEIGHT

    def _describe(self, result: Collinearity) -> tuple[str, list[Tile]]:
        ratios = result.variance_ratios.map(lambda ratio: f"× {digits.fixed(ratio, 2)}")
        tone = "bad" if result.vif > _HIGH_VIF else "model"
        compared = "compared with r = 0"
        return result.finding, [
            Tile("VIF", digits.fixed(result.vif, 2), "1 / (1 − r²)", tone),
            Tile("Variance of b1", ratios["b1"], compared, tone),
            Tile("Variance of b2", ratios["b2"], compared, tone),
            Tile("Variance of predictions", ratios["prediction"], compared, "good"),
        ]
