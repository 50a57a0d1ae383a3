"""The held-out errors of y, sqrt(y) and log(y), in the units of y."""

from teachsel.plots.error_curve import named_errors
from teachsel.plots.picture import Picture
from teachsel.validation.transformations import Transformations


def picture(result: Transformations) -> Picture:
    table = result.table
    alt = (
        f"Held-out and training error of each transformation, in the units of "
        f"{result.design.response}. The lowest held-out error is that of {table['mspe'].idxmin()}."
    )
    return named_errors(table, alt, label="Mean squared error, in original units")
