"""These names have moved."""

from teachsel.selection.rule import Rule
from teachsel.selection.stepwise import final, walk

__all__ = ["Rule", "final", "walk"]
