"""Each notebook runs once, in a real kernel. prose.py explains how its claims are checked."""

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
TEACHING = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")


def read(path):
    return nbformat.read(path, as_version=4)


def prose(path):
    return {cell.id: cell.source for cell in read(path).cells if cell.cell_type == "markdown"}


def teaching(path):
    """The lesson's section of the instructor's page."""
    sections = TEACHING.split("\n## ")
    return next((s for s in sections if s.startswith(f"Lesson {int(path.name[:2])}.")), "")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@each(NOTEBOOKS)
def test_it_runs_cleanly_says_what_is_so_and_makes_a_handout(path):
    notebook = read(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    texts = prose(path) | {"teaching": teaching(path)}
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
            text = output.get("text") or output.data["text/plain"]
            assert output.get("name") != "stderr", text
            assert not re.search(r"np\.float|\.\d{9}|\bnan\b|<Axes|Text\(|Line2D", text), cell.id

    page = BeautifulSoup(handout.as_html(notebook, path), "html.parser")
    for cell in code:
        if re.search(r"ts\.explore\.|\.plot|scatter\(", cell.source):
            (picture,) = page.find(id=f"cell-id={cell.id}").select("img")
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
            r"\]\((?!https:)(.+?)\)", cell.source * (cell.cell_type != "code")
        ):
            assert (path.parent / target).is_file()


def test_the_first_page_links_to_every_lesson_and_lab():
    first = ROOT / "notebooks" / start.FIRST_PAGE
    text = " ".join(prose(first).values())
    assert len(LESSONS) == 8
    for path in {*NOTEBOOKS, *(ROOT / "notebooks/labs").glob("*.ipynb")} - {first}:
        assert f"{path.name})" in text


@each(LESSONS)
def test_the_plan_covers_each_section_in_fifty_minutes(path):
    cells = prose(path)
    plan = re.findall(r"^\| (\d+) \| (.+?) \|", teaching(path), re.MULTILINE)
    sections = re.findall(r"^## (\d\. .+)", "\n".join(cells.values()), re.MULTILINE)
    assert [section for _, section in plan] == sections
    assert sum(int(minutes) for minutes, _ in plan) == 50
    for text in (cells["exercises"], teaching(path)):
        assert re.findall(r"^(\d)\. ", text, re.MULTILINE) == ["1", "2", "3"]
