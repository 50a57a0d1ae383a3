"""The lessons as a student meets them. JupyterLab takes stray letters as commands to edit cells."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

LESSON = Path(__file__).parents[2] / "notebooks/lessons/01-so-many-models.ipynb"


def cells(path):
    notebook = nbformat.read(path, as_version=4)
    return [(cell.id, cell.cell_type, cell.source) for cell in notebook.cells]


def saved_cells(lab, page):
    return cells(lab.folder / lab.save(page))


@pytest.fixture(scope="module")
def page(lab):
    opened = lab.open(LESSON)
    yield opened
    lab.close(opened)


def test_one_click_and_typing_changes_only_the_prediction(lab, page):
    page.locator(".jp-RawCell .cm-content").first.click()
    page.keyboard.type("x2 y dd", delay=20)

    expected = cells(LESSON)
    first = [kind for _, kind, _ in expected].index("raw")
    name, kind, source = expected[first]
    expected[first] = (name, kind, source + "x2 y dd")
    assert saved_cells(lab, page) == expected


def test_dd_on_a_button_keeps_the_explorer(lab, page):
    before = saved_cells(lab, page)
    page.get_by_role("button", name="Best by R²").click()
    page.keyboard.type("dd", delay=20)
    assert saved_cells(lab, page) == before


def test_a_term_can_be_ticked_with_the_mouse(page):
    explorer = page.locator(".ts-explorer").first
    explorer.get_by_role("button", name="None").click()
    expect(explorer).to_contain_text("You dropped")
    explorer.get_by_role("checkbox", name="age").click()
    expect(explorer).to_contain_text("You added age")


def test_each_step_is_in_view_with_the_controls_and_the_picture(page):
    explorers = page.locator(".ts-explorer").all()
    assert explorers
    for explorer in explorers:
        explorer.evaluate("explorer => explorer.scrollIntoView()")
        steps = explorer.locator(".ts-try button").all()
        assert len(steps) > 1
        for step in steps:
            step.click()
            for part in (".ts-try", ".ts-controls", ".ts-picture"):
                expect(explorer.locator(part).first).to_be_in_viewport(ratio=0.99)
