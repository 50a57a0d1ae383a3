"""A model's coefficient table, and each criterion's formula with its numbers filled in."""

from teachsel import digits
from teachsel.explore import markup
from teachsel.least_squares.criteria import IN_SAMPLE
from teachsel.linear.model import Model


def coefficients(model: Model) -> str:
    columns = (column.tolist() for column in model.solution.coefficients())
    rows = [
        (name, digits.number(estimate), digits.number(se), digits.fixed(t, 2), digits.p_value(p))
        for name, estimate, se, t, p in zip(model.coefficient_names, *columns, strict=True)
    ]
    return markup.table(["Coefficient", "Estimate", "SE", "t", "p"], rows)


def formulas(model: Model) -> str:
    n, p, criteria = model.n, model.p, model.design.engine.criteria
    shown = (model.sse, model.sst, criteria.full_variance, 1 - model.r2)
    sse, sst, variance, unexplained = (digits.number(value, 5) for value in shown)
    misfit = digits.fixed(model.aic - 2 * p, 2)
    score = {name: digits.score(name, model.solution.score(name)) for name in IN_SAMPLE}
    worked = [
        ("R²", "1 − SSE/SST", f"1 − {sse}/{sst}", score["r2"]),
        (
            "Adj. R²",
            "1 − (1−R²)(n−1)/(n−p)",
            f"1 − {unexplained} × {n - 1}/{n - p}",
            score["adj_r2"],
        ),
        ("Cp", "SSE/MSE(full) + 2p − n", f"{sse}/{variance} + {2 * p} − {n}", score["cp"]),
        ("AIC", "−2 log L + 2p", f"{misfit} + 2 × {p}", score["aic"]),
        ("BIC", "−2 log L + p log n", f"{misfit} + {p} log {n}", score["bic"]),
        ("−2 log L", "n log(2π SSE/n) + n", f"n log(2π × {sse}/n) + n", misfit),
    ]
    rows = [(name, *(f"= {step}" for step in steps)) for name, *steps in worked]
    return markup.table(["", "Formula", f"With n = {n:,} and p = {p}", ""], rows, "ts-formulas")
