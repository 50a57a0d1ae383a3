"""The criteria and subsets explorers."""

import pandas as pd
from clicking import page, press

import teachsel as ts

CEMENT = ts.load("cement")


def test_hints_foretell_the_change():
    explorer = ts.explore.criteria("y ~ .", CEMENT, terms=["x1", "x2"], criterion="aic")
    now = explorer.result
    for other in (now.drop("x1"), now.drop("x2"), now.add("x3"), now.add("x4")):
        change = other.aic - now.aic
        assert f"{change:+.2f} {'✓' if change < 0 else '✗'}".replace("-", "−") in page(explorer)


def test_buttons():
    explorer = ts.explore.criteria("y ~ .", CEMENT)
    for criterion, terms in (("cp", ("x1", "x2")), ("aic", ("x1", "x2", "x4"))):
        assert press(explorer.set(criterion=criterion), "Best").result.terms == terms
    assert len(press(explorer, "All").result.terms) == 4
    assert press(explorer, "None").result.terms == ()


def test_a_click_that_changes_no_term_does_not_repeat_the_last_move():
    explorer = ts.explore.criteria("y ~ .", CEMENT, terms=["x1", "x2", "x3"])
    assert explorer.set(terms=["x1", "x2"]).sentence.startswith("You dropped x3")
    assert press(explorer, "Best").sentence.endswith("It is the best model by BIC.")
    assert "dropped" not in explorer.set(criterion="aic").sentence


def test_test_rows_are_scored():
    train, test = ts.split(ts.load("baseball"), seed=42, rng="R")
    explorer = ts.explore.criteria("WP ~ .", train, test, terms=["RD", "Playoffs", "Champion"])
    assert ">0.0005379<" in page(explorer)


def test_an_interaction_comes_and_goes_with_its_margins():
    explorer = ts.explore.criteria("y ~ x1 * x2", CEMENT)
    x1, _, both = explorer.controls["terms"].boxes
    both.value = True
    assert explorer.result.terms == ("x1", "x2", "x1:x2") and x1.value
    x1.value = False
    assert explorer.result.terms == ("x2",) and not both.value


def test_dropped_rows_are_reported_and_fixed_for_every_model():
    y = [100, 300, 200, 500, 400, 600]
    data = pd.DataFrame({"x": range(1, 7), "z": [None, 0, 0, 1, 1, 0], "y": y})
    explorer = press(ts.explore.criteria("y ~ .", data, criterion="aic"), "Best")
    assert explorer.result.terms == ("x",) and ">62.60<" in page(explorer)
    assert "1 of 6 rows" in page(explorer)


def test_subsets_changes_its_draw_only_on_resample():
    explorer = ts.explore.subsets()
    first = explorer.result.table
    assert explorer.set(train=0.5).set(train=0.8, view="scatter").result.table.equals(first)
    sizes = {len(explorer.resample().result.best("mspe").terms) for _ in range(8)}
    assert len(sizes) > 1


def test_subsets_offers_only_shares_that_work():
    explorer = ts.explore.subsets("y ~ .", CEMENT)
    for _, share in explorer.controls["train"].options:
        assert not explorer.set(train=share).error


def test_a_tiny_training_share_names_the_true_cause():
    explorer = ts.explore.subsets("y ~ .", ts.load("cement"), train=0.1)
    assert "only 1 training row" in explorer.sentence and "constant" not in explorer.sentence


def test_a_winner_that_is_off_the_line_is_explained():
    explorer = ts.explore.subsets("log(salary) ~ .", ts.load("salaries"))
    assert "The star is not on the line" in page(explorer)
    assert "The star is not on the line" not in page(explorer.set(criterion="r2"))
