"""Prints what the client adds to a successful call, beside the bare SDK. Run by `make bench`.

Calls with and without the client alternate against the mock provider on loopback. Each figure is the
median of this process's CPU time for one call, and the median difference within a pair.
"""

import asyncio
import statistics
import time

from support import Script, mock_provider, settle
from test_sdks import APIS, CLASSES

from retry_decider import Decider

SECONDS_PER_CASE = 1


def completion(api, size):
    text = "lorem ipsum, dolor\\n" * (size // 20)
    if api == "chat":
        return {"body": f'{{"choices":[{{"message":{{"role":"assistant","content":"{text}"}}}}]}}'}
    return {"body": f'{{"type":"message","content":[{{"type":"text","text":"{text}"}}]}}'}


def cases(api):
    return {
        "plain, small": {},
        "plain, 60 kB": completion(api, 60_000),
        "plain, 1 MB": completion(api, 1_000_000),
        "stream, 1 delta": {"stream": ["open", "text", "close"]},
        "stream, 500 deltas": {"stream": ["open", *["text"] * 500, "close"]},
    }


async def cpu_ms(api, client, stream):
    _, resource, arguments = APIS[api]
    start = time.process_time()
    result = await settle(resource(client).create(model="m", stream=stream, **arguments))
    if stream and hasattr(result, "__aiter__"):
        async for _ in result:
            pass
    elif stream:
        for _ in result:
            pass
    return (time.process_time() - start) * 1000


async def measure(api, blocking, url, stream):
    cls = CLASSES[APIS[api][0]][not blocking]
    clients = [cls(api_key="key", base_url=url), Decider(policy="builtin").wrap(cls(api_key="key", base_url=url))]
    pairs, end = [], time.monotonic() + SECONDS_PER_CASE
    while time.monotonic() < end or len(pairs) < 20:
        order = -1 if len(pairs) % 2 else 1
        pairs.append([await cpu_ms(api, client, stream) for client in clients[::order]][::order])
    for client in clients:
        await settle(client.close())
    bare = statistics.median(bare for bare, _ in pairs)
    return bare, statistics.median(ours - bare for bare, ours in pairs)


def main():
    print(f"{'SDK':10}{'mode':10}{'response':20}{'bare, ms':>9}{'added, ms':>11}")
    with mock_provider() as provider:
        for api in ("chat", "messages"):
            for mode in ("blocking", "asyncio"):
                for name, reply in cases(api).items():
                    url = Script(provider, reply).url
                    bare, added = asyncio.run(measure(api, mode == "blocking", url, "stream" in reply))
                    print(f"{APIS[api][0].__name__:10}{mode:10}{name:20}{bare:9.2f}{added:11.2f}", flush=True)


if __name__ == "__main__":
    main()
