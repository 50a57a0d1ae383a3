"""Fit one model, and use it: test it, predict with it, draw it and change it."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NoReturn, overload

import numpy as np
import pandas as pd

from teachsel.design.design import Design
from teachsel.design.formula import as_names
from teachsel.design.placeholders import quote
from teachsel.errors import InputError, listed
from teachsel.linear.anova import anova_table
from teachsel.linear.comparable import contains, require_same_response
from teachsel.linear.estimates import Estimates
from teachsel.linear.intervals import DEFAULT_LEVEL, INTERVALS, prediction_se, t_multiplier
from teachsel.options import check_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from statsmodels.regression.linear_model import RegressionResultsWrapper

Interval = Literal["confidence", "prediction"]


def fit(formula: str, data: pd.DataFrame) -> "Model":
    """Fit a linear model by least squares.

    Parameters
    ----------
    formula : str
        The response, `~` and the terms, such as `"y ~ a + log(b)"`. A `.` means all the other
        columns. Every model has an intercept.
    data : DataFrame
        The table. A row that lacks a value that the formula uses is dropped, with a note.

    Returns
    -------
    Model
        Display it to see the coefficients and criteria.

    Examples
    --------
    >>> import teachsel as ts
    >>> model = ts.fit("WP ~ RD + Playoffs + Champion", ts.load("baseball"))
    >>> round(model.r2, 4), round(model.aic, 2)
    (0.888, -5725.31)
    """
    design = Design(formula, data)
    return Model(design, design.engine.full)


@dataclass(frozen=True, eq=False, repr=False)
class Model(Estimates):
    """A fitted model. A number that is undefined is NaN, and `notes` says why.

    Attributes
    ----------
    formula : str
        The formula, with every term written out.
    terms : tuple of str
        The names of the terms, without the intercept.
    n, p : int
        The numbers of rows and of coefficients. `p` counts the intercept, and is the rank if
        columns are dependent.
    sse, sst : float
        The error and total sums of squares.
    sigma : float
        The residual standard error, √(SSE / (n − p)).
    f : float
        F for all the terms against the intercept alone.
    r2, adj_r2 : float
        R², the share of the response's variation that the model explains, and adjusted R².
    aic, aicc, bic : float
        AIC, AIC corrected for small samples, and BIC. They count parameters as statsmodels does;
        `ts.compare` offers R's conventions.
    press : float
        The sum of squared errors when each row is predicted from all the other rows.
    coefficients : DataFrame
        By coefficient: `estimate`, `se`, `t` and `p`. Those in an exact dependency are NaN.
    fitted, residuals : Series
        A value for each row.
    influence : DataFrame
        By row: `leverage`, the `standardized` and `studentized` residuals, and `cooks_d`.
    data : DataFrame
        The rows that the model was fitted to.
    dependencies : tuple of str
        Each exact dependency among the columns, as an equation.
    notes : tuple of str
        Rows and columns that were left out, and why any number is undefined.

    Examples
    --------
    >>> import teachsel as ts
    >>> model = ts.fit("y ~ x1", ts.load("cement")).add("x2")
    >>> model.terms, model.coefficients["estimate"].round(3).tolist()
    (('x1', 'x2'), [52.577, 1.468, 0.662])
    >>> model.influence["cooks_d"].nlargest(2).round(3).tolist()
    [0.29, 0.17]
    """

    # Tests and intervals

    def cp(self, full: "Model") -> float:
        """Mallows' Cp.

        Parameters
        ----------
        full : Model
            The model that gives the error variance. It must contain this one.

        Returns
        -------
        float
            SSE / (the error variance of `full`) + 2p − n.

        Examples
        --------
        >>> import teachsel as ts
        >>> full = ts.fit("y ~ .", ts.load("cement"))
        >>> round(full.drop("x3", "x4").cp(full), 3)
        2.678
        """
        require_full(full, self)
        criteria = replace(self.design.engine.criteria, full_variance=full.solution.variance)
        criteria.require_cp()
        return float(criteria.value("cp", self.sse, self.p))

    def intervals(self, level: float = DEFAULT_LEVEL) -> pd.DataFrame:
        """A confidence interval for each coefficient.

        The intervals assume that the terms were chosen before the data were seen. After a search,
        they contain the true values less often than `level` says.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level.

        Returns
        -------
        DataFrame
            By coefficient: `estimate`, `lower` and `upper`.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.fit("y ~ x1 + x2", ts.load("cement")).intervals().round(2)
                   estimate  lower  upper
        Intercept     52.58  47.48  57.67
        x1             1.47   1.20   1.74
        x2             0.66   0.56   0.76
        """
        table = self.coefficients
        estimate = table["estimate"]
        margin = t_multiplier(self.solution, level) * table["se"]
        return table[["estimate"]].assign(lower=estimate - margin, upper=estimate + margin)

    def anova(self, sequential: bool = False) -> pd.DataFrame:
        """The analysis of variance: an F-test for each term.

        Parameters
        ----------
        sequential : bool, default False
            By default each term is tested after all the terms that don't contain it (type II, as
            `Anova` in R's car). If True, it is tested after the terms before it (type I, as R's
            `anova`), so the order of the terms matters.

        Returns
        -------
        DataFrame
            By term, then `Residual`: `df`, the sum of squares `ss`, `f` and `p`.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.fit("y ~ x1 + x2", ts.load("cement")).anova()[["df", "ss", "f"]].round(1)
        ... # doctest: +NORMALIZE_WHITESPACE
                  df      ss      f
        term
        x1         1   848.4  146.5
        x2         1  1207.8  208.6
        Residual  10    57.9    NaN
        """
        if not isinstance(sequential, bool | np.bool_):
            raise InputError(
                "sequential must be True or False. To test one model against another, use "
                "ts.f_test(small, large)."
            )
        return anova_table(self.solution, sequential)

    # New rows

    @overload
    def predict(self, data: pd.DataFrame) -> pd.Series: ...

    @overload
    def predict(
        self, data: pd.DataFrame, interval: Interval, level: float | None = None
    ) -> pd.DataFrame: ...

    def predict(
        self, data: pd.DataFrame, interval: Interval | None = None, level: float | None = None
    ) -> pd.Series | pd.DataFrame:
        """Predict the response as the formula writes it: a model of log(y) predicts log(y).

        Parameters
        ----------
        data : DataFrame
            The rows to predict. Columns are found by name.
        interval : {"confidence", "prediction"}, optional
            Add an interval for the mean of all such cases, or a wider one for one new case.
        level : float, optional
            The level of that interval; 0.95 if it is not given.

        Returns
        -------
        Series or DataFrame
            The predictions or, with `interval`, the columns `fit`, `lower` and `upper`. A row that
            lacks a predictor gets NaN.

        Examples
        --------
        >>> import pandas as pd
        >>> import teachsel as ts
        >>> model = ts.fit("y ~ x1 + x2", ts.load("cement"))
        >>> new = pd.DataFrame({"x1": [10], "x2": [50]})
        >>> model.predict(new, interval="prediction").round(1)
             fit  lower  upper
        0  100.4   94.8  106.0
        """
        if interval is None and level is not None:
            raise InputError(
                'level belongs to an interval. Add interval="confidence" or interval="prediction".'
            )
        new = self.design.encode(data, self.solution.terms)
        predictions = new.with_gaps(new.predict(self.solution))
        if interval is None:
            return pd.Series(predictions, data.index, name=self.design.response)

        check_choice("interval", interval, INTERVALS)
        multiplier = t_multiplier(self.solution, DEFAULT_LEVEL if level is None else level)
        margin = multiplier * new.with_gaps(prediction_se(self.solution, new.x, interval))
        columns = {"fit": predictions, "lower": predictions - margin, "upper": predictions + margin}
        return pd.DataFrame(columns, data.index)

    def mspe(self, test: pd.DataFrame) -> float:
        """The mean squared prediction error.

        Parameters
        ----------
        test : DataFrame
            Rows that the model was not fitted to. Those with a missing value are skipped.

        Returns
        -------
        float

        Examples
        --------
        >>> import teachsel as ts
        >>> cement = ts.load("cement")
        >>> round(ts.fit("y ~ x1 + x2", cement[:10]).mspe(cement[10:]), 2)
        9.54
        """
        new = self.design.encode(test, self.solution.terms, response=True)
        return new.mspe(self.solution)

    # Pictures

    def plot(self, panel: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """The four usual residual plots, with the three most notable rows named in each.

        From 30 rows on, a black curve shows the trend. Past 2,000 rows, an even sample is drawn
        dark, and pale dots show where all the others lie.

        Parameters
        ----------
        panel : {"residuals", "normal", "spread", "leverage"}, optional
            Draw only one: the residuals against the fitted values, the normal Q–Q plot, the
            residuals' size against the fitted values, or the residuals against leverage.
        ax : matplotlib.axes.Axes, optional
            Draw on these axes: the named panel, or else the first.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> import teachsel as ts
        >>> figure = ts.fit("log(salary) ~ RBI + years", ts.load("salaries")).plot()
        """
        return super().plot(panel, ax)

    def plot_added_variables(self, panel: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """For each term, the parts of the response and of the term that the others don't explain.

        The slope of the line is the term's coefficient, and the two rows that change it most are
        named. A term of several columns is shown by the change that it makes to the fitted values.

        Parameters
        ----------
        panel : str, optional
            Draw only the term of this name.
        ax : matplotlib.axes.Axes, optional
            Draw on these axes: the named term, or else the first.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> import teachsel as ts
        >>> model = ts.fit("log(salary) ~ RBI + years", ts.load("salaries"))
        >>> len(model.plot_added_variables().axes)
        2
        """
        terms = self.solution.terms
        if panel is not None:
            check_choice("term", panel, self.terms)
            terms = (terms[self.terms.index(panel)],)
        plots = import_module("teachsel.plots.added_variables")  # late, as in Plottable.picture
        return plots.picture(self, terms).figure(panel, ax)

    # Other models

    def add(self, *terms: str) -> "Model":
        """This model with more terms.

        Parameters
        ----------
        *terms : str
            Columns of the data, or pieces of a formula such as `"a:b"` or `"I(x**2)"`.

        Returns
        -------
        Model
            Fitted to this model's rows, without any that lack a value of a new term.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.fit("y ~ x1", ts.load("cement")).add("x2", "x1:x2").formula
        'y ~ x1 + x2 + x1:x2'
        """
        data = self.design.data
        columns = set(map(str, data.columns))
        codes = [quote(term) if term in columns else term for term in as_names(terms)]
        design = Design(" + ".join([self.formula, *codes]), data, self.design.notes)
        removed = [name for name in self.terms if name not in design.engine.names]
        if removed:
            raise InputError(
                f"The minus would remove {listed(removed)} from the model. To remove a term, use "
                ".drop(...). To subtract one column from another, write I(a - b)."
            )
        return Model(design, design.engine.full)

    def drop(self, *terms: str) -> "Model":
        """This model without some terms.

        Parameters
        ----------
        *terms : str
            Names from `terms`. A term must stay while an interaction contains it.

        Returns
        -------
        Model
            Fitted to the same rows, so the two can be compared.

        Examples
        --------
        >>> import teachsel as ts
        >>> ts.fit("y ~ .", ts.load("cement")).drop("x3", "x4").formula
        'y ~ x1 + x2'
        """
        design = self.design
        engine = design.engine
        leaving = set(design.formula.find(terms))
        absent = leaving - set(self.solution.terms)
        if absent:
            raise InputError(f"Can't drop {listed(design.names(absent))}: not in {self.formula}.")
        staying = set(self.solution.terms) - leaving
        for term in staying:
            needed = engine.margins[term] & leaving
            if needed:
                raise InputError(
                    f"{listed(design.names(needed))} must stay while {engine.names[term]} does. "
                    "Drop the interaction first."
                )
        return Model(design, engine.fit(staying))

    def to_statsmodels(self) -> "RegressionResultsWrapper":
        """The same model as a statsmodels formula fit.

        Returns
        -------
        RegressionResults
            With `summary()` and the rest. Its `predict` and `get_prediction` find a table's
            columns by name, and `anova_lm` knows its terms. A model for which statsmodels would
            give arbitrary or inaccurate numbers is refused.

        Examples
        --------
        >>> import teachsel as ts
        >>> results = ts.fit("y ~ x1 + x2", ts.load("cement")).to_statsmodels()
        >>> results.params.round(3).tolist()
        [52.577, 1.468, 0.662]
        """
        if self.caveats:
            raise InputError(f"statsmodels would print arbitrary numbers. {self.caveats[0]}")
        # Imported late, since statsmodels takes a second to load.
        from teachsel.linear.statsmodels_fit import statsmodels_fit

        return statsmodels_fit(self.design, self.solution, self.coefficient_names)

    if not TYPE_CHECKING:  # or an editor would accept any name

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(
                f"A model has no {name!r}. Display the model to see its summary. statsmodels' "
                "names, such as summary() and params, are on model.to_statsmodels()."
            )


def require_comparable(*models: Model) -> None:
    """Refuse anything but models of one response on one set of rows."""
    for model in models:
        if not isinstance(model, Model):
            raise InputError(f"Expected a model from ts.fit(...), not {type(model).__name__}.")
        require_same_response(models[0].design, model.design)


def require_full(full: Model, *models: Model) -> None:
    """Cp trusts the error variance of `full`, which is too large if `full` lacks a useful term."""
    require_comparable(*models, full)
    for model in models:
        if not contains(full.solution, model.solution):
            raise InputError(
                f"Cp needs a full model that contains the other, but {full.formula} does not "
                f"contain {model.formula}. Fit a model with the terms of both, and give that "
                "largest model as full, as in small.cp(full)."
            )
