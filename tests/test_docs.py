"""The manual's examples run, its links lead somewhere, and it names what is public."""

import inspect
import re
import runpy
from pathlib import Path

import pytest
from docstring_parser import DocstringStyle, parse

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


def test_the_reference_is_what_the_docstrings_say():
    page = runpy.run_path(str(ROOT / "docs/make_reference.py"))["page"]()
    assert PAGES[ROOT / "docs/reference.md"] == page, "Run python docs/make_reference.py"


@pytest.mark.parametrize("module", [ts, ts.simulate, ts.explore], ids=lambda m: m.__name__)
def test_every_public_name_has_an_example_and_documents_each_parameter(module):
    for name in module.__all__:
        member = getattr(module, name)
        assert ">>>" in member.__doc__, name
        if inspect.isfunction(member):
            docstring = parse(member.__doc__, DocstringStyle.NUMPYDOC)
            documented = re.findall(r"\w+", " ".join(each.arg_name for each in docstring.params))
            assert sorted(documented) == sorted(inspect.signature(member).parameters), name
            assert docstring.returns, name


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*", PAGES[ROOT / "README.md"], re.M)
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
