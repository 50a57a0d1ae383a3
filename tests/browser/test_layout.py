"""No explorer cuts its text, and each keeps its controls and its picture in view together."""

import pytest
from playwright.sync_api import expect

import teachsel as ts

SETUP = """import teachsel as ts
teams = ts.load("teams")
train, test = ts.split(ts.load("baseball"))
cement = ts.load("cement")
long = cement.rename(columns=lambda name: name.replace("x", "percent of the clinker in compound "))
"""
ON_DATA = ("criteria", "stepwise", "subsets", "folds", "vif", "diagnostics", "shrinkage")
DEFAULTS = [f"{name}()" for name in ts.explore.__all__]
HARD = [
    'criteria("WP ~ .", train, test).set(terms=["OBP", "SLG", "BA", "RD"])',
    'vif("W ~ . - RD - OPS", teams)',
    *(f'{name}("y ~ .", long)' for name in ON_DATA),
]
LAPTOP, ZOOMED, NARROW = (1366, 768), (911, 512), (700, 768)  # ZOOMED is the laptop at 150%
PAGE_CHROME = 125  # JupyterLab's menu, tabs, toolbar and status bar
TICK_SIZE = 10 * 100 / 72 / 370  # of a tick's label, as a share of half a picture's width

# An element that hides some of its text, and has no scroll bar to reach it by.
CLIPPED = """explorer => [...explorer.querySelectorAll('*')].filter(part => {
    const style = getComputedStyle(part);
    const hides = overflow => overflow === 'hidden' || overflow === 'clip';
    return part.innerText?.trim() && style.visibility === 'visible' && (
        hides(style.overflowX) && part.scrollWidth > part.clientWidth + 1
        || hides(style.overflowY) && part.scrollHeight > part.clientHeight + 2
        || part.matches('.ts-tile > *') && part.scrollWidth > part.parentNode.clientWidth);
}).map(part => part.innerText.slice(0, 60))"""

# Words, axes or marks that pass the edge of their half. An inner svg clips its own marks.
OVERHANGING = """explorer => [...explorer.querySelectorAll('.ts-picture > svg > g > :not(svg)')]
    .filter(part => {
        const inner = part.getBoundingClientRect();
        const outer = part.closest('.ts-picture > svg').getBoundingClientRect();
        return inner.width + inner.height > 0 && Math.max(
            outer.left - inner.left, inner.right - outer.right,
            outer.top - inner.top, inner.bottom - outer.bottom) > 1;
    }).map(part => part.outerHTML.slice(0, 200))"""


@pytest.fixture(scope="module")
def page(lab):
    page = lab.open([SETUP, *(f"ts.explore.{call}" for call in DEFAULTS + HARD)])
    expect(page.locator(".ts-picture:visible")).to_have_count(len(DEFAULTS + HARD), timeout=60_000)
    yield page
    lab.close(page)


def explorers(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    # JupyterLab lays the notebook out again a moment later.
    page.wait_for_function(
        """() => Math.abs(document.querySelector('#jp-bottom-panel').getBoundingClientRect().width
            - innerWidth) < 2"""
    )
    return zip(DEFAULTS + HARD, page.locator(".ts-explorer").all(), strict=True)


@pytest.mark.parametrize("size", [LAPTOP, ZOOMED, NARROW])
def test_no_text_is_cut(page, size):
    for call, explorer in explorers(page, size):
        assert explorer.evaluate(CLIPPED) == [], call
        assert explorer.evaluate(OVERHANGING) == [], call
        assert "…" not in explorer.inner_text(), call


@pytest.mark.parametrize("size", [LAPTOP, ZOOMED, NARROW])
def test_the_picture_is_legible_and_in_view_with_the_controls(page, size):
    for call, explorer in explorers(page, size):
        picture = explorer.locator(".ts-picture > svg").first.bounding_box()
        controls = explorer.locator(".ts-controls").bounding_box()
        top = min(picture["y"], controls["y"])
        bottom = max(box["y"] + box["height"] for box in (picture, controls))
        assert bottom - top <= size[1] - PAGE_CHROME, call
        assert TICK_SIZE * picture["width"] >= 9.5, call


def test_each_fits_a_laptop_and_describes_its_picture(page):
    for call, explorer in explorers(page, LAPTOP):
        if call in DEFAULTS:
            assert explorer.bounding_box()["height"] < LAPTOP[1] - PAGE_CHROME, call
        assert explorer.get_by_role("img").get_attribute("aria-label"), call


def test_right_to_left_names_leave_an_equation_in_order(lab):
    names = {"x1": "גיל", "x2": "ותק בעבודה", "x3": "العمر", "x4": 'ש"ח'}
    page = lab.open([SETUP, f'ts.explore.vif("y ~ .", cement.rename(columns={names}))'])
    equation = page.locator(".ts-explorer").get_by_text("Auxiliary regression")
    expect(equation).to_be_visible()
    lefts = [
        equation.get_by_text(names[x], exact=True).bounding_box()["x"]
        for x in ("x4", "x1", "x2", "x3")
    ]
    assert lefts == sorted(lefts)
    lab.close(page)
