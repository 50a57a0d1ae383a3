"""Seeded experiments in which the truth is known. Each result has a `table` and a `.plot()`.

>>> import teachsel as ts
>>> ts.simulate.truth(n=200, repeats=20).table.columns.tolist()
['too_small', 'right', 'too_large']
"""

from teachsel.simulate.collinearity import collinearity
from teachsel.simulate.contest import contest
from teachsel.simulate.flexibility import flexibility
from teachsel.simulate.freedman import freedman
from teachsel.simulate.leakage import leakage
from teachsel.simulate.noise import noise
from teachsel.simulate.stability import stability
from teachsel.simulate.truth import truth

__all__ = [
    "collinearity",
    "contest",
    "flexibility",
    "freedman",
    "leakage",
    "noise",
    "stability",
    "truth",
]
