"""A cluster gives what one machine gives."""

import json
import shlex
import shutil

from conftest import CLUSTER, ROOT, TOOLS

WEIGHTS = "plyforge-weights 1\ngame baghchal\nsearch.width 2\nend\n"


def timeless(program):
    summary = json.loads(program.output)
    for engine in summary["engines"]:
        del engine["mean_time_ms"], engine["longest_time_ms"]
    return summary


def test_an_sprt_stops_where_one_machine_stops(site, cluster):
    scheduler, workers = cluster
    engines = "--engine 'name=A nodes=1 option.Level=random' --engine 'name=B nodes=100' --each option.Hash=1"
    job = f"match --game yinsh:rows=1 {engines} --sprt -100,100 --json"
    alone = site.alone(f"{job} --concurrency 3 --out alone").ends_with(3)
    spread = site.driver(f"--scheduler {scheduler.address} {job} --out spread").ends_with(3)
    assert timeless(spread) == timeless(alone)
    assert site.games("spread") == site.games("alone")
    assert all(f"{worker.address} takes part" in spread.errors for worker in workers)


def test_files_and_engines_reach_the_workers_and_text_stays_text(site, cluster):
    name = "$(touch gotcha); `touch gotcha` ü"
    (site.folder.parent / name).write_bytes(WEIGHTS.encode("utf-16"))
    (site.folder / "book").write_text("c3\nc1 a1-b1\n")
    (site.folder / "old").mkdir()
    shutil.copy(TOOLS.with_name("plyforge"), site.folder / "old/engine")
    engines = f"""--engine '"name={name}" "option.EvalFile=../{name}"' --engine 'cmd=./engine dir=old'"""
    job = f"match --game baghchal {engines} --each option.Hash=1 --nodes 30 --openings book --games 4"
    site.alone(f"{job} --out alone").ends_with(0)
    assert name in site.driver(f"--scheduler {cluster[0].address} {job} --out spread").ends_with(0).output
    assert site.games("spread") == site.games("alone")
    assert not list(site.root.parent.rglob("gotcha"))


def test_self_play_on_a_board_file_gives_the_same_file(site, cluster):
    shutil.copy(ROOT / "tests/data/twistago-1.board", site.folder / "my.board")
    job = "selfplay --game twistago:board=my.board --player nodes=10 --first 5 --games 5"
    site.alone(f"{job} --out alone").ends_with(0)
    site.driver(f"--scheduler {cluster[0].address} {job} --out spread").ends_with(0)
    assert (site.folder / "spread").read_bytes() == (site.folder / "alone").read_bytes()


def test_learn_sends_its_player_to_the_workers_and_trains_on_their_games(site, cluster):
    driver = shlex.quote(shlex.join([*CLUSTER, "--scheduler", cluster[0].address]))
    site.alone(f"learn --game baghchal --minutes 0.001 --out run --selfplay-with {driver}").ends_with(0)
    assert "games: 10\n" in site.alone("selfplay stats run/games/00001.games").ends_with(0).output
    assert len(json.loads((site.folder / "run/learn.json").read_text())["rounds"]) == 1


def test_spsa_gives_the_same_folder(site, cluster):
    (site.folder / "narrow").write_text(WEIGHTS)
    job = "tune spsa --game baghchal --from narrow --player nodes=30 --games 6 --iterations 3 --rate 0.3"
    site.alone(f"{job} --out alone").ends_with(0)
    site.driver(f"--scheduler {cluster[0].address} {job} --out spread").ends_with(0)
    alone, spread = (
        {file.name: file.read_bytes() for file in (site.folder / run).iterdir()} for run in ("alone", "spread")
    )
    assert "weights.txt" in alone
    assert spread == alone


def test_a_failing_shard_ends_the_job_with_its_cause(site, cluster):
    shutil.copy(ROOT / "tests/data/engines/faulty.sh", site.folder)
    job = "match --game yinsh --engine 'cmd=sh arg=faulty.sh arg=late-error' --engine option.Hash=1 --nodes 1"
    for where in (f"--scheduler {cluster[0].address} --wait 0", "--workers 1"):
        error = site.driver(f"{where} {job}").ends_with(1).errors.splitlines()[-1]
        assert error.startswith("error: ")
        assert "the EvalFile is for another game" in error
