"""The stacked code gives what the library's own functions give on each sample alone."""

import tracemalloc
from itertools import compress

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import teachsel as ts
from teachsel.design.design import Design
from teachsel.selection.rule import Rule
from teachsel.selection.stepwise import final
from teachsel.simulate import draws, experiment, sweep
from teachsel.simulate.stacked_stepwise import StackedSearch

simulate = ts.simulate


def samples(seed, repeats, n, predictors):
    """The experiments' draws as tables: the first column is y, and the rest are x1, x2, ..."""
    names = ["y", *(f"x{j + 1}" for j in range(predictors))]
    numbers = draws.normal(seed, range(repeats), n, len(names))
    return [pd.DataFrame(sample, columns=names) for sample in numbers]


def fit(terms, data):
    return ts.fit(f"y ~ {' + '.join(terms) or 1}", data)


def p_values_alone(data):
    return pd.Series({x: stats.linregress(data[x], data["y"]).pvalue for x in data.columns[1:]})


def test_the_draws_are_independent_and_normal():
    numbers = draws.normal(0, range(40), 500, 40)
    assert stats.kstest(numbers.ravel(), "norm").pvalue > 0.01
    for axis in range(3):
        series = np.moveaxis(numbers, axis, 0).reshape(numbers.shape[axis], -1)
        correlations = np.corrcoef(series) - np.eye(len(series))
        assert np.abs(correlations).max() < 5.5 / np.sqrt(series.shape[1])


def test_more_rows_columns_or_samples_extend_the_same_draw():
    large = draws.normal(7, range(6), 50, 40)
    assert (draws.normal(7, range(2, 5), 20, 18) == large[2:5, :20, :18]).all()


def test_a_bootstrap_draws_every_row_equally_often_and_apart_from_the_noise():
    rows = draws.bootstrap_rows(3, range(2000), 37)
    assert stats.chisquare(np.bincount(rows.ravel(), minlength=37)).pvalue > 0.01
    assert np.mean([len(set(sample)) for sample in rows]) == approx(37 - 37 * (36 / 37) ** 37, 0.01)
    noise = draws.normal_column(3, range(2000), 37)
    assert stats.kstest(noise.ravel(), "norm").pvalue > 0.01
    assert stats.pearsonr(noise.ravel(), rows.ravel()).pvalue > 0.01


def test_a_seed_means_the_same_in_every_version_of_numpy():
    assert draws.normal(0, range(1, 2), 2, 17)[0, 1, [0, 16]].tolist() == approx(
        [-0.8577383, 0.02293175]
    )


@pytest.mark.parametrize(
    "name", ["collinearity", "freedman", "leakage", "noise", "stability", "truth"]
)
def test_the_size_of_a_batch_changes_nothing(name, monkeypatch):
    together = getattr(simulate, name)(repeats=6)
    monkeypatch.setattr(experiment, "_NUMBERS_IN_A_BATCH", 1)
    apart = getattr(simulate, name)(repeats=6)
    pd.testing.assert_frame_equal(apart.table, together.table)
    assert name != "noise" or (apart.choices == together.choices).all()


@pytest.mark.parametrize(
    "run",
    [
        lambda: simulate.truth(n=100_000, repeats=4, search="subsets"),
        lambda: simulate.truth(n=15, repeats=3000, search="subsets"),
        lambda: simulate.freedman(1000, 0.01, n=2000, repeats=8),
        lambda: simulate.leakage(1000, n=2000, repeats=8),
    ],
)
def test_memory_is_that_of_one_batch(run):
    tracemalloc.start()
    try:
        run()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100e6


def test_collinearity():
    result = simulate.collinearity(0.8, n=12, seed=3, repeats=3)
    for outcome, data in zip(result.outcomes[:, 1], samples(3, 3, 13, 2), strict=True):
        data["x2"] = 0.8 * data["x1"] + 0.6 * data["x2"]
        true_mean = data["x1"] + data["x2"]
        data["y"] += true_mean
        model = fit(["x1", "x2"], data[1:])
        error = np.asarray(model.predict(data[:1]))[0] - true_mean[0]
        assert outcome.tolist() == approx([*model.coefficients["estimate"][1:], error])


@pytest.mark.parametrize(("useless", "n"), [(6, 30), (9, 12), (0, 5)])
def test_noise(useless, n):
    result = simulate.noise(useless, n, seed=2, repeats=4)
    teams = ts.load("baseball")
    generator = np.random.RandomState(2)
    for choices, numbers in zip(result.choices, draws.normal(2, range(4), n, useless), strict=True):
        sample = teams.iloc[generator.permutation(len(teams))[:n]]
        data = pd.DataFrame(numbers).add_prefix("x")
        names = list(data.columns)
        data = data.assign(OBP=sample["OBP"].to_numpy(), y=sample["WP"].to_numpy())
        models = [fit(["OBP", *names[:k]], data) for k in range(useless + 1)]
        losses = [[-m.r2, -m.adj_r2, m.cp(models[-1]), m.aic, m.bic, m.aicc] for m in models]
        assert choices.tolist() == np.nanargmin(losses, axis=0).tolist()


