"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import teachsel

PACKAGE = Path(teachsel.__file__).parent
LAYERS = [
    {"errors", "paths", "digits", "progress", "options", "threads", "right_to_left"},
    {"data"},
    {"least_squares"},
    {"design"},
    {"linear"},
    {"selection"},
    {"validation"},
    {"shrinkage"},
    {"simulate"},
    {"plots"},
    {"explore"},
    {"labs"},
    {"marking"},
    {"commands"},
    {"__main__", "__init__"},
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}


def imports(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    tree.body = [n for n in tree.body if not ast.unparse(n).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


IMPORTS = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): set(imports(path))
    for path in PACKAGE.rglob("*.py")
}


def layer(module):
    return module.split(".")[1]


def test_no_module_imports_from_a_layer_above_it():
    for module, imported in IMPORTS.items():
        for name in (name for name in imported if name.startswith("teachsel.")):
            assert RANK[layer(name)] <= RANK[layer(module)], f"{module} imports {name}"


def test_there_is_no_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= set(IMPORTS)


def test_widgets_and_matplotlib_stay_in_their_layers():
    def importers(library):
        return {layer(module) for module, names in IMPORTS.items() if library in names}

    assert importers("ipywidgets") == {"explore"}
    assert importers("matplotlib.axes") == {"plots"}
    assert not importers("matplotlib.pyplot")
