"""What a student's lab notebook imports. The instructor's side is `teachsel.marking`."""

from teachsel.labs.lab import Lab

__all__ = ["Lab"]
