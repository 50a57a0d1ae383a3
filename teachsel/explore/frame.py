"""What every explorer shares: controls -> result -> numbers, then the picture, then the details."""

import base64
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from teachsel import progress
from teachsel.errors import InputError, unknown
from teachsel.explore import markup
from teachsel.explore.controls import button
from teachsel.explore.markup import Tile
from teachsel.plots.scene import Canvas, Scene
from teachsel.threads import one_thread


class Explorer:
    """An interactive view. Show it by leaving it on the last line of a cell.

    `result`, `figure`, `sentence` and `code` always describe what is on screen, and `controls`
    holds the widgets by name. If the controls ask for the impossible, `error` says why.

    >>> import teachsel as ts
    >>> explorer = ts.explore.criteria("y ~ .", ts.load("cement")).set(terms=["x1", "x2"])
    >>> explorer.result.terms, explorer.code
    (('x1', 'x2'), 'ts.fit("y ~ x1 + x2", ts.load("cement"))')
    """

    question = ""
    picture_size = (690, 380)
    details_height = 0
    seed = 0

    def __init__(self, controls: dict[str, Any], panel: Sequence[widgets.Widget] = ()) -> None:
        """Each of `controls` has a `value`. `panel` lays them out, with any buttons."""
        self.controls = controls
        self.result: Any = None
        self.error: Exception | None = None
        self.sentence = self.code = ""
        self._holding = self._on_screen = False
        self._canvas = Canvas(self.picture_size)
        self._headline, self._footer = widgets.HTML(), widgets.HTML()
        width, height = self.picture_size
        self._picture = widgets.Image(format="png", width=width, height=height)
        title = widgets.HTML(markup.stylesheet() + markup.text(self.question, "ts-question"))
        main = widgets.VBox([self._headline, self._picture.add_class("ts-picture")])
        side = widgets.VBox(list(panel or controls.values())).add_class("ts-controls")
        body = widgets.HBox([side, main.add_class("ts-main")]).add_class("ts-body")
        self.widget = widgets.VBox([title, body, self._footer]).add_class("ts-explorer")
        for control in controls.values():
            control.observe(lambda _: self._refresh(), "value")
        self._refresh()

    # What each explorer fills in.

    def _compute(self) -> Any:
        raise NotImplementedError

    def _describe(self) -> tuple[str, list[Tile]]:
        """A sentence on what just happened, and the scoreboard."""
        raise NotImplementedError

    def _scene(self) -> Scene:
        raise NotImplementedError

    def _code(self) -> str:
        raise NotImplementedError

    def _details(self) -> str:
        return ""

    def _notes(self) -> Sequence[str]:
        return ()

    def _work_ahead(self) -> None:
        """Prepare for the likeliest next click, while this picture is looked at."""

    # What users and explorers call.

    @property
    def figure(self) -> Figure:
        """The live picture. It changes with the next click, so save it to keep it."""
        return self._canvas.figure

    def set(self, **values: Any) -> "Explorer":
        """Move several controls at once, by their names in `controls`."""
        with self._one_refresh():
            for name, value in values.items():
                if name not in self.controls:
                    raise unknown("control", name, self.controls)
                control = self.controls[name]
                if not _offers(control, value):
                    raise InputError(f"The {name} control doesn't offer {value!r}.")
                control.value = value
        return self

    def resample(self) -> "Explorer":
        """Move on to the next random draw, as the Resample button does."""
        with self._one_refresh():
            self.seed += 1
        return self

    def close(self) -> None:
        """Remove the explorer from the page and free its widgets."""
        pending = [self.widget]
        while pending:
            widget = pending.pop()
            parts = (getattr(widget, name, None) for name in ("layout", "style"))
            pending += [*getattr(widget, "children", ()), *filter(None, parts)]
            widget.close()

    def _resample_button(self) -> widgets.Button:
        return self._button("Resample", self.resample)

    def _button(self, label: str, action: Callable[[], object]) -> widgets.Button:
        def guarded() -> None:
            with self._showing_errors():
                action()

        return button(label, guarded)

    @contextmanager
    def _one_refresh(self) -> Iterator[None]:
        """Hold the display back while several controls move."""
        held, self._holding = self._holding, True
        try:
            yield
        finally:
            self._holding = held
            self._refresh()

    def _refresh(self) -> None:
        if self._holding:
            return
        self._holding, self.error = True, None  # An explorer may move its own controls meanwhile.
        listening = progress.listener.set(self._show_progress)
        try:
            with self._showing_errors(), one_thread():
                self.result = self._compute()
                self.sentence, tiles = self._describe()
                self._headline.value = markup.headline(self.sentence, tiles)
                self._let_it_show(0.001)
                self._show(self._scene())
                self._let_it_show(0.05)
                self.code = self._code()
                self._show_footer(self._details(), self._notes())
        finally:
            progress.listener.reset(listening)
            self._holding = False
        if self._on_screen:
            self._work_ahead()

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        """ipywidgets hides a callback's exception, which would leave stale numbers on show."""
        try:
            yield
        except Exception as error:
            expected = isinstance(error, InputError)
            self.result, self.error, self.code = None, error, ""
            self.sentence = str(error) if expected else f"teachsel has a fault: {error!r}"
            self._headline.value = markup.headline(self.sentence, problem=True)
            self._show(Scene(_no_axes, (), lambda: None, self.sentence))
            self._show_footer("", ())
            if not expected:
                raise

    def _show(self, scene: Scene) -> None:
        self._picture.value = self._canvas.show(scene)

    def _let_it_show(self, seconds: float) -> None:
        """Without a pause, what was just sent waits on the next thing, here and in the page."""
        if self._on_screen:
            time.sleep(seconds)

    def _show_footer(self, details: str, notes: Sequence[str]) -> None:
        alt = self._canvas.figure.alt
        self._footer.value = markup.footer(details, self.details_height, notes, self.code, alt)

    def _show_progress(self, text: str) -> None:
        self._headline.value = markup.headline(text)

    def __repr__(self) -> str:
        return f"{self.question}\n{self.sentence}\n{self.code}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live view, and a picture for wherever widgets don't run: GitHub, HTML and PDF."""
        self._on_screen = True
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        bundle = {
            "application/vnd.jupyter.widget-view+json": view,
            "image/png": base64.b64encode(self._picture.value).decode(),
            "text/plain": repr(self),
        }
        return bundle, {
            "image/png": {"width": self.picture_size[0], "alt": self._canvas.figure.alt}
        }


def _no_axes(figure: Figure) -> list[Any]:
    return []


def _offers(control: Any, value: Any) -> bool:
    """Left to itself, a slider would quietly clip a value that is out of range."""
    if hasattr(control, "options"):
        return value in [o[1] if isinstance(o, tuple) else o for o in control.options]
    return not hasattr(control, "max") or control.min <= value <= control.max
