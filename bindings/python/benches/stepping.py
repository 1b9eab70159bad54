"""Steps a second in random games of Connect Four, beside OpenSpiel. The argument names a package with that game."""

import importlib
import random
import statistics
import sys
import time

import numpy as np
import pyspiel

package = importlib.import_module(sys.argv[1])
encoding = package.Encoding("connect4")
peer = pyspiel.load_game("connect_four")
STEPS, SIZE, RUNS = 200_000, 1024, 7


def open_spiel(observes):
    state = peer.new_initial_state()
    for _ in range(STEPS):
        if observes:
            np.asarray(state.observation_tensor(), np.float32)
        state.apply_action(random.choice(state.legal_actions()))
        if state.is_terminal():
            state = peer.new_initial_state()
    return STEPS


def single(observes):
    position = encoding.start()
    for _ in range(STEPS):
        if observes:
            encoding.observe(position)
        encoding.play(position, random.choice(encoding.legal_actions(position)))
        if position.result is not None:
            position = encoding.start()
    return STEPS


def batch(observes):
    games = package.Batch(encoding, SIZE)
    for _ in range(1000):
        if observes:
            games.observe()
        games.masks()
        games.step(games.random_actions())
    return 1000 * SIZE


def speed(run, observes):
    start = time.process_time()
    return run(observes) / (time.process_time() - start)


for observes in (False, True):
    runs = [[speed(run, observes) for run in (open_spiel, single, batch)] for _ in range(RUNS)]
    print("With observations" if observes else "Without observations")
    for column, name in enumerate(("OpenSpiel", "one game", f"a batch of {SIZE}")):
        rate = statistics.median(run[column] for run in runs)
        ratio = statistics.median(run[column] / run[0] for run in runs)
        print(f"  {name}: {rate / 1e6:.2f} M steps/s, {ratio:.1f} times")
