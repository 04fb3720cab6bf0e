"""The real decider binary and the conformance suite's mock provider, on loopback."""

import inspect
import json
import re
import ssl
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[3]
BINARY = ROOT / "bin/decider"
# It allows 3 retries, with short waits.
QUICK_POLICY = ROOT / "clients/conformance/policy.yaml"
# Loading the system's roots for each client would take most of a run.
NO_ROOTS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
CHAT = "/chat/completions"
MESSAGES = [{"role": "user", "content": "Hi"}]


class LimitedError(Exception):
    status_code = 429

    def __init__(self, wait_s):
        self.headers = {"retry-after": str(wait_s)}


class Script:
    """Replies that the mock provider gives in turn below `root`."""

    def __init__(self, provider, *replies):
        self.root = self._fetch(f"{provider}/scripts", json.dumps(replies).encode())["url"]
        self.url = f"{self.root}/v1"

    @property
    def requests(self):
        return self._fetch(self.root) or []

    def release(self):
        self._fetch(self.root, b"")

    @staticmethod
    def _fetch(url, data=None):
        with urllib.request.urlopen(url, data) as response:
            return json.loads(response.read() or "null")


@contextmanager
def mock_provider():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([ROOT / "bin/mock-provider"], text=True, **pipes) as process:
        yield process.stdout.readline().strip()


@contextmanager
def serving(*flags):
    """Runs `decider serve`, and gives its address."""
    command = [BINARY, "serve", "--listen", "127.0.0.1:0", "--http-listen", "off", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(m[1] for line in process.stderr if (m := re.search(r"listening grpc=(\S+)", line)))
        finally:
            process.kill()


async def settle(result):
    return await result if inspect.isawaitable(result) else result


async def collect(stream):
    return [item async for item in stream] if hasattr(stream, "__aiter__") else list(stream)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
