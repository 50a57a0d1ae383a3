says("title", f"{career.r2:.0%} of the variation")
says("title", "none of the four is significant", (career.coefficients["p"][1:] > 0.05).all())
says("title", "hits is *negative*", career.coefficients["estimate"]["career_H"] < 0)
says("columns", f"{len(salaries)} players")

predictions = hits[columns] @ slopes
says("exact-why", "the same prediction for every player", np.allclose(predictions.std(axis=1), 0))
says("software", "The rank is too low", np.linalg.matrix_rank(X.T @ X) == 3)
says("software", "tells you which columns are dependent", bool(shown("singular").dependencies))
factors = [1 / (1 - r**2) for r in (0.5, 0.9, 0.99)]
says("near-why", "only {:.1f} at $r = 0.5$, but then it is {:.1f} and {:.1f}".format(*factors))

r = salaries["RBI"].corr(salaries["HR"])
largest = np.triu(shown("correlations-code"), 1).max()
by_hand = 1 / (1 - auxiliary.r2)
says("auxiliary-predict", f"The largest correlation is {r:.2f}", round(r, 2) == largest)
says("auxiliary-predict", f"explains {r**2:.0%}")
says("auxiliary-predict", f"is about {1 / (1 - r**2):.0f}")
says("auxiliary-why", f"explain {auxiliary.r2:.0%}, and the factor is {by_hand:.1f}")

model = ts.fit("log(salary) ~ RBI + H + HR", salaries)
spread = ((salaries["RBI"] - salaries["RBI"].mean()) ** 2).sum()
assert np.isclose(by_hand, ts.vif(model)["vif"]["RBI"])
assert np.isclose(model.sigma**2 / spread * by_hand, model.coefficients["se"]["RBI"] ** 2)
says("rule", f"{1 - 1 / 5:.0%} of this one")
says("rule", f"{5**0.5:.1f} times as wide")

explorer = shown("vif-explorer")
start = explorer.set(predictor="career_H").result["vif"]
vifs = start
removed = []
while vifs.max() > 5:
    removed.append(vifs.idxmax())
    vifs = explorer.set(terms=vifs.index.drop(removed[-1]).tolist()).result["vif"]
all_five = press(explorer, "All").result["vif"]
strongest = salaries[all_five.index].corrwith(np.log(salaries["salary"])).nlargest(2)
lower, upper = career.intervals().loc["career_H", ["lower", "upper"]]
says("rule-why", "Three of the four VIFs are above 5", (start > 5).sum() == 3)
says("rule-why", f"`career_H` has a VIF of {start['career_H']:.0f}")
says("rule-why", f"{start['career_H'] ** 0.5:.1f} times as wide")
says("rule-why", "includes zero and positive values", lower < 0 < upper)
says("rule-why", "Removing `{}` and then `{}`".format(*removed), len(removed) == 2)
says("rule-why", f"two VIFs of {vifs.max():.1f}")
says(
    "rule-why", "the two predictors that are most correlated", set(strongest.index) == set(removed)
)
says("rule-why", f"`RBI` has a VIF of only {all_five['RBI']:.1f}")

tight, big = (shown("harm-explorer").set(correlation=0.99, n=n).result for n in (50, 1000))
ratios = tight.variance_ratios
estimates = tight.outcomes[:, 1, :2]
sd, sd_big = (run.table.loc["correlated", "b1"] for run in (tight, big))
says("harm-explorer-try", f"to {tight.correlation}")
says("harm-explorer-try", f"at {big.correlation}, and move “Sample size, n” to {big.n:,}")
says("harm-why", f"At {tight.correlation} the variance of $b_1$ is {ratios['b1']:.0f} times")
says("harm-why", f"The VIF of {tight.vif:.0f}")
says("harm-why", "stays at the true slopes", np.allclose(estimates.mean(axis=0), 1, atol=0.1))
says("harm-why", "spread along the line", estimates.sum(axis=1).std() < 0.2 * sd)
says("harm-why", "The predictions do not get worse", np.isclose(ratios["prediction"], 1))
says("harm-why", f"With {big.n:,} rows the VIF is the same", big.vif == tight.vif)
says("harm-why", f"falls from {sd:.2f} to {sd_big:.2f}")

width = intervals["upper"] - intervals["lower"]
close = (auto[cars.columns] / cars.loc["unusual"] - 1).abs() < 0.1
says("unusual-text", f"{width['unusual'] / width['usual']:.1f} times as wide")
says("unusual-text", "both occur in the data", close.any().all())
says("unusual-text", "never together", not close.all(axis=1).any())

simple = shown("simple")
says("simple-text", f"now positive, and its t is {simple.coefficients['t']['career_H']:.1f}")
says("simple-text", f"from {career.r2:.2f} to {simple.r2:.2f}")
for cell in ("ridge", "summary", "teaching"):
    says(cell, "esson 11")

r2 = ts.fit("displacement ~ cylinders + weight", auto).r2
engine = ts.vif(ts.fit("log(mpg) ~ cylinders + displacement + weight", auto))["vif"]["displacement"]
says("teaching", f"R² is {r2:.3f}, so the VIF is {engine:.1f}", np.isclose(engine, 1 / (1 - r2)))

centred = salaries.assign(age=salaries["age"] - salaries["age"].mean())
curves = [ts.fit("log(salary) ~ age + I(age**2)", data) for data in (salaries, centred)]
before, after = (ts.vif(curve)["vif"].max() for curve in curves)
unchanged = np.allclose(*([curve.r2, curve.coefficients["t"].iloc[2]] for curve in curves))
says("teaching", f"from {before:,.0f} to {after:.2f}")
says("teaching", "R² and that t don't change", unchanged)

alone = ts.fit("log(salary) ~ age", salaries)
both = alone.add("years")
age = both.coefficients.loc["age"]
says("teaching", f"from {alone.coefficients['estimate']['age']:.3f} to {age['estimate']:.3f}")
says("teaching", f"t = {age['t']:.1f}")
says("teaching", f"The VIF is only {ts.vif(both)['vif']['age']:.1f}")
