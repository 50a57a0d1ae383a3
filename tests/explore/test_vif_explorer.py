"""The VIF explorer."""

import numpy as np
import pytest
from clicking import page, press
from pictures import panel
from tables import CEMENT, refused

import teachsel as ts


def test_a_dependency_is_written_out():
    explorer = ts.explore.vif("W ~ R + RA + RD", ts.load("teams"))
    assert "RD = R − RA" in explorer.sentence
    assert np.isinf(explorer.result["vif"]).all()


def test_the_auxiliary_regression_is_that_of_the_chosen_term():
    shown = page(ts.explore.vif("y ~ .", CEMENT).set(predictor="x1"))
    assert f">{ts.fit('x1 ~ x2 + x3 + x4', CEMENT).r2:.4f}<" in shown
    assert f"× {38.49621**0.5:.2f}<" in shown


def test_a_long_auxiliary_regression_is_whole():
    explorer = ts.explore.vif("log(salary) ~ .", ts.load("salaries")).set(predictor="AB")
    equation = page(explorer).split("Auxiliary regression: ")[1].split("<")[0]
    assert all(f"\xa0{term}" in equation for term in explorer.result.index[1:])


def test_only_ticked_terms_can_be_looked_at():
    explorer = ts.explore.vif("y ~ .", CEMENT).set(predictor="x3").set(terms=["x1", "x2", "x4"])
    assert "VIF of x4" in page(explorer)
    with refused("does not offer 'x3'"):
        explorer.set(predictor="x3")
    assert "Tick some" in press(explorer, "None").sentence


@pytest.mark.parametrize("threshold", [0.5, "5", np.nan, np.inf])
def test_an_impossible_threshold_is_refused(threshold):
    with refused("No VIF is below 1"):
        ts.explore.vif(threshold=threshold)


def test_the_chosen_term_is_shown_whole_when_not_all_terms_fit():
    teams = ts.load("teams").add_prefix("the total over the whole season of ")
    chosen = "the total over the whole season of league"
    explorer = ts.explore.vif("`the total over the whole season of W` ~ .", teams)
    labels = panel(explorer.set(predictor=chosen).figure, "vif").get_yticklabels()
    shown = [label.get_text().replace("\n", " ").split(". ")[1] for label in labels]
    assert chosen in shown
    assert set(shown) < set(explorer.result.index)
