train_mse, new_mspe = curve["in-sample"], curve["out-of-sample"]
says("title", f"{len(season)} teams")
says("title", f"by about {train_mse[3] ** 0.5:.1f} games")
says("title", f"by only {train_mse[16] ** 0.5:.1f}")
says("title", "One of them will do much worse on other seasons", new_mspe[16] > 2 * new_mspe[3])
says("curves-why", "In-sample error only falls", train_mse.is_monotonic_decreasing)
says(
    "curves-why", f"to {new_mspe[3]:.1f} with three predictors", new_mspe[3] < 1.01 * new_mspe.min()
)
says("curves-why", f"to {new_mspe[16]:.1f} with sixteen")

assert np.isclose((one_way + other_way) / 2, ts.cross_validate(small, season, folds=2).mspe)

five = [ts.cross_validate(formula, season, folds=5).mspe for formula in (small, large)]
assert np.isclose(five[0], (cv_errors(small, season, shuffled % 5) ** 2).mean())
says("deal-predict", "the large model is far worse", five[1] > 1.5 * five[0])
says("deal-predict", f"{five[0]:.1f}")

explorer = shown("folds-explorer")
each_fold = explorer.result.folds["mspe"]
k_fold = [press(explorer, "Resample").result.mspe for _ in range(5)]
explorer.set(scheme="holdout")
holdout = [press(explorer, "Resample").result.mspe for _ in range(5)]
says("folds-explorer-try", "(20%)", explorer.result.folds["n"].sum() == 0.2 * len(season))
loo_small = explorer.set(scheme="loo").result.mspe
loo_large = press(explorer, "All").result.mspe
says("deal-why", f"from {each_fold.min():.0f} to {each_fold.max():.0f}")
says("deal-why", f"anything from {min(holdout):.0f} to {max(holdout):.0f}")
says("deal-why", f"{min(k_fold):.0f} to {max(k_fold):.0f}", np.ptp(k_fold) < np.ptp(holdout) / 2)
says("deal-why", f"{loo_small:.0f} for the small model and {loo_large:.0f} for the large")
says("deal-why", f"{new_mspe[3]:.0f} and {new_mspe[16]:.0f}")
says("loo-text", "They agree exactly", np.isclose(one_fit, many_fits))
says(
    "loo-text", "The leverages add up to the number of coefficients", np.isclose(leverage.sum(), 4)
)
says("groups", f"{len(teams):,} rows")

explorer = shown("groups-explorer")
decades = explorer.result
years, random = (explorer.set(scheme=scheme).result.mspe for scheme in ("year", "k-fold"))
hardest = decades.folds["mspe"].idxmax()
shortfall = decades.predictions.groupby("fold")["error"].mean()[hardest]
home_runs = by_decade.groupby("decade")["HR"].mean()
says(
    "groups-why",
    f"{random:,.0f} with random folds, {years:,.0f} by season and {decades.mspe:,.0f} by decade",
    random < years < decades.mspe,
)
says("groups-why", f"The hardest decade is the {hardest}s")
says("groups-why", f"{shortfall:.0f} more runs than predicted")
says(
    "groups-why",
    "They hit more home runs than teams of any other decade",
    home_runs.idxmax() == hardest,
)

loss = [
    ts.fit(f, past).mspe(future) / ts.cross_validate(f, teams).mspe - 1 for f in ("R ~ BA", formula)
]
says("forecast-text", f"grows by {loss[0]:.0%}")
says("forecast-text", f"grows by only {loss[1]:.0%}")

table = by_size.table
lowest = table["mspe"].idxmin()
limit = table["mspe"][lowest] + table["se"][lowest]
says("one-se-predict", f"The error is lowest at size {lowest}")
says(
    "one-se-why", f"{table['mspe'][lowest]:.6f} + {table['se'][lowest]:.6f} gives about {limit:.5f}"
)
says("one-se-why", "That is `RD` and `Playoffs`", by_size.one_se.terms == ("RD", "Playoffs"))
says("one-se-why", f"`RD` alone, at {table['mspe'][1]:.6f}, just misses", table["mspe"][1] > limit)

misses = cv_errors(small, season, np.arange(len(season)))
worst = misses.abs().idxmax()
trend = [ts.cross_validate(formulas[10], season, folds=k, repeats=20).mspe for k in (2, 5, 10)]
seasons = ts.cv_by_size("WP ~ .", ts.load("baseball"), folds="year")
same = (seasons.minimum.terms, seasons.one_se.terms) == (
    by_size.minimum.terms,
    by_size.one_se.terms,
)
says(
    "teaching",
    f"{worst}, which won {misses[worst]:.1f} more games than predicted",
    misses[worst] > 0,
)
says("teaching", f"About {trend[0]:.0f}, {trend[1]:.0f} and {trend[2]:.0f}")
says("teaching", f"{len(season) // 2} rows can't fit {fits[16].p} coefficients")
says("teaching", "Neither changes", same)
