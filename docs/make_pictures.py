"""Photograph each explorer in JupyterLab, for the gallery: python docs/make_pictures.py"""

import runpy
from pathlib import Path

import teachsel as ts

DOCS = Path(__file__).parent
CALLS = {
    **{name: f"{name}()" for name in ts.explore.__all__},
    "criteria": 'criteria().set(terms=["OBP"]).set(terms=["OBP", "RD"])'
    '.set(terms=["OBP", "RD", "Playoffs"]).set(terms=["OBP", "BA", "RD", "Playoffs"])',
    "stepwise": 'stepwise("y ~ .", ts.load("cement")).set(step=1)',
    "subsets": 'subsets(seed=42, rng="R")',
    "folds": "folds().set(fold=4)",
    "vif": 'vif("W ~ OBP + SLG + BA + HR + ERA + RA", ts.load("teams"))',
    "flexibility": "flexibility(degree=9)",
}

if __name__ == "__main__":
    driver = runpy.run_path(str(DOCS.parent / "tests" / "support" / "lab_page.py"))
    (DOCS / "pictures").mkdir(exist_ok=True)
    with driver["JupyterLab"]() as lab:
        cells = ["import teachsel as ts", *(f"ts.explore.{call}" for call in CALLS.values())]
        page = lab.open(cells, scale=1.5)
        page.wait_for_function(
            "count => document.querySelectorAll('.ts-explorer').length === count",
            arg=len(CALLS),
        )
        for name, explorer in zip(CALLS, page.locator(".ts-explorer").all(), strict=True):
            explorer.evaluate("node => node.scrollIntoView({block: 'center'})")
            explorer.screenshot(path=DOCS / "pictures" / f"{name}.png")
        lab.close(page)
