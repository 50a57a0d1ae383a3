"""What a reader of ridge or lasso results should know."""

import numpy as np

from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.errors import listed
from teachsel.shrinkage.penalties import LASSO
from teachsel.shrinkage.problem import Problem
from teachsel.validation.folds import Folds
from teachsel.validation.held_out import held_out_errors
from teachsel.validation.refit import Fold


def notes_on_slopes(problem: Problem) -> list[str]:
    design = problem.design
    engine = design.engine
    notes = []
    if (engine.widths > 1).any() or any(engine.margins):
        notes.append(
            "The penalty acts on each column separately. The levels of a category do not leave "
            "together, and an interaction can stay without its main effects."
        )
    has_spare_rows = engine.n > len(design.column_names)
    if problem.method is not LASSO or not has_spare_rows:
        return notes
    equations = [design.equation(each) for each in engine.full.dependencies if each.weights]
    if equations:
        notes.append(
            f"In every row {listed(equations, most=4)}, so other slopes for these columns may "
            "give the same predictions."
        )
    return notes


def notes_on_folds(design: Design, folds: Folds) -> list[str]:
    """Name a held-out row that only the penalty can predict, such as one with a rare level."""
    full = design.engine.full
    if design.engine.n - folds.sizes.max() < full.n_coefficients:
        return []  # With so few rows, that is true of every row.
    _, train_sse = held_out_errors(full, folds)
    for number in np.flatnonzero(np.isnan(train_sse)):
        fold = Fold(design, folds.members[number])
        found = fold.unpredictable(fold.engine.full)
        if found:
            row, terms = found
            return [
                f"Row {row_name(row)} has a value of {listed(terms)} that no training row of its "
                "fold has. It is predicted without any data on that value, so the errors may be "
                "too high. Merge rare levels, or use other folds."
            ]
    return []
