table = ts.load("cement").rename(columns={"x1": "a", "x2": "b", "x3": "hours slept"})
for terms, count in {
    ".": 4,
    ". - a": 3,
    "a + b": 2,
    "a * b": 3,
    "a + I(a**2) + log(b)": 3,
    "a + C(b)": 2,
    "`hours slept`": 1,
}.items():
    model = ts.fit(f"y ~ {terms}", table.assign(b=table["b"] // 20))
    says("formulas", f"y ~ {terms}", len(model.terms) == count)
