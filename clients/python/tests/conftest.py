import pytest
from support import BINARY, QUICK_POLICY, Script, mock_provider, serving

from retry_decider import Decider


@pytest.fixture(autouse=True)
def _built_binary(monkeypatch):
    monkeypatch.setenv("DECIDER_BIN", str(BINARY))


@pytest.fixture(scope="session")
def provider():
    with mock_provider() as url:
        yield url


@pytest.fixture
def script(provider):
    return lambda *replies: Script(provider, *replies)


@pytest.fixture(scope="session")
def other_script():
    """Like `script`, on another origin."""
    with mock_provider() as url:
        yield lambda *replies: Script(url, *replies)


@pytest.fixture(scope="session")
def address():
    with serving("--policy", QUICK_POLICY) as address:
        yield address


@pytest.fixture
def decider(address):
    # A generous wait, so that a loaded machine does not bring in the stand-in rule.
    with Decider(address, timeout_ms=20_000) as decider:
        yield decider
