"""Lets a function play in matches and in any program that speaks the protocol."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout

from ._native import Engine, Position


def serve(choose: Callable[[Position], str], name: str = "Python agent") -> None:
    """Speaks the protocol on standard input and output, and answers each `go` with the move that `choose` returns.

    What `choose` prints goes to standard error.
    """
    engine = Engine()
    for line in sys.stdin:
        command = "".join(line.lower().split()[:1])
        if command == "quit":
            return
        if command == "go" and engine.position.result is None:
            with redirect_stdout(sys.stderr):
                replies = [f"bestmove {choose(engine.position)}"]
        else:
            replies = [f"id name {name}" if reply.startswith("id name ") else reply for reply in engine.execute(line)]
        for reply in replies:
            print(reply, flush=True)
