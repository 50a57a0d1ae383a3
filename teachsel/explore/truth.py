"""Set the sample size and the signal of a known model, and see which criteria find it."""

from teachsel import digits, simulate
from teachsel.explore.controls import menu, slider
from teachsel.explore.experiment import ExperimentExplorer
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.plots.experiments.truth import HEIGHT, NAMES
from teachsel.simulate.truth import Truth

_SIZES = (15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000, 2000)
_SIGNALS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.75, 1)
_SEARCHES = {"nested": "9 nested", "subsets": "All 256 subsets"}


def truth(
    n: int = 100, signal: float = 0.35, seed: int = 0, search: str = "nested"
) -> Explorer[Truth]:
    """Draw samples from a known model, and see how often each criterion finds it.

    Parameters
    ----------
    n : int
        The number of rows in a sample. A slider.
    signal : float
        The true slope of x1, x2 and x3. A slider.
    seed : int
        Decides the random numbers. Resample adds 1 to it.
    search : {"nested", "subsets"}
        The candidates: 9 nested models with the true predictors first, or all 256 subsets. A menu.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.truth`.

    Examples
    --------
    >>> import teachsel as ts
    >>> bool(ts.explore.truth(n=500).result.table.loc["bic", "right"] > 0.9)
    True
    """
    controls = {
        "n": slider("Sample size, n", _SIZES, n),
        "signal": slider("Each true slope", _SIGNALS, signal),
        "search": menu("Candidate models", _SEARCHES, search),
    }
    return TruthExplorer(simulate.truth, controls, seed)


class TruthExplorer(ExperimentExplorer[Truth]):
    question = "When we know the true model, which criterion finds it?"
    setup = (
        "y depends on x1, x2 and x3, and not on x4 to x8. The nested models add x1 to x8 in that "
        "order. A model is too small if it lacks a true predictor. It is too large if it has all "
        "three and some others."
    )
    picture_height = HEIGHT

    def _describe(self, result: Truth) -> tuple[str, list[Tile]]:
        right = {name: shares["right"] for name, shares in result.shares.items()}
        tiles = []
        for name, label in NAMES.items():
            is_best = right[name] == max(right.values()) > 0
            tone = "good" if is_best else ""
            tiles.append(Tile(label, digits.percent(right[name]), "true model", tone))
        return result.finding, tiles
