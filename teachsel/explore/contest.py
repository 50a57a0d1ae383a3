"""Which method predicts best, and when?"""

from teachsel import digits, simulate
from teachsel.explore.controls import slider
from teachsel.explore.experiment import ExperimentExplorer
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.shrinkage.ranking import label
from teachsel.simulate.contest import N_PREDICTORS, Contest

_R2 = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_CORRELATIONS = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_SIZES = (20, 25, 30, 40, 50, 70, 100, 150, 200, 300)


def contest(
    effects: int = 2, r2: float = 0.7, correlation: float = 0.3, n: int = 50, seed: int = 0
) -> Explorer[Contest]:
    """Change the true model, and see which of six methods predicts new data best.

    The methods are the full model, best subsets by AIC and by BIC, forward stepwise, the lasso and
    ridge. The sliders keep the same random numbers; only Resample changes them.

    Parameters
    ----------
    effects : int, default 2
        How many of the 10 predictors are real: a few large effects, or many small ones.
    r2 : float, default 0.7
        The strength of the signal: the true model's R².
    correlation : float, default 0.3
        The correlation between every two predictors.
    n : int, default 50
        The rows in each sample.
    seed : int, default 0
        Chooses the random numbers. Resample takes the next seed.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.contest`. Its controls are `effects`, `r2`,
        `correlation` and `n`.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.explore.contest().set(effects=10).result.winner
    'ridge'
    """
    simulate.contest(effects, r2, correlation, n, seed, repeats=2)  # refuses bad settings in words
    controls = {
        "effects": slider("Real predictors", range(1, N_PREDICTORS + 1), effects),
        "r2": slider("Signal: true R²", _R2, r2),
        "correlation": slider("Correlation", _CORRELATIONS, correlation),
        "n": slider("Sample size, n", _SIZES, n),
    }
    return ContestExplorer(simulate.contest, controls, seed)


class ContestExplorer(ExperimentExplorer[Contest]):
    question = "Which method predicts best, and when?"
    setup = (
        "There are 10 predictors. The real ones share the signal: a few large effects, or many "
        "small ones. All methods get the same 100 samples. Forward stepwise uses AIC. The lasso "
        "and ridge choose their penalty by cross-validation."
    )

    def _describe(self, result: Contest) -> tuple[str, list[Tile]]:
        table = result.table
        tiles = []
        for method, mspe, size in zip(table.index, table["mspe"], table["size"], strict=True):
            tone = "good" if method == result.winner else ""
            tiles.append(Tile(label(method), digits.number(mspe), f"{size:.1f} terms", tone))
        return result.finding, tiles
