"""The VIF picture is in the VIF's own units."""

import numpy as np
import pandas as pd
from pictures import panel, words
from pytest import approx
from tables import CEMENT

import teachsel as ts


def test_bars_end_at_their_values_on_a_plain_axis():
    bars, matrix = ts.inflation(ts.fit("y ~ .", CEMENT)).plot().axes
    ends = [path.vertices[:, 0].max() for path in bars.collections[0].get_paths()]
    assert ends == approx([38.49621, 254.42317, 46.86839, 282.51286])
    assert (bars.get_xscale(), bars.get_xlim()[0]) == ("linear", 0)
    assert list(bars.lines[0].get_xdata()) == [5, 5]
    assert "−0.97" in words(matrix)


def test_every_term_is_shown_and_an_infinite_vif_is_named():
    model = ts.fit("W ~ .", ts.load("teams"))
    bars = panel(ts.inflation(model).plot(), "vif")
    assert tuple(label.get_text() for label in bars.get_yticklabels()) == model.terms
    assert words(bars).count("infinite") == 6


def test_long_names_that_start_alike_are_whole():
    names = [f"mean score in the weekly test of the first term, week {i}" for i in range(12)]
    data = pd.DataFrame(np.random.RandomState(0).normal(size=(40, 13)), columns=[*names, "y"])
    bars = panel(ts.inflation(ts.fit("y ~ .", data)).plot(), "vif")
    shown = [label.get_text().replace("\n", " ") for label in bars.get_yticklabels()]
    assert shown == [f"{number}. {name}" for number, name in enumerate(names, 1)]
