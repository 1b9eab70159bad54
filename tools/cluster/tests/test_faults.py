"""Workers that die or differ, and drivers that are stopped."""

import os
import signal
import socket
import sys

import pytest
from conftest import TOOLS, has_ended, wait_until

MATCH = "match --game yinsh:rows=1 --engine 'name=A cmd=./gated' --engine name=B --each option.Hash=1 --nodes 20"
JOB = f"{MATCH} --games 8 --timeout 300"
IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "4s"}


class Gate:
    """Writes an engine that, while the gate is shut, stalls when it is sent the third round's Seed."""

    def __init__(self, site):
        self.shut, self.reached = site.root / "shut", site.root / "reached"
        site.script("gated", f"exec '{TOOLS.with_name('plyforge')}'")
        site.alone(f"{JOB} --out alone").ends_with(0)
        seed = site.games("alone")[4]["players"][0]["options"]["Seed"]
        stall = f": >'{self.reached}'; while [ -e '{self.shut}' ]; do sleep 0.1; done"
        relay = f'while read -r line; do case $line in *"value {seed}") {stall};; esac; echo "$line"; done'
        site.script("gated", f"{relay} | '{TOOLS.with_name('plyforge')}'")
        self.shut.touch()

    def wait(self, driver):
        driver.runs_until(self.reached.exists)
        self.reached.unlink()


@pytest.fixture
def gate(site):
    return Gate(site)


def test_a_killed_worker_loses_nothing_and_late_ones_of_another_build_are_refused(site, gate):
    scheduler = site.scheduler()
    first = site.worker(scheduler)
    driver = site.driver(f"--scheduler {scheduler.address} --wait 300 --shard-size 2 {JOB} --out spread")
    gate.wait(driver)
    others = {
        "the build of the engine differs": site.worker(scheduler, site.other_build("plyforge")),
        "the build of the tools differs": site.worker(scheduler, site.other_build("plyforge-tools")),
    }
    [orphan] = first.shards()
    first.process.kill()
    gate.shut.unlink()
    driver.runs_until(
        lambda: all(f"{other.address} is refused: {cause}" in driver.errors for cause, other in others.items())
    )
    driver.runs_until(lambda: site.count_games("spread") == 4 and has_ended(orphan))
    site.worker(scheduler)
    driver.ends_with(0)
    assert site.games("spread") == site.games("alone")
    assert driver.errors.count("takes part") == 2


def test_a_file_that_is_not_sent_must_be_the_same_and_a_lost_scheduler_ends_the_job(site, gate):
    scheduler = site.scheduler()
    worker = site.worker(scheduler)
    job = f"--scheduler {scheduler.address} --wait 0 --shard-size 2 {JOB}"
    assert worker.address
    driver = site.driver(job.replace("./gated", str(site.folder / "gated")))
    gate.wait(driver)
    (site.folder / "changed").write_text((site.folder / "gated").read_text() + "\n")
    (site.folder / "changed").chmod(0o755)
    (site.folder / "changed").replace(site.folder / "gated")
    worker.shards()[0].kill()
    assert "gated differs" in driver.ends_with(1).errors.splitlines()[-1]

    driver = site.driver(job)
    gate.wait(driver)
    scheduler.process.kill()
    assert "error: the scheduler is lost" in driver.ends_with(1).errors


def test_a_worker_that_cannot_be_called_back_is_named(site):
    scheduler = site.scheduler()
    assert scheduler.address
    key = site.driver("key").ends_with(0).output.strip()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        contact = f"tls://127.0.0.1:{deaf.getsockname()[1]}"
        files = f"--tls-ca-file {key} --tls-cert {key} --tls-key {key}"
        addresses = f"--listen-address tls://127.0.0.1:0 --contact-address {contact} --dashboard-address 127.0.0.1:0"
        words = f"worker {scheduler.address} {files} {addresses} --no-nanny --no-dashboard --nthreads 1"
        worker = site.start([sys.executable, "-m", "dask"], words)
        worker.runs_until(lambda: "Registered to" in worker.errors)
        job = f"--scheduler {scheduler.address} --wait 0 selfplay --game yinsh --out games"
        error = site.driver(job, **IMPATIENT).ends_with(1).errors.splitlines()[-1]
    assert f"error: no worker can take the job: the scheduler cannot call worker {contact} back within 4 s" in error


def test_a_worker_that_falls_silent_is_named_and_takes_part_once_it_answers(site, gate):
    scheduler = site.scheduler()
    worker = site.worker(scheduler)
    driver = site.driver(f"--scheduler {scheduler.address} --wait 300 --shard-size 2 {JOB} --out spread", **IMPATIENT)
    gate.wait(driver)
    earlier = len(driver.errors)
    worker.process.suspend()
    driver.runs_until(lambda: f"cannot call worker {worker.address} back" in driver.errors[earlier:])
    gate.shut.unlink()
    worker.process.resume()
    driver.ends_with(0)
    assert site.games("spread") == site.games("alone")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_driver_keeps_all_work_and_resumes(site, gate, how):
    job = f"--workers 2 --shard-size 2 {JOB} --out spread"
    driver = site.driver(job)
    gate.wait(driver)
    pending = site.folder / "spread/shards.pending"
    driver.runs_until(lambda: site.count_games("spread") == 4 and '"number":7' in pending.read_text())
    assert driver.listens_on() == []
    children = driver.process.children()
    if how == signal.SIGINT:
        os.killpg(driver.process.pid, how)
        assert "4 games of yinsh:rows=1, seed 0, interrupted" in driver.ends_with(130).output
    else:
        driver.process.kill()
        gate.shut.unlink()
    wait_until(lambda: all(map(has_ended, children)))
    gate.shut.unlink(missing_ok=True)

    # No game that is played again has the same times.
    early = pending.read_text().splitlines()[-1].partition('"result":')[2][:-1]
    site.driver(f"{job} --resume").ends_with(0)
    assert site.games("spread") == site.games("alone")
    assert early in (site.folder / "spread/games.jsonl").read_text().splitlines()
    assert not pending.exists()


def test_a_shard_that_is_always_killed_is_given_up(site, gate):
    driver = site.driver(f"--workers 1 --shard-size 2 {JOB}")
    for _ in range(5):
        gate.wait(driver)
        driver.shards()[0].kill()
    assert "error: shard 4..6 was lost 5 times; the last time, it ended by signal 9" in driver.ends_with(1).errors


def test_bad_commands_name_their_fault(site):
    assert "unknown game" in site.driver("selfplay --game chess --out games").ends_with(1).errors
    assert "only `tune spsa`" in site.driver("tune genetic").ends_with(2).errors
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        job = f"--scheduler 127.0.0.1:{deaf.getsockname()[1]} --wait 0 selfplay --game yinsh --out games"
        assert "error: cannot reach a scheduler" in site.driver(job).ends_with(1).errors
