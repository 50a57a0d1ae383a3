def millions(model):
    return np.exp(model.predict(longest).item()) / 1e6


says("title", f"salaries of {len(salaries)} baseball players")
says("title", f"clearly significant, and R² is {line.r2:.2f}", line.coefficients.p["years"] < 1e-9)
says("title", f"predicts {millions(line):.0f} million dollars")
says("title", f"He was paid {longest['salary'].item() / 1e6:.0f} million")
says("title", f"more than {salaries['salary'].max() / 1e6:.0f} million")

assert np.allclose(b, curve.coefficients["estimate"])
long_career = 15
says("curve-why", f"the same number, {np.exp(line.coefficients.estimate['years']):.2f}")
says("curve-why", f"from {line.r2:.2f} to {curve.r2:.2f}")
says("curve-why", f"lowers BIC by {line.bic - curve.bic:.0f}")
says("curve-why", f"it predicts {millions(curve):.0f} million")
says("curve-why", f"Only {(years > long_career).sum()} players have more than {long_career} years")

says("flexibility", f"{len(samples):,} samples of {len(x)} points")
at_quarter = pd.DataFrame({d: np.polyval(np.polyfit(x, samples.T, d), 0.25) for d in (1, 3, 9)})
says(
    "flexibility-why",
    f"Degree {(at_quarter.mean() - 1).abs().idxmin()} is closest on average, and it also changes",
    at_quarter.var().idxmax() == 9,
)
explorer = shown("flexibility-explorer")
high, many = 14, 500
says("flexibility-explorer-try", f"and then to {high}")
says("flexibility-explorer-try", f"Keep degree {high}, and move “Training points, n” to {many}")
for degree in (1, 3, high):
    small = explorer.set(degree=degree).result
    bias2, variance, total = small.table.loc[degree, ["bias2", "variance", "expected_mspe"]]
    says("flexibility-why", f"| {degree} | {bias2:.3f} | {variance:.3f} | {total:.3f} |")
large = explorer.set(n=many).result
says("flexibility-why", f"With {many} points, the variance of degree {high}")
says("flexibility-why", f"is only {large.table['variance'][high]:.3f}")
says("flexibility-why", f"rises from {small.best_degree} to {large.best_degree}")
says("flexibility-why", f"The noise adds {large.table['noise'][high]:.2f}")

by_degree = {
    d: ts.cross_validate(f"log(salary) ~ poly(years, {d})", salaries, "loo") for d in range(1, 7)
}
mspe = {d: result.mspe for d, result in by_degree.items()}
says("degree-why", f"from {mspe[1]:.2f} to {mspe[2]:.2f}")
says(
    "degree-why",
    "Degrees 3 to 5 change it by much less than one standard error",
    all(abs(mspe[d] - mspe[2]) < by_degree[2].se / 3 for d in (3, 4, 5)),
)
sextic = ts.fit("log(salary) ~ poly(years, 6)", salaries)
held_out = sextic.residuals / (1 - sextic.influence["leverage"])
says(
    "degree-why",
    "it overfits the few players with very long careers",
    mspe[6] > mspe[1] and (held_out[years <= long_career] ** 2).mean() < mspe[2],
)

first_p, second_p = by_position.coefficients.p[1:], from_infield.coefficients.p[1:]
says(
    "reference-predict",
    "Only `catcher` has a p-value below 0.05",
    list(first_p.index[first_p < 0.05]) == ["position[T.catcher]"],
)
says("reference-why", "she would keep none of them", (second_p > 0.05).all())
says("reference-why", f"from {first_p.min():.3f} to {second_p.filter(like='catcher').item():.3f}")
says(
    "reference-why",
    "exactly the same predictions",
    np.allclose(by_position.fitted, from_infield.fitted),
)
says("reference-why", f"p = {from_infield.anova()['p'].iloc[0]:.3f}")

explorer = shown("interaction-explorer")
assert (explorer.result.coefficients.p < 0.05).all()
ticked = explorer.set(terms=["island", "species:sex"]).result
assert ticked.terms == ("island", "species", "sex", "species:sex")
best = press(explorer, "Best by BIC").result
says(
    "interaction-why",
    "BIC keeps the interaction and removes `island`",
    "species:sex" in best.terms and "island" not in best.terms,
)
says(
    "interaction-why",
    "because different species live on them",
    ts.fit("body_mass_g ~ island + species", penguins).anova()["p"]["island"] > 0.5,
)
says("interaction-why", f"R² is {first:.3f} or {second:.3f}")
for table in (auto, from_1970):
    says("interaction-why", f"it is {ts.fit('mpg ~ weight * year', table).r2:.3f} in both cases")
says(
    "interaction-why",
    "A search treats these as two separate terms",
    curve.drop("years").terms == ("I(years ** 2)",),
)
kept = ts.best_subsets(curve.formula, salaries, keep="years", nbest=2).table["terms"]
says("interaction-why", '`keep="years"`', all("years" in terms for terms in kept))

plain, logged = (ts.fit(f"{y} ~ weight + year", auto) for y in ("mpg", "log(mpg)"))
says("transformation-predict", "by more than 2,600", 2600 < plain.aic - logged.aic < 2700)
says("units-text", "by 100")
says("transformation-why", "Dividing by 100 lowers AIC even more", rescaled.aic < logged.aic)
error = transformed.table["mspe"]
says(
    "transformation-why",
    f"{error['log(mpg)']:.1f}, against {error['mpg']:.1f}",
    error.idxmin() == "log(mpg)",
)

cars = [
    ts.cross_validate(f"mpg ~ poly(horsepower, {d})", auto.dropna(), "loo") for d in range(1, 7)
]
says("teaching", f"from {cars[0].mspe:.1f} to {cars[1].mspe:.1f}")
says("teaching", f"is {min(result.mspe for result in cars):.1f}")
says("teaching", f"about {cars[1].se:.1f}")
pooled, parallel, separate = (
    ts.fit(f"body_mass_g ~ bill_depth_mm {more}", penguins)
    for more in ("", "+ species", "* species")
)
for fitted in (pooled, parallel):
    says("teaching", f"{fitted.coefficients.estimate['bill_depth_mm']:+.0f} grams")
says("teaching", f"BIC falls by {parallel.bic - separate.bic:.1f}")
terms = "RBI + years + I(years**2)"
error = ts.compare_transformations(f"salary ~ {terms}", salaries).table["mspe"]
r2 = pd.Series({y: ts.fit(f"{y} ~ {terms}", salaries).r2 for y in error.index})
says("teaching", "R² is {:.2f}, {:.2f} and {:.2f}".format(*r2))
says("teaching", "{:.1f}, {:.1f} and {:.1f} million dollars".format(*error**0.5 / 1e6))
says("transformation-why", "but the worst predictions", r2.idxmax() == error.idxmax())
