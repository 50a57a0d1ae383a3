"""A checkbox for each term. Its `value` is the ticked terms' names."""

from collections.abc import Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
import traitlets

from teachsel.design.design import Design
from teachsel.explore import markup
from teachsel.explore.controls import button, row
from teachsel.least_squares.engine import Terms


class Checklist(traitlets.HasTraits):
    value: Any = traitlets.Any(())

    def __init__(self, design: Design, ticked: str | Sequence[str] | None, rows: int) -> None:
        """None ticks every term. The list scrolls beyond `rows` rows."""
        super().__init__()
        self._design, self._syncing = design, False
        names = design.engine.names
        self.boxes: list[widgets.Checkbox] = []
        for name in names:
            # Each widget would otherwise open two more, for its own layout and style.
            shared = (
                {"layout": self.boxes[0].layout, "style": self.boxes[0].style} if self.boxes else {}
            )
            self.boxes.append(widgets.Checkbox(indent=False, **shared, **_label(name)))
            self.boxes[-1].observe(self._clicked, "value")
        self.caption = widgets.HTML(markup.text("Terms", "ts-caption"))
        self.hints = widgets.HTML()
        self.list = widgets.HBox([widgets.VBox(self.boxes), self.hints]).add_class("ts-list")
        self.list.layout.max_height = f"{24 * rows + 14}px"  # a cut row shows that there is more
        self.buttons = row(
            button("All", lambda: setattr(self, "value", names)),
            button("None", lambda: setattr(self, "value", ())),
        )
        self.panel = [self.caption, self.list, self.buttons]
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

    @traitlets.validate("value")
    def _tidy(self, proposal: Any) -> tuple[str, ...]:
        return self._design.names(self._design.with_margins(proposal.value))

    def _clicked(self, change: Any) -> None:
        if not self._syncing:
            term = self.boxes.index(change.owner)
            self.value = self._design.names(
                self.toggled(term, self._design.formula.find(self.value))
            )

    def _tick_boxes(self, change: Any) -> None:
        self._syncing = True
        for name, box in zip(self._design.engine.names, self.boxes, strict=True):
            box.value = name in change.new
        self._syncing = False


def _label(name: str) -> dict[str, Any]:
    """A checkbox's options for showing `name` as it was typed."""
    modern = hasattr(widgets.Checkbox, "description_allow_html")  # ipywidgets 7 always takes HTML
    if modern and "$" not in name and "\\" not in name:
        return {"description": name, "tooltip": name}
    # MathJax reads labels, but finds no formula across elements.
    html = escape(name).replace("$", "<span>&#36;</span>").replace("\\", "<span>&#92;</span>")
    return {"description": html, **({"description_allow_html": True} if modern else {})}
