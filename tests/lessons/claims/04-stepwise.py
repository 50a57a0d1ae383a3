def to_the_end(explorer, **controls):
    """Set the controls, press Next until the search stops, and give the search."""
    explorer.set(**controls)
    while not explorer.sentence.startswith("The search stops"):
        assert explorer.controls["step"].value < explorer.controls["step"].max
        press(explorer, "Next")
    return explorer.result


def moved(search):
    return search.steps["term"].tolist()


every = ts.best_subsets("log(salary) ~ .", salaries)
n_predictors = salaries.shape[1] - 1
says("title", f"Of {n_predictors} predictors")
says("title", "the best single one is `career_AB`", every.model(1).terms == ("career_AB",))
says("title", "does not include `career_AB`", "career_AB" not in every.model(2).terms)
says("columns", f"{len(salaries)} players")

first, second, third, fourth = (shown(f"step-{step}") for step in (1, 2, 3, 4))
says("second-predict", "Each predictor is significant alone", (first["p"] < 0.001).all())
says("second-predict", f"`{first.index[0]}` is first")
says("second-predict", f"`{first.index[-1]}` is last")
says("second-why", f"`{second.index[0]}` moves from last to first")
says("second-why", f"from {first['t']['career_HR']:.1f} to {second['t']['career_HR']:.1f}")
says("forward-library", f"`{third.index[0]}` enters", third["p"].min() < 0.05)
says("forward-library", f"the lowest p-value is {fourth['p'].min():.3f}")
by_hand = [step.index[0] for step in (first, second, third)]
says("forward-library", "the same moves", moved(path) == by_hand)
k = 30
says("saving", f"{path.models_tried} of the {2 ** len(predictors)} possible models")
says("saving", f"{k} predictors, forward selection fits at most {1 + k * (k + 1) // 2} models")

explorer = shown("backward-explorer")
by_p = explorer.result
assert press(explorer.set(guess="drop age"), "Next").sentence.startswith("Right!")
press(explorer, "Next")
assert press(explorer.set(guess="stop"), "Next").sentence.startswith("Right!")
by_aic, by_bic = (to_the_end(explorer, guess_first=False, by=rule) for rule in ("aic", "bic"))
pair = ["career_HR", "career_BB"]
says("backward-why", "`age` leaves, and then the search stops", moved(by_p) == ["age"])
says("backward-why", "p-values of {:.3f} and {:.3f}".format(*fourth["p"][pair]))
says(
    "backward-why", "each p-value is below 0.01", (by_p.model.coefficients["p"][pair] < 0.01).all()
)
says("backward-why", "AIC removes only `age`", moved(by_aic) == ["age"])
says("backward-why", "also removes `career_AB`", moved(by_bic) == ["age", "career_AB"])

says("both", f"{len(cement)} rows")
explorer = shown("both-explorer")
forward, two_way, backward = (to_the_end(explorer, direction=way) for way in ways)
best_pair = ts.best_subsets("y ~ .", cement).model(2)
says("both-why", "It adds `{}`, `{}` and `{}`".format(*moved(forward)))
says("both-why", "is not the best pair", best_pair.terms == ("x1", "x2"))
says("both-why", f"{forward.models[2].sse:.1f}, but `x1` and `x2` have {best_pair.sse:.1f}")
says("both-why", f"is {cement['x2'].corr(cement['x4']):.2f}")
says("both-why", f"p = {two_way.steps['p'].iloc[-1]:.3f}, so `{moved(two_way)[-1]}` leaves")
says("both-why", "ends with `x1` and `x2`", two_way.model.terms == ("x1", "x2"))
says("both-why", "the same first three moves", moved(two_way)[:3] == moved(forward))
says("both-why", "ends there too", backward.model.terms == two_way.model.terms)

explorer = shown("thresholds-explorer")
usual = to_the_end(explorer).rule.enter
strict = explorer.set(enter=0.05).set(remove=0.05).result
assert explorer.sentence.startswith("The search stops")
loose = explorer.set(remove=0.25).set(enter=0.25).result
assert explorer.sentence.startswith("The search stops")
assert "cycle" in explorer.set(remove=0.05).sentence
explorer.set(enter=0.05)
says("thresholds", f"The usual threshold is {usual}")
says("thresholds-explorer-try", f"to {loose.rule.enter}")
says("thresholds-why", f"its p-value is {forward.steps['p'].iloc[-1]:.3f}")
says("thresholds-why", "ends with `x1` and `x4`", strict.model.terms == ("x1", "x4"))
says("thresholds-why", f"At {loose.rule.remove}, `x4` never", moved(loose) == ["x4", "x1", "x2"])

says("greedy", f"all {n_predictors} predictors")
says("greedy", "three categories", salaries.select_dtypes(exclude="number").shape[1] == 3)
explorer = press(shown("greedy-explorer"), "Next")
assert explorer.sentence.startswith("RBI enters")
says("greedy-why", "it misses that pair", explorer.result.models[2].terms == ("RBI", "career_AB"))
for way in ways:
    assert to_the_end(explorer, direction=way).model.terms == ends[way].terms
bic = {way: model.bic for way, model in ends.items()}
r2 = [model.r2 for model in ends.values()]
all_miss = all(bic[way] > bic["best of all"] for way in ways)
says("greedy-why", "The best pair, `years` and `RBI`", every.model(2).terms == ("RBI", "years"))
says("greedy-why", f"finds the lowest BIC, {bic['best of all']:.1f}", all_miss)
says(
    "greedy-why", f"searches stop at {bic['both']:.1f}", ends["both"].terms == ends["forward"].terms
)
says("greedy-why", f"stops at {bic['backward']:.1f}")
says("greedy-why", "differ by less than 0.02", max(r2) - min(r2) < 0.02)

missed = [len(m.terms) for m in whole.models if m.terms != best.model(len(m.terms)).terms]
says("penguins-text", "misses only at size 2", missed == [2])
says("penguins-text", "the length of the flipper", moved(whole)[0] == "flipper_length_mm")
says("penguins-text", "the best pair is `{}` and `{}`".format(*best.model(2).terms))

left = ts.stepwise("y ~ .", cement, "backward", remove=0.05).steps.set_index("term")["p"]
says("teaching", f"`x3` leaves with p = {left['x3']:.3f}, then `x4` with p = {left['x4']:.3f}")
aic, aicc = (ts.stepwise("y ~ .", cement, by=rule).model for rule in ("aic", "aicc"))
says("teaching", f"AIC ends at `{aic.formula}`, and AICc at `{aicc.formula}`")
says("teaching", f"raises AIC by {aicc.aic - aic.aic:.2f}")
says("teaching", f"lowers AICc by {aic.aicc - aicc.aicc:.2f}")
says("teaching", f"{len(cement)} rows")
search = ts.stepwise("log(salary) ~ .", salaries, "both")
says("exercises", f"thresholds at {search.rule.enter}")
(leaver,) = search.steps.query("action == 'drop'")["term"]
says("teaching", f"`{leaver}` enters first", moved(search)[0] == leaver)
says("teaching", f"just after `{moved(search)[moved(search).index(leaver, 1) - 1]}` enters")
says("teaching", f"correlation is {salaries['career_AB'].corr(salaries['career_H']):.3f}")
