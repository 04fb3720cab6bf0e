"""1,000 threads, and then 5,000 asyncio calls, fail at the same moment while the other core is busy.

It fails if a call is lost, or if the stand-in makes 1% of the decisions. The decider is a server, and the client
has its default timeout. Run by `make burst`.
"""

import asyncio
import logging
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import openai
from provider import running_provider
from support import CHAT, NO_ROOTS, serving

from retry_decider import Decider

POLICY = "retry: {base: {maxRetries: 8, baseDelayMs: 500, maxDelayMs: 9000, delayStrategy: fixed}}"
# httpx's pool takes time that grows with the square of its size, so the calls are spread over many.
CALLS_PER_POOL = 10


@contextmanager
def busy_core():
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    with subprocess.Popen([sys.executable, "-c", spin]) as process:
        try:
            yield
        finally:
            process.kill()


def with_threads(decider, url, calls):
    def ask(number):
        messages = [{"role": "user", "content": str(number)}]
        client.chat.completions.create(model="m", messages=messages)

    client = openai.OpenAI(api_key="key", base_url=url, http_client=decider.http_client(), max_retries=0)
    with client, ThreadPoolExecutor(calls) as pool:
        futures = [pool.submit(ask, number) for number in range(calls)]
        return sum(future.exception() is not None for future in futures)


def with_asyncio(decider, url, calls):
    async def ask(http, number):
        (await http.post(url + CHAT, json={"model": "m", "n": number})).raise_for_status()

    async def fill_pool(first):
        async with decider.async_http_client(httpx.AsyncClient, verify=NO_ROOTS, timeout=300) as http:
            asked = (ask(http, first + n) for n in range(CALLS_PER_POOL))
            return sum(error is not None for error in await asyncio.gather(*asked, return_exceptions=True))

    async def ask_all():
        return sum(await asyncio.gather(*map(fill_pool, range(0, calls, CALLS_PER_POOL))))

    return asyncio.run(ask_all())


def measure(address, run, calls):
    failures, retries = [], []
    hooks = {"on_error": lambda _: failures.append(1), "on_retry_scheduled": lambda r: retries.append(r.stand_in)}
    with running_provider() as provider, Decider(address, **hooks) as decider:
        began = time.monotonic()
        lost = run(decider, f"{provider}/flaky/{calls}/v1", calls)
    stand_in = sum(retries) / len(failures)
    seconds = time.monotonic() - began
    print(f"{run.__name__[5:]:10}{calls:6}{len(failures):10}{lost:6}{stand_in:10.2%}{seconds:9.1f}", flush=True)
    return lost == 0 and stand_in < 0.01


def main():
    logging.disable()
    print(f"{'':10}{'calls':>6}{'failures':>10}{'lost':>6}{'stand-in':>10}{'seconds':>9}")
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as policy:
        print(POLICY, file=policy, flush=True)
        with serving("--policy", policy.name) as address, busy_core():
            held = [measure(address, with_threads, 1000), measure(address, with_asyncio, 5000)]
    return 0 if all(held) else "a call was lost, or the stand-in decided too often"


if __name__ == "__main__":
    sys.exit(main())
