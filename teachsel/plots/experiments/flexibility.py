"""Polynomials through noisy points, and their error by degree: in one sample, and in many."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from teachsel.plots import marks, scales
from teachsel.plots.marks import HALF_BAR
from teachsel.plots.panel import Key, Panel
from teachsel.plots.picture import WIDTH, Picture
from teachsel.plots.scales import Scale
from teachsel.plots.style import BAD, GOOD, HELD_OUT, INK, MODEL, MODEL_LIGHT, OTHER

if TYPE_CHECKING:
    from teachsel.simulate.flexibility import Flexibility

HEIGHT = 380

_X = Scale("x", (-0.03, 1.03), ticks=(0, 0.5, 1))
_TRUTH = Key("True curve", GOOD, line="--")
_PARTS = {"noise": ("Noise", OTHER), "bias2": ("Bias²", BAD), "variance": ("Variance", MODEL_LIGHT)}
_HEADROOM = 1.3  # the error axis reaches this many times the error of degree 0
_ARROW = [(0, -1), (0, 1), (-0.5, 0.3), (0, 1), (0.5, 0.3), (0, 1)]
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

    def draw(axes: Axes) -> None:
        marks.dots(axes, result.held_out_x, result.held_out_y, HELD_OUT, "^", markersize=4.5)
        axes.plot(result.curve_x, result.true_curve, color=GOOD, linestyle="--", zorder=3)
        shown = marks.thinned(np.arange(len(result.x)))
        size = 6.5 if is_few else 4
        marks.dots(axes, result.x[shown], result.y[shown], color, markersize=size)
        axes.plot(result.curve_x, result.curves[0], color=MODEL)

    legend = (
        Key("Training", color, "o"),
        Key("Held out", HELD_OUT, "^"),
        Key("Fitted curve", MODEL, line="-"),
        _TRUTH,
    )
    return Panel("fit", f"The fit of degree {result.degree}", _X, _y_scale(result), draw, legend)


def _fits(result: "Flexibility") -> Panel:
    def draw(axes: Axes) -> None:
        x = result.curve_x
        marks.curves(axes, x, result.curves, MODEL, alpha=0.35, linewidth=0.8)
        axes.fill_between(x, result.average_curve, result.true_curve, color=BAD, alpha=0.5, lw=0)
        axes.plot(x, result.average_curve, color=INK)
        axes.plot(x, result.true_curve, color=GOOD, linestyle="--")

    legend = (
        Key("Fitted curves", MODEL_LIGHT, line="-"),
        Key("Average fit", INK, line="-"),
        _TRUTH,
        Key("Bias", BAD, "s"),
    )
    title = f"Degree {result.degree} in {len(result.curves)} samples"
    return Panel("fits", title, _X, _y_scale(result), draw, legend)


def _errors(result: "Flexibility") -> Panel:
    scale = _error_scale(result, "Mean squared error")

    def draw(axes: Axes) -> None:
        training = result.errors["training_mse"]
        test = result.errors["test_mspe"]
        _mark_degree(axes, result.degree)
        axes.plot(training, color=MODEL, marker="o", markersize=5)
        axes.plot(test, color=HELD_OUT, marker="^")
        _mark_past_top(axes, test, scale)
        marks.star(axes, test.argmin(), test.min())

    legend = (
        Key("Training MSE", MODEL, "o", "-"),
        Key("Test MSPE", HELD_OUT, "^", "-"),
        Key("Lowest test MSPE", GOOD, "*"),
    )
    return Panel("errors", "Errors in this sample", _degree_scale(result), scale, draw, legend)


def _parts(result: "Flexibility") -> Panel:
    scale = _error_scale(result, "Expected MSPE")

    def draw(axes: Axes) -> None:
        total = result.errors["expected_mspe"]
        degrees = np.arange(len(total))
        _mark_degree(axes, result.degree)
        bottom = np.zeros(len(total))
        for name, (_, color) in _PARTS.items():
            top = bottom + result.errors[name]
            marks.boxes(axes, degrees - HALF_BAR, bottom, degrees + HALF_BAR, top, color)
            bottom = top
        marks.dots(axes, degrees, result.errors["average_mspe"], HELD_OUT, "^")
        _mark_past_top(axes, total, scale)
        marks.star(axes, result.best_degree, total[result.best_degree])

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


def _mark_degree(axes: Axes, degree: int) -> None:
    axes.axvline(degree, color=INK, linestyle=":", linewidth=1.5, zorder=0.9)


def _mark_past_top(axes: Axes, errors: np.ndarray, scale: Scale) -> None:
    top = scale.limits[1]
    degrees = np.flatnonzero(errors > top)
    heights = np.full(len(degrees), _ARROW_HEIGHT * top)
    axes.plot(degrees, heights, color=INK, linestyle="none", marker=_ARROW, markersize=13)
