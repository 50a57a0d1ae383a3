champion = medium.coefficients.loc["Champion"]
usual, starved = shown("kl-explorer").result, shown("kl-explorer").set(n=20).result
plenty, signal = shown("purpose-explorer").set(n=2000).result, 0.15
faint = shown("purpose-explorer").set(n=100, signal=signal).result
says("title", f"p = {champion.p:.3f}")
says(
    "title",
    "AIC says to keep it, and BIC says to throw it out",
    medium.aic < small.aic and medium.bic > small.bic,
)
says(
    "adjusted-text",
    "Now the full model loses to the medium one",
    scores["adj_r2"].idxmax() == "medium",
)

assert np.isclose(cp_small, scores["cp"]["small"])
says("cp-text", "The full model's Cp is exactly $p$", np.isclose(scores["cp"]["full"], full.p))
says("kl-explorer-try", f"to {starved.n}")

usual_gap = usual.distances["twice_kl"] - usual.distances["aic"]
starved_gap = starved.distances["twice_kl"] - starved.distances["aic"]
says(
    "kl-why",
    "The distance falls until the third term and then rises",
    usual.distances["twice_kl"].idxmin() == 3,
)
says("kl-why", "$-2\\log L$ misses the turn", usual.distances["misfit"].is_monotonic_decreasing)
says("kl-why", "AIC finds it", usual.distances["aic"].idxmin() == 3)
says(
    "kl-why",
    f"With {starved.n} rows, a model with {starved.distances['twice_kl'].idxmin()} terms is "
    "closer to the truth than the fitted true model",
)
says("kl-why", "AIC also falls far short for the larger models", starved_gap[8] > 5 * usual_gap[8])
says("bic", "$\\log n$ is above 2 whenever $n$ is 8 or more", np.log(7) < 2 < np.log(8))
says("bic", f"Here it is {np.log(n):.2f}")

library = ts.compare(small, medium, full)
assert np.allclose(scores, library[scores.columns])

explorer = shown("price-explorer")


def approving(before, term):
    old, new = (explorer.set(terms=terms).result for terms in (before, [*before, term]))
    gains = [
        new.adj_r2 - old.adj_r2,
        old.cp(full) - new.cp(full),
        old.aic - new.aic,
        old.bic - new.bic,
    ]
    return new.coefficients.t[term], [gain > 0 for gain in gains]


strong, votes_strong = approving(["RD"], "Playoffs")
disputed, votes_disputed = approving(["RD", "Playoffs"], "Champion")
weak, votes_weak = approving(["OBP"], "SLG")
says("price-why", f"`Playoffs` has t = {strong:.2f}, and pleases everyone", all(votes_strong))
says(
    "price-why",
    f"`Champion` has t = {disputed:.2f}, and pleases all but BIC",
    votes_disputed == [True, True, True, False],
)
says(
    "price-why",
    f"`SLG` has t = {weak:.2f}, which is enough for adjusted R² but not for AIC or BIC",
    votes_weak == [True, True, False, False],
)

admitted = shown("thresholds")["useless term admitted"]
says(
    "puzzle-solved",
    f"`Champion`, at t = {disputed:.2f}, clears AIC's bar of {needed['AIC and Cp']:.2f} and "
    f"just misses BIC's bar of {needed['BIC']:.2f}",
)
says("puzzle-solved", f"about {admitted['AIC and Cp']:.0%} of the time")
says("purpose-explorer-try", f"to {plenty.n:,}")
says("purpose-explorer-try", f"to {faint.n}")
says("purpose-explorer-try", f"to {signal}")

right, too_small = plenty.table["right"], faint.table["too_small"]
says("purpose-why", f"BIC is right in {right['bic']:.0%} of samples and AIC in {right['aic']:.0%}")
says(
    "purpose-why",
    "All of AIC's mistakes are models that are too large",
    plenty.table["too_small"]["aic"] == 0,
)
says(
    "purpose-why",
    f"BIC leaves out a real predictor in {too_small['bic']:.0%} of samples, and AIC in "
    f"{too_small['aic']:.0%}",
)

assert np.allclose(aics["R"][:2] - aics["statsmodels"][:2], 2)
assert np.allclose(aics["step"][:2], (n * np.log(sse / n) + 2 * p)[:2])
gaps = aics.loc["difference"]
says("software-text", f"The difference is {gaps['R']:.2f} in all three", np.ptp(gaps) < 1e-8)
says("software-text", "10 behind", np.exp(-10 / 2) < 0.01)

cement = ts.fit("y ~ .", ts.load("cement"))
two, three = cement.drop("x3", "x4"), cement.drop("x3")
table = ts.compare(two, three, full=cement, convention="step")
cp, aic = table["cp"].tolist(), table["aic"].tolist()
wrong = two.p + 2 * ts.f_test(two, cement).f
says("teaching", f"Cp is {cp[0]:.2f} and {cp[1]:.2f}; AIC is {aic[0]:.2f} and {aic[1]:.2f}")
says("teaching", f"gives {wrong:.3f} in place of {cp[0]:.3f}")
says("teaching", f"about {round(np.exp(9), -2):,.0f} rows")
