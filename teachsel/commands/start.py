"""`teachsel start`: copy the course to a working folder and open it in JupyterLab."""

import argparse
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

from teachsel.commands import course
from teachsel.commands.terminal import say
from teachsel.paths import NOTEBOOKS

FIRST_PAGE = "lessons/00-start-here.ipynb"
NO_DELAY = (
    "--ServerApp.kernel_websocket_connection_class=teachsel.commands.connection.NoDelayConnection"
)
_NEWS = "@jupyterlab/apputils-extension:announcements"


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    """Declare `teachsel start`."""
    about = "copy the lessons and labs to a folder and open them in JupyterLab"
    parser = subparsers.add_parser(
        "start", help=about, description=f"{about}; your work there is always kept"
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
    changes = course.update(folder, NOTEBOOKS)
    _report(folder, changes)
    if not args.copy_only:
        _launch(folder)


def _report(folder: Path, changes: course.Changes) -> None:
    pairs = [f"{kept} -> {copy}" for kept, copy in changes.new_versions.items()]
    lists = {
        "Added": changes.added,
        "Updated to the new version (you had typed nothing in these)": changes.updated,
        "Removed (no longer in the course, and you had typed nothing in these)": changes.removed,
        "Kept, with your work": changes.kept,
        "Kept, with your work. The new version is in a second file": pairs,
        "Kept, with your work (from an older version of the course)": changes.outdated,
    }
    say(f"The course is in {folder}")
    for heading, names in lists.items():
        if names:
            say(f"{heading}:")
        for name in names:
            say(f"  {name}")


def _launch(folder: Path) -> None:
    # The environment may not be activated. Put its kernel and its commands ahead of any others.
    _put_first("JUPYTER_PATH", Path(sys.prefix, "share", "jupyter"))
    _put_first("PATH", Path(sysconfig.get_path("scripts")))
    from jupyterlab.labapp import LabApp

    say("Starting JupyterLab. Leave this window open while you work. To stop, press Ctrl+C twice.")
    options = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{FIRST_PAGE}",
        NO_DELAY,
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    server = LabApp.initialize_server(options)
    server.web_app.settings.setdefault("page_config_hook", _without_news)
    server.start()


def _put_first(variable: str, folder: Path) -> None:
    """Put a folder at the start of a search path, such as PATH."""
    folders = [str(folder)]
    if os.environ.get(variable):
        folders.append(os.environ[variable])
    os.environ[variable] = os.pathsep.join(folders)


def _without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Keep the pop-up about Jupyter news off the first lesson, without changing any setting."""
    return page | {"disabledExtensions": [*page["disabledExtensions"], _NEWS]}
