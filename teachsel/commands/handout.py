"""`teachsel handout`: run lessons, and write each as a page to print or as slides."""

import argparse
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from teachsel.commands.edition import Edition
from teachsel.commands.terminal import expanded, say
from teachsel.errors import InputError

if TYPE_CHECKING:
    from nbformat import NotebookNode

_SECONDS_FOR_A_CELL = 600


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Declare `teachsel handout`."""
    about = "run lessons and write them as HTML handouts or slides"
    parser = subparsers.add_parser("handout", help=about, description=about)
    parser.add_argument("notebooks", nargs="+", metavar="NOTEBOOK", help="is run, but not changed")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default="handouts",
        metavar="FOLDER",
        help="where to write the pages (default: %(default)s)",
    )
    parser.add_argument(
        "--before-class",
        action="store_true",
        help="leave out the explanations, the summary and the results that students must predict",
    )
    parser.add_argument("--slides", action="store_true", help="write slides, not a page to print")
    parser.add_argument(
        "--skip-optional", action="store_true", help='leave out sections marked "(optional)"'
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    edition = Edition(args.before_class, args.slides, args.skip_optional)
    paths = expanded(args.notebooks)
    pages = {path: args.output / edition.page_name(path.stem) for path in paths}
    page, count = Counter(pages.values()).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} of the notebooks would be written to {page}. Rename one.")
    # Read them all first, so that a wrong name is reported before minutes of running.
    notebooks = {path: _read(path) for path in paths}
    args.output.mkdir(parents=True, exist_ok=True)
    # Run them all before writing any, so that no page links to one that could not be made.
    for path, notebook in notebooks.items():
        say(f"Running {path}")
        execute(notebook, path)
    for path, notebook in notebooks.items():
        pages[path].write_text(as_html(notebook, path, paths, edition), encoding="utf-8")
        say(f"Wrote {pages[path]}")


def _read(path: Path) -> "NotebookNode":
    import nbformat

    if path.suffix.lower() != ".ipynb" or not path.is_file():
        raise InputError(f"{path} is not a notebook. Name files that end in .ipynb.")
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise InputError(f"{path} is damaged or not a notebook.") from None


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
    _erase_progress(notebook)


def _erase_progress(notebook: "NotebookNode") -> None:
    """Lines of progress are written over one another, and at last with spaces."""
    from nbconvert.preprocessors import CoalesceStreamsPreprocessor

    CoalesceStreamsPreprocessor().preprocess(notebook, {})
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if not out.get("text", "").isspace()]


def as_html(
    notebook: "NotebookNode",
    path: Path,
    others: Collection[Path] = (),
    edition: Edition | None = None,
) -> str:
    """The page for an executed notebook. Links to `others` go to their pages."""
    from teachsel.commands.page import render  # Slow to import, and other commands don't need it.

    return render(notebook, path, others, edition or Edition())
