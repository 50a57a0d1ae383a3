"""The plain controls, made the same way for every explorer.

There is no drop-down list: JupyterLab takes its arrow keys and letters as commands to the notebook.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

import ipywidgets as widgets

from teachsel.errors import InputError, unknown


def button(label: str, action: Callable[[], object]) -> widgets.Button:
    made = widgets.Button(description=label)
    made.on_click(lambda _: action())
    return made


def row(*children: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(children).add_class("ts-row")


def menu(label: str, options: Mapping[Any, str], value: Any) -> widgets.ToggleButtons:
    """A button for each choice. `options` maps each value to the words shown for it."""
    pairs = _pairs(label, options, value)
    return widgets.ToggleButtons(description=label, options=pairs, value=value)


def picker(label: str, options: Mapping[Any, str], value: Any) -> widgets.SelectionSlider:
    """A slider through more choices than a menu has room for, such as all the terms."""
    pairs = _pairs(label, options, value)
    made = widgets.SelectionSlider(description=label, options=pairs, value=value)
    return made.add_class("ts-picker")


def slider(
    label: str, stops: Iterable[float], value: float, spec: str = ",g", live: bool = True
) -> widgets.SelectionSlider:
    """A slider through `stops` and `value`. Unless `live`, it acts only when it is let go."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"“{label}” must be a number, not {value!r}.")
    options = [(format(stop, spec), stop) for stop in sorted({*stops, value})]
    return widgets.SelectionSlider(
        description=label, options=options, value=value, continuous_update=live
    )


def offer(control: widgets.Widget, options: Mapping[Any, str]) -> None:
    """Change a menu's or picker's choices. It keeps its value if that is still among them."""
    pairs = tuple((words, option) for option, words in options.items())
    if pairs == tuple(control.options):
        return
    value = control.value
    control.options = pairs
    control.value = value if value in options else pairs[0][1]


def offers(control: Any, value: Any) -> bool:
    """Whether a control can take a value. Left to itself, a slider would quietly clip it."""
    if hasattr(control, "options"):
        return value in [option for _, option in control.options]
    if hasattr(control, "max"):
        return isinstance(value, int | float) and control.min <= value <= control.max
    return True


def show_if(control: widgets.Widget, shown: bool) -> None:
    """Hide a control that means nothing just now. It keeps its place, so nothing else moves."""
    control.layout.visibility = None if shown else "hidden"
    control.disabled = not shown


def _pairs(label: str, options: Mapping[Any, str], value: Any) -> list[tuple[str, Any]]:
    if value not in options:
        raise unknown(label.lower(), value, map(str, options))
    return [(words, option) for option, words in options.items()]


class Stepper:
    """Back, Next and Play, moving `position.value` between 0 and the last frame."""

    def __init__(self, on_next: Callable[[], object] | None = None) -> None:
        self.position = widgets.Play(max=0, interval=1500, show_repeat=False).add_class("ts-play")
        self.back = button("Back", lambda: self.move(-1))
        self.next = button("Next", on_next or (lambda: self.move(1)))
        self.widget = row(self.back, self.next, self.position)

    def move(self, frames: int) -> None:
        self.pause()
        self.position.value += frames  # Play keeps it within bounds.

    def restart(self, last: int) -> None:
        self.pause()
        self.position.value = 0
        self.position.max = last

    def pause(self) -> None:
        """The page's timer runs on through any other click, even if Play is disabled."""
        playing = "playing" if self.position.has_trait("playing") else "_playing"  # ipywidgets 7
        self.position.set_trait(playing, False)