@pytest.mark.parametrize(("search", "n", "signal"), [("nested", 15, 0.6), ("subsets", 40, 1)])
def test_truth(search, n, signal):
    result = simulate.truth(n, signal, seed=5, repeats=2, search=search)
    candidates = range(256) if search == "subsets" else [2**k - 1 for k in range(9)]
    distances = []
    for choices, data in zip(result.choices, samples(5, 2, n, 8), strict=True):
        true_misfit = -2 * stats.norm.logpdf(data["y"]).sum()
        true_mean = signal * data[["x1", "x2", "x3"]].sum(axis=1)
        data["y"] += true_mean
        models = [fit([f"x{j + 1}" for j in range(8) if c >> j & 1], data) for c in candidates]
        losses = [[m.aic, m.bic, m.cp(models[-1]), -m.adj_r2, m.press, m.aicc] for m in models]
        assert choices.tolist() == [candidates[best] for best in np.argmin(losses, axis=0)]
        for size in range(9):
            best = min((m for m in models if len(m.terms) == size), key=lambda m: m.sse)
            variance = best.sse / n
            squares = 1 + (best.predict(data) - true_mean) ** 2
            twice_kl = (np.log(variance) + squares / variance - 1).sum()
            estimates = np.array([best.aic + 2, best.aic - 2 * (size + 1), best.aicc + 2])
            distances.append([twice_kl, *(estimates - true_misfit)])
    assert result.distances.to_numpy() == approx(np.reshape(distances, (2, 9, 4)).mean(axis=0))


def test_freedman():
    result = simulate.freedman(12, 0.15, n=31, seed=1, repeats=6)
    expected = {method: [] for method in result.tallies}
    for data in samples(1, 6, 31, 12):
        for method, terms, rows in [
            ("no selection", data.columns[1:6], data),
            ("same data", data.columns[1:][p_values_alone(data) < 0.15], data),
            ("split", data.columns[1:][p_values_alone(data[:15]) < 0.15], data[15:]),
        ]:
            expected[method].extend(fit(terms, rows).intervals()[["lower", "upper"]].to_numpy()[1:])
    for method, intervals in expected.items():
        assert result.tallies[method].examples == approx(np.array(intervals))
        covered = [lower < 0 < upper for lower, upper in intervals]
        assert result.table.loc[method, "coverage"] == approx(np.mean(covered))


def test_leakage():
    result = simulate.leakage(15, keep=3, n=23, seed=4, repeats=2)
    folds = np.arange(23) % 10
    new = pd.DataFrame(np.random.RandomState(0).normal(size=(40_000, 16)))

    def select(data):
        return fit(p_values_alone(data).nsmallest(3).index, data)

    for mspe, data in zip(result.mspe, samples(4, 2, 23, 15), strict=True):
        model = select(data)
        assert mspe[0] == approx(ts.cross_validate(model.formula, data, folds=folds).mspe)
        errors = [
            data["y"][folds == fold] - select(data[folds != fold]).predict(data[folds == fold])
            for fold in range(10)
        ]
        assert mspe[1] == approx(np.mean(pd.concat(errors) ** 2))
        assert mspe[2] == approx(model.mspe(new.set_axis(data.columns, axis=1)), rel=0.03)


def awkward_table():
    """A rare level, an exact dependency, and columns of very different sizes."""
    generator = np.random.RandomState(0)
    data = pd.DataFrame(generator.normal(size=(40, 4)), columns=["y", "a", "b", "c"])
    data["y"] += 0.4 * data["a"] * (1 + data["b"])
    data["g"] = ["rare", *["u", "v", "w"] * 13]
    data["huge"] = data["c"] * 1e170
    return data.assign(total=data["a"] + data["b"], far=data["c"] + 1e9, tiny=data["b"] * 1e-9)


@pytest.mark.parametrize("direction", ["backward", "forward", "both"])
@pytest.mark.parametrize("by", ["p", "aic", "aicc", "bic", "cp", "adj_r2"])
@pytest.mark.parametrize(
    ("formula", "data"),
    [
        ("mpg ~ C(cylinders) + weight * origin + acceleration", ts.load("auto")[::5]),
        ("y ~ a * b + g + c", awkward_table()),
        ("y ~ a + b + total", awkward_table()),
        ("y ~ a + b + total + tiny + I(a - b)", awkward_table()),
        ("y ~ a + b + c + I(a + 1e-7 * (b + c))", awkward_table()),
        ("y ~ a + far + tiny", awkward_table()),
        ("y ~ a + huge", awkward_table()),
    ],
    ids=[
        "factors",
        "rare level",
        "dependency",
        "overlapping dependencies",
        "tiny weights",
        "sizes",
        "overflow",
    ],
)
def test_stability(formula, data, by, direction):
    result = simulate.stability(formula, data, by, direction, seed=8, repeats=4)
    all_noise = draws.normal_column(8, range(4), len(data))
    all_rows = draws.bootstrap_rows(8, range(4), len(data))
    names = [*result.names[:-1], "noise"]
    for chosen, noise, rows in zip(result.chosen, all_noise, all_rows, strict=True):
        sample = data.assign(noise=noise).iloc[rows]
        model = ts.stepwise(f"{formula} + noise", sample, direction, by).model
        assert set(compress(names, chosen)) == set(model.terms)


@pytest.mark.parametrize("direction", ["backward", "forward", "both"])
def test_exact_dependencies_need_no_separate_searches(direction):
    """teams has RD = R − RA and OPS = OBP + SLG, so its searches meet ties."""
    engine = Design("W ~ .", ts.load("teams")).engine
    rule = Rule(direction, "aic")
    rows = draws.bootstrap_rows(0, range(20), engine.n)
    centred = np.column_stack([engine.x, engine.y]) - engine.means
    correlations = sweep.correlations_of(centred[rows])
    chosen, clear = StackedSearch(engine, rule, engine.full).run(correlations)
    assert clear.all()
    for terms, sample in zip(chosen, map(engine.on_rows, rows), strict=True):
        first = sample.full if direction == "backward" else sample.fit(())
        assert tuple(np.flatnonzero(terms)) == final(first, rule).terms
