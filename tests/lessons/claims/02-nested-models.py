t_alone, beside = only_slg.coefficients.t["SLG"], both.coefficients.loc["SLG"]
says("title", f"t = {t_alone:.1f}")
says("title", f"p = {beside.p:.2f}")
says("title", f"{len(baseball):,} rows")

slope = only_obp.coefficients.estimate["OBP"]
says("slope", f"{slope:.2f}")
says("slope", f"by 0.010 has a `WP` higher by {0.01 * slope:.3f}")
says("slope", f"about {162 * 0.01 * slope:.1f} more wins in a season of 162 games")
says("nested", f"{only_slg.coefficients.estimate['SLG']:.2f}")
says("nested", f"{beside.estimate:.2f}")

explorer = shown("batting-explorer")


def row(term, *company):
    return explorer.set(terms=[term, *company]).result.coefficients.loc[term]


ba, ba_slg, ba_obp = row("BA"), row("BA", "SLG"), row("BA", "OBP")
weakest = min(row("OBP", *company).t for company in [(), ["SLG"], ["BA"], ["SLG", "BA"]])
says(
    "company-why",
    f"t = {ba.t:.1f} alone, {ba_slg.t:.1f} beside `SLG` and {ba_obp.t:.2f} beside `OBP`",
)
says("company-why", f"from {ba.estimate:.2f} to {ba_obp.estimate:.2f}")
says("company-why", f"The t of `OBP` never falls below {weakest:.1f}")

link = ts.fit("OBP ~ SLG", baseball).coefficients.estimate["SLG"]
b_obp = both.coefficients.estimate["OBP"]
assert np.isclose(b + b_obp * link, only_slg.coefficients.estimate["SLG"])
says(
    "leftovers-why",
    f"{b:.4f}, exactly the coefficient of `SLG` beside `OBP`",
    np.isclose(b, estimate),
)
says("leftovers-why", f"{link:.3f} of `OBP`")
says("leftovers-why", f"{b_obp:.3f} in the joint model")
says("leftovers-why", f"{b:.3f} + {link:.3f} × {b_obp:.3f} = {b + link * b_obp:.2f}")
says("t-squared", f"{t:.3f}² = {t**2:.2f}", np.isclose(t**2, ts.f_test(only_obp, both).f))

batting = shown("f-test-code")
says("batting-why", f"F = {batting.f:.2f} and p = {batting.p:.2f}")
says("one-at-a-time", f"{len(cement)} batches")
says("cement-predict", "No ingredient is significant at 5%", (all_four.coefficients.p > 0.05).all())

explorer = shown("cement-explorer")
no_x4 = explorer.set(terms=["x1", "x2", "x3"]).result
no_x2 = explorer.set(terms=["x1", "x3", "x4"]).result
neither = explorer.set(terms=["x1", "x3"]).result
p_x2 = all_four.coefficients.p["x2"]
says("cement-why", f"from {all_four.r2:.4f} to {no_x4.r2:.4f}")
says("cement-why", f"from {p_x2:.2f} to below 0.0001", no_x4.coefficients.p["x2"] < 0.0001)
says("cement-why", "Without `x2`, the same happens to `x4`", no_x2.coefficients.p["x4"] < 0.0001)
says("cement-why", f"R² is {neither.r2:.2f}")
says("cement-why", f"The correlation of `x2` and `x4` is {cement.x2.corr(cement.x4):.2f}")
says("cement-why", f"F of {all_four.f:.1f}")

low, high = shown("intervals").loc["SLG"]
says("era", f"from {low:.2f} to {high:.2f}")

t_slg = shown("era-code")["t"].tolist()
says("era-why", f"t = {t_slg[1]:.1f}")
says("era-why", f"it leaps to {t_slg[2]:.1f}", t_slg[2] > t_slg[0])
says(
    "era-why",
    "Among teams with the same `OBP`, those that slug more also allow more runs",
    ts.fit("ERA ~ OBP + SLG", teams).coefficients.t["SLG"] > 10,
)

pair = ts.f_test(only_obp, both.add("BA"))
runs = ts.f_test(ts.fit("W ~ RD", teams), ts.fit("W ~ R + RA", teams))
harmless, harmful = (ts.f_test(all_four.drop(term, "x4"), all_four) for term in ("x3", "x2"))
says(
    "teaching",
    f"F = {pair.f:.2f} on {pair.df} and {pair.df_residual:,} degrees of freedom, p = {pair.p:.2f}",
)
says("teaching", f"F = {runs.f:.2f}, p = {runs.p:.2f}")
says("teaching", f"(F = {harmless.f:.2f}, p = {harmless.p:.2f})")
says("teaching", f"(F = {harmful.f:.1f})", harmful.p < 0.001)
