"""A class on one JupyterHub, on loopback: the memory for each student, and the wait for a click.

It needs jupyterhub in this environment, and configurable-http-proxy on PATH. Each student has a
real server and kernel, and sends what the page would send; see hub_student.py. One more user
clicks in Chromium meanwhile.
"""

import json
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import Locator, sync_playwright

from benchmarks.hub_student import PATIENCE, PAUSE, Hub, Student
from benchmarks.page import cell, median_wait, timed
from benchmarks.timing import Row
from teachsel.commands import course
from teachsel.commands.start import NO_DELAY
from teachsel.paths import NOTEBOOKS

LESSON = min(NOTEBOOKS.glob("lessons/01-*.ipynb")).relative_to(NOTEBOOKS).as_posix()
WORKING_SECONDS = 60
ROUNDS = 5  # of everyone clicking at the same moment


def measure(size: int = 30) -> Iterator[Row]:
    with _running_hub() as hub, ThreadPoolExecutor(size) as pool:
        students = [Student(hub, f"student{number}") for number in range(size)]
        for student in students:
            course.update(hub.home(student.name), NOTEBOOKS)

        def everyone(action: Callable[[Student], object]) -> list:
            return list(pool.map(action, students))

        starts = everyone(lambda student: hub.start_server(student.name))
        yield _row(f"{size} students start their servers at once", starts)
        runs = everyone(lambda student: student.run_notebook(LESSON))
        again = sum(student.connections > 1 for student in students)
        yield _row(f"They all run the whole of lesson 1 at once; {again} had to reconnect", runs)

        yield _row("A click, with the others idle", [student.click() for student in students])
        waits = [wait for _ in range(ROUNDS) for wait in everyone(Student.click)]
        yield _row(f"A click, when all {size} click at the same moment", waits)

        with _explorer_in_chromium(hub) as checkboxes:
            alone = _ticks(checkboxes)
            working = pool.map(lambda student: student.work(WORKING_SECONDS), students)
            time.sleep(max(PAUSE))  # By now, everyone has begun.
            among_others = _ticks(checkboxes)
            waits = [wait for some in working for wait in some]
        yield _row(f"A click, with {size} each clicking every 5 s or so", waits)
        yield Row("A tick in Chromium meanwhile", among_others, "with the others idle", alone)

        servers = [psutil.Process(hub.server_pid(student.name)) for student in students]
        for_server = statistics.mean(_megabytes([server]) for server in servers)
        for_kernel = statistics.mean(_megabytes(server.children(True)) for server in servers)
        memory = f"{for_server:.0f} MB for a server and {for_kernel:.0f} MB for a kernel"
        processor = statistics.mean(_processor_seconds(server) for server in servers)
        yield Row(f"Processor time for each student, in all ({memory})", processor)


def _row(work: str, waits: list[float]) -> Row:
    ninth_decile = statistics.quantiles(waits, n=10, method="inclusive")[-1]
    return Row(f"{work} (90% within {ninth_decile:.2f} s)", statistics.median(waits))


def _megabytes(processes: list[psutil.Process]) -> float:
    """Proportional set size, which divides shared libraries among the processes that use them."""
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def _processor_seconds(server: psutil.Process) -> float:
    times = [process.cpu_times() for process in [server, *server.children(True)]]
    return sum(each.user + each.system for each in times)


def _ticks(checkboxes: Locator) -> float:
    boxes = checkboxes.all()
    wait = median_wait(timed(box, clicks=1) for box in boxes * 4)
    return wait and wait.on_screen


@contextmanager
def _explorer_in_chromium(hub: Hub) -> Iterator[Locator]:
    """Log in as one more user, and give the checkboxes of a running explorer."""
    name = "instructor"
    hub.home(name).mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell("criteria()"))])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, hub.home(name) / "explorer.ipynb")
    hub.start_server(name)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(f"http://{hub.address}/user/{name}/lab/tree/explorer.ipynb")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(hub.token)
        page.keyboard.press("Enter")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-CodeCell .cm-content").click()
        page.keyboard.press("Control+Enter")
        page.wait_for_function("document.querySelector('.ts-picture')")
        yield page.locator(".ts-list input")


@contextmanager
def _running_hub() -> Iterator[Hub]:
    with tempfile.TemporaryDirectory(prefix="hub-") as folder:
        hub = Hub(Path(folder), _free_address(), secrets.token_hex(16))
        (hub.folder / "config.json").write_text(json.dumps(_settings(hub)))
        log = hub.folder / "hub.log"
        with log.open("w") as file:
            command = [sys.executable, "-m", "jupyterhub", "-f", "config.json"]
            process = subprocess.Popen(command, cwd=folder, stdout=file, stderr=file)
        try:
            while "JupyterHub is now running" not in log.read_text():
                if process.poll() is not None:
                    raise RuntimeError(f"JupyterHub did not start:\n{log.read_text()}")
                time.sleep(0.2)
            yield hub
        finally:
            _stop(process)


def _stop(process: subprocess.Popen) -> None:
    """The hub stops its servers, but a busy one may leave its kernel behind."""
    descendants = psutil.Process(process.pid).children(True) if process.poll() is None else []
    process.terminate()
    process.wait()
    for descendant in descendants:
        with suppress(psutil.NoSuchProcess):
            descendant.kill()


def _settings(hub: Hub) -> dict[str, dict]:
    scopes = ["admin:users", "admin:servers", "admin:server_state", "access:servers"]
    return {
        "JupyterHub": {
            "bind_url": f"http://{hub.address}",
            "hub_bind_url": f"http://{_free_address()}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
            "services": [{"name": "class", "api_token": hub.token}],
            "load_roles": [{"name": "class", "services": ["class"], "scopes": scopes}],
        },
        "ConfigurableHTTPProxy": {"api_url": f"http://{_free_address()}"},
        "DummyAuthenticator": {"password": hub.token},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(hub.home("{username}"))},
        "Spawner": {
            "ip": "127.0.0.1",
            "cmd": [sys.executable, "-m", "jupyterhub.singleuser"],
            "args": [
                "--allow-root",
                NO_DELAY,
                "--KernelManager.transport=ipc",  # Kernels that start together race for TCP ports.
                "--LabApp.extension_manager=readonly",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            ],
            "env_keep": ["PATH", "PYTHONPATH", "LANG"],
            "start_timeout": PATIENCE,
            "http_timeout": PATIENCE,
        },
    }


def _free_address() -> str:
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{unused.getsockname()[1]}"
