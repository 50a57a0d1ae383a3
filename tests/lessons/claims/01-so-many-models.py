puzzle, large = (shown("noise-explorer").set(useless=30, n=n).result for n in (40, 500))
years = baseball.index.get_level_values("year")
sample = wp.to_numpy()[:30]
says("title", f"{puzzle.n} teams")
says("title", f"{puzzle.table.r2[0]:.2f}")
says("title", f"{puzzle.table.r2[30]:.2f}")
says("data", f"{len(baseball):,} rows, from {years.min()} to {years.max()}")
says("think-first", f"Six predictors give {sum(counts)} models")
says("think-first", f"{2**30 / 1000 / 86400:.0f} days")
says("shortlist-why", f"{2**3} models in place of {2**6}")
says("r2-formula", f"{1 - sse / sst:.4f}", np.isclose(shown("fit-obp").r2, 1 - sse / sst))
says("rises-predict", f"{2**6} models")

explorer = shown("rises-explorer")
subsets = [terms for size in range(7) for terms in combinations(predictors, size)]
full = ts.fit("WP ~ .", baseball)
r2 = {frozenset(predictors) - set(gone): full.drop(*gone).r2 for gone in subsets}
never_falls = all(r2[terms | {new}] >= r2[terms] for terms in r2 for new in predictors)
rd = press(explorer, "None").set(terms=["RD"]).result
best = press(explorer, "Best by R²").result
says("rises-why", "R² never falls", never_falls)
says("rises-why", f"`RD` alone gives {rd.r2:.4f}")
says("rises-why", f"the winner is the model with all six, at {best.r2:.4f}", len(best.terms) == 6)
says("noise", "That gain was small", 0.001 < silly.r2 - (1 - sse / sst) < 0.01)
says("noise", f"{puzzle.n} teams")
says("noise-predict", f"{len(puzzle.table) - 1} random columns")
says("noise-explorer-try", f"to {len(puzzle.table) - 1}")
says("noise-explorer-try", f"to {large.n}")
says("noise-explorer-try", f"back to {puzzle.n} teams")

explorer = shown("noise-explorer").set(n=40)
others = [press(explorer, "Resample").result.table for _ in range(4)]
same_story = all(t.r2[30] > 0.7 and t.mspe[30] > 2 * t.mspe[0] for t in others)
first, last = puzzle.table.iloc[0], puzzle.table.iloc[-1]
says("noise-why", f"{len(puzzle.table) - 1} random columns")
says("noise-why", f"from {first.r2:.2f} to {last.r2:.2f}")
says("noise-why", f"{last.mspe / first.mspe:.1f} times as large")
says("noise-why", "Other samples tell the same story", same_story)
says(
    "noise-why",
    f"With {large.n} teams the same number of columns lifts R² only from "
    f"{large.table.r2[0]:.2f} to {large.table.r2[30]:.2f}",
)
says("perfect-text", "Every team is fitted exactly, so R² is 1", np.allclose(fitted, y))
says("validity-why", f"A has an R² of {lines['A'].r2:.2f}")
says(
    "validity-why",
    "it is too low at both ends and too high in the middle",
    np.sign(lines["A"].residuals[[0, 50, 99]]).tolist() == [1, -1, 1],
)
says("validity-why", f"B has an R² of {lines['B'].r2:.2f}")
says("parsimony", f"{len(few)} teams")
says("parsimony", f"{junk.shape[1]} random columns")

lean_se, padded_se = shown("precision")["se"]
says("parsimony-text", f"from {lean_se:.2f} to {padded_se:.2f}", padded_se > 1.5 * lean_se)
says("exercises", f"{len(sample)} teams")

draws = np.random.RandomState(0).normal(size=(1000, len(sample), 5))
centred = sample - sample.mean()
bases = np.linalg.qr(draws - draws.mean(axis=1, keepdims=True)).Q
chance = ((centred @ bases) ** 2).sum(axis=1) / (centred @ centred)
by_year = shown("fit-obp").residuals.groupby("year").mean()
relative = baseball.assign(OBP=obp - obp.groupby("year").transform("mean"))
relative_r2 = ts.fit("WP ~ OBP", relative).r2
terms = 6 + 6 + len(list(combinations(predictors, 2)))
says("teaching", f"{terms} terms and {2**terms:,} models")
says("teaching", f"{2 ** (terms - 2):,}")
says(
    "teaching",
    f"5/{len(sample) - 1} = {5 / (len(sample) - 1):.2f}",
    abs(chance.mean() - 5 / 29) < 0.01,
)
says("teaching", "The luckiest is above 0.5", chance.max() > 0.5)
says(
    "teaching",
    f"from {by_year.max():+.3f} in {by_year.idxmax()} to {by_year.min():+.3f} in "
    f"{by_year.idxmin()}",
)
says("teaching", f"to {relative_r2:.2f}")
