"""Only those who have the cluster's key get in."""

import asyncio
import socket
import ssl
import sys
from pathlib import Path

import pytest
from distributed.comm import CommClosedError
from distributed.comm import connect as dask_connect

JOB = "selfplay --game yinsh:rows=1 --player nodes=1 --games 1"


def make_key(site, words=""):
    return Path(site.driver(f"key {words}").ends_with(0).output.strip())


def ask_for_echo(address, context):
    async def ask():
        channel = await dask_connect(address, timeout=5, ssl_context=context)
        try:
            await channel.write({"op": "echo", "data": "hello"})
            return await channel.read()
        finally:
            channel.abort()

    return asyncio.run(ask())


def client_context(key):
    """It trusts any node, so that a refusal is the node's."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if key:
        context.load_cert_chain(key)
    return context


def test_each_node_has_one_port_and_it_takes_only_the_key(site, cluster):
    ours, other = make_key(site), site.folder / make_key(site, "--key other.pem")
    scheduler, workers = cluster
    for node in (scheduler, workers[0]):
        [place] = node.listens_on()
        assert place.startswith("127.0.0.1:")
        for scheme, key in [("tcp", None), ("tls", None), ("tls", other)]:
            with pytest.raises((CommClosedError, ssl.SSLError)):
                ask_for_echo(f"{scheme}://{place}", client_context(key))
        assert ask_for_echo(f"tls://{place}", client_context(ours)) == "hello"


def test_a_missing_or_other_key_is_named(site, cluster):
    address = cluster[0].address.removeprefix("tls://")
    make_key(site, "--key other.pem")
    for key, cause in [("none.pem", "there is no key file none.pem"), ("other.pem", "has another key than other.pem")]:
        assert cause in site.driver(f"worker {address} --key {key}").ends_with(1).errors
        assert cause in site.driver(f"--scheduler {address} --key {key} {JOB} --out {key}.games").ends_with(1).errors
    assert "leave out tcp://" in site.driver(f"--scheduler tcp://{address} {JOB} --out games").ends_with(1).errors


def test_a_key_is_private_and_no_file_is_replaced(site):
    key = site.folder / make_key(site, "--key new/key.pem")
    assert [path.stat().st_mode & 0o777 for path in (key.parent, *key.parent.iterdir())] == [0o700, 0o600]
    made = key.read_bytes()
    key.chmod(0o644)
    assert "open to other users" in site.driver("scheduler --port 0 --key new/key.pem").ends_with(1).errors
    assert key.read_bytes() == made

    (site.folder / "notes").write_text("mine")
    assert "notes is not a cluster's key" in site.driver("scheduler --port 0 --key notes").ends_with(1).errors
    assert (site.folder / "notes").read_text() == "mine"


def test_nodes_without_a_key_yet_may_start_in_any_order(site):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        home = {"XDG_CONFIG_HOME": str(site.root / "new")}
        worker = site.driver(f"worker 127.0.0.1:{port} --threads 1", **home)
        driver = site.driver(f"--scheduler 127.0.0.1:{port} --wait 300 {JOB} --out games", **home)
        for node in (worker, driver):
            node.runs_until(lambda node=node: "waiting for a scheduler" in node.errors)
    site.driver(f"scheduler --port {port}", **home)
    assert f"{worker.address} takes part" in driver.ends_with(0).errors


def test_certificates_in_dasks_configuration_are_used(site, cluster):
    names = [f"DASK_DISTRIBUTED__COMM__TLS__{name}" for name in ("CA_FILE", "CLIENT__CERT", "CLIENT__KEY")]
    variables = {**dict.fromkeys(names, str(make_key(site))), "XDG_CONFIG_HOME": str(site.root / "empty")}
    driver = site.driver(f"--scheduler {cluster[0].address} {JOB} --out games", **variables)
    assert "takes part" in driver.ends_with(0).errors


def test_a_scheduler_without_tls_is_used_only_by_a_driver_that_is_told_to(site):
    make_key(site)
    words = "scheduler --host 127.0.0.1 --port 0 --no-dashboard --dashboard-address 127.0.0.1:0"
    scheduler = site.start([sys.executable, "-m", "dask"], words)
    scheduler.runs_until(lambda: "dashboard at" in scheduler.errors)
    address = scheduler.errors.partition("tcp://")[2].split()[0]
    for words in (f"worker tcp://{address}", f"--scheduler {address} {JOB} --out first"):
        assert "is no scheduler with TLS" in site.driver(words).ends_with(1).errors
    driver = site.driver(f"--scheduler tcp://{address} --wait 0 {JOB} --out second")
    assert "the cluster has none" in driver.ends_with(1).errors
