"""The `teachsel` command. Each subcommand is declared beside the code that does its work."""

import argparse
import sys
from collections.abc import Sequence

from teachsel.commands import handout, marking, start
from teachsel.commands.terminal import say
from teachsel.errors import InputError

_INTERRUPTED = 130  # the exit code that shells expect after Ctrl+C


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit code."""
    parser = argparse.ArgumentParser(
        prog="teachsel", description="Lessons and labs on choosing a regression model."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (start, handout, marking):
        module.add_commands(subparsers)
    parser.set_defaults(run=lambda _: parser.print_help())
    args = parser.parse_args(argv)
    try:
        return args.run(args) or 0
    except (InputError, OSError) as error:
        for line in f"teachsel: {error}".splitlines():
            say(line, sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
