# 1. Likelihood
says("title", f"p-value is {medium.coefficients.p['H']:.3f}")
says("title", "By AIC, we should keep it", medium.aic < small.aic)
says("title", "By BIC, we should drop it", medium.bic > small.bic)
assert np.isclose(-2 * log_l, minus_2_log_l["small"])
says("misfit-why", "The full model has the lowest", minus_2_log_l.idxmin() == "full")

# 2 and 3. The criteria by hand are the library's.
assert np.allclose(scores, ts.compare(small, medium, full)[scores.columns])
fall = minus_2_log_l["small"] - minus_2_log_l["medium"]
says("aic-text", f"by {fall:.2f}", 2 < fall < np.log(n))
says("aic-text", f"which is {np.log(n):.2f}")
says("cp-why", "= p$, for any data", np.isclose(scores["cp"]["full"], full.p))
choices = {scores["adj_r2"].idxmax(), scores["cp"].idxmin(), scores["aic"].idxmin()}
says("cp-why", "both choose the medium model, as AIC does", choices == {"medium"})

# 4. How large must t be?
explorer = shown("threshold-explorer")
for before, term, words, sentence in [
    (["years"], "RBI", "every criterion gets better", "Every criterion got better"),
    (["years", "RBI"], "H", "only BIC gets worse", "; BIC got worse"),
    (["years", "RBI"], "SB", "only R² and adjusted R² get better", "; Cp, AIC and BIC got worse"),
]:
    t = explorer.set(terms=before).set(terms=[*before, term]).result.coefficients.t[term]
    says("threshold-why", f"`{term}` has t = {t:.2f}, and {words}", sentence in explorer.sentence)
says("threshold-why", f"AIC's threshold of {threshold['AIC and Cp']:.2f}")
says("threshold-why", f"BIC's threshold of {threshold['BIC']:.2f}")

# 5. Few rows: AICc
explorer = shown("few-rows-explorer")
few = explorer.set(useless=30).result
many = explorer.set(view="fooled", n=500).result
for cell in ("few-rows", "adjusted-why"):
    says(cell, f"{few.n} teams")
for cell in ("few-rows", "few-rows-explorer-try", "adjusted-why"):
    says(cell, f" {len(few.table) - 1}")
says("few-rows-explorer-try", f"to {many.n}")
says("few-rows-why", f"AIC is lowest with all {few.kept['aic']} random columns")
says("few-rows-why", "AICc is lowest with none", few.kept["aicc"] == 0)
says("few-rows-why", f"in {few.fooled['aic']:.0%} of them, and AICc in {few.fooled['aicc']:.0%}")
gap = many.fooled["aic"] - many.fooled["aicc"]
says("few-rows-why", f"With {many.n} teams, the two are similar", gap < 0.03)
says("adjusted-why", f"keeps {few.mean_kept['adj_r2']:.0f} of the")


def mean_fall(rows, coefficients):
    """In -2 log L, from a useless last coefficient. The ratio of the SSEs is a beta variable."""
    return -rows * stats.beta((rows - coefficients) / 2, 1 / 2).expect(np.log)


says("few-rows-why", "With many rows this is about 1", round(mean_fall(500, 32)) == 1)
says("few-rows-why", "$n = 40$ and $p = 32$ it is 5", round(mean_fall(40, 32)) == 5)
says("few-rows-why", "more than half of $n$", mean_fall(40, 19) < 2 < mean_fall(40, 21))

