"""Add useless predictors to a sample of real teams."""

from teachsel import simulate
from teachsel.explore.controls import menu, slider
from teachsel.explore.experiment import ExperimentExplorer
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.least_squares.criteria import LABELS
from teachsel.plots.experiments.noise import HEIGHT, ORDER, picture
from teachsel.plots.picture import Picture
from teachsel.simulate.noise import Noise

_SIZES = (40, 45, 50, 60, 80, 100, 150, 200, 300, 500)
_VIEWS = {"fooled": "Many samples", "criteria": "AIC, AICc, BIC"}


def noise(useless: int = 30, n: int = 40, seed: int = 0, view: str = "fooled") -> Explorer[Noise]:
    """Add columns of random numbers to a real model, and see which criteria keep them.

    Parameters
    ----------
    useless : int
        The number of random columns. A slider.
    n : int
        The number of teams in a sample. A slider.
    seed : int
        Decides the teams and the random numbers. Resample adds 1 to it.
    view : {"fooled", "criteria"}
        The right half of the picture: how often each criterion keeps noise in many samples, or
        the one sample's AIC, AICc and BIC. A menu.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.noise`.

    Examples
    --------
    >>> import teachsel as ts
    >>> len(ts.explore.noise(useless=5).result.table)
    6
    """
    controls = {
        "useless": slider("Useless predictors", range(min(_SIZES) - 2), useless),
        "n": slider("Teams in the sample", _SIZES, n),
        "view": menu("Picture on the right", _VIEWS, view),
    }
    return NoiseExplorer(simulate.noise, controls, seed)


class NoiseExplorer(ExperimentExplorer[Noise]):
    question = "What do useless predictors do to a model?"
    setup = (
        "Fit WP ~ OBP to a sample of real teams. Add columns of random numbers one at a time, and "
        "test each model on all the other teams. Each criterion chooses where to stop adding."
    )
    picture_height = HEIGHT

    def _describe(self, result: Noise) -> tuple[str, list[Tile]]:
        tiles = [
            Tile(LABELS[name], f"keeps {kept}", "in this sample", "bad" if kept else "good")
            for name, kept in result.kept[list(ORDER)].items()
        ]
        return result.finding, tiles

    def _picture(self, result: Noise) -> Picture:
        return picture(result, self.controls["view"].value)
