"""`Decider(policy=...)`, which runs a decider of its own."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import CHAT, NO_ROOTS, wait_until

from retry_decider import Decider, decision_of

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
def policy(tmp_path):
    path = tmp_path / "my policy.yaml"
    path.write_text("retry: {base: {maxRetries: 7, baseDelayMs: 1, maxDelayMs: 9000}}")
    return path


def running_with(policy):
    """The ids of the processes that decide by a policy."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            arguments = (process / "cmdline").read_bytes().split(b"\0")
        except OSError:
            continue
        if arguments[1:4] == [b"decide", b"--policy", bytes(policy)]:
            found.append(int(process.name))
    return found


def max_retries(decider):
    decision = decider.decide(attempt=1, status=503)
    return None if decision.stand_in else decision.max_retries


def test_the_builtin_policy_tells_an_empty_account_from_a_rate_limit(script, monkeypatch):
    monkeypatch.setenv("DECIDER_ADDR", "not an address")
    replies = script({"error": "rate_limit"}, {"error": "no_credit"})
    with Decider(policy="builtin", skip_waits=True) as decider, decider.http_client(verify=NO_ROOTS) as http:
        assert decision_of(http.post(replies.url + CHAT)).failure_class == "quota"
    assert len(replies.requests) == 2


def test_a_bad_policy_is_an_error_at_construction(policy):
    policy.write_text("retry: {base: {maxRetrys: 7}}")
    with pytest.raises(ValueError, match=r"(?s)policy\.yaml:1.*maxRetries"):
        Decider(policy=policy)
    with pytest.raises(ValueError, match=r"missing\.yaml"):
        Decider(policy="missing.yaml")
    with pytest.raises(ValueError, match="either"):
        Decider("127.0.0.1:1", policy="builtin")


def test_a_missing_program_is_explained(monkeypatch, tmp_path):
    monkeypatch.delenv("DECIDER_BIN")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("retry_decider._binary.PACKAGED", tmp_path / "decider")
    with pytest.raises(FileNotFoundError, match="DECIDER_BIN"):
        Decider(policy="builtin")


def test_a_relative_path_outlasts_a_change_of_directory(policy, monkeypatch):
    monkeypatch.chdir(policy.parent)
    with Decider(policy=policy.name) as decider:
        monkeypatch.chdir("/")
        assert max_retries(decider) == 7


def test_a_policy_that_breaks_later_brings_in_the_stand_in_with_the_cause(policy):
    with Decider(policy=policy) as decider:
        policy.write_text("retry: {base: {maxRetrys: 7}}")
        decision = decider.decide(attempt=1, status=503)
    assert decision.stand_in
    assert "maxRetrys" in decision.message


def test_each_of_many_threads_gets_its_own_answer():
    def hint_ms(asked_ms):
        return decider.decide(attempt=1, status=429, retry_after=f"{asked_ms}ms", body="x\n" * asked_ms * 50).hint_ms

    with Decider(policy="builtin") as decider, ThreadPoolExecutor(50) as pool:
        assert list(pool.map(hint_ms, range(1, 500))) == list(range(1, 500))


@needs_proc
def test_it_starts_at_the_first_failure_has_no_socket_and_ends_at_close(policy):
    with Decider(policy=policy) as decider:
        assert not running_with(policy)
        assert max_retries(decider) == 7
        (child,) = running_with(policy)
        assert not any(os.readlink(file).startswith("socket:") for file in Path(f"/proc/{child}/fd").iterdir())
    assert not running_with(policy)


@needs_proc
def test_it_ends_when_its_decider_is_dropped(policy):
    assert max_retries(Decider(policy=policy)) == 7
    wait_until(lambda: not running_with(policy))


@needs_proc
def test_it_is_restarted_if_it_dies(policy):
    with Decider(policy=policy) as decider:
        for _ in range(3):
            assert max_retries(decider) == 7
            os.kill(*running_with(policy), signal.SIGKILL)


@needs_proc
def test_it_is_replaced_if_it_hangs(policy, monkeypatch):
    monkeypatch.setattr("retry_decider._connection.private._MIN_TIMEOUT_S", 1)
    with Decider(policy=policy) as decider:
        wait_until(lambda: max_retries(decider) == 7)
        os.kill(*running_with(policy), signal.SIGSTOP)
        wait_until(lambda: max_retries(decider) == 7)


@needs_proc
def test_it_ends_with_a_parent_that_is_killed_even_if_a_forked_worker_lives_on(policy):
    source = """if True:
        import os, sys
        from retry_decider import Decider
        decider = Decider(policy=sys.argv[1])
        decider.decide(attempt=1)
        if os.fork() == 0:
            print(decider.decide(attempt=1, status=503).max_retries, flush=True)
        sys.stdin.read()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", source, policy], text=True, **pipes) as parent:
        assert parent.stdout.readline() == "7\n"
        assert len(running_with(policy)) == 2
        parent.kill()
        wait_until(lambda: len(running_with(policy)) == 1)
    wait_until(lambda: not running_with(policy))
