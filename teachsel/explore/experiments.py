"""A small explorer for each experiment: its controls are the simulation's arguments."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import pandas as pd

from teachsel import digits, simulate
from teachsel.explore import markup
from teachsel.explore.controls import menu, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.explore.stepwise import DIRECTIONS, RULES
from teachsel.least_squares.criteria import LABELS
from teachsel.plots.experiments import stability as stability_picture
from teachsel.plots.scene import HEIGHT, WIDTH, Scene

_WORDS = {
    "noise": (
        "What do useless predictors do to a model?",
        "Fit WP ~ OBP to a sample of real teams. Add columns of random numbers one at a time, and "
        "test each model on all the other teams.",
    ),
    "truth": (
        "When we know the true model, which criterion finds it?",
        "y depends on x1, x2 and x3, and not on x4 to x8. In each sample, every criterion chooses "
        "how many of them to use, in that order.",
    ),
    "collinearity": (
        "What does correlation between predictors harm?",
        "y = x1 + x2 + noise, so both true slopes are 1. Each dot is the fit to one sample.",
    ),
    "freedman": (
        "Can we trust p-values after selection?",
        "y and every predictor are pure noise. Keep those that look good alone and refit with "
        "them, on the same rows or on rows that were set aside.",
    ),
    "leakage": (
        "Can cross-validation be fooled?",
        "y and every predictor are pure noise. Keep those most correlated with y, and judge the "
        "model by 10-fold cross-validation or on fresh data.",
    ),
    "stability": (
        "Would slightly different data choose the same model?",
        "Add a column of noise, draw the rows with replacement, and rerun the stepwise search. A "
        "term should at least beat the noise.",
    ),
}


class ExperimentExplorer(Explorer):
    def __init__(
        self,
        experiment: Callable[..., Any],
        controls: dict[str, Any],
        tiles: Callable[[Any], list[Tile]],
        seed: int,
        source: Source | None = None,
    ) -> None:
        self.question, setup = _WORDS[experiment.__name__]
        self.seed = seed
        self._experiment, self._tiles, self._source = experiment, tiles, source
        self.picture_size = stability_picture.SIZE if source else (WIDTH, HEIGHT)
        about = widgets.HTML(markup.text(setup, "ts-setup"))
        super().__init__(controls, [*controls.values(), self._resample_button(), about])

    def _options(self) -> dict[str, Any]:
        values = {name: control.value for name, control in self.controls.items()}
        return values | {"seed": self.seed}

    def _compute(self) -> Any:
        given = (self._source.formula, self._source.design.data) if self._source else ()
        return self._experiment(*given, **self._options())

    def _describe(self) -> tuple[str, list[Tile]]:
        return self.result.finding, self._tiles(self.result)

    def _scene(self) -> Scene:
        return self.result.scene()

    def _code(self) -> str:
        given = (literal(self._source.formula), self._source.rows_code) if self._source else ()
        return call(f"ts.simulate.{self._experiment.__name__}", *given, **self._options())

    def _notes(self) -> Sequence[str]:
        return (*self._source.design.notes, *self.result.notes) if self._source else ()


def noise(useless: int = 30, n: int = 40, seed: int = 0) -> Explorer:
    """Add useless predictors to a sample of real teams.

    >>> import teachsel as ts
    >>> len(ts.explore.noise(useless=5).result.table)
    6
    """

    def tiles(result: Any) -> list[Tile]:
        return [
            Tile(
                f"{LABELS[name]} keeps",
                f"{kept} useless",
                *(("✗ fooled here", "bad") if kept else ("✓ not fooled here", "good")),
            )
            for name, kept in zip(result.fooled.index, result.kept, strict=True)
        ]

    controls = {
        "useless": slider("Useless predictors", range(38), useless),
        "n": slider("Teams in the sample", (40, 60, 100, 200, 500), n),
    }
    return ExperimentExplorer(simulate.noise, controls, tiles, seed)


def truth(n: int = 100, signal: float = 0.35, seed: int = 0) -> Explorer:
    """Set the sample size and signal of a known model, and see which criteria find it.

    >>> import teachsel as ts
    >>> bool(ts.explore.truth(n=500).result.table.loc["bic", "right"] > 0.9)
    True
    """

    def tiles(result: Any) -> list[Tile]:
        right = result.table["right"]
        return [
            Tile(
                LABELS.get(name, "Leave-one-out"),
                digits.percent(share),
                "right",
                "good" if share == right.max() else "",
            )
            for name, share in right.items()
        ]

    controls = {
        "n": slider("Sample size, n", (20, 30, 50, 100, 200, 500, 1000, 2000), n),
        "signal": slider(
            "Each true slope", (0.05, 0.1, 0.15, 0.2, 0.25, 0.35, 0.5, 0.75, 1), signal
        ),
    }
    return ExperimentExplorer(simulate.truth, controls, tiles, seed)


def collinearity(correlation: float = 0.95, n: int = 50, seed: int = 0) -> Explorer:
    """Turn up the correlation of two predictors.

    >>> import teachsel as ts
    >>> round(ts.explore.collinearity(correlation=0.8).result.vif, 2)
    2.78
    """

    def tiles(result: Any) -> list[Tile]:
        b1, b2, prediction = (f"× {digits.number(ratio, 3)}" for ratio in result.variance_ratios)
        tone = "bad" if result.vif > 5 else "model"
        return [
            Tile("VIF", digits.number(result.vif, 3), "1 / (1 − r²)", tone),
            Tile("Variance of b1", b1, "against r = 0", tone),
            Tile("Variance of b2", b2, "against r = 0", tone),
            Tile("Variance of predictions", prediction, "against r = 0", "good"),
        ]

    controls = {
        "correlation": slider(
            "Correlation, r", (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99), correlation
        ),
        "n": slider("Sample size, n", (20, 50, 100, 200, 500, 1000), n),
    }
    return ExperimentExplorer(simulate.collinearity, controls, tiles, seed)


def freedman(predictors: int = 50, screen: float = 0.1, n: int = 100, seed: int = 0) -> Explorer:
    """Screen pure noise by p-value, and refit.

    >>> import teachsel as ts
    >>> ts.explore.freedman().result.table.index.tolist()
    ['no selection', 'same data', 'split']
    """

    def tiles(result: Any) -> list[Tile]:
        return [
            Tile(
                f"“Findings”: {method}",
                f"{row.significant:.1f} of {row.kept:.1f} kept",
                "in an average sample",
                "bad" if row.coverage < 0.9 else "model",
            )
            for method, row in result.table.iterrows()
        ]

    controls = {
        "predictors": slider("Noise predictors", (5, 10, 20, 50, 100, 200), predictors),
        "screen": slider("Keep if p is below", (0.01, 0.05, 0.1, 0.15, 0.25, 0.5), screen),
        "n": slider("Sample size, n", (40, 100, 200, 500), n),
    }
    return ExperimentExplorer(simulate.freedman, controls, tiles, seed)


def leakage(predictors: int = 200, keep: int = 5, n: int = 50, seed: int = 0) -> Explorer:
    """Select before cross-validating, then inside the folds.

    >>> import teachsel as ts
    >>> bool(ts.explore.leakage().result.table.loc["fresh data", "skill"] < 0)
    True
    """

    def tiles(result: Any) -> list[Tile]:
        return [
            Tile(
                method.capitalize(),
                f"skill {digits.fixed(row.skill, 2, sign=True)}",
                f"MSPE {row.mspe:.2f}",
                tone,
            )
            for (method, row), tone in zip(
                result.table.iterrows(), ("bad", "held-out", "good"), strict=True
            )
        ]

    controls = {
        "predictors": slider("Noise predictors", (10, 20, 50, 100, 200, 500, 1000), predictors),
        "keep": slider("How many to keep", range(1, 11), keep),
        "n": slider("Sample size, n", (30, 50, 100, 200), n),
    }
    return ExperimentExplorer(simulate.leakage, controls, tiles, seed)


def stability(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    by: str = "aic",
    direction: str = "backward",
    repeats: int = 200,
    seed: int = 0,
) -> Explorer:
    """Bootstrap a stepwise search, with a column of noise as the yardstick.

    >>> import teachsel as ts
    >>> ts.explore.stability(repeats=50).result.table.index[0]
    'RD'
    """

    def tiles(result: Any) -> list[Tile]:
        models, above = result.models, (result.table["share"] > result.noise_share).sum()
        return [
            Tile("Different winners", f"{len(models):,}", f"in {len(result.chosen):,} resamples"),
            Tile(
                "The favourite wins", digits.percent(models["share"].max()), "of resamples", "model"
            ),
            Tile("Noise is chosen in", digits.percent(result.noise_share), "of resamples", "bad"),
            Tile("Terms that beat noise", f"{above} of {len(result.names) - 1}", tone="model"),
        ]

    controls = {
        "by": menu("Rule", RULES, by),
        "direction": menu("Direction", DIRECTIONS, direction),
        "repeats": slider("Bootstrap samples", (50, 100, 200, 500, 1000), repeats),
    }
    return ExperimentExplorer(simulate.stability, controls, tiles, seed, Source(formula, data))
