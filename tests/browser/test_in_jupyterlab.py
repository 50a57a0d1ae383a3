"""Each explorer in real JupyterLab: use a control, and read the page."""

import pytest
from playwright.sync_api import expect

import teachsel as ts
from teachsel import digits

CEMENT = '"y ~ .", ts.load("cement")'
CELLS = {
    **{name: f"{name}()" for name in ts.explore.__all__},
    "stepwise": f"stepwise({CEMENT})",
    "subsets": 'subsets(seed=42, rng="R")',
    "folds": f'folds({CEMENT}, terms=["x1", "x2"])',
    "vif": f"vif({CEMENT})",
    "names in a picture": 'vif("y ~ .", ts.load("cement").set_axis(NAMES + ["y"], axis=1))',
    "names": 'criteria("y ~ .", ts.load("cement").set_axis(NAMES + ["y"], axis=1))',
}
NAMES = ["<b>x</b>", "$a_$", r"\(b\)", "größe"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def explorers(lab):
    cells = [f"ts.explore.{call}" for call in CELLS.values()]
    page = lab.open([f"import teachsel as ts\nNAMES = {NAMES!r}", *cells])
    expect(page.locator(".ts-picture:visible")).to_have_count(len(CELLS))
    yield dict(zip(CELLS, page.locator(".ts-explorer").all(), strict=True))
    lab.close(page)


def values(explorer):
    return explorer.locator(".ts-tile b")


def button(explorer, name):
    return explorer.get_by_role("button", name=name, exact=True)


def sentence(explorer):
    return explorer.get_by_role("status")


def test_criteria(explorers):
    explorer = explorers["criteria"]
    picture = explorer.locator(".ts-picture:visible")
    before, size = picture.inner_html(), explorer.bounding_box()["height"]
    for name in ("RD", "Playoffs"):
        explorer.get_by_role("checkbox", name=name).click()
    explorer.get_by_role("checkbox", name="Champion").press("Space")
    expect(values(explorer)).to_have_text(["0.8880", "0.8877", "1.78", "−5,725.31", "−5,704.84"])
    expect(sentence(explorer)).to_contain_text("BIC got worse")
    expect(explorer.locator("table").first).to_contain_text("73.22")
    assert picture.inner_html() != before
    assert explorer.bounding_box()["height"] == pytest.approx(size, abs=0.5)


def test_a_menu_works_by_keyboard(explorers):
    explorer = explorers["criteria"]
    button(explorer, "Cp").press("Tab")
    explorer.page.keyboard.press("Space")
    expect(button(explorer, "Best by AIC")).to_be_visible()
    expect(button(explorer, "AIC")).to_be_focused()


def test_stepwise(explorers):
    explorer = explorers["stepwise"]
    button(explorer, "Next").click()
    expect(sentence(explorer)).to_contain_text("x1 enters")
    button(explorer, "Play").click()
    expect(sentence(explorer)).to_contain_text("The search stops")
    button(explorer, "Back").click()
    expect(sentence(explorer)).to_have_text("x4 leaves: p = 0.205 is above 0.15.")
    expect(button(explorer, "Pause")).to_have_count(0)
    explorer.get_by_role("checkbox", name="Guess first").click()
    button(explorer, "Backward").click()
    button(explorer, "drop x3").click()
    button(explorer, "Next").click()
    expect(sentence(explorer)).to_contain_text("x3 leaves")


def test_subsets(explorers):
    explorer = explorers["subsets"]
    expect(values(explorer)).to_have_text([f"{size} terms" for size in (5, 3, 3, 2, 3)])
    explorer.get_by_role("slider").press("ArrowDown")
    expect(sentence(explorer)).to_contain_text("Trained on 862 rows")
    button(explorer, "Resample").click()
    expect(explorer.locator(".ts-code")).to_contain_text("train=0.7, seed=43")


def test_folds(explorers):
    explorer = explorers["folds"]
    button(explorer, "Leave-one-out").click()
    expect(values(explorer).nth(2)).to_have_text("7.222")
    button(explorer, "Next").click()
    expect(sentence(explorer)).to_contain_text("Fold 1 of 13")


def test_vif(explorers):
    explorer = explorers["vif"]
    expect(values(explorer)).to_have_text(["4 of 4", "0.9965", "283", "× 16.8"])
    explorer.get_by_role("checkbox", name="x4").click()
    expect(sentence(explorer)).to_contain_text("No VIF is above 5")


def test_diagnostics(explorers):
    explorer = explorers["diagnostics"]
    explorer.get_by_role("slider").first.press("ArrowRight")
    expect(sentence(explorer)).to_contain_text("Ichiro Suzuki")


def test_shrinkage(explorers):
    explorer = explorers["shrinkage"]
    button(explorer, "One SE").click()
    model = ts.lasso("log(salary) ~ .", ts.load("salaries")).best("one_se")
    expect(values(explorer).first).to_have_text(digits.number(model.penalty, 3))


@pytest.mark.parametrize("name", ts.simulate.__all__)
def test_experiments(explorers, name):
    button(explorers[name], "Resample").click()
    expected = getattr(ts.explore, name)(seed=1)
    expect(explorers[name].locator(".ts-code")).to_have_text(expected.code)
    expect(sentence(explorers[name])).to_have_text(expected.sentence)


def test_a_slider_draws_before_it_is_let_go(explorers):
    explorer = explorers["flexibility"]
    picture = explorer.locator(".ts-picture:visible")
    before = picture.inner_html()
    handle = explorer.get_by_role("slider").first
    handle.hover()
    box = handle.bounding_box()
    explorer.page.mouse.down()
    explorer.page.mouse.move(box["x"] + 60, box["y"], steps=4)
    expect(picture).not_to_have_js_property("innerHTML", before)
    explorer.page.mouse.up()


def test_names_in_a_picture_stay_text(explorers):
    words = explorers["names in a picture"].locator(".ts-picture text").all_text_contents()
    assert set(NAMES) <= set(words)


def test_names_stay_text(explorers):
    explorer = explorers["names"]
    button(explorer, "All").click()
    r2 = digits.score("r2", ts.fit("y ~ .", ts.load("cement")).r2)
    expect(values(explorer).first).to_have_text(r2)
    expect(explorer.locator(".widget-label-basic")).to_have_text(NAMES)
    expect(explorer.locator("table").first.locator("td:first-child")).to_have_text(
        ["Intercept", *NAMES]
    )
    expect(explorer.page.locator("mjx-container")).to_have_count(0)
