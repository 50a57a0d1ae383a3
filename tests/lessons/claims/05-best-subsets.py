def size(found, criterion):
    return len(found.best(criterion).terms)


def ten_splits(explorer):
    return [explorer.result, *(press(explorer, "Resample").result for _ in range(9))]


bic_size, aic_size, adj_size = (size(subsets, name) for name in ("bic", "aic", "adj_r2"))
says("title", f"BIC chooses {bic_size} predictors, AIC chooses {aic_size}")
says("title", f"adjusted R² chooses {adj_size}")
says("split", f"{len(train) / len(baseball):.0%} of them")
assert (baseball.index.get_indexer(train.index) + 1).sum() == 611337  # as in R

top = sse.sort_values().index
far_ahead = all("RD" in pair for pair in top[:5]) and sse[top[5]] > 3 * sse[top[4]]
says("pairs-why", "The best pair is `RD` and `Playoffs`", top[0] == "RD + Playoffs")
says("pairs-why", f"{len(pairs)} pairs")
says("pairs-why", "The five pairs with `RD` fit much better", far_ahead)
says("pairs-why", "`RD` alone explains most", subsets.model(1).r2 > 0.8)

table = subsets.table
chain = [set(terms) for terms in table["terms"]]
n_predictors = salaries.shape[1] - 1
has_at_bats = ["career_AB" in terms for terms in shown("nest-code")["terms"]]
says("nest-predict", "contains the model before it", all(chain[i] < chain[i + 1] for i in range(6)))
says("nest-text", f"{n_predictors} predictors")
says("nest-why", "sizes 1 and 3", has_at_bats == [False, True, False, True, False])
says("nest-why", f"{2**n_predictors:,} possible models")

aic = table["aic"]
says("plot-why", f"by {aic[0] - aic[1]:,.0f}, and the second by {aic[1] - aic[2]:.0f}")
says("plot-why", f"differ by only {aic.loc[2:].max() - aic.min():.1f}")
says("plot-why", f"the lowest, at size {aic_size}")
says("plot-why", f"largest penalty, and chooses size {bic_size}")
says("plot-why", f"smallest, and chooses size {adj_size}")
says("plot-why", "AICc is almost equal to AIC", (table["aicc"] - aic).max() < 0.2)

cp = table.set_index("p")["cp"]
above_line = cp - cp.index
picture_top = right.get_ylim()[1]
says("cp-text", f"a Cp of {cp[2]:.0f}, far above the top", cp[2] > 2 * picture_top)
says("cp-text", "$p = 3$ is a little above the line", 0 < above_line[3] < 3)
says("cp-text", f"below the line has $p = {(above_line < 0).idxmax()}$")
says("cp-text", "exactly on the line", abs(above_line[7]) < 1e-9)

games = 162
says("test-predict", f"{games} games, so a typical error is about {games * mspe**0.5:.1f} wins")
explorer = shown("test-explorer")
splits = ten_splits(explorer)
error = splits[0].table["mspe"]
assert abs(error[bic_size] - mspe) < 1e-12
wins = pd.Series([size(split, "mspe") for split in splits]).value_counts()
three = pd.Series([split.table["mspe"][3] for split in splits])
gap = max(abs(split.table["mspe"][2] / split.table["mspe"][3] - 1) for split in splits)
share = 0.9
fewer = pd.Series([split.table["mspe"][3] for split in ten_splits(explorer.set(train=share))])
says("test-explorer-try", f"to {share:.0%}")
says("test-why", f"size {error.idxmin()} has the lowest MSPE")
says("test-why", "the choice of AIC and Cp", aic_size == size(subsets, "cp") == error.idxmin())
says("test-why", f"within {error.loc[2:].max() / error.min() - 1:.1%} of the lowest")
says("test-why", f"size 3 is the best {wins[3]} times, size 2 is the best {wins[2]} times")
says("test-why", "size 6 is the best once", wins[6] == 1)
says("test-why", f"from {three.min():.5f} to {three.max():.5f}")
says("test-why", f"never differ by more than {gap:.1%}")
says("test-why", f"from {fewer.min():.5f} to {fewer.max():.5f}", fewer.std() > three.std())
says("test-why", "The column `press`", "press" in table)

slopes = final.coefficients["estimate"]
says("final", "the choice of AIC", final.terms == subsets.best("aic").terms)
says("reading", f"by {games}")
says("reading", f"about {1 / (games * slopes['RD']):.0f} runs higher")
says("reading", f"about {games * slopes['Playoffs']:.0f} more games")

bands = final.residuals.groupby(pd.qcut(final.fitted, 5), observed=True)
says("vif-text", "no clear curve", bands.mean().abs().max() < final.sigma / 4)
says("vif-text", "spread is about constant", bands.std().max() < 1.5 * bands.std().min())
says("vif-text", "far below 5", shown("vif")["vif"].max() < 2)
says("report", f"{2**6} subsets")
says("report", f"{len(train)} training rows")
says("report", f"{len(test)} test rows was {error[3] ** 0.5:.3f}")
says("report", f"R² is {final.r2:.3f}")

test_errors = [search.best(name).mspe(salary_test) for name in ("bic", "aic")]
every = ts.best_subsets("log(salary) ~ .", salaries)
for found in (search, every):
    says("salaries-why", f"chooses {size(found, 'bic')} terms and AIC chooses {size(found, 'aic')}")
says("salaries-why", "{:.3f} and {:.3f}".format(*test_errors))
says("salaries-why", f"{len(salary_test)} players")
says("salaries-why", f"{len(salaries)} rows")

step = ts.compare(subsets.model(3), convention="step")["aic"].item()
says("teaching", f"{step:,.2f}")

listed = ts.best_subsets("WP ~ .", train, nbest=3).table
near = listed[listed["aic"] < listed["aic"].min() + 2]["terms"]
says("teaching", f"{len(near)} models")
says("teaching", "all have `RD` and `Playoffs`", set.intersection(*map(set, near)) == chain[2])

batting = ts.best_subsets("WP ~ OBP + SLG + BA", train, test=test)
(choice,) = {batting.best(name).formula for name in ("adj_r2", "cp", "aic", "aicc", "bic", "press")}
says("teaching", f"All the criteria choose `{choice}`")
says("teaching", f"the test set chooses `{batting.best('mspe').formula}`")
says("teaching", f"about {games * batting.table['mspe'].min() ** 0.5:.0f} wins")

by_seed = (ts.split(baseball, seed=seed) for seed in range(100))
tries = pd.Series([ts.fit(final.formula, rows).mspe(others) for rows, others in by_seed])
says("exercises", f"0 to {len(tries) - 1}")
says("teaching", f"the lowest MSPE is {tries.min():.5f}")
says("teaching", f"{1 - tries.min() / tries.mean():.0%} below the average of {tries.mean():.5f}")
