from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from lab_page import find_chromium
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from playwright.sync_api import sync_playwright

from teachsel.commands import handout
from teachsel.commands.cli import main
from teachsel.commands.edition import Edition

EXPLORER = """import teachsel as ts
ts.explore.criteria().try_this(
    "Tick RD (the run difference).",
    'Then "OBP", ' "and wait.",
)"""


def prose(source, **metadata):
    return new_markdown_cell(source, metadata=metadata)


def code(source, printed):
    return new_code_cell(source, outputs=[new_output("stream", text=printed)])


def prediction(source=""):
    return new_raw_cell(source, metadata={"tags": ["prediction"]})


def html(cells, others=(), **edition):
    return handout.as_html(new_notebook(cells=cells), Path("a/1.ipynb"), others, Edition(**edition))


def page(cells, others=(), **edition):
    return BeautifulSoup(html(cells, others, **edition), "html.parser").main


def test_an_explorer_and_its_steps_are_printed_once():
    state = {"application/vnd.jupyter.widget-state+json": {"state": {}, "version_major": 2}}
    notebook = new_notebook(cells=[new_code_cell(EXPLORER)], metadata={"widgets": state})
    nbformat.write(notebook, "lesson 1.2.ipynb")
    before = Path("lesson 1.2.ipynb").read_bytes()

    assert main(["handout", "*.ipynb", "-o", "out"]) == 0
    written = BeautifulSoup(Path("out/lesson 1.2.html").read_bytes(), "html.parser").main
    (output,) = written.select(".jp-OutputArea-output")
    (picture,) = output.select(".ts-still img")
    assert picture["alt"] and output.select(".ts-tile")
    assert written.text.count("Tick RD") == written.text.count("and wait") == 1
    assert written.pre.text.strip().endswith("ts.explore.criteria()")
    assert "run this cell" not in written.text
    assert Path("lesson 1.2.ipynb").read_bytes() == before


def test_before_class_an_explorer_that_answers_a_prediction_keeps_only_its_steps():
    notebook = new_notebook(cells=[prediction(), new_code_cell(EXPLORER)])
    nbformat.write(notebook, "1.ipynb")
    assert main(["handout", "1.ipynb", "--before-class", "--slides"]) == 0
    written = Path("handouts/1.before-class.slides.html").read_text(encoding="utf-8")
    assert "Tick RD" in written
    assert not BeautifulSoup(written, "html.parser").select("img, .ts-tile, .ts-sentence")


def test_lines_of_progress_are_not_printed():
    slow = "import time\nfrom teachsel.progress import counted\n"
    slow += "for _ in counted(range(2), 'folds'): time.sleep(1.1)\n'done'"
    notebook = new_notebook(cells=[new_code_cell(slow)])
    handout.execute(notebook, Path("1.ipynb"))
    assert [output.output_type for output in notebook.cells[0].outputs] == ["execute_result"]


def test_before_class_nothing_gives_an_answer_away():
    cells = [
        code("shown1", "shown2"),
        prediction("shown3 <b>"),
        prose("shown4"),
        code("shown5", "secret1"),
        prose("secret2"),
        prose("## shown6"),
        code("shown7", "secret3"),
        prose("**Predict.** shown8"),
        prediction(),
        prose("<details><summary>Why</summary>secret4</details>"),
        code("shown9", "shown10"),
        prose("secret5", tags=["after-class"]),
        prose("## Summary\n\nsecret6"),
        prose("### secret7"),
        prose("## Glossary\n\nshown11"),
    ]
    before = page(cells, before_class=True)
    assert "secret" not in str(before)
    assert before.text.count("shown") == 11
    assert [box.text for box in before.select(".prediction")] == ["shown3 <b>", "Your prediction:"]
    assert page(cells).text.count("secret") == 7
    assert not page(cells, slides=True).select(".prediction")


def test_an_optional_section_is_left_out_only_on_request():
    cells = [prose("## A (optional)"), prose("### B"), code("C", "D"), prose("## E")]
    assert page(cells).text.split() == ["A", "(optional)", "B", "C", "D", "E"]
    assert page(cells, skip_optional=True).text.split() == ["E"]


def test_formulas_and_explanations_can_be_read_offline_and_on_paper():
    source = r"""<details><summary>Why</summary>

If $a < b$ then `$x$` is &lt;b&gt;, and $\left( x$ is broken.

$$\frac{1}{n}$$

</details>"""
    written = page([prose(source)])
    assert written.details.has_attr("open")
    formulas = [(math["display"], math.text) for math in written.select("math")]
    assert formulas == [("inline", "a<b"), ("block", "1n")]
    assert r"$x$ is <b>, and $\left( x$ is broken." in written.text


def test_a_picture_keeps_its_text_alternative():
    about = {"image/png": {"width": 300, "alt": 'R² of "<b>"'}}
    output = new_output("display_data", {"image/png": "AAAA"}, metadata=about)
    picture = page([new_code_cell(outputs=[output])]).img
    assert (picture["alt"], picture["width"]) == ('R² of "<b>"', "300")


@pytest.mark.parametrize(("before_class", "end"), [(False, "html"), (True, "before-class.html")])
def test_no_link_is_dead(before_class, end):
    links = "[a](../a/part%202.ipynb) [b](../labs/1.ipynb) [c](../README.md) [d](#Top) [e](#No)"
    cells = [prose(f"# Top\n{links} [f](https://example.org/)")]
    written = page(cells, [Path("a/part 2.ipynb")], before_class=before_class)
    targets = [link["href"] for link in written.select("a")]
    assert targets == [f"part%202.{end}", "#Top", "https://example.org/"]
    assert written.p.text == "a b c d e f"


@pytest.fixture
def tab():
    if not find_chromium():
        pytest.skip("Chromium is not installed.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser.new_page(offline=True)
        browser.close()


def too_much():
    table = "<table>" + f"<tr>{'<td>1,234.567</td>' * 25}</tr>" * 40 + "</table>"
    wide = new_code_cell("x + " * 80, outputs=[new_output("display_data", {"text/html": table})])
    return [prose("# Title"), prediction(), code("1", "2"), wide, prose("Many words. " * 400)]


def parts_outside(tab, boxes):
    return tab.evaluate(
        """boxes => [...document.querySelectorAll('td, pre span, p')].filter(part => {
            const inner = part.getBoundingClientRect();
            const outer = part.closest(boxes).getBoundingClientRect();
            return inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
        }).length""",
        boxes,
    )


@pytest.mark.browser
def test_nothing_runs_off_the_paper(tab):
    tab.set_content(html(too_much()))
    tab.emulate_media(media="print")
    assert parts_outside(tab, "main") == 0


@pytest.mark.browser
def test_slides_fit_and_follow_the_keys(tab):
    path = Path("slides.html").resolve()
    path.write_text(html(too_much(), slides=True), encoding="utf-8")
    tab.goto(path.as_uri())
    assert tab.locator(".slide").count() == 4
    assert parts_outside(tab, ".slide") == 0
    assert tab.locator("main").inner_text().split() == ["Title"]
    tab.keyboard.press("ArrowRight")
    assert tab.wait_for_selector(".shown:has(pre)").inner_text().split() == ["1", "2"]
