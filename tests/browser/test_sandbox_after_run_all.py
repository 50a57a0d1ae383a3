"""Run All leaves the end of a notebook in view, so the sandbox must report there."""

from pathlib import Path

import nbformat
from playwright.sync_api import expect

SANDBOX = Path(__file__).parents[2] / "notebooks/lessons/12-sandbox.ipynb"
PATIENCE = 60_000  # milliseconds


def run_all(lab, formula):
    """Run the sandbox on a file of the student's own."""
    rows = "".join(f"{hours},{hours % 3},{hours + hours % 5}\n" for hours in range(30))
    (lab.folder / "marks.csv").write_text("hours,coffee,mark\n" + rows)
    notebook = nbformat.read(SANDBOX, as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    own_data = cells["own-data"]
    own_data.source = own_data.source.replace('ts.load("salaries")', 'ts.read("marks.csv")')
    cells["own-formula"].source = f"formula = {formula!r}"
    nbformat.write(notebook, lab.folder / "sandbox.ipynb")

    page = lab.open(lab.folder / "sandbox.ipynb", run=False)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menu").get_by_text("Run All Cells", exact=True).click()
    return page


def test_a_wrong_formula_leaves_its_error_in_view(lab):
    page = run_all(lab, "mark ~ huors")
    error = page.locator(".jp-CodeCell").last.get_by_text("Did you mean 'hours'?")
    expect(error).to_be_in_viewport(timeout=PATIENCE)
    lab.close(page)


def test_success_ends_on_the_students_own_data(lab):
    page = run_all(lab, "mark ~ .")
    explorer = page.locator(".jp-CodeCell").last.locator(".ts-explorer")
    expect(explorer).to_contain_text("mark ~ hours", timeout=PATIENCE)
    expect(explorer).to_be_in_viewport(ratio=0.3)
    expect(page.locator(".jp-OutputArea").get_by_text("InputError")).to_have_count(0)
    lab.close(page)
