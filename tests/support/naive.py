"""Random problems, and slow, obvious answers to them that share no code with teachsel."""

import itertools
from functools import cache, reduce

import numpy as np
import pandas as pd
from scipy import stats

KINDS = (
    "numeric",
    "correlated",
    "suppressors",
    "categorical",
    "interactions",
    "exact",
    "nested",
    "near",
    "wide",
)
CRITERIA = ("aic", "aicc", "bic", "cp", "adj_r2")


def problem(kind, seed, size=7):
    """A seeded problem with about `size` terms."""
    random = np.random.RandomState([KINDS.index(kind), seed, size])
    n = size - random.randint(2) if kind == "wide" else random.randint(5 * size, 12 * size)
    x = random.normal(size=(n, size))
    if kind != "numeric":
        x += random.normal(size=(n, 2)) @ random.normal(size=(2, size)) * random.uniform(0, 3)
    signal = x @ (random.normal(size=size) * (random.rand(size) < 0.5)) * random.uniform(0, 0.8)
    if kind == "suppressors":  # Pairs that help only together, which greedy searches miss.
        for j in (0, 2):
            x[:, j + 1] = x[:, j] + 0.05 * random.normal(size=n)
            signal += 20 * (x[:, j + 1] - x[:, j])
    if kind in ("exact", "near"):
        blur = 10 ** random.uniform(-6, -2, size=2) * (kind == "near")
        x[:, 2] = x[:, 0] - 2 * x[:, 1] + blur[0] * random.normal(size=n)
        x[:, 4] = 3 * x[:, random.choice([0, 3])] + 1 + blur[1] * random.normal(size=n)
    if kind == "exact" and seed % 2:
        x[:, 5] = 7
    data = pd.DataFrame(x, columns=[f"x{j}" for j in range(size)])

    factors = {"categorical": size // 2, "interactions": 2, "nested": 2}.get(kind, 0)
    for j in range(factors):
        levels = random.randint(2, 4 if kind == "interactions" else 7)
        codes = random.permutation(n) % levels
        data[f"x{j}"] = np.array(list("abcdefg"))[codes]
        signal += random.normal(size=levels)[codes] * random.uniform(0, 1)
    if kind == "nested":  # Factors that share some of their df, or all.
        data["x2"] = np.where(data["x0"] == "a", "first", "other")
        data["x3"] = np.where(data["x1"] == "a", "first", random.choice(["p", "q"], n))
    terms = list(data.columns)
    if kind == "interactions":
        pairs = list(itertools.combinations(terms[:4], 2))
        terms = terms[: size - 3] + [":".join(pairs[i]) for i in random.permutation(6)[:3]]
        if seed % 3 == 0:
            terms = [*terms[: size - 3], "x1:x2", "x1:x3", "x2:x3", "x1:x2:x3"]
        signal += random.uniform(0, 0.5) * x[:, 2] * (data["x1"] == "a")
    return Problem(data.assign(y=signal + random.normal(size=n)), terms)


class Problem:
    """The response is y. A model is a frozenset of terms, and a:b is an interaction."""

    def __init__(self, data, terms):
        self.data, self.terms, self.n = data, tuple(terms), len(data)
        self.formula = "y ~ " + " + ".join(terms)
        self.y = data["y"].to_numpy()
        self.blocks = {term: self._block(term) for term in terms}
        self.hierarchy = {
            term: {other for other in terms if set(other.split(":")) < set(term.split(":"))}
            for term in terms
        }
        self.fit = cache(self._fit)

    def _block(self, term):
        parts = [pd.get_dummies(self.data[[name]], drop_first=True) for name in term.split(":")]
        choices = itertools.product(*(part.to_numpy(float).T for part in parts))
        return np.column_stack([reduce(np.multiply, columns) for columns in choices])

    def matrix(self, model):
        return np.column_stack([np.ones(self.n), *(self.blocks[term] for term in sorted(model))])

    def _fit(self, model):
        """SSE and the number of coefficients."""
        x = self.matrix(model)
        slopes, _, rank, _ = np.linalg.lstsq(x, self.y, rcond=1e-11)
        return float(((self.y - x @ slopes) ** 2).sum()), int(rank)

    def loss(self, criterion, model):
        """The criterion, negated if higher is better."""
        (sse, p), n = self.fit(frozenset(model)), self.n
        if criterion == "adj_r2":
            return sse / (n - p) / self.y.var(ddof=1) - 1
        if criterion == "aicc":
            k = p + 1
            return self.loss("aic", model) + 2 * k * (k + 1) / (n - k - 1) if n > k + 1 else np.inf
        if criterion == "cp":
            full_sse, full_p = self.fit(frozenset(self.terms))
            return sse / (full_sse / (n - full_p)) + 2 * p - n
        return n * np.log(2 * np.pi * sse / n) + n + p * (2 if criterion == "aic" else np.log(n))

    def p_value(self, small, large):
        (sse0, p0), (sse1, p1) = self.fit(small), self.fit(large)
        f = (sse0 - sse1) / (p1 - p0) / (sse1 / (self.n - p1))
        return stats.f.sf(f, p1 - p0, self.n - p1)

    def droppable(self, model):
        return sorted(model.difference(*(self.hierarchy[term] for term in model)))

    def addable(self, model):
        return [term for term in self.terms if term not in model and self.hierarchy[term] <= model]

    def subsets(self, keep=(), max_terms=None):
        """Every model with its margins, a row to spare and no redundant term, by size then SSE."""
        found = []
        for size in range(len(self.terms) + 1 if max_terms is None else max_terms + 1):
            for model in map(frozenset, itertools.combinations(self.terms, size)):
                if model >= set(keep) and all(self.hierarchy[term] <= model for term in model):
                    p = self.fit(model)[1]
                    lean = all(self.fit(model - {term})[1] < p for term in self.droppable(model))
                    found += [model] * (lean and p < self.n)
        return sorted(found, key=lambda model: (len(model), self.fit(model)[0]))

    def stepwise(self, direction, by, enter=0.15, remove=0.15, start=None, keep=()):
        """The moves of the textbook algorithm, as (action, term)."""
        first = (self.terms if direction == "backward" else ()) if start is None else start
        model, moves = frozenset([*first, *keep]), []
        while True:
            adds = [] if direction == "backward" else self.addable(model)
            drops = [] if direction == "forward" else self.droppable(model)
            drops = [term for term in drops if term not in keep]
            if by == "p":
                leave = {term: self.p_value(model - {term}, model) for term in drops}
                join = {term: self.p_value(model, model | {term}) for term in adds}
                ranked = sorted((-p, term) for term, p in leave.items() if p > remove)
                ranked += sorted((p, term) for term, p in join.items() if p < enter)
            else:
                losses = ((self.loss(by, model ^ {term}), term) for term in adds + drops)
                ranked = sorted(move for move in losses if move[0] < self.loss(by, model))
            if not ranked:
                return moves
            term = ranked[0][1]
            moves.append(("drop" if term in model else "add", term))
            model ^= {term}

    def held_out_errors(self, labels, select=None):
        """Each row's error when the rows with its label are left out."""
        errors = np.empty(self.n)
        for label in set(labels):
            held = np.asarray(labels) == label
            x = self.matrix(select(Problem(self.data[~held], self.terms)) if select else self.terms)
            slopes = np.linalg.lstsq(x[~held], self.y[~held], rcond=1e-11)[0]
            errors[held] = self.y[held] - x[held] @ slopes
        return errors
