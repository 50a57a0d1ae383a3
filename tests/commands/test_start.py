import json
import os
import random
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook, new_output

from teachsel.commands import course, start
from teachsel.commands.cli import main

SOURCE = Path("source")
COURSE = Path("teachsel-course")
LESSON = "lessons/1.ipynb"
LAB = "labs/1.ipynb"
FIRST_RELEASE = Path(__file__).with_name("00-start-here-0.1.0.json")


@pytest.fixture
def install(monkeypatch, capsys):
    """Install a version of the course, run `teachsel start`, and give what it printed."""
    monkeypatch.setattr(start, "NOTEBOOKS", SOURCE)

    def run(version, names=(LESSON, LAB)):
        shutil.rmtree(SOURCE, ignore_errors=True)
        for name in names:
            (SOURCE / name).parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(new_notebook(cells=[new_code_cell(f"{name} {version}")]), SOURCE / name)
        assert main(["start", "--copy-only"]) == 0
        return capsys.readouterr().out

    return run


def text(name):
    return nbformat.read(COURSE / name, as_version=4).cells[0].source


def files():
    return {path.relative_to(COURSE).as_posix() for path in COURSE.glob("*/*") if path.is_file()}


def save(name, typed="", run=False):
    """What JupyterLab does to a notebook that is opened and saved."""
    notebook = nbformat.read(COURSE / name, as_version=4)
    notebook.metadata.language_info = {"name": "python", "version": "3.13.1"}
    notebook.cells[0].source += typed
    notebook.cells[0].metadata.update(editable=True, scrolled=True)
    notebook.cells.append(new_code_cell(metadata={"tags": [], "slideshow": {"slide_type": ""}}))
    if run:
        notebook.cells[0].outputs = [new_output("stream", text="42")]
        notebook.cells[0].execution_count = 1
    nbformat.write(notebook, COURSE / name)


def test_students_get_no_solutions_and_no_checkpoints(install):
    install(1, [LESSON, "lessons/more/2.ipynb", "solutions/1.ipynb", "labs/.hidden/1.ipynb"])
    copied = {path.relative_to(COURSE).as_posix() for path in COURSE.rglob("*.ipynb")}
    assert copied == {LESSON, "lessons/more/2.ipynb"}


@pytest.mark.parametrize(("name", "run"), [(LESSON, False), (LESSON, True), (LAB, False)])
def test_a_notebook_without_work_is_updated(install, name, run):
    install(1)
    save(name, run=run)
    printed = install(2)
    assert text(name) == f"{name} 2"
    assert files() == {LESSON, LAB}
    assert name in printed.partition("Updated")[2]


@pytest.mark.parametrize(("name", "typed"), [(LESSON, "!"), (LAB, "!"), (LAB, "")])
def test_work_is_kept_and_the_new_version_is_given_once(install, name, typed):
    install(1)
    save(name, typed, run=True)
    work = (COURSE / name).read_bytes()
    assert f"Kept, with your work:\n  {name}" in install(1)

    copy = name.replace("1", "1 (new)")
    assert f"{name} -> {copy}" in install(2)
    assert text(copy) == f"{name} 2"
    install(2)
    assert files() == {LESSON, LAB, copy}
    install(3)
    assert text(copy) == f"{name} 3"
    (COURSE / copy).unlink()
    install(3)
    assert files() == {LESSON, LAB}
    assert (COURSE / name).read_bytes() == work


def test_the_outputs_of_an_up_to_date_lesson_stay(install):
    install(1)
    save(LESSON, run=True)
    before = (COURSE / LESSON).read_bytes()
    assert install(1).splitlines()[1:] == []
    assert (COURSE / LESSON).read_bytes() == before


def test_a_renamed_lab_goes_unless_it_has_work(install):
    install(1, [LAB, "labs/2.ipynb"])
    save(LAB, "my answer")
    printed = install(2, ["labs/1b.ipynb", "labs/2b.ipynb"])
    assert files() == {LAB, "labs/1b.ipynb", "labs/2b.ipynb"}
    assert "labs/2.ipynb" in printed.partition("Removed")[2]
    assert LAB in printed.partition("older version")[2]


