"""In real JupyterLab, "Run All" reaches the foot of a lab after an error."""

import nbformat
import pytest
from lab_page import JupyterLab, find_chromium
from lab_tools import BEGIN, END, write

from teachsel.marking.assign import assign


@pytest.mark.browser
@pytest.mark.skipif(not find_chromium(), reason="needs Chromium")
def test_the_foot_lists_what_is_missing_after_an_error(tmp_path):
    cells = [f'{BEGIN}\nx{k} = {k}\n{END}\nlab.number("Q{k}", x{k})' for k in (1, 2)]
    path = assign(write(tmp_path, *cells))
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('student_id=""', 'student_id="ab1"')
        cell.source = cell.source.replace("x1 = ...", "x1 = slip").replace("x2 = ...", "x2 = 2")
    nbformat.write(notebook, path)
    with JupyterLab() as lab:
        page = lab.open(path, run=False)
        page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
        page.get_by_text("Missing from what you hand in: Q1.").wait_for(timeout=60_000)
        assert "✓ Q2 recorded: 2" in page.locator(".jp-CodeCell").last.inner_text()
