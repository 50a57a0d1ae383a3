"""Labs: each student gets their own data, and marking reads answers without running their code."""

from teachsel.labs.lab import Lab

__all__ = ["Lab"]
