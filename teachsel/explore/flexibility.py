"""A polynomial that bends more follows the training points better, and new points worse."""

from functools import lru_cache

from teachsel import digits
from teachsel.explore import markup
from teachsel.explore.controls import menu, offer, slider
from teachsel.explore.frame import Explorer
from teachsel.explore.markup import Tile
from teachsel.explore.source import call
from teachsel.plots.experiments import flexibility as plots
from teachsel.plots.picture import Picture
from teachsel.simulate.flexibility import DECIMALS, Flexibility, highest_degree
from teachsel.simulate.flexibility import flexibility as simulate

_VIEWS = {"one": "One sample", "many": "Many samples"}
_SIZES = (10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500)
_NOISES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


def flexibility(
    degree: int = 1, n: int = 20, noise: float = 0.4, seed: int = 0, view: str = "one"
) -> Explorer[Flexibility]:
    """Change a polynomial's degree, and see underfitting, overfitting, bias and variance.

    Parameters
    ----------
    degree, n, noise, seed
        The first settings, as for `ts.simulate.flexibility`.
    view : {"one", "many"}
        "one" shows one sample's fit, with its training and test errors. "many" shows the fits of
        many samples, and the expected error split into bias², variance and noise.

    Returns
    -------
    Explorer
        Its `result` is that of `ts.simulate.flexibility`. Its controls are `degree`, `n`, `noise`
        and `view`. Only the Resample button draws new random numbers.

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.explore.flexibility().set(degree=12, view="many").result.best_degree
    3
    """
    simulate(degree, n, noise, seed, repeats=2)  # Refuses bad settings before there are controls.
    return FlexibilityExplorer(degree, n, noise, seed, view)


class FlexibilityExplorer(Explorer[Flexibility]):
    question = "How flexible should a model be?"
    picture_height = plots.HEIGHT
    details_lines = 1

    def __init__(self, degree: int, n: int, noise: float, seed: int, view: str) -> None:
        self.seed = seed
        self._simulate = lru_cache(1)(simulate)  # Another view needs no new simulation.
        self._degree = slider("Degree", range(highest_degree(n) + 1), degree)
        self._n = slider("Training points, n", _SIZES, n)
        self._noise = slider("SD of the noise", _NOISES, noise)
        self._view = menu("Picture", _VIEWS, view)
        super().__init__(
            # n comes first, since it decides which degrees there are.
            {"n": self._n, "degree": self._degree, "noise": self._noise, "view": self._view},
            [self._degree, self._n, self._noise, self._resample_button(), self._view],
        )

    def _update_controls(self) -> None:
        highest = highest_degree(self._n.value)
        self._degree.value = min(self._degree.value, highest)
        offer(self._degree, {degree: str(degree) for degree in range(highest + 1)})

    def _compute(self) -> Flexibility:
        return self._simulate(self._degree.value, self._n.value, self._noise.value, self.seed)

    def _describe(self, result: Flexibility) -> tuple[str, list[Tile]]:
        def error(name: str) -> str:
            return digits.fixed(result.error(name), DECIMALS)

        if self._view.value == "many":
            return result.finding, [
                Tile("Bias²", error("bias2"), "of the average fit", "bad"),
                Tile("Variance", error("variance"), "between the fits", "model"),
                Tile("Noise", error("noise"), "no model removes it"),
                Tile("Expected MSPE", error("expected_mspe"), "the sum of the three", "held-out"),
            ]
        test = result.errors["test_mspe"]
        best = int(test.argmin())
        lowest = digits.fixed(test[best], DECIMALS)
        return _compared(result.degree, best, len(result.x)), [
            Tile("Degree", str(result.degree), digits.count(result.degree + 1, "coefficient")),
            Tile("Training MSE", error("training_mse"), f"on {len(result.x):,} points", "model"),
            Tile(
                "Test MSPE", error("test_mspe"), f"on {len(result.held_out_x)} points", "held-out"
            ),
            Tile("Lowest test MSPE", lowest, f"at degree {best}", "good"),
        ]

    def _picture(self, result: Flexibility) -> Picture:
        if self._view.value == "many":
            return plots.many_samples(result)
        return plots.one_sample(result)

    def _details(self, result: Flexibility) -> str:
        if self._view.value == "many":
            average = digits.fixed(result.error("average_mspe"), DECIMALS)
            samples = digits.count(result.repeats, "sample")
            words = f"The bars are exact. The average test MSPE of {samples} is {average}."
        else:
            words = "The truth is y = sin(2πx) + noise. The fit uses only the training points."
        return markup.text(f"{words} ↑ marks an error too large to show.", "ts-faint")

    def _code(self) -> str:
        return call(
            "ts.simulate.flexibility",
            degree=self._degree.value,
            n=self._n.value,
            noise=self._noise.value,
            seed=self.seed,
        )


def _compared(degree: int, best: int, n: int) -> str:
    """The chosen degree beside the one with the lowest test MSPE, in this sample."""
    if degree == best:
        return f"In this sample, degree {degree} predicts the held-out points best."
    if degree < best:
        return (
            f"In this sample, degree {degree} underfits. Degree {best} is closer to the training "
            "points, and to the held-out points too."
        )
    closeness = "passes through every training point"
    if degree < n - 1:
        closeness = f"is closer to the training points than degree {best}"
    return (
        f"In this sample, degree {degree} overfits. It {closeness}, but degree {best} predicts "
        "the held-out points better."
    )
