"""Keeps every fit worker busy with shards.

Each task is bound to one worker, and it is this module that moves a shard elsewhere. So a worker gets shards only
after its check, whenever it joins, and no shard is tried without end.
"""

import asyncio
import contextlib
import hashlib
import importlib.util
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, TypeVar, cast

import dask.config
from dask.utils import parse_timedelta
from distributed import Client, KilledWorker

from . import tasks
from .errors import ClusterError, say
from .job import Job
from .merge import Merge, Shard
from .tasks import Failed, Lacking, Lost, Played, Refused

Result = TypeVar("Result")

# Long enough to make a shard's start cheap, and short enough that little is played beyond a test's end.
SHARD_SECONDS = 3.0
LARGEST_SHARD = 1000
MOST_SETBACKS = 5
ROLL_CALL_SECONDS = 0.25
SCHEDULER_PATIENCE_SECONDS = 60


class UnfitError(Exception):
    """A worker gets no more shards."""


class UnreachableError(Exception):
    """A worker gets no shards until the scheduler can call it again."""


class Dispatcher:
    def __init__(self, client: Client, merge: Merge, job: Job, shard_size: int | None) -> None:
        self._client, self._merge, self._job = client, merge, job
        self._shard_size = shard_size
        self._slots: dict[str, int] = {}
        self._dismissed: set[str] = set()
        self._last_dismissal: str | None = None
        self._call_back_seconds = float(parse_timedelta(dask.config.get("distributed.comm.timeouts.connect")))
        self._warnings: set[str] = set()

    async def run(self, wait_seconds: float) -> NoReturn:
        """Runs until it is cancelled, or the job cannot go on."""
        attendants: dict[str, asyncio.Task[None]] = {}
        idle_since = None
        async with asyncio.TaskGroup() as group:
            while True:
                present = await self._roll_call()
                for worker in attendants.keys() - present.keys():
                    self._dismissed.discard(worker)
                    if attendants.pop(worker).cancel():
                        say(f"worker {worker} has left")
                for worker in present.keys() - attendants.keys():
                    attendants[worker] = group.create_task(self._attend(worker, present[worker]))
                if self._slots:
                    idle_since = None
                elif attendants.keys() <= self._dismissed:
                    if idle_since is None:
                        idle_since = time.monotonic()
                        if wait_seconds:
                            say(f"no worker can take the job; waiting up to {wait_seconds:g} s for one")
                    if time.monotonic() - idle_since >= wait_seconds:
                        cause = self._last_dismissal or "the cluster has none"
                        raise ClusterError(f"no worker can take the job: {cause}")
                await asyncio.sleep(ROLL_CALL_SECONDS)

    async def _roll_call(self) -> dict[str, int]:
        try:
            if self._client.status != "running":
                raise ConnectionError("the connection is closed")
            return dict(await asyncio.wait_for(self._client.nthreads(), SCHEDULER_PATIENCE_SECONDS))
        except OSError as error:
            raise ClusterError(f"the scheduler is lost: {str(error) or 'it does not answer'}") from error

    async def _attend(self, worker: str, threads: int) -> None:
        while worker not in self._dismissed:
            try:
                await self._employ(worker, threads)
            except* UnfitError as errors:
                self._dismiss(worker, errors.exceptions[0])
            except* UnreachableError as errors:
                self._dismiss(worker, errors.exceptions[0])
                while not await self._answers(worker):
                    pass
                self._dismissed.discard(worker)

    def _dismiss(self, worker: str, cause: Exception) -> None:
        self._dismissed.add(worker)
        self._last_dismissal = str(cause)
        if not self._job.local_tools:
            say(f"warning: {cause}")

    async def _employ(self, worker: str, threads: int) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                if not self._job.local_tools:
                    await self._call_back(worker)
                    group.create_task(self._watch(worker))
                await self._admit(worker)
                self._slots[worker] = threads
                if not self._job.local_tools:
                    say(f"worker {worker} takes part, {threads} at a time")
                for _ in range(threads):
                    group.create_task(self._keep_busy(worker))
        finally:
            self._slots.pop(worker, None)

    async def _watch(self, worker: str) -> NoReturn:
        while True:
            await asyncio.sleep(self._call_back_seconds / 2)
            await self._call_back(worker)

    async def _call_back(self, worker: str) -> None:
        """The scheduler fetches results over a connection of its own to the worker, and would try for ever."""
        if not await self._answers(worker):
            raise UnreachableError(
                f"the scheduler cannot call worker {worker} back within {self._call_back_seconds:g} s; "
                "its --host must be an address that the scheduler can reach, with no firewall between them"
            )

    async def _answers(self, worker: str) -> bool:
        # A driver that was suspended finds that one try has timed out.
        for _ in range(2):
            with contextlib.suppress(Exception):
                await asyncio.wait_for(self._client.run(os.getpid, workers=[worker]), self._call_back_seconds / 2)
                return True
            await asyncio.sleep(ROLL_CALL_SECONDS)
        await self._roll_call()
        return False

    async def _admit(self, worker: str) -> None:
        # A task that a worker cannot unpack may bring it down, so the first needs only Python's own library.
        if await self._call(worker, importlib.util.find_spec, __package__) is None:
            raise UnfitError(f"worker {worker} is refused: its Python lacks the package {__package__}")
        fitness = await self._call(worker, tasks.check, self._job)
        if isinstance(fitness, Refused | Lost):
            raise UnfitError(f"worker {worker} is refused: {fitness.cause}")
        await self._supply(worker, fitness)

    async def _supply(self, worker: str, lacking: Lacking) -> None:
        for each in lacking.inputs:
            contents = await asyncio.to_thread(Path(each.path).read_bytes)
            if hashlib.sha256(contents).hexdigest() != each.digest:
                raise UnfitError(f"worker {worker} cannot be sent {each.name}, which has changed since the job began")
            await self._call(worker, tasks.store, each, contents)

    async def _keep_busy(self, worker: str) -> None:
        size = self._shard_size or 1
        while True:
            shard = await self._merge.next_shard(size, sum(self._slots.values()))
            began = time.monotonic()
            if played := await self._play(worker, shard):
                fitting = shard.size * SHARD_SECONDS / max(time.monotonic() - began, 0.001)
                size = self._shard_size or max(1, min(round(fitting), 4 * shard.size, LARGEST_SHARD))
                await self._merge.send(played.results)
                for warning in set(played.warnings) - self._warnings:
                    self._warnings.add(warning)
                    say(warning)

    async def _play(self, worker: str, shard: Shard) -> Played | None:
        """A shard that is not played is given back, whatever the reason."""
        try:
            outcome = await self._call(worker, tasks.play, self._job, shard.word)
        except asyncio.CancelledError:
            self._set_back(shard, f"worker {worker} dropped out")
            raise
        except UnfitError as error:
            self._set_back(shard, str(error))
            raise
        match outcome:
            case Played():
                return outcome
            case Lost(cause):
                say(f"{shard} is played again: on worker {worker}, {cause}")
                self._set_back(shard, cause)
            case Lacking():
                self._set_back(shard, f"worker {worker} lost its files")
                await self._supply(worker, outcome)
            case Refused(cause):
                self._merge.give_back(shard)
                raise UnfitError(f"worker {worker} is refused: {cause}")
            case Failed(cause) if shard.has_failed:
                raise ClusterError(f"{shard} failed again, on worker {worker}: {cause}")
            case Failed(cause):
                # A second worker shows whether the fault is the shard's or this worker's.
                shard.has_failed = True
                self._merge.give_back(shard)
                raise UnfitError(f"{shard} failed on worker {worker}: {cause}")
        return None

    def _set_back(self, shard: Shard, cause: str) -> None:
        shard.setbacks += 1
        if shard.setbacks >= MOST_SETBACKS:
            raise ClusterError(f"{shard} was lost {MOST_SETBACKS} times; the last time, {cause}")
        self._merge.give_back(shard)

    async def _call(self, worker: str, function: Callable[..., Result], *arguments: object) -> Result | Lost:
        future = None
        try:
            future = self._client.submit(function, *arguments, workers=[worker], pure=False)
            return cast(Result, await future)
        except KilledWorker:
            return Lost("the worker died")
        except Exception as error:
            await self._roll_call()
            raise UnfitError(f"worker {worker} cannot run a task: {type(error).__name__}: {error}") from error
        finally:
            if future is not None:
                future.release()
