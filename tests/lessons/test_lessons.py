"""Each notebook runs once, in a real kernel. prose.py explains how its claims are checked."""

import ast
import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from teachsel.commands import handout, start

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks/lessons").glob("*.ipynb"))
LESSONS = NOTEBOOKS[1:-1]
LONGEST_STEP = 200  # characters: two lines above an explorer


def read(path):
    return nbformat.read(path, as_version=4)


def prose(path):
    return {cell.id: cell.source for cell in read(path).cells if cell.cell_type == "markdown"}


def teaching(path):
    """The instructor's notes on a lesson."""
    if path not in LESSONS:
        return ""
    return (ROOT / "docs/lessons" / f"{path.stem}.md").read_text(encoding="utf-8")


def steps(cell):
    """What a code cell gives to `try_this`."""
    for node in ast.walk(ast.parse(cell.source)):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "try_this":
            return [ast.literal_eval(argument) for argument in node.args]
    return []


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each(NOTEBOOKS)
def test_it_runs_cleanly_says_what_is_so_and_makes_a_handout(path):
    notebook = read(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    texts = prose(path) | {"teaching": teaching(path)}
    texts |= {f"{cell.id}-try": "\n".join(steps(cell)) for cell in code if steps(cell)}
    check = nbformat.v4.new_code_cell(
        f"""import runpy
runpy.run_path({str(HERE / "prose.py")!r})["check"](
    {str(HERE / "claims" / f"{path.stem}.py")!r},
    {texts!r},
    {{cell: Out.get(count) for count, cell in enumerate({[cell.id for cell in code]}, 1)}},
    globals(),
)""",
        metadata={"tags": ["raises-exception"]},
    )
    notebook.cells.append(check)
    handout.execute(notebook, path)
    for output in notebook.cells.pop().outputs:
        if output.output_type == "error":
            pytest.fail("\n".join(output.traceback[-3:]), pytrace=False)

    for cell in code:
        for output in cell.outputs:
            assert output.output_type != "error", f"{cell.id}: {output.evalue}"
            text = output.get("text") or output.data.get("text/plain", "")
            assert output.get("name") != "stderr", text
            assert not re.search(r"np\.float|\.\d{9}|\bnan\b|<Axes|Text\(|Line2D", text), cell.id

    page = BeautifulSoup(handout.as_html(notebook, path), "html.parser")
    for cell in code:
        if re.search(r"ts\.explore\.|\.plot|scatter\(", cell.source):
            picture = page.find(id=f"cell-id={cell.id}").select_one("img")
            assert picture["src"].startswith("data:image/png")
    assert not any("$" in text.text for text in page.select(".jp-RenderedMarkdown"))


@each(NOTEBOOKS)
def test_it_is_stored_clean_with_slides_and_working_links(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    for cell in notebook.cells:
        assert not cell.get("outputs") and not cell.get("execution_count")
        assert re.fullmatch(r"[a-z][a-z0-9-]*", cell.id) and not re.fullmatch(
            r"[\da-f]{8}", cell.id
        )
        assert cell.metadata.slideshow.slide_type in ("slide", "subslide", "-", "skip")
        for target in re.findall(
            r"\]\((?!https:|#)(.+?)\)", cell.source * (cell.cell_type != "code")
        ):
            assert (path.parent / target).is_file()


@each(NOTEBOOKS)
def test_predictions_take_one_click_and_explorers_hold_their_steps(path):
    cells = read(path).cells
    predictions = [cell for cell in cells if "prediction" in cell.metadata.get("tags", [])]
    assert predictions or path not in LESSONS
    assert predictions == [cell for cell in cells if cell.source.startswith("Your prediction")]
    for cell in predictions:
        assert cell.cell_type == "raw", cell.id
        assert cell.source == "Your prediction: ", cell.id
        assert cell.metadata.slideshow.slide_type == "skip", cell.id

    for cell in cells:
        assert "double-click" not in cell.source.lower(), cell.id
        assert "**Try this" not in cell.source or path not in LESSONS, cell.id
        if "<details>" in cell.source:
            assert cell.source.startswith("<details>"), cell.id
        if cell.cell_type == "code" and "ts.explore." in cell.source:
            assert cell.metadata.get("deletable") is False, cell.id
            assert 2 <= len(steps(cell)) <= 3 or path not in LESSONS, cell.id
            assert all(len(step) <= LONGEST_STEP for step in steps(cell)), cell.id


def test_the_first_page_links_to_every_lesson_and_lab():
    first = ROOT / "notebooks" / start.FIRST_PAGE
    text = " ".join(prose(first).values())
    assert len(LESSONS) == 11
    for path in {*NOTEBOOKS, *(ROOT / "notebooks/labs").glob("*.ipynb")} - {first}:
        assert f"{path.name})" in text


@each(LESSONS)
def test_the_plan_covers_each_section_in_fifty_minutes(path):
    cells = prose(path)
    plan = re.findall(r"^\| (\d+) \| (.+?) \|", teaching(path), re.MULTILINE)
    sections = re.findall(r"^## (\d\. .+)", "\n".join(cells.values()), re.MULTILINE)
    required = [section for section in sections if "(optional)" not in section]
    assert [section for _, section in plan] == required
    assert sum(int(minutes) for minutes, _ in plan) == 50
    for text in (cells["exercises"], teaching(path)):
        assert re.findall(r"^(\d)\. ", text, re.MULTILINE) == ["1", "2", "3"]
