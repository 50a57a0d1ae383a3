"""A model's coefficient table, and each criterion's formula with its numbers filled in."""

from teachsel import digits
from teachsel.explore import markup
from teachsel.numbers.criteria import LABELS
from teachsel.numbers.model import Model


def coefficients(model: Model) -> str:
    columns = (column.tolist() for column in model.solution.coefficients())
    rows = [
        (name, digits.number(estimate), digits.number(se), digits.fixed(t, 2), digits.p_value(p))
        for name, estimate, se, t, p in zip(model.coefficient_names, *columns, strict=True)
    ]
    return markup.table(["Coefficient", "Estimate", "SE", "t", "p"], rows)


def formulas(model: Model) -> str:
    n, p, criteria = model.n, model.p, model.design.engine.criteria
    sse, sst, variance = (
        digits.number(x, 5) for x in (model.sse, model.sst, criteria.full_variance)
    )
    misfit = digits.fixed(model.aic - 2 * p, 2)
    worked = {
        "r2": ("1 − SSE/SST", f"1 − {sse}/{sst}"),
        "adj_r2": (
            "1 − (1 − R²)(n − 1)/(n − p)",
            f"1 − {digits.number(1 - model.r2, 5)} × {n - 1}/{n - p}",
        ),
        "cp": ("SSE/MSE(full) + 2p − n", f"{sse}/{variance} + 2 × {p} − {n}"),
        "aic": ("−2 log L + 2p", f"{misfit} + 2 × {p}"),
        "bic": ("−2 log L + p log n", f"{misfit} + {p} × log {n}"),
    }
    rows = [
        (
            LABELS[name],
            f"= {rule}",
            f"= {numbers}",
            f"= {digits.score(name, model.solution.score(name))}",
        )
        for name, (rule, numbers) in worked.items()
    ]
    rows.append(
        ("−2 log L", "= n log(2π SSE/n) + n", f"= {n} log(2π × {sse}/{n}) + {n}", f"= {misfit}")
    )
    header = ["Criterion", "Formula", f"With n = {n:,} and p = {p}", ""]
    return markup.table(header, rows, "ts-formulas")
