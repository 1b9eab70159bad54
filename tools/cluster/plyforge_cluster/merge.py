"""The `plyforge-tools` process that cuts a job into shards, merges them, keeps the work, and says when to stop."""

import asyncio
import contextlib
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from .errors import ClusterError
from .job import Input, describe_input

VERSION = 1
MARK = b"@driver "
LONGEST_LINE = 1 << 24


@dataclass(order=True)
class Shard:
    # Its place in the job. The merge waits for the earliest, so that one goes first when several are given back.
    order: int
    word: str
    size: int
    setbacks: int = 0
    has_failed: bool = False

    def __str__(self) -> str:
        return f"shard {self.word.partition('@')[0]}"


class Merge:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._ready: asyncio.PriorityQueue[Shard] = asyncio.PriorityQueue()
        self._waiting = self._asked = self._answered = 0

    @classmethod
    async def start(cls, tools: Path, arguments: Sequence[str]) -> Self:
        pipe = asyncio.subprocess.PIPE
        return cls(
            await asyncio.create_subprocess_exec(
                tools, *arguments, "--driven", stdin=pipe, stdout=pipe, limit=LONGEST_LINE
            )
        )

    async def read_inputs(self, *, is_local: bool) -> tuple[Input, ...] | None:
        """None means that the command has ended: it had nothing to do, or has said what is wrong."""
        if (message := await self._read_message()) is None:
            return None
        if message["version"] != VERSION:
            raise ClusterError("plyforge-tools is from another release than this driver")
        return tuple(
            describe_input(name, found["kind"], found["path"], is_local=is_local)
            for name, found in message["inputs"].items()
        )

    async def follow(self) -> int:
        """Collects the shards that the command hands out until it ends, and returns its exit status."""
        while (message := await self._read_message()) is not None:
            self._ready.put_nowait(Shard(self._answered, message["shard"], message["size"]))
            self._answered += 1
        status = await self._process.wait()
        return status if status >= 0 else 128 - status

    async def _read_message(self) -> dict[str, Any] | None:
        while line := await self._output.readline():
            if line.startswith(MARK):
                return dict(json.loads(line.removeprefix(MARK)))
            with contextlib.suppress(BrokenPipeError):
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
        return None

    async def next_shard(self, size: int, slots: int) -> Shard:
        self._waiting += 1
        try:
            if self._asked - self._answered + self._ready.qsize() < self._waiting:
                self._asked += 1
                await self.send(json.dumps({"ask": {"size": size, "slots": slots}}).encode() + b"\n")
            return await self._ready.get()
        finally:
            self._waiting -= 1

    def give_back(self, shard: Shard) -> None:
        self._ready.put_nowait(shard)

    async def send(self, lines: bytes) -> None:
        # A job may end while shards are still out.
        if not self._input.is_closing():
            with contextlib.suppress(ConnectionError):
                self._input.write(lines)
                await self._input.drain()

    def stop(self) -> None:
        """The command then keeps its work, reports and ends."""
        self._input.close()
