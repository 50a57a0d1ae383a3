"""The bundled labs, worked as a student would and marked as an instructor would."""

import copy
import json
import re
from collections import Counter
from functools import cache
from itertools import combinations

import nbformat
import numpy as np
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from lab_tools import FROZEN, cell, mark, page, run_in_kernel, said, type_id

import teachsel as ts
from teachsel.labs import Lab
from teachsel.labs.tolerance import Match, match
from teachsel.marking.assign import student_copy
from teachsel.marking.master import Master
from teachsel.paths import NOTEBOOKS

BLANK = re.compile(r"(?m)^( *)(\w+ = |return )?\.\.\.  # your code here$")
HELPERS = """
from itertools import combinations
import statsmodels.formula.api as smf
def ols(terms, data, y="W"):
    return smf.ols(f"{y} ~ " + " + ".join(["1", *terms]), data).fit()
def error(model, data):
    return ((data.W - model.predict(data)) ** 2).mean()
def pooled(fit, data, folds):
    errors = [error(fit(data[folds != k]), data[folds == k]) * sum(folds == k) for k in set(folds)]
    return sum(errors) / len(data)
def score(terms, data, penalty=2):
    X = np.column_stack([np.ones(len(data)), data[list(terms)]])
    sse = np.linalg.lstsq(X, data.W)[1][0]
    return len(data) * np.log(sse) + penalty * len(terms)
def greedy_fit(terms, data, chosen=()):
    moves = [chosen, *((*chosen, term) for term in terms if term not in chosen)]
    move = min(moves, key=lambda s: score(s, data))
    return ols(chosen, data) if move == chosen else greedy_fit(terms, data, move)
def quick_bic(data, names):
    r = data[["W", *names]].corr().to_numpy()
    def bic(terms):
        i = [1 + names.index(term) for term in terms]
        r2 = r[0, i] @ np.linalg.solve(r[np.ix_(i, i)], r[0, i])
        return len(data) * np.log(1 - r2) + np.log(len(data)) * len(terms)
    return bic
def best(terms, data, penalty):
    subsets = [s for k in range(len(terms) + 1) for s in combinations(terms, k)]
    return ols(min(subsets, key=lambda s: score(s, data, penalty)), data)
"""
# Each cell's work, done with statsmodels and brute force: nothing here comes from the masters.
WORK = {
    "lab1-noise": {
        "q1": "a = ols(['OBP', 'ERA'], train); r2_small = round(a.rsquared, 3)",
        "q2": "b = ols(train.columns[1:], train); r2_rise = b.rsquared - a.rsquared",
        "q3": "return 1 - sse / sst * (n - 1) / (n - p)",
        "q4": "aic_small = round(a.aic - 60 * (1 + np.log(2 * np.pi)), 1)",
        "q5": "aicc_difference = b.aic + 1200 / 35 - a.aic - 40 / 55",
        "q6": "bic_difference = b.bic - a.bic",
        "q7": "mspe_large = error(b, test)",
        "q8": "mspe_ratio = error(b, test) / error(a, test)",
        "q10": "real = min(combinations(names, 3), key=lambda s: score(s, mystery))",
    },
    "lab2-forward": {
        "q1": "return np.linalg.lstsq(X, y)[1]",
        "q2": "return min(set(candidates) - set(chosen), key=lambda t: sse(data, [*chosen, t]))",
        "q3": "first_three = []\n"
        "while len(first_three) < 3: first_three += [best_addition(teams, first_three, names)]",
        "q5": "chosen, scores = [], []\n"
        "while True:\n"
        "    scores += [500 * np.log(sse(data, chosen) / 500) + penalty * (1 + len(chosen))]\n"
        "    if scores[-1] > min(scores) or len(chosen) == len(candidates): return min(scores)\n"
        "    chosen += [best_addition(data, chosen, candidates)]",
        "q6": "best_pair = {legend['R'], legend['RA']}",
        "q7": "first = legend['rating']\n"
        "greedy = min(sse(rated, [first, other]) for other in letters if other != first)\n"
        "sse_ratio = greedy / sse(rated, best_pair)",
    },
    "lab3-validation": {
        "q1": "training_error = error(smf.ols(formula, teams).fit(), teams)",
        "q2": "fold_error = error(smf.ols(formula, teams[folds != 0]).fit(), teams[folds == 0])",
        "q3": "return pooled(lambda rows: smf.ols(formula, rows).fit(), data, folds)",
        "q4": "loo_error = cv_error(formula, teams, np.arange(50))",
        "q5": "leaky_error = cv_error(screen(junk), junk, folds)",
        "q6": "fresh_error = error(smf.ols(screen(junk), junk).fit(), fresh)",
        "q7": "leak = 'Choosing the columns'",
        "q8": "corrected_error = pooled(lambda d: smf.ols(screen(d), d).fit(), junk, folds)",
    },
    "lab4-capstone-wins": {
        "q1": "parts = ols(counts, train, 'score').params.nlargest(3).index",
        "q2": "vif_obp = np.linalg.inv(train[['OBP', 'SLG', 'BA', 'H', 'BB', 'ERA']].corr())[0, 0]",
        "q3": "lean = ['OBP', 'SLG', 'ERA']\n"
        "se_ratio = ols([*lean, 'BA', 'H', 'BB'], train).bse.OBP / ols(lean, train).bse.OBP",
        "q5": "consequence = 'SV'",
        "q6": "eight = candidates[4:].split(' + ')\n"
        "bic_saving = ols(eight, train).bic - best(eight, train, np.log(150)).bic",
        "q7": "twenty = wide[4:].split(' + ')\n"
        "procedure_error = pooled(lambda rows: greedy_fit(twenty, rows), train, folds)",
        "q8": "residual_plot = final.plot(panel='residuals')",
        "q9": "full_mspe = error(ols(eight, train), test)",
    },
    "lab5-salaries": {
        "q1": "import matplotlib.pyplot as plt\n"
        "a = ols(['RBI', 'years'], train, 'salary')\n"
        "residual_plot = plt.scatter(a.fittedvalues, a.resid)",
        "q2": "train, test = [rows.assign(W=np.log(rows.salary)) for rows in (train, test)]\n"
        "f_statistic = ols(['RBI', 'years', 'years2'], train).tvalues.years2 ** 2",
        "q3": "subsets = (s for k in range(7) for s in combinations(names, k))\n"
        "chosen_terms = min(subsets, key=quick_bic(train, names))",
        "q4": "m = ols(chosen_terms, train)\n"
        "influential = train.index[np.argsort(-m.get_influence().cooks_distance[0])[:3]]",
        "q5": "his = train.index.get_loc(influential[0])\n"
        "change = m.resid.iloc[his] - m.get_influence().resid_press[his]",
        "q6": "upper = m.get_prediction(new_player).conf_int(obs=True)[0, 1]\n"
        "upper_millions = np.exp(upper) / 1e6",
        "q7": "path = ts.lasso('log(salary) ~ ' + ' + '.join(names), train, folds=folds)\n"
        "penalty = path.table.mspe.idxmin()",
        "q8": "lasso_mspe = error(path.at(penalty), test)",
        "q9": "full_mspe = error(ols(names, train), test)",
    },
}
# A slip for each lab: the cell, the work, and what the feedback must call it.
SLIPS = {
    "lab1-noise": ("q4", "aic_small = a.aic", "another convention for AIC"),
    "lab2-forward": ("q6", "best_pair = [legend['R'], legend['DP']]", "follows correctly from"),
    "lab3-validation": ("q4", "loo_error = training_error", "training error, not the"),
    "lab4-capstone-wins": ("q9", "full_mspe = error(ols(eight, train), train)", "training error"),
    # Q4 to Q6 are then worked from the wrong model, and keep their points.
    "lab5-salaries": ("q3", "chosen_terms = ['HR', 'age']", "follows correctly from"),
}


