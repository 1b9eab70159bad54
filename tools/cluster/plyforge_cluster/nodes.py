"""Dask's scheduler, workers and client, with nothing open to the network that the user did not ask for."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator
from typing import Any

import dask.config
from distributed import Client, Scheduler, Worker
from distributed.comm import inproc
from distributed.core import Server

from .errors import ClusterError, say
from .job import find_tools

# Dask starts a web server even without a dashboard, and left alone may open it to every network.
NO_DASHBOARD: dict[str, Any] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # Files are sent inside tasks.
    "distributed.admin.large-graph-warning-threshold": "1GB",
}


def configure() -> None:
    dask.config.set(SETTINGS)
    # Otherwise Dask names the nodes inside this process by looking up the route to a public host.
    inproc.global_manager._ip = "127.0.0.1"


def _root_cause(error: BaseException) -> BaseException:
    return _root_cause(error.__cause__) if error.__cause__ else error


def _worker(scheduler: str, threads: int, folder: str, **options: Any) -> Worker:
    # The memory that counts is the shards', which Dask does not see.
    return Worker(scheduler, nthreads=threads, local_directory=folder, memory_limit=0, **NO_DASHBOARD, **options)


@contextlib.asynccontextmanager
async def connect(address: str | None, threads: int, wait_seconds: float) -> AsyncIterator[Client]:
    """Without an address, the cluster lives in this process, where no other program can send it code."""
    async with contextlib.AsyncExitStack() as stack:
        if address is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="plyforge-"))
            scheduler = await stack.enter_async_context(Scheduler(protocol="inproc", port=0, **NO_DASHBOARD))
            await stack.enter_async_context(_worker(scheduler.address, threads, folder, name="local"))
            address = scheduler.address
        try:
            client = Client(address, asynchronous=True, set_as_default=False, timeout=max(wait_seconds, 2))
            await stack.enter_async_context(client)
        except (OSError, ValueError, RuntimeError) as error:
            raise ClusterError(f"cannot reach a scheduler at {address}: {_root_cause(error)}") from error
        yield client


async def _serve(node: Scheduler | Worker, role: str) -> None:
    try:
        async with node:
            print(f"{role} at {node.address}", flush=True)
            await Server.finished(node)
    except (OSError, ValueError, RuntimeError) as error:
        raise ClusterError(f"the {role} cannot start: {_root_cause(error)}") from error


async def serve_scheduler(host: str, port: int) -> None:
    if host != "127.0.0.1":
        say(f"warning: anyone who can reach {host} can run any code on the scheduler and its workers")
    await _serve(Scheduler(host=host, port=port, **NO_DASHBOARD), "scheduler")


async def serve_worker(scheduler: str, host: str, threads: int) -> None:
    await asyncio.to_thread(find_tools)
    with tempfile.TemporaryDirectory(prefix="plyforge-") as folder:
        await _serve(_worker(scheduler, threads, folder, host=host), "worker")
