"""The manual's examples run, its links lead somewhere, and it names what is public."""

import re
from pathlib import Path

import pytest

import teachsel as ts

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "datasets" / "README.md"]
}
EXAMPLES = {path: re.findall(r"```python\n(.*?)```", text, re.S) for path, text in PAGES.items()}


@pytest.mark.parametrize("path", sorted(filter(EXAMPLES.get, PAGES)), ids=lambda path: path.name)
def test_examples_run(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in EXAMPLES[path]:
        exec(example, names)
    assert names["ts"] is ts


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / name).resolve() if name else path
            assert target.exists(), f"{path.name} links to {name}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]


def test_the_public_names_are_those_in_the_docs():
    reference, gallery = PAGES[ROOT / "docs/reference.md"], PAGES[ROOT / "docs/explorers.md"]
    assert set(re.findall(r"\bts\.(\w+)", reference)) == set(ts.__all__)
    assert set(re.findall(r"ts\.simulate\.(\w+)", reference)) == set(ts.simulate.__all__)
    assert set(re.findall(r"ts\.explore\.(\w+)", gallery)) == set(ts.explore.__all__)


def test_every_public_name_has_an_example():
    for module in (ts, ts.simulate, ts.explore):
        for name in module.__all__:
            assert ">>>" in getattr(module, name).__doc__, name


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*", PAGES[ROOT / "README.md"], re.M)
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
