explorers = {shown(name).question for name in ts.explore.__all__}
says("title", "all eleven explorers", len(explorers) == 11)

table = data.rename(columns={"WP": "y", "OBP": "a", "BA": "hours slept"}).assign(
    b=data["Playoffs"] + 1
)
for terms, count in {
    ". - a": 6,
    "a * b": 3,
    "a + I(a**2) + log(b)": 3,
    "a + C(b)": 2,
    "`hours slept`": 1,
}.items():
    says("formulas", f"y ~ {terms}", len(ts.fit(f"y ~ {terms}", table).terms) == count)
