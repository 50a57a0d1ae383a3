"""Bootstrap a selection on real data, with a column of noise as the yardstick."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.load import load
from teachsel.design.design import Design
from teachsel.least_squares.engine import LeastSquares, Terms
from teachsel.selection.stepwise import search_steps
from teachsel.selection.walk import final
from teachsel.simulate.experiment import Experiment, repeat


def stability(
    formula: str = "WP ~ .",
    data: pd.DataFrame | None = None,
    by: str = "aic",
    direction: str = "backward",
    seed: int = 0,
    repeats: int = 200,
) -> "Stability":
    """Rerun a stepwise search on bootstrap samples of the data (by default, baseball).

    `table` gives the share of samples that chose each term, and `models` each set of real terms.
    The noise column is drawn anew each time and resampled with the rows, as a real one would be.

    >>> import teachsel as ts
    >>> float(ts.simulate.stability(repeats=20).table.loc["RD", "share"])
    1.0
    """
    design = Design(formula, load("baseball") if data is None else data)
    real, rule = design.engine, search_steps(design, direction, by).rule
    noise = "(noise)"
    while noise in real.names:
        noise = f"({noise})"
    names, groups = [*real.names, noise], [*real.groups, [len(real.term_of_column)]]
    rule = replace(rule, max_terms=len(names))

    def trial(generator: np.random.RandomState) -> Terms:
        x = np.column_stack([real.x, generator.normal(size=real.n)])
        rows = generator.randint(real.n, size=real.n)
        engine = LeastSquares(x[rows], real.y[rows], groups, [*real.margins, frozenset()], names)
        return final(engine.full if direction == "backward" else engine.fit(()), rule).terms

    ties = [
        f"Since {design.equation(dependency)}, the order of their names decides between them."
        for dependency in real.full.dependencies[:2]
        if dependency.weights
    ]
    return Stability(tuple(names), tuple(repeat(trial, repeats, seed)), (*design.notes, *ties))


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Experiment):
    _picture = "experiments.stability"

    names: tuple[str, ...]  # the last is the noise column
    chosen: tuple[Terms, ...]
    notes: tuple[str, ...]

    @property
    def noise_share(self) -> float:
        return float(self.table.loc[self.names[-1], "share"])

    @property
    def table(self) -> pd.DataFrame:
        terms = np.array([term for model in self.chosen for term in model], dtype=int)
        shares = np.bincount(terms, minlength=len(self.names)) / len(self.chosen)
        table = pd.DataFrame({"share": shares}, pd.Index(self.names, name="term"))
        return table.sort_values("share", ascending=False, kind="stable")

    @property
    def models(self) -> pd.DataFrame:
        real = self.names[:-1]
        wins = Counter(tuple(real[t] for t in model if t < len(real)) for model in self.chosen)
        rows = [(terms, count / len(self.chosen)) for terms, count in wins.most_common()]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="rank"), ["terms", "share"])

    @property
    def finding(self) -> str:
        models = self.models
        return (
            f"{len(self.chosen):,} resamples of the same rows choose "
            f"{digits.count(len(models), 'different model')}. The favourite wins "
            f"{models['share'].max():.0%} of the time, and pure noise gets into "
            f"{self.noise_share:.0%}."
        )

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        return self.finding, self.table, list(self.notes)
