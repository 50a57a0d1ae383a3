"""The explorers: controls in, a result and a picture out. Each also runs with no arguments.

>>> import teachsel as ts
>>> ts.explore.criteria().result.formula
'WP ~ 1'
"""

from teachsel.explore.collinearity import collinearity
from teachsel.explore.contest import contest
from teachsel.explore.criteria import criteria
from teachsel.explore.diagnostics import diagnostics
from teachsel.explore.flexibility import flexibility
from teachsel.explore.folds import folds
from teachsel.explore.freedman import freedman
from teachsel.explore.leakage import leakage
from teachsel.explore.noise import noise
from teachsel.explore.shrinkage import shrinkage
from teachsel.explore.stability import stability
from teachsel.explore.stepwise import stepwise
from teachsel.explore.subsets import subsets
from teachsel.explore.truth import truth
from teachsel.explore.vif import vif

__all__ = [
    "collinearity",
    "contest",
    "criteria",
    "diagnostics",
    "flexibility",
    "folds",
    "freedman",
    "leakage",
    "noise",
    "shrinkage",
    "stability",
    "stepwise",
    "subsets",
    "truth",
    "vif",
]
