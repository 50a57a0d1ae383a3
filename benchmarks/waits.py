"""Everything else that a user waits for."""

import io
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import pandas as pd
import statsmodels.formula.api as smf

import teachsel as ts
from benchmarks.searches import problem
from benchmarks.timing import Row, seconds
from teachsel.paths import NOTEBOOKS


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _large_tables(Path(folder))
        yield from _commands(folder)
    yield from _selections()
    yield from _pictures()


def _large_tables(folder: Path) -> Iterator[Row]:
    for n in (10_000, 100_000, 1_000_000):
        data, size = problem(10, "dense", "AR(0.8)", n).round(4), f"{n:,} × 10"
        data.to_csv(path := folder / "table.csv", index=False)
        ours, peer = (seconds(partial(read, path)) for read in (ts.read, pd.read_csv))
        yield Row(f"`read`, CSV, {size}", ours, "`read_csv`", peer)
        amounts = (1000 * data["x0"] + data["x1"]).map("${:,.2f}".format)
        data.assign(x0=amounts, x1=data.index.map("id{}".format)).to_csv(path, index=False)
        ours, peer = (seconds(partial(read, path)) for read in (ts.read, pd.read_csv))
        yield Row(f"`read`, CSV with ids and amounts, {size}", ours, "`read_csv`", peer)
        formula = "y ~ " + " + ".join(data.columns[:-1])
        peer = seconds(lambda f=formula, d=data: smf.ols(f, d).fit())
        for function in (ts.fit, ts.best_subsets, ts.cross_validate):
            work = partial(function, formula, data)
            label = f"`{function.__name__}`, {size} ({_megabytes(work)} MB)"
            yield Row(label, seconds(work), "one statsmodels fit", peer)
        yield Row(
            f"Open `explore.criteria`, {size}", seconds(partial(_open, "criteria", formula, data))
        )
        yield Row(
            f"Resample `explore.folds`, {size}", seconds(ts.explore.folds(formula, data).resample)
        )
    problem(10, "dense", "AR(0.8)", 20_000).to_excel(path := folder / "table.xlsx", index=False)
    ours, peer = (seconds(partial(read, path)) for read in (ts.read, pd.read_excel))
    yield Row("`read`, xlsx, 20,000 × 10", ours, "`read_excel`", peer)


def _selections() -> Iterator[Row]:
    teams, mixed = ts.load("teams"), problem(25, "dense", "all 0.7")
    for column in mixed.columns[:8]:
        mixed[column] = pd.qcut(mixed[column], 4, labels=list("abcd"))
    pairs, wide = "W ~ (OBP + SLG + ERA + SV + FP + league)**2", problem(100, "sparse", "all 0.7")

    def by_bic(formula: str, train: pd.DataFrame):
        return ts.stepwise(formula, train, by="bic").model

    hardest = partial(ts.best_subsets, "y ~ .", problem(40, "dense", "AR(0.8)"))
    yield Row(
        f"`best_subsets`, 40 terms, dense, AR(0.8) ({_megabytes(hardest)} MB)", seconds(hardest)
    )
    for work, call in {
        "`best_subsets`, teams": lambda: ts.best_subsets("W ~ .", teams),
        "`best_subsets`, 25 terms, 8 of 3 df": lambda: ts.best_subsets("y ~ .", mixed),
        "`best_subsets`, 6 terms and their 15 pairs": lambda: ts.best_subsets(pairs, teams),
        "`best_subsets`, up to 4 of 100": lambda: ts.best_subsets("y ~ .", wide, max_terms=4),
        "`stepwise`, 25 terms, 8 of 3 df": lambda: ts.stepwise("y ~ .", mixed),
        "`stepwise` inside 10 folds, teams": lambda: ts.cross_validate(
            "W ~ .", teams, select=by_bic
        ),
        "`compare_methods`, teams": lambda: ts.compare_methods("W ~ .", teams),
        "`cv_by_size`, teams": lambda: ts.cv_by_size("W ~ .", teams),
    }.items():
        yield Row(work, seconds(call))


def _pictures() -> Iterator[Row]:
    teams = ts.load("teams")
    wide = problem(80, "sparse", "AR(0.8)", n=3_000)
    for column in wide.columns[:30]:
        wide[column] = pd.qcut(wide[column], 5, labels=list("abcde"))
    work = "Open `explore.criteria`, 3,000 × 80, 30 of them categories"
    yield Row(work, seconds(partial(_open, "criteria", "y ~ .", wide)))
    for name in ("criteria", "stepwise", "subsets", "folds", "vif", "diagnostics", "shrinkage"):
        yield Row(f"Open `explore.{name}`, teams", seconds(partial(_open, name, "W ~ .", teams)))
    results = {
        "stepwise": ts.stepwise("W ~ .", teams),
        "best_subsets": ts.best_subsets("W ~ .", teams),
        "cross_validate": ts.cross_validate("W ~ .", teams),
        "fit": ts.fit("W ~ .", teams),
        "lasso": ts.lasso("W ~ .", teams),
        "cv_by_size": ts.cv_by_size("W ~ .", teams),
        "inflation": ts.inflation(ts.fit("W ~ .", teams)),
    }
    figures = {f"{name}(…).plot()": result.plot for name, result in results.items()}
    for name, draw in (figures | {"scatter": partial(ts.scatter, "W ~ .", teams)}).items():
        yield Row(f"`{name}` to PNG, teams", seconds(lambda d=draw: d().savefig(io.BytesIO())))


def _commands(folder: str) -> Iterator[Row]:
    master, lesson = min(NOTEBOOKS.glob("solutions/*.ipynb")), min(NOTEBOOKS.glob("lessons/05*"))
    for words in (
        ["start", "--copy-only"],
        ["assign", master, "--output", "."],
        ["handout", lesson],
    ):
        command = [sys.executable, "-m", "teachsel", *words]
        run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
        yield Row(f"`teachsel {words[0]}`", seconds(run))


def _open(name: str, *arguments: object) -> None:
    """With the still that a notebook keeps of it."""
    explorer = getattr(ts.explore, name)(*arguments)
    with redirect_stdout(io.StringIO()):
        explorer._ipython_display_()
    explorer.close()


def _megabytes(work: partial) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6)