@cache
def master(name):
    return Master(NOTEBOOKS / "solutions" / f"{name}.ipynb")


def worked(name, student, work, explorers=False):
    notebook = type_id(nbformat.read(NOTEBOOKS / "labs" / f"{name}.ipynb", 4), student)
    cell(notebook, "open").source += HELPERS
    for each in notebook.cells:
        if each.id in work:
            indent = BLANK.search(each.source)[1]
            lines = "\n".join(indent + line for line in work[each.id].splitlines())
            each.source = BLANK.sub("", BLANK.sub(lines, each.source, count=1))
        if work:
            each.source = each.source.replace('r"""\n', 'r"""\nBecause.')
    notebook.cells = [one for one in notebook.cells if explorers or "ts.explore" not in one.source]
    return notebook


@pytest.fixture(scope="module")
def kernel():
    """One kernel serves every notebook here, since starting it takes longer than the work."""
    manager = AsyncKernelManager(kernel_name="python3")
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


def test_every_master_is_tested():
    for folder in ("solutions", "labs"):
        assert {path.stem for path in (NOTEBOOKS / folder).glob("*.ipynb")} == set(WORK)


@pytest.mark.parametrize("name", WORK)
def test_the_class_copy_is_in_step_with_its_master(name):
    stored = nbformat.read(NOTEBOOKS / "labs" / f"{name}.ipynb", 4)
    assert stored == student_copy(master(name)), f"Run teachsel assign on {name} again."
    assert not any(each.get("outputs") for each in master(name).notebook.cells)


