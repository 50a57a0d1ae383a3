"""The lasso and ridge against glmnet, ridge's closed form and the lasso's optimality conditions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import teachsel as ts
from teachsel.shrinkage import held_out

TEAMS = ts.load("teams")
CEMENT = ts.load("cement")
both_methods = pytest.mark.parametrize("method", [ts.lasso, ts.ridge])


def recent_teams():
    table = TEAMS.iloc[:93][["W", "league", "OBP", "SLG", "ERA", "SV", "SB", "E"]]
    return table.assign(fold=np.arange(93) % 5 + 1)


def test_lasso_matches_glmnet():
    # glmnet 4.1: cv.glmnet(x, y, foldid = fold, lambda = c(3, 1, 0.3, 0.03), thresh = 1e-20)
    path = ts.lasso("W ~ .", recent_teams(), folds="fold", penalties=[0.3, 3, 1, 0.03])
    assert path.table.index.tolist() == [3, 1, 0.3, 0.03]
    assert path.table["df"].tolist() == [4, 5, 6, 7]
    assert_allclose(path.table["mspe"], [29.9765713, 14.1536240, 12.2946172, 12.5165874])
    assert_allclose(path.table["se"], [5.71305159, 4.20377372, 3.26731586, 2.98357368])
    assert [path.best("minimum").penalty, path.best("one_se").penalty] == [0.3, 1]
    glmnet = [
        -4.49974776,
        0.07013751,
        242.090776,
        126.865610,
        -12.618218,
        0.38521691,
        0,
        -0.0651516,
    ]
    assert_allclose(path.at(0.3).coefficients["estimate"], glmnet, rtol=1e-6)
    assert path.at(0.3).terms == ("league", "OBP", "SLG", "ERA", "SV", "E")


def test_default_penalties_are_glmnets():
    path = ts.lasso("W ~ .", recent_teams(), folds="fold")
    assert_allclose(path.table.index[[0, -1]], [10.94355123, 0.001094355123])
    assert path.table["df"].iloc[:2].tolist() == [0, 1]


def test_ridge_matches_glmnet():
    # glmnet(x, y, alpha = 0, lambda = 0.2 * sqrt(mean((y - mean(y))^2)), thresh = 1e-20)
    model = ts.ridge("W ~ .", recent_teams(), folds="fold").at(0.2)
    glmnet = [-6.1508625, 0.4570622, 239.44469, 114.41209, -10.672109, 0.4327499, 4.603272e-4]
    assert_allclose(model.coefficients["estimate"], [*glmnet, -0.09752874], rtol=1e-6)


def hard_table(kind, seed):
    generator = np.random.default_rng(seed)
    if kind == "teams":
        return TEAMS.sample([20, 60, 300][seed % 3], random_state=seed).rename(columns={"W": "y"})
    x = generator.normal(size=(20, 45 if kind == "wide" else 6))
    if kind == "copies":
        x = np.column_stack([x, 3 * x[:, :3] + 7, x[:, 0] - x[:, 1], np.ones(20)])
    if kind == "ties":
        x = generator.integers(0, 2, size=(10, 25))
    if kind == "powers":
        x = generator.uniform(1, 3, size=(30, 1)) ** np.arange(1, 11)
    y = np.round(x[:, :3].sum(axis=1) + 2 * generator.normal(size=len(x)))
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def standardized_columns(path):
    engine = path.problem.design.engine
    spread = engine.x.std(axis=0)
    return (engine.x - engine.x.mean(axis=0)) / np.where(spread, spread, 1), engine.y


@pytest.mark.parametrize("kind", ["teams", "copies", "wide", "ties", "powers"])
def test_every_lasso_on_the_path_is_optimal(kind):
    for seed in range(12):
        path = ts.lasso("y ~ .", hard_table(kind, seed), folds=3)
        x, y = standardized_columns(path)
        slopes = path.standardized.to_numpy()
        gradient = (y - y.mean() - slopes @ x.T) @ x / len(y) / path.penalties[:, None]
        assert np.abs(gradient).max() < 1 + 1e-6
        active = np.abs(slopes) > 1e-10
        assert_allclose(gradient[active], np.sign(slopes[active]), rtol=1e-6)
        assert (active == (slopes != 0)).all()


@pytest.mark.parametrize("kind", ["teams", "copies", "wide", "ties", "powers"])
def test_ridge_matches_its_closed_form(kind):
    path = ts.ridge("y ~ .", hard_table(kind, 1), folds=3, penalties=[5, 0.1, 1e-4])
    x, y = standardized_columns(path)
    for penalty, slopes in path.standardized.iterrows():
        smoother = np.linalg.solve(x.T @ x + len(y) * penalty * np.eye(x.shape[1]), x.T)
        assert_allclose(slopes, smoother @ y, atol=1e-7)
        assert path.table["df"][penalty] == pytest.approx(np.trace(x @ smoother))


def refitted(method, formula, table, labels, penalty):
    """Each row's squared error, by fitting a new path to every training set."""
    squares = pd.Series(np.nan, table.index)
    for label in np.unique(labels):
        test = table[labels == label]
        model = method(formula, table[labels != label], folds=2, penalties=penalty).at(penalty)
        squares[test.index] = (test["y"] - model.predict(test)) ** 2
    return squares


