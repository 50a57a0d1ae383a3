"""Say in words what a step of a stepwise search did, and why."""

from teachsel import digits
from teachsel.least_squares.criteria import LABELS
from teachsel.selection.moves import Moves, Step
from teachsel.selection.rule import Rule


def sentence(step: Step, rule: Rule) -> str:
    """Such as "x4 leaves: p = 0.205 is above 0.15."."""
    if step.chosen is None:
        return f"The search stops: {_why_it_stops(step, rule)}."
    moves = step.moves
    verb = "enters" if moves.adds[step.chosen] else "leaves"
    return f"{_term(moves, step.chosen)} {verb}: {_why_it_moves(moves, step.chosen, rule)}."


def move_name(moves: Moves, move: int) -> str:
    """Such as "add x4"."""
    verb = "add" if moves.adds[move] else "drop"
    return f"{verb} {_term(moves, move)}"


def _term(moves: Moves, move: int) -> str:
    return moves.fit.engine.names[moves.terms[move]]


def _why_it_moves(moves: Moves, move: int, rule: Rule) -> str:
    if moves.df[move] == 0:
        return "the other terms already determine it exactly"
    evidence = _evidence(moves, move, rule, is_made=True)
    if not rule.stop:
        return f"it is the best move, and {evidence}"
    if moves.merit[move] > 0:
        return evidence
    limit = f"min_terms={rule.min_terms}" if moves.adds[move] else f"max_terms={rule.max_terms}"
    return f"{limit} requires it, although {evidence}"


def _why_it_stops(step: Step, rule: Rule) -> str:
    size = len(step.fit.terms)
    if step.would_cycle:
        return "its next move would return to an earlier model"
    if step.fit.sse == 0:
        return "the model fits exactly"
    if rule.direction != "backward" and size == rule.max_terms < len(step.fit.engine.terms):
        return f"the model has reached max_terms={rule.max_terms}"
    if rule.direction == "backward" and size == rule.min_terms > 0:
        return f"the model has reached min_terms={rule.min_terms}"
    if len(step.moves) > 0:
        best = step.ranking()[0]
        evidence = _evidence(step.moves, best, rule, is_made=False)
        return f"the best remaining move is to {move_name(step.moves, best)}, but {evidence}"
    if step.moves.lacks_rows:
        return "there are too few rows for another term"
    return "there are no more moves to try"


def _evidence(moves: Moves, move: int, rule: Rule, is_made: bool) -> str:
    if moves.sse[move] == 0:
        return "the fit is then exact"
    if rule.by == "p":
        return _p_value_against_threshold(moves, move, rule)

    after = moves.fit.engine.criteria.value(rule.by, moves.sse[move], moves.n_coefficients[move])
    change = float(after) - moves.fit.score(rule.by)
    verb = "rise" if change > 0 else "fall"
    verb = f"{verb}s" if is_made else f"would {verb}"
    amount = digits.score(rule.by, abs(change), sign=True).removeprefix("+")
    return f"{LABELS[rule.by]} {verb} by {amount}"


def _p_value_against_threshold(moves: Moves, move: int, rule: Rule) -> str:
    p_value = digits.p_value(moves.f_test.p_value[move], prefix=True)
    if not rule.stop:
        return p_value
    verb = "is" if moves.merit[move] > 0 else "is not"
    threshold = f"below {rule.enter:g}" if moves.adds[move] else f"above {rule.remove:g}"
    return f"{p_value} {verb} {threshold}"
