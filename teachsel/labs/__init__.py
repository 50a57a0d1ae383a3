"""Labs: each student gets their own data, and marking reads answers without running their code."""

from typing import Any

__all__ = ["Lab"]


def __getattr__(name: str) -> Any:
    # Lab needs pandas, and the command line shouldn't wait for that to print its help.
    if name == "Lab":
        from teachsel.labs.lab import Lab

        return Lab
    raise AttributeError(f"module 'teachsel.labs' has no attribute {name!r}")
