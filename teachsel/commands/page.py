"""An executed notebook as one HTML page, which needs neither a kernel nor the internet."""

import re
from collections.abc import Collection
from copy import deepcopy
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_raw_cell

from teachsel.commands.edition import Edition, has_tag

_STATIC = Path(__file__).with_name("static")
_WIDGET = "application/vnd.jupyter.widget-view+json"
_FORMULA = re.compile(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
_STRING = r""" "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' """
_TRY_THIS = re.compile(rf"\s* \.try_this\( (?: {_STRING} | [\s,] )* \)", re.VERBOSE)


def render(notebook: NotebookNode, path: Path, others: Collection[Path], edition: Edition) -> str:
    notebook = deepcopy(notebook)
    # Given saved widget state, nbconvert would show dead controls beside the stills.
    notebook.metadata.pop("widgets", None)
    notebook.cells = edition.choose(notebook.cells)
    if edition.slides:
        notebook.cells = _with_slide_breaks(notebook.cells)
    for cell in notebook.cells:
        _prepare(cell)

    exporter = HTMLExporter(
        embed_images=True, exclude_input_prompt=True, exclude_output_prompt=True
    )
    resources = {"metadata": {"name": path.stem, "path": str(path.parent)}}
    html, _ = exporter.from_notebook_node(notebook, resources)
    page = BeautifulSoup(html, "html.parser")

    _remove(page, ".ts-advice")  # It says to run the cell.
    _remove(page, ".anchor-link")
    if edition.slides:
        _remove(page, "head script")  # A slow network would hold the slides up for these.
    _hide_answers(page)
    page_names = {other.resolve(): edition.page_name(other.stem) for other in others}
    for prose in page.select(".jp-RenderedMarkdown"):
        _typeset(prose)
        for explanation in prose.select("details"):
            explanation["open"] = ""  # Paper can't be clicked.
        for link in prose.select("a[href]"):
            _redirect(link, page, path.parent, page_names)
    _add_layout(page, "slides" if edition.slides else "handout")
    return str(page)


def _with_slide_breaks(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells for slides. A slide ends at a prediction, so that it doesn't show the answer."""
    shown = []
    for cell in cells:
        slide_type = cell.metadata.get("slideshow", {}).get("slide_type")
        is_prediction = has_tag(cell, "prediction")
        if is_prediction or slide_type in ("slide", "subslide"):
            shown.append(new_raw_cell('<div class="slide-break"></div>'))
        if not is_prediction and slide_type not in ("skip", "notes"):
            shown.append(cell)
    return shown


def _prepare(cell: NotebookNode) -> None:
    """Change a cell into what nbconvert should print."""
    if cell.cell_type == "raw" and has_tag(cell, "prediction"):
        cell.source = f'<div class="prediction">{escape(cell.source or "Your prediction:")}</div>'
        cell.metadata.raw_mimetype = "text/html"
    if cell.cell_type != "code":
        return
    cell.outputs = [output for output in cell.outputs if _WIDGET not in output.get("data", {})]
    for output in cell.outputs:
        data = output.get("data", {})
        if "ts-still" in data.get("text/html", ""):
            cell.source = _TRY_THIS.sub("", cell.source)  # The still lists the steps.
        elif "image/png" in data:
            output.data = {"text/html": _picture(output)}


def _picture(output: NotebookNode) -> str:
    """A picture with its text alternative, which nbconvert's own tag leaves out."""
    about = output.metadata.get("image/png", {})
    alt = escape(about.get("alt", "The plot that the code above draws"))
    width = escape(str(about.get("width", "")))
    png = escape(output.data["image/png"])
    return f'<img alt="{alt}" width="{width}" src="data:image/png;base64,{png}">'


def _remove(part: Tag, selector: str) -> None:
    for element in part.select(selector):
        element.extract()


def _hide_answers(page: BeautifulSoup) -> None:
    """Of an explorer, only its question and the steps to try remain."""
    for cell in page.select(".celltag_gives-answer"):  # nbconvert makes a class of each tag.
        _remove(cell, ".jp-OutputArea-child:not(:has(.ts-still))")
        _remove(cell, ".ts-still > :not(.ts-question, .ts-steps)")
        note = page.new_tag("p", attrs={"class": "left-out"})
        note.string = "You will see the result in class."
        cell.append(note)


def _typeset(prose: Tag) -> None:
    """Turn formulas into MathML, since nbconvert's MathJax needs the internet."""
    for text in prose.find_all(string=_FORMULA):
        if not text.find_parent(["code", "pre"]):
            text.replace_with(BeautifulSoup(_FORMULA.sub(_mathml, escape(text)), "html.parser"))
    for name in prose.find_all("mi"):
        if len(name.text) > 1:  # Browsers would set "n log n" as "nlogn".
            name["style"] = "padding: 0 0.17em"


def _mathml(formula: re.Match[str]) -> str:
    dollars, latex = formula.groups()
    try:
        return convert(unescape(latex), display="block" if dollars == "$$" else "inline")
    except Exception:  # It has no common error class. MathJax may yet manage this formula.
        return formula[0]


def _redirect(link: Tag, page: Tag, folder: Path, page_names: dict[Path, str]) -> None:
    """Point a link at a notebook's page. One that would lead nowhere becomes plain text."""
    address = urlsplit(str(link["href"]))
    if address.scheme or address.netloc:
        return
    if not address.path:
        if not page.find(id=[address.fragment, unquote(address.fragment)]):
            link.unwrap()
        return
    target = (folder / unquote(address.path)).resolve()
    if target in page_names:
        link["href"] = address._replace(path=quote(page_names[target])).geturl()
    else:
        link.unwrap()


def _add_layout(page: BeautifulSoup, layout: str) -> None:
    files = {"page.css": "style", f"{layout}.css": "style", f"{layout}.js": "script"}
    for name, kind in files.items():
        element = page.new_tag(kind)
        element.string = (_STATIC / name).read_text(encoding="utf-8")
        page.select("head")[0].append(element)
