lean = shown("lean")
tight, big = (shown("harm-explorer").set(correlation=0.99, n=n).result for n in (50, 1000))
se_crowded, se_lean = crowded.coefficients.se["OBP"], lean.coefficients.se["OBP"]
says("title", f"{crowded.r2:.0%} of the variation")
says("title", "not one of the six is significant", (crowded.coefficients.p[1:] > 0.05).all())
says(
    "title",
    "the model says that getting on base *costs* a team runs",
    crowded.coefficients.estimate["OBP"] < 0,
)

predictions = season[["OBP", "SLG", "OPS"]] @ recipes
says(
    "exact-why",
    "They make the same prediction for every team",
    np.allclose(predictions.std(axis=1), 0, atol=1e-6),
)
says("software", "One column is redundant", np.linalg.matrix_rank(X.T @ X) == 3)

assert shown("singular").dependencies
says(
    "near-why",
    f"a mere {1 / (1 - 0.5**2):.1f} at $r = 0.5$, then {1 / (1 - 0.9**2):.1f} and "
    f"{1 / (1 - 0.99**2):.1f}",
)
says(
    "auxiliary-predict",
    f"No correlation is above {shown('correlations-code').loc['OBP', 'BA']:.2f}",
    shown("correlations-code").loc["OBP", "BA"] == np.triu(shown("correlations-code"), 1).max(),
)
says("auxiliary-why", f"R² is {auxiliary.r2:.2f}")

model = ts.fit("R ~ OBP + BA + BB", teams)
by_hand = 1 / (1 - auxiliary.r2)
variance = model.sigma**2 / ((teams["OBP"] - teams["OBP"].mean()) ** 2).sum() * by_hand
assert np.isclose(by_hand, ts.vif(model)["vif"]["OBP"])
assert np.isclose(variance, model.coefficients.se["OBP"] ** 2)
says("rule", f"{1 - 1 / 5:.0%} of this one")
says("rule", f"{5**0.5:.1f} times as wide")

explorer = shown("vif-explorer")
start, removed = explorer.set(predictor="OBP").result["vif"], []
while (vifs := explorer.result["vif"]).max() > 5:
    removed.append(vifs.idxmax())
    explorer.set(terms=vifs.index.drop(removed[-1]).tolist())
assert vifs.index.tolist() == ["H", "BB", "HR"]
two = explorer.set(terms=["OBP", "SLG"]).result["vif"]
three = explorer.set(terms=["OBP", "SLG", "OPS"]).result["vif"]
says("rule-why", "All six are above 5", (start > 5).all())
says(
    "rule-why",
    f"`OBP` has a VIF of {start['OBP']:.1f}, so its interval is {start['OBP'] ** 0.5:.1f} "
    "times as wide",
)
says("rule-why", f"`{removed[0]}`, then `{removed[1]}`, then `{removed[2]}`", len(removed) == 3)
says("rule-why", f"with VIFs of {two['OBP']:.1f}")
says("rule-why", "Add `OPS`, and all three are infinite", np.isinf(three).all())
says("harm-explorer-try", f"to {tight.correlation}")
says("harm-explorer-try", f"to {big.n:,}")

ratios, slopes = tight.variance_ratios, tight.outcomes[:, 1, :2]
spread, spread_big = (run.table.loc["correlated", "b1"] for run in (tight, big))
says(
    "harm-why",
    f"At {tight.correlation} the variance of $b_1$ is {ratios['b1']:.0f} times as large, "
    f"close to the VIF of {tight.vif:.0f}",
)
says(
    "harm-why",
    "The cloud stays centred on the truth",
    np.allclose(slopes.mean(axis=0), 1, atol=0.1),
)
says(
    "harm-why",
    "It stretches along the line where $b_1 + b_2 = 2$",
    slopes.sum(axis=1).std() < 0.2 * spread,
)
says("harm-why", "the predictions are as good as ever", np.isclose(ratios["prediction"], 1))
says(
    "harm-why",
    f"With {big.n:,} rows the VIF is the same, but the standard deviation of $b_1$ falls from "
    f"{spread:.2f} to {spread_big:.2f}",
)

odd = cases.loc["odd"]
ordinary = ((season[odd.index].min() < odd) & (odd < season[odd.index].max())).all()
says("unusual-text", "Each of the odd team's numbers is ordinary by itself", ordinary)
says("unusual-text", f"from {forecast.se_mean[0]:.1f} runs to {forecast.se_mean[1]:.1f}")
says("lean-text", f"from {se_crowded:,.0f} to {se_lean:,.0f}")
says("lean-text", "both slopes are positive and significant", (lean.coefficients.t[1:] > 3).all())
says("lean-text", f"from {crowded.r2:.2f} to {lean.r2:.2f}")

baseball = ts.load("baseball")
r2, six = ts.fit("OBP ~ . - WP", baseball).r2, ts.vif(ts.fit("WP ~ .", baseball))["vif"]
centred = teams.assign(OBP=teams["OBP"] - teams["OBP"].mean())
raw, mended = (ts.fit("R ~ OBP + I(OBP**2)", data) for data in (teams, centred))
unchanged = np.allclose(*([m.r2, m.coefficients.t.iloc[2]] for m in (raw, mended)))
before, after = (ts.vif(m)["vif"].max() for m in (raw, mended))
ba = ts.fit("R ~ OBP + SLG + BA", teams).coefficients.loc["BA"]
says(
    "teaching",
    f"R² is {r2:.3f}, so the VIF is {six['OBP']:.2f}",
    np.isclose(six["OBP"], 1 / (1 - r2)),
)
says("teaching", "None is above 5", six.max() < 5)
says("teaching", f"from {before:,.0f} to {after:.2f}")
says("teaching", "R² and that t don't change", unchanged)
says("teaching", f"the slope is {ba.estimate:.0f}, with t = {ba.t:.1f}")
