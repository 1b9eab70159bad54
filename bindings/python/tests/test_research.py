import copy
import random
import subprocess

import ataxx
import numpy as np
import plyforge
import pytest
import trial
from pettingzoo.test import api_test, seed_test
from plyforge.environment import Environment

# The package, the spec, the places of a plane, and how many symmetries there are.
GAMES = [
    (plyforge, "yinsh", (85,), 12),
    (plyforge, "baghchal", (5, 5), 8),
    (plyforge, "annexation:players=3", (208,), 1),
    (plyforge, "filler", (7, 8), 1),
    (plyforge, "twistago", (10, 10), 1),
    (ataxx, "ataxx", (7, 7), 8),
    (trial, "connect4", (6, 7), 2),
]


@pytest.mark.parametrize(("package", "spec", "grid", "count"), GAMES)
def test_the_image_of_a_game_is_a_game_with_the_images_of_its_planes_and_masks(package, spec, grid, count):
    encoding, choice = package.Encoding(spec), random.Random(1).choice
    assert (encoding.shape, len(encoding.symmetries)) == ((len(encoding.planes), *grid), count)
    for number, (cells, actions) in enumerate(encoding.symmetries):
        position, twin = encoding.start(), encoding.start()
        start = encoding.observe(position).reshape(-1, len(cells))
        if (start[:, cells] != start).any():
            continue
        while position.result is None:
            legal, mask = encoding.legal_actions(position), encoding.mask(position)
            assert [encoding.word(position, action) for action in legal] == position.moves
            assert sorted(legal) == list(np.flatnonzero(mask))
            assert encoding.action(position, position.moves[0]) == legal[0]
            planes, turned = list(package.images(encoding, encoding.observe(position), mask))[number]
            assert (planes == encoding.observe(twin)).all() and (turned == encoding.mask(twin)).all()
            action = choice(legal)
            assert encoding.words is None or encoding.words[action] in (encoding.word(position, action), "<other>")
            encoding.play(position, action)
            encoding.play(twin, actions[action])
        assert twin.result == position.result


def test_connect_four_has_its_columns_and_its_discs():
    encoding, position = trial.Encoding(), trial.Position(moves=["b", "b", "g"])
    planes = encoding.observe(position)
    assert encoding.words == list("abcdefg") and encoding.places[35] == "a1"
    assert np.argwhere(planes[:2]).tolist() == [[0, 5, 1], [0, 5, 6], [1, 4, 1]]
    assert planes[2:, 0, 0].tolist() == [0, 1, 0, 0, 0]
    with pytest.raises(trial.IllegalMoveError, match="action 7"):
        encoding.play(position, 7)
    with pytest.raises(trial.UsageError, match="brittle"):
        encoding.mask(trial.Position("brittle"))
    with pytest.raises(trial.UsageError, match="no board"):
        trial.Encoding("brittle").observe(trial.Position("brittle"))


def test_a_fen_of_another_size_is_refused_and_an_environment_is_copied():
    encoding = plyforge.Encoding("filler")
    assert encoding.observe(plyforge.Position("filler", fen=encoding.start(3).fen)).any()
    with pytest.raises(plyforge.UsageError, match="size"):
        encoding.observe(plyforge.Position("filler", fen="rrgb/yrrp/kgpp"))
    environment = Environment("baghchal", actions="numbers")
    environment.reset()
    assert copy.deepcopy(environment).observe("player_1")["action_mask"].shape == (65535,)


def test_a_move_that_random_games_lack_has_the_spare_action():
    encoding = plyforge.Encoding("yinsh")
    walled_in = plyforge.Position("yinsh", fen="WWWB/1BBBB2/8/9/10/9/10/9/8/7/4 w move w")
    assert walled_in.moves == ["pass"]
    assert encoding.legal_actions(walled_in) == [encoding.words.index("<other>")]


@pytest.mark.parametrize(("package", "spec"), [(trial, "connect4"), (plyforge, "filler:players=3")])
def test_a_batch_steps_as_single_games_do(package, spec):
    encoding = package.Encoding(spec)
    batch, ends = package.Batch(encoding, 5, seed=1), 0
    for _ in range(150):
        positions, actions = list(batch), batch.random_actions()
        assert (batch.observe() == [encoding.observe(position) for position in positions]).all()
        assert (batch.masks() == [encoding.mask(position) for position in positions]).all()
        assert batch.turns().tolist() == [position.turn for position in positions]
        with pytest.raises(package.IllegalMoveError, match="game 4"):
            batch.step([*actions[:4], -1])
        rewards, ended = batch.step(actions)
        for index, position in enumerate(positions):
            encoding.play(position, actions[index])
            assert ended[index] == (position.result is not None) and rewards[index].sum() == 0
            assert list(np.flatnonzero(rewards[index] == 1) + 1) == [position.winner] * bool(position.winner)
            assert batch[index].history == ([] if ended[index] else position.history)
        ends += ended.sum()
    assert ends > 5


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("spec", ["yinsh", "baghchal", "annexation:players=4", "twistago:players=3"])
def test_the_environment_passes_pettingzoos_tests(spec):
    api_test(Environment(spec), num_cycles=300)
    seed_test(lambda: Environment(spec), num_cycles=20)


def test_self_play_becomes_arrays_and_a_bad_file_is_named(tools, tmp_path):
    command = "selfplay --game annexation --games 9 --player nodes=50 --out some.games"
    subprocess.run([tools, *command.split()], check=True)
    parts = list(plyforge.read_games("some.games", positions=100, masks=True))
    assert len(parts) > 1 and list(np.unique(np.concatenate([part.games for part in parts]))) == list(range(9))
    first = parts[0]
    assert first.masks[np.arange(len(first.actions)), first.actions].all()
    assert (first.observations[:, first.encoding.planes.index("seat 2 acts"), 0] == first.turns - 1).all()
    assert np.isnan(first.values[0]) and np.nanmean(np.abs(first.values - first.results)) < 0.45
    (tmp_path / "text.games").write_text("no games")
    for name in ("text.games", "missing.games"):
        with pytest.raises(plyforge.FileError, match=name):
            next(plyforge.read_games(name))
