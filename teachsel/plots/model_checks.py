"""The pictures of the diagnostics explorer, made from the residual and added-variable plots."""

from teachsel.linear.diagnostics import strongest_terms
from teachsel.linear.model import Model
from teachsel.plots import added_variables, residuals
from teachsel.plots.picture import WIDTH, Picture, in_rows
from teachsel.plots.row_marks import RowMarks

HEIGHT = 320
HOW_TO_READ = {
    "residuals": (
        "On the left, a curve means that a term is missing, and a change in spread suggests a "
        "transformation. On the right, normal errors would lie near the line."
    ),
    "influence": (
        "Leverage says how unusual a row's predictors are. Cook's distance says how far the "
        "fitted values move when the row is left out."
    ),
    "terms": (
        "These are the residuals against each term. If the black line is curved, the model may "
        "need the square or the logarithm of that term."
    ),
    "added": (
        "Each added-variable plot shows the parts of the response (y) and of one term that the "
        "other terms don't explain. The slope is the term's coefficient."
    ),
}

_MOST_TERMS = 4
_VIEWS_BY_TERM = ("terms", "added")


def picture(model: Model, rows: RowMarks, view: str) -> Picture:
    """One of the views in HOW_TO_READ. A model with no terms has no view by term."""
    terms = strongest_terms(model.solution, _MOST_TERMS) if view in _VIEWS_BY_TERM else []
    if view == "influence":
        panels = [residuals.against_leverage(model, rows), residuals.cooks_distance(model, rows)]
    elif view == "terms" and terms:
        panels = [residuals.against_term(model, rows, term) for term in terms]
    elif view == "added" and terms:
        panels = [added_variables.panel(model, rows, term, compact=True) for term in terms]
    else:
        panels = [residuals.against_fitted(model, rows), residuals.normal(model, rows)]
    layout = in_rows([panel.name for panel in panels], across=2)
    return Picture(panels, f"Plots that check {model.formula}.", (WIDTH, HEIGHT), layout)


def notes(model: Model, view: str) -> list[str]:
    """What the picture leaves out."""
    if view in _VIEWS_BY_TERM and len(model.terms) > _MOST_TERMS:
        return [f"The picture shows the {_MOST_TERMS} terms that add most to the fit."]
    if view in _VIEWS_BY_TERM and not model.terms:
        return ["Tick a term to see its own plot."]
    return []
