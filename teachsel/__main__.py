"""Lets `python -m teachsel` stand in for the `teachsel` command."""

from teachsel.commands.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
