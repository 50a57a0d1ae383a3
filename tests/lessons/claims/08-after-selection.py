overall_p = ts.f_test(discovery.drop(*discovery.terms), discovery).p
significant = (discovery.coefficients.p[1:] < 0.05).sum()
usual_screen, strict_screen, many, narrow, wide = 0.1, 0.01, 500, 10, 500
by_aic = shown("stability-explorer").result
alone = {x: ts.fit(f"WP ~ {x}", secret).coefficients.p[x] for x in noise}
says("title", f"{noise.shape[1]} secret measurements on {len(secret)} baseball teams")
says("title", f"{significant} significant predictors and an overall p-value of {overall_p:.4f}")
says("screen-text", "0.1", discovery.terms == tuple(x for x in alone if alone[x] < 0.1))
says("freedman-explorer-try", f"to {strict_screen}")
says("freedman-explorer-try", f"back to {usual_screen}")
says("freedman-explorer-try", f"to {many}")

explorer = shown("freedman-explorer")
usual = explorer.result.table["coverage"]
strict = explorer.set(screen=strict_screen).result.table["coverage"]
larger = explorer.set(screen=usual_screen, n=many).result.table["coverage"]
says("freedman-why", f"{1 - usual['same data']:.0%} of the kept predictors are significant")
says("freedman-why", f"her {significant} out of {len(discovery.terms)}")
says("freedman-why", f"contain the truth only {usual['same data']:.0%} of the time")
says("freedman-why", f"lowers the coverage to {strict['same data']:.0%}")
says("freedman-why", f"with {many} rows it is still only {larger['same data']:.0%}")
says("freedman-why", f"Coverage is then {usual['split']:.0%}")

again = shown("replicate-code")
says("teaching", "none of her columns is significant", (again.coefficients.p[1:] > 0.05).all())
says("freedman", f"{len(study)} rows, and add {noise.shape[1]} columns")
says("freedman", f"the first {len(secret)} rows")
says("replicate", f"the {len(fresh)} rows")
says("leakage-predict", f"Her error is {1 - leaky / average:.0%} lower")

assert np.isclose(inside.mspe, np.mean(errors))
says(
    "skill-text",
    f"Now her error is {inside.mspe / average - 1:.0%} higher",
    inside.mspe > average,
)
says("leakage-explorer-try", f"down to {narrow}")
says("leakage-explorer-try", f"up to {wide}")

explorer = shown("leakage-explorer")
first, within_folds, truth = explorer.result.table["skill"]
few, lots = (explorer.set(predictors=k).result.table["skill"].iloc[0] for k in (narrow, wide))
says("leakage-why", f"reports a skill of {first:+.2f}")
says("leakage-why", f"the true skill is {truth:+.2f}")
says("leakage-why", f"inside the folds reports {within_folds:+.2f}", within_folds < truth)
says("leakage-why", f"{few:+.2f} with {narrow} candidates, and {lots:+.2f} with {wide}")
says(
    "stability",
    "Backward elimination by AIC chooses `RD`, `Playoffs` and `Champion`",
    ts.stepwise("WP ~ .", baseball, "backward", "aic").model.terms
    == ("RD", "Playoffs", "Champion"),
)
says("stability-predict", f"{len(by_aic.chosen)} bootstrap samples")

by_bic = shown("stability-explorer").set(by="bic").result
aic, bic = by_aic.table["share"], by_bic.table["share"]
assert by_aic.models["terms"][1] == ("RD", "Playoffs", "Champion")
says("stability-why", f"{len(by_aic.models)} different models")
says("stability-why", f"is chosen only {by_aic.models['share'][1]:.0%} of the time")
says(
    "stability-why", "`RD` and `Playoffs` are chosen every time", aic["RD"] == aic["Playoffs"] == 1
)
says("stability-why", f"noise column is chosen {by_aic.noise_share:.0%} of the time")
says(
    "stability-why",
    "no hitting measure is chosen clearly more often",
    by_aic.above_noise == ("RD", "Playoffs", "Champion"),
)
says(
    "stability-why",
    f"the noise to {by_bic.noise_share:.0%} and `Champion` to {bic['Champion']:.0%}",
)
says("twist", f"Its R² is {winner.r2:.2f}")

assert pairs["next_WP"][2011, "ARI"] == baseball["WP"][2012, "ARI"]

choice, p = shown("choose"), forecast.coefficients.p
error = 162 * choice.table["mspe"] ** 0.5
says("forecast-why", f"from {winner.r2:.2f} to {forecast.r2:.2f}")
says(
    "forecast-why", f"`Playoffs` (p = {p['Playoffs']:.2f}) and `Champion` (p = {p['Champion']:.2f})"
)
says("forecast-why", "The one-standard-error rule keeps `RD` alone", choice.one_se.terms == ("RD",))
says(
    "forecast-why",
    f"{error[1]:.1f} wins in a season of 162 games, against {error[0]:.1f} for predicting the "
    "average",
)
says("forecast-why", f"of only {162 * winner.sigma:.1f}")

greedy = ts.stepwise("WP ~ .", secret, "forward", "aic").model
stars = (greedy.coefficients.p[1:] < 0.05).sum()
flat = ts.fit("WP ~ 1", secret).mspe(fresh)
outside = ts.cross_validate(ts.best_subsets("WP ~ .", baseball).best("aic").formula, baseball).mspe
within = ts.cross_validate(
    "WP ~ .", baseball, select=lambda *given: ts.best_subsets(*given).best("aic")
).mspe
says("teaching", f"It chooses {len(greedy.terms)} columns, and {stars} are significant")
says("teaching", f"{greedy.mspe(fresh):.4f}, against {flat:.4f}")
says("teaching", f"Both are {outside:.6f}", np.isclose(outside, within))
