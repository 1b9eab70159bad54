"""Dask's scheduler, workers and client. Each port that they open takes only those who have the cluster's key."""

import asyncio
import contextlib
import math
import ssl
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

import dask.config
from distributed import Client, Scheduler, Security, Worker
from distributed.comm import inproc
from distributed.comm.addressing import parse_address, parse_host_port, unparse_host_port
from distributed.core import Server
from distributed.node import ServerNode

from .errors import ClusterError, say
from .job import find_tools
from .keys import Key, Role

SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # Files are sent inside tasks.
    "distributed.admin.large-graph-warning-threshold": "1GB",
}
DEFAULT_PORT = 8786
RETRY_SECONDS = 0.25
LEAST_WAIT_SECONDS = 2


class _WithoutWebServer(ServerNode):
    """Dask starts one even without a dashboard, and it asks for no key."""

    def start_http_server(self, *_arguments: object, **_options: object) -> None:
        pass


class _Scheduler(_WithoutWebServer, Scheduler):
    pass


class _Worker(_WithoutWebServer, Worker):
    pass


def configure() -> None:
    dask.config.set(SETTINGS)
    # Otherwise Dask names the nodes inside this process by looking up the route to a public host.
    inproc.global_manager._ip = "127.0.0.1"


def _root_cause(error: BaseException) -> str:
    return _root_cause(error.__cause__) if error.__cause__ else str(error) or "it does not answer"


def _worker(scheduler: str, threads: int, folder: str, **options: Any) -> Worker:
    # The memory that counts is the shards', which Dask does not see.
    return _Worker(scheduler, nthreads=threads, local_directory=folder, memory_limit=0, dashboard=False, **options)


async def _knock(host: str, port: int, wait_seconds: float) -> asyncio.StreamWriter:
    if not 0 < port < 1 << 16:
        raise ValueError(f"there is no port {port}")
    deadline, is_first = time.monotonic() + wait_seconds, True
    while True:
        try:
            return (await asyncio.wait_for(asyncio.open_connection(host, port), wait_seconds))[1]
        except OSError as error:
            if time.monotonic() >= deadline:
                raise
            if is_first:
                say(f"waiting for a scheduler at {unparse_host_port(host, port)}: {_root_cause(error)}")
        is_first = False
        await asyncio.sleep(RETRY_SECONDS)


async def _greet(address: str, key: Key, role: Role, wait_seconds: float) -> tuple[str, Security]:
    """Waits for a scheduler and tries the key on it. Dask would retry some refusals for ever, without a word."""
    host, port = parse_host_port(parse_address(address)[1], DEFAULT_PORT)
    place = unparse_host_port(host, port)
    with contextlib.closing(await _knock(host, port, wait_seconds)) as connection:
        # A scheduler makes its key before it listens, so all nodes that share a home folder may start at once.
        security = key.security(role)
        try:
            await connection.start_tls(security.get_connection_args(role)["ssl_context"])
        except ssl.SSLCertVerificationError as error:
            raise ClusterError(
                f"the scheduler at {place} has another key than {security.get_tls_config_for_role(role)['ca_file']}; "
                "copy the scheduler's there, or name it with --key"
            ) from error
        except OSError as error:
            advice = f"; a Dask cluster without keys is tcp://{place}" * (role == "client")
            raise ClusterError(f"what listens at {place} is no scheduler with TLS{advice}") from error
    return f"tls://{place}", security


@contextlib.asynccontextmanager
async def connect(address: str | None, key: Key, threads: int, wait_seconds: float) -> AsyncIterator[Client]:
    """Without an address, the cluster lives in this process and opens no port."""
    wait_seconds = max(wait_seconds, LEAST_WAIT_SECONDS)
    security, advice = Security(require_encryption=False), ""
    async with contextlib.AsyncExitStack() as stack:
        if address is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="plyforge-"))
            scheduler = await stack.enter_async_context(_Scheduler(protocol="inproc", port=0, dashboard=False))
            await stack.enter_async_context(_worker(scheduler.address, threads, folder, name="local"))
            address = scheduler.address
        try:
            # Never a fallback: a driver runs what its scheduler sends, so only the user may waive the key.
            if address.startswith("tcp://"):
                advice = "; if it has a key, leave out tcp://"
            elif not address.startswith("inproc://"):
                address, security = await _greet(address, key, "client", wait_seconds)
            client = Client(address, security=security, asynchronous=True, set_as_default=False, timeout=wait_seconds)
            await stack.enter_async_context(client)
        except (OSError, ValueError, RuntimeError) as error:
            raise ClusterError(f"cannot reach a scheduler at {address}: {_root_cause(error)}{advice}") from error
        yield client


@contextlib.contextmanager
def _starting(role: Role) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:
        raise ClusterError(f"the {role} cannot start: {_root_cause(error)}") from error


async def _serve(node: Scheduler | Worker, role: Role) -> None:
    async with node:
        print(f"{role} at {node.address}", flush=True)
        await Server.finished(node)


async def serve_scheduler(host: str, port: int, key: Key) -> None:
    with _starting("scheduler"):
        security = key.security("scheduler")
        await _serve(_Scheduler(protocol="tls", host=host, port=port, security=security, dashboard=False), "scheduler")


async def serve_worker(scheduler: str, host: str, threads: int, key: Key) -> None:
    await asyncio.to_thread(find_tools)
    with _starting("worker"), tempfile.TemporaryDirectory(prefix="plyforge-") as folder:
        scheduler, security = await _greet(scheduler, key, "worker", math.inf)
        await _serve(_worker(scheduler, threads, folder, protocol="tls", host=host, security=security), "worker")
