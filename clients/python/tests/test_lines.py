"""Lines under threads, event loops and fork. The vectors and the conformance suite hold their rules."""

import asyncio
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from support import CHAT, MESSAGES, NO_ROOTS, LimitedError, wait_until

from retry_decider import Decider, _dialects
from retry_decider._lines import Lines, Ticket
from retry_decider._types import LineClosure

POLICY = "retry: {base: {maxRetries: 3, baseDelayMs: 1, maxDelayMs: 600000, line: true, lineStartRate: 100}}"


@pytest.fixture
def policy(tmp_path):
    (tmp_path / "policy.yaml").write_text(POLICY)
    return tmp_path / "policy.yaml"


def test_threads_and_several_loops_share_one_line(policy):
    held, sent = [], []

    def send():
        sent.append(time.monotonic())
        if len(sent) == 1:
            raise LimitedError(1)

    async def send_async():
        send()

    async def five_calls():
        await asyncio.gather(*(decider.retry(send_async)() for _ in range(5)))

    def start_the_others(_):
        others.extend(pool.submit(decider.retry(send)) for _ in range(5))
        others.extend(pool.submit(asyncio.run, five_calls()) for _ in range(3))

    others = []
    hooks = {"on_retry_scheduled": start_the_others, "on_held": held.append}
    with Decider(policy=policy, provider="p", **hooks) as decider, ThreadPoolExecutor(8) as pool:
        decider.retry(send)()
        for other in others:
            other.result()
    assert len(sent) == 22
    assert min(sent[1:]) >= sent[0] + 1
    assert len({attempt.request_id for attempt in held}) == len(held) > 0


def test_a_loop_that_is_blocked_does_not_hold_up_the_line(policy):
    outcomes, held, done = [LimitedError(1)], threading.Event(), threading.Event()

    async def send():
        if outcomes:
            raise outcomes.pop()

    async def block_the_loop_with_a_call_in_line():
        call = asyncio.create_task(decider.retry(send)())
        await asyncio.to_thread(wait_until, lambda: not outcomes)
        await asyncio.to_thread(held.wait)
        done.wait()
        await call

    hooks = {"on_retry_scheduled": lambda _: held.set()}
    with Decider(policy=policy, provider="p", **hooks) as decider, ThreadPoolExecutor(1) as pool:
        blocked = pool.submit(asyncio.run, block_the_loop_with_a_call_in_line())
        held.wait()
        assert decider.retry(lambda: "through")() == "through"
        done.set()
        blocked.result()


def test_a_wrapped_call_that_is_held_gets_its_token_after_the_wait(policy, script):
    limited = script({"status": 429, "headers": {"retry-after": "2"}}, {})
    is_held, second = threading.Event(), []

    def ask():
        return client.chat.completions.create(model="m", messages=MESSAGES)

    def start_a_second_call(_):
        second.append(pool.submit(ask))
        is_held.wait(30)

    bare = openai.OpenAI(api_key=lambda: "new" if is_held.is_set() else "old", base_url=limited.url)
    hooks = {"on_retry_scheduled": start_a_second_call, "on_held": lambda _: is_held.set()}
    with Decider(policy=policy, **hooks) as decider, decider.wrap(bare) as client, ThreadPoolExecutor(1) as pool:
        ask()
        second[0].result()
    assert [request["headers"]["authorization"][7:] for request in limited.requests] == ["old", "new", "new"]


def test_a_forked_worker_does_not_wait_in_its_parents_line(policy, script):
    limited = script({"status": 429, "headers": {"retry-after": "300"}}, {})
    source = f"""if True:
        import os, sys, threading, httpx
        from retry_decider import Decider
        closed = threading.Event()
        http = Decider(policy=sys.argv[1], on_retry_scheduled=lambda _: closed.set()).http_client(httpx.Client)
        post = lambda: http.post("{limited.url + CHAT}", headers={{"connection": "close"}})
        threading.Thread(target=post, daemon=True).start()
        closed.wait()
        if os.fork() == 0:
            print(post().status_code, flush=True)
            os._exit(0)
        os.wait()
    """
    assert subprocess.run([sys.executable, "-c", source, policy], capture_output=True, timeout=60).stdout == b"200\n"


def test_skipping_waits_skips_the_line_too(policy, script, monkeypatch):
    limited = script({"status": 429, "headers": {"retry-after": "300"}}, {})
    with Decider(policy=policy) as decider, decider.http_client(verify=NO_ROOTS) as http:
        monkeypatch.setenv("DECIDER_SKIP_WAITS", "1")
        assert [http.post(limited.url + CHAT).status_code for _ in range(2)] == [200, 200]


def use(lines, key, closure=None):
    ticket = Ticket(lines, time.monotonic(), float("inf"), {})
    ticket.join([key])
    ticket.failed()
    ticket.decided(closure)


def test_lines_are_bounded_and_only_idle_ones_are_dropped(monkeypatch):
    lines = Lines()
    use(lines, "closed", LineClosure(hold_ms=600_000))
    for key in range(_dialects.MAX_LINES + 100):
        use(lines, key)
    assert len(lines) == _dialects.MAX_LINES
    later = time.monotonic() * 1000 + _dialects.LINE_IDLE_MS
    monkeypatch.setattr("retry_decider._lines._now", lambda: later)
    use(lines, "new")
    assert len(lines) == 2
    assert lines.find("closed", later).hold_ms(later) > 0
