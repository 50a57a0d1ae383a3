"""What the experiments' explorers share: their controls are a simulation's arguments."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import ipywidgets as widgets

from teachsel.explore import markup
from teachsel.explore.frame import Explorer
from teachsel.explore.source import call
from teachsel.plots.picture import Picture
from teachsel.simulate.experiment import Experiment, check_seed

E = TypeVar("E", bound=Experiment)


class ExperimentExplorer(Explorer[E]):
    """A subclass gives the `question`, the `setup` in words, and the tiles in `_describe`."""

    setup = ""

    def __init__(self, simulation: Callable[..., E], controls: dict[str, Any], seed: int) -> None:
        self._name = simulation.__name__
        self._simulation = lru_cache(1)(simulation)  # Another view needs no new simulation.
        self.seed = check_seed(seed)
        about = widgets.HTML(markup.text(self.setup, "ts-setup"))
        super().__init__(controls, [*controls.values(), self._resample_button(), about])

    def _options(self) -> dict[str, Any]:
        """The simulation's arguments. A control named "view" changes only the picture."""
        values = {name: control.value for name, control in self.controls.items() if name != "view"}
        return {**values, "seed": self.seed}

    def _compute(self) -> E:
        return self._simulation(**self._options())

    def _picture(self, result: E) -> Picture:
        return result.picture()

    def _code(self) -> str:
        return call(f"ts.simulate.{self._name}", **self._options())
