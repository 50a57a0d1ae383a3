"""Real JupyterLab in headless Chromium, for tests, benchmarks and screenshots.

with JupyterLab() as lab:
    page = lab.open(["import teachsel as ts", "ts.explore.criteria()"])
    page.get_by_role("checkbox", name="OBP").click()
    page.screenshot(path="criteria.png")
    lab.close(page)
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote

import nbformat
from playwright.sync_api import Page, sync_playwright

from teachsel.commands.start import NO_DELAY

PATIENCE = 120  # seconds
_NOTEBOOK = "window.jupyterapp.shell.currentWidget"
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Keep cells that are off the screen in the page, so that they can be found and pictured.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


def find_chromium() -> str | None:
    """The path of Chromium or Chrome, if either is on PATH."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


class JupyterLab:
    """A private server on loopback, serving the temporary `folder`, and a browser."""

    def __enter__(self) -> "JupyterLab":
        with ExitStack() as stack:
            self._home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lab-")))
            self.folder = self._home / "notebooks"
            self.folder.mkdir()
            self._token = secrets.token_hex(16)
            self._opened = 0
            for plugin, values in _SETTINGS.items():
                self._set(plugin, values)
            self._server = self._start_server()
            stack.callback(self._stop_server)
            self.browser = stack.enter_context(sync_playwright()).chromium.launch(
                executable_path=find_chromium()
            )
            stack.callback(self.browser.close)
            self.url = self._wait_for(self._server)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()

    def open(
        self,
        notebook: Sequence[str] | str | Path,
        theme: str = "light",
        viewport: tuple[int, int] = (1366, 768),
        scale: float = 1,
        run: bool = True,
    ) -> Page:
        """Open a list of code cells, or a copy of a notebook file, with a kernel of its own."""
        page = self.reopen(self._write(notebook), theme, viewport, scale)
        if run:
            self.run(page)
        return page

    def reopen(
        self,
        name: str,
        theme: str = "light",
        viewport: tuple[int, int] = (1366, 768),
        scale: float = 1,
    ) -> Page:
        """Open a notebook of `folder` as it is."""
        self._opened += 1
        self._set("apputils-extension/themes", {"theme": f"JupyterLab {theme.title()}"})
        page = self.browser.new_page(
            viewport={"width": viewport[0], "height": viewport[1]}, device_scale_factor=scale
        )
        # A workspace of its own, or JupyterLab would reopen the last page's tabs.
        page.goto(f"{self.url}lab/workspaces/{self._opened}/tree/{quote(name)}?token={self._token}")
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
                ?.status === 'idle' && !document.querySelector('#jupyterlab-splash')""",
            timeout=1000 * PATIENCE,
        )
        return page

    def save(self, page: Page) -> str:
        """Save the page's notebook, and give its name."""
        page.evaluate(f"() => {_NOTEBOOK}.context.save()")
        return page.evaluate(f"() => {_NOTEBOOK}.context.path")

    def restart(self) -> None:
        """A new server on the same folder, as on the next day."""
        self._stop_server()
        self._server = self._start_server()
        self.url = self._wait_for(self._server)

    def run(self, page: Page) -> None:
        """Run every cell, and wait until the widgets are drawn. A cell that fails raises."""
        page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
        outcome = page.wait_for_function(
            f"""() => {{
                const cells = [...{_NOTEBOOK}.model.cells]
                    .filter(cell => cell.type === 'code' && cell.sharedModel.source.trim());
                const error = cells.flatMap(cell => cell.outputs.toJSON()).find(out => out.ename);
                if (error) return {{traceback: error.traceback}};
                return cells.every(cell => cell.executionCount)
                    && !{_NOTEBOOK}.node.innerText.includes('Loading widget...') && {{}};
            }}""",
            polling=50,
            timeout=1000 * PATIENCE,
        ).json_value()
        if outcome:
            raise RuntimeError("A cell failed:\n" + "\n".join(outcome["traceback"]))

    def close(self, page: Page) -> None:
        """Shut the page's kernel down, and close the page."""
        page.evaluate(f"() => {_NOTEBOOK}.sessionContext.shutdown()")
        page.close()

    def _write(self, notebook: Sequence[str] | str | Path) -> str:
        if isinstance(notebook, str | Path):
            name, content = Path(notebook).name, nbformat.read(notebook, as_version=4)
        else:
            cells = [nbformat.v4.new_code_cell(source) for source in notebook]
            name, content = "notebook.ipynb", nbformat.v4.new_notebook(cells=cells)
        content.metadata.setdefault("kernelspec", {"name": "python3", "display_name": "Python 3"})
        # Two pages on one file would share a kernel.
        if (self.folder / name).exists():
            name = f"{Path(name).stem}-{self._opened}.ipynb"
        nbformat.write(content, self.folder / name)
        return name

    def _set(self, plugin: str, values: dict[str, object]) -> None:
        path = self._home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))

    def _start_server(self) -> subprocess.Popen:
        private = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        environment = {name: str(self._home / folder) for name, folder in private.items()}
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            "--port=0",
            NO_DELAY,  # as `teachsel start` does
            "--expose-app-in-browser",
            "--LabApp.extension_manager=readonly",
        ]
        with (self._home / "server.log").open("w") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=self.folder,
                env=os.environ | environment | {"JUPYTER_TOKEN": self._token},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def _stop_server(self) -> None:
        self._server.terminate()
        self._server.wait()

    def _wait_for(self, server: subprocess.Popen) -> str:
        """The server's address, which it writes down once it is listening."""
        deadline = time.monotonic() + PATIENCE
        log = self._home / "server.log"
        while server.poll() is None and time.monotonic() < deadline:
            if "is running at" in log.read_text():
                record = self._home / "runtime" / f"jpserver-{server.pid}.json"
                # The server may say that it is running before it has written this, or listens.
                with suppress(FileNotFoundError, json.JSONDecodeError, ConnectionError):
                    address = json.loads(record.read_text())
                    socket.create_connection(("127.0.0.1", address["port"])).close()
                    return address["url"]
            time.sleep(0.05)
        raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
