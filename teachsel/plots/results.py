"""The picture that each result's `.plot()` gives."""

from collections.abc import Callable
from typing import Any

from teachsel.linear.vif import Inflation
from teachsel.plots import error_curve, folds, steps, subsets, vif
from teachsel.plots.experiments import collinearity, freedman, leakage, noise, stability, truth
from teachsel.plots.scene import Scene
from teachsel.selection.landscape import frontier
from teachsel.selection.stepwise import Path
from teachsel.selection.subsets import Subsets
from teachsel.simulate.collinearity import Collinearity
from teachsel.simulate.freedman import Freedman
from teachsel.simulate.leakage import Leakage
from teachsel.simulate.noise import Noise
from teachsel.simulate.stability import Stability
from teachsel.simulate.truth import Truth
from teachsel.validation.cross_validation import CrossValidation
from teachsel.validation.error_curve import ErrorCurve


def _subsets(result: Subsets) -> Scene:
    terms = min(len(result.design.engine.terms), 50)
    return subsets.scene(result, (860, max(430, 70 + 13 * terms)))


_SCENES: dict[type, Callable[[Any], Scene]] = {
    Path: lambda path: steps.whole(path, *frontier(path.design)),
    Subsets: _subsets,
    CrossValidation: folds.scene,
    ErrorCurve: error_curve.scene,
    Inflation: vif.scene,
    Collinearity: collinearity.scene,
    Freedman: freedman.scene,
    Leakage: leakage.scene,
    Noise: noise.scene,
    Stability: stability.scene,
    Truth: truth.scene,
}


def scene(result: Any) -> Scene:
    return _SCENES[type(result)](result)