# 6. Which criterion should you use?
explorer = shown("purpose-explorer")
nested = explorer.set(n=2000).result
subsets = explorer.set(search="subsets").result
weak = explorer.set(n=100, signal=0.25).result
says("purpose-explorer-try", f"to {nested.n:,}")
says("purpose-explorer-try", f"All {2**8} subsets")
says("purpose-explorer-try", f"to {weak.n}, and “Each true slope” to 0.25")
says("purpose-why", f"With {nested.n:,} rows")
says("purpose-why", f"true order, AIC is right in {nested.table.right['aic']:.0%}")
says("purpose-why", f"all subsets, it is right in only {subsets.table.right['aic']:.0%}")
says("purpose-why", "all too large", nested.table.too_small.aic == subsets.table.too_small.aic == 0)
kept = stats.chi2.sf(2, 1)
says("purpose-why", f"a {kept:.0%} chance")
says("purpose-why", f"${1 - kept:.3f}^5$")
says("purpose-why", f"about {(1 - kept) ** 5:.0%}")
says("purpose-why", f"BIC is right in {subsets.table.right['bic']:.0%} of these subset searches")
too_small = weak.table.too_small
says("purpose-why", f"in {too_small['bic']:.0%} of the samples, and AIC in {too_small['aic']:.0%}")

large_effects, small_effects = errors.values()
says("contest-text", f"with {ts.simulate.contest(repeats=2).n} rows")
says("contest-why", f"its error is {large_effects['bic']:.2f}")
says("contest-why", f"AIC's is {large_effects['aic']:.2f}")
says("contest-why", f"{small_effects['aic']:.2f} against {small_effects['bic']:.2f}")
says("contest-why", f"better than both, at {small_effects['full']:.2f}")
for seed in range(3):
    two, ten = (ts.simulate.contest(effects=k, seed=seed).table["mspe"] for k in (2, 10))
    says("contest-why", "two large effects, BIC predicts better", two["bic"] < two["aic"])
    says("contest-why", "AIC usually predicts better", ten["full"] < ten["aic"] < ten["bic"])
    says("contest-why", "lesson 11 are often better still", ten["ridge"] < ten["full"])

# 7. What AIC estimates
explorer = shown("kl-explorer")
usual = explorer.result.distances
short = explorer.set(n=20).result.distances
says("kl-explorer-try", f"to {explorer.result.n}")
says("kl-why", "lowest at three terms", usual["twice_kl"].idxmin() == 3)
says("kl-why", "AIC has the same shape", usual["aic"].idxmin() == 3)
says("kl-why", "continues to fall", usual["misfit"].is_monotonic_decreasing)
gaps = (short.loc[8] - short.loc[8, "twice_kl"]).abs()
says("kl-why", "With 20 rows, AIC is much too low", gaps["aic"] > 4 * gaps["aicc"])
says("kl-why", "the model with two terms is now closer", short.twice_kl[2] < short.twice_kl[3])

# 8. Why programs print different AICs
says("software-why", "which adds 2", np.allclose((aics["R"] - aics["statsmodels"])[:2], 2))
assert np.allclose(aics["step"][:2], (n * np.log(sse / n) + 2 * p)[:2])
gaps = aics.loc["difference"]
says("software-why", f"The difference is {gaps['R']:.2f} in all three", np.ptp(gaps) < 1e-8)

# The exercises' answers
cement = ts.fit("y ~ .", ts.load("cement"))
says("exercises", f"has {cement.n} rows")
table = ts.compare(cement.drop("x3", "x4"), cement.drop("x3"), full=cement)
for name, label in {"cp": "Cp", "aic": "AIC", "aicc": "AICc"}.items():
    says("teaching", f"{label} is {table[name].iloc[0]:.2f} and {table[name].iloc[1]:.2f}")

cars = ts.fit("log(mpg) ~ weight + year", ts.load("auto").dropna())
says("teaching", f"{np.sqrt(2):.2f} for AIC and {np.sqrt(np.log(cars.n)):.2f} for BIC")
larger = {term: cars.add(term) for term in ("horsepower", "acceleration", "displacement")}
for term, model in larger.items():
    says("teaching", f"`{term}` has t = {model.coefficients.t[term]:.2f}")
says("teaching", "AIC accepts each", all(model.aic < cars.aic for model in larger.values()))
by_bic = [term for term, model in larger.items() if model.bic < cars.bic]
says("teaching", "BIC accepts only `horsepower`", by_bic == ["horsepower"])
