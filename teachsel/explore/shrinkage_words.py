"""What the shrinkage explorer says about a model."""

import numpy as np

from teachsel import digits
from teachsel.shrinkage.model import ShrunkenModel
from teachsel.shrinkage.path import ShrinkagePath
from teachsel.shrinkage.penalties import LASSO


def penalised_sum(model: ShrunkenModel) -> str:
    slopes = model.standardized_slopes
    if model.problem.method is LASSO:
        return f"sum of |b|: {digits.number(np.abs(slopes).sum(), 3)}"
    return f"sum of b²: {digits.number(slopes @ slopes, 3)}"


def about_slopes(model: ShrunkenModel) -> str:
    n_zeros = np.count_nonzero(model.slopes == 0)
    if n_zeros == len(model.slopes):
        return "Every slope is 0, so the model predicts the mean."
    if model.problem.method is not LASSO:
        return "Ridge shrinks the slopes towards 0, but the penalty makes none of them exactly 0."
    if n_zeros == 0:
        return "The lasso shrinks the slopes, but none is 0 at this penalty."
    return f"The lasso sets {n_zeros} of the {len(model.slopes)} slopes to exactly 0."


def about_contours(model: ShrunkenModel) -> str:
    start = "This model has only two predictors."
    n_zeros = np.count_nonzero(model.slopes == 0)
    if n_zeros == 2:
        return f"{start} At this penalty the allowed region is one point, where both slopes are 0."
    if model.problem.method is not LASSO:
        return (
            f"{start} The lowest SSE in the circle is where a contour touches it. A circle has no "
            "corners, so that point is almost never on an axis."
        )
    where = "a corner, so one slope is exactly 0" if n_zeros else "a side, so neither slope is 0"
    return f"{start} The lowest SSE in the diamond is where a contour touches it: here at {where}."


def about_error(path: ShrinkagePath, model: ShrunkenModel, mspe: float) -> str:
    """`mspe` is the model's cross-validated error, on the same folds as the path's."""
    lowest = path.position("minimum")
    if model.penalty == path.penalties[lowest]:
        return "This penalty has the lowest cross-validated error."
    if model.penalty == path.best("one_se").penalty:
        return "This is the largest penalty within one standard error of the minimum."
    if mspe <= path.mspe[lowest] + path.se[lowest]:
        return "The error is within one standard error of the minimum."
    if model.penalty > path.penalties[lowest]:
        return "The penalty is too large: the model underfits."
    return "The penalty is too small: the model overfits."
