row = "Kris Bryant"
says("title", f"the same {len(salaries)} baseball players")
says("title", "a very strong predictor", model.coefficients.t["RBI"] > 10)
by_hand = [estimate - multiplier * se, estimate + multiplier * se]
assert np.allclose(model.intervals().loc["RBI", ["lower", "upper"]], by_hand)

says("intervals-predict", f"{player['RBI'][0]} runs batted in and {player['years'][0]} years")
widths = {}
for kind in ("confidence", "prediction"):
    interval = model.predict(player, interval=kind).iloc[0]
    widths[kind] = (interval["upper"] - interval["fit"]) / multiplier
    says("intervals-why", "{lower:.1f} to {upper:.1f} million".format(**np.exp(interval) / 1e6))
assert np.isclose(widths["prediction"], np.hypot(widths["confidence"], model.sigma))


def spread_ratio(fitted):
    """The SD of the residuals above the median fitted value, over their SD below it."""
    low, high = fitted.residuals.groupby(fitted.fitted > fitted.fitted.median()).std()
    return high / low


def thirds(fitted, values, cuts):
    return fitted.residuals.groupby(np.digitize(values, cuts)).mean()


explorer = shown("residuals-explorer")
dollars = explorer.result
logged = explorer.set(transformation="log").result
squared = explorer.set(view="terms").set(terms=model.terms).result
explorer.set(view="residuals")
says("residuals-predict", f"`{dollars.formula}`")
says("residuals-why", "the spread grows with the fitted value", spread_ratio(dollars) > 1.5)
says("residuals-why", "the spread is more even", 1 < spread_ratio(logged) < spread_ratio(dollars))
straightness = [stats.probplot(fitted.residuals)[1][2] for fitted in (dollars, logged)]
says("residuals-why", "the Q–Q plot is straighter", straightness[1] > straightness[0])
before, after = (thirds(fitted, salaries["years"], [4, 13]) for fitted in (logged, squared))
says("residuals-why", "low, then high, then low", list(np.sign(before)) == [-1, 1, -1])
says("residuals-why", "removes most of that curve", after.abs().sum() < before.abs().sum() / 2)
low_pay, minimum = 600_000, 507_500
low_paid = salaries[salaries["salary"] < low_pay]
says("residuals-why", f"{len(low_paid)} players earn less than {low_pay:,} dollars")
lower_ends = np.exp(model.predict(low_paid, interval="prediction")["lower"])
says("residuals-why", "include impossible salaries", (lower_ends < minimum).mean() > 0.9)
says(
    "cars-why",
    "high at both ends and low in the middle",
    list(np.sign(thirds(cars, cars.fitted, [15, 28]))) == [1, -1, 1],
)
says("cars-why", "more spread out where the fitted value is high", spread_ratio(cars) > 1.3)

slope, wrong_slope = (fitted.coefficients.estimate["RBI"] for fitted in (model, wrong))
says("influence", f"had {salaries['RBI'][row]} runs batted in")
says("influence", f"she typed {mistyped['RBI'][row]}")
says("influence-predict", f"was {slope:.3f}. Only one row in {wrong.n}")
assert np.allclose(wrong.influence["leverage"], leverage)
assert np.isclose(wrong.influence["studentized"][row], studentized)
assert np.isclose(wrong.influence["cooks_d"][row], cooks_distance)

explorer = shown("influence-explorer")
hers = explorer.result
says("title", "search removes `RBI`", "RBI" not in hers.terms)
says("influence-why", "takes `H` and `SB` in its place", hers.terms[:2] == ("H", "SB"))
says("influence-why", "the row looks ordinary", hers.influence["cooks_d"][row] < 0.01)
assert list(explorer.changing_rows) == [row]
everything = explorer.set(terms=["RBI", *hers.terms]).result
largest, second = everything.influence["cooks_d"].nlargest(2)
says("influence-why", f"distance is {largest:.0f}, and no other is above 1", second < 1)
explorer.controls["leave_out"].index = 1
assert explorer.controls["leave_out"].value == row
assert explorer.chosen == model.terms
says("influence-why", f"from {slope:.3f} to {wrong_slope:.3f}")
says("influence-why", f"a leverage of {h:.2f}")
says("influence-why", f"Its residual is {residual:.2f}")
says("influence-why", f"an error of {residual + change[row]:.2f}")

says(
    "added-why",
    f"all three terms: {wrong_slope:.4f}",
    np.isclose(np.polyfit(rbi_part, salary_part, 1)[0], wrong_slope),
)
says("added-why", f"The other {without.n} players", rbi_part.idxmax() == row)

says("selection-predict", f"In {len(fixed)} samples")
says("selection-why", f"the coverage for `H` is {coverage['no search']['H']:.0%}")
says("selection-why", f"After the search it is {coverage['after a search']['H']:.0%}")
says(
    "selection-why",
    "chosen in every sample, and the search does not change its coverage",
    all("years" in chosen for chosen in searched) and np.ptp(coverage.loc["years"]) < 0.01,
)

better = ts.fit("log(mpg) ~ log(weight) + year", ts.load("auto"))
car = pd.DataFrame({"weight": [3000], "year": [1980]})
interval = np.exp(better.predict(car, interval="prediction").iloc[0])
says("exercises", f"weighs {car['weight'][0]:,} pounds")
says("teaching", "{fit:.1f} mpg, from {lower:.1f} to {upper:.1f}".format(**interval))
says("teaching", "the spread is more even", spread_ratio(better) < spread_ratio(cars))
bends = [fitted.add("I(weight**2)").coefficients.t.abs().iloc[-1] for fitted in (cars, better)]
says("teaching", "The curve is gone", bends[1] < 1 < bends[0])
overpaid = salaries.copy()
overpaid.loc[row, "salary"] *= 100
refitted = ts.fit(model.formula, overpaid)
says("exercises", "by 100")
says(
    "teaching",
    "leverage is {leverage:.3f}, his studentized residual {studentized:.1f} and his Cook's "
    "distance {cooks_d:.2f}".format(**refitted.influence.loc[row]),
)
says("teaching", f"from {slope:.4f} to {refitted.coefficients.estimate['RBI']:.4f}")
unusual = model.influence["leverage"].idxmax()
says("teaching", f"{unusual}, with {model.influence['leverage'].max():.2f}")
says("teaching", f"his {salaries['years'][unusual]} years")
shift = ts.fit(model.formula, salaries.drop(unusual)).coefficients - model.coefficients
says(
    "teaching",
    "No coefficient moves by as much as one standard error",
    (shift["estimate"].abs() < model.coefficients["se"]).all(),
)
