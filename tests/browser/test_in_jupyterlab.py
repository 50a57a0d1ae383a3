"""Each explorer in real JupyterLab: use a control, and read the page."""

import pytest
from playwright.sync_api import expect

import teachsel as ts
from teachsel import digits

CEMENT = '"y ~ .", ts.load("cement")'
CELLS = {
    "criteria": "criteria()",
    "stepwise": f"stepwise({CEMENT})",
    "subsets": 'subsets(seed=42, rng="R")',
    "folds": f'folds({CEMENT}, terms=["x1", "x2"])',
    "vif": f"vif({CEMENT})",
    **{name: f"{name}()" for name in ts.simulate.__all__},
    "names": 'criteria("y ~ .", ts.load("cement").set_axis(NAMES + ["y"], axis=1))',
}
NAMES = ["<b>x</b>", "$a_$", r"\(b\)", "größe"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def explorers(lab):
    cells = [f"ts.explore.{call}" for call in CELLS.values()]
    page = lab.open([f"import teachsel as ts\nNAMES = {NAMES!r}", *cells])
    expect(page.locator(".ts-explorer img")).to_have_count(len(CELLS))
    yield dict(zip(CELLS, page.locator(".ts-explorer").all(), strict=True))
    lab.close(page)


def values(explorer):
    return explorer.locator(".ts-tile b")


def button(explorer, name):
    return explorer.get_by_role("button", name=name)


def test_criteria(explorers):
    explorer = explorers["criteria"]
    picture = explorer.locator("img")
    before, size = picture.get_attribute("src"), explorer.bounding_box()["height"]
    for name in ("RD", "Playoffs"):
        explorer.get_by_role("checkbox", name=name).click()
    explorer.get_by_role("checkbox", name="Champion").press("Space")
    expect(values(explorer)).to_have_text(["0.8880", "0.8877", "1.78", "−5,725.31", "−5,704.84"])
    expect(explorer.get_by_role("status")).to_contain_text("BIC got worse")
    expect(explorer.locator("table").first).to_contain_text("73.22")
    assert picture.get_attribute("src") != before
    assert explorer.bounding_box()["height"] == pytest.approx(size, abs=0.5)


def test_stepwise(explorers):
    explorer = explorers["stepwise"]
    button(explorer, "Next").click()
    expect(explorer.get_by_role("status")).to_contain_text("x1 enters")
    explorer.locator(".ts-play button").first.click()
    expect(explorer.get_by_role("status")).to_contain_text("The search stops")
    button(explorer, "Back").click()
    expect(explorer.get_by_role("status")).to_have_text("x4 leaves: p = 0.205 is above 0.15.")
    expect(explorer.locator(".ts-play .fa-pause")).to_have_count(0)
    explorer.get_by_role("checkbox", name="Guess first").click()
    explorer.get_by_label("Direction").select_option(label="Backward")
    expect(values(explorer).first).to_have_text("1")
    explorer.get_by_label("Your guess").select_option(label="drop x3")
    button(explorer, "Next").click()
    expect(explorer.get_by_role("status")).to_contain_text("Right! x3 leaves")


def test_subsets(explorers):
    explorer = explorers["subsets"]
    expect(values(explorer)).to_have_text([f"{size} terms" for size in (5, 3, 3, 2, 3)])
    explorer.get_by_role("slider").press("ArrowLeft")
    expect(explorer.get_by_role("status")).to_contain_text("Trained on 862 rows")
    button(explorer, "Resample").click()
    expect(explorer.locator(".ts-code")).to_contain_text("train=0.7, seed=43")


def test_folds(explorers):
    explorer = explorers["folds"]
    explorer.get_by_label("Scheme").select_option(label="Leave-one-out")
    expect(values(explorer).nth(2)).to_have_text("7.222")
    button(explorer, "Next").click()
    expect(explorer.get_by_role("status")).to_contain_text("Fold 1 of 13: fit the model to 12 rows")


def test_vif(explorers):
    explorer = explorers["vif"]
    expect(values(explorer)).to_have_text(["4 of 4", "0.9965", "283", "× 16.8"])
    explorer.get_by_role("checkbox", name="x4").click()
    expect(explorer.get_by_role("status")).to_contain_text("No VIF is above 5")


@pytest.mark.parametrize("name", ts.simulate.__all__)
def test_experiments(explorers, name):
    button(explorers[name], "Resample").click()
    finding = getattr(ts.simulate, name)(seed=1).finding
    expect(explorers[name].get_by_role("status")).to_have_text(finding)


def test_names_stay_text(explorers):
    explorer = explorers["names"]
    button(explorer, "All").click()
    r2 = digits.score("r2", ts.fit("y ~ .", ts.load("cement")).r2)
    expect(values(explorer).first).to_have_text(r2)
    expect(explorer.locator(".widget-label-basic")).to_have_text(NAMES)
    expect(explorer.locator("table").first.locator("td:first-child")).to_have_text(
        ["Intercept", *NAMES]
    )
    expect(explorer.locator("mjx-container")).to_have_count(0)


def test_each_fits_the_screen_with_nothing_clipped_or_unnamed(explorers):
    for name, explorer in explorers.items():
        assert explorer.bounding_box()["height"] < 640, name
        assert explorer.locator("img").evaluate("img => img.naturalWidth >= 2 * img.width"), name
        clipped = explorer.locator(".ts-tile > *, .ts-sentence").evaluate_all(
            """parts => parts.filter(part => part.scrollWidth > part.clientWidth
                || part.scrollHeight > part.clientHeight + 1).map(part => part.textContent)"""
        )
        assert clipped == [], name
        assert explorer.locator(".ts-spoken").get_attribute("aria-label"), name
