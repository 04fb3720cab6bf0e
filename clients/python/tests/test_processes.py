"""Threads, event loops, forks, signals and exit."""

import asyncio
import gc
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from retry_decider import Decider

# A shell starts a background job with SIGINT ignored, and Python then leaves it so.
PRELUDE = """
import signal
from retry_decider import Decider
signal.signal(signal.SIGINT, signal.default_int_handler)
decider = Decider(timeout_ms=20_000)
"""


@contextmanager
def python(address, source):
    """A process of its own, where `decider` is ready."""
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(source)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | {"DECIDER_ADDR": address}, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def silent():
    """A listener that never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        yield listener


def address_of(listener):
    return f"127.0.0.1:{listener.getsockname()[1]}"


def test_a_success_loads_no_grpc_and_starts_no_thread(address, script):
    source = f"""
        import sys, threading
        decider.http_client().post("{script({}).url}/chat/completions", json={{}}).raise_for_status()
        print("grpc" in sys.modules, "google.protobuf" in sys.modules, threading.active_count())
    """
    with python(address, source) as process:
        assert process.communicate(timeout=60) == ("False False 1\n", "")


def test_one_decider_serves_many_threads_and_loops(decider):
    async def burst(delay_ms):
        asked = (decider.adecide(attempt=1, status=429, retry_after=f"{delay_ms}ms") for _ in range(20))
        return {decision.delay_ms for decision in await asyncio.gather(*asked)}

    with ThreadPoolExecutor(4) as pool:
        delays = list(pool.map(lambda delay_ms: asyncio.run(burst(delay_ms)), range(100, 112)))
    assert delays == [{delay_ms} for delay_ms in range(100, 112)]


@pytest.mark.parametrize("connected", [False, True])
def test_forked_workers_and_their_parent_all_reach_the_decider(address, connected):
    source = f"""
        import os, sys

        def ask():
            failures = [ConnectionResetError()]

            @decider.retry
            def flaky():
                if failures:
                    raise failures.pop()

            flaky()  # Leaves a report on its way.
            return decider.decide(attempt=1, status=503).stand_in

        if {connected}:
            ask()
        for _ in range(2):
            if os.fork() == 0:
                sys.exit(ask())
        print(os.wait()[1], os.wait()[1], ask())
    """
    with python(address, source) as process:
        assert process.communicate(timeout=60)[0] == "0 0 False\n"


def test_ctrl_c_ends_the_wait(address):
    source = """
        def fail():
            raise ConnectionResetError()

        decider.with_options(context={"patient": "true"}).retry(fail)()
    """
    with python(address, source) as process:
        assert "retrying in 60000 ms" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=15)[1]


def test_ctrl_c_ends_the_decision(silent):
    with python(address_of(silent), "decider.decide(attempt=1)") as process, silent.accept()[0]:
        time.sleep(0.2)  # Python drops a signal that lands in a finalizer, as some do while a call starts.
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=15)[1]


def test_a_hung_replica_costs_no_decision(address, silent):
    with Decider(f"{address_of(silent)}, {address}", timeout_ms=20_000) as decider:
        assert not any(decider.decide(attempt=1, status=503).stand_in for _ in range(3))


def test_a_broken_grpc_brings_in_the_stand_in(address):
    source = """
        import sys
        sys.modules["grpc"] = None
        print(decider.decide(attempt=1, status=503).stand_in)
    """
    with python(address, source) as process:
        assert process.communicate(timeout=60)[0] == "True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("closed", [False, True])
def test_a_decider_that_is_closed_or_dropped_leaves_no_socket(address, decider, closed):
    decider.decide(attempt=1)  # gRPC's own descriptors are opened once.
    before = len(os.listdir("/proc/self/fd"))
    others = [Decider(address, timeout_ms=20_000) for _ in range(10)]
    assert not any(other.decide(attempt=1).stand_in for other in others)
    if not closed:
        others.clear()
    for other in others:
        other.close()
    deadline = time.monotonic() + 20
    while len(os.listdir("/proc/self/fd")) > before:
        assert time.monotonic() < deadline
        gc.collect()
