"""The command line."""

import argparse
import asyncio
import contextlib
import logging
import os
import signal
from collections.abc import Callable, Coroutine
from pathlib import Path

from . import nodes
from .dispatch import LARGEST_SHARD, Dispatcher
from .errors import ClusterError, say
from .job import Job, find_tools
from .keys import Key
from .merge import Merge
from .tasks import INTERRUPTED

JOBS = {
    "match": "play `plyforge-tools match ...`",
    "selfplay": "play `plyforge-tools selfplay ...`",
    "tune": "with spsa, play `plyforge-tools tune spsa ...`",
}


def _number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}, not {text!r}")
        return int(text)

    return parse


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="plyforge-cluster",
        description="Spreads a command of plyforge-tools over many cores or machines.",
        epilog="The tools are those that PLYFORGE_TOOLS names, or else those on PATH.",
        allow_abbrev=False,
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler [default: work on this machine]")
    threads, cores = _number(1, 1024), "games to play at a time [default: one for each core]"
    where.add_argument("--workers", metavar="N", type=threads, help=f"without a scheduler, {cores}")
    wait = "how long to wait for the scheduler, or while no worker can take the job [default: 30]"
    parser.add_argument("--wait", metavar="SECONDS", type=_number(0, 10**7), default=30, help=wait)
    size = "games in a shard, or rotations for SPSA [default: as many as take about 3 s]"
    parser.add_argument("--shard-size", metavar="N", type=_number(1, LARGEST_SHARD), help=size)

    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in JOBS.items():
        # No word starts with NUL, so all of them are left for the tools.
        job = commands.add_parser(name, help=purpose, add_help=False, prefix_chars="\0")
        job.add_argument("words", nargs=argparse.REMAINDER)
    scheduler = commands.add_parser("scheduler", help="run a scheduler")
    scheduler.add_argument("--port", type=_number(0, 65535), default=nodes.DEFAULT_PORT, help="[default: %(default)s]")
    worker = commands.add_parser("worker", help="run a worker")
    worker.add_argument("address", metavar="ADDRESS", help="the scheduler's")
    worker.add_argument("--threads", metavar="N", type=threads, help=cores)
    for node in (scheduler, worker):
        node.add_argument("--host", default="127.0.0.1", help="the address to listen on [default: 127.0.0.1]")
    key = commands.add_parser("key", help="make the cluster's key if there is none, and print its path")
    purpose = "the cluster's key [default: ~/.config/plyforge/cluster.pem]"
    parser.add_argument("--key", metavar="FILE", type=Path, help=purpose)
    for command in (scheduler, worker, key):
        command.add_argument("--key", metavar="FILE", type=Path, default=argparse.SUPPRESS, help=purpose)
    return parser


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _on_interrupt(action: Callable[[], object]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, action)


async def _dispatch(options: argparse.Namespace, merge: Merge, job: Job) -> None:
    async with nodes.connect(options.scheduler, Key(options.key), options.workers or _cores(), options.wait) as client:
        await Dispatcher(client, merge, job, options.shard_size).run(options.wait if options.scheduler else 0)


async def _drive(options: argparse.Namespace) -> int:
    tools, arguments, is_local = find_tools(), (options.command, *options.words), options.scheduler is None
    merge = await Merge.start(tools, arguments)
    _on_interrupt(merge.stop)
    try:
        inputs = await merge.read_inputs(is_local=is_local)
    except (ClusterError, OSError):
        merge.stop()
        await merge.follow()
        raise
    if inputs is None:
        return await merge.follow()
    dispatch = asyncio.create_task(_dispatch(options, merge, Job(arguments, inputs, str(tools) if is_local else None)))
    dispatch.add_done_callback(lambda _: merge.stop())
    status = await merge.follow()
    dispatch.cancel()
    # Once the job has its result, trouble with the shards beyond its end changes nothing.
    with contextlib.suppress(asyncio.CancelledError if status == INTERRUPTED else BaseException):
        await dispatch
    return status


async def _serve(service: Coroutine[None, None, None]) -> int:
    task = asyncio.create_task(service)
    _on_interrupt(task.cancel)
    with contextlib.suppress(asyncio.CancelledError):
        await task
    return 0


async def _provide(key: Key) -> int:
    key.make()
    key.read("scheduler")
    print(key.path)
    return 0


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    nodes.configure()
    # The driver explains what goes wrong itself, where Dask would print tracebacks.
    logging.disable(logging.CRITICAL if options.command in JOBS else logging.INFO)
    key = Key(options.key)
    if options.command == "key":
        work = _provide(key)
    elif options.command == "scheduler":
        work = _serve(nodes.serve_scheduler(options.host, options.port, key))
    elif options.command == "worker":
        work = _serve(nodes.serve_worker(options.address, options.host, options.threads or _cores(), key))
    elif options.command == "tune" and options.words[:1] != ["spsa"]:
        parser.error("of the tuners, only `tune spsa` can be spread")
    else:
        work = _drive(options)
    try:
        return asyncio.run(work)
    except* (ClusterError, OSError) as errors:
        first: BaseException = errors
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        say(f"error: {first}")
    return 1
