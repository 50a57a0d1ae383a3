"""An explorer's widgets on the page, and the still that a saved notebook keeps of them."""

import base64
from collections.abc import Sequence

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from teachsel.explore import markup
from teachsel.explore.controls import menu
from teachsel.plots.live import LivePicture
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.still import small_png


class Screen:
    def __init__(self, question: str, controls: Sequence[widgets.Widget], height: int) -> None:
        self._question = question
        self._blank = Picture([], "There is no picture.", (WIDTH, height))
        self._steps: Sequence[str] = ()
        self._headline = ""
        self._picture = self._blank
        self._drawing = ""
        self._footer = ""
        self._stills: list[DisplayHandle] = []
        self._live = LivePicture()

        self._title = widgets.HTML().add_class("ts-title")
        self._try_this = widgets.HBox().add_class("ts-try")
        # One widget for the numbers and the picture: they change together, in one message.
        self._output = widgets.HTML().add_class("ts-output")
        self.widget = widgets.Box().add_class("ts-explorer")
        self._name = f"ts-still-{self.widget.model_id}"
        # This rule is on the page only while the explorer is, so no page shows both.
        hide_still = f".{self._name}, .jp-OutputArea-child:has(.{self._name}) {{display: none}}"
        self.widget.add_class(f"ts-height-{height}")
        shape = f".ts-height-{height} {{--picture-shape: {height / WIDTH:.3f}}}"
        styles = markup.stylesheet(hide_still + shape)
        self._title.value = styles + markup.text(question, "ts-question")

        panel = widgets.VBox(list(controls)).add_class("ts-controls")
        parts = [self._title, self._try_this, panel, self._output]
        self.widget.children = [widgets.Box(parts).add_class("ts-grid")]

    def show(self, headline: str, picture: Picture | None, footer: str) -> None:
        """`headline` and `footer` are HTML."""
        self._headline = headline
        self._picture = picture or self._blank
        self._drawing = markup.picture(self._live.draw(self._picture), self._picture.alt)
        self._footer = footer
        self._output.value = headline + self._drawing + footer

    def show_progress(self, words: str) -> None:
        self._output.value = markup.headline(words) + self._drawing + self._footer

    def show_steps(self, steps: Sequence[str]) -> None:
        self._steps = steps
        for old in self._try_this.children:
            _close(old)
        if not steps:
            self._try_this.children = []
            return
        numbers = menu("Try this", {i: str(i + 1) for i in range(len(steps))}, 0)
        words = widgets.HTML(markup.step(steps, 0))
        numbers.observe(lambda new: setattr(words, "value", markup.step(steps, new.new)), "value")
        self._try_this.children = [numbers, words]

    def display(self, plain_text: str) -> None:
        """Two outputs: the live widget, and a still for wherever or whenever it can't run."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)

        alt = self._picture.alt
        still = {"text/plain": plain_text}
        image = ""
        if self._picture.panels:
            still["image/png"] = base64.b64encode(small_png(self._picture)).decode()
            image = markup.image(still["image/png"], WIDTH, alt)
        question = markup.text(self._question, "ts-question")
        parts = [question, markup.all_steps(self._steps), self._headline, image, self._footer]
        still["text/html"] = markup.still(parts, self._name)
        metadata = {"image/png": {"width": WIDTH, "alt": alt}}
        self._stills.append(display(still, metadata=metadata, raw=True, display_id=True))

    def close(self) -> None:
        for still in filter(None, self._stills):  # Outside IPython, display gives no handle.
            still.update({"text/plain": ""}, raw=True)
        _close(self.widget)


def _close(widget: widgets.Widget) -> None:
    parts = (getattr(widget, name, None) for name in ("layout", "style"))
    for child in [*getattr(widget, "children", ()), *filter(None, parts)]:
        _close(child)
    widget.close()
