"""Tick predictors and see how much each inflates the others' variances."""

from collections.abc import Sequence

import ipywidgets as widgets
import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.errors import InputError, listed
from teachsel.explore import markup
from teachsel.explore.checklist import Checklist
from teachsel.explore.controls import menu, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import Source, call
from teachsel.linear.model import Model
from teachsel.linear.vif import Auxiliary, Inflation
from teachsel.plots import vif as picture
from teachsel.plots.scene import Scene

_BAR_PIXELS = 700


def vif(
    formula: str | None = None,
    data: pd.DataFrame | None = None,
    terms: str | Sequence[str] | None = None,
    threshold: float = 5,
) -> Explorer:
    """VIFs against a threshold, correlations and an auxiliary regression. Gives the VIF table.

    >>> import teachsel as ts
    >>> explorer = ts.explore.vif("y ~ .", ts.load("cement"), terms=["x1", "x2"])
    >>> explorer.result["vif"].round(3).tolist()
    [1.055, 1.055]
    """
    if not isinstance(threshold, int | float) or not threshold >= 1:
        raise InputError(f"No VIF is below 1, so the threshold can't be {threshold!r}. Try 5.")
    return VifExplorer(Source(formula, data), terms, threshold)


class VifExplorer(Explorer):
    question = "Which predictors tell the same story?"
    picture_size = picture.SIZE
    details_height = 56

    def __init__(self, source: Source, terms: str | Sequence[str] | None, threshold: float) -> None:
        self._source, self._design = source, source.design
        self._terms = Checklist(source.design, terms, rows=11)
        self._threshold = slider("Threshold", (2, 2.5, 3, 4, 5, 7.5, 10, 20), threshold)
        names, full = source.design.engine.names, Model(source.design, source.design.engine.full)
        self._largest = Inflation(full).values["adjusted"].max()
        choices = {"": "(the largest VIF)", **dict(zip(names, names, strict=True))}
        self._chosen: widgets.Dropdown = menu("Look closer at", choices, "")
        super().__init__(
            {"terms": self._terms, "threshold": self._threshold, "predictor": self._chosen},
            [*self._terms.panel, self._threshold, self._chosen],
        )

    def _compute(self) -> pd.DataFrame:
        model = Model(self._design, self._design.engine.fit(self._terms.terms))
        self._inflation, self._auxiliary = Inflation(model), None
        if model.terms:
            largest = model.terms[self._inflation.values["adjusted"].argmax()]
            chosen = self._chosen.value if self._chosen.value in model.terms else largest
            self._auxiliary = self._inflation.auxiliary(chosen)
        return self._inflation.table

    def _describe(self) -> tuple[str, list[Tile]]:
        model, auxiliary, threshold = self._inflation.model, self._auxiliary, self._threshold.value
        if auxiliary is None:
            return "Tick some predictors to see their VIFs.", []
        vifs = self._inflation.values["adjusted"].tolist()
        above = [term for term, value in zip(model.terms, vifs, strict=True) if value > threshold]
        if model.p == model.n:
            sentence = model.caveats[0]
        elif model.dependencies:
            sentence = (
                f"In every row {listed(model.dependencies, 3)}. The data can't tell these terms "
                "apart, so their VIFs are infinite: untick one from each equation."
            )
        elif above:
            verb = "has a VIF" if len(above) == 1 else "have VIFs"
            sentence = (
                f"{listed(above, 6)} {verb} above {threshold:g}: the other terms give nearly the "
                "same information."
            )
        else:
            sentence = (
                f"No VIF is above {threshold:g}: each term brings enough information of its own."
            )
        value = auxiliary.widening**2
        tone = "bad" if value > threshold else "model"
        rule = "1 / (1 − R²)" if auxiliary.df == 1 else f"per df, on {auxiliary.df} df"
        return sentence, [
            Tile(
                f"Above {threshold:g}",
                f"{len(above)} of {len(vifs)}",
                "terms",
                "bad" if above else "good",
            ),
            Tile(
                f"R² of {auxiliary.term}",
                digits.score("r2", auxiliary.r2),
                "on the other terms",
                tone,
            ),
            Tile(f"VIF of {auxiliary.term}", digits.number(value, 3), rule, tone),
            Tile("Its interval widens", f"× {digits.number(auxiliary.widening, 3)}", "√VIF", tone),
        ]

    def _scene(self) -> Scene:
        chosen = self._auxiliary.term if self._auxiliary else None
        return picture.scene(self._inflation, self._threshold.value, chosen, self._largest)

    def _code(self) -> str:
        formula = self._source.formula_code(self._terms.terms)
        return call("ts.vif", call("ts.fit", formula, self._source.rows_code))

    def _details(self) -> str:
        if (auxiliary := self._auxiliary) is None:
            return ""
        unticked = self._chosen.value not in ("", auxiliary.term)
        lead = f"{self._chosen.value} is not ticked. " * unticked + "Auxiliary regression: "
        equation = markup.text(lead + self._equation(auxiliary), "ts-equation")
        unit = max(min(60, _BAR_PIXELS / auxiliary.widening), 2)
        bars = [
            ("Interval if uncorrelated", unit, "ts-faint"),
            ("Interval in this model", min(unit * auxiliary.widening, _BAR_PIXELS), "ts-model"),
        ]
        return equation + "".join(
            markup.group(
                [
                    markup.text(label, "ts-bar-label", "span"),
                    markup.group([], "ts-interval", f"width: {width:.0f}px"),
                ],
                tone,
            )
            for label, width, tone in bars
        )

    def _equation(self, auxiliary: Auxiliary) -> str:
        if auxiliary.df > 1:
            return (
                f"each of {auxiliary.term}'s {auxiliary.df} columns on the other terms, combined."
            )
        if np.isinf(auxiliary.widening):
            return "; ".join(self._inflation.model.dependencies)
        slopes = "".join(
            f" {'−' if slope < 0 else '+'} {digits.number(abs(slope), 3)} {name}"
            for name, slope in auxiliary.slopes.items()
        )
        return f"{auxiliary.term} ≈ {digits.number(auxiliary.intercept, 3)}{slopes}"

    def _notes(self) -> Sequence[str]:
        return self._design.notes
