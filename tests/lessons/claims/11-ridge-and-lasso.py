pay = "log(salary) ~ ."
says("title", f"only {n} players, and has {k} predictors")
says("title", f"an R² of {full.r2:.2f}")
says("title", "predicts worse than the simple average", full.mspe(test) > average.mspe(test))
says("title", f"keeps all {len(chosen.terms)} predictors")
says("title", "less than a third as large", chosen.mspe(test) < full.mspe(test) / 3)
says("few-text", f"Take {n} players")

models = [ridge.at(penalty) for penalty in penalties]
for penalty, model in zip(penalties, models, strict=True):
    assert np.allclose(model.coefficients["standardized"][1:], ridge_slopes(penalty))
held_out = [model.mspe(test) for model in models]
says("ridge-predict", f"from 0 to {penalties[-1]}")
says("ridge-why", f"correlation is {Z['career_AB'].corr(Z['career_H']):.3f}")
says("ridge-why", "{career_AB:.2f} and {career_H:.2f}".format(**ridge_slopes(0)))
says("ridge-why", f"in the {n} rows")
says("ridge-why", "training error always rises", (np.diff([m.sse for m in models]) > 0).all())
says("ridge-why", f"from {held_out[0]:.2f} to {min(held_out):.2f}")
says("ridge-why", "it rises again", held_out[-1] > 2 * min(held_out))

says("lasso-predict", f"slope is {b:.2f}")
shrunk = ts.ridge("log(salary) ~ RBI", train).at(1).coefficients["standardized"]["RBI"]
alone = ts.lasso("log(salary) ~ RBI", train)
assert np.isclose(alone.at(0.5).coefficients["standardized"]["RBI"], b - 0.5)
says("lasso-why", f"ridge gives {shrunk:.2f}", np.isclose(shrunk, b / 2))
says("lasso-why", "the lasso gives exactly 0", alone.at(1).terms == ())

explorer = shown("contours-explorer")
says("contours-text", f"all {explorer.result.n} players")
kept = {penalty: explorer.set(penalty=penalty).result.terms for penalty in (0.3, 0.4, 0.5, 0.6)}
corner = min(penalty for penalty in kept if kept[penalty] == ("career_AB",))
says("contours-explorer-try", f"up to {max(kept)}")
says("lasso-why", f"from a penalty of {corner}, and `RBI` leaves", "RBI" in kept[0.4])
strong = explorer.set(method="ridge").set(penalty=10).result
says("contours-explorer-try", f"up to {strong.penalty:.0f}")
says("lasso-why", "but keeps them", len(strong.terms) == 2)


def n_slopes(model):
    return np.count_nonzero(model.coefficients["estimate"][1:])


explorer = shown("paths-explorer")
start = explorer.result
lowest = press(explorer, "Minimum").result
simplest = press(explorer, "One SE").result
all_kept = press(explorer.set(method="ridge"), "Minimum").result
error = ts.lasso(pay, salaries).table["mspe"]
unshrunk = ts.cross_validate(pay, salaries).mspe
says("choosing-predict", f"all {start.n} players")
says("choosing-predict", f"{n_slopes(start)} slopes")
says("choosing-why", f"The lasso keeps {n_slopes(lowest)} slopes")
says("choosing-why", f"from {unshrunk:.2f} to {error[lowest.penalty]:.2f}")
says("choosing-why", f"keeps {n_slopes(simplest)} slopes")
says("choosing-why", f"an error of {error[simplest.penalty]:.2f}")
says("choosing-why", f"Ridge keeps all {n_slopes(all_kept)} slopes")
says("choosing-why", f"is also {ts.ridge(pay, salaries).table['mspe'].min():.2f}")
says("choosing-why", f"With {start.n} rows")

halves = [salaries.sample(frac=0.5, random_state=seed) for seed in range(5)]
choices = [set(ts.lasso(pay, half).best("one_se").terms) for half in halves]
says("halves-why", "`RBI` and `years` are kept", set.intersection(*choices) == {"RBI", "years"})

explorer = shown("contest-explorer")
names = {"full": "Full", "bic": "BIC", "lasso": "Lasso", "ridge": "Ridge"}
for effects, size, rows in ((2, "large", 50), (10, "small", 50), (2, "large", 20)):
    mspe = explorer.set(effects=effects, n=rows).result.table["mspe"]
    best, worst = (f"{names[m]}, {mspe[m]:.2f}" for m in (mspe.idxmin(), mspe.idxmax()))
    says("contest-why", f"| {effects} {size} effects, {rows} rows | {best} | {worst} |")
mspe = explorer.set(n=300).result.table["mspe"]
says("contest-why", f"300 rows, all six errors are between {mspe.min():.2f} and {mspe.max():.2f}")
says("contest", "with 10 predictors", explorer.result.table["size"]["full"] == 10)
says("contest-predict", "all 10")
for setting in ("“Real predictors” to 10", "“Sample size, n” to 20", "“Sample size, n” to 300"):
    says("contest-explorer-try", setting)


def may_be_chance(result):
    return (result.table["difference"] <= 2 * result.table["se_difference"]).all()


before, after = compared.table["mspe"], with_square.table["mspe"]
for mspe in (before, after):
    says("square-why", f"between {mspe.min():.2f} and {mspe.max():.2f}")
says("square-why", "the differences may be chance", may_be_chance(compared))
says("square-why", "The worst method with the square is better", after.max() < before.min())
says("square-why", f"{before['lasso']:.2f} is higher than the {error.min():.2f}")

repeats = []
for seed in range(20):
    rows = salaries.select_dtypes("number").sample(n, random_state=seed)
    fits = {"full": ts.fit(pay, rows), "ridge": ts.ridge(pay, rows).best("minimum")}
    repeats.append({name: fit.mspe(salaries.drop(rows.index)) for name, fit in fits.items()})
repeats = pd.DataFrame(repeats)
says("exercises", f"from 0 to {repeats.index[-1]}")
says("teaching", f"in {(repeats['ridge'] < repeats['full']).sum()} of the {len(repeats)} samples")
says("teaching", "{ridge:.2f} for ridge and {full:.2f} for least".format(**repeats.median()))
tiny = train.head(12)
by_ridge, by_lasso = (method(pay, tiny).best("minimum") for method in (ts.ridge, ts.lasso))
says("exercises", f"still has {k} predictors")
says("teaching", "fits the rows exactly", ts.fit(pay, tiny).sse == 0)
says("teaching", f"{by_ridge.mspe(test):.2f} for ridge and {by_lasso.mspe(test):.2f} for the lasso")
says("teaching", f"against {ts.fit('log(salary) ~ 1', tiny).mspe(test):.2f} for the average")
says("teaching", f"The lasso keeps {n_slopes(by_lasso)} slopes")
auto = ts.load("auto").dropna()
cars = ts.compare_methods("log(mpg) ~ .", auto)
mspe = cars.table["mspe"]
says("teaching", f"between {mspe.min():.4f} and {mspe.max():.4f}", may_be_chance(cars))
says("teaching", f"{len(auto)} rows for {ts.fit('log(mpg) ~ .', auto).p} coefficients")
