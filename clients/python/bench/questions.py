"""Prints how fast the client gets decisions, from a server and from a private decider. Run by `make bench`."""

import asyncio
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from support import serving

from retry_decider import Decider

FACTS = {"attempt": 1, "status": 429, "body": '{"error":{"message":"Rate limit reached for requests per minute"}}'}
SECONDS_PER_CASE = 1.5
AT_ONCE = 64


def ask_until(decider, end):
    count = 0
    while time.monotonic() < end:
        count += not decider.decide(**FACTS).stand_in
    return count


def with_threads(decider, end):
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return sum(pool.map(ask_until, [decider] * AT_ONCE, [end] * AT_ONCE))


def with_tasks(decider, end):
    async def ask():
        count = 0
        while time.monotonic() < end:
            count += not (await decider.adecide(**FACTS)).stand_in
        return count

    async def ask_all():
        return sum(await asyncio.gather(*(ask() for _ in range(AT_ONCE))))

    return asyncio.run(ask_all())


def first_answer_ms(decider):
    with decider:
        began = time.monotonic()
        assert not decider.decide(**FACTS).stand_in
        return (time.monotonic() - began) * 1000


def main():
    cases = {"one caller": ask_until, f"{AT_ONCE} threads": with_threads, f"{AT_ONCE} tasks": with_tasks}
    with serving() as address:
        print(f"first answer of a server, with gRPC's import: {first_answer_ms(Decider(address)):.0f} ms")
        private_ms = statistics.median(first_answer_ms(Decider(policy="builtin")) for _ in range(15))
        print(f"first answer of a private decider, median of 15: {private_ms:.0f} ms")
        print(f"{'questions a second':20}" + "".join(f"{name:>12}" for name in cases))
        for name, decider in (("server", Decider(address)), ("private", Decider(policy="builtin"))):
            with decider:
                decider.decide(**FACTS)
                counts = [run(decider, time.monotonic() + SECONDS_PER_CASE) for run in cases.values()]
            print(f"{name:20}" + "".join(f"{count / SECONDS_PER_CASE:12.0f}" for count in counts), flush=True)


if __name__ == "__main__":
    main()
