"""Repeat a stepwise search on bootstrap samples."""

import time

import pandas as pd

from teachsel import digits, simulate
from teachsel.explore import markup
from teachsel.explore.controls import menu, slider
from teachsel.explore.experiment import ExperimentExplorer
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.explore.stepwise import DIRECTIONS
from teachsel.least_squares.criteria import CRITERIA, LABELS
from teachsel.plots.experiments.stability import HEIGHT, picture
from teachsel.plots.picture import Picture
from teachsel.selection.rule import THRESHOLD
from teachsel.simulate.stability import Stability, bootstrap

_RULES = {"p": f"p-value {THRESHOLD}", **{name: LABELS[name] for name in CRITERIA}}
_REPEATS = (20, 50, 100, 150, 200, 300, 400, 500, 750, 1000)
_SLOW_SECONDS_A_SAMPLE = 0.0005  # on a slower table, the slider acts only when it is let go


def stability(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    by: str = "aic",
    direction: str = "backward",
    repeats: int = 200,
    seed: int = 0,
) -> Explorer[Stability]:
    """Repeat a stepwise search on bootstrap samples, and compare each term with a noise column.

    Parameters
    ----------
    formula : str, optional
        The response and the candidate terms. By default it is ``"WP ~ ."``.
    data : pandas.DataFrame, optional
        The table. By default it is ``ts.load("baseball")``.
    by : {"aic", "aicc", "bic", "cp", "adj_r2", "p"}
        The rule of the search. With "p", the threshold is 0.15. A menu.
    direction : {"backward", "forward", "both"}
        The direction of the search. A menu.
    repeats : int
        The number of bootstrap samples. A slider.
    seed : int
        Decides the rows and the random numbers. Resample adds 1 to it.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.stability`.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.explore.stability(repeats=50).result.table.index[0]
    'RD'
    """
    return StabilityExplorer(Source(formula, data), by, direction, repeats, seed)


class StabilityExplorer(ExperimentExplorer[Stability]):
    question = "Would slightly different data choose the same model?"
    setup = (
        "Add a column of noise, draw the rows with replacement, and repeat the stepwise search. "
        "A useful term should be chosen clearly more often than the noise."
    )
    picture_height = HEIGHT
    details_lines = 1

    def __init__(self, source: Source, by: str, direction: str, repeats: int, seed: int) -> None:
        self._source = source
        controls = {
            "by": menu("Rule", _RULES, by),
            "direction": menu("Direction", DIRECTIONS, direction),
            "repeats": slider("Bootstrap samples", _REPEATS, repeats),
        }
        super().__init__(simulate.stability, controls, seed)

    def _compute(self) -> Stability:
        start = time.process_time()
        result = bootstrap(self._source.design, **self._options())
        seconds_a_sample = (time.process_time() - start) / len(result.chosen)
        self.controls["repeats"].continuous_update = seconds_a_sample < _SLOW_SECONDS_A_SAMPLE
        return result

    def _describe(self, result: Stability) -> tuple[str, list[Tile]]:
        n_samples = len(result.chosen)
        highest = digits.percent(result.highest_share)
        above_noise = f"{len(result.above_noise)} of {len(result.names) - 1}"
        return result.finding, [
            Tile("Different models", f"{len(result.counts):,}", f"in {n_samples:,} samples"),
            Tile("Highest model share", highest, "of the samples", "model"),
            Tile("Noise is chosen in", digits.percent(result.noise_share), "of the samples", "bad"),
            Tile("Terms above noise", above_noise, "by over 2 SE", "model"),
        ]

    def _picture(self, result: Stability) -> Picture:
        return picture(result, HEIGHT)

    def _details(self, result: Stability) -> str:
        return markup.text(result.most_common)

    def _notes(self, result: Stability) -> tuple[str, ...]:
        return result.notes

    def _code(self) -> str:
        given = literal(self._source.formula), self._source.data_code
        return call("ts.simulate.stability", *given, **self._options())
