"""A provider on loopback for the load runs. It prints its URL, and ends with its standard input.

/flaky/CALLS/...          fails each call once. It keeps the failures back until CALLS have come.
/limited/NAME/RATE/...    allows RATE calls a second, with a burst of one second, and answers in 0.3 s.
"""

import asyncio
import json
import re
import resource
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress

ANSWER = {"choices": [{"message": {"role": "assistant", "content": "Hello"}, "finish_reason": "stop"}]}
RATE_LIMIT = {"error": {"message": "Rate limit reached for requests", "code": "rate_limit_exceeded"}}


class Provider:
    def __init__(self):
        self.seen = Counter()
        self.all_came = asyncio.Event()
        self.buckets = {}

    async def flaky(self, calls, body):
        self.seen[body] += 1
        if len(self.seen) == calls:
            self.all_came.set()
        await self.all_came.wait()
        return (502, "", {"error": {"message": "Bad gateway"}}) if self.seen[body] == 1 else (200, "", ANSWER)

    async def limited(self, name, rate):
        now = time.monotonic()
        tokens, counted_at = self.buckets.get(name, (rate, now))
        tokens = min(rate, tokens + (now - counted_at) * rate)
        is_allowed = tokens >= 1
        self.buckets[name] = tokens - is_allowed, now
        await asyncio.sleep(0.3 if is_allowed else 0.02)
        return (200, "", ANSWER) if is_allowed else (429, "retry-after: 1\r\n", RATE_LIMIT)

    async def serve(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                body = await reader.readexactly(int(re.search(r"(?i)content-length: (\d+)", head)[1]))
                _, kind, first, second, *_ = head.split()[1].split("/")
                reply = self.flaky(int(first), body) if kind == "flaky" else self.limited(first, float(second))
                status, headers, answer = await reply
                text = json.dumps(answer)
                headers += f"content-type: application/json\r\ncontent-length: {len(text)}\r\n"
                writer.write(f"HTTP/1.1 {status} X\r\n{headers}\r\n{text}".encode())
        writer.close()


@contextmanager
def running_provider():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_000), most_files))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, __file__], text=True, **pipes) as process:
        yield process.stdout.readline().strip()


async def main():
    server = await asyncio.start_server(Provider().serve, "127.0.0.1", 0, backlog=8192)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main())
