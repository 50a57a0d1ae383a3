"""Several models cross-validated on the same folds, and the choice among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.least_squares.engine import Fit, LeastSquares
from teachsel.linear.model import Model, require_comparable
from teachsel.linear.result import Plottable
from teachsel.options import check_choice
from teachsel.progress import counted
from teachsel.selection.exact.search import greedy_path, search
from teachsel.selection.limits import size_limits
from teachsel.threads import one_thread
from teachsel.validation.cross_validation import CrossValidation, Round, validate
from teachsel.validation.folds import Folds, make_folds


def compare_cv(
    formulas: Sequence[str], data: pd.DataFrame, folds: Any = 10, seed: int = 0, repeats: int = 1
) -> "ErrorCurve":
    """Cross-validate several formulas on the same rows and the same folds.

    >>> import teachsel as ts
    >>> curve = ts.compare_cv(["y ~ x4", "y ~ x1 + x2", "y ~ ."], ts.load("cement"), folds="loo")
    >>> curve.minimum.formula
    'y ~ x1 + x2'
    """
    if not isinstance(formulas, list | tuple) or not formulas:
        raise InputError('Give a list of formulas, such as ["y ~ a", "y ~ a + b"].')
    designs = [Design(formula, data) for formula in formulas]
    kept = np.all([design.kept for design in designs], axis=0)
    notes = tuple(dict.fromkeys(note for design in designs for note in design.notes))
    if not kept.any():
        raise InputError(f"No row is complete for all these formulas. {' '.join(notes)}")
    if not kept.all():
        designs = [Design(design.formula.text(), data[kept]) for design in designs]
    models = tuple(Model(design, design.engine.full) for design in designs)
    require_comparable(*models)
    partitions = make_folds(data, kept, folds, seed, repeats)
    index = pd.Index([model.formula for model in models], name="model")
    return ErrorCurve(index, models, tuple(validate(model, partitions) for model in models), notes)


def cv_by_size(
    formula: str,
    data: pd.DataFrame,
    folds: Any = 10,
    seed: int = 0,
    repeats: int = 1,
    method: str = "best",
    keep: str | Sequence[str] = (),
    max_terms: int | None = None,
) -> "ErrorCurve":
    """The held-out error of each model size, with the search rerun inside every fold.

    `method` is "best" (subsets), "forward" or "backward".

    >>> import teachsel as ts
    >>> ts.cv_by_size("WP ~ .", ts.load("baseball")).one_se.terms
    ('RD', 'Playoffs')
    """
    check_choice("method", method, ("best", "forward", "backward"))
    design = Design(formula, data)
    engine, (kept, most) = design.engine, size_limits(design, keep, max_terms)

    def winners(on: LeastSquares) -> dict[int, Fit]:
        if method == "backward" and on.full.sse == 0:
            raise InputError("A backward search can't start: the full model fits the rows exactly.")
        if method == "best":
            fits = search(on, kept, most).ranked()
        else:
            fits = greedy_path(on, method, kept, most)
        allowed = (fit for fit in fits if len(fit.terms) <= most and not fit.has_redundant_term())
        return {len(fit.terms): fit for fit in allowed}

    def one_pass(folds: Folds) -> dict[int, Round]:
        errors = {size: np.full(engine.n, np.nan) for size in final}
        train_sse = {size: np.zeros(len(folds.sizes)) for size in final}
        for fold, rows in enumerate(counted(folds.members, "folds")):
            found = winners(engine.on_rows(folds.codes != fold))
            x, labels = engine.x[rows], design.rows[rows]
            errors = {size: errors[size] for size in errors if size in found}
            for size in errors:
                errors[size][rows] = engine.y[rows] - design.predict(found[size], x, labels)
                train_sse[size][fold] = found[size].sse
        return {size: Round(folds, errors[size], train_sse[size]) for size in errors}

    partitions = make_folds(data, design.kept, folds, seed, repeats)
    with one_thread():
        final = winners(engine)
        passes = [one_pass(each) for each in partitions]
    sizes = sorted(set(final).intersection(*passes))
    if not sizes:
        raise InputError("The folds leave too few training rows. Use more folds or more rows.")
    runs = tuple(CrossValidation(design, None, tuple(p[size] for p in passes)) for size in sizes)
    models = tuple(Model(design, final[size]) for size in sizes)
    return ErrorCurve(pd.Index(sizes, name="size"), models, runs, design.notes)


@dataclass(frozen=True, eq=False, repr=False)
class ErrorCurve(Plottable):
    """A `table` of held-out errors, with the `minimum` and the `one_se` choice as models."""

    _picture = "error_curve"

    index: pd.Index
    models: tuple[Model, ...]  # fitted to all rows
    runs: tuple[CrossValidation, ...]
    notes: tuple[str, ...]

    @property
    def table(self) -> pd.DataFrame:
        columns: dict[str, list[Any]] = {"terms": [model.terms for model in self.models]}
        for name in ("mspe", "se", "train_mse"):
            columns[name] = [getattr(run, name) for run in self.runs]
        return pd.DataFrame(columns, self.index)

    @property
    def minimum(self) -> Model:
        return self.models[int(np.argmin([run.mspe for run in self.runs]))]

    @property
    def one_se(self) -> Model:
        """The model with the fewest coefficients within one standard error of the minimum."""
        best = min(self.runs, key=lambda run: run.mspe)
        limit = best.mspe + np.nan_to_num(best.se)
        near = [i for i, run in enumerate(self.runs) if run.mspe <= limit]
        return self.models[min(near, key=lambda i: (self.models[i].p, self.runs[i].mspe))]

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        title = f"{self.runs[0].rounds[0].folds.scheme} validation, on the same folds"
        table = self.table if self.index.name == "size" else self.table.drop(columns="terms")
        picks = [f"Minimum: {self.minimum.formula}", f"One-SE choice: {self.one_se.formula}"]
        return title, table, [*picks, *self.notes]
