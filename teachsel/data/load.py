"""The bundled data sets."""

import pandas as pd

from teachsel.errors import unknown
from teachsel.paths import DATASETS

# name: (the columns that label a row, the usual response, what it holds)
_CATALOGUE = {
    "baseball": (["year", "team"], "WP", "Baseball team seasons, 1962 to 2012"),
    "teams": (["year", "team"], "W", "Baseball team seasons in detail, 1962 to 2024"),
    "cement": (None, "y", "Heat given off by 13 cements as they set"),
}


def load(name: str | None = None) -> pd.DataFrame:
    """A fresh copy of a bundled data set or, with no name, a table that lists them.

    >>> load("baseball").shape
    (1232, 7)
    >>> list(load().index)
    ['baseball', 'teams', 'cement']
    """
    if name is None:
        rows = [(key, *load(key).shape, y, about) for key, (_, y, about) in _CATALOGUE.items()]
        headings = ["name", "rows", "columns", "response", "description"]
        return pd.DataFrame(rows, columns=headings).set_index("name")
    if not isinstance(name, str) or name not in _CATALOGUE:
        raise unknown("data set", name, _CATALOGUE)
    labels = _CATALOGUE[name][0]
    # Older pandas can misread the last of WP's 17 digits; Python's float can't.
    return pd.read_csv(DATASETS / f"{name}.csv", index_col=labels, converters={"WP": float})
