"""The bundled data sets."""

from typing import NamedTuple

import pandas as pd

from teachsel.errors import unknown
from teachsel.paths import DATASETS


class _DataSet(NamedTuple):
    labels: list[str] | None  # the columns that label a row
    response: str
    description: str


_CATALOGUE = {
    "baseball": _DataSet(["year", "team"], "WP", "Baseball team seasons, 1962 to 2012"),
    "teams": _DataSet(["year", "team"], "W", "Baseball team seasons in detail, 1962 to 2024"),
    "cement": _DataSet(None, "y", "Heat given off by 13 cements as they set"),
    "salaries": _DataSet(["player"], "salary", "Pay of baseball hitters in 2016"),
    "penguins": _DataSet(["penguin"], "body_mass_g", "Sizes of penguins of three species"),
    "auto": _DataSet(["car"], "mpg", "Fuel use of cars, 1970 to 1982"),
}


def load(name: str | None = None) -> pd.DataFrame:
    """Get one of the bundled data sets.

    Parameters
    ----------
    name : str, optional
        "baseball", "teams", "cement", "salaries", "penguins" or "auto". Leave it out to list them.

    Returns
    -------
    DataFrame
        A new copy of the data set. With no name, a table with one row for each data set.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.load("baseball").shape
    (1232, 7)
    >>> list(ts.load().index)
    ['baseball', 'teams', 'cement', 'salaries', 'penguins', 'auto']
    """
    if name is None:
        return _listing()
    if not isinstance(name, str) or name not in _CATALOGUE:
        raise unknown("data set", name, _CATALOGUE)
    # Older pandas can misread the last of WP's 17 digits; Python's float can't.
    return pd.read_csv(
        DATASETS / f"{name}.csv", index_col=_CATALOGUE[name].labels, converters={"WP": float}
    )


def _listing() -> pd.DataFrame:
    rows = []
    for name, about in _CATALOGUE.items():
        n_rows, n_columns = load(name).shape
        rows.append([name, n_rows, n_columns, about.response, about.description])
    headings = ["name", "rows", "columns", "response", "description"]
    return pd.DataFrame(rows, columns=headings).set_index("name")
