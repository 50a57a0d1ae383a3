"""Values printed by R 4.2.2, with leaps and car."""

import pandas as pd
import pytest
from pytest import approx
from tables import BASEBALL, CARS, CEMENT, as_printed

import teachsel as ts


@pytest.mark.parametrize(
    ("terms", "estimates", "errors", "summary"),
    [
        ("OBP", "-0.24102 2.26964", "0.03837 0.11745", "0.06187 0.2329 0.2323 373.4"),
        ("SLG", "0.16101 0.85224", "0.02210 0.05542", "0.06469 0.1612 0.1606 236.4"),
        (
            "OBP + SLG",
            "-0.22136 2.07235 0.11257",
            "0.04123 0.19188 0.08659",
            "0.06185 0.2339 0.2327 187.7",
        ),
    ],
)
def test_baseball_models(terms, estimates, errors, summary):
    model = ts.fit(f"WP ~ {terms}", BASEBALL)
    assert model.coefficients["estimate"].tolist() == as_printed(estimates)
    assert model.coefficients["se"].tolist() == as_printed(errors)
    assert [model.sigma, model.r2, model.adj_r2, model.f] == as_printed(summary)


def test_baseball_update():
    both = ts.fit("WP ~ OBP", BASEBALL).add("SLG")
    assert [both.coefficients.loc["SLG", "p"], both.drop("OBP").f] == as_printed("0.194 236.4")


def test_baseball_chosen_model():
    full = ts.fit("WP ~ .", BASEBALL)
    path = ts.stepwise("WP ~ .", BASEBALL, direction="backward", by="aic")
    assert path.steps["term"].tolist() == ["SLG", "OBP", "BA"]
    model = path.model
    assert model.coefficients["estimate"].tolist() == as_printed("0.4957 5.972e-4 0.01790 0.009523")
    assert model.coefficients["t"].tolist() == as_printed("627.027 73.220 8.263 2.545")
    assert [model.sigma, model.r2, model.adj_r2] == as_printed("0.02366 0.8880 0.8877")
    assert [model.aic, model.bic] == as_printed("-5725.309746 -5704.844170")
    loo = ts.cross_validate(model.formula, BASEBALL, folds="loo")
    assert [model.f, model.cp(full), loo.mspe] == as_printed("3246 1.775212 5.611140e-4")
    assert ts.vif(model)["vif"].tolist() == as_printed("1.545945 1.640246 1.246315")
    vifs = "4.524270 3.101265 4.237220 1.825255 1.669483 1.249986"
    assert ts.vif(full)["vif"].tolist() == as_printed(vifs)


def test_baseball_subsets_on_the_split_where_criteria_disagree():
    train, test = ts.split(BASEBALL, train=0.8, seed=42, rng="R")
    subsets = ts.best_subsets("WP ~ .", train, test=test)
    order = ["RD", "Playoffs", "Champion", "BA", "OBP", "SLG"]
    for found in (subsets, ts.best_subsets("WP ~ .", BASEBALL)):
        assert list(map(set, found.table["terms"])) == [set(order[:size]) for size in range(7)]

    table = ts.compare(*map(subsets.model, range(1, 7)), test=test, convention="step")
    expected = {
        "aic": "-7306.9517 -7359.2584 -7361.0051 -7359.6047 -7359.2730 -7357.4038",
        "bic": "-7297.1664 -7344.5805 -7341.4345 -7335.1414 -7329.9171 -7323.1553",
        "adj_r2": "0.8830457 0.8892066 0.8895147 0.8894693 0.8895436 0.8894453",
        "cp": "58.90258 5.12075 3.38455 4.78797 5.12988 7.00000",
        "mspe": "6.122592e-4 5.439506e-4 5.378541e-4 5.392664e-4 5.431514e-4 5.432137e-4",
    }
    for name, values in expected.items():
        assert table[name].tolist() == as_printed(values)
    for name in ("adj_r2", "cp", "mspe"):
        assert subsets.table[name][1:].tolist() == as_printed(expected[name])
    assert [len(subsets.best(name).terms) for name in expected] == [3, 2, 5, 3, 3]


def moves(path):
    return " ".join(path.steps["action"].map({"add": "+", "drop": "-"}) + path.steps["term"])


def test_cement_searches():
    both = ts.stepwise("y ~ .", CEMENT, direction="both", by="p", enter=0.15, remove=0.15)
    assert moves(both) == "+x4 +x1 +x2 -x4"
    assert both.steps["p"].tolist()[2:] == as_printed("0.05169 0.20540")
    assert both.steps["cp"].tolist() == as_printed("138.7308 5.4959 3.0182 2.6782")
    assert moves(ts.stepwise("y ~ .", CEMENT, direction="backward")) == "-x3 -x4"
    assert moves(ts.stepwise("y ~ .", CEMENT, direction="forward", by="aic")) == "+x4 +x1 +x2"
    subsets = ts.best_subsets("y ~ .", CEMENT)
    assert subsets.best("cp").terms == ("x1", "x2")
    assert subsets.best("aic").terms == ("x1", "x2", "x4")