def test_deleted_files_come_back_and_added_or_damaged_ones_stay(install):
    install(1)
    shutil.move(COURSE / LESSON, COURSE / "lessons/mine.ipynb")
    (COURSE / "lessons/2.ipynb").write_text("my notes")
    (COURSE / LAB).write_text('{"cells": [{"source": "my ans')
    install(2, [LESSON, LAB, "lessons/2.ipynb"])
    assert text(LESSON) == f"{LESSON} 2"
    assert text("lessons/mine.ipynb") == f"{LESSON} 1"
    assert (COURSE / "lessons/2.ipynb").read_text() == "my notes"
    assert text("lessons/2 (new).ipynb") == "lessons/2.ipynb 2"
    assert (COURSE / LAB).read_text().endswith("my ans")


def test_work_that_a_listing_of_the_folder_misses_is_kept(install):
    name = "lessons/more/1.ipynb"
    install(1, [name])
    save(name, "!")
    moved = (COURSE / "lessons/more").rename("elsewhere").resolve()
    (COURSE / "lessons/more").symlink_to(moved)
    install(2, [name])
    assert text(name) == f"{name} 1!"


def test_a_copy_made_by_the_first_release_is_recognised(install):
    (COURSE / "lessons").mkdir(parents=True)
    shutil.copy(FIRST_RELEASE, COURSE / start.FIRST_PAGE)
    save(start.FIRST_PAGE)
    install(2, [start.FIRST_PAGE])
    assert text(start.FIRST_PAGE) == f"{start.FIRST_PAGE} 2"


@pytest.mark.parametrize("seed", range(5))
def test_no_series_of_versions_loses_typed_text(install, seed):
    choose = random.Random(seed)
    typed = set()
    for step in range(15):
        install(choose.randrange(4), choose.sample([LESSON, LAB, "labs/2.ipynb"], 2))
        assert typed <= {word for name in files() for word in text(name).split()}
        save(choose.choice(sorted(files())), f" answer{step}")
        typed.add(f"answer{step}")
        if choose.random() < 0.2:
            (COURSE / course.RECORD).write_text("[damaged")


def test_start_serves_the_course_behind_a_token_with_this_kernel(tmp_path):
    log = tmp_path / "log"
    settings = {"ServerApp": {"ip": "127.0.0.1"}, "LabApp": {"open_browser": False}}
    Path("jupyter/jupyter_lab_config.json").write_text(json.dumps(settings))
    with log.open("w") as file:
        server = subprocess.Popen(
            [sys.executable, "-m", "teachsel", "start", "my course"],
            env=os.environ | {"JUPYTER_PORT": "0", "PATH": os.defpath},
            stdin=subprocess.DEVNULL,
            stderr=file,
        )
    try:
        for _ in range(1200):
            if server.poll() is not None or "Control-C" in log.read_text():
                break
            time.sleep(0.1)
        assert f"/lab/tree/{start.FIRST_PAGE}?token=" in log.read_text()
        (record,) = Path("jupyter").glob("jpserver-*.json")
        about = json.loads(record.read_text())
        assert about["root_dir"] == str(Path("my course").resolve())

        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{about['url']}api/kernelspecs")
        with direct.open(f"{about['url']}api/kernelspecs?token={about['token']}") as reply:
            assert (
                "ipykernel_launcher" in json.load(reply)["kernelspecs"]["python3"]["spec"]["argv"]
            )
        with direct.open(f"{about['url']}lab?token={about['token']}") as reply:
            page = json.loads(
                BeautifulSoup(reply, "html.parser").find(id="jupyter-config-data").text
            )
        assert "@jupyterlab/apputils-extension:announcements" in page["disabledExtensions"]
    finally:
        server.terminate()
        server.wait()
