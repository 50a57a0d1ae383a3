# 1. Adding and dropping a term
alone = only_hr.coefficients.loc["HR"]
with_rbi = both.coefficients.loc["HR"]
says("title", f"{len(salaries)} players")
says("title", f"t = {alone.t:.1f}")
says("title", f"p = {with_rbi.p:.2f}")
says("add-predict", f"The slope is {alone.estimate:.3f}", alone.p < 0.05)
says("add-predict", f"about {np.expm1(alone.estimate):.0%} higher")
says("add-why", f"almost zero, and its p-value is {with_rbi.p:.2f}", abs(with_rbi.estimate) < 0.002)

# 2. What a t-test compares
assert np.isclose(2 * stats.t.sf(abs(t), df), with_rbi.p)
explorer = shown("age-explorer")


def row(term, *others):
    return explorer.set(terms=[term, *others]).result.coefficients.loc[term]


says("age-why", f"t = {row('age').t:.1f} alone")
says("age-why", f"{row('age', 'RBI').t:.1f} with `RBI`")
says("age-why", f"{row('age', 'years').t:.1f} with `years`")
says("age-why", f"from {row('age').estimate:.2f} alone to {row('age', 'years').estimate:.2f}")
weakest = min(row("years", *others).t for others in [[], ["age"], ["RBI"], ["age", "RBI"]])
says("age-why", "always above 8", weakest > 8)

# 3. What a coefficient measures
says("overlap", "strongly correlated", r > 0.8)
says("parts-why", f"The slope is {slope:.4f}, exactly", np.isclose(slope, with_rbi.estimate))
rbi_per_hr = ts.fit("RBI ~ HR", salaries).coefficients.estimate["HR"]
rbi_slope = both.coefficients.estimate["RBI"]
says("parts-why", f"has {rbi_per_hr:.2f} more runs")
says("parts-why", f"`RBI` is {rbi_slope:.4f}")
says(
    "parts-why",
    f"is {slope:.4f} + {rbi_per_hr:.2f} × {rbi_slope:.4f} = {alone.estimate:.3f}",
    np.isclose(slope + rbi_per_hr * rbi_slope, alone.estimate),
)
change = np.expm1(10 * both.intervals().loc["HR"])
says("not-zero-text", f"{-change['lower']:.0%} less or {change['upper']:.0%} more")

# 4. Testing several terms together
says("t-squared", "$F = t^2$", np.isclose(ts.f_test(only_rbi, both).f, t**2))
says("island-why", f"F = {only_island.f:.0f}")
says("island-why", f"p-value is {shown('f-test-code').p:.3f}")
heaviest = penguins.groupby("species", observed=True)["body_mass_g"].mean().idxmax()
n_islands = penguins.loc[penguins["species"] == heaviest, "island"].nunique()
says("island-why", f"The heaviest species, {heaviest}, was found on only one", n_islands == 1)

# 5. Why not drop every term that is not significant?
says("one-at-a-time", f"{len(cement)} mixes")
says("cement-predict", "No ingredient is significant", all_four.coefficients.p.min() > 0.05)
explorer = shown("cement-explorer")
no_x4 = explorer.set(terms=["x1", "x2", "x3"]).result
no_x2 = press(explorer, "All").set(terms=["x1", "x3", "x4"]).result
neither = explorer.set(terms=["x1", "x3"]).result
says("cement-why", f"from {all_four.r2:.4f} to {no_x4.r2:.4f}")
says("cement-why", f"from {all_four.coefficients.p['x2']:.2f}")
says("cement-why", "below 0.0001", no_x4.coefficients.p["x2"] < 0.0001)
says("cement-why", "the same happens to `x4`", no_x2.coefficients.p["x4"] < 0.0001)
says("cement-why", f"Without both, R² is {neither.r2:.2f}")
says("cement-why", f"is {cement['x2'].corr(cement['x4']):.2f}")
says("cement-why", f"F = {all_four.f:.1f}")

# 6. What the tests assume
original, copied = (model.coefficients.loc["SB"] for model in models.values())
says("copies-why", "The estimate is the same", np.isclose(original.estimate, copied.estimate))
says("copies-why", "half as large", round(copied.se / original.se, 2) == 0.5)
says("copies-why", f"from {original.p:.2f} to {copied.p:.3f}")
square = ts.fit("Residual ~ years + I(years**2)", checked).coefficients.iloc[-1]
says("residual-verdict", "These residuals form a curve", abs(square.t) > 5)

# The exercises' answers
base = ts.fit("log(salary) ~ years + RBI", salaries)
test = ts.f_test(base, base.add("HR", "SB", "age"))
says("teaching", f"F = {test.f:.2f} on 3 and {test.df_residual} degrees of freedom")
says("teaching", f"p = {test.p:.2f}")
depth = ts.fit("body_mass_g ~ bill_depth_mm", penguins)
for model in (depth, depth.add("species")):
    says("teaching", f"{model.coefficients.estimate['bill_depth_mm']:+.0f} g")
harmless = ts.f_test(all_four.drop("x3", "x4"), all_four)
says("teaching", f"F = {harmless.f:.2f}, p = {harmless.p:.2f}")
says("teaching", f"F = {ts.f_test(neither, all_four).f:.1f}")
