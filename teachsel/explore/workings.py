"""A model's coefficient table, and each criterion's formula with its numbers filled in."""

from teachsel import digits
from teachsel.explore import markup
from teachsel.least_squares.criteria import LABELS
from teachsel.linear.model import Model

_DIGITS = 5


def coefficients(model: Model) -> str:
    columns = (column.tolist() for column in model.solution.coefficients())
    rows = [
        (name, digits.number(estimate), digits.number(se), digits.fixed(t, 2), digits.p_value(p))
        for name, estimate, se, t, p in zip(model.coefficient_names, *columns, strict=True)
    ]
    return markup.table(["Coefficient", "Estimate", "SE", "t", "p"], rows)


def formulas(model: Model, criterion: str) -> str:
    """AICc is worked in place of AIC while it is the chosen `criterion`."""
    n = model.n
    p = model.p
    sse = digits.number(model.sse, _DIGITS)
    sst = digits.number(model.sst, _DIGITS)
    mse_full = digits.number(model.design.engine.full.variance, _DIGITS)
    unexplained = digits.number(1 - model.r2, _DIGITS)
    deviance = digits.fixed(model.aic - 2 * p, 2)  # −2 log L

    def worked(name: str, formula: str, with_numbers: str) -> tuple[str, ...]:
        label = "Adj. R²" if name == "adj_r2" else LABELS[name]
        value = digits.score(name, model.solution.score(name))
        return label, f"= {formula}", f"= {with_numbers}", f"= {value}"

    aic = worked("aic", "−2 log L + 2p", f"{deviance} + 2 × {p}")
    aicc = worked(
        "aicc",
        "AIC + 2(p+1)(p+2)/(n−p−2)",
        f"{digits.score('aic', model.aic)} + {2 * (p + 1) * (p + 2)}/{n - p - 2}",
    )
    rows = [
        worked("r2", "1 − SSE/SST", f"1 − {sse}/{sst}"),
        worked("adj_r2", "1 − (1−R²)(n−1)/(n−p)", f"1 − {unexplained} × {n - 1}/{n - p}"),
        worked("cp", "SSE/MSE(full) + 2p − n", f"{sse}/{mse_full} + {2 * p} − {n}"),
        aicc if criterion == "aicc" else aic,
        worked("bic", "−2 log L + p log n", f"{deviance} + {p} log {n}"),
        ("−2 log L", "= n log(2π SSE/n) + n", f"= n log(2π × {sse}/n) + n", f"= {deviance}"),
    ]
    return markup.table(["", "Formula", f"With n = {n:,} and p = {p}", ""], rows, "ts-formulas")