def test_cement_models():
    full, small = ts.fit("y ~ .", CEMENT), ts.fit("y ~ x1 + x2", CEMENT)
    assert [full.f, full.cp(full)] == as_printed("111.5 5.000000")
    assert full.coefficients["p"].min() > 0.07
    assert ts.vif(full)["vif"].tolist() == as_printed("38.49621 254.42317 46.86839 282.51286")
    test, loo = ts.f_test(small, full), ts.cross_validate(small.formula, CEMENT, folds="loo")
    assert [test.f, test.p, loo.mspe] == as_printed("0.8391208 0.4668465 7.2217343")


@pytest.mark.parametrize(
    ("convention", "values"),
    [("statsmodels", "62.312 64.007"), ("R", "64.312 66.572"), ("step", "25.420 27.115")],
)
def test_conventions(convention, values):
    table = ts.compare(ts.fit("y ~ x1 + x2", CEMENT), convention=convention)
    assert table[["aic", "bic"]].iloc[0].tolist() == as_printed(values)


@pytest.mark.parametrize(
    ("formula", "p", "sse", "last_estimate", "prediction"),
    [
        ("mpg ~ factor(cyl) * wt", 6, 155.8888004, 3.454587335, 20.0685267),
        ("mpg ~ as.factor(cyl):wt", 4, 220.3651228, -4.264420867, 20.26259884),
        ("mpg ~ factor(cyl) / wt", 6, 155.8888004, -2.192437926, 20.0685267),
        ("mpg ~ factor(cyl) * factor(am)", 6, 239.0591667, -4.825, 20.56666667),
        ("mpg ~ factor(cyl):factor(am)", 6, 239.0591667, None, 20.56666667),
        ("mpg ~ wt + factor(cyl):wt + factor(am):wt", 5, 216.9245129, None, 19.68546518),
        ("mpg ~ wt + poly(hp, 2)", 4, 159.5174337, 6.899699783, 21.2642649),
        ("mpg ~ poly(hp, 2, raw=T)", 3, 274.6316615, 0.0004208156294, 20.87187107),
        ("log(mpg) ~ log(hp) + I(wt^2)", 3, 0.3688748119, -0.02258028712, 3.038582067),
        ("mpg ~ (hp + wt + am)^2", 7, 119.3184709, -2.773036818, 19.79541284),
        ("mpg ~ (. - cyl)^2", 7, 119.3184709, -2.773036818, 19.79541284),
        ("mpg ~ scale(hp)", 2, 447.6743135, -4.677926457, 21.91146717),
        ("mpg ~ bs(hp, df=4)", 5, 269.4999045, -16.21980622, 20.5110942),
        ("mpg ~ wt + I(hp > 150)", 3, 265.6292179, -1.705635916, 21.82002542),
    ],
)
def test_formulas(formula, p, sse, last_estimate, prediction):
    model = ts.fit(formula, CARS)
    new = pd.DataFrame({"cyl": [6], "hp": [120], "wt": [3], "am": [1]})
    assert [model.p, model.sse, *model.predict(new)] == approx([p, sse, prediction])
    if last_estimate:
        assert model.coefficients["estimate"].iloc[-1] == approx(last_estimate)


def test_a_spline_goes_on_past_the_fitted_rows():
    model = ts.fit("mpg ~ bs(hp, df=4)", CARS)
    assert model.predict(pd.DataFrame({"hp": [40, 400]})).tolist() == approx(
        [34.25077161, 17.34598979]
    )


def test_a_factor_moves_whole():
    full = ts.fit("mpg ~ C(cyl) + hp + am", CARS)
    test = ts.f_test(full.drop("C(cyl)"), full)
    assert [test.f, test.df, test.p, full.cp(full)] == as_printed("3.3025 2.0 0.0521 5.000000")
    assert ts.vif(full)["vif"].tolist() == as_printed("5.48692 4.23890 1.66865")
    assert ts.vif(full)["df"].tolist() == [2, 1, 1]
    row = ts.compare(full, convention="R").iloc[0]
    assert [row["aic"], row["bic"]] == approx([161.00334124, 169.79775665])


def test_generalised_vif_with_an_interaction():
    table = ts.vif(ts.fit("mpg ~ factor(cyl) * wt + hp", CARS))
    assert table["vif"].tolist() == approx([2041.648243288, 9.173582046, 3.533401191, 3598.4176197])
    assert table["adjusted"].iloc[0] == approx(6.721949259**2)


def test_step_with_interactions():
    formula = "mpg ~ factor(cyl) * wt + hp * am"
    backward = ts.stepwise(formula, CARS, direction="backward", by="aic")
    assert moves(backward) == "-hp:am -am"
    assert backward.steps["sse"].tolist() == approx([133.3969108, 135.3929659])
    assert moves(ts.stepwise(formula, CARS, by="bic")) == "+wt +hp"


def test_regsubsets():
    cp = "16.204652504 20.971374086 4.363004841 4.978579325 4.051862492 4.634840082 5.000000"
    assert ts.best_subsets("mpg ~ .", CARS, nbest=2).table["cp"][1:].tolist() == as_printed(cp)
