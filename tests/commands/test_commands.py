import base64
import io
import json
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from matplotlib.image import imread
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from teachsel.commands import handout, start
from teachsel.commands.cli import main

EXPLORER = """
import io, ipywidgets, matplotlib.image

class Explorer:
    def _repr_mimebundle_(self, **options):
        png = io.BytesIO()
        matplotlib.image.imsave(png, [[0, 1, 2], [3, 4, 5]])
        view = {"model_id": ipywidgets.Checkbox().model_id, "version_major": 2, "version_minor": 0}
        data = {"application/vnd.jupyter.widget-view+json": view, "image/png": png.getvalue()}
        return data | {"text/plain": "words"}, {"image/png": {"width": 300, "alt": 'R² of "<b>"'}}

display(ipywidgets.IntProgress())
Explorer()
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """An empty working folder, and a user whose own python3 kernel is broken."""
    monkeypatch.chdir(tmp_path)
    kernel = tmp_path / "jupyter/kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": ["gone"], "display_name": "Old", "language": "python"}))
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))


def write(name, *sources, **metadata):
    cells = [new_code_cell(source) for source in sources]
    nbformat.write(new_notebook(cells=cells, metadata=metadata), name)


def test_no_command_lists_the_commands(capsys):
    assert main([]) == 0
    listing = capsys.readouterr().out
    assert all(command in listing for command in ("start", "handout", "assign", "grade"))


def test_start_copies_only_what_students_get_and_keeps_their_work(tmp_path, monkeypatch):
    given = ["labs/1.ipynb", "lessons/1.ipynb", "lessons/pictures/1.png"]
    for name in [*given, "solutions/1.ipynb", "labs/.ipynb_checkpoints/1.ipynb"]:
        Path("source", name).parent.mkdir(parents=True, exist_ok=True)
        Path("source", name).write_text(name)
    monkeypatch.setattr(start, "NOTEBOOKS", tmp_path / "source")
    course = Path("teachsel-course")

    assert main(["start", "--copy-only"]) == 0
    (course / given[0]).write_text("my answers")
    (course / given[1]).unlink()
    assert main(["start", "--copy-only"]) == 0
    assert sorted(path.read_text() for path in course.rglob("*") if path.is_file()) == [
        *given[1:],
        "my answers",
    ]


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


def test_a_handout_has_a_picture_where_the_explorer_stood():
    state = {"application/vnd.jupyter.widget-state+json": {"state": {}, "version_major": 2}}
    write("lesson 1.2.ipynb", EXPLORER, widgets=state)
    before = Path("lesson 1.2.ipynb").read_bytes()

    assert main(["handout", "lesson 1.2.ipynb", "-o", "out"]) == 0
    page = BeautifulSoup(Path("out/lesson 1.2.html").read_bytes(), "html.parser")
    (output,) = page.select(".jp-OutputArea-output")
    assert (output.img["alt"], output.img["width"]) == ('R² of "<b>"', "300")
    png = base64.b64decode(output.img["src"].partition(",")[2])
    assert imread(io.BytesIO(png)).shape[:2] == (2, 3)
    assert Path("lesson 1.2.ipynb").read_bytes() == before


def test_a_handout_reads_offline_and_on_paper():
    prose = r"""
<details><summary>Why</summary>

If $a < b$ then `$x$` is &lt;b&gt;, and $\left( x$ is broken.

$$\frac{1}{n}$$

</details>

[next](part%202.ipynb) [lab](lab.ipynb)
"""
    notebook = new_notebook(cells=[new_markdown_cell(prose)])
    html = handout.as_html(notebook, Path("a/part 1.ipynb"), [Path("a/part 2.ipynb")])
    page = BeautifulSoup(html, "html.parser").select_one(".jp-RenderedMarkdown")
    assert page.details.has_attr("open")
    formulas = [(math["display"], math.text) for math in page.select("math")]
    assert formulas == [("inline", "a<b"), ("block", "1n")]
    assert r"$x$ is <b>, and $\left( x$ is broken." in page.text
    assert [link["href"] for link in page.select("a")] == ["part%202.html", "lab.ipynb"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("start broken.ipynb", "is a file"),
        ("handout absent.ipynb", "There is no notebook absent.ipynb"),
        ("handout broken.ipynb", "damaged"),
        ("handout fails.ipynb old/fails.ipynb", "Rename one"),
        ("handout fails.ipynb -o broken.ipynb", "broken.ipynb"),
        ("handout fails.ipynb", "stopped at code cell 2. ZeroDivisionError"),
    ],
)
def test_a_mistake_gets_one_line_and_no_page(command, message, capsys):
    Path("broken.ipynb").write_text("[1, 2]")
    write("fails.ipynb", "1", "1 / 0")
    assert main(command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(Path().rglob("*.html"))
