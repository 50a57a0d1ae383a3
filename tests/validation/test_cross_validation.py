"""Cross-validation equals refitting in a loop."""

import numpy as np
import pytest
from naive import problem
from pytest import approx
from tables import BASEBALL, GAPPY, MIXED, SIX, refused

import teachsel as ts


def by_bic(formula, train):
    return ts.best_subsets(formula, train).best("bic")


@pytest.mark.parametrize("folds", [2, 7, "loo", "labels"])
@pytest.mark.parametrize("kind", ["correlated", "categorical", "interactions", "exact", "near"])
def test_equals_refitting(kind, folds):
    case = problem(kind, seed=0)
    if folds == "labels":
        folds = np.resize(["p", "q", "r", "q", "s", "q", "p"], case.n)
    cv = ts.cross_validate(case.formula, case.data, folds=folds)
    labels = cv.predictions["fold"]
    errors = case.held_out_errors(labels)
    assert cv.predictions["error"].tolist() == approx(errors, rel=1e-5, abs=1e-7)
    assert cv.predictions["predicted"].tolist() == approx(case.y - errors, rel=1e-5, abs=1e-7)
    assert cv.mspe == approx(np.mean(errors**2))
    for fold, row in cv.folds.head(3).iterrows():
        trained = ts.fit(case.formula, case.data[labels != fold])
        assert row["n"] == (labels == fold).sum()
        assert row["train_mse"] == approx(trained.sse / trained.n)
        assert row["mspe"] == approx(np.mean(errors[labels == fold] ** 2))


def test_standard_error_and_repeats():
    once = ts.cross_validate("y ~ x", MIXED, folds=5)
    assert once.se == approx(once.folds["mspe"].std() / 5**0.5)
    thrice = ts.cross_validate("y ~ x", MIXED, folds=5, repeats=3)
    means = thrice.folds.groupby("repeat")["mspe"].mean()
    assert means.nunique() == 3 and means[1] == approx(once.mspe)
    assert thrice.mspe == approx(means.mean())


def test_a_holdout_is_a_split():
    train, test = ts.split(MIXED, seed=3)
    cv = ts.cross_validate("y ~ .", MIXED, folds="holdout", seed=3)
    assert cv.predictions.index.equals(test.index)
    assert cv.mspe == approx(ts.fit("y ~ .", train).mspe(test))


def test_leave_one_out_is_pooled():
    assert ts.cross_validate("y ~ x", SIX, folds="loo").mspe == approx(1.13604, abs=5e-6)


def test_selection_inside_the_folds():
    case = problem("categorical", seed=0, size=5)
    cv = ts.cross_validate(case.formula, case.data, folds=5, select=by_bic)
    errors = case.held_out_errors(
        cv.predictions["fold"], lambda fold: min(fold.subsets(), key=lambda m: fold.loss("bic", m))
    )
    assert cv.predictions["error"].tolist() == approx(errors)


@pytest.mark.parametrize("method", ["best", "forward", "backward"])
def test_error_by_size(method):
    case = problem("suppressors", seed=0, size=5)
    labels = np.arange(case.n) % 4

    def search(fold, size):
        if method == "best":
            return next(model for model in fold.subsets() if len(model) == size)
        model = frozenset(fold.terms if method == "backward" else ())
        while len(model) != size:
            terms = model if method == "backward" else fold.addable(model)
            model = min((model ^ {term} for term in terms), key=fold.fit)
        return model

    curve = ts.cv_by_size(case.formula, case.data, folds=labels, method=method)
    table = curve.table
    errors = [case.held_out_errors(labels, lambda f, k=k: search(f, k)) for k in range(6)]
    assert table["mspe"].tolist() == approx(np.mean(np.square(errors), axis=1))
    assert list(map(set, table["terms"])) == [search(case, size) for size in range(6)]
    best = table["mspe"].idxmin()
    near = table["mspe"] <= table["mspe"][best] + table["se"][best]
    assert [len(curve.minimum.terms), len(curve.one_se.terms)] == [best, near.idxmax()]


