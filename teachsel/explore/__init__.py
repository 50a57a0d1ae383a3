"""The explorers: controls in, a result and a picture out. Each also runs with no arguments.

>>> import teachsel as ts
>>> ts.explore.criteria().result.formula
'WP ~ 1'
"""

from teachsel.explore.criteria import criteria
from teachsel.explore.experiments import collinearity, freedman, leakage, noise, stability, truth
from teachsel.explore.folds import folds
from teachsel.explore.stepwise import stepwise
from teachsel.explore.subsets import subsets
from teachsel.explore.vif import vif

__all__ = [
    "collinearity",
    "criteria",
    "folds",
    "freedman",
    "leakage",
    "noise",
    "stability",
    "stepwise",
    "subsets",
    "truth",
    "vif",
]
