"""Games and their images as arrays, to train on."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._native import Encoding, GameFile

_MOST_BYTES = 256 << 20


@dataclass(frozen=True)
class Games:
    """Whole games, with a row in each array for each position. Values and results are those of the seat to act."""

    encoding: Encoding
    observations: NDArray[np.float32]
    actions: NDArray[np.int64]
    turns: NDArray[np.int64]
    values: NDArray[np.float32]
    """The result that the search expected, from 0 to 1. A random move has NaN."""
    results: NDArray[np.float32]
    """A win is 1, and a draw is shared by all seats."""
    games: NDArray[np.int64]
    """Which game of the file it is, from 0."""
    masks: NDArray[np.bool_] | None


def read_games(
    path: str | os.PathLike[str],
    *,
    positions: int = 65536,
    masks: bool = False,
    actions: Literal["words", "numbers"] = "words",
) -> Iterator[Games]:
    """Reads a file from `selfplay` or `learn`, in parts of about so many positions, and at most about 256 MiB."""
    file = GameFile(path, actions)
    waiting: list[tuple[Any, ...]] = []
    first = count = size = 0
    while True:
        game = file.next_game(masks)
        if game is not None:
            waiting.append(game)
            count += len(game[0])
            size += sum(column.nbytes for column in game if column is not None)
        if waiting and (game is None or count >= positions or size >= _MOST_BYTES):
            *columns, all_masks = zip(*waiting, strict=True)
            observations, played, turns, values, results = (np.concatenate(column) for column in columns)
            numbers = np.repeat(np.arange(first, first + len(waiting)), [len(one[0]) for one in waiting])
            legal = np.concatenate(all_masks) if masks else None
            yield Games(file.encoding, observations, played, turns, values, results, numbers, legal)
            waiting, first, count, size = [], first + len(waiting), 0, 0
        if game is None:
            return


def images(
    encoding: Encoding, observations: NDArray[Any], policies: NDArray[Any]
) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Turns and mirrors one observation or many, with a mask or any other value for each action, in every symmetry."""
    for cells, actions in encoding.symmetries:
        turned = observations.reshape(-1, len(cells))[:, np.argsort(cells)]
        yield turned.reshape(observations.shape), policies[..., np.argsort(actions)]
