"""An explorer's widgets on the page, and the still that a saved notebook keeps of them."""

import base64
from collections.abc import Sequence

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from teachsel.explore import markup
from teachsel.explore.controls import menu
from teachsel.explore.markup import Tile
from teachsel.plots.live import LiveImage
from teachsel.plots.picture import WIDTH, Picture


class Screen:
    def __init__(
        self, question: str, controls: Sequence[widgets.Widget], height: int, details_lines: int
    ) -> None:
        self._question = question
        self._height = height
        self._details_lines = details_lines
        self._steps: Sequence[str] = ()
        self._alt = ""
        self._stills: list[DisplayHandle] = []
        self._live = LiveImage()

        self._title = widgets.HTML().add_class("ts-title")
        self._try_this = widgets.HBox().add_class("ts-try")
        self._headline = widgets.HTML().add_class("ts-top")
        self._image = widgets.Image(format="jpeg", width=WIDTH, height=height)
        self._footer = widgets.HTML().add_class("ts-foot")
        self.widget = widgets.Box().add_class("ts-explorer")
        self._name = f"ts-still-{self.widget.model_id}"
        # This rule is on the page only while the explorer is, so no page shows both.
        hide_still = f".{self._name}, .jp-OutputArea-child:has(.{self._name}) {{display: none}}"
        self.widget.add_class(f"ts-height-{height}")
        shape = f".ts-height-{height} {{--picture-shape: {height / WIDTH:.3f}}}"
        styles = markup.stylesheet(hide_still + shape)
        self._title.value = styles + markup.text(question, "ts-question")

        parts = [
            self._title,
            self._try_this,
            self._headline,
            widgets.Box([self._image]).add_class("ts-picture"),
            widgets.VBox(list(controls)).add_class("ts-controls"),
            # A narrow page shows the left half of the picture above, and the right half here.
            widgets.Box([self._image]).add_class("ts-picture").add_class("ts-right-half"),
            self._footer,
        ]
        self.widget.children = [widgets.Box(parts).add_class("ts-grid")]

    def show_headline(self, sentence: str, tiles: Sequence[Tile] = ()) -> None:
        self._headline.value = markup.headline(sentence, tiles)

    def show_picture(self, picture: Picture) -> None:
        self._live.draw(picture)
        self._alt = picture.alt
        self._image.value = self._live.jpeg()

    def show_footer(self, details: str, notes: Sequence[str], code: str) -> None:
        self._footer.value = markup.footer(details, self._details_lines, notes, code, self._alt)

    def show_problem(self, sentence: str) -> None:
        self._headline.value = markup.headline(sentence, problem=True)
        self.show_picture(Picture([], "There is no picture.", (WIDTH, self._height)))
        self.show_footer("", (), "")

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

        png = base64.b64encode(self._live.png()).decode()
        parts = [
            markup.text(self._question, "ts-question"),
            markup.all_steps(self._steps),
            self._headline.value,
            markup.image(png, WIDTH, self._alt),
            self._footer.value,
        ]
        still = {
            "text/html": markup.still(parts, self._name),
            "image/png": png,
            "text/plain": plain_text,
        }
        metadata = {"image/png": {"width": WIDTH, "alt": self._alt}}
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
