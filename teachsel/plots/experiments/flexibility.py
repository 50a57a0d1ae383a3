"""Polynomials through noisy points, and their error by degree: in one sample, and in many."""

from typing import TYPE_CHECKING

import numpy as np

from teachsel.plots import marks, scales
from teachsel.plots.area import Area
from teachsel.plots.marks import HALF_BAR, Boxes, Dots, Line, Marks
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import BAD, GOOD, HELD_OUT, INK, MODEL, MODEL_LIGHT, MODEL_MEDIUM, OTHER

if TYPE_CHECKING:
    from teachsel.simulate.flexibility import Flexibility

HEIGHT = 380

_X = Scale("x", (-0.03, 1.03), ticks=(0, 0.5, 1))
_TRUTH = Key("True curve", GOOD, line="--")
_PARTS = {
    "noise": ("Noise", OTHER),
    "bias2": ("Bias²", BAD),
    "variance": ("Variance", MODEL_MEDIUM),
}
_HEADROOM = 1.3  # the error axis reaches this many times the error of degree 0
_ARROW = ((0, -1), (0, 1), (-0.5, 0.3), (0, 1), (0.5, 0.3), (0, 1))
_ARROW_HEIGHT = 0.96  # of the error axis: where an error that is past its top is marked
_MANY_POINTS = 100


def picture(result: "Flexibility") -> Picture:
    one = one_sample(result)
    many = many_samples(result)
    return Picture(
        [*one.panels, *many.panels],
        f"{one.alt} {many.alt}",
        (WIDTH, 2 * HEIGHT),
        [*one.grid, *many.grid],
        shares_x_label=False,
    )


def one_sample(result: "Flexibility") -> Picture:
    alt = (
        f"A polynomial of degree {result.degree} through {len(result.x):,} training points, "
        "beside the training and test errors of every degree."
    )
    return Picture([_fit(result), _errors(result)], alt, (WIDTH, HEIGHT))


def many_samples(result: "Flexibility") -> Picture:
    alt = (
        f"The polynomials of degree {result.degree} from {len(result.curves)} samples, beside "
        "the expected MSPE of every degree, split into noise, bias² and variance."
    )
    return Picture([_fits(result), _parts(result)], alt, (WIDTH, HEIGHT))


def _fit(result: "Flexibility") -> Panel:
    is_few = len(result.x) < _MANY_POINTS
    color = MODEL if is_few else MODEL_LIGHT  # Many dark dots would hide the curve.

    def draw(area: Area) -> Marks:
        yield Dots(result.held_out_x, result.held_out_y, HELD_OUT, "^", size=4.5)
        yield Line(result.curve_x, result.true_curve, GOOD, style="--", zorder=3)
        shown = marks.thinned(np.arange(len(result.x)))
        yield Dots(result.x[shown], result.y[shown], color, size=6.5 if is_few else 4)
        yield Line(result.curve_x, result.curves[0], MODEL)

    legend = (
        Key("Training", color, "o"),
        Key("Held out", HELD_OUT, "^"),
        Key("Fitted curve", MODEL, line="-"),
        _TRUTH,
    )
    return Panel("fit", f"The fit of degree {result.degree}", _X, _y_scale(result), draw, legend)


def _fits(result: "Flexibility") -> Panel:
    def draw(area: Area) -> Marks:
        x = result.curve_x
        yield marks.curves(x, result.curves, MODEL, alpha=0.6, width=0.8)
        yield marks.between(x, result.average_curve, result.true_curve, BAD, alpha=0.5)
        yield Line(x, result.average_curve, INK)
        yield Line(x, result.true_curve, GOOD, style="--")

    legend = (
        Key("Fitted curves", MODEL_MEDIUM, line="-"),
        Key("Average fit", INK, line="-"),
        _TRUTH,
        Key("Bias", BAD, "s"),
    )
    title = f"Degree {result.degree} in {len(result.curves)} samples"
    return Panel("fits", title, _X, _y_scale(result), draw, legend)


def _errors(result: "Flexibility") -> Panel:
    scale = _error_scale(result, "Mean squared error")

    def draw(area: Area) -> Marks:
        training = result.errors["training_mse"]
        test = result.errors["test_mspe"]
        degrees = np.arange(len(test))
        yield _degree_line(area, result.degree)
        yield Line(degrees, training, MODEL)
        yield Dots(degrees, training, MODEL)
        yield Line(degrees, test, HELD_OUT)
        yield Dots(degrees, test, HELD_OUT, "^", size=8)
        yield _past_the_top(test, scale)
        yield marks.star(test.argmin(), test.min())

    legend = (
        Key("Training MSE", MODEL, "o", "-"),
        Key("Test MSPE", HELD_OUT, "^", "-"),
        Key("Lowest test MSPE", GOOD, "*"),
    )
    return Panel("errors", "Errors in this sample", _degree_scale(result), scale, draw, legend)


def _parts(result: "Flexibility") -> Panel:
    scale = _error_scale(result, "Expected MSPE")

    def draw(area: Area) -> Marks:
        total = result.errors["expected_mspe"]
        degrees = np.arange(len(total))
        yield _degree_line(area, result.degree)
        bottom = np.zeros(len(total))
        for name, (_, color) in _PARTS.items():
            top = bottom + result.errors[name]
            yield Boxes(degrees - HALF_BAR, bottom, degrees + HALF_BAR, top, color)
            bottom = top
        yield Dots(degrees, result.errors["average_mspe"], HELD_OUT, "^")
        yield _past_the_top(total, scale)
        yield marks.star(result.best_degree, total[result.best_degree])

    legend = (
        *(Key(label, color, "s") for label, color in reversed(_PARTS.values())),
        Key("Average test MSPE", HELD_OUT, "^"),
        Key("Lowest expected", GOOD, "*"),
    )
    return Panel("parts", "The error has three parts", _degree_scale(result), scale, draw, legend)


def _y_scale(result: "Flexibility") -> Scale:
    """Only the noise decides it, so it stays still while the degree or the sample changes."""
    reach = 1 + 3 * result.noise
    return scales.spanning("y", [-reach, reach])


def _error_scale(result: "Flexibility", label: str) -> Scale:
    """A high degree's error can be thousands of times larger, which would hide the minimum."""
    errors = result.errors
    top = _HEADROOM * (errors["bias2"][0] + errors["noise"][0])
    return scales.spanning(label, [0, top], grid=True)


def _degree_scale(result: "Flexibility") -> Scale:
    return scales.whole("Degree", 0, len(result.errors["bias2"]) - 1)


def _degree_line(area: Area, degree: int) -> Line:
    return marks.vertical(area, degree, INK, style=":", width=1.5, zorder=0.9)


def _past_the_top(errors: np.ndarray, scale: Scale) -> Dots:
    top = scale.limits[1]
    degrees = np.flatnonzero(errors > top)
    heights = np.full(len(degrees), _ARROW_HEIGHT * top)
    return Dots(degrees, heights, INK, _ARROW, size=13, edge_width=1)
