"""What a reader must know about a fitted model: why a number is undefined, or may mislead."""

import numpy as np

from teachsel.data.tables import row_name
from teachsel.design.design import Design
from teachsel.errors import listed
from teachsel.least_squares.fit import Fit


def coefficient_caveats(design: Design, fit: Fit) -> list[str]:
    """Why coefficients, tests or criteria are undefined."""
    if fit.df_residual == 0:
        return [
            f"With only {fit.engine.n} rows, this many terms fit any response exactly, so the "
            "criteria and tests are undefined."
        ]
    caveats = []
    if fit.dependencies:
        equations = listed(map(design.equation, fit.dependencies), most=4)
        caveats.append(
            f"In every row {equations}, so the coefficients in these equations are undefined. "
            "Drop one term of each equation."
        )
    if fit.sse == 0:
        caveats.append("The fit is exact, so AIC, BIC and the tests are undefined.")
    return caveats


def row_caveats(design: Design, fit: Fit) -> list[str]:
    """Why AICc, PRESS or a row's influence is undefined, in a model that is not exact."""
    if fit.sse == 0:
        return []
    caveats = []
    if np.isnan(fit.score("aicc")):
        caveats.append("AICc is undefined: it needs at least 3 more rows than coefficients.")
    rows = design.rows[np.isnan(fit.influence.deleted_residuals)]
    if len(rows):
        names = listed(map(row_name, rows), most=4)
        subject = f"Row {names} has" if len(rows) == 1 else f"Rows {names} have"
        caveats.append(
            f"{subject} leverage 1. The model fits such a row exactly, whatever its response is, "
            "so PRESS and that row's influence are undefined."
        )
    return caveats
