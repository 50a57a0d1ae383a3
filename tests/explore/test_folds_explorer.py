"""The folds explorer."""

import numpy as np
import pytest
from clicking import page, press
from pictures import panel, points
from pytest import approx
from tables import CARS, CEMENT, refused

import teachsel as ts


def test_k_equal_to_n_is_leave_one_out():
    explorer = ts.explore.folds("y ~ x1 + x2", CEMENT).set(k=13)
    assert explorer.result.mspe == approx(7.2217343)
    assert page(explorer.set(fold=13)).count(">7.222<") == 2  # the mean so far, and in all


def test_scheme_and_fold_can_be_set_together():
    explorer = ts.explore.folds().set(fold=1, scheme="year")
    assert explorer.sentence.endswith("predict the 20 rows whose year is 1962.")


def test_k_and_the_seed_count_only_for_random_folds():
    explorer = press(ts.explore.folds("y ~ x1", CEMENT), "Resample")
    assert explorer.code.endswith("folds=5, seed=1)")
    explorer.set(scheme="loo")
    assert explorer.controls["k"].layout.visibility == "hidden"
    assert eval(explorer.code).mspe == approx(explorer.result.mspe)
    with refused("k must be a whole number from 2 to 13"):
        ts.explore.folds("y ~ x1", CEMENT, k=14)


def test_folds_by_a_ticked_group_name_the_cause():
    teams = ts.load("teams")
    explorer = ts.explore.folds("W ~ league + RD", teams).set(scheme="league")
    assert "Leave league out of the model" in explorer.sentence
    assert len(explorer.set(terms=["RD"]).result.folds) == 2
    opened = ts.explore.folds("W ~ .", teams, scheme="league")
    assert opened.result.mspe == approx(ts.cross_validate("W ~ .", teams, "league").mspe)


def test_the_code_names_a_ticked_column_of_labels():
    explorer = ts.explore.folds("mpg ~ .", CARS, scheme="cyl")
    assert "cyl" not in explorer.controls["terms"].value
    code = press(explorer, "All").code.replace("<your data>", "CARS")
    assert eval(code).mspe == approx(explorer.result.mspe)


@pytest.mark.parametrize("terms", [["wt"], ["wt", "bs(hp, df=4)"]])
def test_a_fold_shows_the_fit_to_its_own_training_rows(terms):
    explorer = ts.explore.folds("mpg ~ wt + bs(hp, df=4)", CARS, terms).set(fold=2)
    held_out = explorer.result.predictions["fold"] == 2
    model = ts.fit(f"mpg ~ {' + '.join(terms)}", CARS[~held_out])
    axes = panel(explorer.figure, "predictions")
    np.testing.assert_allclose(points(axes, "o")[:, 0], model.fitted)
    np.testing.assert_allclose(points(axes, "D")[:, 0], model.predict(CARS[held_out]))
