"""Prints the games that a program plays against itself, for each package to play again.

The arguments are the program, a player file or `-`, and specs. A line has the spec, the nodes for each move, and the
moves, with tabs between them.
"""

import subprocess
import sys

NODES = 300
program, player, *specs = sys.argv[1:]

with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
    for spec in specs:
        file = "<empty>" if player == "-" else player
        engine.stdin.write(f"setoption name Game value {spec}\nsetoption name EvalFile value {file}\nuginewgame\n")
        moves = []
        while "(none)" not in moves:
            print(f"position startpos moves {' '.join(moves)}\ngo nodes {NODES}", file=engine.stdin, flush=True)
            while not (reply := engine.stdout.readline()).startswith("bestmove"):
                assert reply and "error" not in reply, reply
            moves.append(reply.split()[1])
        print(spec, NODES, " ".join(moves[:-1]), sep="\t")
