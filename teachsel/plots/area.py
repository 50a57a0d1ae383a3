"""The rectangle in which a panel shows its data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from teachsel.plots.scales import Scale


@dataclass(frozen=True)
class Area:
    """Its size, and places in it, are in pixels from its top left corner."""

    x: Scale
    y: Scale
    width: float
    height: float

    def across(self, x: ArrayLike) -> np.ndarray:
        return self.width * self.x.share_of(x)

    def down(self, y: ArrayLike) -> np.ndarray:
        return self.height * (1 - self.y.share_of(y))

    def pixels(self, x: ArrayLike, y: ArrayLike) -> np.ndarray:
        """A row for each point."""
        return np.column_stack([self.across(x), self.down(y)])
