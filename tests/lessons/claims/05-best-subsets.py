sizes = {name: len(subsets.best(name).terms) for name in subsets.criteria}
share = 0.9
splits = (ts.split(baseball, seed=seed) for seed in range(100))
tries = pd.Series([ts.fit(final.formula, rows).mspe(others) for rows, others in splits])
says(
    "title",
    f"BIC picks {sizes['bic']} predictors, AIC picks {sizes['aic']} and adjusted R² picks "
    f"{sizes['adj_r2']}",
)
says("split", f"{len(train) / len(baseball):.0%} into a **training set**")

assert (baseball.index.get_indexer(train.index) + 1).sum() == 611337  # as in R

top = sse.sort_values().index
says(
    "search-text",
    "The five pairs with `RD` are far ahead of the other ten",
    all("RD" in pair for pair in top[:5]) and sse[top[5]] > 3 * sse[top[4]],
)
says("search-text", "`Playoffs` is its best partner", top[0] == "RD + Playoffs")

chain = [set(terms) for terms in winners.table["terms"]]
says(
    "nest-predict",
    "Here each winner is the one before with one more term",
    all(chain[i] < chain[i + 1] for i in range(6)),
)
says(
    "nest-why",
    "the best single predictor is `x4`, and the best pair leaves it out",
    shown("cement").table["terms"][1:3].tolist() == [("x4",), ("x1", "x2")],
)
says("referee-predict", f"about {162 * mspe**0.5:.1f} wins in a season of 162 games")

error = subsets.table["mspe"]
assert abs(error[2] - mspe) < 1e-12
says(
    "referee-why",
    f"Test error is lowest with {sizes['mspe']} terms: `RD`, `Playoffs` and `Champion`",
    subsets.best("mspe").terms == ("RD", "Playoffs", "Champion"),
)
says(
    "referee-why", "That is the choice of AIC and Cp", sizes["aic"] == sizes["cp"] == sizes["mspe"]
)
says("referee-why", "After that it rises", error[3:].is_monotonic_increasing)
says("referee-why", f"cuts the error by {1 - error[2] / error[1]:.0%}")
says("referee-why", f"within {error[2:].max() / error.min() - 1:.1%} of the best")
says(
    "referee-why",
    "Adjusted R² needs a fifth decimal place to prefer five terms to three",
    subsets.table["adj_r2"][[3, 5]].round(4).nunique() == 1,
)
says("luck", f"{len(test)} rows")
says("luck-explorer-try", f"to {share:.0%}")

explorer = shown("luck-explorer")
deals = [explorer.result, *(press(explorer, "Resample").result for _ in range(9))]
wins = pd.Series([len(deal.best("mspe").terms) for deal in deals]).value_counts()
three = pd.Series([deal.table["mspe"][3] for deal in deals])
gap = max(abs(deal.table["mspe"][2] / deal.table["mspe"][3] - 1) for deal in deals)
small = [explorer.set(train=share).result, *(press(explorer, "Resample").result for _ in range(9))]
wild = pd.Series([deal.table["mspe"][3] for deal in small])
says(
    "luck-why",
    f"three terms win {wins[3]} times and two terms win {wins[2]} times",
    wins[3] + wins[2] == 9,
)
says("luck-why", "Once, the full model wins", wins[6] == 1)
says("luck-why", f"from {three.min():.5f} to {three.max():.5f}")
says("luck-why", f"never differ by more than {gap:.1%}")
says("luck-why", f"from {wild.min():.5f} to {wild.max():.5f}", wild.std() > three.std())

b = final.coefficients["estimate"]
says("reading", "a season of 162 games")
says("reading", f"About {1 / (162 * b['RD']):.0f} more runs go with one more win")
says("reading", f"about {162 * b['Playoffs']:.0f} more games")

bands = final.residuals.groupby(pd.qcut(final.fitted, 5), observed=True)
level = bands.mean().abs().max() < final.sigma / 4 and bands.std().max() < 1.5 * bands.std().min()
says("vif-predict", "The band is level and fairly even", level)
says(
    "vif-why", f"The largest VIF is {shown('vif')['vif'].max():.2f}", shown("vif")["vif"].max() < 5
)
says("report", f"{2**6} subsets")
says("report", f"{len(train)} training rows")
says("report", f"{len(test)} test rows")
says("report", f"a root MSPE of {error[3] ** 0.5:.3f}")
says("report", f"the model has an R² of {final.r2:.3f}")
says("exercises", f"{len(tries) - 1}")

listed = ts.best_subsets("WP ~ .", train, nbest=3).table
near = listed[listed["aic"] < listed["aic"].min() + 2]["terms"]
batting = ts.best_subsets("WP ~ OBP + SLG + BA", train, test=test)
picks = {name: batting.best(name).formula for name in batting.criteria}
step = ts.compare(subsets.model(3), convention="step")["aic"].item()
says("teaching", f"{step:,.2f}")
says("teaching", f"{len(near)} models")
says(
    "teaching",
    "all have `RD` and `Playoffs`",
    all({"RD", "Playoffs"} <= set(terms) for terms in near),
)
says(
    "teaching",
    f"All four criteria pick `{picks['aic']}`, and the test set picks `{picks['mspe']}`",
    picks["aic"] == picks["bic"] == picks["cp"] == picks["adj_r2"],
)
says("teaching", f"about {162 * batting.table['mspe'].min() ** 0.5:.0f} wins")
says(
    "teaching",
    f"the luckiest MSPE is {tries.min():.5f}, which is {1 - tries.min() / tries.mean():.0%} "
    f"below the average of {tries.mean():.5f}",
)
