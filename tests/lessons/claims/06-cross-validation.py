train_mse, test_mspe = curve["training error"], curve["test error"]
n = len(players)
says("title", f"{n} baseball players")
says("title", f"The small model has a mean squared error of {train_mse[2]:.2f}")
says("title", f"of only {train_mse[16]:.2f}")
says("title", "predicts other players much worse", test_mspe[16] > 1.5 * test_mspe[2])
says("two-errors", f"{n} of the {len(salaries)} rows")
says("order-text", f"{len(order) - 2} more predictors")
says("errors-text", f"the other {len(others)} players")
says("curves-why", "Training error never rises", train_mse.is_monotonic_decreasing)
says("curves-why", f"falls to {test_mspe[2]:.2f} with two predictors")
says("curves-why", "stays near that level", np.ptp(test_mspe.loc[2:10]) < 0.05)
says("curves-why", f"rises to {test_mspe[16]:.2f} with {len(order)} predictors")
says("curves-why", f"With {len(order)}, it")
for cell in ("curves-why", "two-fold", "five-fold-result", "split-why", "loo-text"):
    says(cell, f"{n} players")
assert curve.max().max() < look["ylim"][1]

assert np.isclose((one_way + other_way) / 2, ts.cross_validate(small, players, folds=2).mspe)
five = [ts.cross_validate(formula, players, folds=5).mspe for formula in (small, large)]
assert np.isclose(five[1], mspe)
says("five-fold-result", "the large model predicts much worse", five[1] > 1.5 * five[0])
says("split-predict", f"MSPE of {five[0]:.2f} change by about 0.005, 0.05 or 0.5")

explorer = shown("folds-explorer")
assert np.isclose(explorer.result.mspe, five[0])
for _ in range(5):
    press(explorer, "Next")
assert explorer.sentence.startswith("Fold 5 of 5")
each_fold = explorer.result.folds
k_fold = [press(explorer, "Resample").result.mspe for _ in range(5)]
explorer.set(scheme="holdout")
holdout = [press(explorer, "Resample").result.mspe for _ in range(5)]
says("folds-explorer-try", "(20%)", explorer.result.folds["n"].sum() == 0.2 * n)
loo_small = explorer.set(scheme="loo").result.mspe
loo_large = press(explorer, "All").result.mspe
says("split-why", "only eight players", (each_fold["n"] == 8).all())
says("split-why", f"range from {each_fold['mspe'].min():.2f} to {each_fold['mspe'].max():.2f}")
says("split-why", f"five new splits give errors from {min(holdout):.2f} to {max(holdout):.2f}")
says("split-why", f"cross-validation give errors from {min(k_fold):.2f} to {max(k_fold):.2f}")
says("split-why", "They vary less", np.ptp(k_fold) < np.ptp(holdout) / 2)
says("split-why", f"{loo_small:.2f} for the small model and {loo_large:.2f} for the large")
says("split-why", f"gave {test_mspe[2]:.2f} and {test_mspe[16]:.2f}")
says("loo-text", "The two numbers are equal", np.allclose([many_fits, model.press], one_fit))
says("loo-text", "add up to the number of", np.isclose(model.influence["leverage"].sum(), model.p))

estimates = curve["leave-one-out"]
says("loo-result", "high for large ones", estimates.loc[13:].min() > 1.5 * estimates.loc[2:4].max())

explorer = shown("groups-explorer")
at_random = explorer.result
by_species = explorer.set(scheme="species").result
hardest = by_species.folds["mspe"].idxmax()
heavier = by_species.predictions.groupby("fold")["error"].mean()[hardest]
says(
    "groups",
    "three species, on three islands",
    (penguins[["species", "island"]].nunique() == 3).all(),
)
says("groups-why", f"about {round(at_random.mspe, -3):,.0f} with random folds")
says("groups-why", f"about {round(by_species.mspe, -3):,.0f} by species")
says("groups-why", "more than twice as large", 2 < by_species.mspe / at_random.mspe < 3)
says("groups-why", f"The {hardest} species has the largest error")
says("groups-why", f"{heavier:.0f} grams heavier")

old = ts.fit(fuel, past)
ratio = old.mspe(future) / ts.cross_validate(fuel, past, folds=10).mspe
says("forecast-text", "about twice as large", 1.8 < ratio < 2.2)
says("forecast-text", "used less fuel", (np.log(future["mpg"]) - old.predict(future)).mean() > 0.05)

table = by_size.table
lowest = table["mspe"].idxmin()
minimum, se = table.loc[lowest, ["mspe", "se"]]
chosen = len(by_size.one_se.terms)
says("one-se", f"all {len(salaries)} players, from all {salaries.shape[1] - 1} predictors")
says("one-se-predict", f"lowest at size {lowest}")
says("one-se-why", f"{minimum:.3f} + {se:.3f} = {minimum + se:.3f}")
says("one-se-why", f"size {chosen}, with an MSPE of {table['mspe'][chosen]:.3f}")
says("one-se-why", "has `RBI` and `years`", by_size.one_se.terms == ("RBI", "years"))
says("one-se-why", "almost flat from size 2 to size 8", np.ptp(table["mspe"].loc[2:8]) < se / 2)
says("search-text", "fixed list of seven", len(by_size.minimum.terms) == 7)
says("search-result", "The second number is too low", fixed.mspe < minimum - 0.03)

misses = cv_errors(small, players, np.arange(n))
worst = misses.abs().idxmax()
trend = [ts.cross_validate(formulas[10], players, folds=k, repeats=20).mspe for k in (2, 5, 10)]
cars = ts.cv_by_size("log(mpg) ~ .", auto, folds=10)
says("teaching", f"{worst}, with an error of {misses[worst]:.2f}")
says("teaching", f"{np.exp(misses[worst]):.2f} times the prediction")
says("teaching", "He had played the most years", players["years"].idxmax() == worst)
says("teaching", f"About {trend[0]:.1f}, {trend[1]:.1f} and {trend[2]:.1f}")
says("teaching", f"{n // 2} rows for {fits[10].p} coefficients")
says("teaching", f"Size {len(cars.minimum.terms)} has the lowest MSPE")
says("teaching", f"chooses `{cars.one_se.formula}`")
