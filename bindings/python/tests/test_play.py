import copy
import os
import pickle
import signal
import threading
from pathlib import Path

import ataxx
import plyforge
import pytest
import trial


@pytest.mark.parametrize(("package", "player"), [(plyforge, None), (ataxx, "examples/ataxx.player")])
def test_whole_games_equal_the_programs(root, package, player):
    games = Path(os.environ["PLYFORGE_GAMES"], f"{package.__name__}.tsv").read_text().splitlines()
    assert games
    for spec, nodes, moves in (game.split("\t") for game in games):
        position, searcher = package.Position(spec), package.Searcher(player=player and (root / player).read_bytes())
        while position.result is None:
            position.play(searcher.search(position, nodes=int(nodes)).best_move)
        assert position.history == moves.split()


def test_a_position_is_copied_pickled_and_taken_back():
    position = plyforge.Position("baghchal", moves=["c3"])
    for twin in (position.copy(), copy.deepcopy(position), pickle.loads(pickle.dumps(position))):
        twin.play("a1-b2 d3")
        twin.undo()
        assert (twin.history, twin.turn, twin.result) == (["c3", "a1-b2"], 1, None)
    assert (position.turn, position.scores, position.seats, position.is_mid_turn) == (2, [0, 0], 2, False)
    assert plyforge.Position("baghchal", fen=position.fen).moves == position.moves
    assert pickle.loads(pickle.dumps(ataxx.Position())).spec == "ataxx"


def test_each_refusal_has_a_type_and_a_cause_and_changes_nothing():
    position, searcher = plyforge.Position("baghchal"), plyforge.Searcher()
    ended = plyforge.Position("baghchal", fen="TGT1G/GGGG1/G1G1G/TGG1G/TGGG1 g 4 1 1", moves=["d5"])
    for kind, cause, call in [
        (plyforge.UnknownGameError, "yinsh", lambda: plyforge.Position("chess")),
        (plyforge.SpecError, "missing", lambda: plyforge.Position("twistago:board=missing")),
        (plyforge.FenError, "FEN", lambda: plyforge.Position("yinsh", fen="nonsense")),
        (plyforge.IllegalMoveError, "c3", lambda: position.play("c3 c3")),
        (plyforge.IllegalMoveError, "z9", lambda: searcher.search(position, nodes=1, among=["z9"])),
        (plyforge.GameOverError, "over", lambda: searcher.search(ended)),
        (plyforge.OptionError, "heroic", lambda: searcher.configure(lines=3, level="heroic")),
        (plyforge.OptionError, "levle", lambda: plyforge.Searcher(levle="easy")),
        (plyforge.OptionError, "player", lambda: searcher.configure(player=b"junk")),
        (plyforge.UsageError, "among", lambda: searcher.search(position, nodes=1, among=[])),
        (plyforge.UsageError, "limit", lambda: searcher.search(position)),
        (plyforge.UsageError, "seconds", lambda: searcher.search(position, seconds=float("nan"))),
        (plyforge.UsageError, "busy", lambda: searcher.search(position, progress=lambda _: searcher.new_game())),
    ]:
        with pytest.raises(kind, match=cause) as raised:
            call()
        assert isinstance(raised.value, plyforge.Error) and isinstance(raised.value, ValueError)
    assert position.history == [] and len(searcher.search(position, nodes=1).lines) == 1
    assert (ended.result, ended.winner, ended.moves) == ("p1win", 1, [])


def test_a_panic_is_an_exception():
    position, searcher = trial.Position("brittle", fen="14 0"), trial.Searcher()
    for call in (lambda: position.play("x1 x1"), lambda: searcher.search(position, nodes=100)):
        with pytest.raises(trial.RulesError, match="unlucky"):
            call()
    position.play("x2 x2")
    assert searcher.search(position, nodes=10_000).best_move == "x1"


def test_lines_levels_and_shares():
    position = plyforge.Position("twistago:players=3")
    lines = plyforge.Searcher(lines=3, threads=2).search(position, clock=1.0).lines
    assert len({line.moves[0] for line in lines}) == 3 and sum(lines[0].shares) == pytest.approx(1)
    assert len({plyforge.Searcher(level="random", seed=seed).search(position).best_move for seed in range(9)}) > 1


def test_a_skill_level_needs_no_limit_and_searches_more_as_it_rises():
    position = plyforge.Position("baghchal")
    low, high = (plyforge.Searcher(skill_level=level).search(position).nodes for level in (0, 19))
    assert 0 < 10 * low < high
    with pytest.raises(plyforge.OptionError, match="Skill Level"):
        plyforge.Searcher(skill_level=21)


def test_another_thread_runs_during_a_search_and_stops_it():
    stopper = plyforge.Stopper()
    threading.Timer(0.2, stopper.stop).start()
    assert plyforge.Searcher().search(plyforge.Position("yinsh"), stopper=stopper).nodes > 0


def test_ctrl_c_ends_a_search():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        plyforge.Searcher().search(plyforge.Position("yinsh"), seconds=1000)


def test_the_protocol_is_spoken_and_stopped():
    engine = plyforge.Engine()
    assert engine.execute("ugi")[-1] == "ugiok"
    replies = engine.execute("go infinite", lambda line: line.startswith("info depth 3") and engine.execute("stop"))
    assert replies[-1].split()[1] in engine.position.moves
