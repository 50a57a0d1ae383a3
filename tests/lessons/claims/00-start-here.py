explorer = shown("first-explorer")
agreed = "Every criterion got better" in explorer.set(terms=["RD"]).sentence
two = explorer.set(terms=["RD", "Playoffs"]).result
agreed &= "Every criterion got better" in explorer.sentence
sentence = explorer.set(terms=["RD", "Playoffs", "BA"]).sentence
split = "R² got better; Adjusted R², Cp, AIC and BIC got worse" in sentence
three = explorer.set(terms=["RD", "Playoffs", "Champion"]).result
says("first-explorer-try", "All five scores approve", agreed)
says("first-explorer-try", "R² gets better, and the other four get worse", split)
says("first-explorer-try", "Now AIC and BIC disagree", three.aic < two.aic and three.bic > two.bic)
says("data", f"{len(ts.load('baseball')):,} team seasons")