@pytest.mark.parametrize("name", WORK)
def test_the_points_in_the_prose_are_the_points_awarded(name):
    prose = "\n".join(each.source for each in master(name).notebook.cells)
    stated = {q: int(points) for q, points in re.findall(r"\*\*(Q\d+)\*\* \((\d) point", prose)}
    assert stated == {q: question.points for q, question in master(name).questions.items()}
    assert f"{sum(stated.values())} points. " in prose


@pytest.mark.parametrize("name", WORK)
def test_right_work_gets_full_marks_and_other_work_does_not(tmp_path, kernel, name):
    where, slip, advice = SLIPS[name]
    files = {
        "blank": worked(name, "blank", {}),
        "right": worked(name, "right", WORK[name], explorers=True),
        "wrong": worked(name, "wrong", WORK[name] | {where: slip}),
    }
    reset = nbformat.v4.new_code_cell("%reset -f")
    together = copy.copy(files["blank"])
    together.cells = [each for notebook in files.values() for each in [*notebook.cells, reset]]
    run_in_kernel(together, kernel)
    assert "All are answered" in said(files["right"])[-1]
    assert all(line.startswith("○") for line in said(files["blank"])[1:])
    outputs = [each for one in files["right"].cells for each in one.get("outputs", [])]
    assert not [each for each in outputs if each.get("name") == "stderr" or "ename" in each]

    files["copied"] = json.loads(
        json.dumps(files["right"]).replace('"right', '"copier').replace('\\"right', '\\"copier')
    )
    rows = mark(tmp_path, files, against=master(name).path)
    questions = master(name).questions
    automatic = {q: asked for q, asked in questions.items() if not asked.by_hand}
    full = {q: str(asked.points) for q, asked in automatic.items()}
    assert rows["right"].items() >= full.items()
    assert rows["wrong"].items() >= (full | {where.upper(): "0"}).items()
    assert advice in page(tmp_path, "wrong")
    by_hand = ", ".join(q for q in questions if q not in automatic)
    assert rows["right"]["held because"] == f"To mark by hand: {by_hand}."
    n_figures = sum(asked.kind == "figure" for asked in questions.values())
    assert page(tmp_path, "right").count("<img") == n_figures
    assert (rows["blank"]["status"], rows["blank"]["total"]) == ("no answers", "")
    assert {rows["copied"][q] for q in automatic if automatic[q].kind != "choice"} == {"0"}


