"""Screen pure noise by p-value, and refit."""

from teachsel import digits, simulate
from teachsel.explore import markup
from teachsel.explore.controls import slider
from teachsel.explore.experiment import ExperimentExplorer
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.plots.experiments.freedman import HEIGHT
from teachsel.simulate.freedman import Freedman, Tally

_PREDICTORS = (5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200)
_SCREENS = (0.01, 0.02, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.35, 0.5)
_SIZES = (40, 60, 80, 100, 150, 200, 300, 500)


def freedman(
    predictors: int = 50, screen: float = 0.1, n: int = 100, seed: int = 0
) -> Explorer[Freedman]:
    """Keep the noise predictors that look good alone, refit, and count the "significant" ones.

    Parameters
    ----------
    predictors : int
        The number of noise predictors. A slider.
    screen : float
        A predictor is kept if its p-value, when it is tested alone, is below this. A slider.
    n : int
        The number of rows in a sample. A slider.
    seed : int
        Decides the random numbers. Resample adds 1 to it.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.freedman`.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.explore.freedman().result.table.index.tolist()
    ['no selection', 'same data', 'split']
    """
    controls = {
        "predictors": slider("Noise predictors", _PREDICTORS, predictors),
        "screen": slider("Keep if p is below", _SCREENS, screen),
        "n": slider("Sample size, n", _SIZES, n),
    }
    return FreedmanExplorer(simulate.freedman, controls, seed)


class FreedmanExplorer(ExperimentExplorer[Freedman]):
    question = "Can we trust p-values after selection?"
    setup = (
        "y and all the predictors are noise. Test each predictor alone, and refit with those that "
        "pass. “Same data” uses all the rows for both steps. “Split” uses half for each. "
        "“No selection” fits predictors that were fixed in advance."
    )
    picture_height = HEIGHT
    details_lines = 1

    def _describe(self, result: Freedman) -> tuple[str, list[Tile]]:
        return result.finding, [_tile(method, tally) for method, tally in result.tallies.items()]

    def _details(self, result: Freedman) -> str:
        return markup.text(" ".join(result.notes))


def _tile(method: str, tally: Tally) -> Tile:
    label = method.capitalize()
    if not tally.n_intervals:
        return Tile(label, "no slopes", "too few rows" if tally.n_kept else "no predictor passes")
    significant = f"{digits.percent(1 - tally.coverage)} significant"
    slopes = digits.count(tally.n_intervals, "slope")
    note = f"of {slopes} in {digits.count(tally.n_fitted, 'sample')}"
    return Tile(label, significant, note, "bad" if method == "same data" else "model")
