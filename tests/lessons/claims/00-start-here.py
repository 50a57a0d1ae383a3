explorer = shown("first-explorer")
after_rd = explorer.set(terms=["RD"]).sentence
after_playoffs = explorer.set(terms=["RD", "Playoffs"]).sentence
all_better = all("Every criterion got better" in words for words in (after_rd, after_playoffs))
says("first-explorer-try", "All five scores get better", all_better)

after_ba = explorer.set(terms=["RD", "Playoffs", "BA"]).sentence
only_r2 = "R² got better; Adjusted R², Cp, AIC and BIC got worse" in after_ba
says("first-explorer-try", "R² gets better, and the other four scores get worse", only_r2)

two = explorer.set(terms=["RD", "Playoffs"]).result
three = explorer.set(terms=["RD", "Playoffs", "Champion"]).result
says("first-explorer-try", "Now AIC and BIC disagree", three.aic < two.aic and three.bic > two.bic)

says("data", "all six tables", len(ts.load()) == 6)
says("labs", "5, 7, 8 and 10")
says("labs", "9, 10 and 11")
says("credit", "CC BY-SA 3.0")
says("credit", "CC BY 4.0")
