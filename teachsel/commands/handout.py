"""`teachsel handout`: run a lesson and write it as HTML, with a picture for each explorer."""

import argparse
import re
from collections import Counter
from collections.abc import Collection
from html import escape, unescape
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from teachsel.errors import InputError

if TYPE_CHECKING:
    from bs4 import Tag
    from nbformat import NotebookNode

_WIDGET = "application/vnd.jupyter.widget-view+json"
_FORMULA = re.compile(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
_SECONDS_FOR_A_CELL = 600


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Declare `teachsel handout`."""
    about = "run lessons and write them as HTML, with a picture for each explorer"
    parser = subparsers.add_parser("handout", help=about, description=about)
    parser.add_argument(
        "notebooks", nargs="+", type=Path, metavar="NOTEBOOK", help="is run, but not changed"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default="handouts",
        metavar="FOLDER",
        help="where to write the pages (default: %(default)s)",
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    pages = {path: args.output / f"{path.stem}.html" for path in args.notebooks}
    page, count = Counter(pages.values()).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} of the notebooks would be written to {page}. Rename one.")
    # Read them all first, so that a mistyped name doesn't surface after minutes of running.
    notebooks = {path: _read(path) for path in pages}
    args.output.mkdir(parents=True, exist_ok=True)
    for path, notebook in notebooks.items():
        execute(notebook, path)
        pages[path].write_text(as_html(notebook, path, pages), encoding="utf-8")
        print(f"Wrote {pages[path]}", flush=True)


def _read(path: Path) -> "NotebookNode":
    import nbformat

    if path.suffix.lower() != ".ipynb" or not path.is_file():
        raise InputError(f"There is no notebook {path}. Name a file that ends in .ipynb.")
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f"{path} is damaged or not a notebook.") from None
    return notebook


def execute(notebook: "NotebookNode", path: Path) -> None:
    """Fill in the notebook's outputs, running it in a fresh kernel in the folder of `path`."""
    from jupyter_client.kernelspec import KernelSpecManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=_SECONDS_FOR_A_CELL,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
    )
    # With nowhere to look for others, Jupyter falls back on this environment's Python.
    client.km = client.create_kernel_manager()
    client.km.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    client.km.transport_encryption = "auto"  # Without it, the kernel prints a warning.
    try:
        client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        cause = str(error)
        if isinstance(error, CellExecutionError):
            cause = f"{error.ename}: {error.evalue}"
        raise InputError(
            f"{path} stopped at code cell {client.code_cells_executed}. {cause.splitlines()[0]}"
        ) from None


def as_html(notebook: "NotebookNode", path: Path, others: Collection[Path] = ()) -> str:
    """The page for an executed notebook. Links to `others` go to their pages."""
    from bs4 import BeautifulSoup
    from nbconvert import HTMLExporter

    # Given saved widget state, nbconvert would show dead controls in place of the pictures.
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if "image/png" in output.get("data", {}):
                output.data = {"text/html": _picture(output)}
            elif _WIDGET in output.get("data", {}):
                cell.outputs.remove(output)  # A bare widget, such as a progress bar.
    resources = {"metadata": {"name": path.stem, "path": str(path.parent)}}
    exporter = HTMLExporter(
        embed_images=True, exclude_input_prompt=True, exclude_output_prompt=True
    )
    page = BeautifulSoup(exporter.from_notebook_node(notebook, resources)[0], "html.parser")
    for prose in page.select(".jp-RenderedMarkdown"):
        _typeset(prose)
        for explanation in prose.select("details"):
            explanation["open"] = ""  # Paper can't be clicked.
        for link in prose.select("a[href]"):
            if (target := path.parent / unquote(str(link["href"]))) in others:
                link["href"] = quote(f"{target.stem}.html")
    return str(page)


def _typeset(prose: "Tag") -> None:
    """Turn formulas into MathML, since nbconvert's MathJax needs the internet."""
    from bs4 import BeautifulSoup
    from latex2mathml.converter import convert

    def mathml(match: re.Match[str]) -> str:
        try:
            return convert(unescape(match[2]), display="block" if match[1] == "$$" else "inline")
        except Exception:  # It has no common error class. MathJax may yet manage this formula.
            return match[0]

    for text in prose.find_all(string=_FORMULA):
        if not text.find_parent(["code", "pre"]):
            text.replace_with(BeautifulSoup(_FORMULA.sub(mathml, escape(text)), "html.parser"))
    for name in prose.find_all("mi"):
        if len(name.text) > 1:  # Browsers would set "n log n" as "nlogn".
            name["style"] = "padding: 0 0.17em"


def _picture(output: "NotebookNode") -> str:
    """A picture with its text alternative, which nbconvert's own tag leaves out."""
    about = output.metadata.get("image/png", {})
    alt = escape(about.get("alt", "The plot that the code above draws"))
    width = escape(str(about.get("width", "")))
    png = escape(output.data["image/png"])
    return f'<img alt="{alt}" width="{width}" src="data:image/png;base64,{png}">'