@both_methods
@pytest.mark.parametrize("case", ["plain", "constant in a fold", "outlier", "wide", "spline"])
def test_each_fold_is_fitted_to_its_training_rows_alone(method, case):
    table = hard_table("wide" if case == "wide" else "plain", 4)
    if case == "constant in a fold":
        table["rare"] = np.where(table.index == 3, 0.7, 0.1)
    if case == "outlier":
        table.loc[0, "x5"] = 1e9
    formula = "y ~ bs(x0, df=5, extrapolation='extend') + x1" if case == "spline" else "y ~ ."
    labels = np.arange(20) % 3
    path = method(formula, table, folds=labels, penalties=[0.5, 0.05])
    for penalty, mspe in path.table["mspe"].items():
        assert mspe == pytest.approx(refitted(method, formula, table, labels, penalty).mean())


@both_methods
@pytest.mark.parametrize(
    "options", [{"seed": 3}, {"folds": "loo"}, {"folds": "holdout"}, {"folds": 4, "repeats": 3}]
)
def test_penalty_zero_is_least_squares_on_the_same_folds(method, options):
    path = method("y ~ .", CEMENT, penalties=[1, 0], **options)
    expected = ts.cross_validate("y ~ .", CEMENT, **options)
    assert_allclose(path.table.loc[0.0, ["mspe", "se"]], [expected.mspe, expected.se])
    least_squares = ts.fit("y ~ .", CEMENT)
    assert_allclose(path.at(0).coefficients["estimate"], least_squares.coefficients["estimate"])
    assert path.at(0).sse == pytest.approx(least_squares.sse)


def test_the_sizes_of_stacks_and_blocks_change_nothing(monkeypatch):
    folds = [0] * 7 + [1] * 3 + [2, 3, 4]
    expected = ts.lasso("y ~ .", CEMENT, folds=folds).table
    monkeypatch.setattr(held_out, "STACK_CELLS", 1_000)
    monkeypatch.setattr(held_out, "BLOCK_ROWS", 1)
    assert_allclose(ts.lasso("y ~ .", CEMENT, folds=folds).table, expected)


@both_methods
def test_the_units_of_a_column_change_nothing(method):
    rescaled = CEMENT.assign(x1=CEMENT.x1 * 1e-200, x2=CEMENT.x2 * 1e200, x3=CEMENT.x3 + 1e9)
    path = method("y ~ .", rescaled)
    expected = method("y ~ .", CEMENT)
    assert_allclose(path.table, expected.table, rtol=1e-5)
    assert_allclose(path.best().predict(rescaled), expected.best().predict(CEMENT))


@both_methods
def test_a_constant_column_has_slope_zero(method):
    table = CEMENT.assign(same=[0.3] * 12 + [0.1 + 0.2])
    assert (method("y ~ .", table).coefficients["same"] == 0).all()
    assert method("y ~ same", table).best().terms == ()


def test_a_level_seen_in_one_fold_only_is_predicted_as_the_reference_level():
    table = CEMENT.assign(kind=["a"] * 6 + ["b"] * 6 + ["c"])
    path = ts.lasso("y ~ x1 + kind", table)
    assert np.isfinite(path.table).all(axis=None)
    assert any("each column separately" in note for note in path.notes)


def test_prediction_needs_only_the_columns_that_stayed():
    model = ts.lasso("y ~ .", CEMENT).at(2)
    new = CEMENT[["x4", "x2", "x1", "y"]].astype(float)
    assert_allclose(model.predict(new), model.fitted)
    assert model.mspe(new) == pytest.approx(model.sse / 13)
    new.iloc[0, 0] = np.nan
    assert model.predict(new).isna().tolist() == [True] + [False] * 12
    assert_allclose(ts.lasso("y ~ .", CEMENT).at(99).predict(new), CEMENT.y.mean())


def test_an_interaction_keeps_its_columns_when_its_main_effects_leave():
    path = ts.lasso("W ~ league * OBP + OBP * ERA + league:SLG", TEAMS)
    for penalty in path.table.index[::10]:
        assert_allclose(path.at(penalty).predict(TEAMS), path.at(penalty).fitted)


def test_a_shrunken_model_shows_no_p_values():
    model = ts.ridge("y ~ .", CEMENT).best("one_se")
    assert model.coefficients.columns.tolist() == ["estimate", "standardized"]
    assert "There are no p-values" in repr(model)


@pytest.mark.parametrize("penalties", [[], [-1], [np.nan], "0.1", [[1, 2]], [True], np.ones(2000)])
def test_bad_penalties_are_refused(penalties):
    with pytest.raises(ts.InputError, match="penalt"):
        ts.lasso("y ~ .", CEMENT, penalties=penalties)


@both_methods
def test_undetermined_slopes_are_refused(method):
    with pytest.raises(ts.InputError, match="too small to determine"):
        method("W ~ .", TEAMS).at(0)
    with pytest.raises(ts.InputError, match="too small to determine"):
        method("y ~ .", hard_table("powers", 0)).at(1e-12)
    with pytest.raises(ts.InputError, match="no predictors"):
        method("y ~ 1", CEMENT)
    with pytest.raises(ts.InputError, match="Did you mean 'one_se'"):
        method("y ~ .", CEMENT).best("one se")
