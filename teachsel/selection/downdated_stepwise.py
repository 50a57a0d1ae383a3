"""A stepwise search without each row in turn, made once for all the rows."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from teachsel.least_squares.downdating import Batch, Downdated, Downdating, Group, batches
from teachsel.least_squares.fit import Fit, Terms
from teachsel.least_squares.hats import Submodel
from teachsel.selection.moves import highest, movable
from teachsel.selection.rule import Rule

_STOP = -1


def stepwise_choices(choice: Fit, rule: Rule, rows: np.ndarray) -> dict[Terms, np.ndarray]:
    """Each model at which a search stops, with the rows without which it stops there.

    All the searches take one step at a time. Those that are at the same model form a group.
    A search is cut short as soon as it can no longer reach the `choice` of all the rows.
    """
    engine = choice.engine
    is_final = _final_departures(choice, rule.direction)
    first = engine.full if rule.direction == "backward" else engine.fit(())
    downdating = Downdating(engine, rows)
    groups = [Group(Submodel.of(first), np.arange(len(rows)))]
    stopped = []
    while groups:
        moved = []
        for some_groups in batches(groups):
            for move, group in _step(downdating, Batch(engine, some_groups), rule):
                if move == _STOP or is_final[move]:
                    stopped.append(group)
                else:
                    moved.append(group)
        groups = _joined(moved)
    return {group.model.terms: rows[group.rows] for group in _joined(stopped)}


def _final_departures(choice: Fit, direction: str) -> np.ndarray:
    """Marks the terms whose move leads away from the choice, and is never undone or made up for."""
    engine = choice.engine
    if direction == "both":
        return engine.mask(())
    in_choice = engine.mask(choice.terms)
    leads_away = in_choice if direction == "backward" else ~in_choice
    return leads_away & ~engine.full.aliased


def _joined(groups: list[Group]) -> list[Group]:
    """One group for each model."""
    by_terms = defaultdict(list)
    for group in groups:
        by_terms[group.model.terms].append(group)
    return [
        Group(same[0].model, np.concatenate([group.rows for group in same]))
        for same in by_terms.values()
    ]


def _step(downdating: Downdating, batch: Batch, rule: Rule) -> Iterator[tuple[int, Group]]:
    """Each move that some of a group's rows make, with those rows at their new model."""
    wanted = movable(batch.inside, downdating.engine, rule)
    found = downdating.neighbours(batch, wanted)
    moves = _best_moves(downdating, batch, found, wanted, rule.by)
    for position, (model, part) in enumerate(zip(batch.models, batch.parts, strict=True)):
        for move in set(moves[part].tolist()):
            new_model = model if move == _STOP else found.toggles.after(position, move)
            yield move, Group(new_model, batch.rows[part][moves[part] == move])


def _best_moves(
    downdating: Downdating, batch: Batch, found: Downdated, wanted: np.ndarray, by: str
) -> np.ndarray:
    """For each row, the term that the search adds or drops next without that row, or _STOP."""
    terms = found.terms
    if len(terms) == 0:
        return np.full(len(batch.rows), _STOP)
    criteria = downdating.criteria
    before = criteria.value(by, found.own_sse, batch.by_row(batch.n_coefficients))
    merit = before - criteria.value(by, found.sse, batch.by_row(found.n_coefficients))

    # A redundant term always leaves first, and never enters.
    is_redundant = found.n_coefficients == batch.n_coefficients
    bonus = np.where(is_redundant, -found.toggles.signs * np.inf, 0)
    merit += batch.by_row(np.where(wanted.T[terms], bonus, -np.inf))
    best = terms[highest(merit.T, downdating.engine.alphabetical[terms])]
    return np.where(merit.max(axis=0) > 0, best, _STOP)
