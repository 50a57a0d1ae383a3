"""`teachsel start`: copy the course to a working folder and open it in JupyterLab."""

import argparse
import os
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from typing import Any

from teachsel.errors import InputError
from teachsel.paths import NOTEBOOKS

FIRST_PAGE = "lessons/00-start-here.ipynb"
_NEWS = "@jupyterlab/apputils-extension:announcements"


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Declare `teachsel start`."""
    about = "copy the lessons and labs to a folder and open them in JupyterLab"
    parser = subparsers.add_parser(
        "start", help=about, description=f"{about}; files already there are kept"
    )
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default="teachsel-course",
        metavar="FOLDER",
        help="where to work (default: %(default)s)",
    )
    parser.add_argument(
        "--copy-only", action="store_true", help="don't launch JupyterLab, as on JupyterHub"
    )
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> None:
    folder = args.folder.expanduser().resolve()
    copied = copy_course(folder)
    print(f"The course is in {folder} (new files: {copied}; none replaced).", flush=True)
    if not args.copy_only:
        _launch(folder)


def copy_course(folder: Path) -> int:
    """Copy the lessons and labs that `folder` lacks, and count them."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder to put the course in.")
    folder.mkdir(parents=True, exist_ok=True)
    copied = 0
    for source in [*NOTEBOOKS.glob("lessons/**/*"), *NOTEBOOKS.glob("labs/**/*")]:
        name = source.relative_to(NOTEBOOKS)
        if source.is_file() and not any(part.startswith(".") for part in name.parts):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError), (folder / name).open("xb") as copy:
                copy.write(source.read_bytes())
                copied += 1
    return copied


def _launch(folder: Path) -> None:
    # The environment may not be activated. Put its kernel and its commands ahead of any others.
    first = {"JUPYTER_PATH": f"{sys.prefix}/share/jupyter", "PATH": sysconfig.get_path("scripts")}
    for variable, place in first.items():
        os.environ[variable] = os.pathsep.join(filter(None, [place, os.environ.get(variable)]))
    from jupyterlab.labapp import LabApp

    options = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{FIRST_PAGE}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    server = LabApp.initialize_server(options)
    server.web_app.settings.setdefault("page_config_hook", _without_news)
    server.start()


def _without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Keep the pop-up about Jupyter news off the first lesson, without changing any setting."""
    return page | {"disabledExtensions": [*page["disabledExtensions"], _NEWS]}
