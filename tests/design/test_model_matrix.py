"""The columns of categories and interactions: R's models, under names that stay the same."""

import pytest
from pytest import approx
from tables import CARS, MIXED, refused

import teachsel as ts
from teachsel.design.design import Design

DATA = CARS.assign(b=CARS["am"] == 1, g=["p", "q"] * 16)

# The rank and the SSE of R's lm(mpg ~ ...)
FROM_R = [
    ("b:wt", 3, 269.757768),
    ("b * wt", 4, 188.007666),
    ("wt + b:wt", 3, 269.757768),
    ("b + b:g", 4, 647.890905),
    ("b:g", 4, 647.890905),
    ("I(hp > 120):wt", 3, 251.291217),
    ("g:wt", 3, 275.320420),
    ("g / wt", 4, 234.173031),
    ("g * factor(cyl)", 6, 258.715556),
    ("g / factor(cyl)", 6, 258.715556),
    ("g:factor(cyl)", 6, 258.715556),
    ("wt + g:wt + factor(cyl):wt", 5, 217.983967),
    ("wt + g:b:wt", 5, 241.994988),
    ("(wt + hp + g)^2", 7, 90.783525),
    ("wt * hp * b", 8, 117.062295),
    ("poly(wt, 2) * g", 6, 174.755586),
    ("poly(wt, 2):poly(hp, 2)", 5, 725.085700),
    ("bs(hp, df=5)", 6, 266.524699),
    ("bs(hp, df=4):g", 9, 257.567734),
    ("scale(wt):hp", 2, 514.547673),
    ("log(hp) + I(wt^2)", 3, 201.615519),
]


@pytest.mark.parametrize(("right", "rank", "sse"), FROM_R)
def test_the_model_is_that_of_r(right, rank, sse):
    model = ts.fit(f"mpg ~ {right}", DATA)
    assert len(model.coefficients.dropna()) == len(model.coefficients) == rank
    assert model.sse == approx(sse)
    assert model.predict(DATA[3:4]).tolist() == approx([model.fitted[3]])


@pytest.mark.parametrize("right", [right for right, _, _ in FROM_R])
def test_a_sub_model_is_the_model_that_its_formula_gives(right):
    design = Design(f"mpg ~ {right}", DATA)
    for name in design.engine.names:
        terms = design.with_margins(name)
        alone = Design(design.formula.text(terms), DATA)
        assert design.engine.fit(terms).sse == approx(alone.engine.full.sse)
        assert design.encode(DATA, terms).x[:, design.engine.columns(terms)] == approx(
            alone.engine.x
        )


@pytest.mark.parametrize(
    ("right", "names"),
    [
        ("C(cyl)", "C(cyl)[T.6] C(cyl)[T.8]"),
        ("b * wt", "b wt b:wt"),
        ("b:wt", "b[False]:wt b[True]:wt"),
        ("g / wt", "g[T.q] g[p]:wt g[q]:wt"),
        ("wt * g", "wt g[T.q] wt:g[T.q]"),
        ("g:C(am)", "g[p]:C(am)[1] g[q]:C(am)[0] g[q]:C(am)[1]"),
    ],
)
def test_column_names(right, names):
    assert Design(f"mpg ~ {right}", DATA).column_names == names.split()


def test_each_column_holds_what_its_name_says():
    levels = {"a": "x:y]", "b": "[T.1]", "c": "f0"}
    data = MIXED.assign(g=MIXED["g"].map(levels))
    design = Design("y ~ g:poly(x, 2, raw=True)", data)
    expected = {
        f"g[{level}]:poly(x, 2, raw=True)[{power}]": (data["g"] == level) * data["x"] ** power
        for level in sorted(levels.values())
        for power in (1, 2)
    }
    assert design.column_names == list(expected)
    for column, values in zip(design.engine.x.T, expected.values(), strict=True):
        assert column == approx(values.to_numpy())


@pytest.mark.parametrize("dtype", ["boolean", object])
def test_booleans_with_missing_values_are_two_categories_too(dtype):
    data = DATA.assign(b=DATA["b"].astype(dtype).mask(DATA.index == 0))
    assert ts.fit("mpg ~ b:wt", data).sse == approx(ts.fit("mpg ~ b:wt", DATA[1:]).sse)


def test_a_category_with_one_level_adds_nothing():
    assert ts.fit("mpg ~ g * wt", DATA.assign(g="p")).sse == approx(ts.fit("mpg ~ wt", DATA).sse)


def test_too_many_columns_are_refused_before_they_are_built():
    with refused("27,000 columns"):
        ts.fit("y ~ C(x):C(z):C(-x)", MIXED)