@pytest.mark.parametrize("formula", ["log(y) ~ .", "I(y / x) ~ poly(z, 2)", "y ~ g * scale(z)"])
def test_selecting_everything_is_plain_validation(formula):
    plain, selected = (ts.cross_validate(formula, GAPPY, 5, select=s) for s in (None, ts.fit))
    assert (selected.mspe, selected.train_mse) == approx((plain.mspe, plain.train_mse))
    assert len(selected.predictions) == 27


@pytest.mark.parametrize(
    ("formula", "select", "message"),
    [
        ("y ~ .", "bic", "must be a function"),
        ("y ~ .", lambda train: ts.fit("y ~ x", train), "function of two things"),
        ("y ~ .", ts.stepwise, "must return a model of y"),
        ("log(y) ~ .", lambda _, train: ts.fit("y ~ x", train), r"a model of log\(y\)"),
        ("y ~ x", lambda formula, _: ts.fit(formula, GAPPY), "has seen the held-out rows"),
        ("y ~ x", lambda _, train: ts.fit("y ~ z", train), "some rows lack a value"),
        ("scale(y) ~ x", ts.fit, "different scale in each fold"),
    ],
)
def test_mistakes_in_select(formula, select, message):
    with refused(message):
        ts.cross_validate(formula, GAPPY, select=select)


def test_folds_are_shuffled_by_the_seed_and_shared_by_models():
    data = MIXED.sort_values("y").set_axis([7] * 30)
    first, same, other = (
        ts.cross_validate(formula, data, folds=3, seed=seed).predictions["fold"].tolist()
        for formula, seed in [("y ~ x", 0), ("y ~ z + k", 0), ("y ~ x", 1)]
    )
    assert first == same != other
    assert first != sorted(first) and first != [1, 2, 3] * 10


def test_compared_models_share_their_rows():
    curve = ts.compare_cv(["y ~ x", "y ~ z"], GAPPY)
    alone = [ts.cross_validate(formula, GAPPY.dropna()).mspe for formula in curve.table.index]
    assert curve.table["mspe"].tolist() == approx(alone)
    assert "3 of 30 rows" in repr(curve)
    with refused("No row is complete"):
        ts.compare_cv(["y ~ x", "y ~ z"], GAPPY.assign(x=MIXED["x"][:3]))


def test_labels_come_from_a_column_an_index_level_or_a_series():
    ways = ("g", MIXED["g"][::-1], MIXED["g"].tolist())
    assert len({ts.cross_validate("y ~ z", GAPPY, folds=way).mspe for way in ways}) == 1
    by_year = ts.cross_validate("WP ~ RD", BASEBALL, folds="year")
    assert by_year.folds["n"].to_dict() == BASEBALL.groupby("year").size().to_dict()


@pytest.mark.parametrize("select", [None, ts.fit])
def test_a_row_that_no_other_can_predict_is_named(select):
    data = SIX.assign(last=[0, 0, 0, 0, 0, 1]).set_axis(range(1, 7))
    with refused("Row 6 can't be predicted.*last = 0"):
        ts.cross_validate("y ~ x + last", data, folds="loo", select=select)
    for level in ("A rare one", "the last"):  # sorted first and last
        data = MIXED.assign(g=MIXED["g"].mask(MIXED.index == 4, level))
        with refused(f"Row 4 can't be predicted: its g is '{level}'"):
            ts.cross_validate("y ~ x + g", data, folds=5, select=select)


@pytest.mark.parametrize("function", [ts.cross_validate, ts.cv_by_size])
def test_a_level_that_only_one_group_has_is_not_called_rare(function):
    with refused("The group Biscoe can't be predicted.*Leave species out"):
        function("body_mass_g ~ species + sex", ts.load("penguins"), folds="island")
