"""What all results share: a tidy table in a notebook, plain text in a terminal, and `.plot()`."""

from collections.abc import Sequence
from html import escape
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from teachsel import digits
from teachsel.least_squares.criteria import LABELS
from teachsel.right_to_left import isolated

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from teachsel.plots.picture import Picture


class Result:
    def _summary(self) -> tuple[str, pd.DataFrame, Sequence[str]]:
        """A title, a table and the lines below it."""
        raise NotImplementedError

    def __repr__(self) -> str:
        title, table, lines = self._summary()
        body = [] if table.empty else [_written(table).to_string()]
        return "\n".join([title, *body, *lines])

    def _repr_html_(self) -> str:
        title, table, lines = self._summary()
        with pd.option_context("display.max_colwidth", None):
            body = "" if table.empty else _written(table).to_html(border=0)
        # The classes keep MathJax away from dollar signs in users' names.
        return isolated(
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b></p>{body}'
            f"<p>{'<br>'.join(map(escape, lines))}</p></div>"
        )


class Plottable(Result):
    _picture: ClassVar[str]  # the module of teachsel.plots whose `picture` draws this result

    def plot(self, panel: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """Draw this result with matplotlib.

        Parameters
        ----------
        panel : str, optional
            Draw only the panel of this name. `[ax.get_label() for ax in figure.axes]` gives
            the names.
        ax : matplotlib.axes.Axes, optional
            Draw on these axes: the named panel, or else the first.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> import teachsel as ts
        >>> subsets = ts.best_subsets("y ~ .", ts.load("cement"))
        >>> figure = subsets.plot(panel="cp")
        >>> line = figure.axes[0].axhline(10)
        """
        return self.picture().figure(panel, ax)

    def picture(self) -> "Picture":
        """The panels that `plot` draws."""
        # The one upward link between layers, made late so that computing never loads matplotlib.
        return import_module(f"teachsel.plots.{self._picture}").picture(self)


def _written(table: pd.DataFrame) -> pd.DataFrame:
    return table.apply(lambda column: column.map(lambda value: _cell(str(column.name), value)))


def _cell(column: str, value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(value) or "(intercept only)"
    if not isinstance(value, float):
        return str(value)
    if column == "p":
        return digits.p_value(value)
    return digits.score(column, value) if column in LABELS else digits.number(value)
