"""How often each term, and each model, wins."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from teachsel.plots import parts
from teachsel.plots.lettering import shorten, write
from teachsel.plots.scene import WIDTH, Scene
from teachsel.plots.style import BAD, FAINT, MODEL, OTHER
from teachsel.simulate.stability import Stability

SIZE = (WIDTH, 380)
_MOST_TERMS, _MOST_MODELS = 30, 6


def scene(result: Stability) -> Scene:
    shares, noise = result.table["share"], result.names[-1]
    shares = shares[(np.arange(len(shares)) < _MOST_TERMS) | (shares.index == noise)]
    models = result.models[:_MOST_MODELS]

    def marks(terms: Axes, winners: Axes) -> None:
        size = min(9.5, 205 / len(shares))
        colors = np.where(shares > result.noise_share, MODEL, OTHER)
        colors = np.where(shares.index == noise, BAD, colors).tolist()
        parts.share_bars(
            terms, [shorten(name, 88, size) for name in shares.index], shares, colors, size
        )
        parts.line(terms, [result.noise_share] * 2, terms.get_ylim(), BAD, ls="--", lw=1.2)

        rows = 2 * np.arange(len(models))
        winners.set_ylim(2 * _MOST_MODELS - 0.3, -0.5)
        parts.boxes(winners, 0, rows + 0.5, models["share"], rows + 1.2, MODEL)
        write(winners, 0, rows, _described(list(models["terms"])), 0, (3, 0))
        write(
            winners, models["share"], rows + 0.85, [f"{s:.0%}" for s in models["share"]], 0, (4, 0)
        )

    alt = f"The share of resamples that chose each term, and the commonest models. {result.finding}"
    return Scene(_stage, (), marks, alt, SIZE)


def _described(models: list[tuple[str, ...]]) -> list[str]:
    """The models by their terms or, where those are too many, by how they differ from the first."""
    texts = [", ".join(terms) or "(intercept only)" for terms in models]
    if any(shorten(text, 290) != text for text in texts):
        first = models[0]
        texts = [f"The favourite, of {len(first)} terms"]
        for terms in models[1:]:
            added = [f"+{term}" for term in terms if term not in first]
            texts.append(" ".join([*added, *(f"−{term}" for term in first if term not in terms)]))
    return [shorten(text, 290) for text in texts]


def _stage(figure: Figure) -> list[Axes]:
    terms = parts.panel(figure, (98, 24, 305, -58), "Terms chosen", "Share of resamples")
    winners = parts.panel(figure, (385, 24, -48, -58), "The commonest models", "Share of resamples")
    for axes in (terms, winners):
        parts.share_axis(axes)
    parts.key(terms, [("┆ pure noise", BAD), ("■ beats it", MODEL), ("■ doesn't", FAINT)], 49, -20)
    return [terms, winners]
