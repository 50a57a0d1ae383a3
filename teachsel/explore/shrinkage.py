"""Drag the penalty of the lasso or ridge, and watch the slopes shrink."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.design import Design
from teachsel.errors import InputError, listed
from teachsel.explore import shrinkage_words as words
from teachsel.explore.controls import menu, offer, picker, row, show_if
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call, literal
from teachsel.options import check_choice
from teachsel.plots import contours
from teachsel.plots import shrinkage as shrinkage_plots
from teachsel.plots.picture import Picture
from teachsel.plots.scales import tick_text
from teachsel.shrinkage.model import ShrunkenModel
from teachsel.shrinkage.path import RULES, ShrinkagePath, check_penalty, fit_path
from teachsel.shrinkage.penalties import METHODS
from teachsel.validation.folds import make_folds

_METHOD_LABELS = {"lasso": "Lasso", "ridge": "Ridge"}
_VIEWS = {"paths": "All slopes", "contours": "Two slopes"}
_RULE_LABELS = {"minimum": "Minimum", "one_se": "One SE"}
# The slider stops at these numbers times each power of ten: about equal steps on a log scale.
_ROUND_NUMBERS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_FOLDS = 10
_EXACTLY_CORRELATED = 1e-8  # two columns whose correlation is this close to 1 or −1


def shrinkage(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    method: str = "lasso",
    penalty: float | str = "minimum",
    view: str = "paths",
    pair: Sequence[str] | None = None,
    seed: int = 0,
) -> Explorer[ShrunkenModel]:
    """Drag the penalty, and see the slopes shrink beside the cross-validated error.

    Parameters
    ----------
    formula : str, optional
        The response and the terms. The default is "log(salary) ~ ." on the salaries data.
    data : pandas.DataFrame, optional
        The table.
    method : {"lasso", "ridge"}, default "lasso"
        The method at the start.
    penalty : float or {"minimum", "one_se"}, default "minimum"
        The penalty at the start: a number above 0, or the choice of cross-validation.
    view : {"paths", "contours"}, default "paths"
        "paths" shows every slope and the error. "contours" fits a model with only two predictors,
        and shows the contours of SSE meeting the lasso's diamond or ridge's circle.
    pair : list of two str, optional
        The two predictors of "contours". Each must be one column. The default is the best
        single predictor, and the one that adds most to it.
    seed : int, default 0
        Chooses the ten folds. Resample takes the next seed.

    Returns
    -------
    Explorer
        Its `result` is the shrunken model, as from `ts.lasso(...).at(penalty)`. Its controls are
        `method`, `view`, `first` and `second` (the pair), and `penalty`. The penalty's slider stops
        at 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6 and 8 times each power of ten, and at the two choices.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.explore.shrinkage("y ~ .", ts.load("cement")).set(penalty=2).result.terms
    ('x1', 'x2', 'x4')
    """
    source = Source(formula, data, "log(salary) ~ .", "salaries")
    return ShrinkageExplorer(source, method, penalty, view, pair, seed)


@dataclass(frozen=True)
class Paths:
    """The fitted paths. They stay the same while only the penalty moves."""

    settings: tuple[str, tuple[str, ...], int]  # the method, the pair if any, and the seed
    default: ShrinkagePath
    stops: list[float]  # the slider's other penalties

    @cached_property
    def at_stops(self) -> ShrinkagePath:
        """The same folds, at the stops."""
        problem = self.default.problem
        return fit_path(problem.method, problem.design, [self.default.folds], self.stops)


class ShrinkageExplorer(Explorer[ShrunkenModel]):
    question = "What does a penalty do to the slopes, and to the error?"
    picture_height = shrinkage_plots.HEIGHT

    def __init__(
        self,
        source: Source,
        method: str,
        penalty: float | str,
        view: str,
        pair: Sequence[str] | None,
        seed: int,
    ) -> None:
        self.seed = seed
        self._source = source
        self._own_stops = _own_stops(penalty)
        engine = source.design.engine
        self._n_folds = min(_FOLDS, engine.n)
        self._method = menu("Method", _METHOD_LABELS, method)
        self._paths = self._fit_paths(pair=())

        self._single_columns = _single_columns(self._paths.default)
        has_pair = len(self._single_columns) > 1
        check_choice("view", view, _VIEWS)
        if not has_pair and (view == "contours" or pair is not None):
            raise InputError(
                "The contours need two predictors that are each one column of numbers."
            )
        self._view = menu("Picture", _VIEWS if has_pair else {"paths": _VIEWS["paths"]}, view)
        self._penalty = picker("Penalty", self._penalty_options(), penalty)
        buttons = [
            self._button(label, partial(self.set, penalty=rule))
            for rule, label in _RULE_LABELS.items()
        ]
        panel = [self._method, self._penalty, row(*buttons), self._resample_button(), self._view]

        self._pair = {}
        if has_pair:
            first, second = self._first_pair() if pair is None else self._checked_pair(pair)
            choices = {name: name for name in self._single_columns}
            self._pair["first"] = picker("First predictor", choices, first)
            self._pair["second"] = picker("Second predictor", choices, second)
        controls = {"method": self._method, "view": self._view, **self._pair}
        super().__init__({**controls, "penalty": self._penalty}, [*panel, *self._pair.values()])

    def _first_pair(self) -> list[str]:
        """The best single predictor, and the one that adds most to it."""
        engine = self._source.design.engine
        pair: list[int] = []
        for _ in range(2):
            others = [term for term in self._single_columns.values() if term not in pair]
            sse, _ = engine.fit(pair).neighbours(np.array(others))
            pair.append(others[sse.argmin()])
        return [engine.names[term] for term in pair]

    def _checked_pair(self, pair: Sequence[str]) -> Sequence[str]:
        if not isinstance(pair, list | tuple) or len(pair) != 2 or pair[0] == pair[1]:
            raise InputError('pair must name two different predictors, such as ["a", "b"].')
        for name in pair:
            check_choice("one-column predictor", name, self._single_columns)
        return pair

    @property
    def _shows_contours(self) -> bool:
        return bool(self._view.value == "contours")

    @property
    def _shown_pair(self) -> tuple[str, ...]:
        if not self._shows_contours:
            return ()
        return tuple(control.value for control in self._pair.values())

    def _pair_formula(self, pair: tuple[str, ...]) -> str:
        return self._source.design.formula.text([self._single_columns[name] for name in pair])

    def _update_controls(self) -> None:
        for control in self._pair.values():
            show_if(control, self._shows_contours)
        if self._pair:
            others = [name for name in self._single_columns if name != self._pair["first"].value]
            offer(self._pair["second"], {name: name for name in others})
        if self._paths.settings != (self._method.value, self._shown_pair, self.seed):
            self._paths = self._fit_paths(self._shown_pair)
            options = self._penalty_options()
            if self._penalty.value not in options:
                self._penalty.value = "minimum"
            offer(self._penalty, options)

    def _fit_paths(self, pair: tuple[str, ...]) -> Paths:
        design = self._source.design
        all_rows = np.full(design.engine.n, True)
        partitions = make_folds(design.data, all_rows, self._n_folds, self.seed, repeats=1)
        if pair:
            design = Design(self._pair_formula(pair), design.data)
        method = METHODS[self._method.value]
        default = fit_path(method, design, partitions)
        stops = [*_round_penalties(default.penalties), *self._own_stops]
        return Paths((method.name, pair, self.seed), default, stops)

    def _penalty_options(self) -> dict[float | str, str]:
        """The round penalties and the two choices of cross-validation, smallest first."""
        stops = self._paths.stops
        sizes: dict[float | str, float] = {
            rule: self._paths.default.best(rule).penalty for rule in RULES
        }
        sizes |= {stop: stop for stop in stops}
        labels = _RULE_LABELS | {stop: tick_text(stop) for stop in stops}
        return {option: labels[option] for option in sorted(sizes, key=sizes.__getitem__)}

    def _compute(self) -> ShrunkenModel:
        if self._shows_contours:
            correlation = self._paths.default.problem.correlations[0, 1]
            if 1 - abs(correlation) < _EXACTLY_CORRELATED:
                names = listed(self._paths.default.problem.design.column_names)
                raise InputError(
                    f"{names} are perfectly correlated, so least squares has no single answer. "
                    "Choose two other predictors."
                )
        path, position = self._place()
        return path.model(position)

    def _place(self) -> tuple[ShrinkagePath, int]:
        """The path that has the slider's penalty, and the penalty's position in it."""
        chosen = self._penalty.value
        if chosen in RULES:
            return self._paths.default, self._paths.default.position(chosen)
        return self._paths.at_stops, self._paths.at_stops.penalties.tolist().index(chosen)

    def _describe(self, model: ShrunkenModel) -> tuple[str, list[Tile]]:
        path, position = self._place()
        mspe = path.mspe[position]
        lowest = self._paths.default.position("minimum")
        lowest_mspe = self._paths.default.mspe[lowest]
        n_slopes = f"{np.count_nonzero(model.slopes)} of {len(model.slopes)}"
        tiles = [
            Tile("Penalty", digits.number(model.penalty, 3), model.problem.method.name, "model"),
            Tile("Slopes not 0", n_slopes, words.penalised_sum(model), "model"),
            Tile("Training MSE", digits.number(model.sse / model.n), "on all the rows", "model"),
            Tile(
                "Cross-validated MSPE",
                digits.number(mspe),
                f"minimum {digits.number(lowest_mspe)}",
                "held-out",
            ),
        ]
        if self._shows_contours:
            return words.about_contours(model), tiles
        about_error = words.about_error(self._paths.default, model, mspe)
        return f"{words.about_slopes(model)} {about_error}", tiles

    def _picture(self, model: ShrunkenModel) -> Picture:
        path = self._paths.default
        if self._shows_contours:
            return contours.picture(path, model, path.at(0))
        return shrinkage_plots.picture(path, model)

    def _code(self) -> str:
        source = self._source
        options = {"seed": self.seed}
        if self._n_folds != _FOLDS:
            options["folds"] = self._n_folds
        function = f"ts.{self._method.value}"
        if self._shows_contours:
            formula = literal(self._pair_formula(self._shown_pair))
            path = call(function, formula, source.rows_code, **options)
        else:
            path = call(function, literal(source.formula), source.data_code, **options)
        chosen = self._penalty.value
        return call(f"{path}.best" if chosen in RULES else f"{path}.at", literal(chosen))

    def _notes(self, model: ShrunkenModel) -> Sequence[str]:
        return self._source.design.notes


def _own_stops(penalty: float | str) -> list[float]:
    """A starting penalty that is a number becomes one more stop of the slider."""
    if isinstance(penalty, str):
        check_choice("rule", penalty, RULES)
        return []
    check_penalty(penalty)
    if penalty == 0:
        raise InputError("The picture has a log scale, so the penalty must be above 0.")
    return [penalty]


def _round_penalties(penalties: np.ndarray) -> list[float]:
    """Round numbers, from the smallest of `penalties` to just past the largest."""
    powers = range(math.floor(np.log10(penalties.min())), math.ceil(np.log10(penalties.max())) + 1)
    # Read from text, 1.2e-3 is exactly the number that a user would type.
    numbers = np.array(
        [float(f"{number}e{power}") for power in powers for number in _ROUND_NUMBERS]
    )
    first, last = np.searchsorted(numbers, [penalties.min(), penalties.max()])
    return numbers[first : last + 1].tolist()


def _single_columns(path: ShrinkagePath) -> dict[str, int]:
    """The position of each term that is one column, is not an interaction and is not constant."""
    engine = path.problem.design.engine
    varies = path.problem.correlations.diagonal() > 0
    terms = path.problem.design.formula.terms
    return {
        engine.names[term]: term
        for term, columns in enumerate(engine.groups)
        if len(columns) == 1 and len(terms[term].factors) == 1 and varies[columns[0]]
    }
