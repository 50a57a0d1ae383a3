"""Repeat a stepwise search on bootstrap samples of real data, with a noise column to compare."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.load import load
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Terms
from teachsel.progress import counted
from teachsel.selection.rule import Rule
from teachsel.selection.step_options import set_up
from teachsel.selection.stepwise import final
from teachsel.shrinkage.ranking import STANDARD_ERRORS
from teachsel.simulate import draws, sweep
from teachsel.simulate.experiment import Experiment, batches, in_batches
from teachsel.simulate.stacked_stepwise import StackedSearch


def stability(
    formula: str = "WP ~ .",
    data: pd.DataFrame | None = None,
    by: str = "aic",
    direction: str = "backward",
    seed: int = 0,
    repeats: int = 200,
) -> "Stability":
    """Repeat a stepwise search on bootstrap samples, and count how often each term is chosen.

    A bootstrap sample draws n rows with replacement. Before each draw, a new column of random
    numbers is added to the table. It shows how often a useless term is chosen.

    Parameters
    ----------
    formula : str
        The response and the candidate terms.
    data : pandas.DataFrame, optional
        The table. By default it is ``ts.load("baseball")``.
    by : {"aic", "aicc", "bic", "cp", "adj_r2", "p"}
        The rule of the search, as in `ts.stepwise`. With "p", the threshold is 0.15.
    direction : {"backward", "forward", "both"}
        The direction of the search, as in `ts.stepwise`.
    seed : int
        Decides the rows and the random numbers.
    repeats : int
        The number of bootstrap samples, from 2 to 100,000.

    Returns
    -------
    Stability
        Its `table` gives the share of the samples that choose each term. Its `above_noise` names
        the terms whose share is more than 2 standard errors above the noise column's.

    Examples
    --------
    >>> import teachsel as ts
    >>> float(ts.simulate.stability(repeats=20).table.loc["RD", "share"])
    1.0
    """
    design = Design(formula, load("baseball") if data is None else data)
    return bootstrap(design, by, direction, seed, repeats)


def bootstrap(design: Design, by: str, direction: str, seed: int, repeats: int) -> "Stability":
    """`stability`, for a design that is already built."""
    engine = _with_noise_term(design.engine)
    _, rule = set_up(design, direction, by)  # It refuses a search that can't start on all rows.
    rule = replace(rule, max_terms=len(engine.terms))
    too_large = design.engine.full.n_coefficients + 1 > engine.criteria.most_coefficients(by)
    if direction == "backward" and too_large:
        raise InputError(
            f"{engine.n:,} rows are too few to judge the model with every term and the noise "
            'column. Offer fewer terms, or use direction="forward".'
        )
    table = np.ascontiguousarray(np.column_stack([engine.x, engine.y]))
    centred = table - engine.means
    search = StackedSearch(engine, rule, design.engine.full)

    def resample(table: np.ndarray, samples: range) -> np.ndarray:
        """Samples x rows x columns. A row that is drawn twice has the same noise both times."""
        rows = draws.bootstrap_rows(seed, samples, engine.n)
        noise = draws.normal_column(seed, samples, engine.n)
        resampled = table.take(rows, axis=0)
        resampled[:, :, -2] = np.take_along_axis(noise, rows, axis=1)  # just before y
        return resampled

    def run(samples: range) -> np.ndarray:
        """The terms chosen from each sample in which the search can start: samples x terms."""
        # The correlations take far less room than the rows, so many more are searched at once.
        parts = (resample(centred, part) for part in batches(samples, table.size))
        correlations = np.concatenate([sweep.correlations_of(part) for part in parts])
        chosen, done = search.run(correlations)
        for unclear in counted(np.flatnonzero(~done), "samples"):
            (sample,) = resample(table, samples[unclear : unclear + 1])
            terms = _search_one(sample, engine, rule)
            if terms is not None:
                chosen[unclear] = engine.mask(terms)
                done[unclear] = True
        return chosen[done]

    chosen = np.concatenate(in_batches(run, repeats, sample_size=table.shape[1] ** 2))
    if len(chosen) < repeats / 2:
        raise InputError(
            "A bootstrap sample has only about two thirds of the different rows. In most of these "
            "samples the model with every term fits them exactly, so this search cannot start. "
            'Offer fewer terms, or use direction="forward" with by="bic".'
        )
    notes = [*design.notes, *_ties(design)]
    if len(chosen) < repeats:
        notes.append(
            f"The search cannot start in {repeats - len(chosen):,} of the {repeats:,} samples, "
            "because the model with every term fits them exactly. Those samples are left out."
        )
    return Stability(tuple(engine.names), chosen, tuple(notes))


def _with_noise_term(engine: LeastSquares) -> LeastSquares:
    """The same problem with one more term. Its column is zeros until a sample is drawn."""
    name = "(noise)"
    while name in engine.names:
        name = f"({name})"
    return LeastSquares(
        np.column_stack([engine.x, np.zeros(engine.n)]),
        engine.y,
        groups=[*engine.groups, [engine.x.shape[1]]],
        margins=[*engine.margins, frozenset()],
        names=[*engine.names, name],
    )


def _search_one(sample: np.ndarray, engine: LeastSquares, rule: Rule) -> Terms | None:
    """The ordinary search, on one sample's rows of [X y]. None if it can't start."""
    own = LeastSquares(sample[:, :-1], sample[:, -1], engine.groups, engine.margins, engine.names)
    needs_full_model = rule.direction == "backward" or rule.by == "cp"
    if needs_full_model and own.full.sse == 0:
        return None
    start = own.full if rule.direction == "backward" else own.fit(())
    return final(start, rule).terms


def _ties(design: Design) -> list[str]:
    dependencies = [found for found in design.engine.full.dependencies if found.weights]
    if not dependencies:
        return []
    equations = " and ".join(design.equation(found) for found in dependencies[:2])
    return [
        f"Because {equations}, some models fit equally well. The alphabetical order of the terms "
        "decides between them."
    ]


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Experiment):
    """The result of `ts.simulate.stability`.

    Attributes
    ----------
    names : tuple of str
        The candidate terms. The last is the noise column.
    chosen : numpy.ndarray
        Whether each sample chooses each term: samples x terms.
    """

    _picture = "experiments.stability"

    names: tuple[str, ...]
    chosen: np.ndarray
    _notes: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        """Which rows, columns or samples were left out, and why."""
        return self._notes

    @property
    def noise_share(self) -> float:
        """The share of the samples that choose the noise column."""
        return float(self.chosen[:, -1].mean())

    @property
    def above_noise(self) -> tuple[str, ...]:
        """The terms whose share is above the noise column's by more than 2 standard errors."""
        differences = self.chosen.astype(int) - self.chosen[:, -1:]
        se = differences.std(axis=0) / np.sqrt(len(differences))
        return tuple(compress(self.names, differences.mean(axis=0) > STANDARD_ERRORS * se))

    @property
    def table(self) -> pd.DataFrame:
        """The `share` of the samples that choose each term, highest first."""
        terms = pd.Index(self.names, name="term")
        table = pd.DataFrame({"share": self.chosen.mean(axis=0)}, terms)
        return table.sort_values("share", ascending=False, kind="stable")

    @cached_property
    def counts(self) -> tuple[tuple[tuple[str, ...], int], ...]:
        """Each chosen model's terms, and how many samples choose it, highest first."""
        real_names = self.names[:-1]
        models = (tuple(compress(real_names, row)) for row in self.chosen.tolist())
        return tuple(Counter(models).most_common())

    @property
    def highest_share(self) -> float:
        """The share of the samples that choose the most common model."""
        _, count = self.counts[0]
        return count / len(self.chosen)

    @property
    def models(self) -> pd.DataFrame:
        """Each chosen model's `terms` and `share`, highest first. The noise column is ignored."""
        rows = [(terms, count / len(self.chosen)) for terms, count in self.counts]
        ranks = pd.RangeIndex(1, len(rows) + 1, name="rank")
        return pd.DataFrame(rows, ranks, ["terms", "share"])

    @property
    def most_common(self) -> str:
        """A sentence that names the model that is chosen most often."""
        terms, highest = self.counts[0]
        if highest == 1:
            return "No model is chosen twice."
        model = " + ".join(terms) or "the intercept alone"
        n_tied = sum(count == highest for _, count in self.counts)
        if n_tied > 1:
            return f"One of the {n_tied} most common models is {model}."
        return f"The most common model is {model}."

    @property
    def finding(self) -> str:
        samples = f"{len(self.chosen):,} bootstrap samples"
        if len(self.counts) == 1:
            models = f"Apart from the noise column, all {samples} choose the same model."
        else:
            models = (
                f"{samples} choose {len(self.counts):,} different models. The highest share of any "
                f"one model is {digits.percent(self.highest_share)}."
            )
        return f"{models} The noise column has a share of {digits.percent(self.noise_share)}."

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        return self.finding, self.table, [self.most_common, *self.notes]
