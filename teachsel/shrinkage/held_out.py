"""Cross-validate every penalty at once, standardising inside each fold."""

import numpy as np

from teachsel.progress import counted
from teachsel.shrinkage.moments import Moments
from teachsel.shrinkage.problem import Problem
from teachsel.validation.folds import Folds
from teachsel.validation.refit import Fold

# Folds are solved together, in stacks of about this many numbers.
STACK_CELLS = 300_000
# If a fold holds all but this share of a column's variance, subtracting it loses too many digits.
SAFE_SHARE = 1e-2


def cross_validated(
    problem: Problem, folds: Folds, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The held-out MSPE of each penalty, and its standard error."""
    if len(folds.members) == 1:
        # A holdout has one fold, so its rows must show the spread.
        training, held_out = _split(problem, folds.members[0])
        slopes = training.slopes(problem.method.solver, penalties)[0]
        centred = held_out - training.means
        errors = centred[:, -1:] - centred[:, :-1] @ slopes.T
        return pooled(errors**2, np.ones(len(errors)))

    n_columns = len(problem.units)
    stack_size = max(1, STACK_CELLS // (n_columns * (n_columns + len(penalties))))
    waiting = []
    fold_mspe = []
    for number, rows in enumerate(counted(folds.members, "folds"), start=1):
        waiting.append(_moments(problem, rows))
        if len(waiting) == stack_size or number == len(folds.members):
            trainings, tests = zip(*waiting, strict=True)
            training = Moments.joined(trainings)
            slopes = training.slopes(problem.method.solver, penalties)
            fold_mspe.append(Moments.joined(tests).mspe(slopes, training))
            waiting = []
    return pooled(np.concatenate(fold_mspe), folds.sizes)


def pooled(means: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mspe = np.average(means, axis=0, weights=sizes)
    spread = np.average((means - mspe) ** 2, axis=0, weights=sizes)
    return mspe, np.sqrt(spread / (len(means) - 1)) if len(means) > 1 else mspe * np.nan


def _moments(problem: Problem, rows: np.ndarray) -> tuple[Moments, Moments]:
    """The moments of the training rows and of the held-out `rows`."""
    if not problem.design.learns_from_rows:
        test = Moments.of(problem.rows[None, rows])
        training = problem.moments.without(test)
        if (training.variances >= SAFE_SHARE * problem.moments.variances).all():
            return training, test
    training, held_out = _split(problem, rows)
    return training, Moments.of(held_out[None])


def _split(problem: Problem, rows: np.ndarray) -> tuple[Moments, np.ndarray]:
    """The training moments, computed from the training rows themselves, and the held-out rows."""
    if not problem.design.learns_from_rows:
        return Moments.of(np.delete(problem.rows, rows, axis=0)[None]), problem.rows[rows]
    # A spline's knots, for example, must come from the training rows alone.
    fold = Fold(problem.design, rows)
    training = problem.rescaled(fold.engine.x, fold.engine.y)
    held_out = problem.rescaled(fold.x_held_out, problem.design.engine.y[rows])
    return Moments.of(training[None]), held_out
