"""The real decider binary and the conformance suite's mock provider, on loopback."""

import json
import re
import subprocess
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

from retry_decider import Decider

ROOT = Path(__file__).parents[3]


class Script:
    """Replies that the mock provider gives in turn at `url`."""

    def __init__(self, provider, *replies):
        self._control = self._fetch(f"{provider}/scripts", json.dumps(replies).encode())["url"]
        self.url = f"{self._control}/v1"

    @property
    def requests(self):
        return self._fetch(self._control) or []

    def release(self):
        self._fetch(self._control, b"")

    @staticmethod
    def _fetch(url, data=None):
        with urllib.request.urlopen(url, data) as response:
            return json.loads(response.read() or "null")


@contextmanager
def mock_provider():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([ROOT / "bin/mock-provider"], text=True, **pipes) as process:
        yield process.stdout.readline().strip()


@pytest.fixture(scope="session")
def provider():
    with mock_provider() as url:
        yield url


@pytest.fixture
def script(provider):
    return lambda *replies: Script(provider, *replies)


@pytest.fixture(scope="session")
def address():
    flags = ["--listen", "127.0.0.1:0", "--http-listen", "off"]
    command = [ROOT / "bin/decider", "serve", "--policy", ROOT / "clients/conformance/policy.yaml", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(m[1] for line in process.stderr if (m := re.search(r"listening grpc=(\S+)", line)))
        finally:
            process.kill()


@pytest.fixture
def decider(address):
    # A generous wait, so that a loaded machine does not bring in the stand-in rule.
    with Decider(address, timeout_ms=20_000) as decider:
        yield decider
