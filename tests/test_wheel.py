"""What a student installs: the wheel, built from a copy of the project and used outside it."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = ["teachsel", "datasets", "notebooks", "pyproject.toml", "README.md", "LICENSE"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, project / name)
    for name in ("lessons/new", "labs/new", "solutions/secret", "labs/.ipynb_checkpoints/secret"):
        path = project / "notebooks" / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("{}")
    subprocess.run([sys.executable, "-m", "hatchling", "build"], cwd=project, check=True)
    return project / "dist"


def notebooks(folder):
    return {path.relative_to(folder).as_posix() for path in folder.glob("*/*.ipynb")}


def test_solutions_and_checkpoints_are_in_no_distribution(built):
    with (
        zipfile.ZipFile(next(built.glob("*.whl"))) as wheel,
        tarfile.open(next(built.glob("*.tar.gz"))) as source,
    ):
        names = wheel.namelist() + source.getnames()
    assert "teachsel/datasets/README.md" in names
    assert not [name for name in names if "secret" in name or "/solutions/" in name]


def test_the_wheel_alone_has_the_data_lessons_and_labs(built, tmp_path):
    shutil.unpack_archive(next(built.glob("*.whl")), tmp_path / "site", "zip")
    script = """
from teachsel import paths
from teachsel.commands import cli
from teachsel.data.load import load
print(paths.DATASETS, load().rows.tolist())
cli.main(["start", "course", "--copy-only"])
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert f"{tmp_path / 'site/teachsel/datasets'} [1232, 1562, 13, 353, 344, 398]" in printed
    copied = notebooks(tmp_path / "course")
    shipped = {name for name in notebooks(ROOT / "notebooks") if "solutions/" not in name}
    assert copied == shipped | {"lessons/new.ipynb", "labs/new.ipynb"}
