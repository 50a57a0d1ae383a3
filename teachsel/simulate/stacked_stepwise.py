"""A stepwise search on many samples at once, with the sweep operator.

Sweeping a column of the cross-products of [X y] adds it to the model, or drops it again. The
corner of the matrix is always the model's SSE. This search takes only the clear cases. It leaves
a sample with nearly dependent columns, a tie or a cycle to the ordinary search.
"""

import numpy as np

from teachsel.least_squares.criteria import Criteria, log_p_value, nested_f
from teachsel.least_squares.engine import LeastSquares
from teachsel.selection.rule import Rule
from teachsel.simulate import stacked

# Cross-products lose about as many digits as the smallest eigenvalue has leading zeros.
_SMALLEST_EIGENVALUE = 1e-6
# A column that varies by less than this share of its values may vary only by round-off.
_SMALLEST_SPREAD = 1e-6
# Scores closer than this may be a tie, or be in the wrong order from round-off.
_CLOSE = 1e-8
# A search that has not stopped after this many moves for each term is probably in a cycle.
_MOST_MOVES_A_TERM = 3


def search(
    correlations: np.ndarray, engine: LeastSquares, rule: Rule, needed: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Which terms each sample chooses (samples x terms), and which samples were clear cases.

    `correlations` are each sample's, of [X y], and `engine` describes the terms. A backward
    search starts from the `needed` terms, since the others are redundant.
    """
    chosen = np.zeros((len(correlations), len(engine.terms)), dtype=bool)
    clear = np.zeros(len(correlations), dtype=bool)
    # A redundant column is made independent of all the others. It then takes no part.
    redundant = engine.columns([term for term in engine.terms if term not in needed])
    correlations[:, redundant, :] = 0
    correlations[:, :, redundant] = 0
    correlations[:, redundant, redundant] = 1
    active = np.flatnonzero(np.linalg.eigvalsh(correlations)[:, 0] > _SMALLEST_EIGENVALUE)
    swept = correlations[active]
    inverse = np.linalg.inv(swept)
    full_sse = 1 / inverse[:, -1:, -1]
    full_variance = full_sse / (engine.n - 1 - engine.widths[needed].sum())
    if rule.direction == "backward":
        # Sweeping every column gives minus the inverse. Then y is swept back out.
        swept = -inverse
        _sweep(swept, np.full(len(swept), -1))
        chosen[active] = engine.mask(needed)

    for _ in range(_MOST_MOVES_A_TERM * len(engine.terms)):
        criteria = Criteria(engine.n, 1.0, full_variance)
        merit = _merits(swept, chosen[active], engine, rule, criteria)
        best = merit.max(axis=1, keepdims=True)
        n_near_best = (merit > best - _CLOSE).sum(axis=1)
        moves = (best[:, 0] > _CLOSE) & (n_near_best == 1)
        clear[active[best[:, 0] < -_CLOSE]] = True
        if not moves.any():
            break
        active = active[moves]
        swept = swept[moves]
        full_variance = full_variance[moves]
        terms = merit[moves].argmax(axis=1)
        _toggle(swept, terms, engine)
        chosen[active, terms] ^= True
    return chosen, clear


def correlations_of(samples: np.ndarray) -> np.ndarray:
    """From samples x rows x columns. A constant column gets zeros, and so an eigenvalue of 0."""
    with np.errstate(over="ignore", invalid="ignore"):
        products = stacked.cross_products(samples)
    products[~np.isfinite(products)] = 0  # values that are too large to square count as constant
    lengths = np.sqrt(products.diagonal(axis1=1, axis2=2))
    varies = lengths > _SMALLEST_SPREAD * np.abs(samples[:, 0]) * np.sqrt(samples.shape[1])
    lengths = np.where(varies, lengths, np.inf)
    return products / lengths[:, :, None] / lengths[:, None, :]


def _merits(
    swept: np.ndarray, inside: np.ndarray, engine: LeastSquares, rule: Rule, criteria: Criteria
) -> np.ndarray:
    """How good it is to add or drop each term. Above 0 the move passes the rule."""
    sse = swept[:, -1:, -1]
    new_sse = sse - _falls_in_sse(swept, engine)
    n_coefficients = 1 + (inside @ engine.widths)[:, None]
    new_n_coefficients = n_coefficients + np.where(inside, -engine.widths, engine.widths)
    if rule.by == "p":
        df_residual = engine.n - np.maximum(n_coefficients, new_n_coefficients)
        f, p_value = nested_f(
            np.maximum(sse, new_sse), np.minimum(sse, new_sse), engine.widths, df_residual
        )
        log_p = log_p_value(f, engine.widths, df_residual, p_value)
        merit = np.where(inside, log_p - np.log(rule.remove), np.log(rule.enter) - log_p)
    else:
        loss = criteria.loss(rule.by, sse, n_coefficients)
        merit = loss - criteria.loss(rule.by, new_sse, new_n_coefficients)

    # Hierarchy: a:b enters only after a and b, and they stay while it does.
    can_add = ~inside & ~(~inside @ engine.hierarchy.T) & (rule.direction != "backward")
    can_drop = inside & ~(inside @ engine.hierarchy) & (rule.direction != "forward")
    if rule.by == "p":  # A weak term leaves before another one enters.
        can_add &= ~(can_drop & (merit > 0)).any(axis=1, keepdims=True)
    return np.where(can_add | can_drop, merit, -np.inf)


def _falls_in_sse(swept: np.ndarray, engine: LeastSquares) -> np.ndarray:
    """The fall in SSE if each term were swept. It is negative for a term in the model."""
    falls = np.empty((len(swept), len(engine.terms)))
    single = engine.widths == 1
    columns = engine.columns(np.flatnonzero(single))
    falls[:, single] = swept[:, columns, -1] ** 2 / swept[:, columns, columns]
    for term in np.flatnonzero(~single):
        columns = engine.columns([int(term)])
        with_y = swept[:, columns, -1:]
        block = swept[:, columns][:, :, columns]
        falls[:, term] = (with_y.mT @ np.linalg.solve(block, with_y))[:, 0, 0]
    return falls


def _toggle(swept: np.ndarray, terms: np.ndarray, engine: LeastSquares) -> None:
    """Add or drop one term in each sample, a column at a time."""
    first_columns = np.array([group[0] for group in engine.groups])[terms]
    widths = engine.widths[terms]
    for offset in range(widths.max()):
        unfinished = widths > offset
        part = swept[unfinished]
        _sweep(part, first_columns[unfinished] + offset)
        swept[unfinished] = part


def _sweep(swept: np.ndarray, columns: np.ndarray) -> None:
    """Sweep one column in each sample. A column that is in the model has a negative pivot."""
    each_sample = np.arange(len(swept))
    row = swept[each_sample, columns]
    pivot = row[each_sample, columns][:, None]
    swept -= row[:, :, None] * (row / pivot)[:, None, :]
    swept[each_sample, columns, :] = row / np.abs(pivot)
    swept[each_sample, :, columns] = row / np.abs(pivot)
    swept[each_sample, columns, columns] = -1 / pivot[:, 0]
