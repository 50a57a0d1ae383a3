"""Cross-validate every penalty at once, standardizing inside each fold."""

import math

import numpy as np

from teachsel.progress import counted
from teachsel.shrinkage.moments import Moments
from teachsel.shrinkage.problem import Problem
from teachsel.validation.folds import Folds, pooled
from teachsel.validation.refit import Fold

# Folds are solved together, in stacks of about this many numbers.
STACK_CELLS = 300_000
# A fold's rows are read in blocks of about this many, which stay in the processor's cache.
BLOCK_ROWS = 500
# If a fold holds all but this share of a column's variance, subtracting it loses too many digits.
SAFE_SHARE = 1e-2


def cross_validated(
    problem: Problem, folds: Folds, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The held-out MSPE of each penalty, and its standard error."""
    members = folds.members
    if len(members) == 1:
        return _holdout(problem, members[0], penalties)

    n_columns = len(problem.units)
    stack_size = max(1, STACK_CELLS // (n_columns * (n_columns + len(penalties))))
    stacks = [members[first : first + stack_size] for first in range(0, len(members), stack_size)]
    fold_mspe = []
    for stack in counted(stacks, "groups of folds"):
        training, test = _moments(problem, stack)
        slopes = training.slopes(problem.method.solver, penalties)
        fold_mspe.append(test.mspe(slopes, training))
    return pooled(np.concatenate(fold_mspe), folds.sizes)


def _holdout(
    problem: Problem, rows: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A holdout has one fold, so its rows must show the spread."""
    training_rows, test_rows = _split(problem, rows)
    training = Moments.of(training_rows[None])
    slopes = training.slopes(problem.method.solver, penalties)[0]
    centred = test_rows - training.means
    errors = centred[:, -1:] - centred[:, :-1] @ slopes.T
    return pooled(errors**2, np.ones(len(errors)))


def _moments(problem: Problem, folds: list[np.ndarray]) -> tuple[Moments, Moments]:
    """The moments of each fold's training rows, and of its held-out rows."""
    test = _held_out_moments(problem, folds)
    training = problem.moments.without(test)
    is_unsafe = (training.variances < SAFE_SHARE * problem.moments.variances).any(axis=1)
    for fold in np.flatnonzero(is_unsafe | problem.design.learns_from_rows).tolist():
        training_rows, test_rows = _split(problem, folds[fold])
        training.replace(fold, training_rows)
        test.replace(fold, test_rows)
    return training, test


def _held_out_moments(problem: Problem, folds: list[np.ndarray]) -> Moments:
    """Add up all the folds' cross-products, in one pass down the table."""
    centre = problem.moments.means[0]
    sizes = np.array([len(rows) for rows in folds])
    sums = np.zeros((len(folds), len(centre)))
    products = np.zeros((len(folds), len(centre), len(centre)))
    n_blocks = math.ceil(sizes.mean() / BLOCK_ROWS)
    blocks_by_fold = [np.array_split(rows, n_blocks) for rows in folds]
    for blocks in zip(*blocks_by_fold, strict=True):
        for fold, block in enumerate(blocks):
            centred = problem.rows(block) - centre
            sums[fold] += centred.sum(axis=0)
            products[fold] += centred.T @ centred
    offsets = sums / sizes[:, None]
    covariances = products / sizes[:, None, None] - offsets[:, :, None] * offsets[:, None, :]
    return Moments(sizes, centre + offsets, covariances)


def _split(problem: Problem, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The training rows and the held-out rows of [X y]."""
    fold = Fold(problem.design, rows)
    if not problem.design.learns_from_rows:
        return problem.rows(fold.train), problem.rows(rows)
    # A spline's knots, for example, must come from the training rows alone.
    training = problem.rescaled(fold.engine.x, fold.engine.y)
    return training, problem.rescaled(fold.x_held_out, problem.design.engine.y[rows])
