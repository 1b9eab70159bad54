"""What the driver tells its user."""

import sys


class ClusterError(Exception):
    """Ends the program with its message."""


def say(message: str) -> None:
    # On a terminal, the line replaces the progress bar of the tools, which then draw it again.
    print("\r\x1b[K" * sys.stderr.isatty() + message, file=sys.stderr, flush=True)
