"""A checkbox for each term. Its `value` is the ticked terms' names."""

from collections.abc import Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
import traitlets

from teachsel.design.design import Design
from teachsel.explore import markup
from teachsel.explore.controls import button, row
from teachsel.least_squares.fit import Terms

_ROW_HEIGHT = 1.6  # em, as in widgets.css


class Checklist(traitlets.HasTraits):
    value: Any = traitlets.Any(())

    def __init__(self, design: Design, ticked: str | Sequence[str] | None, rows: int) -> None:
        """None ticks every term. The list scrolls beyond `rows` rows."""
        super().__init__()
        self._design = design
        self._syncing = False
        names = design.engine.names
        # Each checkbox would otherwise open two more widgets, for its own layout and style.
        first = widgets.Checkbox(indent=False, **_label(names[0]))
        shared = {"indent": False, "layout": first.layout, "style": first.style}
        self.boxes = [first, *(widgets.Checkbox(**shared, **_label(name)) for name in names[1:])]
        for box in self.boxes:
            box.observe(self._clicked, "value")

        self._caption = widgets.HTML(markup.text("Terms", "ts-caption"))
        self._hints = widgets.HTML()
        scrolling = widgets.Box([*self.boxes, self._hints]).add_class("ts-list")
        scrolling.layout.max_height = (
            f"{_ROW_HEIGHT * (rows + 0.5):.1f}em"  # Half a row shows more.
        )
        all_and_none = row(
            button("All", lambda: setattr(self, "value", names)),
            button("None", lambda: setattr(self, "value", ())),
        )
        self.widget = widgets.VBox([self._caption, scrolling, all_and_none])
        self.widget.add_class("ts-checklist")
        self.observe(self._tick_boxes, "value")
        self.value = names if ticked is None else ticked

    @property
    def terms(self) -> Terms:
        return tuple(term for term, box in enumerate(self.boxes) if box.value)

    def toggled(self, term: int, terms: Terms) -> Terms:
        """The terms after a click: a:b brings a and b with it, and goes when either does."""
        margins = self._design.engine.margins
        if term in terms:
            return tuple(other for other in terms if other != term and term not in margins[other])
        return tuple(sorted({*terms, term, *margins[term]}))

    def show_hints(self, caption: str, hints: Sequence[tuple[str, str]]) -> None:
        """Put a few words, with their tone, beside each checkbox."""
        captions = [markup.text("Terms"), markup.text(caption)]
        self._caption.value = markup.group(captions, "ts-caption")
        self._hints.value = "".join(
            markup.group([escape(words)], f"ts-hint ts-{tone or 'faint'}", f"grid-row: {number}")
            for number, (words, tone) in enumerate(hints, 1)
        )

    @traitlets.validate("value")
    def _add_margins(self, proposal: Any) -> tuple[str, ...]:
        return self._design.names(self._design.with_margins(proposal.value))

    def _clicked(self, change: Any) -> None:
        if self._syncing:
            return
        term = self.boxes.index(change.owner)
        before = self._design.formula.find(self.value)
        self.value = self._design.names(self.toggled(term, before))

    def _tick_boxes(self, change: Any) -> None:
        self._syncing = True
        for name, box in zip(self._design.engine.names, self.boxes, strict=True):
            box.value = name in change.new
        self._syncing = False


def _label(name: str) -> dict[str, Any]:
    """A checkbox's options for showing `name` as it was typed."""
    # MathJax reads labels, but finds no formula across elements.
    html = escape(name).replace("$", "<span>&#36;</span>").replace("\\", "<span>&#92;</span>")
    if not hasattr(widgets.Checkbox, "description_allow_html"):  # ipywidgets 7 always takes HTML.
        return {"description": html}
    if "$" in name or "\\" in name:
        return {"description": html, "description_allow_html": True}
    return {"description": name}
