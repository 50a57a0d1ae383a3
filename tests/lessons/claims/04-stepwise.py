cement_best = ts.best_subsets("y ~ .", cement)
k = 30
strict, lax = (shown("thresholds-explorer").set(enter=p, remove=p).result for p in (0.05, 0.25))
says("title", "The best single predictor is `x4`", cement_best.model(1).terms == ("x4",))
says("title", "It is `x1` and `x2`", cement_best.model(2).terms == ("x1", "x2"))

first, second, third, fourth = (shown(f"step-{step}") for step in (1, 2, 3, 4))
says("second-predict", "Every predictor is significant alone", (first.p < 0.001).all())
says("second-predict", "`RD` wins by a mile", first.index[0] == "RD")
says("second-predict", "`Champion` came last", first.index[-1] == "Champion")
says("second-why", "`Champion` climbs from last to second", second.index[1] == "Champion")
says("second-why", f"the t of `OBP` collapses from {first.t['OBP']:.1f} to {second.t['OBP']:.1f}")
says("carry-on", "`Playoffs` goes in", second.index[0] == "Playoffs")
says("carry-on", "0.15", path.rule.enter == 0.15)
says(
    "forward-library",
    f"`Champion` gets in, and then the best offer has p = {fourth.p.min():.2f}",
    third.index[0] == "Champion" and third.p.iloc[0] < 0.15,
)
says(
    "forward-library",
    "the same moves",
    path.steps["term"].tolist() == [first.index[0], second.index[0], third.index[0]],
)
says("saving", f"{path.models_tried} models out of {2**6}")
says("saving", f"{k} predictors, forward selection fits at most {1 + k * (k + 1) // 2} models")

explorer = shown("backward-explorer")
by_p = explorer.result
explorer.controls["guess"].label = "drop SLG"
assert press(explorer, "Next").sentence.startswith("Right!")
by_aic, by_bic = (explorer.set(guess_first=False, by=rule).result for rule in ("aic", "bic"))
p_full = shown("full").coefficients.p
order = ["SLG", "OBP", "BA"]
says("backward-why", "`SLG` leaves, then `OBP`, then `BA`", by_p.steps["term"].tolist() == order)
says("backward-why", f"with p = {p_full['BA']:.2f} against {p_full['OBP']:.2f} for `OBP`")
says(
    "backward-why",
    "The search ends at the same model as forward selection",
    by_p.model.terms == path.model.terms,
)
says("backward-why", "AIC makes the same moves", by_aic.steps["term"].tolist() == order)
says(
    "backward-why",
    "BIC makes them too, and then drops `Champion`",
    by_bic.steps["term"].tolist() == [*order, "Champion"],
)
says("both", f"{len(cement)} batches")

explorer = shown("both-explorer")
ahead = explorer.result
both, back = (explorer.set(direction=way).result for way in ("both", "backward"))
missed = [m.terms != cement_best.model(len(m.terms)).terms for m in ahead.models]
greedy, best_pair = ahead.models[2], cement_best.model(2)
says(
    "both-why",
    "Forward selection takes `x4`, `x1` and `x2`",
    ahead.steps["term"].tolist() == ["x4", "x1", "x2"],
)
says("both-why", "It misses at the second step", missed == [False, False, True, False])
says("both-why", f"an SSE of {greedy.sse:.1f}, where `x1` and `x2` have {best_pair.sse:.1f}")
says("both-why", f"with a correlation of {cement.x2.corr(cement.x4):.2f}")
says(
    "both-why",
    f"Once `x2` is in, `x4` has p = {both.steps['p'].iloc[-1]:.3f}, and goes",
    both.steps["term"].iloc[-1] == "x4",
)
says(
    "both-why",
    "That ends at `x1` and `x2`, and so does backward elimination",
    both.model.terms == back.model.terms == ("x1", "x2"),
)
says(
    "thresholds",
    "0.15 is a common choice, and close to what AIC does in a large sample",
    both.rule.enter == 0.15,
)
says("thresholds-explorer-try", f"to {lax.rule.remove}")
says("thresholds-explorer-try", f"to {lax.rule.enter}")

assert "cycle" in shown("thresholds-explorer").set(remove=0.05).sentence
shown("thresholds-explorer").set(enter=0.05)
says("thresholds-why", f"`x2` just fails to enter, with p = {ahead.steps['p'].iloc[-1]:.3f}")
says("thresholds-why", "the search is stuck with `x1` and `x4`", strict.model.terms == ("x1", "x4"))
says(
    "thresholds-why",
    f"At {lax.rule.remove}, `x4` is never shown the door, and all three stay",
    lax.model.terms == ("x1", "x2", "x4"),
)
says("greed", f"{len(teams):,} team seasons")

explorer = shown("greed-explorer")
found, two_way = explorer.result, explorer.set(direction="both").result
from_above = explorer.set(direction="backward").result
best_three = ts.best_subsets("R ~ OBP + SLG + H + HR + BB", teams).model(3)
says(
    "greed-why",
    "The search takes `SLG`, `OBP` and `HR`",
    found.steps["term"].tolist() == ["SLG", "OBP", "HR"],
)
says("greed-why", "The best three are `SLG`, `H` and `BB`", best_three.terms == ("SLG", "H", "BB"))
says("greed-why", f"a BIC lower by {found.model.bic - best_three.bic:.0f}")
says(
    "greed-why",
    "The two-way search ends in the same place",
    two_way.model.terms == found.model.terms,
)
says(
    "greed-why",
    "Backward elimination does find the best three",
    from_above.model.terms == best_three.terms,
)

r2s = [model.r2 for model in ends.values()]
all_miss = all(ends[way].bic > ends["all subsets"].bic + 2 for way in ways)
says("wide-text", "All three searches miss the lowest BIC", all_miss)
says("wide-text", "the four R²s differ by less than 0.001", max(r2s) - min(r2s) < 0.001)

left = ts.stepwise("y ~ .", cement, "backward", remove=0.05).steps.set_index("term")["p"]
aic, bic = (ts.stepwise("y ~ .", cement, by=rule).model for rule in ("aic", "bic"))
extra = teams.assign(extra=teams["SLG"] - teams["BA"])
taken = ts.stepwise("extra ~ SLG + BA + HR + doubles", extra, "forward", max_terms=2)
says(
    "teaching",
    f"`x3` leaves with p = {left['x3']:.3f}, then `x4` with p = {left['x4']:.3f}",
    left.index.tolist() == ["x3", "x4"],
)
says(
    "teaching",
    f"raises AIC by {bic.aic - aic.aic:.2f} and lowers BIC by {aic.bic - bic.bic:.2f}",
    aic.drop("x4").terms == bic.terms,
)
says(
    "teaching",
    "Forward selection takes `HR` and then `doubles`",
    taken.steps["term"].tolist() == ["HR", "doubles"],
)