@pytest.mark.parametrize("name", WORK)
def test_answers_differ_between_students_and_from_the_known_mistakes(name):
    keys = [master(name).answers(f"s{number}") for number in range(25)]
    shared = Counter()
    for mine, theirs in combinations(keys, 2):
        shared.update(q for q in mine if mine[q].judge(theirs[q].answer)[0])
    for q, asked in keys[0].items():
        most = {"number": 0.02, "function": 0.07, "terms": 0.15, "path": 0.03}.get(asked.kind, 1)
        assert shared[q] <= most * 300, q
        accepted = [key[q].judge(wrong)[0] for key in keys for wrong, _ in key[q].mistakes]
        # For some samples, a wrong method leads to the right terms.
        may_coincide = name == "lab5-salaries" and asked.kind in ("terms", "path")
        assert sum(accepted) <= (len(accepted) / 3 if may_coincide else 0), q


def test_a_released_lab_keeps_its_name_only_with_its_key():
    keys = json.loads((FROZEN / "keys-v1.json").read_text())
    for name, released in keys.items():
        (path,) = NOTEBOOKS.glob(f"solutions/**/{name}.ipynb")
        key = Master(path).answers("ab123")
        assert list(key) == list(released)
        for q, (points, answer) in released.items():
            assert key[q].points == points
            assert key[q].by_hand or match(answer, key[q].answer) == Match.SAME, (name, q)


def test_what_lab_1_says_about_the_criteria_is_true():
    teams = ts.load("teams")
    prefers_large = Counter()
    for number in range(200):
        lab = Lab("lab1-noise", f"s{number}")
        rows = lab.sample(teams, 460)
        train = rows[["W", "OBP", "ERA"]].join(lab.noise(rows, 20)).iloc[:60]
        small = ts.fit("W ~ OBP + ERA", train)
        large = ts.fit("W ~ .", train)
        prefers_large["adj_r2"] += large.adj_r2 > small.adj_r2
        for name in ("aic", "aicc", "bic"):
            prefers_large[name] += getattr(large, name) < getattr(small, name)
    assert 80 < prefers_large["adj_r2"] < 120 and 5 < prefers_large["aic"] < 22
    assert prefers_large["aicc"] + prefers_large["bic"] <= 1


def lead(data, models):
    """The best of some models of one size, and its lead over the next in AIC or BIC."""
    products = np.cov(data, rowvar=False)
    place = {name: position for position, name in enumerate(data.columns)}
    scores = []
    for terms in models:
        chosen = [place[name] for name in ("W", *terms)]
        scores.append(-len(data) * np.log(np.linalg.inv(products[np.ix_(chosen, chosen)])[0, 0]))
    best, second = np.argsort(scores)[:2]
    return set(models[best]), scores[second] - scores[best]


def leads(student, teams):
    """Every choice between models in labs 1 and 2: the winner, the one intended, and its lead."""
    lab = Lab("lab1-noise", student)
    rows = lab.sample(teams, 460)
    rows = rows[["W", "OBP", "SLG", "ERA"]].join(lab.noise(rows, 5))
    yield {"OBP", "SLG", "ERA"}, *lead(rows, list(combinations(rows.columns[1:], 3)))

    lab = Lab("lab2-forward", student)
    rows = lab.sample(teams, 500)
    rows = rows.assign(rating=rows["RD"] + 60 * lab.noise(rows, 1)["noise1"])
    measures, rated = (
        ["SV", "CG", "HR", "triples", "HRA", "DP"],
        ["rating", "R", "RA", "triples", "DP"],
    )
    for k in range(3):
        yield set(measures[: k + 1]), *lead(rows, [[*measures[:k], new] for new in measures[k:]])
    yield {"ERA", "OPS"}, *lead(rows, [["ERA", "RA"], ["ERA", "OPS"]])
    yield {"rating"}, *lead(rows, [[name] for name in rated])
    yield {"R", "RA"}, *lead(rows, list(combinations(rated, 2)))


def test_no_choice_between_models_is_a_near_tie():
    teams = ts.load("teams").drop(columns="league")
    for number in range(300):
        for intended, winner, margin in leads(f"s{number}", teams):
            assert winner == intended and margin > 10, (number, intended)
