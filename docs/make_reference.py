"""Write reference.md from the docstrings: python docs/make_reference.py"""

import inspect
import sys
import typing
from collections.abc import Callable, Iterator
from pathlib import Path

from docstring_parser import DocstringStyle, parse

import teachsel as ts
from teachsel.explore.frame import Explorer
from teachsel.labs import Lab
from teachsel.linear.result import Plottable, Result

SECTIONS = {
    "Data": ["load", "read", "split", "scatter"],
    "Models": ["fit", "compare", "f_test", "vif", "inflation"],
    "Searches": ["stepwise", "best_subsets"],
    "Cross-validation": ["cross_validate", "compare_cv", "cv_by_size", "compare_transformations"],
    "Shrinkage": ["lasso", "ridge", "compare_methods"],
    "Simulations": [f"simulate.{name}" for name in ts.simulate.__all__],
    "Explorers": [f"explore.{name}" for name in ts.explore.__all__],
}
INTRODUCTION = """\
# Reference

<!-- docs/make_reference.py writes this page from the docstrings. -->

The formula comes first and the table second. Results can't be changed, show as tables in a notebook
and as text in a terminal, and hand out DataFrames. Bad input raises `ts.InputError`, a `ValueError`
whose message says what to do. `help(ts.stepwise)`, or Shift+Tab in Jupyter, gives the same text as
this page, with an example. [Data](data.md) covers files and formulas, and [Formulas](formulas.md)
defines the numbers.

| Command | Does | See |
| --- | --- | --- |
| `teachsel start [FOLDER]` | Copies the course and opens it | [Hosting](hosting.md) |
| `teachsel handout NOTEBOOK` | Turns a lesson into a page or slides | [Teaching](teaching.md) |
| `teachsel assign MASTER` | Makes the students' copy of a lab | [Labs](labs.md) |
| `teachsel grade MASTER SUBMISSIONS` | Marks a class | [Labs](labs.md) |
"""


def public(name: str) -> Callable:
    found = ts
    for part in name.split("."):
        found = getattr(found, part)
    return found


def methods(result: type) -> dict[str, Callable]:
    """A method is for users if its docstring has an example."""
    return {
        name: member
        for name, member in vars(result).items()
        if inspect.isfunction(member) and name[0] != "_" and ">>>" in (member.__doc__ or "")
    }


def results_of(function: Callable) -> Iterator[type]:
    """The class of what the function gives, and of what that one's methods give."""
    annotation = function.__annotations__.get("return")
    if isinstance(annotation, str):
        annotation = vars(sys.modules[function.__module__]).get(annotation)
    result = typing.get_origin(annotation) or annotation
    if inspect.isclass(result) and result.__module__.startswith("teachsel"):
        yield result
        for method in methods(result).values():
            if method.__annotations__.get("return") not in (result, result.__name__):
                yield from results_of(method)


def signature(function: Callable) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(bare)).replace("'", '"')


def entry(heading: str, member: object, noun: str) -> Iterator[str]:
    """The words of a docstring, a table of its parameters or attributes, and what it returns."""
    docstring = parse(inspect.getdoc(member) or "", DocstringStyle.NUMPYDOC)
    yield heading
    yield "\n\n".join(filter(None, [docstring.short_description, docstring.long_description]))
    rows = [
        f"| `{each.arg_name}` | {one_line(each.type_name)} | {one_line(each.description)} |"
        for each in docstring.params
    ]
    if rows:
        yield "\n".join([f"| {noun} | Type | Meaning |", "| --- | --- | --- |", *rows])
    for each in docstring.many_returns:
        yield f"Returns `{each.type_name}`. {one_line(each.description)}".strip()


def one_line(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


def function_entry(name: str, function: Callable) -> Iterator[str]:
    yield from entry(f"### `{name}`\n\n`{name}{signature(function)}`", function, "Parameter")


def class_entry(result: type) -> Iterator[str]:
    yield from entry(f"### `{result.__name__}`", result, "Member")
    for name, method in methods(result).items():
        heading = f"#### `{result.__name__}.{name}{signature(method)}`"
        yield from entry(heading, method, "Parameter")


def page() -> str:
    parts = [INTRODUCTION.rstrip(), "## Pictures"]
    parts += function_entry("result.plot", Plottable.plot)
    described = {Result, Explorer}
    for title, names in SECTIONS.items():
        parts.append(f"## {title}")
        if title == "Explorers":
            parts += class_entry(Explorer)
        for name in names:
            parts += function_entry(f"ts.{name}", public(name))
            for result in results_of(public(name)):
                if result not in described:
                    described.add(result)
                    parts += class_entry(result)
    parts += ["## Labs", *class_entry(Lab)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(page(), encoding="utf-8")
