"""Runs the driver, schedulers and workers as a user would: each a process of its own, on 127.0.0.1."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).resolve().parents[3]
TOOLS = Path(os.environ.get("PLYFORGE_TOOLS", ROOT / "target/debug/plyforge-tools"))
CLUSTER = [sys.executable, "-m", "plyforge_cluster"]
PATIENCE_SECONDS = 300


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Program:
    def __init__(self, command, folder, log, tools, variables):
        self.logs = log.with_suffix(".output"), log.with_suffix(".errors")
        environment = {**os.environ, "PLYFORGE_TOOLS": str(tools), "TMPDIR": str(log.parent), **variables}
        with self.logs[0].open("w") as output, self.logs[1].open("w") as errors:
            self.process = psutil.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                process_group=0,
            )

    @property
    def output(self):
        return self.logs[0].read_text()

    @property
    def errors(self):
        return self.logs[1].read_text()

    @property
    def address(self):
        self.runs_until(lambda: self.output.endswith("\n"))
        return self.output.split()[-1]

    def runs_until(self, condition):
        wait_until(lambda: condition() or self.process.poll() is not None)
        assert condition(), self.errors

    def ends_with(self, status):
        assert self.process.wait(PATIENCE_SECONDS) == status, self.errors
        assert "Traceback" not in self.errors
        return self

    def shards(self):
        """The shards that it is running now."""
        found = []
        for child in self.process.children():
            try:
                if child.cmdline()[-1].startswith("--shard="):
                    found.append(child)
            except (psutil.NoSuchProcess, IndexError):
                continue
        return found

    def listens_on(self):
        found = [each.laddr for each in self.process.net_connections() if each.status == psutil.CONN_LISTEN]
        return [f"{ip}:{port}" for ip, port in found]


class Site:
    """A folder for jobs. Workers run in another, so that they see none of its files by a relative path."""

    def __init__(self, root):
        self.root, self.folder, self.programs = root, root / "user" / "jobs", []
        self.folder.mkdir(parents=True)

    def start(self, command, words, folder=None, tools=TOOLS, **variables):
        log = self.root / str(len(self.programs))
        self.programs.append(Program([*command, *shlex.split(words)], folder or self.folder, log, tools, variables))
        return self.programs[-1]

    def alone(self, words):
        return self.start([TOOLS], words)

    def driver(self, words, **variables):
        return self.start(CLUSTER, words, **variables)

    def scheduler(self):
        return self.start(CLUSTER, "scheduler --port 0", self.root)

    def worker(self, scheduler, tools=TOOLS):
        return self.start(CLUSTER, f"worker {scheduler.address} --threads 1", self.root, tools)

    def other_build(self, changed):
        """Both programs, one with a byte added. It still runs, and has the same version."""
        folder = self.root / f"other-{changed}"
        folder.mkdir()
        for name in ("plyforge", "plyforge-tools"):
            shutil.copy(TOOLS.with_name(name), folder)
        with (folder / changed).open("ab") as file:
            file.write(b"\0")
        return folder / "plyforge-tools"

    def script(self, name, text):
        (self.folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.folder / name).chmod(0o755)

    def count_games(self, name):
        path = self.folder / name / "games.jsonl"
        return path.read_text().count("\n") if path.exists() else 0

    def games(self, name):
        """A match's records, without the times."""
        records = [json.loads(line) for line in (self.folder / name / "games.jsonl").read_text().splitlines()]
        for move in (move for record in records for move in record["moves"]):
            del move["time"]
        return records

    def close(self):
        for program in self.programs:
            if program.process.poll() is None:
                program.process.kill()
                program.process.wait()


@pytest.fixture(scope="session", autouse=True)
def own_configuration(tmp_path_factory):
    """The default key is made here, and not in the home folder of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("configuration")))
        yield


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    yield site
    site.close()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two workers, for the tests that harm none of them."""
    site = Site(tmp_path_factory.mktemp("cluster"))
    try:
        scheduler = site.scheduler()
        workers = [site.worker(scheduler), site.worker(scheduler)]
        assert all(worker.address for worker in workers)
        yield scheduler, workers
    finally:
        site.close()
