# 1. How many models are there?
says("data", f"one of {len(salaries)} players")
says("count-why", f"Six predictors give {sum(counts)} models")
says("count-why", "Thirty give more than a billion", 2**30 > 1e9)
says("count-why", f"{2**30 / 1000 / (24 * 60 * 60):.0f} days")
with_wp = ts.load("baseball").corr()["WP"][["Playoffs", "Champion"]]
says("shortlist-why", "Both columns are clearly related to `WP`", with_wp.min() > 0.3)

# 2. What R² measures
says("picture-text", "The two parts add up to SST", np.isclose(ss_model + sse, sst))
says("r2-formula", f"{ss_model / sst:.4f}", np.isclose(shown("fit-years").r2, 1 - sse / sst))

# 3. Can R² fall?
full = ts.fit(formula, salaries)
subsets = [terms for size in range(7) for terms in combinations(predictors, size)]
r2 = {frozenset(predictors) - set(dropped): full.drop(*dropped).r2 for dropped in subsets}
never_falls = all(r2[terms | {new}] >= r2[terms] for terms in r2 for new in predictors)
says("rises-why", "R² never falls", never_falls)
explorer = shown("rises-explorer")
two = press(explorer, "None").set(terms=["years", "RBI"]).result
best = press(explorer, "Best by R²").result
says("rises-why", f"`years` and `RBI` give {two.r2:.4f}")
says("rises-why", f"all six predictors has the highest R², {best.r2:.4f}", len(best.terms) == 6)

# 4. Useless predictors
explorer = shown("noise-explorer")
puzzle = explorer.set(useless=30).result
large = explorer.set(n=500).result
explorer.set(n=40)
others = [press(explorer, "Resample").result.table for _ in range(4)]
first = puzzle.table.iloc[0]
last = puzzle.table.iloc[-1]
useless = len(puzzle.table) - 1
for cell in ("title", "noise", "noise-explorer-try"):
    says(cell, f" {puzzle.n}")
for cell in ("noise", "noise-explorer-try", "noise-why", "adjusted"):
    says(cell, f" {useless}")
says("title", f"first analyst's model has an R² of {first.r2:.2f}")
says("title", f"second analyst's model has an R² of {last.r2:.2f}")
says("noise-explorer-try", f"to {large.n}")
says("noise-why", f"from {first.r2:.2f} to {last.r2:.2f}")
says("noise-why", f"{last.mspe / first.mspe:.1f} times as large")
similar = all(table.r2[30] > 0.7 and table.mspe[30] > 2 * table.mspe[0] for table in others)
says("noise-why", "Other samples give similar results", similar)
says("noise-why", f"With {large.n} teams")
says("noise-why", f"only from {large.table.r2[0]:.2f} to {large.table.r2[30]:.2f}")
kept = puzzle.kept
says("adjusted-why", f"Both keep all {useless}", kept["adj_r2"] == kept["aic"] == useless)
says("adjusted-why", f"{useless + 2} coefficients and only {puzzle.n} rows")
says("adjusted-why", "often at a large model", puzzle.mean_kept["adj_r2"] > useless / 2)
says("adjusted-why", "It keeps none", kept["aicc"] == 0)

# 5. A curve that bends too much
explorer = shown("curve-explorer")
curves = explorer.set(degree=15).result
errors = curves.table
says("curve", f"{len(curves.x)} simulated points")
says("curve-explorer-try", f" {errors.index.max()}")
says("curve-why", "The training MSE never rises", errors.training_mse.is_monotonic_decreasing)
for degree in (1, 3, 15):
    says("curve-why", f"{errors.test_mspe[degree]:.2f} at degree {degree}")
says("curve-why", "almost the same error", errors.bias2[1] > 10 * errors.variance[1])
says("curve-why", "Degree 15 follows", errors.variance[15] > 10 * errors.variance[3])

# 6. A good fit is not a valid model
says("validity-why", f"The cars have the higher R², {cars.r2:.2f}", cars.r2 > simulated.r2)
says("validity-why", f"have an R² of {simulated.r2:.2f}")
low, middle, high = cars.residuals.groupby(pd.cut(cars.fitted, 3), observed=True).median()
is_curved = min(low, high) > 0 > middle
says("validity-why", "positive at both ends, and negative in the middle", is_curved)

# The exercises' answers
n_terms = 6 + 6 + len(list(combinations(predictors, 2)))
says("teaching", f"{n_terms} terms and {2**n_terms:,} models")

centred = y.to_numpy()[:30] - y.to_numpy()[:30].mean()
draws = np.random.RandomState(0).normal(size=(1000, len(centred), 5))
bases = np.linalg.qr(draws - draws.mean(axis=1, keepdims=True)).Q
chance = ((centred @ bases) ** 2).sum(axis=1) / (centred @ centred)
says("exercises", f"first {len(centred)} players")
says("teaching", f"5/29 = {5 / 29:.2f}", abs(chance.mean() - 5 / 29) < 0.01)
says("teaching", "above 0.5", chance.max() > 0.5)

curved = ts.fit("log(salary) ~ years + I(years**2)", salaries)
says("teaching", f"from {shown('fit-years').r2:.2f} to {curved.r2:.2f}")
says("teaching", "The square has a negative coefficient", curved.coefficients.t.iloc[-1] < -5)
