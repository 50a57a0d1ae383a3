"""The plain controls, made the same way for every explorer."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as widgets

from teachsel.errors import unknown


def button(label: str, action: Callable[[], object]) -> widgets.Button:
    made = widgets.Button(description=label)
    made.on_click(lambda _: action())
    return made


def row(*children: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(children).add_class("ts-row")


def menu(label: str, options: Mapping[Any, str], value: Any) -> widgets.Dropdown:
    """`options` maps each value to the words shown for it."""
    if value not in options:
        raise unknown(label.lower(), value, map(str, options))
    pairs = [(words, option) for option, words in options.items()]
    return widgets.Dropdown(description=label, options=pairs, value=value)


def slider(
    label: str, stops: Iterable[float], value: float, spec: str = ",g"
) -> widgets.SelectionSlider:
    """It reports only when let go, so dragging never piles up work."""
    options = [(format(stop, spec), stop) for stop in sorted({*stops, value})]
    return widgets.SelectionSlider(
        description=label, options=options, value=value, continuous_update=False
    )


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
        self.position.value, self.position.max = 0, last

    def pause(self) -> None:
        """The page's timer runs on through any other click, even if Play is disabled."""
        playing = "playing" if self.position.has_trait("playing") else "_playing"  # ipywidgets 7
        self.position.set_trait(playing, False)
